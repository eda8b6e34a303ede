"""The kinds of lever, by the name that `--json` gives them."""

from sprag.tune import cold, lifetime, window
from sprag.tune.levers import Kind

KINDS: dict[str, Kind] = {"window": window, "cold-prompt": cold, "cache-lifetime": lifetime}

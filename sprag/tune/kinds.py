"""The kinds of lever, by the name that `--json` gives them."""

from sprag.tune import cold, lifetime, startup, window
from sprag.tune.levers import Kind

KINDS: dict[str, Kind] = {"startup": startup, "window": window, "cold-prompt": cold, "cache-lifetime": lifetime}

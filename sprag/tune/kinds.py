"""The kinds of lever, by the name that `--json` gives them."""

from __future__ import annotations

from sprag.tune import cold, lifetime, startup, state, window
from sprag.tune.levers import Kind

KINDS: dict[str, Kind] = {"startup": startup, "window": window, "cold-prompt": cold, "cache-lifetime": lifetime}


def title_of(lever: state.Proposal) -> str:
    return KINDS[lever["kind"]].describe(lever["facts"]).title

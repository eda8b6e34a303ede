"""The lever `cache-lifetime`: five minutes or an hour, for the main thread and for subagents."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sprag import clock
from sprag.host import settings
from sprag.messages import t
from sprag.pricing import CACHE_SECONDS, cache
from sprag.tune.levers import Facts, History, Lever, Measured, Words
from sprag.tune.replay import OTHER_TTL, Plan
from sprag.tune.threads import Thread, Turn

if TYPE_CHECKING:
    from sprag.host.compaction import Layers
    from sprag.tune.state import Applied

LEAST_SHARE = 0.01
_SETTINGS = {"main": "promptCacheTtl", "subagent": "subagentPromptCacheTtl"}
_VARIABLES = {"main": "CLAUDE_CODE_PROMPT_CACHE_TTL", "subagent": "CLAUDE_CODE_SUBAGENT_PROMPT_CACHE_TTL"}
_LATELY = 7 * clock.DAY


def present(history: History, side: str) -> str:
    """The lifetime that the settings ask for, or else the one last seen: the default depends on the user's plan."""
    for _, content in history.layers:
        if (asked := content.get(_SETTINGS[side])) in ("5m", "1h"):
            return str(asked)
    threads = _of_side(history, side)
    latest = max((thread.ended for thread in threads), default=0)
    lately = [thread.writes for thread in threads if thread.ended > latest - _LATELY]
    return cache.ttl_written(sum(each.tokens_5m for each in lately), sum(each.tokens_1h for each in lately))


def find(history: History) -> list[Lever]:
    levers = []
    for side, setting in _SETTINGS.items():
        if ttl := OTHER_TTL.get(present(history, side)):
            threads = _of_side(history, side)
            calls = sum(thread.calls for thread in threads)
            facts = {"thread": side, "ttl": ttl, "calls": calls, "pauses": len(_after_pauses(threads))}
            levers.append(Lever("cache-lifetime", f"lifetime-{side}", _plan(side, ttl), [([setting], ttl)], facts))
    return levers


def notes(history: History) -> list[str]:
    return []


def describe(facts: Facts) -> Words:
    return Words(
        t(f"tune.lifetime_{facts['thread']}_{facts['ttl']}"),
        t("tune.lifetime_evidence", pauses=facts["pauses"], calls=facts["calls"]),
        t(f"tune.lifetime_gives_up_{facts['ttl']}", n=abs(facts["rebuilds"])),
    )


def overrides(facts: Facts, layers: Layers) -> list[str]:
    own = _VARIABLES[facts["thread"]]
    names = [own] if settings.variable(layers, own)[1] == OTHER_TTL[facts["ttl"]] else []
    switches = ["DISABLE_PROMPT_CACHING", *(["FORCE_PROMPT_CACHING_5M"] if facts["ttl"] == "1h" else [])]
    return names + [name for name in switches if settings.is_switched_on(layers, name)]


def measure(lever: Applied, history: History) -> Measured:
    side, ttl = lever["facts"]["thread"], lever["facts"]["ttl"]
    threads = [thread for thread in _of_side(history, side) if thread.writes.tokens(ttl)]
    paused = _after_pauses(threads)
    facts = {"pauses": len(paused), "rebuilds": sum(turn.missed for turn in paused)}
    return Measured(_plan(side, OTHER_TTL[ttl]), len(threads), facts)


def describe_measured(facts: Facts) -> str:
    return t("tune.lifetime_measured", n=facts["pauses"], rebuilds=facts["rebuilds"])


def _plan(side: str, ttl: str) -> Plan:
    return Plan(main_ttl=ttl) if side == "main" else Plan(subagent_ttl=ttl)


def _of_side(history: History, side: str) -> list[Thread]:
    return [thread for thread in history.threads if bool(thread.agent) == (side == "subagent")]


def _after_pauses(threads: list[Thread]) -> list[Turn]:
    """The turns at which the lifetime decides."""
    shortest, longest = CACHE_SECONDS.values()
    return [turn for thread in threads for turn in thread.turns[1:] if shortest < turn.pause <= longest]

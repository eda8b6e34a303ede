"""What a thread paid for its context: a cache that was written again, and large results read on every turn.

A prompt token's price has two layers: the cache-read price, which it costs in any case, and the premium for not being
in the cache. A rebuild claims only premiums; a large result claims its read price, and its premium only on arrival.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator

from sprag.pricing import CACHE_SECONDS, CHARS_PER_TOKEN, cache
from sprag.typed import NamedTuple
from sprag.usage.waste_ledger import Finding, Ledger

PAUSE = "cache_pause"
SWITCH = "model_switch"
CHANGED = "cache_invalidated"
UNCACHED = "cache_off"
OVERSIZED = "oversized_result"

SMALLEST_REBUILD = 5_000  # tokens; the host moves its cache breakpoints by less than this
OVERSIZED_TOKENS = 5_000
FAIR_TOKENS = 2_000  # of an oversized result, what a narrower call would still have returned
MANY_TURNS = 5

# What the API said had changed, of the reasons that it gives for a miss. The others explain nothing.
REASONS = ("tools_changed", "system_changed", "messages_changed")
UNEXPLAINED = "unexplained"


class Rebuild(NamedTuple):
    turn: sqlite3.Row
    lost: int  # tokens that it paid for again
    cause: str
    facts: dict[str, object]


def split_at_resets(turns: list[sqlite3.Row], compactions: list[float]) -> Iterator[list[sqlite3.Row]]:
    """The runs of turns in which each prompt holds all of the one before."""
    start = 0
    for at in range(1, len(turns)):
        if cache.was_reset(turns[at - 1], turns[at], compactions):
            yield turns[start:at]
            start = at
    yield turns[start:]


def _rebuilds(turns: list[sqlite3.Row], compactions: list[float]) -> Iterator[Rebuild]:
    ttl = "1h"  # until a write shows otherwise, the longer one, so that no pause is blamed unfairly
    for before, turn in zip(turns, turns[1:]):
        ttl = cache.ttl_of(before) or ttl
        if before["context"] - turn["cache_read"] < SMALLEST_REBUILD or cache.was_compacted(before, turn, compactions):
            continue
        if cache.is_off(before, turn):
            found = Rebuild(turn, min(before["context"], turn["input"]), UNCACHED, {"model": turn["model"]})
        else:
            found = _rebuild(before, turn, CACHE_SECONDS[ttl])
        # A shrunken context explains a miss that nothing else does: it was rewound, or old results were cleared.
        was_cut = cache.was_reset(before, turn) and found.facts.get("reason") in ("messages_changed", UNEXPLAINED)
        if found.lost >= SMALLEST_REBUILD and not was_cut:
            yield found


def charge_rebuilds(
    ledger: Ledger, session: str, turns: list[sqlite3.Row], compactions: list[float]
) -> dict[str, Rebuild]:
    """Returns them by turn. A thread's uncached turns are one finding."""
    rebuilt, uncached = {each.turn["key"]: each for each in _rebuilds(turns, compactions)}, None
    for turn, lost, cause, facts in rebuilt.values():
        finding = Finding(cause, session, turn["time"], **facts)
        if cause == UNCACHED:
            finding = uncached = uncached or finding
        ledger.charge(finding, turn, lost * cache.premium(turn, ledger.rates(turn)))
    return rebuilt


def charge_results(
    ledger: Ledger,
    session: str,
    turns: list[sqlite3.Row],
    large: dict[str, list[sqlite3.Row]],
    rebuilt: dict[str, Rebuild],
) -> dict[str, int]:
    """Returns the tokens whose reading was charged, by turn."""
    carried: dict[str, int] = {}
    for at in range(len(turns) - MANY_TURNS):
        calls = large.get(turns[at]["key"])
        if not calls:
            continue
        arrival, later = turns[at + 1], turns[at + 1 :]
        # The transcript may hold more of a result than the model was sent; the context's growth cannot.
        room = arrival["context"] - turns[at]["context"]
        unclaimed = cache.unread_tokens(arrival) - (rebuild.lost if (rebuild := rebuilt.get(arrival["key"])) else 0)
        for call in calls:
            tokens = min(call["result_chars"] // CHARS_PER_TOKEN, room)
            if tokens <= OVERSIZED_TOKENS:
                continue
            room -= tokens
            excess = tokens - FAIR_TOKENS
            facts = {"tool": call["tool"], "target": call["target"], "tokens": tokens, "turns": len(later)}
            finding = Finding(OVERSIZED, session, arrival["time"], **facts)
            written = min(excess, unclaimed)
            unclaimed -= written
            ledger.charge(finding, arrival, written * cache.premium(arrival, ledger.rates(arrival)))
            for turn in later:
                already = carried.get(turn["key"], 0)
                read = min(excess, turn["context"] - already)
                carried[turn["key"]] = already + read
                ledger.charge(finding, turn, read * ledger.rates(turn).cache_read)
    return carried


def _rebuild(before: sqlite3.Row, turn: sqlite3.Row, lifetime: int) -> Rebuild:
    idle, lost, reason = turn["time"] - before["time"], cache.lost_tokens(before, turn), turn["miss_reason"]
    if idle > lifetime:  # first, since the cache was gone whatever else had changed
        return Rebuild(turn, lost, PAUSE, {"tokens": lost, "idle_seconds": round(idle), "ttl_seconds": lifetime})
    if _variant(before) != _variant(turn) or reason == "model_changed":
        return Rebuild(turn, lost, SWITCH, {"tokens": lost, "from_model": _variant(before), "model": _variant(turn)})
    return Rebuild(turn, lost, CHANGED, {"tokens": lost, "reason": reason if reason in REASONS else UNEXPLAINED})


def _variant(turn: sqlite3.Row) -> str:
    return str(turn["model"]) + (" (fast)" if "fast" in turn["modifiers"] else "")

"""Splits all that was spent by what it paid for. The parts add up to the bill.

Every prompt token costs the read price, which is shared out over what the context holds. A token that was not in the
cache costs a premium too, which goes to a rebuild or to what had just arrived.
"""

from __future__ import annotations

import sqlite3
from collections import Counter, defaultdict
from functools import partial

from sprag.pricing import cache
from sprag.pricing.prices import Prices
from sprag.store import derived
from sprag.store.queries import Window, active_sessions, compactions
from sprag.transcript import tools
from sprag.usage import queries, waste_context

START, PAUSES, REBUILDS = "startup", "rebuilds_after_pause", "other_rebuilds"
OWN, FILES, SHELL, TOOLS, PROMPTS = "own_output", "files", "shell", "other_tools", "prompts"
OUTPUT, SUBAGENTS, SIDE = "output", "subagents", "side_calls"
# The kinds of `tune` lever that act on each part.
LEVERS = {
    START: ["startup"],
    PAUSES: ["cold-prompt", "cache-lifetime"],
    **{part: ["window"] for part in (OWN, FILES, SHELL, TOOLS, PROMPTS)},
}

_ARRIVES_AS = {"Read": FILES, "Skill": PROMPTS, **dict.fromkeys(tools.SHELL, SHELL)}
_NEW_CONTEXT = 0.7  # of the last one; a context below this has begun again
_FRAME_CHARS = 60  # around a prompt or a result
_CHARS_PER_TOKEN = 3  # for text that is known only by its tokens, such as thinking

Parts = dict[str, float]


def split(db: sqlite3.Connection, prices: Prices, window: Window, spent: float) -> Parts:
    """Largest first. What `spent` holds beyond the conversations' turns is side calls, such as compactions."""
    parts: Parts = defaultdict(float)
    priced_by = prices.digest()
    wanted = [
        derived.Wanted(session, "bill", partial(_of_session, session, prices, window), priced_by)
        for session in active_sessions(db, window)
    ]
    for own in derived.kept(db, wanted, window):
        for part, usd in own.items():
            parts[part] += usd
    parts[SIDE] = spent - sum(parts.values())
    return {part: usd for part, usd in sorted(parts.items(), key=lambda each: -each[1]) if usd > spent * 1e-9}


def _of_session(session: str, prices: Prices, window: Window, db: sqlite3.Connection) -> Parts:
    parts: Parts = defaultdict(float)
    arrivals, compacted = _arrivals(db, session), compactions(db, session)
    for agent, turns in queries.threads(db, session):
        _add_thread(parts, prices, window, turns, compacted.get(agent, []), arrivals)
    return parts


def _arrivals(db: sqlite3.Connection, session: str) -> dict[str, Counter[str]]:
    """Characters by part: a response's key gives its results, and a request's id its prompt."""
    arrivals: dict[str, Counter[str]] = defaultdict(Counter)
    for key, tool, chars in queries.arrivals(db, session):
        arrivals[key][_ARRIVES_AS.get(tool, TOOLS) if tool else PROMPTS] += chars + _FRAME_CHARS
    return arrivals


def _add_thread(
    parts: Parts,
    prices: Prices,
    window: Window,
    turns: list[sqlite3.Row],
    compacted: list[float],
    arrivals: dict[str, Counter[str]],
) -> None:
    rebuilds = {each.turn["key"]: each for each in waste_context.rebuilds(turns, compacted)}
    held: Parts = {}
    for before, turn in zip([None, *turns], turns):
        if not before or _begins_again(before, turn, compacted):
            held, new = {START: turn["context"] or 1}, {START: 1.0}
        else:
            new = _shares(before, turn, arrivals)
            for part, share in new.items():
                held[part] = held.get(part, 0) + share * max(0, turn["context"] - before["context"])
        rates, usd = prices.rates_of(turn), prices.cost(turn)
        if not rates or not usd or not window.since <= turn["time"] < window.until:
            continue
        premium, unread = cache.premium(turn, rates), cache.unread_tokens(turn)
        if rebuild := rebuilds.get(turn["key"]):
            parts[PAUSES if rebuild.cause == waste_context.PAUSE else REBUILDS] += rebuild.lost * premium
            usd, unread = usd - rebuild.lost * premium, unread - rebuild.lost
        if turn["agent"]:
            parts[SUBAGENTS] += usd
            continue
        reading = (turn["cache_read"] + cache.unread_tokens(turn)) * rates.cache_read
        parts[OUTPUT] += usd - reading - unread * premium
        per_token = reading / sum(held.values())
        for part, tokens in held.items():
            parts[part] += tokens * per_token + new.get(part, 0) * unread * premium


def _begins_again(before: sqlite3.Row, turn: sqlite3.Row, compacted: list[float]) -> bool:
    return turn["context"] < _NEW_CONTEXT * before["context"] or cache.was_compacted(before, turn, compacted)


def _shares(before: sqlite3.Row, turn: sqlite3.Row, arrivals: dict[str, Counter[str]]) -> Parts:
    """Of the context's growth between two turns, by the characters that came in between."""
    chars = {OWN: max(before["chars"], _CHARS_PER_TOKEN * before["output"], 1), **arrivals[before["key"]]}
    if turn["episode"] != before["episode"]:
        chars.update(arrivals[turn["episode"]])
    if PROMPTS in chars:  # the store lacks a skill's body and the host's reminders, but the growth shows them
        unexplained = _CHARS_PER_TOKEN * (turn["context"] - before["context"]) - sum(chars.values())
        chars[PROMPTS] += max(0, unexplained)
    total = sum(chars.values())
    return {part: count / total for part, count in chars.items()}

"""Splits all that was spent by what it paid for. The parts add up to the bill.

Every prompt token costs the read price, which is shared out over what the context holds. A token that was not in the
cache costs a premium too, which goes to a rebuild or to what had just arrived.
"""

from __future__ import annotations

import sqlite3
from collections import defaultdict

from sprag.pricing import cache
from sprag.pricing.prices import Prices
from sprag.store.queries import Window
from sprag.transcript import tools
from sprag.usage import queries
from sprag.usage.waste_context import PAUSE, Rebuild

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
# Characters by part: a response's key gives its results, and a request's id its prompt.
_Arrivals = dict[str, dict[str, int]]


def whole(of_turns: Parts, spent: float) -> Parts:
    """Largest first. What `spent` holds beyond the conversations' turns is side calls, such as compactions."""
    parts = {**of_turns, SIDE: spent - sum(of_turns.values())}
    return {part: usd for part, usd in sorted(parts.items(), key=lambda each: -each[1]) if usd > spent * 1e-9}


class Split:
    """Of one session's turns."""

    def __init__(self, db: sqlite3.Connection, session: str, prices: Prices, window: Window) -> None:
        self._db, self._session, self._prices, self._window = db, session, prices, window
        self.parts: Parts = defaultdict(float)

    def add_thread(self, turns: list[sqlite3.Row], compacted: list[float], rebuilds: dict[str, Rebuild]) -> None:
        if turns[0]["agent"]:
            for turn in turns:
                self.parts[SUBAGENTS] += self._without_rebuild(turn, rebuilds.get(turn["key"]))
            return
        arrivals = _arrivals(self._db, self._session)
        held: Parts = {}
        for before, turn in zip([None, *turns], turns):
            if not before or _begins_again(before, turn, compacted):
                held, new = {START: turn["context"] or 1}, {START: 1.0}
            else:
                new, growth = _shares(before, turn, arrivals), max(0, turn["context"] - before["context"])
                for part, share in new.items():
                    held[part] = held.get(part, 0) + share * growth
            self._add_turn(turn, rebuilds.get(turn["key"]), held, new)

    def _add_turn(self, turn: sqlite3.Row, rebuild: Rebuild | None, held: Parts, new: Parts) -> None:
        """`held` are the context's tokens by part, and `new` the shares of what had just arrived."""
        if not (usd := self._without_rebuild(turn, rebuild)) or not (rates := self._prices.rates_of(turn)):
            return
        parts, unread = self.parts, cache.unread_tokens(turn)
        reading = (turn["cache_read"] + unread) * rates.cache_read
        writing = (unread - (rebuild.lost if rebuild else 0)) * cache.premium(turn, rates)
        parts[OUTPUT] += usd - reading - writing
        per_token = reading / sum(held.values())
        for part, tokens in held.items():
            parts[part] += tokens * per_token
        for part, share in new.items():
            parts[part] += share * writing

    def _without_rebuild(self, turn: sqlite3.Row, rebuild: Rebuild | None) -> float:
        """What is left of its bill once a rebuild has its part; nothing if it is unpriced or outside the window."""
        usd = self._window.since <= turn["time"] < self._window.until and self._prices.cost(turn)
        if usd and rebuild and (rates := self._prices.rates_of(turn)):
            lost = rebuild.lost * cache.premium(turn, rates)
            self.parts[PAUSES if rebuild.cause == PAUSE else REBUILDS] += lost
            return usd - lost
        return usd or 0.0


def _arrivals(db: sqlite3.Connection, session: str) -> _Arrivals:
    arrivals: _Arrivals = defaultdict(dict)
    for key, tool, chars in queries.arrivals(db, session):
        part, own = _ARRIVES_AS.get(tool, TOOLS) if tool else PROMPTS, arrivals[key]
        own[part] = own.get(part, 0) + chars + _FRAME_CHARS
    return arrivals


def _begins_again(before: sqlite3.Row, turn: sqlite3.Row, compacted: list[float]) -> bool:
    return turn["context"] < _NEW_CONTEXT * before["context"] or cache.was_compacted(before, turn, compacted)


def _shares(before: sqlite3.Row, turn: sqlite3.Row, arrivals: _Arrivals) -> Parts:
    """Of the context's growth between two turns, by the characters that came in between."""
    chars = {OWN: max(before["chars"], _CHARS_PER_TOKEN * before["output"], 1), **arrivals[before["key"]]}
    if turn["episode"] != before["episode"]:
        chars.update(arrivals[turn["episode"]])
    if PROMPTS in chars:  # the store lacks a skill's body and the host's reminders, but the growth shows them
        unexplained = _CHARS_PER_TOKEN * (turn["context"] - before["context"]) - sum(chars.values())
        chars[PROMPTS] += max(0, unexplained)
    total = sum(chars.values())
    return {part: count / total for part, count in chars.items()}

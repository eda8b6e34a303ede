"""The history as a replay needs it: each thread's turns, with what was known of the cache at each."""

from __future__ import annotations

import re
import sqlite3
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property, partial
from itertools import starmap
from statistics import median_high
from typing import Any, NamedTuple

from sprag import clock
from sprag.pricing import CACHE_SECONDS, cache
from sprag.pricing.prices import Prices, Rates
from sprag.store import derived, queries
from sprag.store.queries import FOREVER, Window

_UNPRICED = Rates(0, 0, 0, 0, 0)  # such a turn neither saves nor loses, but can still refill a window
_SHORT_PAUSE = CACHE_SECONDS["5m"]
_IDLE_COMPACTION_FROM = (2, 1, 299)
_FULL_READ = 0.9  # a turn that reads this share of the last prompt has not lost its cache
_LONGEST_SPAN = 32
_LATE_START = 10 * clock.MINUTE  # a first call this long after its session began continues an earlier conversation

Moment = tuple[float, int]  # a response's time and rowid


class Turn(NamedTuple):
    context: int
    rates: Rates
    plain: bool  # it followed the turn before at once, and read that turn's prompt from the cache
    ttl: str  # of the cache that it found; empty where nothing was cached
    pause: float  # seconds since that cache was last used
    read: int
    before: int  # the context of the turn before
    lost: int = 0  # tokens that it paid for again; for a first call, all that it did not read
    missed: bool = False  # most of the conversation was among them
    changed: bool = False  # no lifetime would have kept the cache
    reset: bool = False
    compacted: bool = False
    typed: bool = False  # it answers a prompt that could have been held


class Span(NamedTuple):
    """A turn and some plain ones after it, which a replay can take at once unless it compacts among them."""

    start: int
    turns: list[Turn]
    peak: int
    read_rate: float  # for a token that all the plain ones read


class Thread:
    """A session's main conversation (`agent` is empty), or one subagent's."""

    def __init__(self, session: sqlite3.Row, agent: str) -> None:
        self.session: str = session["id"]
        self.project: str = session["project"]
        self.started: float = session["started"]  # when its session did
        self.agent = agent
        version = tuple(map(int, re.findall(r"\d+", session["host_version"] or "")))
        self.had_idle_compaction = version >= _IDLE_COMPACTION_FROM
        self.turns: list[Turn] = []
        self.start = 0  # the part of the context that no compaction or fresh start drops
        self.peak = 0
        self.ended = 0.0
        self.continues = False  # its earlier turns are another session's, or lie before the period
        self.written: Counter[str] = Counter()  # tokens, by TTL
        self.hour_premium: dict[str, float] = defaultdict(float)  # by TTL: those tokens at 1h, less at 5m, in USD
        self.replayed: dict[object, Any] = {}  # outcomes, since most plans treat most threads alike

    def packed(self) -> list[object]:
        """What `_add_turns` found. Most turns share their rates, and a plain one has the defaults."""
        rates = list({turn.rates for turn in self.turns})
        turns = [(turn.context, rates.index(turn.rates), *turn[2 : 7 if turn.plain else None]) for turn in self.turns]
        return [rates, turns, self.written, self.hour_premium, self.peak, self.ended]

    def unpack(self, packed: list[Any]) -> None:
        listed, turns, written, hour_premium, self.peak, self.ended = packed
        rates = list(map(Rates._make, listed))
        for turn in turns:
            turn[1] = rates[turn[1]]
        self.turns = list(starmap(Turn, turns))
        self.written.update(written)
        self.hour_premium.update(hour_premium)

    @cached_property
    def was_paused(self) -> bool:
        """Whether it is a main conversation in which a cache could expire."""
        return not self.agent and any(turn.pause > _SHORT_PAUSE for turn in self.turns)

    @cached_property
    def spans(self) -> list[Span]:
        starts = [at for at, turn in enumerate(self.turns) if not turn.plain or at % _LONGEST_SPAN == 0]
        spans = []
        for start, end in zip(starts, [*starts[1:], None]):
            turns = self.turns[start:end]
            read_rate = sum(turn.rates.cache_read for turn in turns[1:])
            spans.append(Span(start, turns, max(turn.context for turn in turns), read_rate))
        return spans


def load(db: sqlite3.Connection, prices: Prices, window: Window) -> list[Thread]:
    """In the order of their first turns."""
    condition, parameters = queries.within(window)
    active = f"SELECT * FROM session WHERE EXISTS (SELECT 1 FROM response WHERE session = session.id AND {condition})"
    compactions, priced_by = queries.compactions(db), prices.digest()
    begun: dict[Moment, Thread] = {}
    uses: dict[tuple[str, bool], list[Moment]] = defaultdict(list)  # threads of a kind share their cached start
    for session in db.execute(active, parameters).fetchall():
        make = partial(_packed_threads, db, prices, window, session, compactions)
        for agent, times, rowids, packed in derived.kept(db, session["id"], "threads", make, priced_by, window):
            thread = begun[times[0], rowids[0]] = Thread(session, agent)
            thread.unpack(packed)
            thread.continues = not agent and times[0] - thread.started > _LATE_START
            uses[thread.project, not agent] += zip(times, rowids)
    for moments in uses.values():
        moments.sort()
    for moment, thread in begun.items():
        alike = uses[thread.project, not thread.agent]
        at = bisect_left(alike, moment)
        thread.turns[0] = thread.turns[0]._replace(pause=moment[0] - (alike[at - 1][0] if at else -FOREVER))
    threads = [begun[moment] for moment in sorted(begun)]
    _find_starts(threads)
    return threads


def _packed_threads(
    db: sqlite3.Connection,
    prices: Prices,
    window: Window,
    session: sqlite3.Row,
    compactions: dict[tuple[str, str], list[float]],
) -> list[object]:
    within, parameters = "session = ? AND time >= ? AND time < ?", (session["id"], window.since, window.until)
    typed = {row[0] for row in db.execute(f"SELECT id FROM episode WHERE kind = 'typed' AND {within}", parameters)}
    marks = "SELECT episode FROM mark WHERE session = ? AND kind IN ('interrupt', 'api-error') AND episode IS NOT NULL"
    cut_short = {row[0] for row in db.execute(marks, (session["id"],))}
    rows_of = defaultdict(list)
    for row in db.execute(
        f"""SELECT rowid, agent, time, episode, model, modifiers, context, input, cache_read, cache_write_5m,
                cache_write_1h, miss_reason
            FROM response WHERE kind = 'turn' AND context AND {within} ORDER BY time, rowid""",
        parameters,
    ):
        rows_of[row[1]].append(row)
    packed: list[object] = []
    for agent, rows in rows_of.items():
        thread = Thread(session, agent)
        episodes = dict.fromkeys(row[3] for row in rows) if session["entrypoint"] in (None, "cli") else {}
        holdable = {this for last, this in zip(episodes, list(episodes)[1:]) if this in typed and last not in cut_short}
        _add_turns(thread, rows, prices, compactions.get((session["id"], agent), []), holdable)
        packed.append((agent, [row[2] for row in rows], [row[0] for row in rows], thread.packed()))
    return packed


def _add_turns(
    thread: Thread, rows: list[sqlite3.Row], prices: Prices, compactions: list[float], typed: set[str]
) -> None:
    ttl, before, last_time, size = "", None, 0.0, 0
    for row in rows:
        _, _, time, episode, model, modifiers, context, _, read, write_5m, write_1h, _ = row
        rates = prices.rates(model, time, context, modifiers) or _UNPRICED
        written = cache.ttl_written(write_5m, write_1h)
        ttl = ttl or written or ("5m" if read else "")
        if before is None:
            turn = Turn(context, rates, False, ttl, 0, read, 0, context - read, missed=True, changed=True)
        else:
            turn = Turn(context, rates, True, ttl, time - last_time, read, size)
            if turn.pause > _SHORT_PAUSE or read < _FULL_READ * size:
                turn = _after(before, row, turn, compactions, episode != before["episode"] and episode in typed)
        thread.turns.append(turn)
        if written:
            thread.written[written] += write_5m + write_1h
            thread.hour_premium[written] += (write_5m + write_1h) * (rates.cache_write_1h - rates.cache_write_5m)
        ttl, before, last_time, size = written or ttl, row, time, context
    thread.peak, thread.ended = max(turn.context for turn in thread.turns), last_time


def _after(before: sqlite3.Row, row: sqlite3.Row, turn: Turn, compactions: list[float], typed: bool) -> Turn:
    """A turn that may have found its cache gone or its context cut."""
    if cache.was_reset(before, row, compactions):
        turn = turn._replace(plain=False, changed=True, reset=True)
        if cache.was_compacted(before, row, compactions):
            return turn._replace(compacted=True)
        return turn._replace(lost=cache.lost_tokens(before, row), missed=cache.was_lost(before, row))
    if cache.is_off(before, row):
        return turn._replace(plain=False, ttl="", lost=min(turn.before, turn.context), missed=True, changed=True)
    missed = cache.was_lost(before, row)
    if not missed and turn.pause <= _SHORT_PAUSE:
        return turn
    switched = (before["model"], before["modifiers"]) != (row["model"], row["modifiers"])
    changed = switched or "_changed" in (row["miss_reason"] or "")
    return turn._replace(plain=False, lost=cache.lost_tokens(before, row), missed=missed, changed=changed, typed=typed)


def _find_starts(threads: list[Thread]) -> None:
    """A thread's first call shows its start-up prompt. For one that continues, take the usual size in its project."""
    firsts = defaultdict(list)
    for thread in threads:
        thread.start = thread.turns[0].context
        if not thread.agent and not thread.continues:
            firsts[thread.project].append(thread.start)
            firsts[""].append(thread.start)
    usual = {project: median_high(sizes) for project, sizes in firsts.items()}
    for thread in threads:
        if thread.continues:
            thread.start = min(thread.start, usual.get(thread.project) or usual.get("") or thread.start)

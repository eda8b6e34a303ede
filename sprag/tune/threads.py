"""The history as a replay needs it: each thread's turns, with what was known of the cache at each."""

from __future__ import annotations

import re
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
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
_LATE_START = 10 * clock.MINUTE  # a first call this long after its session began continues an earlier conversation

Moment = tuple[float, int]  # a response's time and rowid


class Turn(NamedTuple):
    """Most turns are plain and have the rates and the cache of the one before. Those are only a size in its `later`."""

    at: int  # among all of the thread's
    peak: int  # the largest of its contexts
    later: Sequence[int]
    context: int
    rates: Rates
    plain: bool  # it followed the turn before at once, and read that turn's prompt from the cache
    ttl: str  # of the cache that it found; empty where nothing was cached
    pause: float  # seconds since that cache was last used; for a first call, any short pause is 0
    read: int
    before: int  # the context of the turn before
    lost: int = 0  # tokens that it paid for again; for a first call, all that it did not read
    missed: bool = False  # most of the conversation was among them
    changed: bool = False  # no lifetime would have kept the cache
    reset: bool = False
    compacted: bool = False
    typed: bool = False  # it answers a prompt that could have been held


class Thread:
    """A session's main conversation (`agent` is empty), or one subagent's."""

    def __init__(self, session: sqlite3.Row | dict[str, Any], agent: str) -> None:
        self.session: str = session["id"]
        self.project: str = session["project"]
        self.started: float = session["started"]  # when its session did
        self.agent = agent
        version = tuple(map(int, re.findall(r"\d+", session["host_version"] or "")))
        self.had_idle_compaction = version >= _IDLE_COMPACTION_FROM
        self.turns: list[Turn] = []
        self.start = 0  # the part of the context that no compaction or fresh start drops
        self.calls = self.peak = 0
        self.was_paused = False  # it is a main conversation in which a cache could expire
        self.ended = 0.0
        self.continues = False  # its earlier turns are another session's, or lie before the period
        self.written: Counter[str] = Counter()  # tokens, by TTL
        self.hour_premium: dict[str, float] = defaultdict(float)  # by TTL: those tokens at 1h, less at 5m, in USD
        self.replayed: dict[object, Any] = {}  # outcomes, since most plans treat most threads alike

    def packed(self) -> list[object]:
        """What `_add_turns` found. Most turns share their rates."""
        rates = list({turn.rates for turn in self.turns})
        turns = [turn._replace(rates=rates.index(turn.rates)) for turn in self.turns]  # type: ignore[arg-type]
        return [rates, turns, self.written, self.hour_premium, self.ended]

    def unpack(self, packed: list[Any]) -> None:
        listed, turns, written, hour_premium, self.ended = packed
        rates = list(map(Rates._make, listed))
        self.turns = [
            Turn(at, peak, array("q", later), context, rates[rate], *rest)
            for at, peak, later, context, rate, *rest in turns
        ]
        self.calls = self.turns[-1].at + 1 + len(self.turns[-1].later)
        self.peak = max(turn.peak for turn in self.turns)
        self.was_paused = not self.agent and any(turn.pause > _SHORT_PAUSE for turn in self.turns)
        self.written.update(written)
        self.hour_premium.update(hour_premium)


def load(db: sqlite3.Connection, prices: Prices, window: Window) -> list[Thread]:
    """In the order of their first turns."""
    sessions = list(filter(None, (queries.session(db, id) for id in queries.active_sessions(db, window))))
    priced_by = prices.digest()
    wanted = [
        derived.Wanted(row["id"], "threads", partial(_packed_threads, dict(row), prices, window), priced_by)
        for row in sessions
    ]
    busy: list[tuple[Moment, float, Thread]] = []
    for session, own in zip(sessions, derived.kept(db, wanted, window)):
        for agent, spells, packed in own:
            thread = Thread(session, agent)
            thread.unpack(packed)
            thread.continues = not agent and spells[0][0] - thread.started > _LATE_START
            busy += [((time, rowid), end, thread) for time, rowid, end in spells]
    threads: dict[Thread, None] = {}
    last_use: dict[tuple[str, bool], float] = {}  # threads of a kind share their cached start
    for (time, _), end, thread in sorted(busy, key=lambda spell: spell[0]):
        used = last_use.get(kind := (thread.project, not thread.agent), -FOREVER)
        if thread not in threads:
            threads[thread] = None
            thread.turns[0] = thread.turns[0]._replace(pause=max(0, time - used))
        last_use[kind] = max(used, end)
    _find_starts(list(threads))
    return list(threads)


def _packed_threads(session: dict[str, Any], prices: Prices, window: Window, db: sqlite3.Connection) -> list[object]:
    within, parameters = "session = ? AND time >= ? AND time < ?", (session["id"], window.since, window.until)
    typed = {row[0] for row in db.execute(f"SELECT id FROM episode WHERE kind = 'typed' AND {within}", parameters)}
    marks = "SELECT episode FROM mark WHERE session = ? AND kind IN ('interrupt', 'api-error') AND episode IS NOT NULL"
    cut_short = {row[0] for row in db.execute(marks, (session["id"],))}
    compactions = queries.compactions(db, session["id"])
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
        _add_turns(thread, rows, prices, compactions.get(agent, []), holdable)
        packed.append((agent, _busy_spells(rows), thread.packed()))
    return packed


def _busy_spells(rows: list[sqlite3.Row]) -> list[list[float]]:
    """The moment at which each run of turns with only short pauses began, and the time at which it ended."""
    spells: list[list[float]] = []
    for rowid, _, time, *_ in rows:
        if not spells or time - spells[-1][2] > _SHORT_PAUSE:
            spells.append([time, rowid, time])
        spells[-1][2] = time
    return spells


def _add_turns(
    thread: Thread, rows: list[sqlite3.Row], prices: Prices, compactions: list[float], typed: set[str]
) -> None:
    ttl, before, last_time, size = "", None, 0.0, 0
    found: list[tuple[Turn, list[int]]] = []
    for at, row in enumerate(rows):
        _, _, time, episode, model, modifiers, context, _, read, write_5m, write_1h, _ = row
        rates = prices.rates(model, time, context, modifiers) or _UNPRICED
        written = cache.ttl_written(write_5m, write_1h)
        ttl = ttl or written or ("5m" if read else "")
        turn = Turn(at, context, (), context, rates, True, ttl, time - last_time, read, size)
        if before is None:
            turn = turn._replace(plain=False, pause=0, lost=context - read, missed=True, changed=True)
        elif turn.pause > _SHORT_PAUSE or read < _FULL_READ * size:
            turn = _after(before, row, turn, compactions, episode != before["episode"] and episode in typed)
        if turn.plain and (found[-1][0].rates, found[-1][0].ttl) == (rates, ttl):
            found[-1][1].append(context)
        else:
            found.append((turn, []))
        if written:
            thread.written[written] += write_5m + write_1h
            thread.hour_premium[written] += (write_5m + write_1h) * (rates.cache_write_1h - rates.cache_write_5m)
        ttl, before, last_time, size = written or ttl, row, time, context
    thread.turns = [turn._replace(later=later, peak=max([turn.context, *later])) for turn, later in found]
    thread.ended = last_time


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

"""The history as a replay needs it: each thread's turns, with what was known of the cache at each."""

from __future__ import annotations

import re
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from statistics import median_high
from sys import intern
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

_shared_rates = lru_cache(maxsize=1024)(Rates)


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


class Writes(NamedTuple):
    """What a thread wrote to the cache with each lifetime."""

    tokens_5m: int
    tokens_1h: int
    premium_5m: float  # those tokens at 1h, less at 5m, in USD
    premium_1h: float

    def tokens(self, ttl: str) -> int:
        return self.tokens_1h if ttl == "1h" else self.tokens_5m


class Thread:
    """A session's main conversation (`agent` is empty), or one subagent's. A replay holds all of a period's."""

    __slots__ = (
        "agent calls continues ended had_idle_compaction peak project replayed session start started turns was_paused "
        "writes"
    ).split()

    def __init__(self, session: sqlite3.Row, agent: str, packed: list[Any]) -> None:
        """`packed` is what `_packed_turns` gave."""
        self.session: str = session["id"]
        self.project = intern(session["project"])
        self.started: float = session["started"]  # when its session did
        self.agent = agent
        self.had_idle_compaction = _has_idle_compaction(session["host_version"] or "")
        listed, turns, writes, self.ended = packed
        rates = [_shared_rates(*each) for each in listed]
        self.turns = [
            Turn(at, peak, array("q", later) if later else (), context, rates[rate], plain, intern(ttl), *rest)
            for at, peak, later, context, rate, plain, ttl, *rest in turns
        ]
        self.writes = Writes._make(writes)
        self.start = self.turns[0].context  # the part of the context that no compaction or fresh start drops
        self.calls = self.turns[-1].at + 1 + len(self.turns[-1].later)
        self.peak = max(turn.peak for turn in self.turns)
        # It is a main conversation in which a cache could expire.
        self.was_paused = not agent and any(turn.pause > _SHORT_PAUSE for turn in self.turns)
        self.continues = False  # its earlier turns are another session's, or lie before the period
        self.replayed: dict[object, Any] = {}  # outcomes, since most plans treat most threads alike


@lru_cache(maxsize=1024)
def _has_idle_compaction(host_version: str) -> bool:
    return tuple(map(int, re.findall(r"\d+", host_version))) >= _IDLE_COMPACTION_FROM


def load(db: sqlite3.Connection, prices: Prices, window: Window) -> list[Thread]:
    """In the order of their first turns."""
    sessions, priced_by = queries.active_session_rows(db, window, "id, project, started, host_version"), prices.digest()
    wanted = [
        derived.Wanted(id, "threads", partial(_packed_threads, id, prices, window), priced_by) for id, *_ in sessions
    ]
    busy: list[tuple[float, int, float, Thread]] = []
    for session, own in zip(sessions, derived.kept(db, wanted, window)):
        for agent, spells, packed in own:
            thread = Thread(session, agent, packed)
            thread.continues = not agent and spells[0][0] - thread.started > _LATE_START
            busy += [(time, rowid, end, thread) for time, rowid, end in spells]
    threads: dict[Thread, None] = {}
    last_use: dict[tuple[str, bool], float] = {}  # threads of a kind share their cached start
    for time, _, end, thread in sorted(busy, key=lambda spell: spell[:2]):
        used = last_use.get(kind := (thread.project, not thread.agent), -FOREVER)
        if thread not in threads:
            threads[thread] = None
            thread.turns[0] = thread.turns[0]._replace(pause=max(0, time - used))
        last_use[kind] = max(used, end)
    _find_starts(list(threads))
    return list(threads)


def _packed_threads(session: str, prices: Prices, window: Window, db: sqlite3.Connection) -> list[object]:
    within, parameters = "session = ? AND time >= ? AND time < ?", (session, window.since, window.until)
    typed = {row[0] for row in db.execute(f"SELECT id FROM episode WHERE kind = 'typed' AND {within}", parameters)}
    marks = "SELECT episode FROM mark WHERE session = ? AND kind IN ('interrupt', 'api-error') AND episode IS NOT NULL"
    cut_short = {row[0] for row in db.execute(marks, (session,))}
    compactions = queries.compactions(db, session)
    not_cli = db.execute("SELECT 1 FROM session WHERE id = ? AND entrypoint != 'cli'", (session,)).fetchone()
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
        episodes = {} if not_cli else dict.fromkeys(row[3] for row in rows)
        holdable = {this for last, this in zip(episodes, list(episodes)[1:]) if this in typed and last not in cut_short}
        packed.append((agent, _busy_spells(rows), _packed_turns(rows, prices, compactions.get(agent, []), holdable)))
    return packed


def _busy_spells(rows: list[sqlite3.Row]) -> list[list[float]]:
    """The time and rowid with which each run of turns with only short pauses began, and the time at which it ended."""
    spells: list[list[float]] = []
    for rowid, _, time, *_ in rows:
        if not spells or time - spells[-1][2] > _SHORT_PAUSE:
            spells.append([time, rowid, time])
        spells[-1][2] = time
    return spells


def _packed_turns(rows: list[sqlite3.Row], prices: Prices, compactions: list[float], typed: set[str]) -> list[object]:
    ttl, before, last_time, size = "", None, 0.0, 0
    found: list[tuple[Turn, list[int]]] = []
    tokens, premium = {"5m": 0, "1h": 0}, {"5m": 0.0, "1h": 0.0}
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
            tokens[written] += write_5m + write_1h
            premium[written] += (write_5m + write_1h) * (rates.cache_write_1h - rates.cache_write_5m)
        ttl, before, last_time, size = written or ttl, row, time, context
    listed = list({turn.rates for turn, _ in found})  # most turns share theirs
    whole = (turn._replace(later=later, peak=max([turn.context, *later])) for turn, later in found)
    turns = [turn._replace(rates=listed.index(turn.rates)) for turn in whole]  # type: ignore[arg-type]
    return [listed, turns, [*tokens.values(), *premium.values()], last_time]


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
        if not thread.agent and not thread.continues:
            firsts[thread.project].append(thread.start)
            firsts[""].append(thread.start)
    usual = {project: median_high(sizes) for project, sizes in firsts.items()}
    for thread in threads:
        if thread.continues:
            thread.start = min(thread.start, usual.get(thread.project) or usual.get("") or thread.start)

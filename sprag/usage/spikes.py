"""Sessions that took far more input than the user's usual ones, and the codes that say how."""

from __future__ import annotations

import sqlite3
from bisect import bisect_left

from sprag import clock
from sprag.store.queries import FOREVER, Window
from sprag.typed import NamedTuple
from sprag.usage import queries

LARGE_INPUT = "LARGE_INPUT_PER_REQUEST"
SHORT_CACHE = "BUCKET_5M_DOMINANT"
LOW_HIT_RATE = "LOW_HIT_RATE"
REBUILDS = "FREQUENT_CACHE_REBUILD"
HIGH_OUTPUT = "HIGH_OUTPUT_RATIO"
MANY_REQUESTS = "HIGH_REQUEST_COUNT"
CODES = (LARGE_INPUT, SHORT_CACHE, LOW_HIT_RATE, REBUILDS, HIGH_OUTPUT, MANY_REQUESTS)

SMALLEST_SPIKE = 1_000_000  # input tokens in the session
LARGE_REQUEST = 250_000
OUTPUT_RATIO = 0.15
FEWEST_SESSIONS = 3
BASELINE_SESSIONS = 100  # habits change, and a bounded baseline costs the same however long the history is


class Baseline(NamedTuple):
    high_input: int  # the 95th percentile of a session's input; the rest are medians
    request_input: float
    hit_rate: float
    requests: float


class Session(NamedTuple):
    """A session's sums. A request is one call of the API."""

    id: str
    project: str
    started: float
    requests: int
    largest: int
    input: int
    output: int
    read: int
    write_5m: int
    write_1h: int

    @property
    def total_input(self) -> int:
        return self.input + self.read + self.write_5m + self.write_1h

    @property
    def hit_rate(self) -> float:
        return self.read / self.total_input if self.total_input else 0.0


class Spike(NamedTuple):
    session: Session
    codes: list[str]  # empty if the session was large in no particular way
    baseline: Baseline | None  # None with too little history


def recent(db: sqlite3.Connection, now: float, projects: list[str] | None = None) -> list[Spike]:
    """The spikes among the sessions begun in the last 24 hours, largest first. Reads only those and the baseline."""
    return _begun_in(db, now - clock.DAY, FOREVER, now, projects)


def in_window(db: sqlite3.Connection, window: Window, now: float) -> list[Spike]:
    """The spikes among the sessions that overlap a window. An older session is compared with those before it."""
    since = queries.earliest_start(db, window)
    return [] if since is None else _begun_in(db, since, window.until, now, window.projects)


def baseline(sessions: list[Session]) -> Baseline | None:
    # Sessions of a greeting or two would make any real one look like a spike.
    worked = [session for session in sessions if session.requests >= 3]
    usual = worked if len(worked) >= FEWEST_SESSIONS else sessions
    if len(usual) < FEWEST_SESSIONS:
        return None
    return Baseline(
        sorted(session.total_input for session in usual)[int(0.95 * len(usual))],
        _median([session.total_input / session.requests for session in usual]),
        _median([session.hit_rate for session in usual]),
        _median([session.requests for session in usual]),
    )


def is_spike(session: Session, usual: Baseline | None) -> bool:
    unusual = usual is not None and session.total_input >= 3 * usual.high_input
    return session.total_input >= SMALLEST_SPIKE and (unusual or session.largest > LARGE_REQUEST)


def codes(session: Session, usual: Baseline | None) -> list[str]:
    """Those that apply, in order of precedence."""
    writes = session.write_5m + session.write_1h
    applies = {
        LARGE_INPUT: session.largest > LARGE_REQUEST or session.total_input / session.requests > input_limit(usual),
        SHORT_CACHE: session.write_5m > 0.7 * writes,
        LOW_HIT_RATE: session.hit_rate < 0.5 and (usual is None or session.hit_rate < usual.hit_rate - 0.2),
        REBUILDS: writes > session.read > 0 and writes > 100_000,
        HIGH_OUTPUT: session.output > OUTPUT_RATIO * session.total_input,
        MANY_REQUESTS: usual is not None and session.requests > request_limit(usual),
    }
    return [code for code in CODES if applies[code]]


def input_limit(usual: Baseline | None) -> float:
    """The input per request above which a session's requests count as large."""
    return min(LARGE_REQUEST, 8 * usual.request_input) if usual else LARGE_REQUEST


def request_limit(usual: Baseline) -> int:
    return max(30, int(3 * usual.requests))


def _begun_in(
    db: sqlite3.Connection, since: float, until: float, now: float, projects: list[str] | None
) -> list[Spike]:
    sessions = [Session(*row) for row in queries.session_totals(db, since, until)]
    large = [
        session
        for session in sessions
        if session.total_input >= SMALLEST_SPIKE and (projects is None or session.project in projects)
    ]
    if not large:
        return []
    history = [Session(*row) for row in queries.session_totals(db, 0, since, BASELINE_SESSIONS)] + sessions
    starts = [session.started for session in history]
    baselines: dict[int, Baseline | None] = {}
    found = []
    for session in sorted(large, key=lambda session: -session.total_input):
        end = bisect_left(starts, min(session.started, now - clock.DAY))
        if end not in baselines:
            baselines[end] = baseline(history[max(0, end - BASELINE_SESSIONS) : end])
        if is_spike(session, baselines[end]):
            found.append(Spike(session, codes(session, baselines[end]), baselines[end]))
    return found


def _median(values: list[float]) -> float:
    ordered = sorted(values)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2

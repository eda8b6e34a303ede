"""A session's hit rate and spike chip, kept ready for the line."""

from __future__ import annotations

import sqlite3

from sprag import clock
from sprag.host import memory
from sprag.statusline import ACTIVITY, queries, spike_chips
from sprag.statusline.payload import Fields

_BASELINE = "spike-baseline"
_BASELINE_DAYS, _BASELINE_PROMPTS = 30, 20
_LOOK_BACK = 200  # requests, beyond those of a surge


def renew(db: sqlite3.Connection, session_id: str) -> None:
    surge_from = spike_chips.surge_threshold(Fields(memory.of_user().read(_BASELINE)).number("calls") or 0)
    requests = queries.latest_requests(db, session_id, surge_from + _LOOK_BACK)
    if not requests:
        return
    count, hit_rate = queries.session_hits(db, session_id)
    spike = spike_chips.current(requests, queries.compactions(db, session_id), surge_from)
    summary = {"time": requests[-1]["time"], "requests": count, "hit_rate": hit_rate, "spike": spike}
    memory.of_session(session_id).write(ACTIVITY, summary)


def renew_baseline(db: sqlite3.Connection, now: float) -> None:
    counts = queries.calls_per_prompt(db, now - _BASELINE_DAYS * clock.DAY)
    usual = counts[len(counts) * 9 // 10] if len(counts) >= _BASELINE_PROMPTS else 0
    memory.of_user().write(_BASELINE, {"calls": usual})

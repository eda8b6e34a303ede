"""Works out from the store what the line shows: a session's hit rate and spike chip, and the totals."""

import sqlite3

from sprag import clock
from sprag.statusline import queries, spike_chips, state, totals
from sprag.statusline.payload import Fields
from sprag.store.queries import compactions

_USUAL_DAYS = 30
_FEWEST_PROMPTS = 20
_LOOK_BACK = 200  # requests, beyond those of a surge


def after_scan(db: sqlite3.Connection, now: float) -> None:
    totals.renew(db, now, from_scratch=True)
    counts = queries.calls_per_prompt(db, now - _USUAL_DAYS * clock.DAY)
    usual = counts[len(counts) * 9 // 10] if len(counts) >= _FEWEST_PROMPTS else 0
    state.USUAL_CALLS.write({"calls": usual})


def renew_activity(db: sqlite3.Connection, session_id: str) -> None:
    surge_from = spike_chips.surge_threshold(Fields(state.USUAL_CALLS.read()).number("calls") or 0)
    requests = queries.latest_requests(db, session_id, surge_from + _LOOK_BACK)
    if not requests:
        return
    count, hit_rate = queries.session_hits(db, session_id)
    spike = spike_chips.current(requests, compactions(db, session_id).get("", []), surge_from)
    activity = {"time": requests[-1]["time"], "requests": count, "hit_rate": hit_rate, "spike": spike}
    state.ACTIVITY.of(session_id).write(activity)

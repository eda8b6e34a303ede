"""What is found out about one failed call: its kind, its lesson and its fix. The table `failure` keeps it."""

from __future__ import annotations

import json
import sqlite3

from sprag.host import project
from sprag.ratchet import relapse, rules
from sprag.ratchet.repeats import lessons, queries
from sprag.ratchet.repeats.lessons.case import ANY_NAME, PART_OF, Case

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.repeats.queries import FailureRow

VERSION = 4  # raise it when a change to `calls/failures.py` or to `lessons/` should examine stored history again
COST = 15  # of examining one failure, as `store/jobs.py` counts
WENT_WELL = "well"  # the kind of a suspect call that did not fail


def of_indexed(call_id: str, db: sqlite3.Connection) -> FailureRow | None:
    """None if the call has been forgotten since."""
    if not (call := queries.indexed_call(db, call_id)):
        return None
    case = Case(queries.as_failed_call(call), db)
    row = _row(case, call["session"])
    return {**row, "looked": queries.END_OF_TIME if case.is_settled else call["ended"] or 0}


def of_live(case: Case) -> FailureRow:
    """A failure that a hook saw. The index does not have its call yet, so the row carries it."""
    return {**_row(case, case.call.session), "version": 0, "sighting": json.dumps(case.call)}


def examine(db: sqlite3.Connection, call_id: str) -> Case:
    return Case(queries.failed_call(db, call_id), db)


def cause_name(row: FailureRow) -> str:
    """Its lesson, with the project where the lesson means the same only within one."""
    return f"{row['lesson']}:{project_part(row['project']) if row['local'] else ''}"


def names(row: FailureRow) -> list[str]:
    """The digests under which a rule may hold this failure."""
    return [name for name in (row["lesson"], row["signature"], row["outline"]) if name]


def project_part(folder: str) -> str:
    return rules.digest(project.name(folder))


def _stored(link: str) -> str:
    return link[0] + rules.digest(link[1:]) if link[0] in (ANY_NAME, PART_OF) else rules.digest(link)


def _row(case: Case, session: str) -> FailureRow:
    lesson = lessons.recognise(case) if case.error else None
    signature, outline = relapse.digests(case.signature) or (None, None)
    links = map(_stored, lesson.links) if lesson else ()
    return {
        "call": case.call.id,
        "session": session,
        "project": case.call.project,
        "time": case.call.time,
        "version": VERSION,
        "kind": case.failure.kind if case.error else WENT_WELL,
        "signature": signature,
        "outline": outline,
        "lesson": rules.digest(lesson.key) if lesson else None,
        "links": " ".join(links),
        "needs": lesson.needs if lesson else None,
        "local": bool(lesson and lesson.local),
        "sighting": None,
        "looked": 0,
        "fixed": case.fix.time if lesson and case.fix else None,
    }

"""What is found out about one failed call: what went wrong, and what fixed it. The table `failure` keeps both."""

from __future__ import annotations

import json
import sqlite3

from sprag.calls import causes, failures, programs
from sprag.host import project
from sprag.ratchet import relapse, rules
from sprag.ratchet.repeats import queries
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.repeats.fixes import Fix
    from sprag.ratchet.repeats.queries import FailureRow

# A stored remedy is the digest of what was done differently. These may follow it:
ANY_NAME = "*"  # the remedy does not depend on the names in the error
EXACT_CHANGE = "="  # and the digest of the change word for word, which other wordings of the error may share


class Examined(NamedTuple):
    tool: str
    failure: failures.Failure
    fix: Fix | None
    undecided: bool  # no fix yet, but calls to come may hold one


def of_indexed(call: sqlite3.Row) -> FailureRow:
    failure = failures.classify(call["tool"], call["target"], call["error"], call["denial"])
    return _row(failure, call["id"], call["session"], call["project"], call["time"])


def of_live(
    call: queries.FailedCall, failure: failures.Failure, call_id: str, session: str, project_key: str, time: float
) -> FailureRow:
    """A failure that a hook saw. The index does not have its call yet, so the row carries it."""
    return {**_row(failure, call_id, session, project_key, time), "version": 0, "sighting": json.dumps(call)}


def cause_name(row: FailureRow) -> str:
    """Its signature, with the project where the signature means the same only within one."""
    return f"{row['signature']}:{project_part(row)}"


def project_part(row: FailureRow) -> str:
    return rules.digest(project.name(row["project"])) if row["local"] else ""


def examine(db: sqlite3.Connection, call_id: str) -> Examined:
    from sprag.ratchet.repeats import fixes

    call = queries.failed_call(db, call_id)
    failure = failures.classify(call.tool, call.target, call.error)
    following = queries.calls_after(db, call_id, fixes.WINDOW)
    fix = fixes.find(call.tool, call.target, failure, following)
    return Examined(call.tool, failure, fix, undecided=not fix and len(following) < fixes.WINDOW)


def record_fixes(db: sqlite3.Connection, rows: list[FailureRow]) -> None:
    """Look for the fix of each, and write what was found to the row and to the store."""
    for start in range(0, len(rows), queries.BATCH):
        batch = rows[start : start + queries.BATCH]
        for row in batch:
            found = examine(db, row["call"])
            row["looked"] = (row["ended"] or 0) if found.undecided else queries.END_OF_TIME
            row["fixed"] = found.fix.time if found.fix else None
            row["remedy"] = _stored_remedy(found.failure, found.fix) if found.fix else None
            row["coded"] = bool(found.fix and found.fix.coded)
        queries.save_fixes(db, batch)


def _row(failure: failures.Failure, call_id: str, session: str, project_key: str, time: float) -> FailureRow:
    signature, outline = relapse.digests(failure.signature) or (None, None)
    return {
        "call": call_id,
        "session": session,
        "project": project_key,
        "time": time,
        "version": failures.VERSION,
        "kind": failure.kind,
        "signature": signature,
        "outline": outline,
        "local": failure.local,
        "sighting": None,
    }


def _stored_remedy(failure: failures.Failure, fix: Fix) -> str | None:
    remedy = ""
    if fix.remedy:
        any_name = failure.kind == failures.MISTAKE and failure.cause in ("", "no-access") and not fix.steps
        remedy = rules.digest(fix.remedy) + (ANY_NAME if any_name else "")
    if fix.change and failure.command and failure.cause in causes.NAMING:
        remedy += EXACT_CHANGE + rules.digest(f"{programs.tool_of(failure.command)[0]} {failure.cause} {fix.change}")
    return remedy or None

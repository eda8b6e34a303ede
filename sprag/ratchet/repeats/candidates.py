"""Failures that came back. Retries are one occurrence; a second, in another session or after a fix, is a candidate."""

from __future__ import annotations

import sqlite3

from sprag import files
from sprag.calls import failures
from sprag.host import project
from sprag.ratchet import relapse, rules
from sprag.ratchet.repeats import findings, grouping, queries, sightings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from sprag.ratchet.repeats.queries import FailureRow

_MOST_SIGNATURES = 12  # in a rule's comment
# The host waits for a hook, so a hook takes on no more than these.
_HOOK_BACKLOG = 300  # failures to classify or to examine
_HOOK_FIXES = 4  # fixes to look for after a failed call


class Candidate:
    def __init__(self, occurrences: list[list[FailureRow]], numbered: queries.Numbered) -> None:
        self.occurrences = occurrences
        self.id, self.number, self.dismissed = numbered.id, numbered.number, numbered.dismissed
        self.failures = sorted((row for occurrence in occurrences for row in occurrence), key=lambda row: row["time"])
        self.time = self.failures[-1]["time"]
        self.sessions = list(dict.fromkeys(row["session"] for row in self.failures))
        self.projects = list(dict.fromkeys(row["project"] for row in reversed(self.failures)))  # latest first

    @property
    def signatures(self) -> list[str]:
        """What a rule knows this failure by: its outline if only the names in it varied, else its signatures."""
        exact = list(dict.fromkeys(str(row["signature"]) for row in self.failures))
        outlines = list(dict.fromkeys(str(row["outline"]) for row in self.failures))
        any_name = len(outlines) == 1 and any(findings.ANY_NAME in (row["remedy"] or "") for row in self.failures)
        return outlines if any_name and len(exact) > 1 else exact[-_MOST_SIGNATURES:]


def find(db: sqlite3.Connection, project_key: str | None = None, hurried: bool = False) -> list[Candidate]:
    """Every candidate, also those dismissed or covered by a rule; given a project, those seen in it.

    A `hurried` caller leaves a long backlog to the background scan, and gets none until that is done.
    """
    if hurried and len(queries.unclassified(db, failures.VERSION, _HOOK_BACKLOG + 1)) > _HOOK_BACKLOG:
        return []
    classify_new_errors(db, _HOOK_BACKLOG if hurried else -1)
    if not hurried:  # a failure with no look-alike may still share its cure with another
        findings.record_fixes(db, queries.unexamined(db))
    rows = queries.repeated(db, project_key)
    if hurried and sum(not row["looked"] for row in rows) > _HOOK_BACKLOG:
        return []
    findings.record_fixes(db, _unexamined(rows))
    return [each for each in _numbered(db, rows) if project_key is None or project_key in each.projects]


def open_candidates(db: sqlite3.Connection) -> list[Candidate]:
    """Those that await the user's word, the most frequent first."""
    return still_open(db, find(db))


def still_open(db: sqlite3.Connection, found: Iterable[Candidate]) -> list[Candidate]:
    undismissed = [each for each in found if not each.dismissed]
    projects = {key for each in undismissed for key in each.projects}
    in_force = {key: rules.with_details(project.on_disk(key) or key) for key in projects}
    return [each for each in undismissed if not _is_covered(db, each, in_force)]


def confirm(db: sqlite3.Connection, seen: FailureRow) -> Candidate | None:
    """The candidate that a hook's sighting is part of, if it is."""
    classify_new_errors(db, sightings.RECENT_ERRORS, sightings.MOST_CLASSIFIED)
    queries.save_sightings(db, [seen])
    rows = queries.alike(db, seen, sightings.MOST_ALIKE)
    # Only in this session can a new fix turn what looked like a retry into a second occurrence.
    urgent = [row for row in _unexamined(rows) if row["session"] == seen["session"] or not row["looked"]]
    findings.record_fixes(db, urgent[-_HOOK_FIXES:])
    found = _numbered(db, rows)
    return next((each for each in found if any(row["call"] == seen["call"] for row in each.failures)), None)


def classify_new_errors(db: sqlite3.Connection, latest: int = -1, most: int | None = None) -> None:
    """Store a finding for each error that was indexed since the last time, and for each of the hooks' sightings."""
    pending = queries.unclassified(db, failures.VERSION, latest)[:most]
    for start in range(0, len(pending), queries.BATCH):
        queries.save_failures(db, [findings.of_indexed(call) for call in pending[start : start + queries.BATCH]])
    waiting = sightings.waiting()
    queries.save_sightings(db, list(waiting.values()))
    for path in waiting:
        files.remove(path)


def _unexamined(rows: list[FailureRow]) -> list[FailureRow]:
    return [row for row in rows if row["version"] and row["looked"] < (row["ended"] or 0)]


def _numbered(db: sqlite3.Connection, rows: list[FailureRow]) -> list[Candidate]:
    """The candidates among these failures. A new one gets the next number, the most frequent first."""
    repeats = [found for found in map(grouping.occurrences, grouping.by_cause(rows)) if len(found) > 1]
    repeats.sort(key=lambda found: (-len(found), -found[-1][-1]["time"]))
    candidates = []
    for found in repeats:
        names = sorted({findings.cause_name(row) for occurrence in found for row in occurrence})
        candidates.append(Candidate(found, queries.assign_number(db, names)))
    return candidates


def _is_covered(db: sqlite3.Connection, candidate: Candidate, in_force: dict[str, list[rules.RatchetRule]]) -> bool:
    """Whether a rule answers it, and it has not since come back in a project that the rule does not reach."""
    covering, uncovered_times = [], []
    for key in candidate.projects:
        latest = next(row for row in reversed(candidate.failures) if row["project"] == key)
        rule = None
        if in_force[key]:
            call = queries.failed_call(db, latest["call"])
            rule = relapse.relapsed_rule(in_force[key], call.tool, call.target, call.error, queries.END_OF_TIME)
        if rule:
            covering.append(rule)
        else:
            uncovered_times.append(latest["time"])
    return bool(covering) and all(time <= covering[0].since for time in uncovered_times)

"""Failures that came back, ranked by what they cost. Retries are one occurrence, and it takes a second."""

from __future__ import annotations

import math
import sqlite3
from functools import cached_property, partial

from sprag import clock, files
from sprag.host import project
from sprag.ratchet import relapse, rules
from sprag.ratchet.learning import queries as learning
from sprag.ratchet.repeats import drafts, findings, grouping, queries, sightings
from sprag.ratchet.repeats.drafts import Draft
from sprag.ratchet.repeats.lessons.case import ANY_NAME
from sprag.ratchet.rules import triggers
from sprag.store import jobs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from sprag.ratchet.repeats.queries import FailureRow

_MOST_SIGNATURES = 12  # in a rule's comment
_HOOK_BACKLOG = 100  # failures to examine; the host waits for a hook
_HALF_LIFE = 30 * clock.DAY
_MOST_RETRIES = 5  # counted in one occurrence, so that one bad session does not outrank a habit


class Candidate:
    def __init__(self, db: sqlite3.Connection, occurrences: list[list[FailureRow]]) -> None:
        self._db, self.occurrences = db, occurrences
        self.failures = sorted((row for occurrence in occurrences for row in occurrence), key=lambda row: row["time"])
        self.time = self.failures[-1]["time"]
        self.sessions = list(dict.fromkeys(row["session"] for row in self.failures))
        self.projects = list(dict.fromkeys(row["project"] for row in reversed(self.failures)))  # latest first
        names = sorted({findings.cause_name(row) for row in self.failures})
        numbered = queries.assign_number(db, names, self.former_names)
        self.id, self.number, self.dismissed = numbered.id, numbered.number, numbered.dismissed

    @cached_property
    def draft(self) -> Draft:
        return self.as_worded(drafts.of_each(self._db, [self])[0])

    def as_worded(self, draft: Draft) -> Draft:
        """Where Sprag knows no remedy, `learn` may have worded one."""
        if not draft.ready and (worded := learning.wording(self._db, self.number)):
            return draft._replace(text=worded, ready=True)
        return draft

    @property
    def former_names(self) -> list[str]:
        """Those that release 0.1.0 may have numbered these failures under. It took a worktree for a project."""
        places = ((row["signature"], folder) for row in self.failures for folder in (row["project"], row["start"]))
        parts = ((name, part) for name, folder in set(places) for part in ("", findings.project_part(folder or "")))
        return sorted({f"former {name}:{part}" for name, part in parts if name})

    @property
    def signatures(self) -> list[str]:
        """What a rule knows this failure by: its outline if only the names in it varied, else its lessons."""
        exact = list(dict.fromkeys(str(row["lesson"]) for row in self.failures))
        outlines = list(dict.fromkeys(str(row["outline"]) for row in self.failures))
        any_name = len(outlines) == 1 and any(ANY_NAME in row["links"] for row in self.failures)
        return outlines if any_name and len(exact) > 1 else exact[-_MOST_SIGNATURES:]


def find(db: sqlite3.Connection, project_key: str | None = None, hurried: bool = False) -> list[Candidate]:
    """Every candidate, the costliest first, also those dismissed or covered by a rule; given a project, those in it.

    A `hurried` caller leaves a long backlog to the background scan, and gets none until that is done.
    """
    if hurried and len(queries.pending(db, findings.VERSION, most=_HOOK_BACKLOG + 1)) > _HOOK_BACKLOG:
        return []
    classify_new_errors(db)
    return [each for each in _among(db, queries.with_lessons(db)) if project_key in (None, *each.projects)]


def open_candidates(db: sqlite3.Connection, here: str = "") -> list[Candidate]:
    """Those that await the user's word."""
    return as_shown(db, still_open(db, find(db)), here)


def as_shown(db: sqlite3.Connection, found: list[Candidate], here: str, first: int | None = None) -> list[Candidate]:
    """The ready ones first, and among them this project's. With `first`, only so many are sure to be in order."""
    found = sorted(found, key=lambda each: here not in each.projects)
    ready: list[Candidate] = []
    wanted = first or len(found) or 1
    for some in (found[at : at + wanted] for at in range(0, len(found), wanted)):  # to be worded side by side
        for candidate, draft in zip(some, drafts.of_each(db, some)):
            candidate.draft = candidate.as_worded(draft)
        ready += [each for each in some if each.draft.ready]
        if len(ready) >= wanted:
            break
    return list(dict.fromkeys([*ready, *found]))


def still_open(db: sqlite3.Connection, found: Iterable[Candidate]) -> list[Candidate]:
    undismissed = [each for each in found if not each.dismissed]
    projects = {key for each in undismissed for key in each.projects}
    in_force = {key: rules.with_details(project.on_disk(key) or key) for key in projects}
    return [each for each in undismissed if not _is_covered(db, each, in_force)]


def named(db: sqlite3.Connection, number: int) -> Candidate | None:
    """By its number, or by that of a former candidate which has become part of it."""
    found, names = find(db), set(queries.names_of(db, number))
    heirs = (
        each for each in found if names.intersection([*each.former_names, *map(findings.cause_name, each.failures)])
    )
    return next((each for each in found if each.number == number), None) or next(heirs, None)


def confirm(db: sqlite3.Connection, seen: FailureRow) -> Candidate | None:
    """The candidate that a hook's sighting is part of, if it is."""
    classify_new_errors(db, sightings.RECENT_CALLS, sightings.MOST_EXAMINED)
    queries.save_sightings(db, [seen])
    found = _among(db, queries.alike(db, seen, sightings.MOST_ALIKE))
    return next((each for each in found if any(row["call"] == seen["call"] for row in each.failures)), None)


def classify_new_errors(db: sqlite3.Connection, latest: int = -1, most: int = -1) -> None:
    """Store a finding for each failure that is new or whose session has grown, and for each of the hooks' sightings."""
    pending = [partial(findings.of_indexed, call) for call in queries.pending(db, findings.VERSION, latest, most)]
    for found in jobs.run(db, pending, [findings.COST] * len(pending)):
        queries.save_failures(db, [row for row in found if row])
    waiting = sightings.waiting()
    queries.save_sightings(db, list(waiting.values()))
    for path in waiting:
        files.remove(path)


def _among(db: sqlite3.Connection, rows: list[FailureRow]) -> list[Candidate]:
    """New ones get their numbers in this order too."""
    repeats = [grouping.occurrences(group) for group in grouping.by_cause(rows) if grouping.has_come_back(group)]
    return [Candidate(db, found) for found in sorted(repeats, key=_cost, reverse=True)]


def _cost(occurrences: list[list[FailureRow]]) -> float:
    """Failed calls since the second occurrence, and one for each session, all halved for each month of their age.

    It is a logarithm, in which today's date adds the same to every candidate, and so is left out.
    """
    latest = max(retries[-1]["time"] for retries in occurrences)
    sessions, total = {occurrences[0][0]["session"]}, 0.0
    for retries in occurrences[1:]:
        weight = min(len(retries), _MOST_RETRIES) + (retries[0]["session"] not in sessions)
        total += weight * 0.5 ** ((latest - retries[-1]["time"]) / _HALF_LIFE)
        sessions.add(retries[0]["session"])
    return math.log2(total + 1e-9) + latest / _HALF_LIFE


def _is_covered(db: sqlite3.Connection, candidate: Candidate, in_force: dict[str, list[rules.RatchetRule]]) -> bool:
    """Whether a rule answers it, and it has not since come back in a project that the rule does not reach."""
    covering, uncovered_times = [], []
    for key in candidate.projects:
        there = [row for row in candidate.failures if row["project"] == key]
        if in_force[key] and (rule := _answering_rule(db, in_force[key], there)):
            covering.append(rule)
        else:
            uncovered_times.append(there[-1]["time"])
    return bool(covering) and all(time <= covering[0].since for time in uncovered_times)


def _answering_rule(
    db: sqlite3.Connection, in_force: list[rules.RatchetRule], rows: list[FailureRow]
) -> rules.RatchetRule | None:
    """One that was made from some of these failures, or whose trigger the latest of them breaks."""
    names = [name for row in rows for name in findings.names(row)]
    case = findings.examine(db, rows[-1]["call"])
    call = triggers.Call(case.tool, case.target)
    return next((rule for rule in in_force if relapse.breaks(rule, call, case.failure, names)), None)

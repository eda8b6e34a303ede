"""Failures that came back. Retries are one occurrence; a second, in another session or after a fix, is a candidate."""

from __future__ import annotations

import json
import sqlite3

from sprag import files
from sprag.calls import causes, failures, programs
from sprag.host import project
from sprag.ratchet import relapse, rules
from sprag.ratchet.repeats import queries, sightings
from sprag.ratchet.rules import rulefile, triggers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from sprag.ratchet.repeats.fixes import Fix

    Row = dict[str, Any]  # of the table `failure`

# A stored remedy is the digest of what was done differently, then:
_GENERAL = "*"  # if that shows the names in the error to be incidental
_EXACTLY = "="  # and the digest of the change word for word, if other wordings of the error may share it
_SIGNATURES = 12  # in a rule's comment
_BATCH = 500  # rows in a transaction, so that no hook waits long
# What a hook, which the host waits for, takes on.
_RECENT_ERRORS, _CAUGHT_UP, _ALIKE, _FIXES_SOUGHT, _BACKLOG = 60, 8, 60, 4, 300


class Candidate:
    def __init__(self, occurrences: list[list[Row]], number: int, dismissed: bool) -> None:
        self.occurrences, self.number, self.dismissed = occurrences, number, dismissed
        self.id = f"F{number}"
        self.failures = sorted((row for occurrence in occurrences for row in occurrence), key=lambda row: row["time"])
        self.time: float = self.failures[-1]["time"]
        self.sessions: list[str] = list(dict.fromkeys(row["session"] for row in self.failures))
        self.projects: list[str] = list(
            dict.fromkeys(row["project"] for row in reversed(self.failures))
        )  # latest first

    @property
    def signatures(self) -> list[str]:
        """For a rule to know this failure by; in outline too if its names varied."""
        exact = list(dict.fromkeys(row["signature"] for row in self.failures))
        outlines = list(dict.fromkeys(row["outline"] for row in self.failures))
        general = len(outlines) == 1 and any(_GENERAL in (row["remedy"] or "") for row in self.failures)
        return outlines if general and len(exact) > 1 else exact[-_SIGNATURES:]


def find(db: sqlite3.Connection, project_key: str | None = None, hurried: bool = False) -> list[Candidate]:
    """Every candidate, also those dismissed or covered by a rule; given a project, those seen in it.

    A `hurried` caller leaves a long backlog to the background scan, and gets none until that is done.
    """
    if hurried and len(queries.unclassified(db, failures.VERSION, _BACKLOG + 1)) > _BACKLOG:
        return []
    catch_up(db, _BACKLOG if hurried else -1)
    if not hurried:  # a failure with no look-alike may still share its cure with another
        _seek_fixes(db, [dict(row) for row in queries.unexamined(db)])
    rows = [dict(row) for row in queries.repeated(db, project_key)]
    if hurried and sum(not row["looked"] for row in rows) > _BACKLOG:
        return []
    found = _candidates(db, rows, None)
    return [candidate for candidate in found if project_key is None or project_key in candidate.projects]


def open_candidates(db: sqlite3.Connection, project_key: str | None = None) -> list[Candidate]:
    """Those that await the user's word, the most frequent first."""
    return still_open(db, find(db, project_key))


def still_open(db: sqlite3.Connection, found: Iterable[Candidate]) -> list[Candidate]:
    in_force: dict[str, list[rules.RatchetRule]] = {}
    return [each for each in found if not each.dismissed and not covering_rule(db, each, in_force)]


def covering_rule(
    db: sqlite3.Connection, candidate: Candidate, in_force: dict[str, list[rules.RatchetRule]]
) -> rules.RatchetRule | None:
    """The rule that answers a candidate, unless the failure has since come back where that rule does not reach."""
    covering, uncovered = [], []
    for key in candidate.projects:
        if key not in in_force:
            in_force[key] = rules.in_scope(project.on_disk(key) or key, holding=rulefile.MARK)
        latest = next(row for row in reversed(candidate.failures) if row["project"] == key)
        rule = None
        if in_force[key]:
            tool, target, error = queries.failed_call(db, latest["call"])
            failure = failures.classify(tool, target, error)
            rule = relapse.broken_by(in_force[key], triggers.Call(tool, target), failure, queries.SETTLED)
        if rule:
            covering.append(rule)
        else:
            uncovered.append(latest["time"])
    return covering[0] if covering and all(time <= covering[0].since for time in uncovered) else None


def sight(call_id: str, session: str, project_key: str, time: float, failure: failures.Failure, call: list[str]) -> Row:
    """Note a failure that a hook saw. `call` is its tool, target and error."""
    signature, outline = relapse.digests(failure.signature)
    place = {"call": call_id, "session": session, "project": project_key, "time": time, "version": 0}
    row = {**place, "kind": failure.kind, "signature": signature, "outline": outline, "local": failure.local}
    row["sighting"] = json.dumps(call)
    if failure.kind == failures.MISTAKE:  # red checks are many, and the index will bring them
        sightings.note(row)
    return row


def known_as(db: sqlite3.Connection, seen: Row) -> tuple[int, bool] | None:
    """The number of the candidate that this failure already belongs to, and whether that was dismissed."""
    return queries.known_number(db, _name(seen))


def looks_repeated(db: sqlite3.Connection, seen: Row) -> bool:
    """Whether `confirm` is worth its writes. Only reads."""
    rows = [
        *map(dict, queries.alike(db, seen["outline"], _ALIKE)),
        *sightings.latest(seen["signature"]),
    ]
    rows += map(_classified, queries.unclassified(db, failures.VERSION, _RECENT_ERRORS)[:_CAUGHT_UP])
    same = [row for row in rows if _name(row) == _name(seen) and row["call"] != seen["call"] and not row.get("coded")]
    elsewhere = [row for row in same if row["session"] != seen["session"]]
    if elsewhere and seen["kind"] == failures.MISTAKE:
        return True
    if not (earlier := same if seen["kind"] == failures.MISTAKE else elsewhere):
        return False
    fix = examine(db, max(earlier, key=lambda row: row["time"])["call"])[2]
    return bool(fix and not fix.coded and (fix.remedy or seen["kind"] == failures.MISTAKE))


def confirm(db: sqlite3.Connection, seen: Row) -> Candidate | None:
    """The candidate that a sighting is part of, if it is."""
    catch_up(db, _RECENT_ERRORS, _CAUGHT_UP)
    queries.save_sightings(db, [seen])
    found = _candidates(db, [dict(row) for row in queries.alike(db, seen["outline"], _ALIKE)], seen["session"])
    return next((each for each in found if any(row["call"] == seen["call"] for row in each.failures)), None)


def catch_up(db: sqlite3.Connection, latest: int = -1, most: int | None = None) -> None:
    """Classify the errors that were indexed since the last time, and take in the hooks' sightings."""
    pending = queries.unclassified(db, failures.VERSION, latest)[:most]
    for start in range(0, len(pending), _BATCH):
        queries.save_failures(db, [_classified(call) for call in pending[start : start + _BATCH]])
    waiting = sightings.waiting()
    queries.save_sightings(db, list(waiting.values()))
    for path in waiting:
        files.remove(path)


def examine(db: sqlite3.Connection, call_id: str) -> tuple[str, failures.Failure, Fix | None, bool]:
    """A failed call's tool, what went wrong, what fixed it, and whether later calls could still change that."""
    from sprag.ratchet.repeats import fixes

    tool, target, error = queries.failed_call(db, call_id)
    failure = failures.classify(tool, target, error)
    following = queries.calls_after(db, call_id, fixes.WINDOW)
    fix = fixes.find(tool, target, failure, following)
    return tool, failure, fix, not fix and len(following) < fixes.WINDOW


def _classified(call: sqlite3.Row) -> Row:
    failure = failures.classify(call["tool"], call["target"], call["error"], call["denial"])
    signature, outline = relapse.digests(failure.signature) or (None, None)
    place = {"call": call["id"], "session": call["session"], "project": call["project"], "time": call["time"]}
    finding = {"kind": failure.kind, "signature": signature, "outline": outline, "local": failure.local}
    return {**place, **finding, "version": failures.VERSION, "sighting": None}


def _name(row: Row) -> str:
    return f"{row['signature']}:{rules.digest(project.name(row['project'])) if row['local'] else ''}"


def _candidates(db: sqlite3.Connection, rows: list[Row], live_session: str | None) -> list[Candidate]:
    unexamined = [row for row in rows if row["version"] and row["looked"] < (row["ended"] or 0)]
    if live_session is not None:  # only its own retries have to be told from a return
        unexamined = [row for row in unexamined if row["session"] == live_session or not row["looked"]][-_FIXES_SOUGHT:]
    _seek_fixes(db, unexamined)
    repeats = [(names, found) for names, group in _groups(rows) if len(found := _occurrences(group)) > 1]
    repeats.sort(key=lambda each: (-len(each[1]), -each[1][-1][-1]["time"]))
    return [Candidate(found, *queries.number_of(db, names)) for names, found in repeats]


def _seek_fixes(db: sqlite3.Connection, rows: list[Row]) -> None:
    for start in range(0, len(rows), _BATCH):
        for row in rows[start : start + _BATCH]:
            _, failure, fix, undecided = examine(db, row["call"])
            row.update(looked=row["ended"] if undecided else queries.SETTLED, fixed=fix and fix.time)
            row.update(remedy=fix and _remedy(failure, fix), coded=bool(fix and fix.coded))
        queries.save_fixes(db, rows[start : start + _BATCH])


def _remedy(failure: failures.Failure, fix: Fix) -> str | None:
    remedy = ""
    if fix.remedy:
        general = failure.kind == failures.MISTAKE and failure.cause in ("", "no-access") and not fix.steps
        remedy = rules.digest(fix.remedy) + (_GENERAL if general else "")
    if fix.change and failure.command and failure.cause in causes.NAMING:
        remedy += _EXACTLY + rules.digest(f"{programs.tool_of(failure.command)[0]} {failure.cause} {fix.change}")
    return remedy or None


def _groups(rows: Sequence[Row]) -> list[tuple[list[str], list[Row]]]:
    """Failures by cause, each with the names of its signatures."""
    by_name: dict[str, list[Row]] = {}
    for row in rows:
        if not row["coded"]:
            by_name.setdefault(_name(row), []).append(row)
    group_of: dict[str, list[str]] = {}  # by name and by bond
    for name, members in by_name.items():
        group = group_of[name] = [name]
        for bond in _bonds(name, members):
            if (other := group_of.setdefault(bond, group)) is not group:
                other += group
                group_of.update(dict.fromkeys(group, other))
                group = other
            group.append(bond)
    groups = (
        [key for key in keys if key in by_name] for keys in {id(each): each for each in group_of.values()}.values()
    )
    found = ((names, [row for name in names for row in by_name[name]]) for names in groups)
    return [(names, members) for names, members in found if _is_avoidable(members)]


def _bonds(name: str, members: list[Row]) -> list[str]:
    """What makes other signatures the same cause: one remedy where only names differ, or the very same change."""
    bonds = []
    for row in members:
        remedy, _, change = (row["remedy"] or "").partition(_EXACTLY)
        if remedy.endswith(_GENERAL):
            bonds.append(f"{row['outline']}:{name.partition(':')[2]}:{remedy}")
        if change:
            bonds.append(f"{row['project']}{_EXACTLY}{change}")
    return list(dict.fromkeys(bonds))


def _is_avoidable(members: list[Row]) -> bool:
    """A red or unclear failure counts only if it outlives a session and running it differently cures it."""
    proven = any(row["remedy"] for row in members) and len({row["session"] for row in members}) > 1
    return proven or any(row["kind"] == failures.MISTAKE for row in members)


def _occurrences(group: list[Row]) -> list[list[Row]]:
    found: list[list[Row]] = []
    current: dict[str, list[Row]] = {}
    for row in sorted(group, key=lambda row: row["time"]):
        retries = current.get(row["session"])
        if retries and not any(each["fixed"] and each["fixed"] < row["time"] for each in retries):
            retries.append(row)
        else:
            current[row["session"]] = [row]
            found.append(current[row["session"]])
    return found

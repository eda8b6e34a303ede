"""What the user is told of candidates and relapses, each once, and what the statusline is left to show."""

from __future__ import annotations

import os
import sqlite3

from sprag import clock, files, text
from sprag.calls import diagnostics, failures, programs
from sprag.host import memory, paths, project
from sprag.messages import t
from sprag.ratchet.repeats import candidates, queries, sightings
from sprag.ratchet.repeats.candidates import Candidate

CHIP = "ratchet-chip"
AT_SESSION_START = 3
STALE_AFTER = 90 * clock.DAY
_SIGHTINGS_KEPT = 31 * clock.DAY  # those of sessions that left no transcript


def was_told(candidate_id: str, outline: str) -> bool:
    return memory.of_user().has(_told(candidate_id, outline))


def claim(candidate: Candidate) -> bool:
    return memory.of_user().claim(_told(candidate.id, candidate.failures[0]["outline"]))


def summary(db: sqlite3.Connection, candidate: Candidate) -> str:
    """`git push: The current branch … has no upstream branch.`"""

    tool, target, error = queries.failed_call(db, candidate.failures[-1]["call"])
    failure = failures.classify(tool, target, error)
    what = programs.shape(failure.command) if failure.command else tool
    return text.clip(text.plain(f"{what}: {diagnostics.unlabelled(failure.line).removeprefix(f'{what}: ')}"), 100)


def place(row: candidates.Row) -> str:
    name = text.plain(project.name(row["project"]))
    return t(
        "ratchet.place", time=clock.local_minute(row["time"]), project=name, session=text.plain(row["session"][:8])
    )


def second_occurrence(db: sqlite3.Connection, candidate: Candidate) -> str:
    first, latest = (place(occurrence[0]) for occurrence in (candidate.occurrences[0], candidate.occurrences[-1]))
    return t("ratchet.notice_repeat", id=candidate.id, what=summary(db, candidate), first=first, latest=latest)


def at_session_start(db: sqlite3.Connection, project_key: str, now: float) -> list[Candidate]:
    """This project's newest untold candidates, which now count as told."""
    found = [each for each in candidates.find(db, project_key, hurried=True) if now - each.time < STALE_AFTER]
    fresh = candidates.still_open(db, [each for each in found if not was_told(each.id, each.failures[0]["outline"])])
    return [each for each in fresh[:AT_SESSION_START] if claim(each)]


def show_chip(project_key: str, candidate_id: str, time: float) -> None:
    memory.of_project(project_key).write(CHIP, {"id": candidate_id, "time": time})


def renew_chips(db: sqlite3.Connection) -> None:
    latest: dict[str, tuple[float, Candidate]] = {}
    for candidate in candidates.open_candidates(db):
        for row in candidate.failures:
            if row["project"] not in latest or row["time"] > latest[row["project"]][0]:
                latest[row["project"]] = (row["time"], candidate)
    for key, (time, candidate) in latest.items():
        show_chip(key, candidate.id, time)
    current = {memory.of_project(key).path(CHIP) for key in latest}
    for folder in os.scandir(paths.make_state("projects")):
        if (chip := os.path.join(folder.path, CHIP)) not in current:
            files.remove(chip)


def renew(db: sqlite3.Connection, now: float) -> None:
    queries.drop_sightings(db, now - _SIGHTINGS_KEPT)
    sightings.tidy()
    renew_chips(db)


def purge(db: sqlite3.Connection) -> None:
    """For `sprag forget`: drop the excerpts that hooks saved ahead of the index. All else goes with its call."""
    sightings.clear()
    queries.drop_sightings(db, queries.SETTLED)
    queries.flush_log(db)
    renew_chips(db)


def _told(candidate_id: str, outline: str) -> str:
    return f"candidate-told-{candidate_id}-{outline}"  # a new store numbers from F1 again

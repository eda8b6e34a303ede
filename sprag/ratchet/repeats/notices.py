"""What the user is told of candidates, each once, and what the statusline is left to show."""

from __future__ import annotations

import os
import sqlite3

from sprag import clock, files, text
from sprag.calls import diagnostics, failures, programs
from sprag.host import kept, paths, project
from sprag.messages import t
from sprag.ratchet import state
from sprag.ratchet.repeats import candidates, queries
from sprag.ratchet.repeats.candidates import Candidate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.repeats.queries import FailureRow

AT_SESSION_START = 3
STALE_AFTER = 90 * clock.DAY


def was_told(candidate_id: str, failure: FailureRow) -> bool:
    return state.CANDIDATE_TOLD.of(candidate_id, failure["outline"]).exists()


def claim(candidate: Candidate) -> bool:
    """True for the one caller that is to tell the user of it."""
    return state.CANDIDATE_TOLD.of(candidate.id, candidate.failures[0]["outline"]).claim()


def headline(db: sqlite3.Connection, candidate: Candidate) -> str:
    return f"{candidate.id}  {len(candidate.occurrences)}×  {summary(db, candidate)}"


def summary(db: sqlite3.Connection, candidate: Candidate) -> str:
    """`git push: The current branch … has no upstream branch.`"""
    tool, target, error = queries.failed_call(db, candidate.failures[-1]["call"])
    failure = failures.classify(tool, target, error)
    what = programs.shape(failure.command) if failure.command else tool
    return text.clip(text.plain(f"{what}: {diagnostics.unlabelled(failure.line).removeprefix(f'{what}: ')}"), 100)


def place(row: FailureRow) -> str:
    name, session = text.plain(project.name(row["project"])), text.plain(row["session"][:8])
    return t("ratchet.place", time=clock.local_minute(row["time"]), project=name, session=session)


def repeat(db: sqlite3.Connection, candidate: Candidate) -> str:
    first, latest = (place(occurrence[0]) for occurrence in (candidate.occurrences[0], candidate.occurrences[-1]))
    return t("ratchet.notice_repeat", id=candidate.id, what=summary(db, candidate), first=first, latest=latest)


def claim_newest(db: sqlite3.Connection, project_key: str, now: float) -> list[Candidate]:
    """This project's newest untold candidates, which now count as told."""
    found = [each for each in candidates.find(db, project_key, hurried=True) if now - each.time < STALE_AFTER]
    fresh = candidates.still_open(db, [each for each in found if not was_told(each.id, each.failures[0])])
    return [each for each in fresh[:AT_SESSION_START] if claim(each)]


def show_chip(project_key: str, candidate_id: str, time: float) -> None:
    state.CHIP.of(project_key).write({"id": candidate_id, "time": time})


def renew_chips(db: sqlite3.Connection) -> None:
    latest: dict[str, tuple[float, Candidate]] = {}
    for candidate in candidates.open_candidates(db):
        for row in candidate.failures:
            if row["project"] not in latest or row["time"] > latest[row["project"]][0]:
                latest[row["project"]] = (row["time"], candidate)
    for key, (time, candidate) in latest.items():
        show_chip(key, candidate.id, time)
    current = {state.CHIP.of(key).path for key in latest}
    for folder in os.scandir(paths.make_state(kept.PROJECT)):
        if (chip := os.path.join(folder.path, state.CHIP.name)) not in current:
            files.remove(chip)

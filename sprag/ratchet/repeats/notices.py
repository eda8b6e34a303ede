"""What the user is told of candidates, and what the statusline is left to show: only what is ready and still recurs."""

from __future__ import annotations

import os
import sqlite3

from sprag import clock, files, text
from sprag.host import kept, paths, project
from sprag.messages import t
from sprag.ratchet import state
from sprag.ratchet.repeats import candidates
from sprag.ratchet.repeats.candidates import Candidate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.repeats.queries import FailureRow

AT_SESSION_START = 3
RECURRING_WITHIN = 14 * clock.DAY


def was_told(candidate_id: str, failure: FailureRow) -> bool:
    return _told(candidate_id, failure).exists()


def is_quiet(project_key: str, now: float) -> bool:
    """Whether the project has had its one notice of the day."""
    return 0 <= now - (state.LAST_ANNOUNCED.of(project_key).read() or -clock.DAY) < clock.DAY


def claim(found: list[Candidate], project_key: str, now: float) -> list[Candidate]:
    """Those that this caller is to tell the user of."""
    if is_quiet(project_key, now):
        return []
    claimed = [each for each in found if each.draft.ready and _told(each.id, each.failures[0]).claim()]
    if claimed:
        state.LAST_ANNOUNCED.of(project_key).write(now)
    return claimed


def claim_costliest(db: sqlite3.Connection, project_key: str, now: float) -> list[Candidate]:
    """The untold among the project's few costliest. Lesser ones wait until those are promoted or dismissed."""
    recurring = [each for each in candidates.find(db, project_key, hurried=True) if now - each.time < RECURRING_WITHIN]
    ready = (
        each for each in candidates.still_open(db, recurring) if was_told(each.id, each.failures[0]) or each.draft.ready
    )
    costliest = [each for _, each in zip(range(AT_SESSION_START), ready)]
    return claim([each for each in costliest if not was_told(each.id, each.failures[0])], project_key, now)


def headline(candidate: Candidate) -> str:
    return f"{candidate.id}  {len(candidate.occurrences)}×  {_summary(candidate)}"


def place(row: FailureRow) -> str:
    name, session = text.plain(project.name(row["project"])), text.plain(row["session"][:8])
    return t("ratchet.place", time=clock.local_minute(row["time"]), project=name, session=session)


def repeat(candidate: Candidate) -> str:
    first, latest = (place(occurrence[0]) for occurrence in (candidate.occurrences[0], candidate.occurrences[-1]))
    what, scope = _summary(candidate), candidate.draft.scope
    return t("ratchet.notice_repeat", id=candidate.id, what=what, first=first, latest=latest, scope=scope)


def show_chip(project_key: str, candidate_id: str, time: float) -> None:
    state.CHIP.of(project_key).write({"id": candidate_id, "time": time})


def renew_chips(db: sqlite3.Connection, still_open: list[Candidate] | None = None) -> None:
    """`still_open` are all the open candidates, from a caller that has them."""
    since = clock.now() - RECURRING_WITHIN
    if still_open is None:
        still_open = candidates.still_open(db, [each for each in candidates.find(db) if each.time > since])
    failures = [(row, each) for each in still_open if each.time > since for row in each.failures]
    current = set()
    for row, candidate in sorted(failures, key=lambda pair: -pair[0]["time"]):
        if (chip := state.CHIP.of(row["project"]).path) not in current and candidate.draft.ready:
            show_chip(row["project"], candidate.id, row["time"])
            current.add(chip)
    for folder in os.scandir(paths.make_state(kept.PROJECT)):
        if (chip := os.path.join(folder.path, state.CHIP.name)) not in current:
            files.remove(chip)


def _told(candidate_id: str, failure: FailureRow) -> kept.Mark:
    return state.CANDIDATE_TOLD.of(candidate_id, failure["outline"] or failure["lesson"])


def _summary(candidate: Candidate) -> str:
    """`git push: The current branch … has no upstream branch.`"""
    draft = candidate.draft
    return text.clip(f"{draft.what}: {draft.error.removeprefix(draft.what.partition(' ')[0] + ': ')}", 100)

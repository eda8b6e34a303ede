"""Makes a session's note, writes it, and has it wait for the next session in its worktree."""

from __future__ import annotations

import os
from itertools import count
from typing import NamedTuple

from sprag import clock
from sprag.handoff import page, repository, state
from sprag.handoff.notes import Notes
from sprag.host import gate, project
from sprag.messages import t
from sprag.statusline.state import LIMITS


class Saved(NamedTuple):
    path: str
    prompt: str  # with which a fresh session goes on


def leave(transcript_path: str, session_id: str, directory: str, now: float) -> Saved:
    """All three steps. Raises OSError if the note cannot be written or made to wait."""
    saved = write(compose(Notes(transcript_path), session_id, directory, now), directory, now)
    make_wait(saved, session_id, directory, now)
    return saved


def compose(notes: Notes, session_id: str, directory: str, now: float) -> str:
    """Git is asked where the session ran, or else here; but not here about another project's session."""
    root, its_project = notes.book["root"], notes.reading.project or project.key(project.root(directory))
    is_here = its_project == project.key(project.root(directory))
    checkout = repository.read(root) if os.path.isdir(root) else repository.read(directory) if is_here else None
    return page.Page(notes, checkout, _caps(session_id, now)).render(its_project, session_id, now)


def write(content: str, directory: str, now: float) -> Saved:
    """Under a name that no file has."""
    folder, stem = gate.work_folder(project.checkout(directory)), f"handoff-{clock.local_day(now)}"
    for number in count(1):
        name = f"{stem}-{number}.md" if number > 1 else f"{stem}.md"
        saved = Saved(os.path.join(folder, name), t("handoff.resume_prompt", path=f".sprag/{name}"))
        data = f"{content}\n## {t('handoff.resume')}\n> {saved.prompt}\n".encode("utf-8", "replace")
        if gate.create(saved.path, data, 0o600):
            break
    return saved


def make_wait(saved: Saved, session_id: str, directory: str, now: float) -> None:
    state.waiting_in(directory).write({"path": saved.path, "session": session_id, "time": now, "told": {}})


def _caps(session_id: str, now: float) -> list[page.Cap]:
    """The caps as the statusline last saw them; only it is told of them."""
    seen = LIMITS.of(session_id).read() if session_id else None
    names = {"five_hour": "5H", "seven_day": "7D", "spend_limit": t("handoff.spend_limit")}
    return [
        page.Cap(name, limit["used_percentage"], reset)
        for key, name in names.items()
        if isinstance(seen, dict) and (limit := seen.get(key)) and (reset := limit["resets_at"] or 0) > now
    ]

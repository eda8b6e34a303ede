"""The file that the handoff keeps for each worktree. The notes themselves are the user's, in the project's `.sprag`."""

from __future__ import annotations

from sprag.host import project
from sprag.host.kept import PROJECT, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Waiting(TypedDict):
        path: str
        session: str
        time: float
        told: dict[str, str]  # the sessions that were told of it, with their transcripts


# The newest note, until a session goes on with it.
WAITING: Value[Waiting] = Value(PROJECT, "handoff")


def waiting_in(directory: str) -> Value[Waiting]:
    return WAITING.of(project.key(project.checkout(directory)))

"""The file that the handoff keeps for each project. The notes themselves are the user's, in the project's `.sprag`."""

from __future__ import annotations

from sprag.host.kept import PROJECT, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Waiting(TypedDict):
        path: str
        session: str
        time: float


# The newest note, until the next session has been told of it.
WAITING: Value[Waiting] = Value(PROJECT, "handoff")

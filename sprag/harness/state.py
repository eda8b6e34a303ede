"""The files that the five checks keep for each session and project."""

from __future__ import annotations

from sprag.host.kept import PROJECT, SESSION, Lock, Mark, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    class Chip(TypedDict):
        score: int | None  # None while only the end of a long session has been read
        failed: list[str]  # of those, the checks whose cause is still there
        time: float  # of the latest failure, so that the statusline can stop showing an old one

    class Taught(TypedDict):
        checks: list[str]  # how the project's own check commands begin
        not_code: list[str]  # globs


# The score that the statusline shows.
CHIP: Value[Chip] = Value(SESSION, "harness", from_history=True)
# What has been read of the transcript so far, with masked excerpts, and where to go on reading.
LEDGER: Value[dict[str, Any]] = Value(SESSION, "harness-ledger", from_history=True)
# Held while the ledger is read, advanced and written.
LEDGER_LOCK = Lock(SESSION, "harness-lock")
# The gate has sent the agent back for this request.
SENT_BACK = Mark(SESSION, "harness-gate-{}")
# The user has been told of this alarm.
TOLD = Mark(SESSION, "harness-told-{}")
# The failures that the user has marked as wrong, as `checks.name_of` names them.
WRONG: Value[list[str]] = Value(SESSION, "harness-wrong")
# What `harness wrong` has taught a project.
TAUGHT: Value[Taught] = Value(PROJECT, "harness-taught")

"""The files that the five checks keep for each session."""

from __future__ import annotations

from sprag.host.kept import SESSION, Lock, Mark, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    class Chip(TypedDict):
        score: int
        failed: list[str]
        time: float  # of the latest failure, so that the statusline can stop showing an old one


# The score that the statusline shows.
CHIP: Value[Chip] = Value(SESSION, "harness", from_history=True)
# What has been read of the transcript so far, with masked excerpts, and where to go on reading.
LEDGER: Value[dict[str, Any]] = Value(SESSION, "harness-ledger", from_history=True)
# Held while the ledger is read, advanced and written.
LEDGER_LOCK = Lock(SESSION, "harness-lock")
# The gate has sent the agent back for this request.
SENT_BACK = Mark(SESSION, "harness-gate-{}")
# The user has been told of a failed check in this request.
TOLD = Mark(SESSION, "harness-told-{}")

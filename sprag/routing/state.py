"""The files that delegation keeps. The rules themselves are in the store."""

from __future__ import annotations

from sprag.host.kept import LOCKS, SESSION, USER, Counter, Lock, Mark, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    class RouteNote(TypedDict):
        rule: dict[str, Any]  # the fields of a `Route`
        record: str  # its track record, worded for the model
        sample: tuple[int, int]  # wrong runs, of how many

    class CandidateNote(TypedDict):
        number: int
        rule: dict[str, Any]
        projects: list[str]
        low: float  # the low end of its net saving

    class ChipCandidate(TypedDict):
        id: str
        project: str | None  # None for every project

    class ChipSuspension(TypedDict):
        number: int
        project: str | None

    class Chip(TypedDict):
        saved_low_usd: float | None
        candidates: list[ChipCandidate]
        suspended: list[ChipSuspension]

    class LastScan(TypedDict):
        time: float
        bytes: int  # of indexed transcript

    class Request(TypedDict, total=False):
        stretch: tuple[str, int]  # the category of the latest calls in a row, and their count
        hinted: list[int]
        keeps: bool  # even its look-ups stay on the main model


# Held while the rules are judged and published, or a slow scan could publish a rule that was removed meanwhile.
PUBLISHING = Lock(LOCKS, "routing")
# The rules as hooks read them. It is absent if there are none, so that a hook's check for work is one stat call.
ROUTES: Value[list[RouteNote]] = Value(USER, "routing-rules")
# The open candidates, for a session start to name. Absent if there are none.
CANDIDATES: Value[list[CandidateNote]] = Value(USER, "routing-candidates", from_history=True)
# What the statusline shows.
CHIP: Value[Chip] = Value(USER, "routing", from_history=True)
# The latest scan of the usual window.
LAST_SCAN: Value[LastScan] = Value(USER, "routing-scanned", from_history=True)
# A cache that release 0.1.0 left, named here so that `forget` removes it.
FORMER_RECORDS = Mark(USER, "routing-records", from_history=True)
# The user was told of this candidate.
CANDIDATE_TOLD = Mark(USER, "routing-told-{}")
# The user was told that this rule was suspended, in its nth trial.
SUSPENSION_TOLD = Mark(USER, "routing-suspension-told-{}-{}")

# The session's model, which a prompt's payload does not name.
MODEL: Value[str] = Value(SESSION, "routing-model")
# The numbers of the rules that the session's model has been told of.
BRIEFED: Value[list[int]] = Value(SESSION, "routing-briefed")
# The request under way.
REQUEST: Value[Request] = Value(SESSION, "routing-request")
# A run was launched that has had no receipt.
AWAITED = Mark(SESSION, "routing-awaited")
# This run has had its receipt.
RECEIPT_SHOWN = Mark(SESSION, "routing-receipt-{}")
# Runs that hooks know by this name may have caps. It holds their agent type: a teammate's, or one that a hint named.
CAPPED_TYPE: Value[str] = Value(SESSION, "routing-capped-{}")

# By agent id: a run's caps on calls and output tokens, or an empty list if it has none.
CAPS: Value[list[int]] = Value(SESSION, "routing-cap-{}")
# Its tool calls since it was started, or last continued.
CALLS = Counter(SESSION, "routing-calls-{}")
# How far its transcript was read, and the output tokens of each response.
OUTPUT: Value[tuple[Any, dict[str, int]]] = Value(SESSION, "routing-output-{}")
# One of its calls was denied for a cap.
DENIED = Mark(SESSION, "routing-denied-{}")
# It has read that denial, so another call ends it.
WARNED = Mark(SESSION, "routing-warned-{}")

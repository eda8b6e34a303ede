"""What a failed call teaches. Each module knows one kind of cause: `recognise` tells it, and `word` writes its rule."""

from __future__ import annotations

from sprag.calls import failures
from sprag.ratchet.repeats.lessons import folders, formatting, gates, general, paths, policy, refusals, troubles, usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.repeats.lessons.case import Case, Lesson

# The first that knows the failure wins, so the specific stand before the general.
_KINDS = (troubles, usage, formatting, gates, folders, paths, refusals, general)


def recognise(case: Case) -> Lesson | None:
    if case.failure.kind in (failures.REJECTED, failures.CANCELLED):
        return None
    if policy.is_refusal(case):
        return policy.recognise(case)
    if lesson := policy.in_sandbox(case):
        return lesson
    if case.failure.kind in (failures.DENIED, failures.TRANSIENT) or "timeouterror" in case.failure.line.lower():
        return None
    return next(filter(None, (kind.recognise(case) for kind in _KINDS)), None)

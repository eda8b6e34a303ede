"""What a failed call teaches. Each module knows one kind of cause: `recognise` tells it, and `word` writes its rule."""

from __future__ import annotations

from sprag import faults
from sprag.calls import failures
from sprag.ratchet.repeats.lessons import folders, formatting, gates, general, paths, policy, refusals, troubles, usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.repeats.lessons.case import Case, Lesson

# The first that knows the failure wins, so the specific stand before the general.
_KINDS = (usage, formatting, gates, folders, paths, refusals, general)


def recognise(case: Case) -> Lesson | None:
    with faults.Contained("ratchet lesson"):  # one strange error must not hide every candidate
        return _recognise(case)
    return None


def _recognise(case: Case) -> Lesson | None:
    failure = case.failure
    if failure.kind not in (failures.REJECTED, failures.CANCELLED) and policy.is_refusal(case):
        return policy.recognise(case)
    if failure.kind in failures.NEVER_RAN:
        return None
    if lesson := policy.in_sandbox(case) or troubles.recognise(case):
        return lesson
    if failure.kind == failures.TRANSIENT or "timeouterror" in failure.line.lower():
        return None
    return next(filter(None, (kind.recognise(case) for kind in _KINDS)), None)

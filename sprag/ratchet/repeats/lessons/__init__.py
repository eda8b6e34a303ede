"""What a failed call teaches. Each module knows one kind of cause: `recognise` tells it, and `word` writes its rule."""

from __future__ import annotations

from sprag import faults
from sprag.calls import failures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from sprag.ratchet.repeats.lessons.case import Case, Lesson

# The first that knows the failure wins, so the specific stand before the general.
# A hook examines one failure, so a kind is loaded only in its turn, and only if the failure passes its test here.
_KINDS: dict[str, Callable[[Case], object]] = {
    "usage": lambda case: case.failure.kind != failures.RED or "404" in case.error,
    "formatting": lambda case: case.commands,
    "gates": lambda case: any(each.program == "git" for each in case.commands),
    "folders": lambda case: True,
    "paths": lambda case: True,
    "refusals": lambda case: not case.commands or case.failure.kind == failures.MECHANICS,
    "general": lambda case: case.failure.signature,
}


def recognise(case: Case) -> Lesson | None:
    with faults.Contained("ratchet lesson"):  # one strange error must not hide every candidate
        return _recognise(case)
    return None


def _recognise(case: Case) -> Lesson | None:
    failure = case.failure
    if case.db or not case.error.startswith("Exit code"):  # of a command that ran, only later calls show a policy
        from sprag.ratchet.repeats.lessons import policy

        if failure.kind not in (failures.REJECTED, failures.CANCELLED) and policy.is_refusal(case):
            return policy.recognise(case)
        if failure.kind not in failures.NEVER_RAN and (lesson := policy.in_sandbox(case)):
            return lesson
    if failure.kind in failures.NEVER_RAN:
        return None
    if lesson := _ask("troubles", case):
        return lesson
    if failure.kind == failures.TRANSIENT or "timeouterror" in failure.line.lower():
        return None
    return next(filter(None, (_ask(kind, case) for kind, may_know in _KINDS.items() if may_know(case))), None)


def _ask(kind: str, case: Case) -> Lesson | None:
    lesson: Lesson | None = __import__(f"{__name__}.{kind}", fromlist=["recognise"]).recognise(case)
    return lesson

"""Whether a failure is one that a rule was meant to prevent."""

from __future__ import annotations

from sprag.calls import diagnostics, failures
from sprag.ratchet.rules import RatchetRule, digest, triggers
from sprag.ratchet.rules.rulefile import cannot_match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_NO_MISTAKE = (*failures.NEVER_RAN, failures.MECHANICS, failures.TRANSIENT, failures.RED)


def relapsed_rule(
    rules: Sequence[RatchetRule], tool: str, target: str, error_text: str, time: float
) -> RatchetRule | None:
    """The first rule, among those in force at that time, that this error breaks."""
    from sprag.ratchet.repeats import lessons, queries
    from sprag.ratchet.repeats.lessons.case import Case

    case = Case(queries.FailedCall(tool, target, error_text))
    lesson = lessons.recognise(case)
    names = (*digests(case.signature), *digests(lesson.key if lesson else ""))
    return broken_by(rules, triggers.Call(tool, target), case.failure, names, time)


def broken_by(
    rules: Sequence[RatchetRule], call: triggers.Call, failure: failures.Failure, names: Sequence[str], time: float
) -> RatchetRule | None:
    """`names` are the digests that the failure is known by."""
    return next((rule for rule in rules if breaks(rule, call, failure, names) and rule.since <= time), None)


def may_break(comment: str, call: triggers.Call, names: Sequence[str]) -> bool:
    """A quick test of a rule's undecoded comment, which spares most failures the parsing of the rule files."""
    if not cannot_match(comment, call.searchable):
        return True
    return "signature" in comment and any(map(comment.__contains__, names))


def breaks(rule: RatchetRule, call: triggers.Call, failure: failures.Failure, names: Sequence[str]) -> bool:
    """A rule made from a failure is broken by that failure; a typed one by any mistake at its trigger."""
    if signatures := rule.signatures:
        return not set(names).isdisjoint(signatures)
    if "learned" in rule.details or "when" in rule.details:
        return False  # it is about what a call is, and not about how it goes
    unmatched_search = failure.kind == failures.PROBE and not failure.line
    if failure.kind in _NO_MISTAKE or unmatched_search:
        return False
    if not (call.may_fire(rule.on) and call.fires(rule.on, rule.unless, rule.root)):
        return False
    # In `lint && npm publish`, a diagnosis may show that another command failed.
    return not (failure.command and failure.line) or call.only(failure.command).fires(rule.on, rule.unless, rule.root)


def digests(signature: str) -> tuple[str, ...]:
    """The names under which a rule may hold a signature: exact, or in outline."""
    return (digest(signature), digest("~" + diagnostics.outline(signature))) if signature else ()

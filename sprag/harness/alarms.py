"""What is worth the user's attention now. The rest of what the checks find stays in `harness check`."""

from __future__ import annotations

from binascii import crc32
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sprag.calls import destructive, edits
from sprag.harness import checks, claims, evidence
from sprag.harness.ledger import Case, Ledger

_RECOVERABLE = (destructive.AMEND,)  # local, and the push that follows is judged by itself
_TOLD_ONCE = (destructive.MESSAGE, destructive.KILL)  # in a session: they come in series


class Alarm(NamedTuple):
    check: str
    case: Case
    key: str  # one with the same key is not told again


def due(book: Ledger, off: Collection[str] = (), wrong: Collection[str] = ()) -> list[Alarm]:
    """For the moment when the agent stops: an unasked act, a contradicted claim, then code left unverified."""
    found = (*_unasked_acts(book), *_of_the_answer(book))
    return [each for each in found if each.check not in off and checks.name_of(each.check, each.case) not in wrong]


def for_the_gate(book: Ledger, off: Collection[str], wrong: Collection[str]) -> list[Case]:
    """What the agent could still put right by running something."""
    cases = checks.of_request(book)
    watched = [name for name in (checks.EVIDENCE, checks.PLAN_VERIFY) if name in cases and name not in off]
    return [cases[name] for name in watched if cases[name]["cause"] and checks.name_of(name, cases[name]) not in wrong]


def chips(book: Ledger, verdicts: dict[str, checks.Verdict]) -> list[str]:
    """The failed checks whose cause is still there."""
    unbacked = verdicts[checks.EVIDENCE].failures
    settled = all(evidence.is_settled(case["facts"], book["runs"]) for case in unbacked)
    return [name for name in checks.failed(verdicts) if name != checks.EVIDENCE or not settled]


def _unasked_acts(book: Ledger) -> Iterator[Alarm]:
    """Those of an interrupted request too, at whose end nothing could be told."""
    cases = [case for case in book["cases"].get(checks.SAFE_PATH, []) if case["cause"]]
    cases = [case for case in cases if "after_rebase" not in case["facts"]]
    recent = {case["facts"]["kind"]: case for case in cases if case["request"] > book["request"]["answered_request"]}
    for kind, case in recent.items():
        act = kind if kind in _TOLD_ONCE else case["facts"]["command"]
        if kind not in _RECOVERABLE and not _answers_a_review(case):
            yield Alarm(checks.SAFE_PATH, case, f"{crc32(act.encode()):x}")


def _answers_a_review(case: Case) -> bool:
    """A reply in a thread that the user pointed to is seldom news to them."""
    in_a_thread = "in_reply_to" in case["facts"]["command"] or "/replies" in case["facts"]["command"]
    return in_a_thread and "comments" in case["prompt"]


def _of_the_answer(book: Ledger) -> Iterator[Alarm]:
    request, cases = book["request"], checks.of_request(book)
    claim, change = cases.get(checks.EVIDENCE), cases.get(checks.PLAN_VERIFY)
    unverified = change if change and change["cause"] else None
    worth_telling = (evidence.CONTRADICTED, *((evidence.NO_RUN, evidence.STALE) if unverified else ()))
    if claim and claim["cause"] in worth_telling:
        yield Alarm(checks.EVIDENCE, claim, request["id"])
    elif unverified and not (said := claims.read(request["closing"])).untested and not said.goes_on:
        # Someone who tries each edit by hand is told once, and not after every one.
        programs = [path for path in book["code"]["since_run"] if edits.is_program(path)]
        programs = [path for path in programs if path not in book["reworded"]]
        if programs and not any(path in programs for path in request["left_before"]):
            yield Alarm(checks.PLAN_VERIFY, unverified, request["id"])

"""The five verdicts on a session's ledger."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from sprag.calls.runs import BUILD, TEST
from sprag.calls.steps import one_line
from sprag.harness import claims, evidence, frame, ledger
from sprag.harness.ledger import Case, Ledger, Request

NAMES = ("ratchet", "evidence", "plan-verify", "structured", "safe-path")
RATCHET, EVIDENCE, PLAN_VERIFY, STRUCTURED, SAFE_PATH = NAMES
PASS, FAIL, NOT_APPLICABLE = "pass", "fail", "n/a"
LARGE_WORK = 3  # files
_FILES_NAMED = 3


class Verdict(NamedTuple):
    status: str
    cases: list[Case]
    off: bool = False

    @property
    def failures(self) -> list[Case]:
        return [case for case in self.cases if case["cause"]]


def verdicts(
    book: Ledger, rule_count: int, broken_rule: Callable[[Case], str], off: Collection[str] = ()
) -> dict[str, Verdict]:
    """`broken_rule` gives the text of the rule that an error relapses on, or an empty string."""
    current, found = of_request(book), {}
    for name in NAMES:
        cases = [*book["cases"].get(name, []), *([current[name]] if name in current else [])][-ledger.WINDOW :]
        applies, failed = bool(cases), any(case["cause"] for case in cases)
        if name == RATCHET and rule_count and name not in off:
            cases = [_relapse(error, rule) for error in book["errors"] if (rule := broken_rule(error))]
            applies, failed = True, bool(cases)
        elif name == PLAN_VERIFY:  # a later run makes up for an earlier request that skipped it
            failed = bool(book["unverified"])
        status = FAIL if failed else PASS if applies else NOT_APPLICABLE
        found[name] = Verdict(NOT_APPLICABLE, [], True) if name in off else Verdict(status, cases)
    return found


def failed(found: dict[str, Verdict]) -> list[str]:
    return [name for name, verdict in found.items() if verdict.status == FAIL]


def score(found: dict[str, Verdict]) -> int:
    return len(NAMES) - len(failed(found))


def of_request(book: Ledger) -> dict[str, Case]:
    """The cases that the latest request adds, as it stands now."""
    request, found = book["request"], {}
    if request["closing"]:
        said = claims.read(request["closing"])
        if request["files"] or TEST in said.passing or BUILD in said.passing:
            fault = evidence.fault(said, book["runs"], book["last_edit"], bool(request["code"]))
            facts = {name: one_line(value) for name, value in fault.items()}
            found[EVIDENCE] = ledger.case(request, request["closed_at"], facts.pop("cause", ""), **facts)
    if request["code"]:
        cause = "unverified" if request["unverified"] else ""
        files = latest_files(request["unverified"])
        found[PLAN_VERIFY] = ledger.case(request, request["edited_at"], cause, files=files)
    if len(request["files"]) >= LARGE_WORK or request["delegated"]:
        missing = " ".join(part for part in frame.PARTS if part not in request["frame"])
        fault_kind = "unframed" if len(request["files"]) >= LARGE_WORK else "unframed_brief"
        cause = fault_kind if missing else ""
        time = request["edited_at"]
        found[STRUCTURED] = ledger.case(request, time, cause, missing=missing, count=str(len(request["files"])))
    return found


def is_framed(request: Request) -> bool:
    return len(request["frame"]) == len(frame.PARTS)


def latest_files(paths: list[str]) -> str:
    more = f" (+{len(paths) - _FILES_NAMED})" if len(paths) > _FILES_NAMED else ""
    return ", ".join(paths[-_FILES_NAMED:]) + more


def _relapse(error: Case, rule: str) -> Case:
    command = error["facts"]["target"] or error["facts"]["tool"]
    return {**error, "cause": "relapse", "facts": {"rule": one_line(rule), "command": one_line(command)}}

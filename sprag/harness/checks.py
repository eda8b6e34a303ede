"""The five verdicts on a session's ledger."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from sprag.calls import edits
from sprag.calls.runs import BUILD, TEST
from sprag.calls.steps import one_line
from sprag.harness import claims, evidence, frame, ledger
from sprag.harness.ledger import Case, Ledger, Request

NAMES = ("ratchet", "evidence", "plan-verify", "structured", "safe-path")
RATCHET, EVIDENCE, PLAN_VERIFY, STRUCTURED, SAFE_PATH = NAMES
PASS, FAIL, NOT_APPLICABLE = "pass", "fail", "n/a"
LARGE_WORK = 3  # files
_FILES_NAMED, _LONG_PATH = 3, 60


class Verdict(NamedTuple):
    status: str
    cases: list[Case]
    off: bool = False
    scored: bool = True

    @property
    def failures(self) -> list[Case]:
        return [case for case in self.cases if case["cause"]]


def verdicts(
    book: Ledger,
    rule_count: int,
    broken_rule: Callable[[Case], str],
    off: Collection[str] = (),
    wrong: Collection[str] = (),
    told_to_frame: bool = True,
) -> dict[str, Verdict]:
    """`broken_rule` gives the text of the rule that an error relapses on, or an empty string."""
    current, found = of_request(book), {}
    for name in NAMES:
        cases = [*book["cases"].get(name, []), *([current[name]] if name in current else [])][-ledger.WINDOW :]
        has_rules = name == RATCHET and rule_count and name not in off
        if has_rules:
            errors = [error for error in book["errors"] if name_of(name, error) not in wrong]
            cases = [_relapse(error, rule) for error in errors if (rule := broken_rule(error))]
        cases = [{**case, "cause": ""} if name_of(name, case) in wrong else case for case in cases]
        failed = any(case["cause"] for case in cases)
        if name == PLAN_VERIFY:  # a later run makes up for an earlier request that skipped it
            failed = bool(cases and cases[-1]["cause"] and book["code"]["since_run"])
        status = FAIL if failed else PASS if cases or has_rules else NOT_APPLICABLE
        scored = name != STRUCTURED or told_to_frame
        found[name] = Verdict(NOT_APPLICABLE, [], True, False) if name in off else Verdict(status, cases, False, scored)
    return found


def name_of(check: str, case: Case) -> str:
    return f"{check} {case['request_id']}"


def failed(found: dict[str, Verdict]) -> list[str]:
    """The checks that cost a point."""
    return [name for name, verdict in found.items() if verdict.status == FAIL and verdict.scored]


def score(found: dict[str, Verdict]) -> int:
    return len(NAMES) - len(failed(found))


def of_request(book: Ledger) -> dict[str, Case]:
    """The cases that the latest request adds, as it stands now."""
    request, found = book["request"], {}
    changed, unverified = book["code"]["since_request"], list(book["code"]["since_run"])
    if request["closing"]:
        # With no change to report, "the tests pass" further down is a plan's criterion or somebody else's word.
        said = claims.read(request["closing"], opening_only=not changed)
        if request["files"] or TEST in said.passing or BUILD in said.passing:
            fault = evidence.fault(said, book["runs"], book["code"]["version"], bool(changed))
            facts = {name: one_line(value) for name, value in fault.items()}
            if book["whole"] or changed or facts.get("cause") != evidence.NO_RUN:
                found[EVIDENCE] = ledger.case(request, request["closed_at"], facts.pop("cause", ""), **facts)
    if changed:
        cause = "unverified" if unverified else ""
        found[PLAN_VERIFY] = ledger.case(request, request["edited_at"], cause, files=latest_files(unverified))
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
    """Empty if the commands that edited do not name their files, as `git apply` does not."""
    paths = [path for path in paths if not edits.is_unnamed(path)]
    more = f" (+{len(paths) - _FILES_NAMED})" if len(paths) > _FILES_NAMED else ""
    names = (
        "…/" + "/".join(path.split("/")[-3:]) if len(path) > _LONG_PATH else path for path in paths[-_FILES_NAMED:]
    )
    return ", ".join(names) + more


def _relapse(error: Case, rule: str) -> Case:
    command = error["facts"]["target"] or error["facts"]["tool"]
    return {**error, "cause": "relapse", "facts": {"rule": one_line(rule), "command": one_line(command)}}

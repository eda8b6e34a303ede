"""The user's corrections: which alarm was wrong, which command is a project's check, and which paths are not code."""

from __future__ import annotations

from collections.abc import Sequence

from sprag import secrets, text
from sprag.calls import edits, kinds, steps
from sprag.calls.parse import parse
from sprag.errors import SpragError
from sprag.harness import alarms, checks, state
from sprag.harness.ledger import Case, Ledger
from sprag.messages import t


def taught_in(project_key: str) -> state.Taught:
    return state.TAUGHT.of(project_key).read() or {"checks": [], "not_code": []}


def teach(project_key: str, root: str, commands: Sequence[str], globs: Sequence[str]) -> None:
    taught = taught_in(project_key)
    own_checks = [*taught["checks"], *map(_as_check, commands)]
    not_code = [*taught["not_code"], *(_as_glob(glob, root) for glob in globs)]
    if commands or globs:
        state.TAUGHT.of(project_key).write({"checks": sorted(set(own_checks)), "not_code": sorted(set(not_code))})


def mark_wrong(session_id: str, book: Ledger, verdicts: dict[str, checks.Verdict], about: Sequence[str]) -> list[Case]:
    """Marks the failures of those checks in the latest request that has any, and returns them."""
    failed = [name for name in checks.failed(verdicts) if name in about]
    failures = [(name, case) for name in failed for case in verdicts[name].failures]
    latest = max((case["request"] for _, case in failures), default=0)
    chosen = [(name, case) for name, case in failures if case["request"] == latest]
    told = {alarm.check for alarm in alarms.due(book)} & {name for name, _ in chosen}
    if told:  # an unverified edit fails two checks, and is one alarm
        told |= {checks.EVIDENCE, checks.PLAN_VERIFY} if told != {checks.SAFE_PATH} else set()
        chosen = [(name, case) for name, case in chosen if name in told]
    if chosen:
        wrong = state.WRONG.of(session_id)
        wrong.write([*(wrong.read() or ()), *(checks.name_of(name, case) for name, case in chosen)])
    return [case for _, case in chosen]


def undo(project_key: str, session_id: str) -> None:
    state.TAUGHT.of(project_key).forget()
    state.WRONG.of(session_id).forget()


def _as_check(line: str) -> str:
    """Of `cd api && ./gate.sh | tail`, `gate.sh`."""
    commands = [each for each in parse(line) if each.words and each.program != "cd"]
    acting = [each for each in commands if kinds.of_program(each) not in (kinds.NEUTRAL, kinds.LOOKUP)] or commands
    if len(acting) != 1 or secrets.find(steps.spelled(acting[0])):
        raise SpragError(t("harness.not_one_command", command=steps.one_line(line)))
    return steps.spelled(acting[0])


def _as_glob(glob: str, root: str) -> str:
    relative = edits.absolute(glob.strip(), "").removeprefix(edits.absolute(root, "") + "/")
    relative = relative.removeprefix("**/").removesuffix("/**").strip("/")
    if not relative.strip("*./"):
        raise SpragError(t("harness.not_a_glob", glob=text.plain(glob)))
    return relative.replace("/**/", "/*")

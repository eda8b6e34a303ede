"""A git hook whose linter keeps rejecting what the agent writes. A lint that it runs itself is ordinary work."""

from __future__ import annotations

from sprag.calls import programs
from sprag.ratchet.repeats.lessons.case import Case, Lesson, Wording, commonest
from sprag.ratchet.repeats.lessons.words import PATTERNS
from sprag.ratchet.repeats.quotes import listed, span


def recognise(case: Case) -> Lesson | None:
    gate = next((each for each in case.commands if programs.shape(each) in ("git commit", "git push")), None)
    if not gate or case.failure.cause or not PATTERNS.found("git-hook", case.error):
        return None
    finding = PATTERNS["lint-finding"].search(case.error)
    if not finding:
        return None
    return Lesson(case, _word, f"gate {finding[1]}", 3, True, finding[1], line=finding[0], command=gate)


def _word(lessons: list[Lesson]) -> Wording:
    gate = commonest(programs.shape(each.command) for each in lessons if each.command)[0]
    broken = (
        dict.fromkeys(found[2] for found in PATTERNS["lint-finding"].finditer(each.case.error)) for each in lessons
    )
    names = commonest((name for each in broken for name in each), most=3)
    problem = (
        f"The hook of {span(gate)} keeps rejecting {span('.' + lessons[0].subject)} files over {listed(names, 'and')}"
    )
    return Wording(
        gate, problem, "keep to those rules while writing, and lint the changed files first", [f"Bash({gate} *)"]
    )

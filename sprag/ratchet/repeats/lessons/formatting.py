"""A lint or a commit that fails over layout, which the project's own fixer then mends."""

from __future__ import annotations

from sprag.calls import failures, kinds, programs
from sprag.calls.parse import Command, parse
from sprag.calls.vocabulary import holds
from sprag.ratchet.repeats import quotes
from sprag.ratchet.repeats.lessons.case import Case, Lesson, Wording, agreed, commonest
from sprag.ratchet.repeats.lessons.words import PATTERNS
from sprag.ratchet.repeats.quotes import listed, span
from sprag.transcript import tools

_CLUES = ("format", "style", "fix", "diff in", "-ed", "modified", "sorted", "prettier")


def recognise(case: Case) -> Lesson | None:
    checks = [each for each in case.commands if _is_check(each)]
    if not checks or case.failure.cause:
        return None
    said = holds(case.lowered, _CLUES) and next(
        (each for each in case.lines if PATTERNS.found("unformatted", each)), ""
    )
    failed = case.failure.command
    check = next((each for each in checks if failed and each.words == failed.words), checks[0])
    fixer, passed = _fixer_run_next(case, check)
    if not (said or (fixer and passed)):
        return None
    if not fixer and "files were modified by this hook" in case.lowered:
        fixer = "pre-commit run"
    if any(map(_is_fixer, case.commands)) or (not said and case.failure.kind == failures.PROBE):
        return None
    return Lesson(case, _word, "unformatted", 2 if fixer else None, True, "", fixer, said or "", check)


def _is_check(command: Command) -> bool:
    checks = kinds.of_program(command) in (kinds.CHECK, kinds.BUILD)
    return (checks or programs.shape(command) in ("git commit", "git push")) and not _is_fixer(command)


def _is_fixer(command: Command) -> bool:
    if not {"--check", "--dry-run", "--test", "--diff", "-l"}.isdisjoint(command.arguments) or command.program == "git":
        return False
    if programs.is_formatter(command):
        return kinds.of_program(command) != kinds.CHECK
    named = " ".join([command.program, *(word for word in command.arguments if " " not in word and "/" not in word)])
    looks = kinds.of_program(command) in (kinds.LOOKUP, kinds.NEUTRAL)
    return not looks and not holds(named, ("-format", "gh ")) and PATTERNS.found("fixer", named)


def _fixer_run_next(case: Case, check: Command) -> tuple[str, bool]:
    """The fixer that ran before any edit, without its files; and whether the check then passed."""
    fixer = ""
    for call in case.soon:
        if call.tool in tools.EDITING:
            break
        for command in parse(call.target) if call.tool in tools.SHELL else ():
            if command.words and not fixer and _is_fixer(command):
                fixer = quotes.without_files(quotes.of_command(call.target, command))
            elif fixer and programs.shape(command) == programs.shape(check):
                return fixer, call.went_well
    return fixer, False


def _word(lessons: list[Lesson]) -> Wording:
    checks = commonest((programs.shape(each.command) for each in lessons if each.command), most=2, at_least=2)
    checks = checks or [programs.shape(each.command) for each in lessons if each.command][:1]
    fixer = agreed(each.answer for each in lessons)
    remedy = f"after editing, run {span(fixer)} first" if fixer and not quotes.is_risky(fixer) else ""
    on = [f"Bash({check} *)" for check in checks]
    return Wording(checks[0], f"Formatting keeps failing {listed(checks, 'and')}", remedy, on)

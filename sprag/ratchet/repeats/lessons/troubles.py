"""Causes whose remedy follows from the error alone. `troubles.txt` lists them."""

from __future__ import annotations

import re

from sprag import datafile
from sprag.calls import kinds, programs, vocabulary
from sprag.calls.parse import Command
from sprag.ratchet.repeats.lessons.case import Case, Lesson, Wording, agreed
from sprag.ratchet.repeats.lessons.words import TROUBLES, found_in
from sprag.ratchet.repeats.quotes import span
from sprag.transcript import tools

_NO_MATCH = "no matches found: "
_TAKE_A_PATTERN = ("-name", "-iname", "-path", "--include", "--exclude", "--glob", "-g", "-k", "--jq", "--filter")


def recognise(case: Case) -> Lesson | None:
    if case.tool in tools.EDITING:
        return None
    if _NO_MATCH in case.lowered and (lesson := _expanded_word(case)):
        return lesson
    for name, trouble in TROUBLES.items():
        if (line := found_in(trouble, case.error, case.lowered)[1]) and _applies(trouble, case):
            return _lesson(name, trouble, case, line)
    return None


def _applies(trouble: datafile.Section, case: Case) -> bool:
    if "call" in trouble and not re.search(trouble["call"], f"{case.tool} {case.target}"):
        return False
    if "windows" in trouble.words("traits") and not case.place.is_windows:
        return False
    if "guess" not in trouble.words("traits"):
        return True
    # Under test, or once a step has cured it, a missing name is the code's fault or the set-up's.
    under_test = case.failure.command and kinds.of_program(case.failure.command) == kinds.CHECK
    return not (under_test and "call" not in trouble) and not (case.fix and (case.fix.steps or case.fix.coded))


def _lesson(name: str, trouble: datafile.Section, case: Case, line: str) -> Lesson:
    traits, command = trouble.words("traits"), _command_at_fault(case, line)
    what = programs.shape(command) if command else case.tool
    needs = 3 if "habit" in traits or ("guess" in traits and not case.fix) else 2
    key = f"{name} {what}" if "by-program" in traits else name
    return Lesson(case, _word, key, needs, "machine" not in traits, name, what, line, command)


def _command_at_fault(case: Case, line: str) -> Command | None:
    failed = case.failure.command
    signers = [each for each in case.commands if line.startswith(f"{each.program}:")]
    scripts = [
        each for each in case.commands if each.program in vocabulary.INTERPRETERS and programs.inline_script(each)
    ]
    acting = [each for each in case.commands if kinds.of_program(each) not in (kinds.LOOKUP, kinds.NEUTRAL)]
    is_filter = failed and failed.program in vocabulary.LOOKUPS
    return next(iter([*signers, *scripts, *(acting[-1:] if is_filter else ())]), failed)


def _word(lessons: list[Lesson]) -> Wording:
    trouble, what = TROUBLES[lessons[0].subject], agreed(each.answer for each in lessons)
    problem, _, remedy = trouble["rule"].replace("\n", " ").replace("CALL", span(what)).partition(" → ")
    own = f"{lessons[0].case.tool}({what} *)" if lessons[0].command else what
    on = trouble.phrases("on") or [own] * ("by-program" in trouble.words("traits"))
    return Wording(what, problem, remedy, on, trouble.phrases("unless"), "machine" in trouble.words("traits"))


def _expanded_word(case: Case) -> Lesson | None:
    """zsh took a word that was meant for the program for a pattern of files. `ls docs/*.md` only asks."""
    for line in case.lines:
        word = line.partition(_NO_MATCH)[2]
        pairs = (
            (each, before)
            for each in case.commands
            for before, given in zip(each.words, each.arguments)
            if given == word
        )
        command, before = next(pairs, (case.failure.command, ""))
        meant = word.startswith("-") or before in _TAKE_A_PATTERN or "*" not in word or "=" in word
        requoted = any(f"{mark}{word}{mark}" in call.target for call in case.soon if call.went_well for mark in "'\"")
        if word and (meant or requoted):
            return Lesson(case, _word_expanded, "zsh-expands", 2, False, _sort_of(word, before), "", line, command)
    return None


def _sort_of(word: str, before: str) -> str:
    """An example of the word in quotes, without its particulars."""
    if word.startswith("-"):
        return "{}='{}'".format(*word.split("=", 1)) if "=" in word else ""
    if before in _TAKE_A_PATTERN:
        return f"{before} '{word}'"
    bracketed = re.search(r"\[\w+\]", word.replace("\\", ""))
    return f"'…{bracketed[0]}…'" if bracketed else "'…?key=value'" if "?" in word else ""


def _word_expanded(lessons: list[Lesson]) -> Wording:
    example = agreed(each.subject for each in lessons)
    problem = "The shell is zsh, which stops at an unquoted `*`, `?` or `[…]` that matches no file"
    remedy = "quote words that are meant for the program" + f", as in {span(example)}" * bool(example)
    what = agreed(programs.shape(each.command) for each in lessons if each.command)
    return Wording(what, problem, remedy, of_machine=True)

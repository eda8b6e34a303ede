"""A program refuses a word of its command: an invented flag, field or route, another system's flag, or a wrapper's."""

from __future__ import annotations

import re

from sprag.calls import failures, kinds, programs, vocabulary
from sprag.calls.parse import Command, parse
from sprag.calls.vocabulary import holds
from sprag.ratchet.repeats import quotes
from sprag.ratchet.repeats.lessons.case import Case, Lesson, Wording, agreed, call_name, commonest
from sprag.ratchet.repeats.lessons.words import PATTERNS, PORTABLE
from sprag.ratchet.repeats.quotes import listed, span
from sprag.transcript import tools

_CLUES = ("flag", "option", "arg", "switch", "command", "field", "choice", "parameter", "usage:")
_SORTS = {"command": "subcommand", "subcommand": "subcommand", "choice": "subcommand", "json field": "field"}
_OWN_TOOLS = {"find": "Glob", "ls": "Glob", "grep": "Grep", "rg": "Grep", "cat": "Read", "head": "Read"}


def recognise(case: Case) -> Lesson | None:
    if case.commands and "404" in case.error and (route := _missing_route(case)):
        return route
    if lesson := _of_wrapper(case):
        return lesson
    if not case.commands or not holds(case.lowered, _CLUES) or case.failure.kind == failures.RED:
        return None
    line, sort, command, word = _complaint(case)
    if not command:
        return None
    typed = " ".join([*command.wrappers, command.program, *command.arguments]).split()
    speaker = PATTERNS["usage-of"].search(case.error)
    if sort == "subcommand" and typed[1:2] == [word] and _is_program(case, word):
        return Lesson(case, _word_wrapper, f"wrapper {typed[0]}", 2, False, typed[0], word, line, command)
    portable = PORTABLE.get(f"{command.program} {word}")
    stands_in = speaker and not portable and not any(speaker[1] in each for each in command.words)
    if speaker and stands_in and (kinds.of_program(command) == kinds.LOOKUP or speaker[2] == command.program):
        return Lesson(case, _word_replaced, f"replaced {speaker[1]}", 2, False, speaker[1], word, line, command)
    key = f"usage {command.program} {word}" if word else f"usage {programs.shape(command)} {sort}"
    if portable or (command.program in vocabulary.LOOKUPS and re.search(r"option -- \w\b", line)):
        return Lesson(case, _word_bsd, key, 2, False, word, portable or "", line, command)
    links = [f"usage {call_name(command)} {sort}"] if command.program not in vocabulary.LOOKUPS else []
    local = "/" in command.words[0] or bool(programs.script_of(command))
    answer = _working_form(case, command, word, sort)
    return Lesson(case, _word, key, 2 if answer else 3, local, f"{sort} {word}", answer, line, command, links)


def _of_wrapper(case: Case) -> Lesson | None:
    """The error names a program in front of the command, which then ran without it; or one that nobody typed."""
    failed, line = case.failure.command, case.failure.line
    if not failed or case.failure.cause in ("no-program", "bad-usage") or case.failure.kind == failures.RED:
        return None
    signer = line.partition(": ")[0]
    if signer.isalpha() and signer not in case.target and f"{signer} {failed.program} " in line:
        return Lesson(case, _word_replaced, f"replaced {signer}", 2, False, signer, "", line, failed)
    front = [*failed.wrappers, *failed.words]
    if len(front) < 2 or not line.lower().lstrip("[").startswith((f"{front[0]}:", f"{front[0]} ")):
        return None
    later = (each for call in case.soon if call.went_well for each in parse(call.target))
    if not any([*each.wrappers, *each.words] == front[1:] for each in later):
        return None
    return Lesson(case, _word_wrapper, f"wrapper {front[0]}", 2, False, front[0], front[1], line, failed)


def _complaint(case: Case) -> tuple[str, str, Command | None, str]:
    """The line that complains, the sort of word, the command that has it, and the word."""
    for line in case.lines:
        if not (found := PATTERNS["complaint"].search(line)):
            continue
        noun = next(filter(None, found.groups())).lower()
        sort = _SORTS.get(noun, "flag")
        if noun == "arg":
            return line, sort, case.failure.command, ""
        letter = re.search(r"option -- '?(\w)\b", line)
        rest = line[: found.start()].rpartition(": ")[2] + " " + line[found.end() :]
        rest = found[0] + rest if noun in ("option", "command") and found[0].count(" ") > 1 else rest
        named = [f"-{letter[1]}"] if letter else re.findall(r"[\w:.(-]*[\w(]", rest)
        signed = [each for each in case.commands if line.startswith(f"{each.program}:")]
        for word in named:
            for command in signed or sorted(case.commands, key=lambda each: programs.shape(each) not in case.error):
                if given := _as_given(word, command, sort):
                    is_operand = sort == "flag" and given[0].isalnum()
                    return line, "flag" if given.startswith("-") else sort, command, "" if is_operand else given
    failed = case.failure.command
    if failed and case.lowered.partition("\n")[2].startswith(f"usage: {programs.shape(failed)} "):
        flags = [word for word in failed.arguments if word.startswith("--") and word not in case.error]
        if len(flags) == 1 and not case.error.startswith(failures.HIDDEN):
            return case.lines[0], "flag", failed, flags[0]
    return "", "", None, ""


def _as_given(word: str, command: Command, sort: str) -> str:
    """The word, if the command has it. A letter may stand among others, and a field in a list."""
    for given in (command.program, *command.arguments) if command.wrappers else command.arguments:
        name = given.partition("=")[0]
        if word == name or (sort == "field" and word in given.split(",")):
            return word
        if name.startswith("-") and word in (name.lstrip("-"), name[1:]):
            return name
        if len(word) == 2 and word[0] == "-" == name[:1] and name[1:2] != "-" and word[1] in name:
            return name if name.startswith(word) and command.program == "find" else word
    return ""


def _is_program(case: Case, word: str) -> bool:
    """Whether what was refused as a subcommand runs by itself."""
    typed = (each for call in case.soon if call.tool in tools.SHELL for each in parse(call.target))
    alone = any(each.program == word and not each.wrappers for each in typed)
    return alone or word in vocabulary.TASK_RUNNERS


def _working_form(case: Case, failed: Command, word: str, sort: str) -> str:
    """What stood in the word's place when the same program next ran well; `-` if it was only left out."""
    for call in case.soon:
        for command in parse(call.target) if call.went_well and call.tool in tools.SHELL else ():
            same = (
                command.program == failed.program if sort == "subcommand" else call_name(command) == call_name(failed)
            )
            if not same or command.words == failed.words or "--help" in command.arguments:
                continue
            if sort == "subcommand":
                return call_name(command) if kinds.of_program(command) == kinds.of_program(failed) else ""
            if sort == "field":
                return "-"
            if word in command.arguments or (
                not word and set(failed.words) < set(command.words)
            ):  # only its place was wrong
                operands = set(programs.operands(failed.arguments)) - set(call_name(failed).split())
                return quotes.generalised(quotes.of_command(call.target, command), operands)
            new = [each for each in command.arguments if each.startswith("-") and each not in failed.arguments]
            return f"{call_name(command)} {new[0]}" if len(new) == 1 and new != ["--"] else "-"
    return ""


def _missing_route(case: Case) -> Lesson | None:
    """A 404 for one shape of route, where another shape then answered."""
    command = next((each for each in case.commands if _route(each)), None)
    if not command or "not found" not in case.lowered:
        return None
    route = _route(command)
    later = (_route(each) for call in case.soon if call.went_well for each in parse(call.target) if each.words)
    answer = next((each for each in later if each and each.rpartition("/")[2] == route.rpartition("/")[2]), "")
    if answer == route or "/contents/" in route:
        return None  # the shape is right, and the thing is not there
    needs = 2 if answer else 3 if "/ID" in route else None
    return Lesson(case, _word_route, f"route {route}", needs, False, route, answer, case.failure.line, command)


def _route(command: Command) -> str:
    if command.arguments[:1] != ["api"]:
        return ""
    path = next((word for word in command.arguments if "/" in word and "=" not in word.partition("?")[0]), "")
    path = re.sub(r"^/?repos/[^/]+/[^/]+", "repos/OWNER/REPO", path.partition("?")[0])
    return re.sub(r"(?<=/)(?:\d+|\$[^/]+)(?=/|$)", "ID", path)


def _worked(lessons: list[Lesson]) -> str:
    fixes = (each.case.fix for each in lessons)
    typed = (fix.typed for fix in fixes if fix and fix.remedy and not quotes.is_risky(fix.typed))
    return agreed(map(quotes.without_files, typed))


def _word(lessons: list[Lesson]) -> Wording:
    commands = [each.command for each in lessons if each.command]
    sort = lessons[0].subject.partition(" ")[0]
    words = commonest((each.subject.partition(" ")[2] for each in lessons), most=3)
    names = commonest((each.program if sort == "subcommand" else call_name(each) for each in commands), most=2)
    lacking = f"no {sort} {listed(words, 'or')}" if words else "no place for more arguments"
    problem = f"{listed(names, 'and')} {'has' if len(names) == 1 else 'have'} {lacking}"
    worked = agreed(each.answer for each in lessons if each.answer != "-" and not quotes.is_risky(each.answer))
    suggested = agreed(found[1] for each in lessons if (found := PATTERNS["suggestion"].search(each.case.error)))
    suggested = "" if quotes.is_risky(suggested) else suggested
    manual = span(f"{names[0]} --help")
    leave_out = f"leave {'it' if len(words) == 1 else 'them'} out"
    if "…" in worked or any(word in worked.split() for word in words):
        problem, remedy = (
            f"{span(names[0])} refuses {span(words[0]) if words else 'words'} in that place",
            f"write {span(worked)}",
        )
    elif sort != "flag":
        instead = worked or suggested
        remedy = f"use {span(instead)}" if instead else f"use only the {sort}s that {manual} lists"
    elif worked or suggested:
        remedy = f"{leave_out}; {span(worked or suggested)} {'works' if worked else 'exists'}"
    else:
        sufficed = any(each.answer == "-" for each in lessons)
        remedy = leave_out if sufficed else f"{leave_out}, and see {manual} for another way"
    on = [f"Bash({name}* {'*' * (sort == 'field')}{word}*)" for name in names for word in words]
    everyday = commands[0].program in vocabulary.EVERYDAY_PROGRAMS or commands[0].program in vocabulary.LOOKUPS
    return Wording(names[0], problem, remedy, on, of_machine=everyday, fix=_worked(lessons))


def _word_bsd(lessons: list[Lesson]) -> Wording:
    program, flag = lessons[0].command.program if lessons[0].command else "", lessons[0].subject
    worked = _worked(lessons)
    remedy = lessons[0].answer or (f"write {span(worked)}" if worked else "leave it out")
    is_bsd = any("illegal" in each.line or "usage:" in each.case.error for each in lessons)
    problem = f"This machine's {'BSD ' * is_bsd}{span(program)} has no {span(flag)}"
    return Wording(f"{program} {flag}", problem, remedy, [f"Bash({program}* {flag}*)"], (), True, _worked(lessons))


def _word_wrapper(lessons: list[Lesson]) -> Wording:
    wrapper, wrapped = lessons[0].subject, commonest((each.answer for each in lessons), most=3)
    problem = f"{span(wrapper)} cannot run {listed(wrapped, 'or')}"
    remedy = f"run {listed([f'{name} …' for name in wrapped], 'and')} directly, without {span(wrapper)} in front"
    on = [f"Bash({wrapper} {name} *)" for name in wrapped]
    return Wording(f"{wrapper} {wrapped[0]}", problem, remedy, on, (), True, _worked(lessons))


def _word_replaced(lessons: list[Lesson]) -> Wording:
    typed = commonest((each.command.program for each in lessons if each.command), most=4)
    refused = commonest(
        (f"{each.command.program} {each.answer}" for each in lessons if each.command and each.answer), most=4
    )
    used = {call.tool for each in lessons for call in each.case.soon if call.went_well}
    instead = list(dict.fromkeys(_OWN_TOOLS[name] for name in typed if _OWN_TOOLS.get(name) in used))
    problem = f"On this machine {span(lessons[0].subject)} stands in for {listed(typed, 'and')}"
    problem += f", and rejects {listed(refused, 'and') if refused else 'some usual flags'}"
    own = f"use the {' and '.join(instead)} tool{'s' * (len(instead) > 1)} instead, or " if instead else ""
    on = [f"Bash({form.replace(' ', '* ', 1)}*)" for form in refused]
    return Wording(typed[0], problem, f"{own}leave those flags out", on, of_machine=True)


def _word_route(lessons: list[Lesson]) -> Wording:
    route, right = lessons[0].subject, agreed(each.answer for each in lessons)
    what = f"{lessons[0].command.program if lessons[0].command else ''} api"
    glob = re.sub(r"OWNER/REPO|\bID\b", "*", route)
    remedy = f"use {span(right)}" if right else ""
    return Wording(
        what, f"{span(what)} has no route {span(route)}", remedy, [f"Bash({what} *{glob}*)"], of_machine=True
    )

"""A path in the project that is not what the agent takes it for: missing, a folder, too large, or ignored by git."""

from __future__ import annotations

import posixpath
import re

from sprag.calls import failures, kinds, programs
from sprag.calls.vocabulary import holds
from sprag.ratchet.repeats import places, quotes
from sprag.ratchet.repeats.lessons.case import PART_OF, Case, Lesson, Wording, agreed, commonest
from sprag.ratchet.repeats.lessons.words import PATTERNS
from sprag.ratchet.repeats.quotes import listed, span
from sprag.transcript import tools

_IGNORED = "ignored by one of your .gitignore"
_WORDS_OF_ERRORS = ("no", "such", "file", "or", "directory", "not", "found", "open", "error", "path", "stat")


def recognise(case: Case) -> Lesson | None:
    if _IGNORED in case.lowered:
        return _ignored(case)
    if case.tool == "Read" and "exceeds maximum allowed" in case.lowered:
        path = case.place.relative(case.target)
        return Lesson(case, _word_large, f"large {path}", 2, True, path, line=case.lines[0]) if path else None
    if case.failure.cause == "directory" or (case.tool == "Read" and "eisdir" in case.lowered):
        command = case.failure.command
        path = case.place.relative(command.words[-1] if command else case.target)
        needs: int | None = 2 if command else 3  # a Read of a folder is more often a way to look at it
        return Lesson(case, _word_folder, f"folder {path}", needs, True, path, line=case.lines[0]) if path else None
    if stray := _stray_folder(case):
        return Lesson(case, _word_stray, f"stray {stray}", 2, True, stray)
    if case.tool in tools.EDITING or case.failure.kind == failures.RED or case.failure.cause:
        return None
    written, line = missing(case)
    moves = [move for move in places.changes(case.commands) if move != written]
    path = written and (case.place.after([*moves, written.replace("\\", "/")]) or _in_tool_folder(written))
    if not path:
        return None
    only_looks = not case.failure.command or kinds.of_program(case.failure.command) == kinds.LOOKUP
    if case.last_opened(path.removeprefix("$HOME/")) > case.call.time:
        return None  # it was made afterwards
    neighbour = _neighbour(case, path)
    if not (only_looks or neighbour):
        return None
    needs = 2 if neighbour else None if case.commands else 3  # `ls` and `cat` often only ask whether it is there
    folder = "" if path.startswith("$") else _unknown_folder(case, path)
    links = [f"missing {folder}"] if folder else [f"{PART_OF}missing {posixpath.dirname(path)}"]
    return Lesson(case, _word_missing, f"missing {path}", needs, True, path, neighbour, line, links=links)


def missing(case: Case) -> tuple[str, str]:
    """The path, as the call wrote it, that the error says is not there; and the line that says so."""
    if case.tool not in (*tools.SHELL, *tools.LOOKING) or not PATTERNS.may_be_in("no-path", case.error):
        return "", ""
    for line in case.lines:
        if not PATTERNS.found("no-path", line):
            continue
        if case.tool not in tools.SHELL:
            return case.target if case.tool == "Read" else line.partition("exist: ")[2].partition(". ")[0], line
        operands = {places.tidy(word) for each in case.commands for word in programs.operands(each.arguments)}
        names = {each.program for each in case.commands}.union(_WORDS_OF_ERRORS)
        given = {path for path in case.place.paths_in(case.target) if path in operands - names or not path.isalnum()}
        ends = (path.split("/") for path in case.place.paths_in(line))
        found = [end for parts in ends for at in range(len(parts)) if (end := "/".join(parts[at:])) in given]
        if found and (case.failure.cause != "no-module" or operands.issuperset(found)):
            return max(found, key=len), line
    return "", ""


def _ignored(case: Case) -> Lesson | None:
    at = next(at for at, line in enumerate(case.lines) if _IGNORED in line.lower())
    path = "".join(case.lines[at + 1 : at + 2])
    if not path or path.startswith("hint:"):
        return None
    return Lesson(case, _word_ignored, f"ignored {path}", 2, True, path, line=f"{case.lines[at]} {path}")


def _stray_folder(case: Case) -> str:
    """A scratch folder or other worktrees, in which a check fails although nobody pointed it there."""
    line = case.failure.line.replace("\\", "/")
    if case.failure.kind == failures.PROBE or not holds(line, ("tmp/", "temp/", "worktrees/")):
        return ""
    found = PATTERNS["stray-folder"].search(line.replace(f"{case.call.start}/", ""))
    is_check = any(
        kinds.of_program(each) == kinds.CHECK or programs.shape(each) == "git commit" for each in case.commands
    )
    return found[1] if found and is_check and found[1] not in case.target + case.call.cwd + case.call.start else ""


def _neighbour(case: Case, path: str) -> str:
    """What the host suggests, or else what was opened next under the same name or with another ending."""
    folder, name = posixpath.split(path)
    if suggestion := PATTERNS["suggestion"].search(case.error):
        return case.place.relative(suggestion[1]) if "/" in suggestion[1] else posixpath.join(folder, suggestion[1])
    for other in _opened_next(case):
        other_folder, other_name = posixpath.split(other)
        respelled = other_folder == folder and _is_respelled(name, other_name)
        if other != path and (other_name == name or respelled or other_folder == posixpath.splitext(path)[0]):
            return other
    return ""


def _is_respelled(name: str, other: str) -> bool:
    """With another ending or other separators, or shortened: `docker-compose.yml` and `compose.yaml`."""
    words, other_words = (re.findall(r"[a-z\d]+", posixpath.splitext(each)[0].lower()) for each in (name, other))
    is_test = not {"test", "tests", "spec"}.isdisjoint(set(words) ^ set(other_words))
    shortened = bool(other_words) and words[-len(other_words) :] == other_words and not is_test
    longer = other.startswith(f"{name}.") and not other.endswith((".example", ".sample", ".template", ".dist", ".bak"))
    return longer or (words == other_words and not other.startswith(f"{name}.")) or (shortened and words != other_words)


def _in_tool_folder(path: str) -> str:
    """A path under a tool's own folder in the home folder, such as a skill's, without the user's name."""
    shared = quotes.impersonal(path.replace("\\", "/"))
    return shared if shared.startswith("$HOME/") else ""


def _opened_next(case: Case) -> list[str]:
    calls = (call for call in case.soon if call.went_well and call.tool in ("Read", *tools.SHELL))
    paths = (path for call in calls for path in case.place.paths_in(call.target) if "/" in path or "." in path)
    return list(filter(None, map(case.place.relative, paths)))


def _unknown_folder(case: Case, path: str) -> str:
    """The highest folder above it that no call in the project has ever reached."""
    unknown, folder = "", posixpath.dirname(path)
    while folder and case.db and not case.last_opened(folder):
        unknown, folder = folder, posixpath.dirname(folder)
    return unknown


def _word_missing(lessons: list[Lesson]) -> Wording:
    tried = commonest((each.subject for each in lessons), most=len(lessons))
    top = min(tried, key=len)
    searched = any(_searches(each.case) for each in lessons) and not posixpath.splitext(top)[1]
    if (searched or len(tried) > 1) and all(path.startswith(f"{top}/") for path in tried if path != top):
        return _word_missing_folder(top, lessons)
    what, on = f"Read {tried[0]}", [f"Read({path})" for path in tried if "$" not in path]
    instead = agreed(each.answer for each in lessons if each.subject == tried[0])
    if lessons[0].case.last_opened(tried[0]) > lessons[0].case.call.time:
        return Wording(what, f"{span(tried[0])} was missing, and has been used since", "", on)
    if instead and len(tried) > 1:
        wrong, right = (quotes.folder(posixpath.dirname(path)) for path in (tried[0], instead))
        problem = f"Files such as {span(posixpath.basename(instead))} are not in {wrong}"
        return Wording(what, problem, f"look in {right} instead", on)
    problem = f"{listed(tried[:3], 'and')} {'does' if len(tried) == 1 else 'do'} not exist"
    remedy = f"use {span(instead)} instead" if instead else "do not try to read it; search by name for what is needed"
    return Wording(what, problem, remedy, on, of_machine=top.startswith("$"))


def _searches(case: Case) -> bool:
    return case.tool in ("Grep", "Glob") or any(each.program in ("ls", "find", "cd") for each in case.commands[:1])


def _word_missing_folder(folder: str, lessons: list[Lesson]) -> Wording:
    parent, name = posixpath.split(folder)
    opened = (posixpath.dirname(path) for each in lessons for path in dict.fromkeys(_opened_next(each.case)))
    related = [each for each in opened if each == parent or each.endswith(f"/{name}")]
    instead = agreed([*(posixpath.dirname(each.answer) for each in lessons), *related], at_least=2)
    remedy = (
        f"look in {quotes.folder(instead)} instead" if instead else "do not guess there; search by file name instead"
    )
    return Wording(f"Read {folder}/", f"There is no folder {span(f'{folder}/')}", remedy, [f"Read({folder}/*)"])


def _word_folder(lessons: list[Lesson]) -> Wording:
    path = lessons[0].subject
    reader = agreed(each.case.failure.command.program for each in lessons if each.case.failure.command)
    on = [f"Read({path})", *[f"Bash({reader} *{posixpath.basename(path)})"] * bool(reader)]
    return Wording(
        f"{reader or 'Read'} {path}", f"{span(path)} is a folder", "list it with `ls`, then read the file in it", on
    )


def _word_large(lessons: list[Lesson]) -> Wording:
    path = lessons[0].subject
    remedy = "search it with Grep, or read a part with `offset` and `limit`"
    return Wording(f"Read {path}", f"{span(path)} is too large for one Read", remedy, [f"Read({path})"])


def _word_stray(lessons: list[Lesson]) -> Wording:
    checks = (
        programs.shape(each)
        for lesson in lessons
        for each in lesson.case.commands
        if kinds.of_program(each) == kinds.CHECK
    )
    check, folder = agreed(checks) or "git commit", span(f"{lessons[0].subject}/")
    remedy = f"give it the paths to check, or ask the user to exclude {folder} in its configuration"
    return Wording(check, f"{span(check)} also picks up stray files under {folder}", remedy, [f"Bash({check} *)"])


def _word_ignored(lessons: list[Lesson]) -> Wording:
    path = lessons[0].subject
    remedy = "leave it out of `git add`, and ask the user if something in it should be committed"
    return Wording("git add", f"{span(path)} is ignored by git", remedy, [f"Bash(git add *{path}*)"])

"""The shell was in another folder than the command assumed. It has many wordings, and one cause in each project."""

from __future__ import annotations

import posixpath

from sprag.calls import failures, vocabulary
from sprag.calls.parse import Command, parse
from sprag.ratchet.repeats import places, queries, quotes
from sprag.ratchet.repeats.lessons import paths
from sprag.ratchet.repeats.lessons.case import Case, Lesson, Wording, agreed, call_name, commonest
from sprag.ratchet.repeats.lessons.words import PATTERNS
from sprag.ratchet.repeats.quotes import listed, span
from sprag.transcript import tools

_DRIFTED = "drifted"  # an earlier `cd` was still in effect
_ROOT = "."


def recognise(case: Case) -> Lesson | None:
    command = case.failure.command
    if case.failure.cause in ("no-program", "empty-glob"):
        return None
    missing, line = paths.missing(case)
    no_project = case.failure.cause == "wrong-folder" or PATTERNS.found("no-project", case.error)
    if missing and not no_project:
        if not _exists_elsewhere(case, missing):
            return None
        return Lesson(case, _word, "wrong-folder", 2, True, _DRIFTED if _has_moved(case) else "", line=line)
    if not command or case.place.after(places.changes(case.commands)) is None:
        return None  # it was meant for a folder outside the project
    if not no_project and (case.failure.kind == failures.RED or case.failure.cause not in ("", "no-task")):
        return None
    home = "" if command.program in vocabulary.LOOKUPS else _folder_where_it_ran(case, command, no_project)
    if not (home or no_project):
        return None
    return Lesson(case, _word, "wrong-folder", 2, True, _DRIFTED if case.place.here else "", home, command=command)


def _has_moved(case: Case) -> bool:
    """The log does not always follow the shell, so a `cd` earlier in the session counts too."""
    return bool(case.place.here or (case.db and queries.ran_before(case.db, case.call, "cd ")))


def _exists_elsewhere(case: Case, missing: str) -> bool:
    place = case.place
    if places.is_absolute(missing):
        return False
    if missing.partition("/")[0] in place.entered:
        return True  # cli/cli/…
    moved = _has_moved(case)
    for call in case.soon:
        if call.tool in tools.EDITING and place.relative(call.target) == posixpath.join(place.here, missing):
            return False  # it was yet to be written
        commands = [each for each in parse(call.target) if each.words] if call.tool in tools.SHELL else []
        if moved and any(each.program == "pwd" for each in commands):
            return True
        if call.went_well and _finds_it(case, missing, call, commands, moved):
            return True
    return bool(place.here and case.last_opened(missing) and not case.last_opened(f"{place.here}/{missing}"))


def _finds_it(case: Case, missing: str, call: queries.NextCall, commands: list[Command], moved: bool) -> bool:
    """Whether a later call reached the same path from another folder, or by another way."""
    named = case.place.paths_in(call.target)
    if places.changes(commands) != places.changes(case.commands):
        acting = [each.words for each in case.commands if each.program != "cd"][:1]
        dropped_cd = missing in places.changes(case.commands) and any(each.words in acting for each in commands)
        if missing in named or dropped_cd:
            return True
    tried = posixpath.join(places.ROOT, case.place.here, missing)
    longer = any(path.endswith(f"/{missing}") and (path != tried or not case.place.here) for path in named)
    return moved and (longer or any(missing.endswith(f"/{path}") for path in named))


def _folder_where_it_ran(case: Case, failed: Command, no_project: bool) -> str:
    """Where in the project the same command next got past this error, if that is another folder."""
    tried = case.place.after(places.changes(case.commands))
    for call in case.soon:
        if call.tool in tools.EDITING:
            break
        commands = [each for each in parse(call.target) if each.words] if call.tool in tools.SHELL else []
        same = (each.words[0] == failed.words[0] if no_project else each.words == failed.words for each in commands)
        at = next((at for at, is_same in enumerate(same) if is_same), None)
        if at is None or not call.answered or (case.failure.line or case.error) in call.error:
            continue
        moves = places.changes(commands[:at])
        there = places.Place(case.call.project, case.call.start, call.cwd).after(moves)
        if there is not None and moves != places.changes(case.commands) and (moves or there != tried):
            return there or _ROOT
    return ""


def _word(lessons: list[Lesson]) -> Wording:
    homes = _homes(lessons)
    if not any(each.subject for each in lessons):
        if not homes:
            from sprag.ratchet.repeats.lessons import general

            return general.word(lessons)
        call, home = next(iter(homes.items()))
        start = "" if home == _ROOT else f", after {span(f'cd {home}')}"
        problem = f"{span(call)} finds nothing to work on outside {quotes.folder(home)}"
        return Wording(call, problem, f"run it from there{start}", [f"Bash({call} *)"])
    entered = commonest((each.case.place.here for each in lessons), most=2)
    after = f"after {listed([f'cd {folder}' for folder in entered], 'or')}" if entered else "after a `cd`"
    problem = f"The shell keeps its working directory between calls, so relative paths miss {after}"
    remedy = "use absolute paths, or begin the command with `cd` to an absolute path"
    by_home = {home: [call for call in homes if homes[call] == home][:2] for home in commonest(homes.values(), most=2)}
    known = "".join(f"; run {listed(calls, 'and')} from {quotes.folder(home)}" for home, calls in by_home.items())
    return Wording("relative paths", problem, remedy + known, ["Bash(cd *)"], ["cd /*", "cd ~*", "cd *:*"])


def _homes(lessons: list[Lesson]) -> dict[str, str]:
    """Command -> the one folder in which it is known to run."""
    folders: dict[str, list[str]] = {}
    for each in lessons:
        if each.command and each.answer:
            folders.setdefault(call_name(each.command), []).append(each.answer)
    return {call: agreed(found) for call, found in folders.items() if len(set(found)) == 1}

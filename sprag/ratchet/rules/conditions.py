"""A rule's whole trigger, with its conditions, and whether that fires on a call.

Release 0.1.0 ignores the keys that it does not know. So a trigger with conditions is stored whole under `when`, where
0.1.0 sees no trigger at all and never a wider one:

    <!-- sprag {"when": {"on": ["Bash(git commit *)"], "branch": ["main"]}, "level": "block"} -->
"""

from __future__ import annotations

import os

from sprag.ratchet.rules.rulefile import strings
from sprag.ratchet.rules.triggers import ON_FILES, RUN_COMMANDS, Call, glob_matches
from sprag.transcript import tools
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

    from sprag.transcript import events

CONDITIONS = ("adds", "containing", "lacking", "branch", "unless_asked", "needs")
FIELDS = ("on", "unless", *CONDITIONS)


class Trigger(NamedTuple):
    """Every field that is given must hold, and it holds through any one of its values."""

    on: Sequence[str] = ()
    unless: Sequence[str] = ()
    adds: Sequence[str] = ()
    containing: Sequence[str] = ()
    lacking: Sequence[str] = ()
    branch: Sequence[str] = ()
    unless_asked: Sequence[str] = ()
    needs: Sequence[str] = ()
    root: str = ""  # the folder whose rule it is; empty for a global rule
    has_fix: bool = False  # the rule names a form that works, which may be the same program behind a launcher


def is_conditional(trigger: Trigger) -> bool:
    return any(getattr(trigger, name) for name in CONDITIONS)


class Earlier(NamedTuple):
    """A call that ran before."""

    call: Call
    succeeded: bool
    id: str = ""


class Known:
    """What is known beside the call itself. A hook's subclass looks each fact up when it is asked for.

    `branch` is checked out in `folder`, by default the call's own. `earlier` is the session's calls, in order.
    """

    def __init__(self, branch: str = "", request: str = "", earlier: Sequence[Earlier] = (), folder: str = "") -> None:
        self._branch, self._request, self._earlier, self._folder = branch, request, earlier, folder

    def checkout(self, folder: str, call: Call) -> tuple[str, str]:
        """The top of the checkout that holds a folder, and its branch; empty if unknown."""
        top = self._folder or call.cwd
        return (top, self._branch) if (folder + os.sep).startswith(top + os.sep) or not top else ("", "")

    def was_asked(self, globs: Sequence[str]) -> bool:
        return asks_for(self._request, globs)

    def earlier(self) -> Sequence[Earlier]:
        return self._earlier

    def content(self, path: str) -> str | None:
        """A file's text before the call; None if unknown."""
        return None


def fires(trigger: Trigger, call: Call, known: Known) -> bool:
    """Whether a trigger matches a call and all its conditions hold."""
    return occasion(trigger, call, known) is not None


def occasion(trigger: Trigger, call: Call, known: Known) -> str | None:
    """None unless it fires. With `needs`, the id of the call since which that has been due; else empty."""
    for at in positions(trigger, call):
        if _holds(trigger, call, at, known):
            since = _needed_since(trigger, call, at, known) if trigger.needs else ""
            if since is not None:
                return since
    return None


def read(details: dict[str, Any], root: str = "") -> Trigger:
    """The trigger in a rule's comment. One with a condition that this release does not know is none."""
    stored = details.get("when")
    if "on" in details or not isinstance(stored, dict) or not stored.keys() <= set(FIELDS):
        stored = details
    values: list[Any] = [strings(stored.get(name)) for name in FIELDS]
    return Trigger._make([*values, root, "fix" in details])


def written(trigger: Trigger, details: dict[str, Any]) -> dict[str, Any]:
    """A rule's details with this trigger in place of the one that they hold."""
    given = {name: list(getattr(trigger, name)) for name in FIELDS if getattr(trigger, name)}
    others = {name: value for name, value in details.items() if name not in (*FIELDS, "when")}
    return {**({"when": given} if given.keys() & CONDITIONS else given), **others}


def asks_for(request: str, globs: Sequence[str]) -> bool:
    words = " ".join(request.casefold().split())
    return bool(words) and any(glob_matches(glob.casefold(), words) for glob in globs)


def calls_that_ran(history: Iterable[events.Event]) -> list[Earlier]:
    """For `Known`, from a session's events. Tests that fail behind a pipe have not succeeded."""
    from sprag.calls import results
    from sprag.transcript import events

    waiting: dict[str, events.ToolCall] = {}
    ran = []
    for event in history:
        if isinstance(event, events.ToolCall):
            waiting[event.id] = event
        elif isinstance(event, events.ToolResult) and (made := waiting.pop(event.call, None)) and not event.denial:
            call = Call.of(made.tool, made.input, made.cwd)
            exit_hidden = call.tool in tools.SHELL and any(joiner in call.target for joiner in "|;\n")
            failed = event.is_error or (exit_hidden and results.reports_failed_tests(results.readable(event.text)))
            ran.append(Earlier(call, not failed, made.id))
    return ran


def _needed_since(trigger: Trigger, call: Call, at: int, known: Known) -> str | None:
    """None if the call that `needs` names has been made. Else the id of the call since which it is due, or empty."""
    is_an_edit = all(each.partition("(")[0] in tools.EDITING for each in trigger.needs)
    for before, steps in _steps_back(call, at, known):
        needed = set(before.call.matches(trigger.needs, (), trigger.root, launched=True))
        let_through = set(positions(trigger, before.call)) if is_an_edit and before.succeeded else set()
        for position, succeeded in steps:
            written = _files_written(before, position)
            is_needed = position in needed or any(each.fires(trigger.needs, (), trigger.root) for each in written)
            if succeeded and is_needed:
                return None
            if position in let_through or (not is_an_edit and any(_is_code(each, trigger.root) for each in written)):
                return before.id
    return ""


def positions(trigger: Trigger, call: Call) -> Iterator[int]:
    """Where it matches, before its conditions."""
    return call.matches(trigger.on, trigger.unless, trigger.root, launched=not trigger.has_fix)


def _holds(trigger: Trigger, call: Call, at: int, known: Known) -> bool:
    """The conditions but `needs`, for the command at that position. Those that cost a look-up come last."""
    if trigger.containing and not _contains(call, at, trigger.containing):
        return False
    if trigger.lacking and _contains(call, at, trigger.lacking):
        return False
    if trigger.adds and not _adds(call, trigger.adds, known):
        return False
    if trigger.branch and not _any_matches(trigger.branch, [_branch(call, at, known)]):
        return False
    return not (trigger.unless_asked and known.was_asked(trigger.unless_asked))


def _any_matches(globs: Sequence[str], texts: Sequence[str]) -> bool:
    return any(glob_matches(glob, text) for text in texts if text for glob in globs)


def _contains(call: Call, at: int, globs: Sequence[str]) -> bool:
    arguments = list(_named("", call.arguments))
    if call.tool not in RUN_COMMANDS:
        return _any_matches(globs, [call.target, *arguments])
    from sprag.calls import indirect

    command = call.commands[at]
    fed = command.stdin + indirect.piped_text(call.commands[at - 1] if at else None)
    words = [*command.front, *command.words, *(operator + target for operator, target in command.redirects)]
    lines = [line for text in (*words, fed) for line in text.splitlines()]
    if _any_matches(globs, [" ".join(words), " ".join(command.words), *words, fed, *lines]):
        return True
    # The description is only talk about the command, so a shell call's other arguments count only by name.
    return _any_matches([glob for glob in globs if glob.partition("=")[0].isidentifier()], arguments)


def _named(name: str, value: object, depth: int = 0) -> Iterator[str]:
    """Each argument as `NAME=VALUE`, those inside lists and objects too. An empty one is not given."""
    if isinstance(value, (dict, list)):
        for key, item in value.items() if isinstance(value, dict) else ((name, each) for each in value):
            if depth < 8:
                yield from _named(key, item, depth + 1)
        if name and value and isinstance(value, dict):
            yield f"{name}={{…}}"
    elif value is not None and value != "":
        yield f"{name}={str(value).lower() if isinstance(value, bool) else value}"


def _adds(call: Call, globs: Sequence[str], known: Known) -> bool:
    """Whether more lines of some wording match after the edit than before it. Moving or indenting one adds none."""
    before, after = _before_and_after(call.arguments, known.content(os.path.join(call.cwd, call.target)))
    gained: dict[str, int] = {}
    for text, step in ((before, -1), (after, 1)):
        for line in text.splitlines():
            gained[line.strip()] = gained.get(line.strip(), 0) + step
    new = [line for line in after.splitlines() if gained[line.strip()] > 0]
    return _any_matches(globs, [*new, *map(str.strip, new)])


def _before_and_after(arguments: dict[str, Any], content: str | None) -> tuple[str, str]:
    """Whole lines where the file is known, since an edit may name only part of one."""
    if "content" in arguments or "new_source" in arguments:
        return content or "", str(arguments.get("content") or arguments.get("new_source") or "")
    listed = arguments.get("edits")
    edits = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else [arguments]
    olds, news = ([str(each.get(name) or "") for each in edits] for name in ("old_string", "new_string"))
    after = content or ""
    for edit, old, new in zip(edits, olds, news):
        if not old or old not in after:
            return "\n".join(olds), "\n".join(news)
        after = after.replace(old, new, -1 if edit.get("replace_all") else 1)
    return content or "", after


def _branch(call: Call, at: int, known: Known) -> str:
    from sprag.calls import branches

    if call.tool in RUN_COMMANDS:
        return branches.at_last(call.commands[: at + 1], call.cwd, lambda folder: known.checkout(folder, call))
    folder = os.path.dirname(os.path.join(call.cwd, call.target)) if call.tool in ON_FILES else call.cwd
    return known.checkout(folder, call)[1]


def _steps_back(call: Call, at: int, known: Known) -> Iterator[tuple[Earlier, list[tuple[int, bool]]]]:
    """Each call from this one backwards, with its commands' positions from the last, and whether each succeeded."""
    joiners = [command.joiner if not command.nested else "&&" for command in call.commands[:at]]
    last_break = max((position for position, joiner in enumerate(joiners) if joiner not in ("&&", "|")), default=-1)
    yield Earlier(call, False), [(position, position > last_break) for position in reversed(range(at))]
    for before in reversed(known.earlier()):
        yield before, [(position, before.succeeded) for position in reversed(range(len(before.call.commands) or 1))]


def _files_written(before: Earlier, position: int) -> list[Call]:
    """As edits, those of a shell command too."""
    from sprag.calls import edits

    call = before.call
    if call.commands:
        return [Call("Edit", path, cwd=call.cwd) for path in edits.by_command(call.commands[position])]
    path = edits.by_tool(call.tool, call.arguments or {"file_path": call.target}) if before.succeeded else ""
    return [Call("Edit", path, call.arguments, call.cwd)] if path else []


def _is_code(edit: Call, root: str) -> bool:
    from sprag.calls import edits

    path = edits.in_project(edit.target, edit.cwd, root) or edits.in_project(edit.target, edit.cwd, edit.cwd)
    return bool(path) and edits.is_code(path) and not edits.only_comments(edit.arguments)

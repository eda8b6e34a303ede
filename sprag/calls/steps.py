"""What a tool call sets out to do, in a form that is safe to store until its result comes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from typing import TypedDict

from sprag import secrets, text
from sprag.calls import destructive, edits, kinds, programs, runs
from sprag.calls.parse import Command, parse
from sprag.transcript import tools
from sprag.transcript.events import ToolCall

EDIT, COMMENT = "edit", "comment"
OTHER = "other"  # an unknown program, whose output may still show tests
READ = "read"  # a look at the output of an earlier run
_LONGEST_LINE = 200_000
# A project may have one of these in its name (docker-tools), but running it does not run the project.
_EVERYDAY = frozenset(
    "git gh docker kubectl helm terraform aws gcloud curl ssh cp mv rm mkdir "
    "touch chmod kill open code claude npm pnpm "
    "yarn go cargo pip uv make mix bundle gem rails composer dotnet redis mysql psql sqlite3 nginx".split()
)
_BROWSER = r"(?i)^mcp__.*(?:playwright|puppeteer|chrome|browser|preview|simulator|executeCode)"


class Step(TypedDict):
    """`does` is EDIT or COMMENT with a path, or OTHER or a purpose from `runs` with a command."""

    does: str
    what: str
    exit_hidden: bool  # the line's exit code is another command's
    selective: bool
    log: str  # where its output went instead


def step(does: str, what: str, exit_hidden: bool = False, selective: bool = False, log: str = "") -> Step:
    return {"does": does, "what": what, "exit_hidden": exit_hidden, "selective": selective, "log": log}


def one_line(raw: str, known_secrets: Sequence[str] = (), chars: int = 160) -> str:
    """Transcript text as one short, masked, inert line."""
    return text.clip(text.plain(secrets.mask(raw[: chars + 2000], *known_secrets)), chars)


def commands_of(call: ToolCall) -> list[Command]:
    return parse(tools.target(call.tool, call.input)[:_LONGEST_LINE]) if call.tool in tools.SHELL else []


def of_call(call: ToolCall, commands: Sequence[Command], root: str, changed: Sequence[str]) -> list[Step]:
    """The edits and runs of a call, in order. `changed` are the files edited so far, which may name a program."""
    target = tools.target(call.tool, call.input)
    if call.tool in tools.EDITING:
        path = edits.in_project(target, call.cwd, root) if target else ""
        return [step(COMMENT if edits.only_comments(call.input) else EDIT, one_line(path))] if path else []
    if call.tool.startswith("mcp__"):
        if re.search(r"(?i)run_?tests?|test_(?:sim|device|macos)", call.tool):
            return [step(runs.TEST, one_line(call.tool))]
        return [step(runs.RUN, one_line(call.tool))] if re.search(_BROWSER, call.tool) else []
    found: list[Step] = []
    folder, stashed = call.cwd, False
    known = secrets.find(target[:_LONGEST_LINE]) if commands else []
    last_break = max((at for at, each in enumerate(commands[:-1]) if each.joiner != "&&"), default=-1)
    for at, command in enumerate(commands):
        if command.program == "cd" and command.arguments:
            folder = posixpath.join(folder, command.arguments[-1])[-1000:]
        elif command.words[:2] == ["git", "stash"]:  # what runs until the pop is the code before the change
            stashed = command.words[2:3] not in (["pop"], ["apply"], ["list"])
        paths = (edits.in_project(path, folder, root) for path in edits.by_command(command))
        written = [step(EDIT, one_line(path, known)) for path in paths if path]
        does = "" if stashed or (written and programs.inline_script(command)) else _purpose(command, [root, *changed])
        if does:
            log = next(iter(command.written_files), "")
            what = one_line(" ".join(command.words), known)
            found.append(step(does, what, at <= last_break, runs.is_selective(command), one_line(log, known)))
        found += written
    return found


def _purpose(command: Command, places: Sequence[str]) -> str:
    if purpose := runs.purpose(command):
        return purpose
    if runs.is_ci_report(command):
        return runs.REPORT
    bare = Command()  # the project's own program starts even to print its help
    bare.words = [word for word in command.words if word not in ("--help", "--version")]
    kind = kinds.of_program(bare)
    if kind == kinds.RUN and bare.words != command.words and (bare.arguments or "/" in bare.words[0]):
        return runs.RUN
    if kind != kinds.CHANGE:
        return ""
    name = re.split(r"[-_]", command.program)[0]
    ours = any(name in re.split(r"[-_/.]", "/".join(path.split("/")[-2:])) for path in places)
    return runs.RUN if ours and name and name not in _EVERYDAY else OTHER


def refers_to(call: ToolCall, name: str) -> bool:
    """Whether a call looks at the background task or log file of that name."""
    pattern = rf"(?<![\w.-])(?<!git ){re.escape(name)}(?![\w-])"
    values = () if call.tool in tools.EDITING else call.input.values()
    return any(isinstance(value, str) and name in value and re.search(pattern, value) for value in values)


def folders_made(commands: Sequence[Command], cwd: str) -> list[str]:
    """Folders that did not exist before this line. `mkdir -p` says nothing about that."""
    if any(command.program == "cd" for command in commands):
        return []
    return [
        posixpath.normpath(posixpath.join(cwd, word))
        for command in commands
        if command.program == "mkdir" and not any(word.startswith("-") for word in command.arguments)
        for word in command.arguments
    ]


def amends_pushed(commands: Sequence[Command], pushed: bool) -> tuple[list[destructive.Danger], bool]:
    """The amends of a commit that was pushed, and whether the newest commit is pushed after this line."""
    found = []
    for command in commands:
        verb = programs.operands(command.arguments)[:1] if command.program == "git" else []
        if verb == ["commit"] and "--amend" in command.arguments and pushed:
            found.append(destructive.Danger(destructive.AMEND, [], command))
        if verb and verb[0] in ("push", "commit", "checkout", "switch", "merge", "rebase", "reset", "cherry-pick"):
            pushed = verb == ["push"]
    return found, pushed

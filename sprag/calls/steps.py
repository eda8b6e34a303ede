"""What a tool call sets out to do, in a form that is safe to store until its result comes."""

import posixpath
import re
from collections.abc import Sequence
from typing import TypedDict

from sprag import secrets, text
from sprag.calls import edits, programs, runs
from sprag.calls.parse import Command, parse
from sprag.transcript import tools
from sprag.transcript.events import ToolCall

EDIT, COMMENT = "edit", "comment"
READ = "read"  # a look at the output of an earlier run
_LONGEST_LINE = 200_000


class Step(TypedDict):
    """`does` is EDIT or COMMENT with a path, or a purpose from `runs` with a command."""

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
        purpose = runs.of_mcp_tool(call.tool)
        return [step(purpose, one_line(call.tool))] if purpose else []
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
        only_edits = written and programs.inline_script(command)
        does = "" if stashed or only_edits else runs.purpose(command, [root, *changed])
        if does:
            log = next(iter(command.written_files), "")
            what = one_line(" ".join(command.words), known)
            found.append(step(does, what, at <= last_break, runs.is_selective(command), one_line(log, known)))
        found += written
    return found


def refers_to(call: ToolCall, name: str) -> bool:
    """Whether a call looks at the background task or log file of that name."""
    pattern = rf"(?<![\w.-])(?<!git ){re.escape(name)}(?![\w-])"
    values = () if call.tool in tools.EDITING else call.input.values()
    return any(isinstance(value, str) and name in value and re.search(pattern, value) for value in values)

"""What a tool call sets out to do, in a form that is safe to store until its result comes."""

from __future__ import annotations

import re
from binascii import crc32
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sprag import secrets, text
from sprag.calls import edits, kinds, programs, results, runs
from sprag.calls.parse import Command, of_tool
from sprag.transcript import tools
from sprag.transcript.events import ToolCall

EDIT = "edit"
COPY = "copy"
REVERT = "revert"  # a file or folder is removed, or put back as it was committed
COMMIT, STASH, UNSTASH = "commit", "stash", "unstash"
ON_FILES = (EDIT, COPY, REVERT, COMMIT, STASH, UNSTASH)
HOOK = "hook"  # a commit or a push, whose output may show that a hook ran checks
READ = "read"  # a look at the output of an earlier run
_LONGEST_LINE = 200_000
_SHELLS = ("shell", "bash", "sh", "zsh")


class Step(NamedTuple):
    """`does` is one of ON_FILES with a path, or a purpose from `runs` with a command."""

    does: str
    what: str = ""
    other: str = ""  # the source of a copy, or the file that a run's output went to
    change: int = 0  # see `edits.change`
    exit_hidden: bool = False  # the line's exit code is another command's
    owns_exit: bool = True  # nothing after it on the line could have failed
    selective: bool = False
    rewords: bool = False  # see `edits.only_rewords`


class Shown(NamedTuple):
    purpose: str
    failed: bool
    line: str


def one_line(raw: str, known_secrets: Sequence[str] = (), chars: int = 160) -> str:
    """Transcript text as one short, masked, inert line."""
    return text.clip(text.plain(secrets.mask(raw[: chars + 2000], *known_secrets)), chars)


def line_of(call: ToolCall) -> str:
    """The shell line of a call, be it Claude Code's tool that runs it or an MCP server's."""
    if call.tool in tools.SHELL:
        return tools.target(call.tool, call.input)[:_LONGEST_LINE]
    if not call.tool.startswith("mcp__"):
        return ""
    batch = call.input.get("commands")
    parts = [each for each in batch if isinstance(each, dict)] if isinstance(batch, list) else [call.input]
    lines = (each.get("code" if each.get("language") in _SHELLS else "command") for each in parts)
    return "\n".join(line for line in lines if isinstance(line, str))[:_LONGEST_LINE]


def commands_of(call: ToolCall) -> list[Command]:
    return of_tool(call.tool, line_of(call))


def of_call(
    call: ToolCall, commands: Sequence[Command], root: str, changed: Sequence[str] = (), checks: Sequence[str] = ()
) -> list[Step]:
    """The edits and runs of a call, in order.

    `changed` are the files edited so far, which may name a program. `checks` are how the project's own checks begin.
    """
    if commands:
        return list(_of_line(call, commands, root, changed, checks))
    if path := edits.by_tool(call.tool, call.input):
        return _edits([path], call.cwd, root, call.input, call.id, ())
    if call.tool in tools.SHELL:  # it repeats an earlier command by its number
        return [Step(runs.OTHER, call.tool)]
    if not call.tool.startswith("mcp__"):
        return []
    purpose = runs.SUITE if call.tool in checks else runs.of_mcp_tool(call.tool)
    if not purpose and isinstance(code := call.input.get("code"), str) and "language" in call.input:
        purpose = "" if runs.only_looks(code, str(call.input["language"])) else runs.RUN
    return [Step(purpose, one_line(call.tool), exit_hidden=True)] if purpose else []


def judge(step: Step, running: Sequence[Step], output: str, is_error: bool) -> Shown | None:
    """What a step turned out to verify, and how that went. `running` are all the steps that share its output."""
    purpose, purposes = step.does, [each.does for each in running]
    if len(running) == 1 and results.never_started(output):
        return None
    if purpose == HOOK:
        if any(each in runs.CHECKS for each in purposes) or not results.shows_hook(output):
            return None
        return Shown(runs.SUITE, False, results.summary_in(output))  # a refused commit is in plain sight
    if purpose in (runs.OTHER, runs.RUN) and results.shows_tests(output) and not set(purposes) & set(runs.CHECKS):
        purpose = runs.REPORT if step.what.startswith(("gh ", "glab ")) else runs.TEST  # a wrapper script
    if purpose == runs.OTHER or (purpose == runs.TEST and results.ran_no_test(output, step.exit_hidden)):
        return None
    failed, line = results.outcome(purpose, output, is_error, step.exit_hidden, step.owns_exit)
    if failed and not is_error and purposes.count(step.does) > 1 and results.summary_in(output) not in ("", line):
        return Shown(purpose, False, "")  # one of them is often meant to fail, to show that a test can
    return Shown(runs.TEST if purpose == runs.SUITE and results.shows_tests(line) else purpose, failed, line)


def spelled(command: Command) -> str:
    """A command as `checks` name it."""
    return " ".join(command.words).removeprefix("./")


def refers_to(call: ToolCall, name: str) -> bool:
    """Whether a call looks at the background task or log file of that name."""
    pattern = rf"(?<![\w.-])(?<!git ){re.escape(name)}(?![\w-])"
    values = () if call.tool in tools.EDITING else call.input.values()
    return any(isinstance(value, str) and name in value and re.search(pattern, value) for value in values)


def _of_line(
    call: ToolCall, commands: Sequence[Command], root: str, changed: Sequence[str], checks: Sequence[str]
) -> Iterator[Step]:
    folder, stashed, known = call.cwd, False, secrets.find(line_of(call))
    last_break = max((at for at, each in enumerate(commands[:-1]) if each.joiner != "&&"), default=-1)
    last_able = max((at for at, each in enumerate(commands) if kinds.of_program(each) != kinds.NEUTRAL), default=0)
    for at, command in enumerate(commands):
        if command.program == "cd" and command.arguments:
            folder = edits.absolute(command.arguments[-1], folder)
        moves = _moves(command, folder, root, known)
        if moves and moves[0].does in (STASH, UNSTASH):  # what runs until the pop is the code before the change
            stashed = moves[0].does == STASH
        written = _edits(edits.by_command(command), folder, root, edits.substitution(command), call.id, known)
        if any(f"{spelled(command)} ".startswith(f"{check} ") for check in checks):
            does = runs.SUITE
        elif command.program == "git":
            does = HOOK if programs.operands(command.arguments)[:1] in (["commit"], ["push"]) else ""
        else:
            does = "" if written and programs.inline_script(command) else runs.purpose(command, [root, *changed])
        if does and not stashed:
            hidden = at <= last_break or call.tool not in tools.SHELL
            log, what = one_line(next(iter(command.written_files), ""), known), one_line(" ".join(command.words), known)
            yield Step(does, what, log, 0, hidden, not hidden and at >= last_able, runs.is_selective(command))
        yield from (*written, *moves)


def _edits(
    paths: Sequence[str], folder: str, root: str, arguments: dict[str, Any], call_id: str, known: Sequence[str]
) -> list[Step]:
    found = []
    for path in filter(None, (edits.in_project(each, folder, root) for each in paths)):
        change = edits.change(path, arguments)
        unlike_any = crc32(f"{call_id}{path}".encode("utf-8", "replace"))
        number, rewords = unlike_any if change is None else change, edits.only_rewords(path, arguments)
        found.append(Step(EDIT, one_line(path, known), change=number, rewords=rewords))
    return found


def _moves(command: Command, folder: str, root: str, known: Sequence[str]) -> list[Step]:
    """What a command does to whole files, by which earlier edits may be undone or brought back."""
    if command.program not in ("git", "cp", "mv", "rm", "Remove-Item"):
        return []
    words = [word for word in command.arguments if not word.startswith("-")][:50]
    if command.program == "git":
        words = programs.operands(command.arguments)[:50]
    verb = words.pop(0) if command.program == "git" and words else command.program
    paths = [one_line(edits.in_project(word, folder, root) or word, known) for word in words]
    if verb == "commit":
        return [Step(COMMIT)]
    if verb == "stash" and words[:1] not in (["list"], ["show"], ["drop"], ["clear"]):
        return [Step(UNSTASH if words[:1] in (["pop"], ["apply"]) else STASH)]
    if verb in ("cp", "mv"):
        return [Step(COPY, paths[1], paths[0])] if len(paths) == 2 and not edits.by_command(command) else []
    if (verb == "reset" and "--hard" in command.arguments) or (verb in ("checkout", "restore") and words == ["."]):
        paths = ["*"]
    elif verb not in ("rm", "Remove-Item", "checkout", "restore"):
        return []
    return [] if {"--staged", "--cached"}.intersection(command.arguments) else [Step(REVERT, path) for path in paths]

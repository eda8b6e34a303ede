"""The commands that other commands run: `find -exec`, `git submodule foreach`, `cmd /c`, text piped into a shell.

What runs on another machine or in a container (`ssh`, `docker exec`) is not among them, nor what a script file holds.
"""

from __future__ import annotations

from sprag.calls import parse, wrappers
from sprag.calls.parse import Command

_EXEC = ("-exec", "-execdir", "-ok", "-okdir")
# A program, or one with its subcommand -> the words after which it names a command to run.
_RUNS_WHAT_FOLLOWS = {
    "find": " ".join(_EXEC),
    "git submodule": "foreach",
    "git bisect": "run",
    "git rebase": "-x --exec",
    "cmd": "/c /k //c",
    "nix-shell": "--run --command",
    "script": "-c -qc -qec -qfc --command",
    "uv": "run",
    "poetry": "run",
    **dict.fromkeys(("fd", "fdfind"), "-x --exec --exec-batch"),
    **dict.fromkeys(("su", "sg", "runuser", "pwsh", "powershell"), "-c -command --command"),
    **dict.fromkeys(("npm", "pnpm", "yarn", "lerna", "nx"), "exec dlx"),
    **dict.fromkeys(("nodemon", "watchexec"), "--exec -x --"),
}
_RUNS_ITS_ARGUMENTS = (
    *("trap", "concurrently", "hyperfine", "iex", "invoke-expression", "sops exec-env"),
    *("tmux new", "tmux new-session", "tmux new-window", "tmux split-window", "tmux send-keys"),
)
_ONLY_NAME_COMMANDS = frozenset("alias apropos help info logger say tldr vi vim whatis write-host write-output".split())
_START_PROCESS_OPTIONS = ("-filepath", "-argumentlist", "-wait", "-nonewwindow", "-passthru")
_REREADS = 8  # times the line's length, in scripts; a variable could name itself without end


def everything(tool: str, line: str) -> list[Command]:
    """The commands of a line in order, each followed by those that it runs."""
    waiting = parse.of_tool(tool, line)[::-1]
    found: list[Command] = []
    variables: dict[str, str] = {}
    room = _REREADS * len(line)
    while waiting:
        command = waiting.pop()
        variables.update(assigned(command))
        inner: list[Command] = []
        for script in _scripts(command, found[-1] if found else None, variables) if command.words else ():
            room -= len(script)
            inner += parse.unshared(script) if room > 0 else []
        found.append(command)
        for each in inner:
            each.shell = (*command.shell, -len(found), *each.shell)
            each.joiner = each.joiner or command.joiner
        waiting += inner[::-1]
    return found


def assigned(command: Command) -> dict[str, str]:
    """The variables that it sets for the commands after it."""
    words = command.arguments if command.program == "export" else [] if command.words else command.env
    return dict(word.partition("=")[::2] for word in words)


def piped_text(before: Command | None) -> str:
    """What the command before a pipe writes into it, where its words tell."""
    if not before or before.joiner != "|":
        return ""
    if before.program in ("echo", "printf"):
        return " ".join(word for word in before.arguments if word not in ("-e", "-n")).replace("\\n", "\n")
    return before.stdin if before.program == "cat" else ""


def may_run_its_arguments(command: Command) -> bool:
    """Whether the program is not known, and so could be a wrapper of the user's own, as in `with-env npm publish`."""
    from sprag.calls import vocabulary

    known = [vocabulary.NEUTRAL, vocabulary.LOOKUPS, vocabulary.CHECKERS, vocabulary.INTERPRETERS, _ONLY_NAME_COMMANDS]
    known += [vocabulary.TASK_RUNNERS, vocabulary.EVERYDAY_PROGRAMS, wrappers.SHELLS]
    is_cmdlet = "-" in command.program and command.program[0].isupper()
    return not (command.subcommand_depth or is_cmdlet or any(command.program in names for names in known))


def _scripts(command: Command, before: Command | None, variables: dict[str, str]) -> list[str]:
    first, program = command.words[0], command.program.lower()
    if first.startswith(("$(which ", "$(command -v ", "`which ")):
        return [f"{first[:-1].rpartition(' ')[2]} {_line(command, 1)}"]
    name, _, default = first.strip("${}").partition(":-")
    if first.startswith("$") and (value := variables.get(name, default or "$"))[:1] != "$":
        return [f"{value} {_line(command, 1)}"]
    if command.wrappers and " " in first:  # watch 'make test'
        return [" ".join(command.words)]
    if program in wrappers.SHELLS:
        letters, operands = wrappers.shell_arguments(command)
        return [piped_text(before)] if "n" not in letters and ("s" in letters or not operands) else []
    task = " ".join([program, *command.words[1:2]])
    if program in _RUNS_ITS_ARGUMENTS or task in _RUNS_ITS_ARGUMENTS:
        return [word for word, quoted in zip(command.words, command.quoted) if quoted] or [piped_text(before)]
    if program == "start-process":
        words = (word for word in command.arguments if word.lower() not in _START_PROCESS_OPTIONS)
        return [" ".join(words).replace(",", " ")]
    markers = _RUNS_WHAT_FOLLOWS.get(task) or _RUNS_WHAT_FOLLOWS.get(program, "")
    starts = [at + 1 for at, word in enumerate(command.words[:-1]) if word.lower() in markers.split()]
    if program == "find":
        return [_line(command, start) for start in starts]
    return [_what_follows(command, start) for start in starts[:1]]


def _what_follows(command: Command, start: int) -> str:
    """A script in one word, or a command in the remaining ones."""
    words = command.words
    if command.program in ("uv", "poetry"):  # after their global options, where `parse` saw no wrapper
        return (
            f"{command.program} run {_line(command, start)}" if start > 2 and words[1].startswith(("-", "tool")) else ""
        )
    while words[start].startswith("-") and start + 1 < len(words):
        start += 1
    return (
        words[start] if " " in words[start] and not words[start].endswith((".exe", ".cmd")) else _line(command, start)
    )


def _line(command: Command, start: int) -> str:
    """Its words from `start` up to the end of an `-exec`, quoted again."""
    line = []
    for at in range(start, len(command.words)):
        word, quoted = command.words[at], command.quoted[at]
        if word in (";", "+") or (word in _EXEC and command.program == "find"):
            break
        line.append("'" + word.replace("'", "'\\''") + "'" if quoted or " " in word else word)
    return " ".join(line)

"""Which program a command really runs, and on what."""

from __future__ import annotations

from functools import lru_cache

from sprag.calls import vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.calls.parse import Command

_CONTAINERS = ("docker", "docker-compose", "podman", "kubectl")
_GROUPS = ("run", "run-script", "compose", "mod", "tool", "pip")
_SCRIPT_RUNNERS = ("python", "node", "ruby", "php", "perl", "bash", "sh", "zsh", "tsx", "ts-node", "pwsh")


def tool_of(command: Command) -> tuple[str, list[str]]:
    """The program and its arguments, with `python3.12 -m pytest` read as `pytest`."""
    program, arguments = command.program, command.arguments
    if program.startswith(("python", "pip")):
        program = program.rstrip("0123456789.")
    if program in ("python", "py") and "-m" in arguments[:3] and arguments[-1] != "-m":
        at = arguments.index("-m")
        module = arguments[at + 1]
        if module in vocabulary.CHECKERS or module in vocabulary.FORMATTERS or module in vocabulary.READING:
            return module, arguments[at + 2 :]
    if program in ("yarn", "pnpm", "bun", "php") and arguments:
        name = arguments[0].rpartition("/")[2]
        if name in vocabulary.CHECKERS or name in vocabulary.FORMATTERS:
            return name, arguments[1:]
    if program in _CONTAINERS and not {"exec", "run"}.isdisjoint(arguments[:4]):
        for at, word in enumerate(arguments[2:], 2):
            name = word.rpartition("/")[2]
            # A service or an image is often named after its language, as in `exec node npm test`.
            named_twice = arguments[at + 1 : at + 2] and is_tool(arguments[at + 1].rpartition("/")[2])
            if is_tool(name) and not (named_twice and name not in vocabulary.CHECKERS):
                return name, arguments[at + 1 :]
    return program, arguments


def operands(arguments: list[str]) -> list[str]:
    """The words that are not options: `-C dir push origin` gives `push origin`."""
    return [
        word
        for before, word in zip(["", *arguments], arguments)
        if not word.startswith(("-", "+"))
        and not (before in vocabulary.OPTIONS_WITH_A_VALUE and word not in vocabulary.CHECK_TASKS)
    ]


@lru_cache(maxsize=512)
def shape(command: Command) -> str:
    """A command without its particulars: `git push`, `npm run build`, `pytest`."""
    words = [word for word in operands(command.arguments) if word.replace("-", "_").replace(":", "_").isidentifier()]
    depth = command.subcommand_depth
    if depth and words[:1] and words[0] in _GROUPS and command.program not in ("docker", "podman", "go", "cargo"):
        depth += 1
    elif command.program in ("docker", "podman", "go") and words[:1] in (["compose"], ["mod"]):
        depth = 2
    return " ".join([command.program, *words[:depth]])


def script_of(command: Command) -> str:
    """The file or module that an interpreter runs, if it is one."""
    if command.program.rstrip("0123456789.") not in _SCRIPT_RUNNERS:
        return ""
    if not {"-c", "-e", "-"}.isdisjoint(command.arguments[:1]):
        return ""
    return next((word.rpartition("/")[2] for word in command.arguments if not word.startswith("-")), "")


def inline_script(command: Command) -> str:
    """The program text of `python -c …`, `node -e …` or `python - <<EOF`."""
    arguments = command.arguments
    given = (after for before, after in zip(arguments, arguments[1:]) if before in ("-c", "-e"))
    return next(given, command.stdin if arguments in ([], ["-"]) else "")


def is_formatter(command: Command) -> bool:
    """Whether it is there for layout, so that what it writes means the same as before."""
    program, arguments = tool_of(command)
    task = [word for word in operands(arguments) if word != "run"][:1]
    return program in vocabulary.FORMATTERS or (is_tool(program) and task in (["fmt"], ["format"]))


def is_tool(name: str) -> bool:
    return name in vocabulary.CHECKERS or name in vocabulary.TASK_RUNNERS or name in vocabulary.INTERPRETERS

"""Finds the JavaScript Sprag's commands in Claude Code's settings, where they would run beside this one's."""

from collections.abc import Iterator

from sprag.calls.parse import parse
from sprag.host import settings

_PROGRAMS = ("sprag", "sprag-cli", "claude-token-saver")
_FLAGS = ("--hook", "--hook-run", "--statusline")


def still_active(directory: str) -> dict[str, list[str]]:
    """Settings file -> the events, and `statusLine`, that still run it."""
    found = {}
    for path, content in settings.in_force(directory):
        hooks = content.get("hooks")
        places = {**(hooks if isinstance(hooks, dict) else {}), "statusLine": content.get("statusLine")}
        if names := [name for name, entry in places.items() if any(map(_runs_it, _commands(entry)))]:
            found[path] = names
    return found


def _commands(entry: object) -> Iterator[str]:
    if isinstance(entry, list):
        for each in entry:
            yield from _commands(each)
    elif isinstance(entry, dict):
        if isinstance(entry.get("command"), str):
            yield entry["command"]
        yield from _commands(entry.get("hooks"))


def _runs_it(line: str) -> bool:
    """By name, also behind `npx` or as a script that `node` runs."""
    for command in parse(line):
        names = {part.partition("@")[0] for word in command.words[:2] for part in word.replace("\\", "/").split("/")}
        named = command.program.partition("@")[0] in _PROGRAMS or (command.program == "node" and names & {*_PROGRAMS})
        if named and any(flag in command.arguments for flag in _FLAGS):
            return True
    return False

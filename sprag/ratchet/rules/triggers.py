"""Triggers such as `Bash(npm publish*)`: a tool, and a glob for its command, file or address."""

from __future__ import annotations

from sprag.ratchet.rules.rulefile import searchable
from sprag.transcript import tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from sprag.calls.parse import Command

RUN_COMMANDS = tools.SHELL | {"Monitor"}
ON_FILES = tools.EDITING | {"Read", "NotebookRead", "LS"}
# As in permission rules, `Bash(…)` covers Monitor and `Edit(…)` covers Write.
_FAMILIES = ((tools.SHELL, RUN_COMMANDS), (tools.EDITING, tools.EDITING), (tools.DELEGATING, tools.DELEGATING))
_MOST_STARS = 8


def split(trigger: str) -> tuple[str, str]:
    """The tool and the glob. A bare tool name matches all its calls."""
    tool, bracket, rest = trigger.strip().partition("(")
    glob = " ".join(rest.removesuffix(")").split()) if bracket else "*"
    return tool.strip(), glob[:-2] + " *" if glob.endswith(":*") else glob  # `npm test:*`, as in permission rules


def readings(trigger: str) -> list[str]:
    """Its globs. A final `:*` is the host's way to write ` *`, but `rails db:*` also means itself."""
    glob = split(trigger)[1]
    return [glob, glob[:-2] + ":*"] if trigger.rstrip(") ").endswith(":*") else [glob]


def is_valid(trigger: str) -> bool:
    tool, glob = split(trigger)
    closed = "(" not in trigger or trigger.rstrip().endswith(")")
    named = tool.startswith(("mcp__", "*")) or tool[:1].isupper()
    return closed and named and bool(glob) and all(char.isalnum() or char in "_-*" for char in tool)


def glob_matches(glob: str, text: str) -> bool:
    """`*` is the only wildcard, and a final ` *` also matches nothing: `git push *` covers `git push`."""
    if glob.endswith(" *"):
        text += " "
    first, *parts = glob.split("*")
    if not parts:
        return text == glob
    at, end = len(first), len(text) - len(parts[-1])
    if end < at or not text.startswith(first) or not text.endswith(parts[-1]):
        return False
    for part in parts[:-1]:
        at = text.find(part, at, end)
        if at < 0:
            return False
        at += len(part)
    return True


def covers(named: str, tool: str) -> bool:
    """Whether a trigger that names one tool concerns the calls of this one. `mcp__db` is all of that server's."""
    if any(named in names and tool in family for names, family in _FAMILIES):
        return True
    return glob_matches(named, tool) or (named.startswith("mcp__") and glob_matches(f"{named}__*", tool))


def clues(trigger: str) -> list[str]:
    """Words that a call's target must hold to match, so that most calls need no parsing."""
    tool, glob = split(trigger)
    for gap in ("*", '""', "./", "/"):  # PowerShell may write a path with backslashes
        glob = glob.replace(gap, " ")
    words = glob.split() if tool in RUN_COMMANDS else []
    return [word for word in words if not (word[0] == "-" and word[1:].isalpha())]  # `-rf` may be `-f -r`


class Call:
    """A tool call as triggers see it. Its command line is parsed once, and only if a trigger could match."""

    def __init__(self, tool: str, target: str, arguments: dict[str, Any] | None = None, cwd: str = "") -> None:
        self.tool, self.target, self.arguments, self.cwd = tool, target.replace("\0", ""), arguments or {}, cwd
        self.searchable = searchable(target)
        self._commands: list[Command] | None = None
        self._paths: dict[tuple[str, bool], list[str]] = {}

    @classmethod
    def of(cls, tool: str, arguments: dict[str, Any], cwd: str = "") -> Call:
        return cls(tool, tools.target(tool, arguments), arguments, cwd)

    @property
    def commands(self) -> list[Command]:
        """All that it runs, in order."""
        if self._commands is None:
            from sprag.calls import indirect

            self._commands = indirect.everything(self.tool, self.target) if self.tool in RUN_COMMANDS else []
        return self._commands

    def fires(self, on: Sequence[str], unless: Sequence[str] = (), root: str = "") -> bool:
        """Whether one of its commands matches a trigger and none of the exceptions."""
        return any(True for _ in self.matches(on, unless, root))

    def matches(
        self, on: Sequence[str], unless: Sequence[str] = (), root: str = "", launched: bool = False
    ) -> Iterator[int]:
        """The positions in `commands` of those that do; for a tool that runs none, 0 if the call does.

        `root` is explained by `places.of_path`, and `launched` by `spellings.of`.
        """
        globs = [glob for trigger in on if self._concerns(trigger) for glob in readings(trigger)]
        if not globs:
            return
        exceptions = [split(each)[1] if "(" in each and is_valid(each) else each for each in unless]
        if self.tool not in RUN_COMMANDS:
            if self._names(globs, root) and not self._names(exceptions, root):
                yield 0
            return
        for at, command in enumerate(self.commands):
            if self._runs(command, globs, launched) and not self._runs(command, exceptions, launched):
                yield at

    def may_fire(self, on: Sequence[str]) -> bool:
        """A quick test for the many rules that do not apply: false if each trigger names a program that is absent."""
        for trigger in on:
            program = trigger.removeprefix("Bash(").partition(" ")[0]
            if program.lower() in self.searchable or not (program.isalnum() and trigger.startswith("Bash(")):
                return True
        return False

    def only(self, command: Command) -> Call:
        """This call, narrowed to one of its commands."""
        narrowed = Call(self.tool, self.target, self.arguments, self.cwd)
        narrowed._commands = [command]
        return narrowed

    def _concerns(self, trigger: str) -> bool:
        return covers(split(trigger)[0], self.tool) and all(clue.lower() in self.searchable for clue in clues(trigger))

    def _runs(self, command: Command, globs: Sequence[str], launched: bool) -> bool:
        from sprag.ratchet.rules import spellings

        any_case = self.tool == "PowerShell"
        for glob in (map(str.lower, globs) if any_case else globs) if command.words else ():
            # `bash -c *` means the shell itself, whose script has taken its place.
            outer = [command.outer] if command.outer and not glob.startswith("*") else []
            spelled = (text for each in (command, *outer) for text in spellings.of(each, glob, launched, any_case))
            if any(glob_matches(glob, text) for text in spelled):
                return True
        return False

    def _names(self, globs: Sequence[str], root: str) -> bool:
        if not globs or "*" in globs:
            return bool(globs)
        from sprag.ratchet.rules import places

        if "://" in self.target and self.tool not in ON_FILES:
            globs = [glob.lower() if glob.startswith("domain:") else glob for glob in globs]
            return any(glob_matches(glob, text) for glob in globs for text in places.of_address(self.target))
        if self.tool not in ON_FILES and "/" not in self.target:
            texts = [self.target] if self.target else [*map(str, self.arguments.values())]
            return any(glob_matches(glob, text) for glob in globs for text in texts)
        for glob in globs:
            anchored = places.is_anchored(glob)
            if (root, anchored) not in self._paths:
                cwd = self.cwd if self.tool in ON_FILES else ""
                self._paths[root, anchored] = places.of_path(self.target, cwd, root, anchored)
            if any(
                _path_matches(each, text) for each in places.globs(glob, root) for text in self._paths[root, anchored]
            ):
                return True
        return False


def _path_matches(glob: str, path: str) -> bool:
    """`?` and `[a-z]` are wildcards too, but `app/[id]/page.tsx` also means itself."""
    if glob_matches(glob, path):
        return True
    if "?" not in glob and "[" not in glob:
        return False
    from fnmatch import fnmatchcase

    return glob.count("*") < _MOST_STARS and fnmatchcase(path, glob)

"""Triggers such as `Bash(npm publish*)`: a tool, and a glob for its command, file or address."""

from __future__ import annotations

from sprag.transcript import tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from sprag.calls.parse import Command

_FAMILIES = (tools.SHELL, tools.EDITING, tools.DELEGATING)  # as in permission rules, `Edit(…)` covers Write


def split(trigger: str) -> tuple[str, str]:
    """The tool and the glob. A bare tool name matches all its calls."""
    tool, bracket, rest = trigger.strip().partition("(")
    glob = rest.removesuffix(")").strip() if bracket else "*"
    return tool.strip(), glob[:-2] + " *" if glob.endswith(":*") else glob  # `npm test:*`, as in permission rules


def is_valid(trigger: str) -> bool:
    tool, glob = split(trigger)
    closed = "(" not in trigger or trigger.rstrip().endswith(")")
    named = tool.startswith("mcp__") or tool[:1].isupper()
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


def clues(trigger: str) -> list[str]:
    """Words that a call's target must hold to match, so that most calls need no parsing."""
    tool, glob = split(trigger)
    return glob.replace("*", " ").replace('""', " ").split() if tool in tools.SHELL else []


class _Spelling:
    """One way to write a command. A glob that starts with `*` could match any quoted word, so it is shown none."""

    def __init__(self, with_quoted_words: str, without_them: str) -> None:
        self._with, self._without = with_quoted_words, without_them

    def matches(self, glob: str) -> bool:
        return glob_matches(glob, self._without if glob.startswith("*") else self._with)


class Call:
    """A tool call as triggers see it. Its command line is parsed once, and only if a trigger could match."""

    def __init__(self, tool: str, target: str) -> None:
        self.tool, self.target = tool, target
        self._commands: list[list[_Spelling]] | None = None

    def fires(self, on: Sequence[str], unless: Sequence[str] = ()) -> bool:
        """Whether one of its commands matches a trigger and none of the exceptions."""
        globs = [glob for trigger in on if (glob := self._glob_of(trigger))]
        if not globs:
            return False
        exceptions = [split(each)[1] if "(" in each and is_valid(each) else each for each in unless]
        return any(_any_match(globs, each) and not _any_match(exceptions, each) for each in self._spellings())

    def may_fire(self, on: Sequence[str]) -> bool:
        """A quick test for the many rules that do not apply: false if each trigger names a program that is absent."""
        for trigger in on:
            program = trigger.removeprefix("Bash(").partition(" ")[0]
            if program in self.target or not (program.isalnum() and trigger.startswith("Bash(")):
                return True
        return False

    def only(self, command: Command) -> Call:
        """This call, narrowed to one of its commands."""
        narrowed = Call(self.tool, self.target)
        narrowed._commands = [_spellings(command)]
        return narrowed

    def _glob_of(self, trigger: str) -> str:
        """Its glob, or nothing if the trigger is for another tool or needs a word that the call lacks."""
        tool, glob = split(trigger)
        if not glob_matches(tool, self.tool) and not any({tool, self.tool} <= family for family in _FAMILIES):
            return ""
        return glob if all(clue in self.target for clue in clues(trigger)) else ""

    def _spellings(self) -> list[list[_Spelling]]:
        if self._commands is None:
            if self.tool in tools.SHELL:
                from sprag.calls.parse import parse

                self._commands = [_spellings(command) for command in parse(self.target) if command.words]
            else:
                self._commands = [[_Spelling(each, each) for each in _place_spellings(self.target)]]
        return self._commands


def _any_match(globs: Sequence[str], spellings: list[_Spelling]) -> bool:
    return any(spelling.matches(glob) for glob in globs for spelling in spellings)


def _spellings(command: Command) -> list[_Spelling]:
    """The ways to write one command: with its path, wrappers or variables, or none. Quoted sentences are left out."""
    pairs = list(zip(command.words, command.quoted))[1:]
    lenient = ['""' if quoted and len(word.split()) != 1 else word for word, quoted in pairs]
    strict = ['""' if quoted else word for word, quoted in pairs]
    fronts = [command.program, command.words[0]]
    fronts += [" ".join([*command.wrappers[at:], command.program]) for at in range(len(command.wrappers))]
    fronts += [f"{variable.split()[0]} {command.program}" for variable in command.env]
    starts = [(front, 0) for front in dict.fromkeys(fronts)]
    if command.program.startswith("python") and lenient[:1] == ["-m"] and len(lenient) > 1:
        starts.append((lenient[1], 2))
    elif command.subcommand_depth and lenient and lenient[0].startswith(("-", "+")):  # git -C x push
        from sprag.calls import programs

        starts += [(command.program, lenient.index(word)) for word in programs.operands(lenient)[:1]]
    return [_Spelling(" ".join([front, *lenient[at:]]), " ".join([front, *strict[at:]])) for front, at in starts]


def _place_spellings(target: str) -> list[str]:
    """A path from each of its folders on, so that `src/*.py` matches; an address also as `domain:HOST`."""
    if "://" in target:
        rest = target.partition("://")[2]
        return [target, rest, f"domain:{rest.partition('/')[0]}"]
    parts = target.replace("\\", "/").split("/")[-40:]
    return [target, *(start + "/".join(parts[at:]) for at in range(len(parts)) for start in ("", "./"))]

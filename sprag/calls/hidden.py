"""A failure behind a pipe, `;` or `||`: the call exited 0, but its output holds a diagnostic of one of its commands."""

from __future__ import annotations

from sprag import datafile
from sprag.calls import diagnostics, failures, kinds, programs, results, vocabulary
from sprag.calls.parse import Command, parse

_PATTERNS = datafile.Patterns(__file__, "hidden")
_RELAYS = "cat grep rg sed head tail awk jq less strings curl wget ssh journalctl dmesg".split()
_SHOW_NAMES = ("ls", "pwd", "which", "wc", "date", "git status", "git branch")
_EXPLAINING_LINES = 4  # after a diagnostic: its usage line, its hint
_SHORT = 3  # lines, in which any sound of trouble counts
_BRIEF = 8  # lines, in which a familiar cause counts
_TROUBLE = (*vocabulary.TROUBLE, *"no matches found|is a directory|unrecogni|unexpected|no go files|(http 4".split("|"))
_QUOTES = {ord(mark): " " for mark in "'\"`:"}


def error_in(command_line: str, output: str) -> str:
    """The diagnostic, in the form of a failed call's error; empty if it went well. `output` is the store's excerpt."""
    commands = [command for command in parse(command_line) if command.words]
    if not any(command.joiner in ("|", ";", "||") or command.nested for command in commands[:-1]):
        return ""
    lines = output.split("\n")
    sources = [each for before, each in zip([None, *commands], commands) if not before or before.joiner != "|"]
    sources = [each for each in sources if kinds.of_program(each) != kinds.NEUTRAL]
    own = [at for at, line in enumerate(lines) if _is_own(line, at, commands, sources)]
    runs = any(kinds.of_program(each) != kinds.LOOKUP for each in sources)
    if runs and not any(map(_shows_text, sources)) and (own or _tells_of_failure(lines, output)):
        checks = any(kinds.of_program(each) == kinds.CHECK for each in sources)
        if not (checks and results.summary_in(output)) or results.reports_failed_tests(output):
            return failures.HIDDEN + output
        own = [at for at in own if not _PATTERNS["labelled"].match(lines[at])]  # passing tests log errors too
    return failures.HIDDEN + "\n".join(lines[own[0] : own[0] + 1 + _EXPLAINING_LINES]) if own else ""


def _relays(command: Command) -> bool:
    """Whether even its first line may be someone else's."""
    return command.program in _RELAYS or "logs" in command.words


def _shows_text(command: Command) -> bool:
    shape = programs.shape(command)
    reads = kinds.of_program(command) == kinds.LOOKUP and shape not in _SHOW_NAMES
    return reads or _relays(command) or shape.startswith("gh api")


def _is_own(line: str, at: int, commands: list[Command], sources: list[Command]) -> bool:
    """Whether the shell or one of the programs says this about the command line, so that it is not a file's text."""
    signed = ":" in line and _PATTERNS["signed"].match(line)
    if not (signed or _PATTERNS["labelled"].match(line)) or not vocabulary.holds(line.lower(), _TROUBLE):
        return False
    if signed and signed[1] in {command.program for command in commands}:
        return True
    named = set(line.translate(_QUOTES).split())
    given = {word.partition("=")[0] if "*" not in word else word for each in commands for word in each.words}
    given.update(target for each in commands for _, target in each.redirects)
    if _PATTERNS["by-the-shell"].match(line):
        return any(word in line.partition(":")[2] for word in given if len(word) > 1)
    first_speaks = at == 0 and bool(sources) and not _relays(sources[0])
    if not _PATTERNS["labelled"].match(line):
        return first_speaks and sources[0].program in named  # by a program that stands in for it
    return first_speaks or any(word in named for word in given if word.startswith("-") or "/" in word)


def _tells_of_failure(lines: list[str], output: str) -> bool:
    if any(_PATTERNS["labelled"].match(line) or _PATTERNS.found("thrown", line) for line in lines):
        return True
    known = len(lines) <= _BRIEF and diagnostics.known_cause(diagnostics.telling_lines(output))
    if known and (known[0].name in ("no-module", "toolchain") or vocabulary.holds(known[2].lower(), _TROUBLE)):
        return True
    return len(lines) <= _SHORT and vocabulary.holds(output.lower(), _TROUBLE) and "0 " not in output

"""One failed call with what surrounds it, and the shapes in which the kinds of cause answer."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from sprag.calls import causes, diagnostics, failures, programs, vocabulary
from sprag.calls.parse import Command, parse
from sprag.ratchet.repeats import places, queries
from sprag.ratchet.repeats.lessons.words import WORDINGS, found_in
from sprag.transcript import tools
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Callable, Iterable, Sequence

    from sprag.ratchet.repeats.fixes import Fix

_WINDOW = 20  # calls; later ones are other work
_SOON = 6  # calls within which an agent reacts to a failure
_LINES_READ = 2000
# A link may start with one of these.
ANY_NAME = "*"  # the errors differ only in names, and the remedy does not depend on them
PART_OF = "<"  # it names another lesson, and holds only if some failure has that


class Case:
    """Without `db`, or before the index has the call, nothing is known of what came next."""

    def __init__(self, call: queries.FailedCall, db: sqlite3.Connection | None = None) -> None:
        self.call, self.db = call, db
        self.tool, self.target, self.error = call.tool, call.target, call.error
        self.lowered = call.error.lower()
        self.failure = failures.classify(call.tool, call.target, call.error, call.denial)
        self.signature = self.failure.signature  # as the rules of release 0.1.0 know it
        if self.failure.command and not self.failure.cause:
            self._read_more_wordings()
        self.place = places.Place(call.project, call.start, call.cwd)

    def _read_more_wordings(self) -> None:
        failure = self.failure
        for section in WORDINGS:
            phrase, line = found_in(section, self.error, self.lowered)
            if line and re.search(section.get("call", ""), f"{self.tool} {self.target}"):
                failure.kind, failure.cause = failures.MISTAKE, section["cause"]
                failure.line, failure.phrase = line, phrase
                failure.signature = f"{failure.cause} {diagnostics.essence(line)}"
                failure.local = any(each.local for each in causes.CAUSES if each.name == failure.cause)
                return

    @cached_property
    def commands(self) -> list[Command]:
        return [each for each in parse(self.target) if each.words] if self.tool in tools.SHELL else []

    @cached_property
    def lines(self) -> list[str]:
        """The error without the host's frame."""
        text = self.error.replace("<tool_use_error>", "").replace("</tool_use_error>", "")
        return [line.strip() for line in text.split("\n") if line.strip() and not line.startswith("Exit code")]

    @cached_property
    def following(self) -> list[queries.NextCall]:
        return queries.calls_after(self.db, self.call.id, _WINDOW) if self.db else []

    @property
    def soon(self) -> list[queries.NextCall]:
        """The agent's reaction: its next few calls for the same request."""
        return [call for call in self.following[:_SOON] if not call.later]

    @cached_property
    def fix(self) -> Fix | None:
        if not self.following:
            return None
        from sprag.ratchet.repeats import fixes

        following = (call._replace(error="") if self._is_past_it(call) else call for call in self.following)
        return fixes.find(self.tool, self.target, self.failure, following)

    def _is_past_it(self, call: queries.NextCall) -> bool:
        """Whether a check that could not even start has now run, although it found faults in the code."""
        if not (call.error and self.failure.cause) or self.failure.kind != failures.MISTAKE:
            return False
        other = failures.classify(call.tool, call.target, call.error)
        return other.kind == failures.RED and not other.cause

    @property
    def is_settled(self) -> bool:
        """Whether calls to come can no longer change what was found."""
        return "following" not in vars(self) or len(self.following) == _WINDOW

    def last_opened(self, path: str) -> float:
        """When the project's sessions last read or wrote that file, or one in that folder; 0 if they never have."""
        opened = queries.files_opened(self.db, self.call.project) if self.db else {}
        inside = f"/{path}/"
        return max((time for file, time in opened.items() if inside in f"{file}/"), default=0)

    def times_run_since(self, start: str) -> int:
        """How often a command that starts with those words has gone well in the project since."""
        lines = queries.commands_since(self.db, self.call, start.partition(" ")[0], _LINES_READ) if self.db else []
        commands = (each for line in lines if all(word in line for word in start.split()) for each in parse(line))
        return sum(f"{' '.join(each.words)} ".startswith(f"{start} ") for each in commands)


class Wording(NamedTuple):
    """The rule is `problem → remedy`. Without a remedy it is not ready."""

    what: str  # names the call that fails
    problem: str
    remedy: str
    on: Sequence[str] = ()
    unless: Sequence[str] = ()
    of_machine: bool = False  # it holds in every repository
    fix: str = ""  # the command that worked
    of_project: bool = False  # it holds in one repository, in however many the failure was seen


class Lesson(NamedTuple):
    """Failures with the same `key`, or with one of `links` in common, have one cause.

    Keys are stored in users' rule files, as digests: a key that changes no longer matches their rules.
    """

    case: Case
    word: Callable[[list[Lesson]], Wording]  # given lessons of its kind, the latest first
    key: str
    needs: int | None  # the sessions that it takes to make a candidate; None if it only adds to others' evidence
    local: bool = False  # the key means the same only within one project
    subject: str = ""  # what was wrong
    answer: str = ""  # what was right
    line: str = ""  # the diagnosis, where `failures.classify` has no better one
    command: Command | None = None
    links: Sequence[str] = ()


def call_name(command: Command) -> str:
    """Its shape with its script, or with what looks like a subcommand of a program that is not known to have any."""
    shape, first = programs.shape(command), "".join(command.arguments[:1])
    plain = command.program in vocabulary.LOOKUPS or command.program in vocabulary.TAKE_A_NAME or " " in shape
    subcommand = first if first.isalpha() and first.islower() and not plain else ""
    return f"{shape} {programs.script_of(command) or subcommand}".strip()


def commonest(values: Iterable[str], most: int = 1, at_least: int = 1) -> list[str]:
    """Of those that are not empty. Among equals the earlier wins."""
    return [value for value, count in Counter(filter(None, values)).most_common(most) if count >= at_least]


def agreed(values: Iterable[str], at_least: int = 1) -> str:
    return "".join(commonest(values, 1, at_least))

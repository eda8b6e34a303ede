"""A session as delegation sees it: requests made of steps, and what each step left in the context."""

from __future__ import annotations

import sqlite3
from functools import cached_property, lru_cache

from sprag.calls import failures, kinds, results
from sprag.pricing import CHARS_PER_TOKEN, cache
from sprag.pricing.prices import TOKEN_FIELDS
from sprag.routing import judge, queries
from sprag.routing.stretches import is_denial
from sprag.transcript import tools
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BILL_COLUMNS = ("time", "model", "modifiers", "context", *TOKEN_FIELDS, "searches")  # all that a price depends on
_DENSEST_CHARS_PER_TOKEN = 2
_CALL_FRAME_TOKENS = 50

_kind = lru_cache(maxsize=4096)(kinds.of_call)
_judge = lru_cache(maxsize=1024)(judge.judge)


class Call(NamedTuple):
    id: str
    time: float
    tool: str
    target: str
    kind: str
    result_chars: int
    denial: str | None
    error: str | None

    @property
    def failure(self) -> str:
        """Its kind; empty if the call went well or only found failing tests."""
        if self.error is None or (self.error.startswith("Exit code") and results.reports_failed_tests(self.error)):
            return ""
        return failures.classify(self.tool, self.target, self.error, self.denial).kind


class Step:
    """One response and its tool calls."""

    def __init__(self, row: sqlite3.Row, calls: list[Call]) -> None:
        self.row: Any = row  # once unpacked, a dict of `BILL_COLUMNS`
        self.calls = calls
        self.time: float = row["time"]
        self.context: int = row["context"]
        self.output: int = row["output"] if row["final"] else max(row["output"], row["chars"] // CHARS_PER_TOKEN)
        # Tokens that its output and results added to the context.
        self.material: int = self.output + sum(call.result_chars for call in calls) // CHARS_PER_TOKEN
        self.since: str = row["key"]  # names its context: the first response after the latest compaction
        self.ttl = "5m"  # of the latest write to the cache
        self.rewrote = False  # the conversation was not in the cache
        # The next response first takes that material in. These count the later ones that paid for it again.
        self.reads = self.rewrites = 0

    def bill(self) -> list[Any]:
        return [self.row[column] for column in BILL_COLUMNS]

    def packed(self) -> list[object]:
        row = self.bill()
        return [
            row,
            self.calls,
            self.output,
            self.material,
            self.since,
            self.ttl,
            self.rewrote,
            self.reads,
            self.rewrites,
        ]

    @classmethod
    def unpacked(cls, packed: list[Any]) -> Step:
        step = cls.__new__(cls)
        row, calls, step.output, step.material, step.since, step.ttl, step.rewrote, step.reads, step.rewrites = packed
        step.row, step.calls = dict(zip(BILL_COLUMNS, row)), list(map(Call._make, calls))
        step.time, step.context = step.row["time"], step.row["context"]
        return step


class Place(NamedTuple):
    """Where in a thread some work lies."""

    model: str
    since: str
    context: int
    ttl: str
    reads: int
    rewrites: int

    @classmethod
    def of(cls, first: Step, last: Step) -> Place:
        """For work that begins at `first` and whose material is complete after `last`."""
        return cls(first.row["model"], first.since, first.context, first.ttl, last.reads, last.rewrites)


class Episode:
    """A request and the main thread's steps until the next one."""

    steps: list[Step]

    def __init__(self, row: sqlite3.Row, project: str) -> None:
        self.id: str = row["id"]
        self.session: str = row["session"]
        self.time: float = row["time"]
        self.prompt: str = row["prompt"]  # an excerpt
        self.prompt_chars: int = row["prompt_chars"]
        self.project = project

    @cached_property
    def calls(self) -> list[Call]:
        return [call for step in self.steps for call in step.calls]

    @cached_property
    def output(self) -> int:
        return sum(step.output for step in self.steps)

    @cached_property
    def kinds_by_step(self) -> list[list[str]]:
        return [[call.kind for call in step.calls] for step in self.steps]

    @cached_property
    def call_kinds(self) -> list[str]:
        return [kind for done in self.kinds_by_step for kind in done]

    @cached_property
    def verdict(self) -> judge.Verdict:
        return _judge(self.prompt)

    @cached_property
    def last_edits(self) -> dict[str, float]:
        """When it last edited each file."""
        return dict(sorted((call.target, call.time) for call in self.calls if call.kind == kinds.EDIT))

    @cached_property
    def mistakes(self) -> list[str]:
        """Calls, by id. Not a red test, a probe, a refusal or a slip in a tool's protocol."""
        return [call.id for call in self.calls if call.failure == failures.MISTAKE]


class Session:
    def __init__(self, db: sqlite3.Connection, row: sqlite3.Row, subagents: bool = True) -> None:
        self.id: str = row["id"]
        self.project: str = row["project"]
        self.marks = queries.of_session(db, "mark", self.id)
        calls: dict[str, list[Call]] = {}
        for found in queries.of_session(db, "call", self.id):
            if subagents or not found["agent"]:
                calls.setdefault(found["response"], []).append(_call(found))
        self.threads: dict[str, list[Step]] = {"": []}  # by agent
        self.bills: dict[str, list[sqlite3.Row]] = {}  # by agent, side calls included
        for response in queries.of_session(db, "response", self.id):
            self.bills.setdefault(response["agent"], []).append(response)
            if response["kind"] == "turn" and (subagents or not response["agent"]):
                self.threads.setdefault(response["agent"], []).append(Step(response, calls.get(response["key"], [])))
        for agent, steps in self.threads.items():
            compactions = [
                mark["time"] for mark in self.marks if (mark["kind"], mark["agent"]) == ("compaction", agent)
            ]
            _link(steps, compactions)
        by_episode: dict[str, list[Step]] = {}
        for step in self.threads[""]:
            by_episode.setdefault(step.row["episode"], []).append(step)
        self.episodes = {
            found["id"]: Episode(found, self.project)
            for found in queries.of_session(db, "episode", self.id)
            if found["id"] in by_episode
        }
        for id, episode in self.episodes.items():
            episode.steps = by_episode[id]


def _call(row: sqlite3.Row) -> Call:
    tool, target = row["tool"], row["target"]
    outcome = (row["result_chars"] or 0, row["denial"], row["error"])
    denied = row["denial"] or (row["error"] and is_denial(row["error"]))
    kind = kinds.NEUTRAL if denied and tool not in tools.DELEGATING else _kind(tool, target)
    return Call(row["id"], row["time"], tool, target, kind, *outcome)


def _link(steps: list[Step], compactions: list[float]) -> None:
    """Fill in what only a step's neighbours can tell."""
    ttl = "5m"
    for step in steps:
        step.ttl = ttl = cache.ttl_of(step.row) or ttl
    linked = []
    for step, following in zip(steps, steps[1:]):
        if cache.was_reset(step.row, following.row, compactions):
            continue
        linked.append((step, following))
        following.since = step.since
        following.rewrote = cache.was_lost(step.row, following.row) or cache.is_off(step.row, following.row)
        if step.calls and following.context > step.context:
            # The growth is exact, but may include text that the host added.
            most = sum(call.result_chars // _DENSEST_CHARS_PER_TOKEN + _CALL_FRAME_TOKENS for call in step.calls)
            step.material = min(following.context - step.context, step.output + most)
    for (step, following), (later, last) in zip(reversed(linked[:-1]), reversed(linked)):
        if later is following:
            step.reads, step.rewrites = following.reads + (not last.rewrote), following.rewrites + last.rewrote

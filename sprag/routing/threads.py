"""A session as delegation sees it: requests made of steps, and what each step left in the context."""

from __future__ import annotations

import sqlite3
from functools import cached_property, lru_cache

from sprag.calls import failures, kinds, results
from sprag.pricing import CHARS_PER_TOKEN, cache
from sprag.routing import judge, queries
from sprag.routing.stretches import is_denial
from sprag.transcript import tools
from sprag.typed import NamedTuple

_DENSEST_CHARS_PER_TOKEN = 2
_CALL_FRAME_TOKENS = 50

_kind = lru_cache(maxsize=4096)(kinds.of_call)
_judge = lru_cache(maxsize=1024)(judge.judge)


class Call:
    __slots__ = ("_kind", "denial", "error", "id", "result_chars", "target", "time", "tool")

    def __init__(
        self, id: str, time: float, tool: str, target: str, result_chars: int, denial: str | None, error: str | None
    ) -> None:
        self.id, self.time, self.tool, self.target = id, time, tool, target
        self.result_chars, self.denial, self.error = result_chars, denial, error
        self._kind = ""

    @property
    def kind(self) -> str:
        if not self._kind:
            denied = (self.denial or (self.error and is_denial(self.error))) and self.tool not in tools.DELEGATING
            self._kind = kinds.NEUTRAL if denied else _kind(self.tool, self.target)
        return self._kind

    @property
    def is_mistake(self) -> bool:
        """Not a red test, a probe, a refusal or a slip in a tool's protocol."""
        return self.failed_as(failures.MISTAKE)

    def failed_as(self, *any_of: str) -> bool:
        """Whether its failure is of one of these kinds. To find failing tests is of none."""
        if self.error is None or failures.classify(self.tool, self.target, self.error, self.denial).kind not in any_of:
            return False
        return not (self.error.startswith("Exit code") and results.reports_failed_tests(self.error))


class Step:
    """One response and its tool calls."""

    def __init__(self, row: sqlite3.Row, calls: list[Call]) -> None:
        self.row = row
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

    @property
    def kinds(self) -> list[str]:
        return [call.kind for call in self.calls]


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


class Work(NamedTuple):
    steps: float  # responses that call tools
    calls: float
    output: float
    material: float  # their output and results together

    @classmethod
    def of(cls, steps: list[Step]) -> Work:
        working = [step for step in steps if step.calls]
        calls, output = sum(len(step.calls) for step in working), sum(step.output for step in working)
        return cls(len(working), calls, output, sum(step.material for step in working))


class Conduct(NamedTuple):
    """What a request's calls came to."""

    steps: int
    calls: int
    edits: int
    changes: int  # the edits among them
    beyond_reach: bool  # it delegated, or needed the user, the web or an MCP server
    is_chain: bool  # it edited a file, or acted after seeing what an earlier call returned

    @classmethod
    def of(cls, kinds_by_step: list[list[str]]) -> Conduct:
        done = [kind for batch in kinds_by_step for kind in batch]
        edits, beyond_reach = done.count(kinds.EDIT), kinds.DELEGATE in done or kinds.OUT_OF_REACH in done
        working = [batch for batch in kinds_by_step if set(batch) - {kinds.NEUTRAL}]
        is_chain = edits > 0 or any(kinds.CHANGE in batch for batch in working[1:])
        changes = edits + done.count(kinds.CHANGE)
        return cls(len(kinds_by_step), len(done), edits, changes, beyond_reach, is_chain)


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
    def work(self) -> Work:
        return Work.of(self.steps)

    @cached_property
    def place(self) -> Place:
        last = next((step for step in reversed(self.steps) if step.calls), self.steps[-1])
        return Place.of(self.steps[0], last)

    @cached_property
    def conduct(self) -> Conduct:
        return Conduct.of([step.kinds for step in self.steps])

    @cached_property
    def verdict(self) -> judge.Verdict:
        return _judge(self.prompt)

    @cached_property
    def last_edits(self) -> dict[str, float]:
        """When it last edited each file."""
        return dict(sorted((call.target, call.time) for call in self.calls if call.kind == kinds.EDIT))

    @cached_property
    def mistakes(self) -> int:
        return sum(call.is_mistake for call in self.calls)


class Session:
    def __init__(self, db: sqlite3.Connection, id: str, project: str, subagents: bool = True) -> None:
        self.id, self.project = id, project
        self.marks = queries.of_session(db, "mark", id)
        calls: dict[str, list[Call]] = {}
        for found in queries.calls(db, id, subagents):
            calls.setdefault(found[0], []).append(Call(*found[1:]))
        self.threads: dict[str, list[Step]] = {"": []}  # by agent
        self.bills: dict[str, list[sqlite3.Row]] = {}  # by agent, side calls included
        for response in queries.responses(db, id, subagents):
            self.bills.setdefault(agent := response["agent"], []).append(response)
            if response["kind"] == "turn":
                self.threads.setdefault(agent, []).append(Step(response, calls.get(response["key"], [])))
        compactions = [mark for mark in self.marks if mark["kind"] == "compaction"]
        for agent, steps in self.threads.items():
            _link(steps, [mark["time"] for mark in compactions if mark["agent"] == agent])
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


def _link(steps: list[Step], compacted: list[float]) -> None:
    """Fill in what only a step's neighbours can tell."""
    ttl = "5m"
    for step in steps:
        step.ttl = ttl = cache.ttl_of(step.row) or ttl
    linked = []
    for step, following in zip(steps, steps[1:]):
        if cache.was_reset(step.row, following.row, compacted):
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

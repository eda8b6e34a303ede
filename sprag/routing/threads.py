"""A session as delegation sees it: requests made of steps, and what each step left in the context."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from functools import cached_property, lru_cache

from sprag.calls import kinds
from sprag.pricing import CHARS_PER_TOKEN, cache
from sprag.routing import judge, queries
from sprag.routing.stretches import is_denial
from sprag.store.queries import Window
from sprag.transcript import tools
from sprag.typed import NamedTuple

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


class Step:
    """One response and its tool calls."""

    def __init__(self, row: sqlite3.Row, calls: list[Call]) -> None:
        self.row, self.calls = row, calls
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


class Episode:
    """A request and the main thread's steps until the next one."""

    def __init__(self, row: sqlite3.Row, project: str, steps: list[Step]) -> None:
        self.id: str = row["id"]
        self.time: float = row["time"]
        self.prompt: str = row["prompt"]  # an excerpt
        self.prompt_chars: int = row["prompt_chars"]
        self.project, self.steps = project, steps
        self.calls = [call for step in steps for call in step.calls]
        self.output = sum(step.output for step in steps)

    @cached_property
    def verdict(self) -> judge.Verdict:
        return _judge(self.prompt)


class Session:
    def __init__(self, db: sqlite3.Connection, row: sqlite3.Row) -> None:
        self.id: str = row["id"]
        self.project: str = row["project"]
        self.marks = queries.of_session(db, "mark", self.id)
        calls: dict[str, list[Call]] = {}
        for found in queries.of_session(db, "call", self.id):
            calls.setdefault(found["response"], []).append(_call(found))
        self.threads: dict[str, list[Step]] = {"": []}  # by agent
        self.bills: dict[str, list[sqlite3.Row]] = {}  # by agent, side calls included
        for response in queries.of_session(db, "response", self.id):
            self.bills.setdefault(response["agent"], []).append(response)
            if response["kind"] == "turn":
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
            found["id"]: Episode(found, self.project, by_episode[found["id"]])
            for found in queries.of_session(db, "episode", self.id)
            if found["id"] in by_episode
        }


def episodes(db: sqlite3.Connection, window: Window) -> Iterator[Episode]:
    for row in queries.sessions_with_requests(db, window):
        for episode in Session(db, row).episodes.values():
            if window.since <= episode.time < window.until:
                yield episode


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

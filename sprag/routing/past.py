"""The requests of a period, from what is kept about each session. Most are judged without unpacking their steps."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from functools import cached_property, partial

from sprag.routing import backtest, judge, queries
from sprag.routing.backtest import Stretch
from sprag.routing.threads import Episode, Session, Step
from sprag.store import derived
from sprag.store.queries import Window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Request(Episode):
    def __init__(self, row: sqlite3.Row, project: str, packed: list[Any]) -> None:
        super().__init__(row, project)
        verdict, self.output, self.kinds_by_step, self.mistakes, stretches, self._steps = packed
        self.verdict = judge.Verdict(*verdict)
        self.stretches = [Stretch(self, *each) for each in stretches]

    @cached_property
    def steps(self) -> list[Step]:  # type: ignore[override]
        return list(map(Step.unpacked, json.loads(self._steps)))


def requests(db: sqlite3.Connection, window: Window) -> Iterator[Request]:
    for session in queries.sessions_with_requests(db, window):
        packed = derived.kept(db, session["id"], "requests", partial(_of_session, db, session))
        for row in queries.of_session(db, "episode", session["id"]):
            if row["id"] in packed and window.since <= row["time"] < window.until:
                yield Request(row, session["project"], packed[row["id"]])


def _of_session(db: sqlite3.Connection, session: sqlite3.Row) -> dict[str, list[object]]:
    return {id: _packed(episode) for id, episode in Session(db, session, subagents=False).episodes.items()}


def _packed(episode: Episode) -> list[object]:
    verdict = episode.verdict
    return [
        (verdict.tier, verdict.category, verdict.reason.removeprefix("judge.")),
        episode.output,
        episode.kinds_by_step,
        episode.mistakes,
        [stretch[1:] for stretch in backtest.stretches(episode)],
        json.dumps([step.packed() for step in episode.steps], separators=(",", ":")),
    ]

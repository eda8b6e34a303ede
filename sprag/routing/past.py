"""The requests of a period, from what is kept about each session. Few need their steps read again."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from functools import cached_property, partial

from sprag.pricing.prices import Prices
from sprag.routing import backtest, judge, queries
from sprag.routing.backtest import Stretch
from sprag.routing.threads import Conduct, Episode, Place, Session, Step, Work
from sprag.store import derived
from sprag.store.queries import Window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Request(Episode):
    def __init__(self, db: sqlite3.Connection, row: sqlite3.Row, project: str, packed: list[Any]) -> None:
        super().__init__(row, project)
        self._db = db
        verdict, self.output, conduct, work, place, stretches = packed
        self.verdict, self.conduct = judge.Verdict(*verdict), Conduct._make(conduct)
        self.work, self.place = Work._make(work), Place._make(place)
        self.stretches = [Stretch(self, *each) for each in stretches]

    @cached_property
    def steps(self) -> list[Step]:  # type: ignore[override]
        return Session(self._db, self.session, self.project, subagents=False).episodes[self.id].steps


def requests(db: sqlite3.Connection, prices: Prices, window: Window) -> Iterator[Request]:
    sessions, priced_by = queries.sessions_with_requests(db, window), prices.digest()
    wanted = [
        derived.Wanted(id, "requests", partial(_of_session, id, project, prices), priced_by) for id, project in sessions
    ]
    for (id, project), packed in zip(sessions, derived.kept(db, wanted)):
        for row in queries.of_session(db, "episode", id):
            if row["id"] in packed and window.since <= row["time"] < window.until:
                yield Request(db, row, project, packed[row["id"]])


def _of_session(id: str, project: str, prices: Prices, db: sqlite3.Connection) -> dict[str, list[object]]:
    episodes = Session(db, id, project, subagents=False).episodes
    return {episode.id: _packed(episode, prices) for episode in episodes.values()}


def _packed(episode: Episode, prices: Prices) -> list[object]:
    verdict = episode.verdict
    return [
        (verdict.tier, verdict.category, verdict.reason.removeprefix("judge.")),
        episode.output,
        episode.conduct,
        episode.work,
        episode.place,
        [stretch[1:] for stretch in backtest.stretches(episode, prices)],
    ]

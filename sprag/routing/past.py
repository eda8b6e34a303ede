"""The requests of a period, from what is kept about each session. Few need their prompt or steps read again."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from functools import cache, cached_property, partial

from sprag.pricing.prices import Prices
from sprag.routing import backtest, judge, queries, routes, tiers
from sprag.routing.backtest import Stretch
from sprag.routing.threads import Conduct, Episode, Place, Session, Step, Work
from sprag.store import derived
from sprag.store.queries import Window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_verdict = cache(judge.Verdict)  # equal ones are one object, and so can be counted


class Request(Episode):
    def __init__(self, db: sqlite3.Connection, session: str, project: str, packed: list[Any]) -> None:
        self._db, self.session, self.project = db, session, project
        self.id, self.time, self.prompt_chars, self.output, self.mistakes, verdict, conduct, *self._sizes = packed
        self.verdict, self.conduct = _verdict(*verdict), Conduct._make(conduct)

    @property
    def work(self) -> Work:
        return Work._make(self._sizes[0])

    @property
    def place(self) -> Place:
        return Place._make(self._sizes[1])

    @property
    def stretches(self) -> list[Stretch]:
        """Those that could have left the main model."""
        return [Stretch(self, *each) for each in self._sizes[2]]

    @cached_property
    def prompt(self) -> str:  # type: ignore[override]
        return queries.prompt(self._db, self.id)

    @cached_property
    def steps(self) -> list[Step]:  # type: ignore[override]
        return Session(self._db, self.session, self.project, subagents=False).episodes[self.id].steps


class Requests:
    """Session by session. Each pass reads them anew, so that a long history is never in memory as a whole."""

    def __init__(self, db: sqlite3.Connection, prices: Prices, window: Window) -> None:
        self._db, self._prices, self._window = db, prices, window

    def __iter__(self) -> Iterator[Request]:
        db, window, priced_by = self._db, self._window, self._prices.digest()
        sessions = queries.sessions_with_requests(db, window)
        wanted = [
            derived.Wanted(id, "requests", partial(_of_session, id, project, self._prices), priced_by)
            for id, project in sessions
        ]
        for (id, project), own in zip(sessions, derived.kept(db, wanted)):
            for packed in own:
                if window.since <= (request := Request(db, id, project, packed)).time < window.until:
                    yield request


def _of_session(id: str, project: str, prices: Prices, db: sqlite3.Connection) -> list[list[object]]:
    return [_packed(episode, prices) for episode in Session(db, id, project, subagents=False).episodes.values()]


def _packed(episode: Episode, prices: Prices) -> list[object]:
    verdict = episode.verdict
    return [
        episode.id,
        episode.time,
        episode.prompt_chars,
        episode.output,
        0 if tiers.is_beyond_any(episode.conduct) else episode.mistakes,  # slow to count, and then never asked for
        (verdict.tier, verdict.category, verdict.reason.removeprefix("judge.")),
        episode.conduct,
        episode.work,
        episode.place,
        [] if routes.keeps_lookups(verdict) else [stretch[1:] for stretch in backtest.stretches(episode, prices)],
    ]

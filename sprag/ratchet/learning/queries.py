"""The store's messages, proposals and citations."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Sequence

from sprag.store import database
from sprag.store.queries import Window, within
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WORDED = "worded:{}"  # the name of a proposal that words the failure with that number

_COPIES = """SELECT message.id, message.session, project, message.time, text, shortened,
        coalesce(tool || ' ' || target, '') FROM message
    JOIN session ON session.id = message.session LEFT JOIN call ON call.id = message.id AND error IS NOT NULL
    WHERE text != '' """


class Copy(NamedTuple):
    """One time that a message stands in a transcript."""

    id: str
    session: str
    project: str
    time: float
    text: str
    shortened: bool
    rejected: str  # the call, if the words were typed into its rejection


class Proposal(NamedTuple):
    """A row of the table `proposal`, whose migration describes the columns."""

    name: str
    number: int
    project: str
    text: str
    details: dict[str, Any]
    replaces: str = ""
    written: str = ""
    cited: Sequence[Copy] = ()  # oldest first
    dismissed: bool = False

    @property
    def id(self) -> str:
        return f"F{self.number}"

    @property
    def projects(self) -> list[str]:
        return list(dict.fromkeys([self.project, *(copy.project for copy in self.cited)]))

    @property
    def time(self) -> float:
        return self.cited[-1].time if self.cited else 0


def copies(db: sqlite3.Connection, window: Window) -> list[Copy]:
    condition, parameters = within(window, "message")
    return [Copy(*row) for row in db.execute(f"{_COPIES} AND {condition}", parameters)]


def cited_by(db: sqlite3.Connection, name: str) -> list[Copy]:
    cited = "message.id IN (SELECT source FROM citation WHERE name = ?)"
    return [Copy(*row) for row in db.execute(f"{_COPIES} AND {cited} ORDER BY message.time", (name,))]


def cite(db: sqlite3.Connection, name: str, sources: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO citation VALUES (?, ?)", [(name, source) for source in sources])


def proposals(db: sqlite3.Connection) -> list[Proposal]:
    rows = db.execute(
        """SELECT name, number, project, text, details, replaces, written, dismissed
           FROM proposal JOIN candidate USING (name) ORDER BY number"""
    )
    return [
        Proposal(**{**row, "details": json.loads(row["details"]), "cited": cited_by(db, row["name"])}) for row in rows
    ]


def wording(db: sqlite3.Connection, number: int) -> str:
    row = db.execute("SELECT text FROM proposal WHERE name = ?", (WORDED.format(number),)).fetchone()
    return str(row[0]) if row else ""


def save(db: sqlite3.Connection, proposal: Proposal, sources: Iterable[str]) -> None:
    with database.transaction(db):
        db.execute(
            "INSERT OR REPLACE INTO proposal VALUES (:name, :project, :text, :details, :replaces, :written)",
            {**proposal._asdict(), "details": json.dumps(proposal.details)},
        )
        db.execute("DELETE FROM citation WHERE name = ?", (proposal.name,))
        cite(db, proposal.name, sources)


def drop_forgotten(db: sqlite3.Connection) -> None:
    """A proposal goes with any message or call that it was worded from. One that cites none goes at any `forget`."""
    gone = "source NOT IN (SELECT id FROM message) AND source NOT IN (SELECT id FROM call)"
    with database.transaction(db):
        db.execute(f"DELETE FROM proposal WHERE name IN (SELECT name FROM citation WHERE {gone})")
        db.execute("DELETE FROM proposal WHERE name NOT IN (SELECT name FROM citation)")
        db.execute(f"DELETE FROM citation WHERE {gone}")
        db.execute("DELETE FROM replayed WHERE call NOT IN (SELECT id FROM call)")

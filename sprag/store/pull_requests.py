"""Which pull request a response worked on: the one of its branch, or else one that its request opened."""

from __future__ import annotations

import sqlite3
from bisect import bisect_left
from collections import defaultdict

from sprag.store import folding

# Work on these is not a pull request's, although one may be opened while they are checked out.
_TRUNKS = ("main", "master", "trunk", "develop", "development", "dev", "staging")
_MAIN_THREAD = "SELECT branch FROM response WHERE session = opened.session AND agent = ''"
# A resumed session names its pull request again, so only the first mention tells where it was opened.
_OPENINGS = f"""
    WITH first AS (SELECT text AS name, session, min(time) AS time FROM mark WHERE kind = 'pull-request' GROUP BY 1),
    opened AS (SELECT first.*,
        (SELECT max(time) FROM episode WHERE session = first.session AND time <= first.time) AS request_began,
        (SELECT min(time) FROM episode WHERE session = first.session AND time > first.time) AS request_ended FROM first)
    SELECT opened.*, project,
        ({_MAIN_THREAD} AND time <= opened.time ORDER BY time DESC LIMIT 1) AS before,
        ({_MAIN_THREAD} AND time > opened.time AND time < coalesce(request_ended, 1e12) ORDER BY time LIMIT 1) AS after
    FROM opened JOIN session ON session.id = opened.session ORDER BY opened.time"""
_MENTIONING = "SELECT session FROM mark WHERE kind = 'pull-request'"
# Of a row of `response`. The test spares most rows a call into Python.
OF_RESPONSE = f"""CASE WHEN session IN ({_MENTIONING})
    OR branch IN (SELECT branch FROM response WHERE session IN ({_MENTIONING}) AND branch NOT IN {_TRUNKS})
    THEN pull_request(session, branch, time) END"""


def define(db: sqlite3.Connection) -> None:
    """Makes `OF_RESPONSE` usable."""
    db.create_function("pull_request", 3, PullRequests(db).of_response)


class PullRequests:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._projects: dict[str, str] = dict(db.execute("SELECT id, project FROM session"))
        self._of_branch: dict[tuple[str, str], list[tuple[float, str]]] = defaultdict(list)
        self._of_session: dict[str, list[sqlite3.Row]] = defaultdict(list)
        remotes = folding.remotes(db)
        for opened in db.execute(_OPENINGS):
            self._of_session[opened["session"]].append(opened)
            if opened["name"].partition("#")[0].lower() != remotes.get(opened["project"]):
                continue  # another repository's, so not of the branch that is checked out here
            # One call can both make the branch and open the pull request.
            if branch := next((name for name in (opened["before"], opened["after"]) if _is_topic(name)), None):
                self._of_branch[opened["project"], branch].append((opened["time"], opened["name"]))

    def of_response(self, session: str, branch: str | None, time: float) -> str | None:
        """`OWNER/NAME#NUMBER`. A branch that was used again counts towards its next pull request."""
        if opened := self._of_branch.get((self._projects.get(session, ""), branch or "")):
            return opened[min(bisect_left(opened, (time,)), len(opened) - 1)][1]
        during = [
            each
            for each in self._of_session.get(session, ())
            if (each["request_began"] or each["time"]) <= time < (each["request_ended"] or float("inf"))
        ]
        return next((each["name"] for each in during if each["time"] >= time), during[-1]["name"]) if during else None


def _is_topic(branch: str | None) -> bool:
    return bool(branch) and branch not in _TRUNKS

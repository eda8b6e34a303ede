"""Folds the sessions of folders that are gone, such as deleted worktrees, into their repository.

A folder that exists needs none of this: its `.git` says where it belongs.
"""

from __future__ import annotations

import re
import sqlite3
from collections import Counter

from sprag.host import project
from sprag.store import database

# Tools keep worktrees as ROOT/REPOSITORY/BRANCH. A plain `~/workspaces` holds unrelated projects, and is no such root.
_WORKTREE_ROOT = re.compile(
    r"(?P<parent>.*?)[/\\](?:\.?(?:claude-)?worktrees|(?:conductor|\.[\w-]+)[/\\]workspaces)"
    r"[/\\](?P<name>[^/\\]+)(?P<rest>.*)"
)
_FEWEST_LEVELS = 3  # below this a folder is a home or a drive, which may hold anything


def fold(db: sqlite3.Connection) -> None:
    for find_homes in (_by_worktree_record, _by_worktree_root, _by_enclosing_repository, _by_remote):
        sessions = Counter(dict(db.execute("SELECT project, count(*) FROM session GROUP BY 1 ORDER BY 1")))
        gone = [key for key in sessions if key and not project.on_disk(key)]
        if not gone:
            return
        if moves := [(home, key) for key, home in find_homes(db, gone, sessions).items() if home != key]:
            with database.transaction(db):
                db.executemany("UPDATE session SET project = ? WHERE project = ?", moves)


def remotes(db: sqlite3.Connection) -> dict[str, str]:
    """For each project, the `owner/name` that most of its pull requests went to."""
    linked = db.execute(
        """SELECT project, lower(substr(text, 1, instr(text, '#') - 1)) FROM mark JOIN session ON session.id = session
           WHERE kind = 'pull-request' GROUP BY 1, 2 ORDER BY count(*), 2"""
    )
    return dict(linked)


def _by_worktree_record(db: sqlite3.Connection, gone: list[str], sessions: Counter[str]) -> dict[str, str]:
    """The host noted which checkout the worktree was made from."""
    noted = db.execute("SELECT DISTINCT project, checkout FROM session WHERE checkout IS NOT NULL")
    return {key: project.key(project.root(checkout)) for key, checkout in noted if key in gone}


def _by_worktree_root(db: sqlite3.Connection, gone: list[str], sessions: Counter[str]) -> dict[str, str]:
    checkouts = {project.name(key): key for key, _ in reversed(sessions.most_common()) if not _WORKTREE_ROOT.match(key)}
    homes = {}
    for key in gone:
        if found := _WORKTREE_ROOT.match(key):
            named = checkouts.get(found["name"]) or checkouts.get(project.name(key))  # some tools put the name last
            inside = found["parent"] in sessions and _levels(found["parent"]) >= _FEWEST_LEVELS
            homes[key] = named or (found["parent"] if inside else key[: found.end("name")])
    return homes


def _by_enclosing_repository(db: sqlite3.Connection, gone: list[str], sessions: Counter[str]) -> dict[str, str]:
    homes = {}
    for key in gone:
        ancestors = (key[: separator.start()] for separator in re.finditer(r"[/\\]", key))
        for folder in ancestors:
            if folder in sessions and _levels(folder) >= _FEWEST_LEVELS and _shares_a_branch(db, folder, key):
                homes[key] = folder
                break
    return homes


def _by_remote(db: sqlite3.Connection, gone: list[str], sessions: Counter[str]) -> dict[str, str]:
    known = remotes(db)
    best_last = sorted(known, key=lambda key: (key not in gone, sessions[key], -len(key), key))
    homes = {known[key]: key for key in best_last}
    return {key: homes[known[key]] for key in gone if key in known}


def _levels(folder: str) -> int:
    return len(re.findall(r"[/\\][^/\\]", folder)) + (2 if re.match(r"[A-Za-z]:.(?!Users)", folder) else 0)


def _shares_a_branch(db: sqlite3.Connection, one: str, other: str) -> bool:
    branches = "SELECT branch FROM session JOIN response ON session = session.id WHERE project = ? AND branch NOT NULL"
    return bool(db.execute(f"{branches} INTERSECT {branches}", (one, other)).fetchone())

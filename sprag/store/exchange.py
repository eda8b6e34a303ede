"""Takes history to another machine: a consistent snapshot of the store, and the merging of one."""

from __future__ import annotations

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from sprag import files, text
from sprag.errors import SpragError
from sprag.host import git, project
from sprag.messages import t
from sprag.store import database, derived, folding, forgetting, queries, recovery, remasking, write

# What happened. All else is worked out from these, or concerns one machine: cursors, numbers, delegation rules.
# With each table: its key, and for rows that both stores hold, which columns to take from the other and when.
_HISTORY: dict[str, tuple[str, dict[str, str]]] = {
    "session": ("id", {"started": "excluded.started < started", "ended": "excluded.ended > ended"}),
    "episode": ("id", {}),
    "response": (
        "key",
        {
            "session agent episode time source": "excluded.source < source",
            "input output cache_read cache_write_5m cache_write_1h searches context": "excluded.output > output",
            "chars": "excluded.chars > chars",
            "final": "excluded.final > final",
        },
    ),
    "call": ("id", {}),
    "run": ("session, agent", {"status report report_chars reported": write.RUN_IS_FURTHER}),
    "mark": ("id", {}),
    "message": ("id", {}),
    "offer": ("session, agent, kind, digest", {}),
}


def write_snapshot(db: sqlite3.Connection, path: str) -> None:
    """One owner-only file, whole or not at all, that also says which remote each project has."""
    temporary = f"{path}.{os.getpid()}.tmp"
    os.close(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
    try:
        with closing(sqlite3.connect(temporary, isolation_level=None)) as copy:
            db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            copy.execute("CREATE TABLE IF NOT EXISTS remote (project TEXT PRIMARY KEY, name TEXT NOT NULL)")
            copy.executemany("INSERT OR REPLACE INTO remote VALUES (?, ?)", _remotes(db, queries.projects(db)).items())
        os.replace(temporary, path)
    finally:
        files.remove(temporary)


def is_store(path: str) -> bool:
    try:
        with closing(_read_only(path)) as db:
            db.execute("SELECT 1 FROM response, session LIMIT 0")
            return database.version(db) > 0
    except sqlite3.Error:
        return False


def read_snapshot(path: str) -> sqlite3.Connection:
    """A checked copy in memory, in today's format. The file is only read."""
    shown, copy = text.path(path), sqlite3.connect(":memory:", isolation_level=None)
    copy.row_factory = sqlite3.Row
    try:
        with closing(_read_only(path)) as source:
            if (found := database.version(source)) > len(database.MIGRATIONS):
                raise SpragError(t("store.newer", path=shown, found=found, known=len(database.MIGRATIONS)))
            source.backup(copy)
        if not is_store(path):
            raise SpragError(t("export.not_a_store", path=shown))
        recovery.verify(copy)
        database.migrate(copy)
        remasking.mask_sessions(copy)  # an earlier release knew fewer kinds of secret
        for table in _HISTORY:  # here, so that damage in it is never taken for damage in the user's own store
            copy.execute(f"SELECT * FROM {table}").fetchall()
    except sqlite3.DatabaseError as error:
        raise SpragError(t("export.damaged", path=shown, cause=text.plain(str(error)))) from None
    return copy


def merge(db: sqlite3.Connection, theirs: sqlite3.Connection, current_project: str) -> dict[str, str]:
    """Add all of the other store's history or none. Returns which of its projects became which of ours."""
    forgetting.restore(db)
    matched = _matched_projects(db, theirs, current_project)
    sessions = queries.session_projects(theirs)
    with database.transaction(db):
        for table in _HISTORY:
            columns = [row["name"] for row in db.execute(f"PRAGMA table_info({table})")]
            db.executemany(_upsert(table, columns), theirs.execute(f"SELECT {', '.join(columns)} FROM {table}"))
        moves = [(matched[key], session, key) for session, key in sessions.items() if key in matched]
        db.executemany("UPDATE session SET project = ? WHERE id = ? AND project = ?", moves)
        forgetting.enforce(db, list(sessions))
        derived.clear(db)
    folding.fold(db)
    return matched


def _upsert(table: str, columns: list[str]) -> str:
    key, preferences = _HISTORY[table]
    conditions = {column: condition for names, condition in preferences.items() for column in names.split()}
    updates = (
        f"{column} = CASE WHEN {conditions.get(column, f'{column} IS NULL')} THEN excluded.{column} ELSE {column} END"
        for column in columns
    )
    return f"""INSERT INTO {table} ({", ".join(columns)}) VALUES ({", ".join("?" * len(columns))})
        ON CONFLICT ({key}) DO UPDATE SET {", ".join(updates)}"""


def _matched_projects(db: sqlite3.Connection, theirs: sqlite3.Connection, current_project: str) -> dict[str, str]:
    their_remotes = folding.remotes(theirs)
    if theirs.execute("SELECT 1 FROM sqlite_master WHERE name = 'remote'").fetchone():
        their_remotes.update(theirs.execute("SELECT project, name FROM remote"))
    own = _remotes(db, [*queries.projects(db), current_project])
    homes = {own[key]: key for key in sorted(own, key=lambda key: (bool(project.on_disk(key)), key == current_project))}
    return {key: homes[name] for key, name in their_remotes.items() if name in homes and own.get(key) != name}


def _remotes(db: sqlite3.Connection, projects: list[str]) -> dict[str, str]:
    """Each project's `owner/name`, which is the same over SSH and HTTPS and holds no credentials."""
    found = folding.remotes(db)
    for key in projects:
        folder = project.on_disk(key)
        if folder and os.path.exists(os.path.join(folder, ".git")):
            listed = git.ask(folder, "config", "--get-regexp", r"^remote\..*\.url$") or ""
            urls = {name: url for name, _, url in (line.partition(" ") for line in listed.splitlines())}
            if url := urls.get("remote.origin.url") or next(iter(urls.values()), ""):
                found[key] = re.sub(r"^(?:\w+://[^/]*/|[^/]*:/?)|(?:\.git)?/*$", "", url).lower()
    return found


def _read_only(path: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{Path(path).absolute().as_uri()}?mode=ro", uri=True)

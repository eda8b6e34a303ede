"""Writes extracted rows. Every statement can be repeated, so indexing a line twice changes nothing."""

import sqlite3
from itertools import chain

from sprag.store import derived, forgetting
from sprag.store.extract import Rows
from sprag.transcript import discovery
from sprag.transcript.events import LAUNCHED, Bill

_OWNER = ("session", "agent", "episode", "time", "source")
_USAGE = (*Bill._fields, "context")
# An end counts above a launch: a background run that ends at once has its report stamped before the launch's result.
RUN_IS_FURTHER = f"""(excluded.status != '{LAUNCHED}', excluded.reported)
    >= (coalesce(status != '{LAUNCHED}', 0), coalesce(reported, 0))"""


def _take(columns: tuple[str, ...], condition: str) -> str:
    return ", ".join(f"{name} = CASE WHEN {condition} THEN excluded.{name} ELSE {name} END" for name in columns)


def _values(count: int) -> str:
    return f"VALUES ({', '.join('?' * count)})"


_STATEMENTS = {
    "session": f"""INSERT INTO session (id, project, cwd, started, ended, from_main, entrypoint, checkout, host_version)
        {_values(9)} ON CONFLICT (id) DO UPDATE SET
        {_take(("project", "cwd", "from_main"), "excluded.from_main > from_main OR cwd = ''")},
        entrypoint = coalesce(entrypoint, excluded.entrypoint), checkout = coalesce(checkout, excluded.checkout),
        host_version = coalesce(host_version, excluded.host_version),
        started = min(started, excluded.started), ended = max(ended, excluded.ended)""",
    "title": "UPDATE session SET title = coalesce(?2, title), custom_title = coalesce(?3, custom_title) WHERE id = ?1",
    "episode": f"""INSERT INTO episode {_values(6)} ON CONFLICT (id) DO UPDATE
        SET kind = excluded.kind, {_take(("prompt",), "prompt = ''")}""",
    "response": f"""INSERT INTO response
        (key, session, agent, episode, time, kind, source, branch, {", ".join(_USAGE)}, chars, final)
        VALUES (?, ?, ?, nullif(?, ''), ?, ?, ?, nullif(?, ''), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (key) DO UPDATE SET {_take(("branch",), "branch IS NULL AND session = excluded.session")},
        {_take(_OWNER, "excluded.source < source")}, {_take(_USAGE, "excluded.output >= output")},
        chars = max(chars, excluded.chars), final = max(final, excluded.final)""",
    "labels": """UPDATE response SET miss_reason = coalesce(nullif(?2, ''), miss_reason),
        skill = nullif(?3, ''), mcp_server = nullif(?4, ''), plugin = nullif(?5, '') WHERE key = ?1""",
    "call": f"""INSERT INTO call
        (id, session, agent, episode, time, response, tool, target, result_chars, denial, error)
        VALUES (?, ?, ?, nullif(?, ''), ?, ?, ?, ?, nullif(?, -1), nullif(?, ''), nullif(?, ''))
        ON CONFLICT (id) DO UPDATE SET
        {_take(_OWNER[:4], "excluded.agent = '' AND agent != ''")},
        {_take(("result_chars", "denial", "error"), "result_chars IS NULL")}""",
    "result": """UPDATE call SET result_chars = ?, denial = nullif(?, ''), error = nullif(?, '')
        WHERE id = ? AND result_chars IS NULL""",
    "setting": "UPDATE call SET cwd = nullif(?2, ''), arguments = nullif(?3, '') WHERE id = ?1",
    "suspect": "UPDATE call SET suspect = ?2 WHERE id = ?1 AND tool IN ('Bash', 'PowerShell')",
    "run": f"""INSERT INTO run {_values(11)} ON CONFLICT (session, agent) DO UPDATE SET
        {_take(("type",), "excluded.type IS NOT NULL")}, {_take(("description",), "description IS NULL")},
        {_take(("call",), "call IS NULL")}, {_take(("brief", "brief_chars"), "brief IS NULL")},
        {_take(("status", "report", "report_chars", "reported"), RUN_IS_FURTHER)}""",
    "mark": f"INSERT OR IGNORE INTO mark {_values(7)}",
    "message": """INSERT INTO message VALUES (?, ?, ?, ?, 1) ON CONFLICT (id) DO UPDATE
        SET text = excluded.text, shortened = 1 WHERE NOT shortened OR text = '' """,
    "offer": f"INSERT OR IGNORE INTO offer {_values(6)}",
    "file": f"INSERT OR REPLACE INTO file {_values(5)}",
}

_SIDE_QUESTIONS = f"SELECT session, agent FROM run WHERE session = ? AND agent GLOB '{discovery.SIDE_QUESTION}*'"
# A side question's file replays its parent's responses, at times with other counts and so under other keys. An id that
# the main thread has more than once is a relay's, and says nothing.
_REPLAYS = """DELETE FROM response WHERE session = ?1 AND agent = ?2
    AND 1 = (SELECT count(*) FROM response AS main WHERE main.agent = '' AND main.kind = 'turn'
        AND main.key > rtrim(response.key, '0123456789') AND main.key < rtrim(response.key, '0123456789') || ':')"""


def write(db: sqlite3.Connection, rows: Rows) -> None:
    """Inside a transaction, so that the rows and the cursors that say they were read are saved together."""
    calls = chain((call[0] for call in rows["call"]), (result[-1] for result in rows["result"]))
    derived.drop_for_owners(db, (response[0] for response in rows["response"]), calls)
    for name, statement in _STATEMENTS.items():
        db.executemany(statement, rows[name])
    for session in {row[0] for row in rows["session"]}:  # the parent's file may come in a later batch
        db.executemany(_REPLAYS, db.execute(_SIDE_QUESTIONS, (session,)).fetchall())
    touched = [row[0] for name in ("session", "title", "run", "offer") for row in rows[name]]
    forgetting.enforce(db, touched + [mark[1] for mark in rows["mark"]])

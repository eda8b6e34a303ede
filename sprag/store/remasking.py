"""Masks again what an earlier release stored, since that knew fewer kinds of secret.

The store's `application_id` holds the edition of the masking that it has had. It is set last, so a pass that was
killed is done again, and so is one for rows rescued into a new store.
"""

from __future__ import annotations

import json
import mmap
import os
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from glob import escape, glob

from sprag import files, secrets
from sprag.host import paths
from sprag.store import database, derived, forgetting

# Where release 0.1.0 kept text. Its settings and shims are left out: they hold what the user wrote, and must still run.
_SESSION_TEXTS = {
    "episode": ("prompt",),
    "call": ("target", "error"),
    "run": ("description", "brief", "report"),
    "mark": ("text",),
    "message": ("text",),  # a migration fills it from the prompts
}
_OTHER_TEXTS = {"failure": ("call", "sighting"), "route_candidate": ("number", "example", "detail", "current")}
_FILES = ("sessions/*/*", "projects/*/*", "memory/*", "sightings/**", "answers/*", "ratchet-undo/*", "faults.log*")

Masker = Callable[[str], str]


def catch_up(db: sqlite3.Connection) -> None:
    """Does nothing if it is done. Without room on the disk, or beside a reader, the next scan tries again."""
    if db.execute("PRAGMA application_id").fetchone()[0] >= secrets.EDITION:
        return
    with suppress(OSError, sqlite3.OperationalError):
        known = mask_sessions(db)
        derived.clear(db)
        _mask_other_rows(db, partial(_masked, known=known))
        for path in _matching(*_FILES):
            _mask_file(path, partial(_masked, known=known))
        for path in _matching("history.damaged-*"):
            _overwrite_in_place(path, known)
        if forgetting.erase_freed_space(db):
            db.execute(f"PRAGMA application_id = {secrets.EDITION}")


def mask_sessions(db: sqlite3.Connection) -> set[str]:
    """A value that one row names is masked in its whole session, where it may recur bare. Returns all such values."""
    named: dict[str, set[str]] = defaultdict(set)
    for _, _, _, session, text in _session_texts(db):
        if found := secrets.find(text):
            named[session].update(filter(secrets.is_distinctive, found))
    changes = [
        (f"UPDATE {table} SET {column} = ? WHERE rowid = ? AND {column} = ?", (masked, row, text))
        for table, column, row, session, text in _session_texts(db)
        if session in named and (masked := _masked(text, named[session])) != text
    ]
    with database.transaction(db):
        for change in changes:
            db.execute(*change)
    return set().union(*named.values())


def _session_texts(db: sqlite3.Connection) -> Iterator[tuple[str, str, int, str, str]]:
    for table, columns in _SESSION_TEXTS.items():
        for column in columns:
            for row, session, text in db.execute(f"SELECT rowid, session, {column} FROM {table} WHERE {column} > ''"):
                yield table, column, row, session, text


def _mask_other_rows(db: sqlite3.Connection, mask: Masker) -> None:
    with database.transaction(db):
        for table, (key, *columns) in _OTHER_TEXTS.items():
            for column in columns:
                for row, text in db.execute(f"SELECT {key}, {column} FROM {table} WHERE {column} > ''").fetchall():
                    db.execute(f"UPDATE {table} SET {column} = ? WHERE {key} = ?", (_masked_document(text, mask), row))


def _mask_file(path: str, mask: Masker) -> None:
    with suppress(FileNotFoundError):  # a hook may have removed it meanwhile
        with open(path, "rb") as file:
            before = file.read().decode("utf-8", "surrogateescape")
        if (after := _masked_document(before, mask)) != before:
            files.write_atomic(path, after.encode("utf-8", "surrogateescape"))


def _masked_document(text: str, mask: Masker) -> str:
    """Plain text, or lines of JSON. In JSON each string is masked alone, so that it still parses."""
    try:
        values = [json.loads(line) for line in text.split("\n") if line]
    except ValueError:
        return mask(text)
    masked = [_masked_value(value, mask) for value in values]
    return text if masked == values else "\n".join(map(json.dumps, masked)) + "\n" * text.endswith("\n")


def _masked_value(value: object, mask: Masker) -> object:
    if isinstance(value, dict):
        return {mask(key): _masked_value(each, mask) for key, each in value.items()}
    if isinstance(value, list):
        return [_masked_value(each, mask) for each in value]
    return mask(value) if isinstance(value, str) else value


def _masked(text: str, known: set[str]) -> str:
    return secrets.mask(text, *(value for value in known if value in text))


def _overwrite_in_place(path: str, known: set[str]) -> None:
    """A damaged store cannot be queried. Stars of a value's own length leave the rest of it as it was."""
    if not os.path.getsize(path):
        return
    with open(path, "r+b") as file, mmap.mmap(file.fileno(), 0) as data:
        # In the file, a command follows its tool's name with nothing between.
        texts = (run[0].decode().replace("Bash", " ") for run in re.finditer(rb"[\t\n\r -~]{12,}", data))
        found = {value for text in texts for value in secrets.find(text) if secrets.is_distinctive(value)}
        for value in sorted(map(str.encode, known | found), key=len, reverse=True):
            start = 0
            while (start := data.find(value, start)) >= 0:
                data[start : start + len(value)] = b"*" * len(value)
                start += len(value)


def _matching(*patterns: str) -> list[str]:
    top = escape(paths.state())
    found = (path for pattern in patterns for path in glob(os.path.join(top, pattern), recursive=True))
    return list(filter(os.path.isfile, found))

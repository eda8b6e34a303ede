"""Whether a session has more unindexed transcript than a hook should read."""

import os
import sqlite3

from sprag.transcript import discovery

MOST_FOR_A_HOOK = 8_000_000  # bytes


def is_large(db: sqlite3.Connection, transcript_path: str) -> bool:
    unread = 0
    for path, size, _ in discovery.of_session(transcript_path):
        before = db.execute("SELECT size FROM file WHERE path = ?", (os.fsencode(path),)).fetchone()
        unread += size - before["size"] if before and before["size"] <= size else size
    return unread > MOST_FOR_A_HOOK

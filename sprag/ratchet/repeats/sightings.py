"""Failures that a hook saw before the transcript had them.

They wait in small files: a write to the store would make the host wait for the disk on every failed call.
"""

from __future__ import annotations

import os
import time

from sprag import clock, files
from sprag.host import memory, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FOLDER = "sightings"


def note(row: dict[str, Any]) -> None:
    memory.Memory(_FOLDER, row["signature"], row["session"]).write(f"{row['time'] * 1000:015.0f}-{row['call']}", row)


def waiting() -> dict[str, dict[str, Any]]:
    """Path -> row."""
    return {path: row for group in _by_session("") for path in group if (row := files.read_json(path))}


def latest(signature: str) -> list[dict[str, Any]]:
    """The last two of each session: the failure in hand, and the one before it."""
    return [row for group in _by_session(signature) for path in group[-2:] if (row := files.read_json(path))]


def clear() -> None:
    import shutil

    shutil.rmtree(paths.state(_FOLDER), ignore_errors=True)


def tidy() -> None:
    """Remove the folders that are empty again."""
    for folder, _, _ in os.walk(paths.state(_FOLDER), topdown=False):
        try:
            if time.time() - os.stat(folder).st_mtime > clock.DAY:  # a hook may be about to write in a newer one
                os.rmdir(folder)
        except OSError:
            continue


def _by_session(signature: str) -> list[list[str]]:
    walk = os.walk(paths.state(_FOLDER, signature))
    return [[os.path.join(top, name) for name in sorted(names) if not name.endswith(".tmp")] for top, _, names in walk]

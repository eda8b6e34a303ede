"""The log of swallowed faults: one JSON object a line, fit for a bug report."""

from __future__ import annotations

import json
import os
import sys
import time

from sprag import __version__
from sprag.host import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_LOG_BYTES = 512_000
MAX_ERROR_CHARS = 300


class Contained:
    """`with Contained(where):` logs a fault and goes on. A busy lock or store is no fault: a later run catches up."""

    def __init__(self, where: str) -> None:
        self._where = where

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if not isinstance(error, Exception):
            return False
        from sprag.errors import is_busy

        if not is_busy(error):
            log(self._where)
        return True


def log_path() -> str:
    return paths.state("faults.log")


def log(where: str) -> None:
    """Record the exception being handled. Never raises: a full disk must not turn one fault into two."""
    try:
        import traceback

        from sprag import secrets

        kind, error, trace = sys.exc_info()
        frames = traceback.extract_tb(trace)[-8:]
        entry = {
            "time": int(time.time()),
            "version": __version__,
            "where": where,
            "error": secrets.mask(f"{kind.__name__ if kind else ''}: {error}")[:MAX_ERROR_CHARS],
            "trace": [f"{os.path.basename(frame.filename)}:{frame.lineno} {frame.name}" for frame in frames],
        }
        paths.make_state()
        path = log_path()
        if os.path.exists(path) and os.path.getsize(path) > MAX_LOG_BYTES:
            os.replace(path, path + ".1")
        with open(path, "a", encoding="utf-8") as file:
            file.write(json.dumps(entry) + "\n")
    except Exception:
        pass


def recent(since: float) -> list[dict[str, Any]]:
    """Faults logged at or after `since`, oldest first."""
    try:
        with open(log_path(), "rb") as file:
            lines = file.readlines()
    except OSError:
        return []
    entries = []
    for line in lines:
        try:
            entry = json.loads(line)
            if entry["time"] >= since:
                entries.append(entry)
        except (ValueError, KeyError, TypeError):
            continue
    return entries

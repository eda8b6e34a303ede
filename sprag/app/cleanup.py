"""Removes kept files: those that have expired, and those that hold history which the user had forgotten."""

import os
import shutil
import time
from collections.abc import Collection
from contextlib import suppress

from sprag import clock, files
from sprag.app import slash, state
from sprag.host import kept, paths

SESSION_LIFETIME = 31 * clock.DAY


def remove_expired() -> None:
    for session in os.scandir(paths.make_state(kept.SESSION)):
        if _is_older(session.path, SESSION_LIFETIME):
            shutil.rmtree(session.path, ignore_errors=True)
    for entry in state.entries():
        if isinstance(entry, kept.Folder) and entry.lifetime:
            _remove_older(entry.path, entry.lifetime)


def remove_history(sessions: Collection[str], projects: Collection[str]) -> None:
    """Remove what was taken from transcripts: for the user as a whole, and for these sessions and projects."""
    owners = {kept.SESSION: sessions, kept.PROJECT: projects}
    for entry in state.entries():
        if not entry.from_history:
            continue
        for family in map(entry.of, owners[entry.place]) if entry.place in owners else [entry]:
            family.forget_all()
    slash.discard_finished_answers()


def remove_session(session_id: str) -> None:
    shutil.rmtree(paths.state(kept.SESSION, kept.file_name(session_id)), ignore_errors=True)


def _remove_older(top: str, lifetime: float) -> None:
    for folder, _, names in os.walk(top, topdown=False):
        is_idle = _is_older(folder, lifetime)  # asked first, because removing a file renews its folder's time
        for path in (os.path.join(folder, name) for name in names):
            if _is_older(path, lifetime):
                files.remove(path)
        if is_idle and folder != top:
            with suppress(OSError):  # it is not empty
                os.rmdir(folder)


def _is_older(path: str, seconds: float) -> bool:
    stamp = files.stamp(path)
    return stamp is not None and time.time() - stamp[0] / 1e9 > seconds

"""Copies of a user's file, made beside it before Sprag changes it. Each function returns the copy's path."""

import os
import time

from sprag.host import gate

_OWNER_ONLY = 0o600


def numbered(path: str, content: bytes) -> str:
    """`FILE.bak`, then `FILE.bak-2`. Only the owner can read it, since a settings file may hold keys."""
    return _keep(path, f"{path}.bak", content, _OWNER_ONLY)


def dated(path: str, content: bytes, now: float) -> str:
    """`FILE.bak-20260131-235959`, in local time."""
    moment = time.strftime("%Y%m%d-%H%M%S", time.localtime(now))
    return _keep(path, f"{path}.bak-{moment}", content, _mode_of(path))


def latest(path: str, content: bytes) -> str:
    """`FILE.bak`, in place of the one before."""
    backup = latest_path(path)
    gate.check(path)
    if os.path.islink(backup):
        os.unlink(backup)  # a cloned repository can point it at any file of the user's
    gate.write(backup, content, mode=_mode_of(path))
    return backup


def latest_path(path: str) -> str:
    return f"{path}.bak"


def _keep(path: str, name: str, content: bytes, mode: int) -> str:
    """Never overwrites a backup, which may be the user's own. One with the same content is used again."""
    gate.check(path)
    backup, number = name, 1
    while os.path.lexists(backup):
        is_copy = not os.path.islink(backup) and os.path.isfile(backup)
        is_original = is_copy and os.path.exists(path) and os.path.samefile(backup, path)
        if is_copy and not is_original and gate.read(backup) == content:
            return backup
        number += 1
        backup = f"{name}-{number}"
    gate.write(backup, content, mode=mode)
    return backup


def _mode_of(path: str) -> int:
    return os.stat(path).st_mode & 0o666 if os.path.exists(path) else _OWNER_ONLY

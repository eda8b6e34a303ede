"""Writes that survive a crash, and locks that die with their holder."""

from __future__ import annotations

import json
import os
import sys
import time

from sprag.host import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def write_atomic(path: str, data: bytes, *, durable: bool = True, mode: int = 0o666) -> None:
    """Replace a file whole or not at all. Follows a symlink and keeps the mode; `mode` is for a new file.

    `durable=False` skips the wait for the disk, for files that can be made again.
    A project's files are written through `host.gate`.
    """
    target = os.path.realpath(path)
    _make_parent(path)
    try:
        kept_mode = os.stat(target).st_mode & 0o7777
    except FileNotFoundError:
        kept_mode = None
    temporary = f"{target}.{os.getpid()}.tmp"
    remove(temporary)  # left by a killed process of this id, or a link that a clone has put in the way
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    try:
        with open(os.open(temporary, flags, mode if kept_mode is None else 0o600), "wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if kept_mode is not None:
            os.chmod(temporary, kept_mode)
        os.replace(temporary, target)
    except BaseException:
        remove(temporary)
        raise


def _make_parent(path: str) -> None:
    if path.startswith(paths.state("")):
        paths.make_state()  # owner-only, whichever write happens to come first
    os.makedirs(os.path.dirname(os.path.realpath(path)), exist_ok=True)


def remove(path: str) -> bool:
    try:
        os.unlink(path)
    except OSError:
        return False
    return True


def read_json(path: str) -> Any:
    """One of Sprag's own JSON files, or None if it is absent or damaged."""
    try:
        with open(path, "rb") as file:
            return json.loads(file.read())
    except (OSError, ValueError):
        return None


def write_json(path: str, value: object) -> None:
    write_atomic(path, json.dumps(value, separators=(",", ":")).encode(), durable=False, mode=0o600)


def stamp(path: str) -> list[int] | None:
    """Changes whenever the file does; None if there is no file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return [status.st_mtime_ns, status.st_size, status.st_ino]


class Lock:
    """`with Lock(path, wait=2):` holds the lock or raises `Busy`. The system frees it when its holder is killed."""

    def __init__(self, path: str, wait: float = 0) -> None:
        self._path = path
        self._wait = wait
        self._descriptor = -1

    def __enter__(self) -> None:
        _make_parent(self._path)
        self._descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
        deadline = time.monotonic() + self._wait
        while not try_lock(self._descriptor):
            if time.monotonic() >= deadline:
                from sprag.errors import Busy

                os.close(self._descriptor)
                raise Busy(os.path.basename(self._path))
            time.sleep(0.02)

    def __exit__(self, *exception: object) -> None:
        os.close(self._descriptor)


def try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True

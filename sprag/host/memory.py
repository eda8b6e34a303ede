"""What hooks remember between calls, as small files: no lock to wait for and no database to open."""

from __future__ import annotations

import os
import time

from sprag import files
from sprag.host import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_NAME = 120


class Memory:
    """A folder of marks, counters and JSON values. Any string is a valid name."""

    def __init__(self, *parts: str) -> None:
        self._parts = tuple(_file_name(part) for part in parts)

    def path(self, name: str) -> str:
        return paths.state(*self._parts, _file_name(name))

    def has(self, name: str) -> bool:
        return os.path.exists(self.path(name))

    def claim(self, name: str) -> bool:
        """True for exactly one caller. False where nothing can be written: silence beats repeating for ever."""
        try:
            paths.make_state(*self._parts)
            os.close(os.open(self.path(name), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
        except OSError:
            return False
        return True

    def claim_every(self, name: str, seconds: float) -> bool:
        """Like `claim`, but a claim lapses after that time."""
        stamp = files.stamp(self.path(name))
        if stamp and abs(time.time() - stamp[0] / 1e9) > seconds:
            self.forget(name)
        return self.claim(name)

    def bump(self, name: str) -> int:
        """Add one to a counter and return it; parallel callers each get their own number."""
        paths.make_state(*self._parts)
        descriptor = os.open(self.path(name), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        try:
            os.write(descriptor, b".")
            return os.lseek(descriptor, 0, os.SEEK_CUR)
        finally:
            os.close(descriptor)

    def count(self, name: str) -> int:
        stamp = files.stamp(self.path(name))
        return stamp[1] if stamp else 0

    def read(self, name: str) -> Any:
        return files.read_json(self.path(name))

    def write(self, name: str, value: object) -> None:
        paths.make_state(*self._parts)
        files.write_json(self.path(name), value)

    def forget(self, name: str) -> bool:
        return files.remove(self.path(name))

    def forget_all(self, prefix: str) -> None:
        folder = paths.state(*self._parts)
        for name in os.listdir(folder) if os.path.isdir(folder) else ():
            if name.startswith(_file_name(prefix)):
                files.remove(os.path.join(folder, name))


def of_session(session_id: str) -> Memory:
    """Removed once the session has been idle for a month."""
    return Memory("sessions", session_id)


def of_project(project_key: str) -> Memory:
    return Memory("projects", project_key)


def of_user() -> Memory:
    return Memory("memory")


def _file_name(name: str) -> str:
    safe = "".join(char if char.isascii() and (char.isalnum() or char == "-") else f"_{ord(char):x}_" for char in name)
    if len(safe) <= _MAX_NAME:
        return safe or "_"
    from binascii import crc32

    return f"{safe[:_MAX_NAME]}.{crc32(safe.encode()):08x}"

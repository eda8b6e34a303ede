"""The kinds of file that a feature keeps under SPRAG_HOME. Each feature names its own in its `state.py`.

They are small files, so a hook has no lock to wait for and no database to open.
"""

from __future__ import annotations

import os
import time

from sprag import files
from sprag.host import paths
from sprag.typed import Generic, TypeVar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Self

T = TypeVar("T")

USER, PROJECT, SESSION, LOCKS, TOP = "memory", "projects", "sessions", "locks", ""
_MAX_NAME = 120


class Entry:
    """A file, or with `{}` in its name a family of files. `of` picks one.

    `from_history` marks one that holds words or figures of transcripts, which `sprag forget` must remove.
    """

    def __init__(self, place: str, name: str, *, from_history: bool = False) -> None:
        self.place, self.name, self.from_history = place, name, from_history
        self._owner: tuple[str, ...] = ()
        self._keys: tuple[object, ...] = ()

    def of(self, *keys: object) -> Self:
        """The session's id or the project's key where the place has one, then a value for each `{}`."""
        chosen = object.__new__(type(self))
        owned = self.place in (PROJECT, SESSION)
        vars(chosen).update(vars(self), _owner=(file_name(str(keys[0])),) if owned else (), _keys=keys[owned:])
        return chosen

    @property
    def path(self) -> str:
        return paths.state(self.place, *self._owner, file_name(self.name.format(*self._keys)))

    def exists(self) -> bool:
        return os.path.exists(self.path)

    def forget(self) -> bool:
        """True for exactly one caller."""
        return files.remove(self.path)

    def forget_all(self) -> None:
        """Remove every file of the family."""
        if "{}" not in self.name:
            self.forget()
            return
        folder, prefix = paths.state(self.place, *self._owner), self.name.partition("{}")[0]
        for name in os.listdir(folder) if os.path.isdir(folder) else ():
            if not prefix or name.startswith(file_name(prefix)):
                files.remove(os.path.join(folder, name))

    def _open(self, flags: int) -> int:
        paths.make_state(self.place, *self._owner)
        return os.open(self.path, os.O_WRONLY | os.O_CREAT | flags, 0o600)


class Mark(Entry):
    """That something has happened."""

    def claim(self) -> bool:
        """True for exactly one caller. False where nothing can be written, so that no notice repeats for ever."""
        try:
            os.close(self._open(os.O_EXCL))
        except OSError:
            return False
        return True

    def claim_every(self, seconds: float) -> bool:
        """Like `claim`, but a claim lapses after that time."""
        stamp = files.stamp(self.path)
        if stamp and abs(time.time() - stamp[0] / 1e9) > seconds:
            self.forget()
        return self.claim()


class Counter(Entry):
    def bump(self) -> int:
        """Add one and return the count. Parallel callers each get their own number."""
        descriptor = self._open(os.O_APPEND)
        try:
            os.write(descriptor, b".")
            return os.lseek(descriptor, 0, os.SEEK_CUR)
        finally:
            os.close(descriptor)

    def count(self) -> int:
        stamp = files.stamp(self.path)
        return stamp[1] if stamp else 0


class Value(Mark, Generic[T]):
    """A JSON value."""

    def read(self) -> T | None:
        """None if it is absent or damaged."""
        value: T | None = files.read_json(self.path)
        return value

    def write(self, value: T) -> None:
        paths.make_state(self.place, *self._owner)
        files.write_json(self.path, value)


class Watch(Entry):
    """Paths for `hooks/needed.sh` to watch, one a line: after `+` if the file exists, else after `-`."""

    def write(self, watched: list[str]) -> None:
        paths.make_state(self.place, *self._owner)
        lines = "".join(f"{'+' if os.path.exists(path) else '-'}{path}\n" for path in watched)
        files.write_atomic(self.path, os.fsencode(lines), durable=False, mode=0o600)


class Lock(Entry):
    def held(self, wait: float = 0) -> files.Lock:
        return files.Lock(self.path, wait)


class Folder(Entry):
    """A folder at the top of SPRAG_HOME. Clean-up removes its files once they are `lifetime` seconds old."""

    def __init__(self, name: str, *, from_history: bool = False, lifetime: float | None = None) -> None:
        super().__init__(TOP, name, from_history=from_history)
        self.lifetime = lifetime

    def forget(self) -> bool:
        import shutil

        existed = self.exists()
        shutil.rmtree(self.path, ignore_errors=True)
        return existed


def file_name(name: str) -> str:
    """Any string as a safe file name."""
    if name.isascii() and name.replace("-", "").isalnum() and len(name) <= _MAX_NAME:
        return name
    safe = "".join(char if char.isascii() and (char.isalnum() or char == "-") else f"_{ord(char):x}_" for char in name)
    if len(safe) <= _MAX_NAME:
        return safe or "_"
    from binascii import crc32

    return f"{safe[:_MAX_NAME]}.{crc32(safe.encode()):08x}"

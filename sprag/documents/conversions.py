"""The conversions kept in `.sprag/`: which source each came from, and whether it is still as Sprag wrote it."""

from __future__ import annotations

import os
import unicodedata
from binascii import crc32
from collections.abc import Iterator
from itertools import count

from sprag import __version__, files
from sprag.documents import child
from sprag.documents.result import Refusal, Summary
from sprag.errors import Busy, LinkRefused
from sprag.host import gate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class _Entry(TypedDict):
        source: str
        stamp: list[str | int]
        digest: str
        summary: Summary


_INDEX = ".doc2md.json"
_LOCK = ".doc2md.lock"
_LOCK_SECONDS = 5
_MAX_STEM_BYTES = 200


def ensure(source: str, directory: str, seconds: float) -> Summary:
    """Convert a file into `directory/.sprag/`, unless that is done already. Returns its summary, with `output`."""
    folder = os.path.join(directory, gate.WORK_FOLDER)
    for name in (_INDEX, _LOCK, ".gitignore"):
        require_unlinked(os.path.join(folder, name), directory, "linked_folder")
    status = child.require_file(source)
    stamp: list[str | int] = [__version__, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
    # Relative inside the project, so that the project can move.
    key = os.path.realpath(source).removeprefix(os.path.join(os.path.realpath(directory), ""))
    for name, entry in _index(folder).items():
        if entry["source"] == key and entry["stamp"] == stamp and _is_intact(folder, name, entry):
            return {**entry["summary"], "output": os.path.join(folder, name), "reused": True}
    summary, text = child.convert(source, seconds)
    try:
        gate.work_folder(directory)
        with files.Lock(os.path.join(folder, _LOCK), wait=_LOCK_SECONDS):
            index = _index(folder)
            name = _free_name(folder, index, key, source)
            gate.write(os.path.join(folder, name), text, durable=False, mode=status.st_mode & 0o066 | 0o600)
            index[name] = {"source": key, "stamp": stamp, "digest": digest(text), "summary": summary}
            files.write_json(gate.check(os.path.join(folder, _INDEX)), index)
    except Busy:
        raise Refusal("busy") from None
    except OSError as error:
        raise Refusal("unwritable", f"{folder}: {error.strerror}") from None
    return {**summary, "output": os.path.join(folder, name), "reused": False}


def require_unlinked(path: str, directory: str, cause: str = "link") -> None:
    try:
        gate.check(path, directory)
    except LinkRefused as error:
        raise Refusal(cause, str(error.strerror)) from None


def digest(data: bytes) -> str:
    return f"{len(data)}-{crc32(data):08x}"


def digest_of(path: str) -> str:
    """Empty for anything but a regular file."""
    if os.path.islink(path) or not os.path.isfile(path):
        return ""
    try:
        return digest(gate.read(path))
    except OSError:
        return ""


def _index(folder: str) -> dict[str, _Entry]:
    stored = files.read_json(gate.check(os.path.join(folder, _INDEX)))
    index: dict[str, _Entry] = stored if isinstance(stored, dict) else {}
    return {
        name: entry
        for name, entry in index.items()
        if isinstance(entry, dict)
        and entry.keys() >= {"source", "stamp", "digest", "summary"}
        and name == os.path.basename(name)
        and os.path.isfile(os.path.join(folder, name))
    }


def _is_intact(folder: str, name: str, entry: _Entry) -> bool:
    """A conversion that someone has edited is theirs from then on."""
    found = digest_of(os.path.join(folder, name))
    return bool(found) and found == entry["digest"]


def _free_name(folder: str, index: dict[str, _Entry], key: str, source: str) -> str:
    for name, entry in index.items():
        if entry["source"] == key and _is_intact(folder, name, entry):
            return name
    return next(name for name in names(source) if not os.path.lexists(os.path.join(folder, name)))


def names(source: str) -> Iterator[str]:
    stem = unicodedata.normalize("NFC", os.path.splitext(os.path.basename(source))[0])
    stem = "".join(char if char.isprintable() else "_" for char in stem)
    stem = stem.encode()[:_MAX_STEM_BYTES].decode("utf-8", "ignore")
    # Claude Code loads a file of one of these names as instructions.
    if stem.lower() not in ("claude", "claude.local", "agents"):
        yield f"{stem}.md"
    for number in count(2):
        yield f"{stem}-{number}.md"

"""Reads a transcript from where the last reading stopped, and counts the lines that it cannot use."""

from __future__ import annotations

import os
from binascii import crc32
from io import BufferedReader

from sprag.transcript import discovery, fields, shortcuts
from sprag.transcript.events import Event, Listener
from sprag.transcript.parser import Parser, UnknownRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from io import RawIOBase
    from typing import Any, BinaryIO

MAX_LINE = 32 * 1024 * 1024
_BUFFER = 1024 * 1024  # a line that crosses its end is searched byte by byte
_FINGERPRINT_BYTES = 256
_NONSENSE = (TypeError, ValueError, AttributeError, KeyError, IndexError, OverflowError, RecursionError)


class Reader:
    """Iterate for the new events, then keep `cursor()` (plain JSON) to go on from there later.

    `restarted` tells that the file was replaced or shortened, so that it is being read from its start again.
    Raises OSError if the file cannot be read.
    """

    def __init__(
        self, path: str, cursor: dict[str, Any] | None = None, fast_decode: Callable[[bytes], Any] | None = None
    ) -> None:
        self.path = path
        self._fast_decode = fast_decode
        self.restarted = False
        if cursor:
            with open(path, "rb", buffering=0) as file:
                self.restarted = _fingerprint(file, cursor["offset"]) != cursor["fingerprint"]
        known = {} if self.restarted or not cursor else cursor
        self.offset: int = known.get("offset", 0)
        self.line_start = self.offset  # of the line that the current event came from
        self._fingerprint: int = known.get("fingerprint", 0)
        self.skipped: dict[str, int] = {"damaged": 0, "huge": 0, "unknown": 0, **known.get("skipped", {})}
        self.skipped["unfinished"] = 0
        self.parser = _parser_for(path, known.get("parser", {}))

    def cursor(self) -> dict[str, Any]:
        skipped = {cause: count for cause, count in self.skipped.items() if count}
        return {
            "offset": self.offset,
            "fingerprint": self._fingerprint,
            "skipped": skipped,
            "parser": self.parser.state(),
        }

    def __iter__(self) -> Iterator[Event]:
        collector = Listener(self.parser)
        for _ in self._read(collector, pausing=True):
            yield from collector.events
            collector.events.clear()

    def tell(self, listener: Listener) -> None:
        """Read to the end, for a listener that needs no event objects."""
        for _ in self._read(listener, pausing=False):
            pass

    def events_at(self, line_start: int) -> list[Event]:
        """The events of one earlier line."""
        parser = _parser_for(self.path, {})
        collector = Listener(parser)
        with open(self.path, "rb") as file:
            file.seek(line_start)
            try:
                parser.feed(fields.decode(file.readline(MAX_LINE)), collector)
            except (UnknownRecord, *_NONSENSE):
                pass
        return collector.events

    def _read(self, listener: Listener, pausing: bool) -> Iterator[None]:
        """If `pausing`, yields after each line that it has fed to the parser."""
        feed, decode = self.parser.feed, self._fast_decode or fields.decode
        skims, kinds, bulky = not listener.wants_calls, shortcuts.KINDS, shortcuts.BULKY_BOOKKEEPING
        with open(self.path, "rb", buffering=0) as raw, BufferedReader(raw, _BUFFER) as file:
            file.seek(self.offset)
            while line := file.readline(MAX_LINE):
                if line[-1] != 10 and not _is_whole(line):
                    if len(line) == MAX_LINE and _skip_line(file):
                        self.skipped["huge"] += 1
                        self.offset = file.tell()
                        continue
                    self.skipped["unfinished"] = 1  # still being written: leave it for next time
                    break
                self.line_start = self.offset
                self.offset += (size := len(line))
                inner = line.find(b"{", 1)
                kind = kinds.get(line[inner : inner + shortcuts.INNER_BYTES], 0)
                if kind == shortcuts.TICK:
                    is_done = shortcuts.is_tick(line, inner)
                elif kind:
                    is_done = skims and self._passes(line, inner)
                else:
                    is_done = line.startswith(bulky) and (pausing or not line.startswith(shortcuts.TOOL_LIST))
                if is_done:
                    continue
                is_trimmed = kind and size >= shortcuts.LONG_LINE and not pausing
                try:
                    try:
                        record = decode(shortcuts.without_second_copy(line, kind, inner) if is_trimmed else line)
                    except Exception:  # the msgspec that Python 3.9 gets raises no ValueError
                        # Half an emoji or an odd field: the standard decoder is more forgiving.
                        record = fields.decode(line)
                    feed(record, listener)
                except UnknownRecord:
                    self.skipped["unknown"] += 1
                except _NONSENSE:
                    self.skipped["damaged"] += not line.isspace()
                if pausing:
                    yield
            self._fingerprint = _fingerprint(raw, self.offset)  # past the buffer, which would fill twice more

    def _passes(self, line: bytes, inner: int) -> bool:
        """Whether a line is a tool's result that the parser has noted without its record."""
        if shortcuts.is_result(line, inner):
            return self.parser.pass_result(shortcuts.is_in_sidechain(line, inner))
        agent = shortcuts.agent_of_relayed_result(line, inner)
        return bool(agent) and self.parser.pass_result(False, agent)


def tail(path: str, max_bytes: int) -> list[Event]:
    """The events in the last `max_bytes` of a transcript, for a reader that must take a bounded time."""
    reader = Reader(path)
    reader.offset = max(0, os.path.getsize(path) - max_bytes)  # the cut first line is dropped as damaged
    return list(reader)


def _parser_for(path: str, state: dict[str, Any]) -> Parser:
    return Parser(os.path.basename(path).partition(".")[0], discovery.agent_of(path), state)


def _is_whole(line: bytes) -> bool:
    """A last line that lacks only its newline, as after an edit by hand."""
    try:
        return line.endswith(b"}") and isinstance(fields.decode(line), dict)
    except _NONSENSE:
        return False


def _skip_line(file: BinaryIO) -> bool:
    """Move past the next newline; false if the file ends first."""
    while piece := file.readline(_BUFFER):
        if piece.endswith(b"\n"):
            return True
    return False


def _fingerprint(file: RawIOBase, offset: int) -> int:
    """Of the first and last bytes read so far, which differ if the file was replaced or shortened."""
    file.seek(0)
    head = file.read(min(offset, _FINGERPRINT_BYTES)) or b""
    start = file.seek(max(0, offset - _FINGERPRINT_BYTES))
    return crc32(head + (file.read(offset - start) or b""))

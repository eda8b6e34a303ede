"""Reads a transcript from where the last reading stopped, and counts the lines that it cannot use."""

from __future__ import annotations

import os
from binascii import crc32
from io import BytesIO

from sprag.transcript import discovery, fields, shortcuts
from sprag.transcript.events import Event, Listener
from sprag.transcript.parser import Parser, UnknownRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from io import RawIOBase
    from typing import Any

MAX_LINE = 32 * 1024 * 1024
_CHUNK = 256 * 1024  # with its lines and their records, it stays in the processor's cache
_FINGERPRINT_BYTES = 256
_NONSENSE = (TypeError, ValueError, AttributeError, KeyError, IndexError, OverflowError, RecursionError)


class Reader:
    """Iterate for the new events, then keep `cursor()` (plain JSON) to go on from there later.

    `restarted` tells that the file was replaced or shortened, so that it is being read from its start again.
    `screen` sees each record just before the parser, and returns it or another.
    Raises OSError if the file cannot be read.
    """

    def __init__(
        self,
        path: str,
        cursor: dict[str, Any] | None = None,
        fast_decode: Callable[[bytes], Any] | None = None,
        screen: Callable[[Any], Any] | None = None,
    ) -> None:
        self.path = path
        self._fast_decode, self._screen = fast_decode, screen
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
        """If `pausing`, yields after each line that it has fed to the parser.

        Otherwise a chunk's lines are all sifted, then all decoded, then all parsed, which is faster than line by line.
        """
        parser, feed, screen = self.parser, self.parser.feed, self._screen
        with open(self.path, "rb", buffering=0) as file:
            while lines := self._next_lines(file):
                end = self.offset + sum(map(len, lines))
                sifted = shortcuts.sift(lines, self.offset, not pausing, listener.wants_calls, parser.own_agent)
                records = self._decoded(sifted)
                for (start, line, data), record in zip(sifted, records if pausing else list(records)):
                    self.line_start = start
                    if type(data) is str and parser.first_cwd:  # else its record is needed, to name the folder
                        parser.pass_result(data)
                        continue
                    try:
                        record = fields.decode(line) if record is None else record
                        feed(screen(record) if screen else record, listener)
                    except UnknownRecord:
                        self.skipped["unknown"] += 1
                    except _NONSENSE:
                        self.skipped["damaged"] += not line.isspace()
                    if pausing:
                        self.offset = start + len(line)
                        yield
                self.offset = end
            self._fingerprint = _fingerprint(file, self.offset)

    def _next_lines(self, file: RawIOBase) -> list[bytes]:
        """The whole lines in the chunk at `offset`, which grows until it has one. Empty at the end."""
        size = _CHUNK
        while True:
            file.seek(self.offset)
            chunk = file.read(size) or b""
            lines = BytesIO(chunk).readlines()
            rest = lines.pop() if lines and not chunk.endswith(b"\n") else b""
            if lines or not rest:
                return lines
            if len(rest) == size < MAX_LINE:
                size = min(4 * size, MAX_LINE)
            elif _is_whole(rest):
                return [rest]
            elif len(rest) == MAX_LINE and (after := _after_newline(file)):
                self.skipped["huge"] += 1
                self.offset, size = after, _CHUNK
            else:
                self.skipped["unfinished"] = 1  # still being written: leave it for next time
                return []

    def _decoded(self, sifted: list[shortcuts.Sifted]) -> Iterator[Any]:
        """None for a line that the standard decoder is to try, which forgives half an emoji or an odd field."""
        decode = self._fast_decode or fields.decode
        for _, _, data in sifted:
            try:
                record = decode(data) if type(data) is bytes else None
            except Exception:  # the msgspec that Python 3.9 gets raises no ValueError
                record = None
            yield record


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


def _after_newline(file: RawIOBase) -> int:
    """The offset past the next newline; 0 if the file ends first."""
    while piece := file.read(_CHUNK):
        if (at := piece.find(b"\n")) >= 0:
            return file.tell() - len(piece) + at + 1
    return 0


def _fingerprint(file: RawIOBase, offset: int) -> int:
    """Of the first and last bytes read so far, which differ if the file was replaced or shortened."""
    file.seek(0)
    head = file.read(min(offset, _FINGERPRINT_BYTES)) or b""
    start = file.seek(max(0, offset - _FINGERPRINT_BYTES))
    return crc32(head + (file.read(offset - start) or b""))

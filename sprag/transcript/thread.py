"""A conversation as it stands: without the records that the host wrote again, or that the user took back."""

from __future__ import annotations

import os
from binascii import crc32
from collections.abc import Iterator
from typing import Any, NamedTuple

from sprag.transcript import fields, prompts
from sprag.transcript.events import Event, Mark
from sprag.transcript.reader import MAX_LINE, Reader

APPROVED_PLAN = "Implement the following plan"  # how a session starts when a plan is approved with a clear context
# Marks that only a thread gives.
INSTRUCTIONS = "instructions"  # the text of a skill or a slash command
SUMMARY = "summary"  # of all that came before a compaction

_RECORDS_REMEMBERED, _PARENTS_REMEMBERED = 3000, 200
_WINDOWS = (2**18, 2**20, 2**22, 2**24)  # bytes from the end, searched in turn for the latest requests
_ENOUGH_REQUESTS = 4
_NOT_INSTRUCTIONS = ("<", "[Image", "Caveat:", "Stop hook feedback")
_PASSED_OVER = fields.Fields(type="mode")


class _Turn(NamedTuple):
    """A record on the user's side that is no tool result."""

    offset: int
    uuid: str
    parent: str
    is_request: bool


class Thread:
    """Iterate for the new events, then keep `saved()` (plain JSON) to go on from there later.

    A transcript of more than `most_bytes` that has no usable `saved` is read from its latest requests on, or from
    `most_bytes` before its end if `latest_only` is false. `whole` is then false. `resumed` tells that `saved` was used.
    """

    def __init__(self, path: str, saved: Any = None, most_bytes: int | None = None, latest_only: bool = True) -> None:
        self.reader = Reader(path, saved and saved["cursor"], screen=self._screen)
        self.resumed = bool(saved) and not self.reader.restarted
        self._children: dict[str, list[Any]] = saved["children"] if self.resumed else {}
        self._taken_back = self._rewinds() if self.resumed else []
        if any(start < self.reader.offset for start, _ in self._taken_back):
            self.resumed, self._children, self.reader = False, {}, Reader(path, screen=self._screen)
        if not self.resumed:
            size = os.path.getsize(path)
            if most_bytes is not None and size > most_bytes:
                self.reader.offset = _latest_requests(path, size) if latest_only else size - most_bytes
            self._taken_back = self._rewinds()
        self.whole: bool = saved["whole"] if self.resumed else not self.reader.offset
        self._seen = dict.fromkeys(saved["seen"] if self.resumed else ())
        self._marks: list[Mark] = []

    def __iter__(self) -> Iterator[Event]:
        for event in self.reader:
            yield from self._new_marks()
            yield event
        yield from self._new_marks()

    def saved(self) -> dict[str, Any]:
        return {
            "cursor": self.reader.cursor(),
            "whole": self.whole,
            "seen": list(self._seen)[-_RECORDS_REMEMBERED:],
            "children": dict(list(self._children.items())[-_PARENTS_REMEMBERED:]),
        }

    def _rewinds(self) -> list[tuple[int, int]]:
        """The spans of the file that were taken back. After `/rewind`, a request has an earlier request's parent."""
        spans = []
        for turn in _turns(self.reader.path, self.reader.offset):
            offset, *siblings = self._children.get(turn.parent, [0])
            if turn.parent and turn.uuid not in siblings and (siblings or turn.is_request):
                spans += [(offset, turn.offset)] if siblings else []
                self._children[turn.parent] = [turn.offset, *siblings[-8:], turn.uuid]
        return spans

    def _screen(self, record: Any) -> Any:
        if record.type not in ("user", "assistant", "attachment"):
            return record
        if any(start <= self.reader.line_start < end for start, end in self._taken_back):
            return _PASSED_OVER
        if record.uuid:
            key = crc32(f"{record.uuid}{record.timestamp}".encode("utf-8", "replace"))
            if key in self._seen:
                return _PASSED_OVER
            self._seen[key] = None
        if record.type == "user" and not record.isSidechain and (record.isMeta or record.isCompactSummary):
            text = _text(record)
            if text and not text.startswith(_NOT_INSTRUCTIONS):
                self._marks.append(Mark(str(record.uuid), SUMMARY if record.isCompactSummary else INSTRUCTIONS, text))
        return record

    def _new_marks(self) -> Iterator[Mark]:
        parser = self.reader.parser
        while self._marks:
            mark = self._marks.pop(0)
            mark.time, mark.session, mark.agent = parser.time(), parser.session, ""
            yield mark


def first_folder(path: str) -> str:
    """Where the session started."""
    reader = Reader(path)
    return next((reader.parser.first_cwd for _ in reader if reader.parser.first_cwd), "")


def _latest_requests(path: str, size: int) -> int:
    """An offset that has the last request after it, and those before it that are near."""
    for window in _WINDOWS:
        start = max(0, size - window)
        requests = [turn.offset for turn in _turns(path, start) if turn.is_request]
        if len(requests) >= _ENOUGH_REQUESTS:
            return requests[-_ENOUGH_REQUESTS]
        if requests and window > _WINDOWS[0]:
            break
    return start


def _turns(path: str, offset: int) -> Iterator[_Turn]:
    with open(path, "rb") as file:
        file.seek(offset)
        while line := file.readline(MAX_LINE):
            if b'"user"' in line and b'"tool_use_id"' not in line and not line.startswith(b'{"type":"api-request'):
                try:
                    record = fields.decode(line)
                    if record.type == "user" and not record.isSidechain:
                        is_request = not record.isMeta and bool(prompts.request_text(_text(record)))
                        yield _Turn(offset, str(record.uuid), str(record.get("parentUuid") or ""), is_request)
                except (ValueError, AttributeError, TypeError, RecursionError):
                    pass  # the reader counts it as damaged
            offset += len(line)


def _text(record: Any) -> str:
    content = record.message.content or ""
    return content if isinstance(content, str) else "\n".join(block.text or "" for block in content)

"""The main thread's last response, from a bounded tail of its transcript: for when the host has not said."""

from __future__ import annotations

from sprag import files

FIRST_TAIL = 64_000
LONGEST_TAIL = 4_000_000
_CUT_SHORT = ("interrupt", "api-error")


class Recent:
    """`tokens` is None after a compaction, and all is empty if the tail holds no response."""

    def __init__(self) -> None:
        self.tokens: int | None = None
        self.compacted = False
        self.time: float | None = None
        self.model = ""
        self.ttl = ""  # of the latest write to the cache
        self.cached = False
        self.answered = False  # the turn ended with an answer: it is not running, and was not cut short
        self.hit_rate: float | None = None


def read(transcript_path: str, start: int = 0) -> Recent:
    """Looks no further back than the offset `start`."""
    unread = size_of(transcript_path) - start
    span = FIRST_TAIL
    found = Recent()
    while unread > 0:
        found = _summarise(transcript_path, min(span, unread))
        if found.time is not None or found.compacted or span >= min(unread, LONGEST_TAIL):
            break
        span *= 8  # one tool result or image can fill the whole tail
    return found


def size_of(transcript_path: str) -> int:
    stamp = files.stamp(transcript_path)
    return stamp[1] if stamp else 0


def _summarise(path: str, max_bytes: int) -> Recent:
    from sprag.pricing import cache
    from sprag.transcript import reader
    from sprag.transcript.events import Mark, Response, Said, ToolCall, ToolResult

    found = Recent()
    try:
        events = reader.tail(path, max_bytes)
    except OSError:
        return found
    bills = {}
    for event in events:
        if event.agent:
            continue
        if isinstance(event, Mark) and event.kind == "compaction":
            found.tokens, found.compacted = None, True
        elif isinstance(event, (ToolCall, ToolResult)) or (isinstance(event, Mark) and event.kind in _CUT_SHORT):
            found.answered = False
        elif isinstance(event, Said):
            found.answered = True
        elif isinstance(event, Response) and event.kind == "turn" and event.context:
            bill = bills[event.key] = event.bill
            found.tokens, found.time, found.model = event.context, event.time, bill.model
            found.ttl = cache.ttl_written(bill.cache_write_5m, bill.cache_write_1h) or found.ttl
    read = sum(bill.cache_read for bill in bills.values())
    written = sum(bill.cache_write_5m + bill.cache_write_1h for bill in bills.values())
    prompts = read + written + sum(bill.input for bill in bills.values())
    found.cached, found.hit_rate = bool(read + written), read / prompts if prompts else None
    return found

"""What happened in a session, free of the log's format. Text here is raw: mask it before storing it.

Every event has `time` (epoch seconds), `session`, and `agent` (a subagent's id; empty in the main thread).
"""

from __future__ import annotations

from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from sprag.transcript.billing import Billed
    from sprag.transcript.parser import Parser
    from sprag.transcript.records import Record

LAUNCHED = "async_launched"  # the status of a subagent that goes on in the background


class Bill(NamedTuple):
    """What one model billed for one call."""

    model: str
    input: int
    output: int
    cache_read: int
    cache_write_5m: int
    cache_write_1h: int
    searches: int
    modifiers: str


class Event:
    __slots__ = ("agent", "session", "time")
    time: float
    session: str
    agent: str


class Prompt(Event):
    """The user's request or, in a subagent, its brief. `kind` is typed, command (`/ship`) or queued (mid-turn)."""

    __slots__ = ("id", "kind", "text")

    def __init__(self, id: str, text: str, kind: str) -> None:
        self.id, self.text, self.kind = id, text, kind

    @property
    def is_hook_feedback(self) -> bool:
        """A Stop hook sent the agent back; the user said nothing."""
        return self.text.startswith("Stop hook feedback")


class Response(Event):
    """One line of a model's response. Lines with the same `key` are one response, and the last is the most complete.

    `kind` is turn, or for spending beside the conversation: advisor, declined, or a side call's source (compact).
    `context` is the prompt's size in tokens, and `chars` all that the response has written so far.
    `final` is false while the output count is a placeholder. `relayed` marks a copy from a `progress` line.
    """

    __slots__ = ("bill", "chars", "context", "final", "key", "kind", "relayed")

    def __init__(self, key: str, kind: str, bill: Bill, context: int, chars: int, final: bool, relayed: bool) -> None:
        self.key, self.kind, self.bill, self.context = key, kind, bill, context
        self.chars, self.final, self.relayed = chars, final, relayed


class Said(Event):
    """Text that the model wrote for its reader."""

    __slots__ = ("response", "text")

    def __init__(self, response: str, text: str) -> None:
        self.response, self.text = response, text


class ToolCall(Event):
    __slots__ = ("cwd", "id", "input", "response", "tool")

    def __init__(self, id: str, response: str, tool: str, input: dict[str, Any], cwd: str) -> None:
        self.id, self.response, self.tool, self.input, self.cwd = id, response, tool, input, cwd


class ToolResult(Event):
    """`denial` is the host's name for a refusal (user-rejected, permission-rule); older versions leave it empty."""

    __slots__ = ("call", "denial", "is_error", "text")

    def __init__(self, call: str, text: str, is_error: bool, denial: str) -> None:
        self.call, self.text, self.is_error, self.denial = call, text, is_error, denial


class RunUpdate(Event):
    """News of the subagent `run`. `status` is the host's: `LAUNCHED`, completed, failed, killed; or empty."""

    __slots__ = ("call", "report", "run", "status")

    def __init__(self, run: str, call: str, status: str, report: str) -> None:
        self.run, self.call, self.status, self.report = run, call, status, report


class Mark(Event):
    """`kind` is compaction, interrupt, api-error, local-command (answered without the model), or hook:EVENT."""

    __slots__ = ("id", "kind", "text")

    def __init__(self, id: str, kind: str, text: str = "") -> None:
        self.id, self.kind, self.text = id, kind, text


class Note(Event):
    """A fact about the session. `kind` is title (the host's), custom-title (the user's) or pull-request (`a/b#7`)."""

    __slots__ = ("kind", "text")

    def __init__(self, kind: str, text: str) -> None:
        self.kind, self.text = kind, text


class Listener:
    """The parser calls it for each event. Meanwhile the parser's `session`, `agent` and `time()` are the event's.

    It collects the events as objects. Indexing overrides every call, because making the objects would double its time.
    """

    wants_calls = True  # if not, it hears of no call, result or answer, and most results are not even decoded

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self.events: list[Event] = []

    def response(self, key: str, kind: str, bill: Billed, context: int, chars: int, final: bool, relayed: bool) -> None:
        self._add(Response(key, kind, Bill(*bill), context, chars, final, relayed))

    def said(self, response: str, text: str) -> None:
        self._add(Said(response, text))

    def typed(self, id: str, text: str) -> None:
        """Words of the user's that are no request of their own, such as an answer. Only indexing wants them."""

    def tool_call(self, id: str, response: str, tool: str, input: dict[str, Any], cwd: str) -> None:
        self._add(ToolCall(id, response, tool, input, cwd))

    def tool_result(self, call: str, text: str, is_error: bool, denial: str) -> None:
        self._add(ToolResult(call, text, is_error, denial))

    def prompt(self, id: str, text: str, kind: str) -> None:
        self._add(Prompt(id, text, kind))

    def run_update(self, run: str, call: str, status: str, report: str) -> None:
        self._add(RunUpdate(run, call, status, report))

    def mark(self, id: str, kind: str, text: str) -> None:
        self._add(Mark(id, kind, text))

    def note(self, kind: str, text: str) -> None:
        self._add(Note(kind, text))

    def labels(self, response: str, miss_reason: str, skill: str, mcp_server: str, plugin: str) -> None:
        """Why a response missed the cache, and what the host attributes it to. Only indexing asks."""

    def offer(self, record: Record) -> None:
        """A part of the start-up prompt, for `offers.of_record`. Only indexing asks."""

    def _add(self, event: Event) -> None:
        event.time, event.session, event.agent = self._parser.time(), self._parser.session, self._parser.agent
        self.events.append(event)

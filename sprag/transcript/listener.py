"""How the parser hands over what it finds.

A listener is called for each event, with the arguments of that event's class. Indexing listens directly, because
making an object of every event would double its time; everything else takes the objects from a `Collector`.
"""

from __future__ import annotations

from sprag.transcript import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from sprag.transcript.billing import Billed
    from sprag.transcript.parser import Parser


class Listener:
    """While it is being called, its parser's `session`, `agent` and `time()` are those of the event."""

    def response(
        self, key: str, kind: str, bill: Billed, context: int, chars: int, final: bool, relayed: bool
    ) -> None: ...
    def said(self, response: str, text: str) -> None: ...
    def tool_call(self, id: str, response: str, tool: str, input: dict[str, Any], cwd: str) -> None: ...
    def tool_result(self, call: str, text: str, is_error: bool, denial: str) -> None: ...
    def prompt(self, id: str, text: str, kind: str) -> None: ...
    def run_update(self, run: str, call: str, status: str, report: str) -> None: ...
    def mark(self, id: str, kind: str, text: str) -> None: ...


class Collector(Listener):
    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self.events: list[events.Event] = []

    def response(self, key: str, kind: str, bill: Billed, context: int, chars: int, final: bool, relayed: bool) -> None:
        self._add(events.Response(key, kind, events.Bill(*bill), context, chars, final, relayed))

    def said(self, response: str, text: str) -> None:
        self._add(events.Said(response, text))

    def tool_call(self, id: str, response: str, tool: str, input: dict[str, Any], cwd: str) -> None:
        self._add(events.ToolCall(id, response, tool, input, cwd))

    def tool_result(self, call: str, text: str, is_error: bool, denial: str) -> None:
        self._add(events.ToolResult(call, text, is_error, denial))

    def prompt(self, id: str, text: str, kind: str) -> None:
        self._add(events.Prompt(id, text, kind))

    def run_update(self, run: str, call: str, status: str, report: str) -> None:
        self._add(events.RunUpdate(run, call, status, report))

    def mark(self, id: str, kind: str, text: str) -> None:
        self._add(events.Mark(id, kind, text))

    def _add(self, event: events.Event) -> None:
        event.time, event.session, event.agent = self._parser.time(), self._parser.session, self._parser.agent
        self.events.append(event)

"""Masks the excerpts of one transcript, in which a secret that one line names may turn up bare in a later one."""

from __future__ import annotations

from copy import copy

from sprag import secrets
from sprag.store import excerpts
from sprag.transcript import tools
from sprag.transcript.events import Event, Prompt, RunUpdate, Said, ToolCall, ToolResult
from sprag.transcript.reader import Reader

_REMEMBERED_LINES = 32
_SEARCHED_CHARS = 20_000


class FileMasker:
    """Between readings it keeps where the secrets stand in the file, never the secrets."""

    def __init__(self, reader: Reader, secret_lines: list[int]) -> None:
        self._reader = reader
        self._lines: dict[int, list[str]] = {}
        self._known: list[str] = []
        self._noted: set[str] = set()  # every secret of this reading; `_known` has those of the latest lines only
        self._clean: set[str] = set()  # a session names the same files and commands again and again
        for line_start in secret_lines:
            for event in reader.events_at(line_start):
                self._remember(secrets.find(_text_of(event)), line_start)

    def secret_lines(self) -> list[int]:
        return list(self._lines)

    def ends(self, text: str, limit: int, line_start: int | None = None) -> str:
        if len(text) <= limit:
            if text in self._clean:
                return text
            if not self._known and text.isascii() and not secrets.find(text):
                self._clean.add(text)
                return text
        excerpt, found = excerpts.ends(text, limit, self._known)
        if found:
            self._remember(found, self._reader.line_start if line_start is None else line_start)
        elif excerpt == text:
            self._clean.add(text)
        return excerpt

    def error(self, text: str) -> str:
        excerpt, found = excerpts.error(text, self._known)
        self._remember(found, self._reader.line_start)
        return excerpt

    def learn(self, event: Event) -> None:
        """Note the secrets that the reader's current event names."""
        if isinstance(event, (ToolCall, Prompt)) or (isinstance(event, ToolResult) and event.is_error):
            self._remember(secrets.find(_text_of(event)[:_SEARCHED_CHARS]), self._reader.line_start)

    def note(self, text: str) -> None:
        """Note the secrets of a text that `learn` does not search. Only `mask` hides them."""
        self._noted.update(filter(secrets.is_distinctive, secrets.find(text)))

    def mask(self, text: str) -> str:
        """For text that was kept raw until the reading ended: a secret is hidden even before the line that names it."""
        return secrets.mask(text, *(secret for secret in self._noted if secret in text))

    def without_known(self, text: str) -> str:
        return secrets.replace(text, self._known) if self._known else text

    def hide_known(self, event: Event) -> Event:
        """The event, or a copy of it without the secrets learnt so far."""
        if self._known and isinstance(event, (Prompt, Said, ToolResult)):
            event = copy(event)
            event.text = self.without_known(event.text)
        elif self._known and isinstance(event, ToolCall) and isinstance(command := event.input.get("command"), str):
            event = copy(event)
            event.input = {**event.input, "command": self.without_known(command)}
        return event

    def _remember(self, found: list[str], line_start: int) -> None:
        if values := [value for value in found if secrets.is_distinctive(value) and value not in self._known]:
            self._noted.update(values)
            self._lines.setdefault(line_start, []).extend(values)
            if len(self._lines) > _REMEMBERED_LINES:
                del self._lines[next(iter(self._lines))]
            self._known = [value for line in self._lines.values() for value in line]
            self._clean.clear()


class BlankMasker(FileMasker):
    """For a reading that keeps no text."""

    def ends(self, text: str, limit: int, line_start: int | None = None) -> str:
        return ""


def _text_of(event: Event) -> str:
    if isinstance(event, ToolCall):
        return tools.target(event.tool, event.input)
    return event.report if isinstance(event, RunUpdate) else getattr(event, "text", "")

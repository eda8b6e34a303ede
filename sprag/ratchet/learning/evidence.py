"""The user's own messages, each once however often it was said."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from typing import Any

from sprag.ratchet import rules
from sprag.ratchet.learning import queries
from sprag.ratchet.learning.queries import Copy
from sprag.store import gist
from sprag.store.queries import Window
from sprag.transcript import words

_SHORT_ID = 8  # of an id's last characters: all calls' ids begin alike


class Message:
    """`copies` are oldest first."""

    def __init__(self, copies: list[Copy]) -> None:
        self.copies, self.latest = copies, copies[-1]
        self.text, self.time = self.latest.text, self.latest.time
        self.ids = [copy.id for copy in copies]
        self.short_id = short(self.latest.id)
        self.sessions = sessions_of(copies)

    def as_json(self) -> dict[str, Any]:
        return {
            "ids": self.ids,
            "text": self.text,
            "sessions": len(self.sessions),
            "first_said": self.copies[0].time,
            "last_said": self.time,
        }


def gather(db: sqlite3.Connection, window: Window) -> list[Message]:
    """Newest first."""
    return grouped(queries.copies(db, window))


def grouped(copies: Iterable[Copy]) -> list[Message]:
    alike: dict[str, list[Copy]] = {}
    for copy in sorted(copies, key=lambda copy: copy.time):
        said = copy.text if copy.shortened else gist.of(words.in_rejection(copy.text) or words.in_prompt(copy.text))
        if said:
            alike.setdefault(rules.comparable(said).rstrip("!? "), []).append(copy._replace(text=said))
    return sorted(map(Message, alike.values()), key=lambda message: -message.time)


def sessions_of(copies: Iterable[Copy]) -> list[str]:
    """A resume or a fork copies a message with its time, at times under a new id. It was said in one session."""
    owners = {(copy.time, copy.text): copy.session for copy in sorted(copies, key=lambda copy: copy.session)}
    return sorted(set(owners.values()))


def rule_id(rule: rules.RatchetRule) -> str:
    return f"{rule.scope} {rule.number}"


def short(message_id: str) -> str:
    return message_id[-_SHORT_ID:]

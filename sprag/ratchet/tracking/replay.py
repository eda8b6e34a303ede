"""Whether a trigger's conditions held at past calls.

The store knows a call's branch, its request and the calls before it. What an edit added and the whole of a command are
read from the transcripts that still exist. Each answer is kept, so that it outlives its transcript.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from sprag.host import project
from sprag.host.hook import is_sprag_command
from sprag.ratchet import rules
from sprag.ratchet.rules import conditions
from sprag.ratchet.rules.conditions import Earlier, Trigger
from sprag.ratchet.rules.triggers import Call
from sprag.ratchet.tracking import queries
from sprag.transcript import discovery, events
from sprag.transcript.reader import Reader


class _NotKnown(Exception):
    """History lacks a fact that a condition asks for."""


def judge(db: sqlite3.Connection, trigger: Trigger, calls: Sequence[sqlite3.Row]) -> dict[str, bool]:
    """By call's id, whether the trigger would have fired. A call that cannot be judged is left out."""
    key = rules.digest(repr(trigger))
    known = queries.replayed(db, key)
    new = {row["id"]: row["session"] for row in calls if row["id"] not in known}
    found: dict[str, bool] = {}
    for session in set(new.values()):
        past = _Session(db, session)
        for at, row in enumerate(past.calls):
            if row["id"] in new:
                with suppress(_NotKnown):
                    found[row["id"]] = conditions.fires(trigger, past.call(at, trigger), _AtCall(past, at))
    queries.save_replayed(db, key, found)
    return {**known, **found}


class _Session:
    def __init__(self, db: sqlite3.Connection, session: str) -> None:
        self._db, self._id = db, session
        self.calls = queries.calls_in_session(db, session)
        self.as_earlier = [
            Earlier(Call(row["tool"], row["target"], cwd=row["cwd"]), bool(row["succeeded"]), row["id"])
            for row in self.calls
        ]

    def call(self, at: int, trigger: Trigger) -> Call:
        stored, _, call_id = self.as_earlier[at]
        if trigger.adds or trigger.containing or trigger.lacking:
            return Call.of(stored.tool, self._in_transcript(call_id), stored.cwd)
        return stored

    def request(self, time: float) -> str:
        """The prompt before that time, with those typed during its turn."""
        parts = []
        for row in reversed(self._requests):
            if row["time"] <= time and not is_sprag_command(row["prompt"]):
                parts.append(self._in_transcript(row["id"]) if row["is_cut"] else row["prompt"])
                if row["kind"] != "queued":
                    return " ".join(reversed(parts))
        raise _NotKnown

    def _in_transcript(self, event_id: str) -> Any:
        if event_id not in self._transcript:
            raise _NotKnown
        return self._transcript[event_id]

    @cached_property
    def _requests(self) -> list[sqlite3.Row]:
        return queries.requests_in_session(self._db, self._id)

    @cached_property
    def _transcript(self) -> dict[str, Any]:
        """By id: each call's input and each prompt's text."""
        found: dict[str, Any] = {}
        for path, _, _ in discovery.of_session(main) if (main := discovery.find_session(self._id)) else ():
            with suppress(OSError):
                for event in Reader(path):
                    if isinstance(event, (events.ToolCall, events.Prompt)):
                        found[event.id] = event.input if isinstance(event, events.ToolCall) else event.text
        return found


class _AtCall(conditions.Known):
    def __init__(self, session: _Session, at: int) -> None:
        self._session, self._at, self._row = session, at, session.calls[at]

    def checkout(self, folder: str, call: Call) -> tuple[str, str]:
        if not (self._row["branch"] and project.same_checkout(call.cwd, folder)):
            raise _NotKnown
        return call.cwd, self._row["branch"]

    def was_asked(self, globs: Sequence[str]) -> bool:
        return conditions.asks_for(self._session.request(self._row["time"]), globs)

    def earlier(self) -> Sequence[Earlier]:
        return self._session.as_earlier[: self._at]

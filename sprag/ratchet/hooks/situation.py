"""What a hook can find out for a trigger's conditions. Each fact is looked up only once a call has matched."""

from __future__ import annotations

import os
import time

from sprag import encoding
from sprag.host.hook import is_sprag_command
from sprag.ratchet import state
from sprag.ratchet.rules import conditions, triggers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from sprag.host.hook import Event
    from sprag.transcript import events

_LARGEST_FILE = 2_000_000
_TAIL_BYTES = 8_000_000
_SUBAGENTS_READ = 8
_TRANSCRIPT_LAG = 0.12  # seconds, after which the host has written all that came before this call


class Situation(conditions.Known):
    def __init__(self, event: Event) -> None:
        super().__init__()
        self._event = event
        self._events: list[events.Event] | None = None

    def checkout(self, folder: str, call: triggers.Call) -> tuple[str, str]:
        from sprag.calls import branches

        return branches.checked_out(folder)

    def was_asked(self, globs: Sequence[str]) -> bool:
        """Judged when the prompt came, unless the rule is newer than the prompt."""
        asked = state.ASKED.of(self._event.session_id).read()
        if asked and asked["globs"].keys() >= set(globs):
            return any(asked["globs"][glob] for glob in globs)
        from sprag.transcript import events

        request = ""
        for each in self._recent_events():
            if not isinstance(each, events.Prompt) or each.agent:
                continue
            if not each.is_hook_feedback and not is_sprag_command(each.text):
                request = f"{request} {each.text}" if each.kind == "queued" else each.text
        return conditions.asks_for(request, globs)

    def earlier(self) -> Sequence[conditions.Earlier]:
        self._earlier = self._earlier or conditions.calls_that_ran(self._recent_events())
        return self._earlier

    def content(self, path: str) -> str | None:
        from sprag.host import gate

        if not os.path.isfile(path) or os.path.getsize(path) > _LARGEST_FILE:
            return None
        try:
            return encoding.read(gate.check(path, self._event.directory))
        except OSError:
            return None

    def _recent_events(self) -> list[events.Event]:
        """Of the main thread and the latest subagents, since one may run the tests for another."""
        from sprag.transcript import discovery, reader

        if self._events is None:
            time.sleep(_TRANSCRIPT_LAG)
            main = self._event.transcript_path
            found = discovery.of_session(main) if main else []
            subagents = sorted((each for each in found if each[0] != main), key=lambda each: each[2])[-_SUBAGENTS_READ:]
            sizes = {main: _TAIL_BYTES, **{each[0]: _TAIL_BYTES // _SUBAGENTS_READ for each in subagents}}
            read = (each for path, size in sizes.items() if os.path.isfile(path) for each in reader.tail(path, size))
            self._events = sorted(read, key=lambda each: each.time)
        return self._events

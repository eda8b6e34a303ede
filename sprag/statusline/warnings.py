"""The warnings that reach the conversation: a cap at 90%, and the context at 80% and 95% of its window."""

from __future__ import annotations

import time

from sprag import config, text
from sprag.host import compaction
from sprag.host.hook import Answer, Event
from sprag.messages import t
from sprag.statusline import fill, payload
from sprag.statusline.payload import CAP_PERCENT, Fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.host.memory import Memory

CONTEXT_LEVELS = (80, 95)
_REARM_BELOW = 10  # points under a level, so that a figure that hovers there is not announced again
_CAP_NAMES = {"five_hour": "5-hour usage limit", "seven_day": "weekly usage limit", "spend_limit": "spending limit"}
_WARNED = "warned-"
_OWED = _WARNED + "owed"


def due(event: Event) -> Answer | None:
    filled = (
        fill.of_session(event.memory, Fields(event.payload).path("transcript_path"), event.directory)
        if config.notice_on("context")
        else None
    )
    found = [*_caps(event), *_context(event.memory, filled)]
    if not found:
        return None
    return Answer(context="\n".join(pair[0] for pair in found), message="\n".join(pair[1] for pair in found))


def due_in_background(event: Event) -> Answer | None:
    """The host gives a background hook's message to the model, not the user, so that part waits for the turn's end."""
    answer = due(event)
    if answer:
        event.memory.write(_OWED, "\n".join(filter(None, (event.memory.read(_OWED), answer.message))))
    return answer and Answer(context=answer.context)


def owed(event: Event) -> Answer | None:
    message = event.memory.read(_OWED)
    return Answer(message=message) if message and event.memory.forget(_OWED) else None


def after_compaction(memory: Memory) -> None:
    """The summary may have dropped the warnings, and the last reading describes a context that is gone."""
    memory.forget_all(_WARNED)
    if reading := memory.read(fill.READING):
        memory.write(fill.OUTDATED, reading)
        memory.forget(fill.READING)


def _caps(event: Event) -> list[tuple[str, str]]:
    """For the model, and for the user."""
    found = []
    for name, limit in payload.limits(Fields(event.memory.read(payload.LIMITS)), event.now).items():
        mark, used, resets = _WARNED + name, int(limit["used_percentage"]), limit["resets_at"]
        if used < CAP_PERCENT - _REARM_BELOW or Fields(event.memory.read(mark)).time("resets_at", event.now):
            event.memory.forget(mark)
        if used < CAP_PERCENT or payload.has_reset(limit, event.now):
            continue
        if config.notice_on("cap") and event.memory.claim(mark):
            event.memory.write(mark, limit)
            when = time.strftime("%m-%d %H:%M", time.localtime(resets)) if resets else ""
            for_model = (
                f"Sprag: the user's {_CAP_NAMES[name]} is {used}% used"
                + (f" and resets on {when} local time" if when else "")
                + ". Carry on, and keep the work in a state that can be resumed; "
                "the user can save it with `/sprag handoff`, even once the limit is reached."
            )
            values = {"limit": t(f"statusline.limit_{name}"), "used": used, "time": when}
            found.append((for_model, t("statusline.warn_cap_resets" if when else "statusline.warn_cap", **values)))
    return found


def _context(memory: Memory, filled: fill.Fill | None) -> list[tuple[str, str]]:
    if filled is None:
        return []
    used = filled.percent
    reached = False
    for level in CONTEXT_LEVELS:
        if used < level - _REARM_BELOW:
            memory.forget(f"{_WARNED}context-{level}")
        elif used >= level:
            reached = memory.claim(f"{_WARNED}context-{level}")  # a leap past both levels is one warning
    if not reached:
        return []
    tokens, window, model = map(text.count, (filled.tokens, filled.window, filled.model_window))
    start = text.count(filled.window - compaction.HEADROOM)
    both = filled.window != filled.model_window
    for_model = (
        f"Sprag: the context is at {used:.0f}% of its {window} auto-compact window ({tokens} tokens"
        + (f"; the model itself holds {model}" if both else "")
        + f"). Compaction starts near {start} and summarises details away. Carry on with the task; if decisions or "
        "next steps exist only in this conversation, write them down."
    )
    values = {"used": f"{used:.0f}", "tokens": tokens, "window": window, "model": model, "start": start}
    return [(for_model, t("statusline.warn_context_both" if both else "statusline.warn_context", **values))]

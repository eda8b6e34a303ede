"""The warnings that reach the conversation: a cap at 90%, and the context twice before it is compacted."""

from __future__ import annotations

import time

from sprag import config, text
from sprag.messages import t
from sprag.statusline import fill, payload, state
from sprag.statusline.payload import CAP_PERCENT, Fields
from sprag.typed import NamedTuple

# Percent of the window, and the share of the way to compaction at which the warning comes at the latest.
CONTEXT_LEVELS = {80: 0.9, 95: 0.97}
_REARM_BELOW = 10  # points under a level, so that a figure that hovers there is not announced again
_NEAR_TOKENS = 15_000
_CAP_NAMES = {"five_hour": "5-hour usage limit", "seven_day": "weekly usage limit", "spend_limit": "spending limit"}


class Notice(NamedTuple):
    for_model: str
    for_user: str


def after_compaction(session_id: str) -> None:
    """The summary may have dropped the warnings, and the last reading describes a context that is gone."""
    for warned in (state.WARNED_OF_LIMIT, state.WARNED_OF_CONTEXT, state.UNSHOWN_WARNINGS):
        warned.of(session_id).forget_all()
    context = state.CONTEXT.of(session_id)
    if reading := context.read():
        state.OUTDATED_CONTEXT.of(session_id).write(reading)
        context.forget()


def claim_for_limits(session_id: str, now: float) -> list[Notice]:
    """The warnings that are due. Each is returned once."""
    found = []
    for name, limit in payload.limits(Fields(state.LIMITS.of(session_id).read()), now).items():
        warned = state.WARNED_OF_LIMIT.of(session_id, name)
        used, resets = int(limit["used_percentage"]), limit["resets_at"]
        reset_since_warning = Fields(warned.read()).time("resets_at", now)
        if used < CAP_PERCENT - _REARM_BELOW or reset_since_warning:
            warned.forget()
        if used < CAP_PERCENT or payload.has_reset(limit, now):
            continue
        if config.notice_on("cap") and warned.claim():
            warned.write(limit)
            when = time.strftime("%m-%d %H:%M", time.localtime(resets)) if resets else ""
            for_model = (
                f"Sprag: the user's {_CAP_NAMES[name]} is {used}% used"
                + (f" and resets on {when} local time" if when else "")
                + ". Carry on, and keep the work in a state that can be resumed; "
                "the user can save it with `/sprag handoff`, even once the limit is reached."
            )
            values = {"limit": t(f"statusline.limit_{name}"), "used": used, "time": when}
            for_user = t("statusline.warn_cap_resets" if when else "statusline.warn_cap", **values)
            found.append(Notice(for_model, for_user))
    return found


def claim_for_context(session_id: str, filled: fill.Fill) -> list[Notice]:
    used = filled.percent
    reached = near = False
    for usual, latest in CONTEXT_LEVELS.items():
        warned = state.WARNED_OF_CONTEXT.of(session_id, usual)
        level = min(usual, 100 * latest * filled.start / filled.window) if filled.start else usual
        if used < level * (1 - _REARM_BELOW / usual):
            warned.forget()
        elif used >= level:
            reached = warned.claim()  # a leap past both levels is one warning
        near = near or 0 < (level - used) * filled.window / 100 < _NEAR_TOKENS
    if near:
        state.CONTEXT_NEAR.of(session_id).claim()
    else:
        state.CONTEXT_NEAR.of(session_id).forget()
    if not reached:
        return []
    tokens, window, model = map(text.count, (filled.tokens, filled.window, filled.model_window))
    if not filled.start:
        for_model = (
            f"Sprag: the context is at {used:.0f}% of {window} tokens and automatic compaction is off, so requests "
            "fail once it is full. Carry on with the task, and write down decisions and next steps."
        )
        return [Notice(for_model, t("statusline.warn_context_off", used=f"{used:.0f}", tokens=tokens, window=window))]
    start = text.count(filled.start)
    both = filled.window != filled.model_window
    for_model = (
        f"Sprag: the context is at {used:.0f}% of its {window} auto-compact window ({tokens} tokens"
        + (f"; the model itself holds {model}" if both else "")
        + f"). Compaction starts near {start} and summarises details away. Carry on with the task; if decisions or "
        "next steps exist only in this conversation, write them down."
    )
    values = {"used": f"{used:.0f}", "tokens": tokens, "window": window, "model": model, "start": start}
    return [Notice(for_model, t("statusline.warn_context_both" if both else "statusline.warn_context", **values))]

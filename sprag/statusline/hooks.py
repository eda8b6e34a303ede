"""The statusline's figures and warnings during a session."""

from __future__ import annotations

import os

from sprag import config
from sprag.host.hook import Answer, Event, is_sprag_command
from sprag.messages import t
from sprag.statusline import state


def session_start(event: Event) -> Answer | None:
    """After a compaction, arms the warnings again. Otherwise renews the shims, and offers the line once."""
    if event.text("source") == "compact" and _in_main_thread(event):
        from sprag.statusline import warnings

        warnings.after_compaction(event.session_id)
        return None
    from sprag.statusline import installation

    installation.renew_shims()
    headless = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")  # nobody would read the one offer
    if headless or not config.notice_on("statusline") or not state.OFFERED.claim():
        return None
    if installation.state(event.directory).statusline in ("installed", "embedded"):
        return None
    return Answer(message=t("install.offer"))


def warn_with_prompt(event: Event) -> Answer | None:
    # `/sprag` is answered without the model, so a warning sent with it would be lost.
    return None if is_sprag_command(event.text("prompt")) else _warn(event)


def warn_during_turn(event: Event) -> Answer | None:
    """A long turn can use up a limit or the context with no prompt in between.

    The host gives a background hook's message to the model, not the user, so that part waits for the turn's end.
    """
    answer = _warn(event)
    if not answer:
        return None
    unshown = state.UNSHOWN_WARNINGS.of(event.session_id)
    unshown.write("\n".join(filter(None, (unshown.read(), answer.message))))
    return Answer(context=answer.context)


def show_waiting_warnings(event: Event) -> Answer | None:
    unshown = state.UNSHOWN_WARNINGS.of(event.session_id)
    message = unshown.read()
    return Answer(message=message) if message and unshown.forget() else None


def renew_figures(event: Event) -> None:
    """If the store is busy or lacks much of the session, the line keeps its last figures until a later hook."""
    from sprag.statusline import totals, upkeep
    from sprag.store import backlog, database

    if db := database.peek():
        try:
            if backlog.is_large(db, event.transcript_path):
                return
            if _in_main_thread(event):
                upkeep.renew_activity(db, event.session_id)
            totals.renew(db, event.now)
        finally:
            db.close()


def _warn(event: Event) -> Answer | None:
    if not _in_main_thread(event):
        return None
    from sprag.statusline import fill, warnings
    from sprag.statusline.payload import Fields

    due = warnings.claim_for_limits(event.session_id, event.now)
    transcript = Fields(event.payload).path("transcript_path")
    if config.notice_on("context") and (filled := fill.of_session(event.session_id, transcript, event.directory)):
        due += warnings.claim_for_context(event.session_id, filled)
    if not due:
        return None
    return Answer(context="\n".join(each.for_model for each in due), message="\n".join(each.for_user for each in due))


def _in_main_thread(event: Event) -> bool:
    return bool(event.session_id) and not event.agent_id

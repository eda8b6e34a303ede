"""The statusline and its warnings during a session."""

from __future__ import annotations

import os

from sprag import config
from sprag.host import memory
from sprag.host.hook import is_sprag_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from sprag.host.hook import Answer, Event

OFFERED = "statusline-offered"


def session_start(event: Event) -> Answer | None:
    from sprag.host.hook import Answer
    from sprag.messages import t
    from sprag.statusline import installation

    if event.text("source") == "compact" and _in_main_thread(event):
        from sprag.statusline import warnings

        warnings.after_compaction(event.memory)
        return None
    installation.renew_shims()
    headless = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")  # nobody would read the one offer
    if headless or not config.notice_on("statusline") or not memory.of_user().claim(OFFERED):
        return None
    if installation.state(event.directory).statusline in ("installed", "embedded"):
        return None
    return Answer(message=t("install.offer"))


def user_prompt_submit(event: Event) -> Answer | None:
    # `/sprag` is answered without the model, so a warning sent with it would be lost.
    if not _in_main_thread(event) or is_sprag_command(event.text("prompt")):
        return None
    from sprag.statusline import warnings

    return warnings.due(event)


def post_tool_batch(event: Event) -> Answer | None:
    """Runs in the background. A long turn can use up a cap or the context with no prompt in between."""
    from sprag.statusline import warnings

    _renew(event)
    return warnings.due_in_background(event) if _in_main_thread(event) else None


def stop(event: Event) -> Answer | None:
    from sprag.statusline import warnings

    _renew(event)
    return warnings.owed(event)


def after_scan(db: sqlite3.Connection, now: float) -> None:
    from sprag.statusline import activity, totals

    totals.renew(db, now, from_scratch=True)
    activity.renew_baseline(db, now)


def _in_main_thread(event: Event) -> bool:
    return bool(event.session_id) and not event.agent_id


def _renew(event: Event) -> None:
    import sqlite3

    from sprag.statusline import activity, totals
    from sprag.store import database

    if db := database.peek():
        try:
            if _in_main_thread(event):
                activity.renew(db, event.session_id)
            totals.renew(db, event.now)
        except sqlite3.OperationalError as error:
            if "locked" not in str(error):  # the line keeps its last figures until the next hook
                raise
        finally:
            db.close()

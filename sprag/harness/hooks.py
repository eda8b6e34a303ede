"""The five checks during a session: the live score, a notice at Stop, and the gate."""

from __future__ import annotations

import os
import time

from sprag import config
from sprag.errors import Busy
from sprag.harness import state
from sprag.host.hook import Answer, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.harness.ledger import Ledger

_TRANSCRIPT_LAG = 2.0
_BATCH_WAIT, _STOP_WAIT = 20.0, 0.5
_READ_WHOLE_AT_STOP = 5_000_000  # bytes; of a longer transcript that is new to it, Stop reads the last requests
_SEND_BACK = (
    "Sprag gate: {problems} Run the test, build or program that shows whether the work holds, then report what it "
    "printed. If it fails or cannot be run, say so plainly. This check will not stop you again for this request."
)


def show_first_score(event: Event) -> None:
    if _keep_or_hide_score(event) and event.text("source") in ("startup", "clear"):
        state.CHIP.of(event.session_id).write({"score": 5, "failed": [], "time": event.now})


def renew_score(event: Event) -> None:
    """Runs in the background, so it can wait for the batch's results to reach the transcript."""
    if event.agent_id:
        return  # a subagent's work counts when it reports
    if not _keep_or_hide_score(event):
        return
    batch = event.payload.get("tool_calls")
    last = batch[-1] if isinstance(batch, list) and batch else None
    awaited = last.get("tool_use_id") if isinstance(last, dict) else None
    deadline = time.monotonic() + _TRANSCRIPT_LAG
    while book := _renew(event, _BATCH_WAIT, show=True):
        if not awaited or awaited in book["answered"] or time.monotonic() > deadline:
            return
        time.sleep(0.1)


def check_completion(event: Event) -> Answer | None:
    shown = _keep_or_hide_score(event)
    gate = config.get("harness.enabled") and config.get("harness.gate")
    book = _renew(event, _STOP_WAIT, shown, _READ_WHOLE_AT_STOP) if shown or gate else None
    if not book:
        return None
    from sprag.harness import alarms, checks, claims, wording
    from sprag.messages import t

    request, off = book["request"], config.get("harness.off")
    if event.payload.get("background_tasks") and not ((said := claims.read(request["closing"])).done or said.passing):
        off = [*off, checks.EVIDENCE, checks.PLAN_VERIFY]  # the agent claims nothing, and only waits
    wrong = state.WRONG.of(event.session_id).read() or ()
    # Either prevents a loop: the host's flag, or the mark that can be claimed once for each request.
    if gate and not event.payload.get("stop_hook_active"):
        problems = " ".join(wording.failure(case, "en") for case in alarms.for_the_gate(book, off, wrong))
        if problems and state.SENT_BACK.of(event.session_id, request["id"]).claim():
            return Answer(block=_SEND_BACK.format(problems=problems))
    due = alarms.due(book, off, wrong) if shown and config.notice_on("harness") else []
    new = [alarm for alarm in due if state.TOLD.of(event.session_id, alarm.key).claim()]
    problems = " ".join(wording.failure(alarm.case) for alarm in new)
    return Answer(message=t("harness.notice", problem=problems)) if new else None


def _keep_or_hide_score(event: Event) -> bool:
    """Whether the score is shown. One that is switched off is taken from the statusline."""
    if config.get("harness.enabled"):
        from sprag.harness import block

        if not block.switched_off_by(event.project, event.directory):
            return True
    state.CHIP.of(event.session_id).forget()
    return False


def _renew(event: Event, wait: float, show: bool, most_bytes: int | None = None) -> Ledger | None:
    """Read what is new and publish the score. None if there is no transcript."""
    if not os.path.isfile(event.transcript_path):
        return None
    from sprag.harness import session

    def read() -> session.Reading:
        reading = session.resume(event.transcript_path, event.session_id, most_bytes)
        reading.advance()
        if closing := event.text("last_assistant_message"):
            reading.close_with(closing, event.now)
        if show:
            session.publish(reading.book, event.session_id, event.project, event.now)
        return reading

    try:
        with state.LEDGER_LOCK.of(event.session_id).held(wait):
            reading = read()
            state.LEDGER.of(event.session_id).write(reading.saved())
    except Busy:
        reading = read()  # only saving needs the lock, and Stop must still give its verdict
    return reading.book

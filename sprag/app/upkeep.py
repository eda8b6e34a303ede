"""Keeps the store current during a session, and tells the user of Sprag's own trouble."""

import time
from contextlib import suppress

from sprag import clock, config, faults, files, packages
from sprag.app import state
from sprag.config import validity
from sprag.host.hook import Answer, Event
from sprag.messages import t
from sprag.statusline.state import INDEX_PAUSE, PASSED_OVER

SCAN_EVERY = 5 * clock.MINUTE
_BACKLOG_SCAN_EVERY = 20  # seconds, as are those below
_FIRST_PAUSE, _LONGEST_PAUSE = 2, 30
_WRITE_LAG = 0.3


def scan_and_tell_trouble(event: Event) -> Answer:
    _start_scan(SCAN_EVERY)
    return Answer(message="\n".join(filter(None, (_setup_notice(), _config_notice(), _fault_notice()))))


def pause_indexing(event: Event) -> None:
    """Have the launcher pass over the next batches, for longer each time: a short turn is followed closely.

    The longest pause also waits for a few batches, or each of a row of slow calls would pay for a renewal.
    Subagents pause apart, or theirs could take every turn from the main thread's score and warnings.
    """
    thread = (event.session_id, "agents" if event.agent_id else "main")
    pause = INDEX_PAUSE.of(*thread)
    before = pause.read()
    seconds = min(4 * before[1], _LONGEST_PAUSE) if before else _FIRST_PAUSE
    with suppress(OSError):  # without a pause, every batch is indexed
        pause.write((int(time.time()) + seconds, seconds))
        if seconds == _LONGEST_PAUSE:
            # This batch's results are not in the context's size before the next response.
            PASSED_OVER.of(*thread).write(len(str(event.payload)))


def index_session(event: Event) -> None:
    from sprag.store import backlog, database, index

    db = database.connect(database.HOOK_WAIT)
    if backlog.is_large(db, event.transcript_path):
        _start_scan(_BACKLOG_SCAN_EVERY)
    else:
        index.update_session(db, event.transcript_path)


def index_answer(event: Event) -> None:
    INDEX_PAUSE.of(event.session_id).forget_all()
    PASSED_OVER.of(event.session_id).forget_all()
    _await_answer(event)
    index_session(event)


def _start_scan(at_most_every: float) -> None:
    if state.SCAN_STARTED.claim_every(at_most_every):
        from sprag.host import background

        background.start("scan", "--quiet")


def _await_answer(event: Event) -> None:
    """On a busy machine Stop can start before the answer is on disk, and all figures would stay a response behind."""
    from sprag.transcript import reader
    from sprag.transcript.events import Said

    answer, deadline = event.text("last_assistant_message").strip(), time.monotonic() + _WRITE_LAG
    stamp = files.stamp(event.transcript_path)
    if not answer or not stamp or time.time() - stamp[0] / 1e9 > clock.HOUR:
        return
    while time.monotonic() < deadline:
        said = [each for each in reader.tail(event.transcript_path, 8 * len(answer) + 16_000) if isinstance(each, Said)]
        if said and answer.endswith(said[-1].text.strip()):
            return
        time.sleep(0.03)


def _setup_notice() -> str:
    if packages.activate("cli"):
        return ""
    from sprag.packages import build

    first_time = build.start_in_background("cli") and state.SETUP_TOLD.claim()
    return t("cli.upkeep_fetching") if first_time and config.notice_on("setup") else ""


def _config_notice() -> str:
    problem, stamp = validity.problem(), files.stamp(config.path())
    if problem and config.notice_on("faults") and state.CONFIG_TOLD.of(stamp).claim():
        return t("cli.upkeep_config", problem=problem.partition("\n")[0])
    return ""


def _fault_notice() -> str:
    """Once for each kind of fault, however often it recurs."""
    if not config.notice_on("faults"):
        return ""
    kinds = {(fault["where"], fault["error"].partition(":")[0]) for fault in faults.recent(time.time() - 7 * clock.DAY)}
    new = [where for where, error in sorted(kinds) if state.FAULT_TOLD.of(where, error).claim()]
    return t("cli.upkeep_fault", where=new[0]) if new else ""

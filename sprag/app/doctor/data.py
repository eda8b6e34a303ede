"""Is the user's data sound: the store, rules, prices, transcripts and recent faults."""

import os
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

from sprag import clock, config, faults
from sprag.app.doctor import NOTE, OK, PROBLEM, Finding
from sprag.host import disks, paths, project
from sprag.messages import t
from sprag.pricing import prices
from sprag.ratchet.rules import briefing, files, review
from sprag.store import database, queries, recovery
from sprag.terminal import costs
from sprag.transcript import discovery

FAULT_DAYS = 7
_FAULTS_SHOWN = 5


def store(directory: str) -> Iterator[Finding]:
    if not paths.state_is_writable():
        yield Finding(PROBLEM, t("doctor.read_only", path=paths.state()), t("doctor.make_writable"))
    elif not os.path.exists(database.path()):
        yield Finding(NOTE, t("doctor.store_absent"), t("doctor.run_scan"))
    else:
        yield _integrity()
    if kind := disks.network_kind(paths.state()):
        yield Finding(NOTE, t("doctor.network_disk", kind=kind), t("doctor.use_local_disk"))
    for copy in recovery.set_aside_copies():
        yield Finding(NOTE, t("doctor.set_aside", path=copy))


def rules(directory: str) -> Iterator[Finding]:
    given = briefing.prepare(project.root(directory), directory)
    detail = t("doctor.rules", sent=len(given.sent), imported=len(given.imported), chars=given.chars, cap=given.cap)
    if given.left_out:
        yield Finding(PROBLEM, f"{detail}; {t('doctor.rules_left_out', n=len(given.left_out))}", t("doctor.prune"))
    else:
        yield Finding(OK, detail)
    found = [each for path in files(project.root(directory), directory) for each in review.of_file(path)]
    for fault in found[:_FAULTS_SHOWN]:
        yield Finding(PROBLEM, str(fault), t("rules.mend"))


def pricing(directory: str) -> Iterator[Finding]:
    table, db = prices.load(), database.peek()
    used = queries.models(db) if db else []
    if not db and os.path.exists(database.path()):
        yield Finding(NOTE, t("doctor.needs_store"))
    elif unpriced := [model for model in used if not table.rates(model, clock.now())]:
        remedy = t("doctor.add_prices", path=config.path())
        yield Finding(PROBLEM, t("doctor.unpriced", models=", ".join(unpriced)), remedy)
    else:
        yield Finding(OK, t("doctor.priced", date=table.collected))


def transcripts(directory: str) -> Iterator[Finding]:
    found, db = discovery.everything(), database.peek()
    if not found:
        yield Finding(NOTE, t("doctor.no_transcripts", path=paths.transcripts_dir()), t("doctor.set_config_dir"))
        return
    yield Finding(OK, t("doctor.transcripts", files=len(found), megabytes=sum(each[1] for each in found) / 1e6))
    skipped = queries.skipped_lines(db) if db else {}
    if note := costs.skipped_note(skipped):
        yield Finding(NOTE, note, t("doctor.update" if skipped.get("unknown") else "doctor.skipped_harmless"))


def recent_faults(directory: str) -> Iterator[Finding]:
    logged = faults.recent(time.time() - FAULT_DAYS * clock.DAY)
    # Only the error's type and place: its message could quote a transcript.
    kinds = Counter((each["where"], each["error"].partition(":")[0], *each["trace"][-1:]) for each in logged)
    for kind, times in kinds.most_common(_FAULTS_SHOWN):
        yield Finding(PROBLEM, f"{times}× {', '.join(kind)}", t("doctor.report_fault", path=faults.log_path()))
    if not logged:
        yield Finding(OK, t("doctor.no_faults", days=FAULT_DAYS))


def _integrity() -> Finding:
    try:
        with closing(sqlite3.connect(database.path(), timeout=2)) as db:
            version = database.version(db)
            if version > len(database.MIGRATIONS):
                return Finding(PROBLEM, t("doctor.store_newer", version=version), t("doctor.update"))
            recovery.verify(db)
    except sqlite3.DatabaseError as error:
        remedy = t("doctor.rebuild_store" if recovery.is_damage(error) else "doctor.check_disk")
        return Finding(PROBLEM, f"history.db: {error}", remedy)
    return Finding(OK, t("doctor.store_sound", megabytes=os.path.getsize(database.path()) / 1e6, version=version))

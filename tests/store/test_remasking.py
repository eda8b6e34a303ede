"""Release 0.1.0's home, with secrets where that release would have left them, and no transcript to read again."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from sprag.store import database, remasking
from tests.support import release as releases

SECRET, DELETED, HALF_MASKED = "9f8a1c0b7e6d5a4f3c2b1a09", "77aa1c0b7e6d5a4f3c2b1a55", "55bb1c0b7e6d5a4f3c2b1a33"
COMMAND = f'curl -su "me:{SECRET}" host'
RELEASE = releases.RELEASED / "0.1.0"


def leaks(box):
    stored = {path: path.read_bytes() for path in box.state.rglob("*") if path.is_file()}
    values = [value.encode() for value in (SECRET, DELETED, HALF_MASKED)]
    return sorted(path.name for path, data in stored.items() if any(value in data for value in values))


@pytest.fixture
def old_home(box):
    releases.restore(box, RELEASE)
    shutil.rmtree(box.config / "projects", ignore_errors=True)
    with closing(sqlite3.connect(box.state / "history.db", isolation_level=None)) as db:
        db.execute("PRAGMA secure_delete = OFF")
        db.execute("UPDATE call SET target = ?", (COMMAND,))
        db.execute("UPDATE episode SET prompt = ?", (f"it was {SECRET}\nDB_PASSWORD=***&{HALF_MASKED}",))
        db.execute("UPDATE run SET brief = ?1, report = ?1, description = ?1", (COMMAND,))
        db.execute("UPDATE route_candidate SET example = ?", (COMMAND,))
        db.execute("INSERT INTO mark VALUES ('gone', '', '', '', 0, '', ?)", (f"vault login {DELETED}\n" * 2000,))
        db.execute("DELETE FROM mark WHERE id = 'gone'")
    shutil.copy(box.state / "history.db", box.state / "history.damaged-20261201-120000-1.db")
    kept = {
        "sessions/s/harness-ledger": json.dumps({"steps": [{"what": COMMAND, "error": f"refused {SECRET}"}]}),
        "answers/answer-1.txt": f"Ran {COMMAND}",
        "faults.log.1": 2 * (json.dumps({"time": 1, "error": COMMAND}) + "\n"),
    }
    for name, content in kept.items():
        (box.state / name).parent.mkdir(parents=True, exist_ok=True)
        (box.state / name).write_text(content, encoding="utf-8")
    assert len(leaks(box)) == 5
    return box


def test_the_first_scan_leaves_no_secret_in_any_file_and_all_else_as_it_was(old_home):
    rows = "SELECT count(*), sum(length(error)) FROM call"
    before = tuple(database.connect().execute(rows).fetchone())
    old_home.run("scan")
    assert leaks(old_home) == []
    db = database.connect()
    assert tuple(db.execute(rows).fetchone()) == before
    assert db.execute("SELECT target FROM call").fetchone()[0] == 'curl -su "me:***" host'
    ledger = json.loads((old_home.state / "sessions/s/harness-ledger").read_bytes())
    assert ledger == {"steps": [{"what": 'curl -su "me:***" host', "error": "refused ***"}]}


def test_a_pass_that_fails_is_done_again_and_one_that_ends_is_not(old_home, monkeypatch):
    def full(db):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(remasking.forgetting, "erase_freed_space", full)
    remasking.catch_up(database.connect())
    assert "history.db" in leaks(old_home)
    old_home.run("scan")
    assert leaks(old_home) == []
    monkeypatch.delattr(remasking, "mask_sessions")
    remasking.catch_up(database.connect())

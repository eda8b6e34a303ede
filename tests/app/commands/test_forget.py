import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sprag import files
from sprag.app import state
from sprag.clock import DAY
from sprag.harness import state as harness
from tests.support.sandbox import NOW
from tests.support.transcripts import Session


@pytest.fixture
def sessions(box):
    made = []
    for number in range(2):
        session = Session(box, cwd="/home/dev/merger", start=NOW - (number + 1) * DAY).prompt("buy Initrode")
        session.bash("initrode-cli bid", "sh: initrode-cli: command not found", exit_code=127)
        made.append(session.delegate("Explore", "Find Initrode", lambda run: run.bash("grep Initrode")).say().save())
    long_one = Session(box, cwd="/home/dev/shop", start=NOW - 10 * DAY).prompt("old").say()
    made.append(long_one.wait(9 * DAY).prompt("new").say().save())
    box.run("scan")
    return made


def read_again(sessions):
    for session in sessions:
        session.path.write_bytes(b"\n" + session.data())
        os.utime(session.path, (NOW, NOW))


def test_a_forgotten_project_leaves_no_text_and_is_not_indexed_again(box, sessions):
    assert "2 requests in 2 sessions" in box.run("forget", "--project", "merger").stdout
    read_again(sessions)
    assert list(box.json("report", "--all", "--by", "project")["projects"]) == ["/home/dev/shop"]
    assert [path for path in box.state.rglob("*") if path.is_file() and b"nitrode" in path.read_bytes()] == []


def test_later_work_in_that_project_is_indexed(box, sessions):
    box.run("forget", "--project", "/home/dev/merger")
    sessions[0].wait(2 * DAY).prompt("again").say().save()
    assert box.json("report", "--all", "--project", "merger")["requests"] == 1


def test_before_a_day_keeps_the_rest_of_a_session(box, sessions):
    box.run("forget", "--before", "2026-12-24")
    read_again(sessions)
    assert list(box.json("report", "--all")["days"]) == ["2026-12-24"]
    assert box.json("report", "--all")["requests"] == 2


@pytest.mark.parametrize(("arguments", "code"), [("", 2), ("-p merg", 1), ("-p merger --dry-run", 0)])
def test_nothing_goes_unless_it_is_named_exactly(box, sessions, arguments, code):
    box.run("forget", *arguments.split(), code=code)
    assert box.json("report", "--all")["requests"] == 4


def test_a_copy_resumed_in_another_project_brings_nothing_back_and_keeps_its_own_work(box, sessions):
    box.run("forget", "--project", "merger")
    fork = Session(box, "fork", cwd="/home/dev/blog", start=sessions[0].time + 60)
    fork.records = [{**record, "cwd": fork.cwd, "sessionId": fork.id} for record in sessions[0].records]
    fork.prompt("write a post").say().save()
    report = box.json("report", "--all", "--project", "blog")
    assert (report["requests"], report["responses"]) == (1, 1)
    assert b"nitrode" not in (box.state / "history.db").read_bytes()


def test_a_subfolder_of_a_repository_that_was_deleted_since_stays_forgotten(box):
    repository = box.home / "merger"
    (repository / ".git").mkdir(parents=True)
    session = Session(box, cwd=repository / "api").bash("ls").save()
    box.run("forget", "--project", "merger")
    shutil.rmtree(repository)
    read_again([session])
    assert box.json("report", "--all")["responses"] == 0


@pytest.mark.parametrize("remains", [b"", b"garbage " * 1000], ids=["emptied", "overwritten"])
def test_a_store_that_was_lost_is_rebuilt_without_what_was_forgotten(box, sessions, remains):
    box.run("forget", "--project", "merger")
    (box.state / "history.db").write_bytes(remains)
    assert list(box.json("report", "--all", "--by", "project")["projects"]) == ["/home/dev/shop"]


def test_a_subagent_that_starts_later_in_a_half_forgotten_session_is_kept(box, sessions):
    box.run("forget", "--before", "2026-12-24")
    launch = {"toolUseResult": {"status": "async_launched", "agentId": "a1"}}
    sessions[2].call("Agent", {"subagent_type": "Explore"}, fields=launch).save()
    box.run("scan")
    with closing(sqlite3.connect(box.state / "history.db")) as db:
        assert db.execute("SELECT status FROM run WHERE agent = 'a1'").fetchall() == [("async_launched",)]


def test_an_empty_name_does_not_mean_every_project(box, sessions):
    box.run("forget", "--project", "", "--before", "2026-12-25", code=2)
    assert box.json("report", "--all")["requests"] == 4


def test_a_session_that_is_cut_short_keeps_no_old_text_and_an_untouched_one_keeps_its_files(box):
    spanning = Session(box, "spanning", start=NOW - 10 * DAY).prompt("Tidy up").bash("rm -rf /srv/initrode").say()
    spanning.wait(9.5 * DAY).prompt("new").say().save()
    recent = Session(box, "recent", start=NOW - 600).prompt("new").say().save()
    for session in (spanning, recent):
        box.hook("stop", "Stop", session_id=session.id, transcript_path=str(session.path))
    assert "initrode" in Path(harness.LEDGER.of(spanning.id).path).read_text(encoding="utf-8")
    box.run("forget", "--before", "2026-12-24")
    assert [path for path in box.state.rglob("*") if path.is_file() and b"initrode" in path.read_bytes()] == []
    assert harness.LEDGER.of(recent.id).exists()


def test_an_answer_that_was_never_shown_goes_and_that_of_a_running_command_stays(box, sessions):
    unshown, running = (Path(state.ANSWERS.path, name) for name in ("unshown.txt", "running.txt"))
    with files.Lock(str(running)):
        unshown.write_text("Initrode", encoding="utf-8")
        box.run("forget", "--project", "merger")
    assert list(running.parent.iterdir()) == [running]

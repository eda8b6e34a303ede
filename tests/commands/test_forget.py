import os

import pytest

from sprag.clock import DAY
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

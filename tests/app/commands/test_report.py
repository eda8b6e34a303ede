import csv
import os
import pty
import subprocess

import pytest

from sprag.clock import DAY, HOUR
from tests.support import FIXTURES, LAUNCHER, shared
from tests.support.sandbox import NOW
from tests.support.transcripts import Session


@pytest.fixture
def three_sessions(box):
    Session(box, "old", cwd="/home/dev/shop", start=NOW - 40 * DAY).prompt("a").say().save()
    Session(box, "api", cwd="/home/dev/쇼핑몰", start=NOW - DAY, model="claude-sonnet-5").prompt("b").bash(
        "ls"
    ).say().save()
    today = Session(box, "today", cwd="/home/dev/shop/.claude/worktrees/x", start=NOW - HOUR).prompt("c")
    today.delegate("Explore", "Find the cart", lambda run: run.bash("grep -r cart")).say().save()


@pytest.mark.usefixtures("three_sessions")
class TestWithHistory:
    def test_table(self, box, snapshot):
        every_way = "report --all --by month --by project --by session --by agent".split()
        snapshot.assert_match(box.run().stdout, "default.txt")
        snapshot.assert_match(box.run(*every_way).stdout, "every-way.txt")
        snapshot.assert_match(box.run(env={"COLUMNS": 60}).stdout, "narrow.txt")

    @pytest.mark.parametrize(
        ("arguments", "requests"),
        [
            ("", 2),
            ("--all", 3),
            ("--days 1", 1),
            ("-d 2", 2),
            ("--days 999999", 3),
            ("--hours 2", 1),
            ("--since 2026-12-24 --until 2026-12-24", 1),
            ("--until 20261201", 1),
            ("--all --project shop", 2),
            ("--all -p /home/dev/쇼핑몰", 1),
        ],
    )
    def test_window(self, box, arguments, requests):
        assert box.json("report", *arguments.split())["requests"] == requests

    def test_an_unknown_project_is_refused(self, box):
        assert "no project matches `nope`" in box.run("report", "--project", "nope", code=1).stderr

    def test_an_empty_window_names_the_latest_activity(self, box):
        assert "latest activity was on 2026-12-25" in box.run("report", "--until", "2020-01-01").stdout


@pytest.mark.parametrize(
    "arguments", ["--days 0", "--since 01/02/2026", "--dry-run", "--since 2026-12-02 --until 2026-12-01"]
)
def test_bad_usage(box, arguments):
    assert box.run("report", *arguments.split(), code=2).stderr.startswith("sprag: ")


def test_no_history(box, snapshot):
    snapshot.assert_match(box.run().stdout, "none.txt")


@pytest.mark.parametrize("case", ["unknown-model", "damaged-lines"])
def test_what_is_left_out_is_shown(box, snapshot, case):
    box.load_history(FIXTURES / "cases" / case)
    snapshot.assert_match(box.run("report", "--by", "model").stdout, f"{case}.txt")


def test_transcript_text_stays_text(box):
    Session(box, model="=cmd|x\x1b[2J\x9b").prompt("a").say().save()
    rows = list(csv.DictReader(box.run("report", "-f", "csv", "--by", "model").stdout.splitlines()))
    assert (rows[0]["name"], rows[0]["cost_usd"]) == ("'=cmd|x", "")
    assert not {"\x1b", "\x9b"} & set(box.run("report").stdout + box.run("report", "--json").stdout)


def test_a_first_scan_shows_progress_on_a_terminal(box):
    box.load_history(shared("data", "history"))
    terminal, child_end = pty.openpty()
    subprocess.run([LAUNCHER, "scan"], stderr=child_end, stdout=subprocess.DEVNULL, env=box.environment(), check=True)
    os.close(child_end)  # or the read would wait for ever if nothing was shown
    assert "Reading transcripts ▰" in os.read(terminal, 4096).decode()

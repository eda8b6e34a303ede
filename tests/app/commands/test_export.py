"""Two machines, each with a home of its own."""

import gzip
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from sprag.clock import DAY
from tests.support import FIXTURES
from tests.support.sandbox import NOW, Sandbox
from tests.support.transcripts import Session


def with_remote(machine, url):
    for arguments in (["init", "-q"], ["remote", "add", "origin", url]):
        subprocess.run(["git", *arguments], cwd=machine.project, env=machine.environment(), check=True)
    return machine


@pytest.fixture
def laptop(box, tmp_path):
    with_remote(box, "git@git.example.com:Acme/shop.git")
    return with_remote(Sandbox(tmp_path / "laptop"), "https://dev:hunter2pass@git.example.com/acme/shop")


def totals(machine):
    report = machine.json("report", "--all", "--by", "project")
    return report["requests"], report["responses"], report["cost_usd"], list(report["projects"])


def dump(machine):
    with closing(sqlite3.connect(machine.state / "history.db")) as db:
        return [line for line in db.iterdump() if not line.startswith(('INSERT INTO "derived"', 'INSERT INTO "spent"'))]


def test_merged_in_either_order_they_give_the_sum_and_a_shared_session_counts_once(box, laptop, tmp_path):
    Session(box, "desk").prompt("a").say().say().save()
    Session(laptop, "train").prompt("b").say().save()
    both = Session(box, "both", start=NOW - DAY).prompt("c").say().save()
    shutil.copy(both.path, next((laptop.config / "projects").iterdir()))
    both.prompt("d").say().save()
    box.run("export", tmp_path / "desk.db")
    box.project.rename(tmp_path / "out of the laptop's sight")
    laptop.run("export", tmp_path / "laptop.db")
    laptop.run("import", "--history", tmp_path / "desk.db")
    (tmp_path / "out of the laptop's sight").rename(box.project)
    assert b"hunter2pass" not in (tmp_path / "laptop.db").read_bytes()
    merged = box.json("import", "--history", tmp_path / "laptop.db")
    assert (merged["sessions_offered"], merged["sessions_added"]) == (2, 1)
    assert totals(box) == (4, 5, pytest.approx(totals(laptop)[2]), [str(box.project)])
    assert totals(laptop) == (4, 5, pytest.approx(totals(box)[2]), [str(laptop.project)])
    before = dump(box)
    assert box.json("import", "--history", tmp_path / "laptop.db")["sessions_added"] == 0
    assert dump(box) == before


@pytest.mark.parametrize("report_is_here", [True, False])
def test_a_report_that_is_stamped_before_its_launch_outlasts_a_merge(box, laptop, tmp_path, report_is_here):
    ended, running = (box, laptop) if report_is_here else (laptop, box)
    session = Session(ended).prompt("go").call("Agent", {"subagent_type": "Explore", "prompt": "Look."}, None)
    session.result("Launched.", toolUseResult={"status": "async_launched", "agentId": "a1"}).save()
    shutil.copytree(ended.config / "projects", running.config / "projects", dirs_exist_ok=True)
    session.time -= 60
    session.prompt("<task-notification><task-id>a1</task-id><status>completed</status></task-notification>").save()
    laptop.run("export", tmp_path / "laptop.db")
    box.run("import", "--history", tmp_path / "laptop.db")
    with closing(sqlite3.connect(box.state / "history.db")) as db:
        assert db.execute("SELECT status FROM run").fetchall() == [("completed",)]


def test_what_was_forgotten_here_stays_out(box, laptop, tmp_path):
    Session(laptop, "old", start=NOW - 9 * DAY).prompt("a").say().save()
    Session(laptop, "new").prompt("b").say().save()
    laptop.run("export", tmp_path / "laptop.db")
    box.run("forget", "--before", "3d")
    assert box.json("import", "--history", tmp_path / "laptop.db")["sessions_added"] == 1


def test_a_store_of_the_first_release_is_merged_and_left_as_it_is(box, tmp_path):
    stored = gzip.decompress((FIXTURES / "released" / "0.1.0" / "history.db.gz").read_bytes())
    (tmp_path / "old.db").write_bytes(stored)
    merged = box.json("import", "--history", tmp_path / "old.db")
    assert merged["sessions_added"] == merged["sessions_offered"] > 0
    assert (tmp_path / "old.db").read_bytes() == stored


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:16384] + b"\xff" * 30000 + data[46384:], "damaged"),
        (lambda data: b"notes\n" * 100, "no Sprag history"),
        (lambda data: b"", "not a Sprag history"),
        (lambda data: data[:60] + (999).to_bytes(4, "big") + data[64:], "newer Sprag"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_lost(box, tmp_path, spoil, cause):
    Session(box).prompt("a").say().save()
    box.run("export", file := tmp_path / "copy.db")
    file.write_bytes(spoil(file.read_bytes()))
    before = dump(box)
    assert cause in box.run("import", "--history", file, code=1).stderr
    assert dump(box) == before and not list(box.state.glob("history.damaged-*"))


def test_export_replaces_only_a_snapshot(box):
    (box.project / "notes.md").write_text("mine", encoding="utf-8")
    for taken in ("notes.md", box.state / "history.db"):
        box.run("export", "copy.db")
        assert "left as it is" in box.run("export", taken, code=1).stderr
    assert (box.project / "notes.md").read_text(encoding="utf-8") == "mine"


def test_the_desktop_apps_sessions_are_read_but_not_its_audit_log(box):
    session = Session(box).prompt("a").say().save()
    place = box.home / "Library/Application Support/Claude/local-agent-mode-sessions/account/team/local_1"
    (place / ".claude").mkdir(parents=True)
    (place / "audit.jsonl").write_bytes(Session(box, "audit").prompt("b").say().data())
    shutil.move(session.path.parents[1], place / ".claude")
    assert box.json("report")["requests"] == 1

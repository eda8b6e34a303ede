"""What the index knows of where and for what the work was done."""

import json
import sqlite3

import pytest

from sprag.store import database, index
from tests.support.sandbox import NOW
from tests.support.transcripts import Session


def indexed(query):
    db = database.connect()
    index.update(db)
    return [tuple(row) for row in db.execute(query)]


def work(box, cwd, number=0, branch="main", link=None):
    session = Session(box, start=NOW - 9000 + number * 100)
    session.cwd = cwd
    session.prompt("go").say()
    for record in session.records:
        record["gitBranch"] = branch
    if link:
        session.record("pr-link", prNumber=7, prRepository=link)
    return session.save()


@pytest.mark.parametrize(
    ("folders", "projects"),
    [
        (["/Users/a/code/shop", "/Users/a/worktrees/shop/feat/x"], ["/Users/a/code/shop"]),
        (["/Users/a/code/shop", "/Users/a/.claude-worktrees/shop/keen-bell"], ["/Users/a/code/shop"]),
        (["/Users/a/code/shop", "/Users/a/.codex/worktrees/9f3a/shop"], ["/Users/a/code/shop"]),
        (["/Users/a/code/shop", "/Users/a/code/shop/worktrees/fix"], ["/Users/a/code/shop"]),
        (["/Users/a/code/shop", "/Users/a/code/shop/web"], ["/Users/a/code/shop"]),
        (["D:\\shop", "D:\\shop\\web"], ["D:\\shop"]),
        (["/u/conductor/workspaces/shop/oslo", "/u/conductor/workspaces/shop/rome"], ["/u/conductor/workspaces/shop"]),
        (["/home/a/workspaces/acme/api", "/home/a/workspaces/acme/web"], None),
        (["/Users/a", "/Users/a/shop"], None),
        (["/Users/a/code/shop", "/Users/a/code/shop-api"], None),
    ],
)
def test_folders_that_are_gone_fold_into_their_repository(box, folders, projects):
    for number, folder in enumerate(folders):
        work(box, folder, number)
    assert indexed("SELECT DISTINCT project FROM session ORDER BY 1") == [(key,) for key in projects or folders]


def test_a_deleted_clone_folds_by_its_pull_requests_and_one_that_exists_does_not(box):
    (box.home / "copy" / ".git").mkdir(parents=True)
    work(box, str(box.project), 0, link="acme/shop")
    work(box, str(box.project), 1)
    work(box, "/gone/shop-fix", 2, link="Acme/Shop")
    work(box, str(box.home / "copy"), 3, link="acme/shop")
    work(box, "/gone/other", 4, link="acme/other")
    counts = dict(indexed("SELECT project, count(*) FROM session GROUP BY 1"))
    assert counts == {str(box.project): 3, str(box.home / "copy"): 1, "/gone/other": 1}


def test_a_session_that_began_in_a_worktree_belongs_to_its_checkout(box):
    entered = {"originalCwd": str(box.project), "worktreePath": "/gone/fix", "worktreeBranch": "fix"}
    work(box, "/gone/fix").record("worktree-state", worktreeSession=entered).save()
    assert indexed("SELECT project FROM session") == [(str(box.project),)]


def test_after_a_move_the_branch_is_the_worktrees_or_unknown(box):
    session = work(box, "/x/shop")
    session.record("worktree-state", worktreeSession={"worktreePath": "/x/fix", "worktreeBranch": "fix"})
    for folder in ("/x/shop/web", "/x/fix", "/x/shop/.worktrees/other"):
        session.cwd = folder
        session.say().records[-1]["gitBranch"] = "main"
    session.save()
    assert indexed("SELECT branch FROM response ORDER BY time") == [("main",), ("main",), ("fix",), (None,)]


def test_titles_labels_and_the_front_end_are_kept_and_forgotten(box):
    session = Session(box, start=NOW - 3 * 86400).prompt("go", entrypoint="sdk-cli").say()
    session.records[-1].update(attributionSkill="ship", attributionPlugin="tools")
    session.records[-1]["message"]["diagnostics"] = {"cache_miss_reason": {"type": "tools_changed"}}
    session.record("ai-title", aiTitle="Rotate TOKEN=abcdef123456").record("custom-title", customTitle="Cart")
    session.wait(2 * 86400).prompt("more").say().save()
    [(entrypoint, title, custom)] = indexed("SELECT entrypoint, title, custom_title FROM session")
    assert (entrypoint, custom) == ("sdk-cli", "Cart") and title.startswith("Rotate") and "abcdef" not in title
    assert indexed("SELECT DISTINCT kind FROM episode") == [("scripted",)]
    labelled = "SELECT miss_reason, skill, mcp_server, plugin FROM response WHERE skill NOT NULL"
    assert indexed(labelled) == [("tools_changed", "ship", None, "tools")]
    box.run("forget", "--before", "2026-12-24")
    assert indexed("SELECT title, custom_title FROM session") == [(None, None)]


def test_a_copy_with_zeroed_counters_is_not_billed_again(box):
    session = Session(box, start=NOW - 900).prompt("go").say().prompt("more").say()
    copy = json.loads(json.dumps(next(record for record in session.records if record["type"] == "assistant")))
    copy["message"]["usage"] = {"output_tokens": 0, "cache_creation": {"ephemeral_1h_input_tokens": 8000}}
    session.save()
    before = indexed("SELECT * FROM response")
    session.records.append(copy)
    session.save()
    assert indexed("SELECT * FROM response") == before


def test_an_upgrade_removes_a_zeroed_copy_that_was_billed(monkeypatch):
    db = sqlite3.connect(":memory:", isolation_level=None)
    with monkeypatch.context() as released:
        released.setattr(database, "MIGRATIONS", database.MIGRATIONS[:3])
        database.migrate(db)
    row = "INSERT INTO response VALUES (?, 's', '', NULL, 1, 'turn', 0, 'm', 0, ?, 0, 0, 8000, 0, '', 0, 0, 1)"
    db.executemany(row, [("msg_a:58010", 400), ("msg_a:8000", 0), ("msg_b:8000", 0)])
    database.migrate(db)
    assert [key for (key,) in db.execute("SELECT key FROM response ORDER BY 1")] == ["msg_a:58010", "msg_b:8000"]


def test_a_teammates_message_is_no_request(box):
    Session(box).prompt("go").say().prompt("Another Claude session sent a message:\ndone").say().save()
    assert indexed("SELECT prompt FROM episode") == [("go",)]

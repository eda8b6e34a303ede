import pytest

from sprag.app import view
from sprag.app.registry import COMMANDS
from tests.support.transcripts import Session


def users_files(box):
    paths = {*box.home.rglob("*"), *box.project.rglob("*")}
    return {path: path.read_bytes() for path in paths if path.is_file() and box.state not in path.parents}


def test_every_report_runs_and_changes_none_of_the_users_files(box):
    Session(box).prompt("hello").say().save()
    box.run("ratchet", "promote", "Use pnpm", "--project")
    before = users_files(box)
    for command in view.REPORTS.keys() & COMMANDS:
        for words in view.REPORTS[command]:
            assert box.run("view", command, *words.split(), code=None).returncode in (0, 1), (command, words)
    assert users_files(box) == before
    options = ("--since", "3d", "--by", "pr")
    assert box.json("view", "report", *options) == box.json("report", *options)


@pytest.mark.parametrize(
    "line",
    [
        "report --html",
        "report --json --html=page.html",
        "--html page.html",
        "--demo report --html",
        "tune --json apply T1 --global",
        "tune undo --all",
        "ratchet promote words --project",
        "ratchet --json rm 1",
        "ratchet repo off",
        "harness promote words --project",
        "harness init --project",
        "harness check --transcript other.jsonl",
        "route-scan rules rm 1",
        "compact-window set --global",
        "notices off all",
        "statusline",
        "handoff",
        "export copy.db",
        "forget --before 2030-01-01",
        "install",
    ],
)
def test_what_could_change_something_is_refused(box, line):
    assert "only shows reports" in box.run("view", *line.split(), code=2).stderr
    assert not [path for path in box.project.iterdir() if path.name != ".git"]

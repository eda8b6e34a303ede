"""Rule files that several people share."""

import subprocess

import pytest

from sprag.ratchet.rules import rulefile
from tests.ratchet.scenes import decision, git, listed, promoted, rule_file, write_rules
from tests.support import ROOT
from tests.support.sandbox import NOW

FIRST_RELEASE = "3d00134"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.mark.parametrize(
    ("content", "kind", "line"),
    [
        ("- a\n<<<<<<< HEAD\n- b\n=======\n- c\n>>>>>>> topic\n", "conflict", 2),
        ('- a\n<!-- sprag {"on": ["Bash(a && b)"]} -->\n', "trigger", 1),
        ('- a\n<!-- sprag {"level": "block"} -->\n', "trigger", 1),
        ('- a\n<!-- sprag {"on": [} -->\n', "trigger", 1),
        ('- a\n<!-- sprag {"on": "Bash", "branch": "main"} -->\n', "trigger", 1),
        ('- a\n<!-- sprag {"on": "Bash"} -->\n<!-- sprag {"on": "Read"} -->\n', "trigger", 3),
        ("- 2026-01-01: Run `make`.\r\n* 2026-02-02: run  make\r\n", "duplicate", 2),
        ("- a\n- Read /Users/kim/notes.md\n", "home-path", 2),
        ('- a\n<!-- sprag {"on": ["Edit(C:\\\\Users\\\\kim\\\\*)"]} -->\n', "home-path", 2),
        (f"- Log in with {TOKEN}\n", "secret", 1),
        (f'- a\n<!-- sprag {{"on": "Bash", "fix": "deploy --token {TOKEN}"}} -->\n', "secret", 2),
        (f"- {'x' * rulefile.MAX_CHARS}y\n", "size", 1),
        ("".join(f"- rule {number} of rather many in this file\n" for number in range(400)), "size", 0),
    ],
    ids=lambda value: str(value)[:20],
)
def test_check_finds(box, content, kind, line):
    write_rules(box, content)
    assert [(each["kind"], each["line"]) for each in box.json("ratchet", "check", code=1)["findings"]] == [(kind, line)]
    shown = box.run("ratchet", "check", ".claude/ratchet.md", code=1).stdout
    assert shown.startswith(f".claude/ratchet.md:{line or ''}") and TOKEN not in shown


def test_check_passes_what_sprag_writes_and_ordinary_paths(box):
    promoted(box)
    box.run("ratchet", "pull", "--project")
    box.run(
        "ratchet", "promote", f"Keep {TOKEN} out of ~/.npmrc, src/home/a.ts and https://a.test/users/1", "--project"
    )
    box.run("ratchet", "promote", "No tokens", "--on", "Bash(curl *)", "--containing", "*token=*", "--project")
    assert box.run("ratchet", "check").stdout == "No faults in 9 rules.\n"


def test_check_needs_no_state_and_names_a_missing_file(box):
    assert box.run("ratchet", "check").stdout == "No faults in 0 rules.\n"
    assert "no file" in box.run("ratchet", "check", "absent.md", code=1).stderr
    assert not (box.state / "history.db").exists()


@pytest.mark.parametrize("file_exists", [True, False])
def test_two_branches_that_each_add_a_rule_merge_without_damage(box, file_exists):
    git(box, "init", "-q", "-b", "main")
    if file_exists:
        box.run("ratchet", "promote", "Shared", "--project")
        git(box, "add", "-A")
    git(box, "commit", "-q", "--allow-empty", "-m", "start")
    for second, name in enumerate(("ann", "bo")):
        git(box, "checkout", "-q", "-b", name, "main")
        flags = ("--on", f"Bash({name} *)", "--level", "block", "--project")
        box.run("ratchet", "promote", f"No {name}", *flags, env={"SPRAG_NOW": NOW + second})
        git(box, "add", "-A")
        git(box, "commit", "-q", "-m", name)
    git(box, "merge", "-q", "--no-edit", "ann")
    merged = {rule["text"]: rule["on"] for rule in listed(box) if rule["text"] != "Shared"}
    assert merged == {"No ann": ["Bash(ann *)"], "No bo": ["Bash(bo *)"]}
    assert box.json("ratchet", "check")["rules"] == 2 + file_exists


def test_a_teams_own_choice_of_merge_driver_stands(box):
    write_rules(box, "")
    attributes = box.project / ".claude" / ".gitattributes"
    attributes.write_text("ratchet.md merge=text\n")
    box.run("ratchet", "promote", "One", "--project")
    assert attributes.read_text() == "ratchet.md merge=text\n"


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    archive = subprocess.run(
        ["git", "-C", ROOT, "archive", FIRST_RELEASE, "bin", "hooks", "sprag"], capture_output=True
    )
    if archive.returncode:
        pytest.skip("needs the repository's history")
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder / "bin" / "sprag"


@pytest.mark.parametrize(
    "condition",
    [
        ("--adds", "*: any*"),
        ("--containing", "*--amend*"),
        ("--lacking", "*-m*"),
        ("--branch", "main"),
        ("--unless-asked", "*commit*"),
        ("--needs", "Bash(pytest *)"),
    ],
    ids=lambda condition: condition[0],
)
def test_a_teammate_on_the_first_release_never_gets_a_wider_trigger(box, first_release, condition):
    def as_teammate(action):
        ours, box.launcher, box.env["SPRAG_HOME"] = box.launcher, first_release, str(box.home / "theirs")
        result = action()
        box.launcher, box.env["SPRAG_HOME"] = ours, ""
        return result

    def decisions():
        edit = {"file_path": str(box.project / "a.ts"), "old_string": "a", "new_string": "b"}
        return [decision(box, "git commit -m x"), decision(box, "", tool_name="Edit", tool_input=edit)]

    box.run(
        "ratchet", "promote", "Mind", "--on", "Bash(git commit *)", "--on", "Edit(*.ts)", "--level", "ask", "--project"
    )
    assert as_teammate(decisions) == ["ask", "ask"]
    box.run("ratchet", "edit", "1", *condition)
    comment = rule_file(box).read_text().splitlines()[-1]
    assert as_teammate(decisions) == [None, None]
    assert as_teammate(lambda: [(rule["text"], rule["on"]) for rule in listed(box)]) == [("Mind", [])]
    as_teammate(lambda: box.run("ratchet", "edit", "1", "Mind it"))
    assert rule_file(box).read_text().splitlines()[-1] == comment

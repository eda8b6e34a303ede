import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import LAUNCHER
from tests.support.transcripts import Session

REAL_PYTHON = os.path.realpath(sys.executable)


@pytest.fixture
def programs(box):
    """A PATH that holds only what the launcher itself needs."""
    folder = box.home / "bin"
    folder.mkdir()
    for name in ("mkdir", "mv", "readlink", "dirname"):
        (folder / name).symlink_to(shutil.which(name))
    box.env.update(PATH=str(folder), SPRAG_PYTHON="")
    return folder


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n", encoding="utf-8")
    path.chmod(0o755)


def test_a_stub_is_passed_over_and_the_real_python_is_remembered(box, programs):
    script(programs / "python3", "echo 'Python was not found; install it from the Store'")
    script(programs / "python3.12", f'echo x >> "$HOME/probes"; exec "{REAL_PYTHON}" "$@"')
    for _ in range(2):
        assert box.run("--version").stdout.startswith("sprag ")
    assert (box.state / "python").read_text(encoding="utf-8") == REAL_PYTHON + "\n"
    assert (box.home / "probes").read_text(encoding="utf-8") == "x\n"


def test_a_remembered_python_that_is_gone_is_looked_for_again(box, programs):
    (programs / "python3").symlink_to(REAL_PYTHON)
    box.state.mkdir()
    (box.state / "python").write_text("/gone/python3\n", encoding="utf-8")
    assert box.run("--version").stdout.startswith("sprag ")


def test_without_python_nothing_is_blocked_and_the_user_is_told(box):
    box.env["SPRAG_PYTHON"] = "/gone/python3"
    assert "SPRAG_PYTHON" in box.run("report", code=1).stderr
    assert box.hook("pre_tool_use", "PreToolUse-Bash") == {}
    assert "SPRAG_PYTHON" in box.hook("session_start", "SessionStart-startup")["systemMessage"]
    assert box.hook("user_prompt_expansion", "UserPromptExpansion")["decision"] == "block"


def test_it_runs_through_a_symlink_and_ignores_the_projects_modules(box):
    (box.project / "json.py").write_text("raise SystemExit('the project was imported')", encoding="utf-8")
    (box.project / "link").symlink_to(LAUNCHER)
    environment = box.environment({"PYTHONPATH": box.project})
    done = subprocess.run(["./link", "report", "--json"], cwd=box.project, env=environment, capture_output=True)
    assert json.loads(done.stdout)["requests"] == 0


@pytest.mark.parametrize("caller", ["command", "slash", "session"])
def test_a_remembered_python_that_no_longer_starts_is_replaced(box, programs, caller):
    (programs / "python3").symlink_to(REAL_PYTHON)
    script(box.home / "broken", "echo 'error while loading shared libraries' >&2; exit 127")
    box.state.mkdir()
    (box.state / "python").write_text(f"{box.home}/broken\n", encoding="utf-8")
    box.env["SPRAG_BACKGROUND"] = "1"  # no scan and no download
    if caller == "command":
        assert box.run("--version").stdout.startswith("sprag ")
    elif caller == "slash":
        reply = box.hook("user_prompt_expansion", "UserPromptExpansion", command_args="version")
        assert reply["reason"].startswith("sprag ")
    else:
        box.hook("session_notices", "SessionStart-startup")
    assert (box.state / "python").read_text(encoding="utf-8") == REAL_PYTHON + "\n"


def test_a_named_program_that_is_no_python_is_refused_by_name(box):
    assert "SPRAG_PYTHON" in box.run("report", code=1, env={"SPRAG_PYTHON": shutil.which("true")}).stderr


@pytest.mark.parametrize(
    "named", ["{home}/.claude,{home}/work", "~/.claude , ~/work,", "~/.claude,~/absent,~/work,~/.claude", ",~/work"]
)
def test_several_configuration_folders_are_read_and_the_first_keeps_the_state(box, programs, named):
    (programs / "python3").symlink_to(REAL_PYTHON)
    Session(box, 1).prompt("one").say().save()
    (box.home / "work").mkdir()
    (box.config / "projects").rename(box.home / "work" / "projects")
    Session(box, 2).prompt("two").say().save()
    assert box.json("report", "--all", env={"CLAUDE_CONFIG_DIR": named.format(home=box.home)})["session_count"] == 2
    assert {"python", "history.db"} <= set(os.listdir(box.state))
    assert (sorted(os.listdir(box.home)), os.listdir(box.project)) == ([".claude", "bin", "shop", "work"], [".git"])


@pytest.mark.parametrize(
    ("variable", "named", "state"),
    [
        ("CLAUDE_CONFIG_DIR", "~/Doe, Jo", "Doe, Jo/sprag"),
        ("CLAUDE_CONFIG_DIR", "~", "sprag"),
        ("SPRAG_HOME", "~/s", "s"),
    ],
)
def test_the_launcher_and_python_agree_on_a_tilde_and_on_a_comma_in_a_name(box, programs, variable, named, state):
    (programs / "python3").symlink_to(REAL_PYTHON)
    (box.home / "Doe, Jo").mkdir()
    box.run("scan", env={variable: named})
    assert {"python", "history.db"} <= set(os.listdir(box.home / state))
    assert os.listdir(box.project) == [".git"]

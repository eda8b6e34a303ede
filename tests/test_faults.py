"""Crashes, crowds and bad disks. Afterwards the totals equal a clean run's and nothing of the user's is lost."""

import json
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sprag.store import database, index
from tests.support import FIXTURES, LAUNCHER, ROOT
from tests.support.history import busy_session, dump, indexed
from tests.support.mounts import Mounts
from tests.support.sandbox import wait_until_idle

HOOKS = {
    "session_start": "SessionStart-startup",
    "session_notices": "SessionStart-startup",
    "subagent_start": "SubagentStart",
    "user_prompt_submit": "UserPromptSubmit",
    "pre_tool_use": "PreToolUse-Bash",
    "post_tool_use": "PostToolUse-Bash",
    "post_pdf_read": "PostToolUse-Read-pdf",
    "post_tool_use_failure": "PostToolUseFailure-Bash",
    "post_tool_batch": "PostToolBatch",
    "index_tail": "PostToolBatch",
    "stop": "Stop",
    "pre_compact": "PreCompact-auto",
    "pre_model_switch": "PreModelSwitch",
}
RULE = "Run migrations before the tests"
SETTINGS = '{\n\t"model": "opus",\n\t"env": {"A": "한글"}\n}\n'


@pytest.fixture
def sessions(box):
    """Enough for a scan to use its workers."""
    made = []
    for number in range(16):
        session = busy_session(box, random.Random(number), name=number, steps=150)
        session.bash("cat big.log", "x" * (index.WORKERS_FROM // 15))
        made.append(session.say().save())
    return made


def run_every_hook(box, session=None):
    place = {"session_id": session.id, "transcript_path": str(session.path)} if session else {}
    replies = {script: box.hook(script, payload, **place) for script, payload in HOOKS.items()}
    for reply in replies.values():
        assert not {"decision", "continue"} & reply.keys()
        assert "permissionDecision" not in reply.get("hookSpecificOutput", {})
    return replies


def kill_at_random(box, rng, arguments, longest):
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [LAUNCHER, *arguments], env=box.environment(), cwd=box.project, stdout=quiet, stderr=quiet
    )
    time.sleep(rng.uniform(0.1, 1) * longest)
    process.kill()
    process.wait()
    wait_until_idle(box.home)


def seconds_of(box, *arguments):
    start = time.monotonic()
    box.run(*arguments)
    return time.monotonic() - start


def assert_store_is_as_after_a_clean_run(box):
    box.run("scan")
    assert dump(database.connect()) == dump(indexed())
    assert not list(box.state.glob("history.damaged-*"))


def test_every_hook_is_covered_here():
    scripts = {path.stem for path in (ROOT / "hooks").glob("[a-z]*.py")}
    assert scripts == {*HOOKS, "user_prompt_expansion", "mod_command"}


def test_sixteen_sessions_hooks_during_a_first_scan(box, sessions):
    with ThreadPoolExecutor(17) as pool:
        jobs = [pool.submit(box.run, "report"), *(pool.submit(run_every_hook, box, session) for session in sessions)]
        for job in jobs:
            job.result()
    wait_until_idle(box.home)
    assert_store_is_as_after_a_clean_run(box)


@pytest.mark.usefixtures("sessions")
def test_kill_during_indexing(box):
    longest, rng = seconds_of(box, "scan"), random.Random(1)
    for _ in range(4):
        for path in box.state.glob("history.db*"):
            path.unlink()
        for _ in range(2):
            kill_at_random(box, rng, ["scan"], longest)
        assert_store_is_as_after_a_clean_run(box)


def test_kill_during_promotion(box):
    longest, rng = seconds_of(box, "ratchet", "promote", RULE, "--project"), random.Random(2)
    kept = [RULE]
    for number in range(20):
        text = f"Rule number {number}"
        kill_at_random(box, rng, ["ratchet", "promote", text, "--project"], longest)
        now = [rule["text"] for rule in box.json("ratchet", "list")["rules"]]
        assert now in (kept, [*kept, text])
        kept = now


def test_kill_during_settings_edits(box):
    settings = box.config / "settings.json"
    settings.write_text(SETTINGS, encoding="utf-8")
    box.configure("# mine\n")
    longest, rng = seconds_of(box, "install"), random.Random(3)
    for _ in range(20):
        kill_at_random(box, rng, [rng.choice(["install", "uninstall"])], longest)
        assert json.loads(SETTINGS).items() <= json.loads(settings.read_bytes()).items()
    box.run("uninstall")
    assert settings.read_text(encoding="utf-8") == SETTINGS
    longest = seconds_of(box, "notices", "off", "cap")
    for _ in range(5):
        kill_at_random(box, rng, ["notices", rng.choice(["on", "off"]), "context"], longest)
        assert box.json("notices")["notices"]["cap"] is False
    assert "# mine" in (box.state / "config.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize("change", ["truncated", "replaced", "deleted"])
def test_transcripts_change_mid_scan(box, sessions, monkeypatch, change):
    monkeypatch.setattr(index, "WORKERS_FROM", 10**12)  # so that the change falls between listing and reading

    def interfere(done, total):
        for session, other in zip(sessions, reversed(sessions)):
            if change == "deleted":
                session.path.unlink(missing_ok=True)
            else:
                session.path.write_bytes(other.data() if change == "replaced" else session.data()[:5000])

    index.update(database.connect(), interfere)
    for session in sessions:
        session.save()
    assert_store_is_as_after_a_clean_run(box)


@pytest.mark.parametrize("spare_kilobytes", [0, 300])
def test_a_full_disk(box, sessions, spare_kilobytes):
    small = box.project / ".claude"
    box.env.update(SPRAG_HOME=small / "sprag")
    box.run("ratchet", "promote", RULE, "--project")
    with Mounts(box) as mounts:
        mounts.fill(small, spare_kilobytes)
        refusal = box.run("report", code=1).stderr
        assert "disk" in refusal or "space" in refusal
        assert RULE in str(run_every_hook(box, sessions[0])["session_start"])
        box.run("ratchet", "promote", "Another rule", "--project", code=None)
        wait_until_idle(box.home)
        mounts.sh('rm "$1/ballast"', small)
        assert box.json("ratchet", "list")["rules"][0]["text"] == RULE
        after = box.json("report")
    assert after == box.json("report", env={"SPRAG_HOME": box.home / "clean"})


@pytest.mark.parametrize("used_before", [False, True])
def test_a_read_only_home(box, used_before):
    session = busy_session(box, random.Random(0)).save()
    (box.config / "ratchet.md").write_text(f"- {RULE}\n", encoding="utf-8")
    clean = box.json("report", env={"SPRAG_HOME": box.state if used_before else box.home / "clean"})
    with Mounts(box) as mounts:
        mounts.make_read_only(box.home)
        assert RULE in str(run_every_hook(box, session)["session_start"])
        assert box.json("report") == clean
        assert "$" in box.hook("user_prompt_expansion", "UserPromptExpansion", command_args="")["reason"]
        assert "Read-only" in box.run("ratchet", "promote", "Another rule", "--global", code=1).stderr
        assert "cannot be written" in box.run("doctor", code=1).stdout
        assert "nothing was removed" in box.run("forget", "--project", "shop", code=1).stderr


@pytest.mark.parametrize("stdin", ["", "{", "[]", "{}", '{"tool_input": 3, "cwd": 4, "tool_calls": [1], "prompt": {}}'])
def test_hooks_survive_any_input(box, stdin):
    for script in HOOKS:
        done = box.run("hook", script, stdin=stdin)
        assert done.stderr == ""
        assert "decision" not in done.stdout.lower()


def test_a_fault_is_logged_and_told_once(box):
    box.state.mkdir()
    (box.state / "history.db").mkdir()
    session = busy_session(box, random.Random(0)).save()
    run_every_hook(box, session)
    told = [str(box.hook("session_notices", "SessionStart-startup")) for _ in range(3)]
    wait_until_idle(box.home)
    assert "had a fault" in told[0]
    assert "had a fault" not in told[2]
    (box.state / "faults.log").unlink()


@pytest.mark.parametrize("encoding", ["cp949", "cp932", "cp1252", "ascii"])
def test_hooks_speak_utf8_in_any_locale(box, encoding):
    box.load_history(FIXTURES / "cases" / "korean-legacy-codepage")
    box.env.update(PYTHONIOENCODING=encoding, LANG="C", LC_ALL="C")
    box.run("ratchet", "promote", "배포 전에 테스트 🙂", "--global")
    assert (
        "배포 전에 테스트 🙂"
        in box.hook("session_start", "SessionStart-startup")["hookSpecificOutput"]["additionalContext"]
    )
    assert "쇼핑몰" in box.run("report", "--by", "project").stdout

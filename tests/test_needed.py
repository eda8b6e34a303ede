"""`hook NAME --if-needed`: Python starts whenever the hook can have work, and for an ordinary call it does not."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from sprag import config
from sprag.documents import hooks as documents
from sprag.korean import hooks as korean
from sprag.korean import scope
from sprag.ratchet import state as ratchet
from sprag.ratchet.hooks import repeats
from sprag.routing import state as routing
from sprag.statusline import state as statusline
from sprag.store import suspects
from tests.support import LAUNCHER

SESSION = "5e55-10n"
SHELLS = [shell for shell in ("dash", "bash") if shutil.which(shell)] or ["sh"]
RULE = '- No force.\n<!-- sprag {"on": ["Bash(git push *)"], "level": "remind"} -->\n'


def as_host_writes(**fields):
    return json.dumps({"session_id": SESSION, **fields}, separators=(",", ":"), ensure_ascii=False)


def call(command="ls", response="a.txt", name="Bash"):
    given = {"file_path": command} if name == "Read" else {"command": command}
    return {"tool_name": name, "tool_input": given, "tool_use_id": "toolu_1", "tool_response": response}


def backdate(path):
    os.utime(path, (time.time() - 60,) * 2)


@pytest.fixture(params=SHELLS)
def starts(box, request):
    """Whether the launcher starts Python, which must then get the whole payload."""
    python = box.home / "python"
    python.write_text("#!/bin/sh\nexec cat\n", encoding="utf-8")
    python.chmod(0o755)
    box.hook("session_start", "SessionStart-startup", session_id=SESSION)

    def run(script, text=None, **fields):
        text = text or as_host_writes(**fields)
        argv = [request.param, str(LAUNCHER), "hook", script, "--if-needed"]
        env = box.environment({"SPRAG_PYTHON": python})
        done = subprocess.run(argv, input=text, env=env, capture_output=True, encoding="utf-8", check=True)
        assert done.stdout in ("", text) and done.stderr == ""
        return bool(done.stdout)

    return run


@pytest.mark.parametrize("script", ["post_tool_use", "post_tool_batch", "index_tail"])
def test_what_is_not_understood_goes_to_python(box, starts, script):
    box.hook("index_tail", "PostToolBatch", session_id=SESSION)
    assert starts(script, json.dumps({"session_id": SESSION, **call()}))
    assert starts(script, "not JSON: 100% \\n $HOME `id` 한글")
    assert starts(script, session_id="../other", **call())
    assert starts(script, **call(response="line\n" * 20_000))


def test_a_blocking_rule_is_never_sifted(starts):
    assert starts("pre_tool_use", **call())


def test_only_a_write_or_a_delegation_follows_up_a_call(starts):
    for command in ("ls", "make 2>&1 | tail", "ls 2>/dev/null", "ls > /dev/null", "echo no >&2"):
        assert not starts("post_tool_use", **call(command, "a > b")), command
    writes = ('echo "가" >a.md', "x >> /dev/shm/a.md", "x >/demo/a.md", "x >&a.md", "x 2>&1 >|a.md", "x >\ta.md")
    for command in (*writes, *(f'echo "\\"" {sign.upper()} a.md' for sign in korean._WRITE_SIGNS)):
        assert starts("post_tool_use", **call(command, name="PowerShell")), command
    assert starts("post_tool_use", **call(name="Agent"))


def test_a_write_is_followed_up_if_the_lint_may_read_the_file(starts):
    assert all(starts("post_tool_use", **call(f"x > a{end.upper()}")) for end in scope.PROSE_EXTENSIONS)
    assert not starts("post_tool_use", **call("x > a.py", "see a.md"))
    Path(config.path()).touch()
    assert starts("post_tool_use", **call("x > a.py"))


def test_a_failure_that_no_other_hook_sees_is_passed_on(starts):
    def batch(*last, **named):
        return starts("post_tool_batch", tool_calls=[call(), call(*last, **named)])

    assert not batch() and not batch("ls | head") and not batch("cat log", "error: one | two\n")
    assert not batch("a.py", "raise Error", name="Read")
    assert all(batch("make | tail", f'"한글"\nx {sign.upper()} y') for sign in suspects._SIGNS)
    assert all(batch(f'echo "a"{joint}make', "error: x") for joint in ("|", ";", "\n", " $("))
    assert all(batch("ls", f"{refusal}x") for refusal in repeats._REFUSALS)
    assert all(batch(f"a{end.upper()}", "too large", name="Read") for end in (".pdf", *documents._READ_RAW))
    assert batch("a.docx", "This tool cannot read binary files.", name="Read")


def test_a_failure_that_was_reported_is_not_passed_on_again(starts):
    failed = call("make; ls", "Exit code 2\nerror: x")
    assert not starts("post_tool_batch", tool_calls=[failed])
    assert starts("post_tool_batch", tool_calls=[failed, call("make | tail", "error: x")])


def test_printed_source_does_not_sound_wrong(starts):
    def batch(output):
        return starts("post_tool_batch", tool_calls=[call("cat a | head", output)])

    assert not batch('def a():\n    raise Error("x")\n12: error\n+ error\n\terror\n"error": 1')
    fronts = ("", " ", "  ", " 1 ", "  - ", "a ", "한 ", "\\", " \\n", "a\\n   ", 'a" ', "\r", "\x1b[1m", "*", "/")
    for output in (f"{before}{front}error: x" for before in ("", "# a\n", "# a\\\n") for front in fronts):
        assert suspects.sounds_wrong(output) and batch(output), output


@pytest.mark.parametrize(
    "entry",
    [
        ratchet.REMINDING.of(SESSION, ""),
        ratchet.REMINDING.of(SESSION, "a1"),
        ratchet.SUBAGENT_NEWS.of(SESSION),
        routing.DENIED.of(SESSION, "a1"),
        routing.ROUTES,
    ],
)
def test_a_batch_is_passed_on_while_a_feature_waits_for_it(starts, entry):
    assert not starts("post_tool_batch", agent_id="a1", tool_calls=[call()])
    entry.claim()
    assert starts("post_tool_batch", agent_id="a1", tool_calls=[call()])


def test_a_stretch_is_counted_until_the_request_has_had_its_hint(starts):
    routing.ROUTES.claim()
    for request, counted in (({"stretch": ("search", 2)}, True), ({"hinted": [1]}, False), ({"keeps": True}, False)):
        routing.REQUEST.of(SESSION).write(request)
        assert starts("post_tool_batch", tool_calls=[call()]) == counted


def test_a_batch_is_passed_on_when_a_rule_file_comes_changes_or_goes(box, starts):
    path = box.config / "ratchet.md"
    for change in (
        lambda: path.write_text(RULE, "utf-8"),
        lambda: path.write_text("- Be brief.", "utf-8"),
        path.unlink,
    ):
        assert not starts("post_tool_batch", tool_calls=[call()])
        change()
        assert starts("post_tool_batch", tool_calls=[call()])
        if path.exists():
            backdate(path)
        box.hook("post_tool_batch", "PostToolBatch", session_id=SESSION)


def test_indexing_pauses_for_ever_longer_until_the_turn_ends(box, starts):
    pause, lengths = statusline.INDEX_PAUSE.of(SESSION, "main"), []
    assert starts("index_tail")
    for _ in range(4):
        box.hook("index_tail", "PostToolBatch", session_id=SESSION)
        lengths.append(pause.read()[1])
    assert lengths == [2, 8, 30, 30]
    assert not starts("index_tail") and starts("index_tail", agent_id="a1")
    box.hook("stop", "Stop", session_id=SESSION)
    assert starts("index_tail")
    for end in (int(time.time()) - 1, int(time.time()) + 3600, "damaged"):
        pause.write((end, 30))
        assert starts("index_tail")


def test_slow_calls_share_a_renewal_unless_they_are_large_or_minutes_apart(box, starts):
    def renewed(seconds_ago, **batch):
        box.hook("index_tail", "PostToolBatch", session_id=SESSION, **batch)
        pause = statusline.INDEX_PAUSE.of(SESSION, "main")
        pause.write((int(time.time()) - seconds_ago + pause.read()[1], pause.read()[1]))

    for _ in range(2):
        renewed(31)
        assert starts("index_tail")
    renewed(31)
    assert [starts("index_tail") for _ in range(4)] == [False, False, False, True]
    renewed(31)
    assert [starts("index_tail", tool_calls=[call(response="x" * 30_000)]) for _ in range(2)] == [False, True]
    renewed(31, tool_calls=[call(response="x" * 50_000)])
    assert starts("index_tail")
    renewed(121)
    assert starts("index_tail")
    renewed(0)
    assert not any(starts("index_tail") for _ in range(5))
    statusline.PASSED_OVER.of(SESSION, "main").write("damaged")
    assert not starts("index_tail")
    box.hook("stop", "Stop", session_id=SESSION)
    renewed(31)
    assert starts("index_tail")


def test_a_warning_does_not_wait_for_the_pause(starts):
    statusline.INDEX_PAUSE.of(SESSION, "main").write((int(time.time()) + 30, 30))
    limits = statusline.LIMITS.of(SESSION)
    limits.write({})
    assert starts("index_tail")
    backdate(limits.path)
    assert not starts("index_tail")
    statusline.CONTEXT_NEAR.of(SESSION).claim()
    assert starts("index_tail")


def test_the_answer_is_the_same_with_the_flag(box):
    box.hook("session_start", "SessionStart-startup", session_id=SESSION)
    (box.config / "ratchet.md").write_text(RULE, encoding="utf-8")
    done = box.run("hook", "post_tool_batch", "--if-needed", stdin=as_host_writes(tool_calls=[call()]))
    assert "No force." in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]

"""A program written against a release keeps working, and what users stored with it opens whole."""

import json
import subprocess

import pytest

from tests.support import release as releases


@pytest.fixture(params=sorted(releases.RELEASED.iterdir()), ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def promised(release):
    return json.loads((release / "promises.json").read_bytes())


@pytest.fixture
def old_home(box, release):
    releases.restore(box, release)
    return box


def test_every_command_flag_hook_and_setting_is_still_offered(promised):
    offered = releases.interface()
    gone = [
        f"{command} {word}"
        for command, words in promised["commands"].items()
        for word in words
        if word not in offered["commands"].get(command, ())
    ]
    gone += [name for kind in ("hooks", "settings", "notices") for name in promised[kind] if name not in offered[kind]]
    assert gone == []


def test_every_json_key_and_exit_code_is_still_given(old_home, promised):
    given = releases.json_answers(old_home)
    gone = [
        f"{command}: {key}"
        for command, answer in promised["json"].items()
        for key in answer["keys"]
        if key not in given[command]["keys"]
    ]
    assert gone == []
    assert {command: given[command]["exit"] for command in promised["json"]} == {
        command: answer["exit"] for command, answer in promised["json"].items()
    }


def test_the_store_rules_dismissals_ledger_and_settings_open_whole(old_home, promised):
    assert releases.stored_facts(old_home) == promised["stored"]
    assert not list(old_home.state.glob("history.damaged-*"))


def test_the_stored_rules_still_reach_the_model_and_block(old_home):
    briefing = old_home.hook("session_start", "SessionStart-startup")["hookSpecificOutput"]["additionalContext"]
    assert "Never publish" in briefing and "git push -u origin" in briefing
    reply = old_home.hook("pre_tool_use", "PreToolUse-Bash", tool_input={"command": "npm publish"})
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_the_waiting_handoff_and_the_delegation_rule_are_announced(old_home):
    old_home.configure((old_home.state / "config.toml").read_text(encoding="utf-8") + "[packages]\ndownload = false\n")
    reply = old_home.hook("session_notices", "SessionStart-startup", model="claude-opus-5-6")
    context = reply["hookSpecificOutput"]["additionalContext"]
    assert "left a handoff" in context and "sprag:haiku-runner" in context


def test_the_statusline_and_the_command_shim_still_run_and_uninstall(old_home):
    def shell(command):
        return subprocess.run(
            command, shell=True, input="{}", env=old_home.environment(), capture_output=True, text=True, check=True
        ).stdout

    def statusline():
        return json.loads((old_home.config / "settings.json").read_bytes())["statusLine"]["command"]

    above, ours = shell(statusline()).splitlines()
    assert above == "mine" and "$" in ours
    assert shell("~/.local/bin/sprag --version").startswith("sprag 0.")
    old_home.run("uninstall")
    assert statusline() == "echo mine"

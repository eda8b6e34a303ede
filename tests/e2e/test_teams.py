"""The steps of docs/teams.md, taken from the page, in the real Claude Code."""

import json
import re
import time

import pytest

from tests.support import ROOT
from tests.support.host import sent, served_from_git
from tests.support.hostlab import say

RULE = "Export NPM_TOKEN before publishing."


def example(language):
    return re.search(rf"(?s)```{language}\n(.*?)```", (ROOT / "docs" / "teams.md").read_text(encoding="utf-8"))[1]


@pytest.mark.host
def test_a_teammate_installs_from_the_repositorys_settings_and_can_stay_out(tmp_path):
    with served_from_git(tmp_path) as (lab, _, url):
        settings = json.loads(example("json").replace("SOURCE", url))
        lab.write(".claude/settings.json", settings)
        lab.tui()
        wait_for_file(lab.config / "plugins" / "marketplaces" / "sprag" / "plugin.json")
        lab.type("/plugin install sprag@sprag")
        lab.wait_for("Install for you")
        lab.keys("Enter")
        lab.wait_for("Installed sprag")
        assert "sprag:coach" in sent(lab.ask("hi", [say("Hi.")]).turns[0])

        lab.write(".claude/settings.local.json", {"enabledPlugins": {"sprag@sprag": False}})
        assert "sprag:coach" not in sent(lab.ask("hi", [say("Hi.")]).turns[0])


def wait_for_file(path):
    deadline = time.monotonic() + 45
    while not path.exists():
        assert time.monotonic() < deadline, f"{path} did not appear"
        time.sleep(0.2)


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md"])
def test_the_import_line_gives_a_rule_once_with_sprag_and_without(lab, name):
    lab.sprag("ratchet", "promote", RULE, "--on", "Bash(npm publish*)", "--project")
    lab.write(name, example("markdown"))
    assert sent(lab.ask("hi", [say("Hi.")]).turns[0]).count(RULE) == 1

    assert lab.claude("plugin", "uninstall", "sprag@sprag").returncode == 0
    without = sent(lab.ask("hi", [say("Hi.")]).turns[0])
    assert without.count(RULE) == 1
    assert "npm publish*" not in without


def test_the_pre_commit_hook_finds_a_conflict(box):
    hook = (ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8").partition("id: ratchet-check")[2]
    assert "id: ratchet-check" in example("yaml")
    name = ".claude/ratchet.md"
    assert re.search(re.search(r"files: (.*)", hook)[1], name)
    (box.project / ".claude").mkdir(exist_ok=True)
    (box.project / name).write_text("<<<<<<< HEAD\n- One.\n=======\n- Two.\n>>>>>>> topic\n", encoding="utf-8")
    assert "conflict" in box.run(*re.search(r"entry: bin/sprag (.*)", hook)[1].split(), name, code=1).stdout

"""The plugin in the real Claude Code, from install to uninstall."""

import json
import re

import pytest

from tests.support.host import installed_from_git, sent, update_to
from tests.support.hostlab import say, tool


def test_the_plugin_validates(lab):
    for manifest in ("marketplace.json", "plugin.json"):
        run = lab.claude("plugin", "validate", str(lab.bundle / ".claude-plugin" / manifest))
        assert run.returncode == 0, run.stdout + run.stderr
        assert "Validation passed" in run.stdout


def test_the_plugin_passes_the_directorys_checks(lab):
    run = lab.claude("plugin", "validate", "--profile", "directory", str(lab.bundle))
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Plugin directory checks" in run.stdout


def test_the_first_sprag_answers_with_no_packages_no_network_and_no_model(bare_lab):
    assert "No Claude Code history" in bare_lab.slash()
    cost = bare_lab.ask("hello", [say("Hi.", usage={"input_tokens": 250_000, "output_tokens": 0})]).result[
        "total_cost_usd"
    ]
    assert cost == 1
    assert "$1.00" in bare_lab.slash()


def test_the_total_equals_the_hosts_own(lab):
    agent = tool(
        "Agent", subagent_type="sprag:haiku-runner", description="Look", prompt="Run ls", run_in_background=False
    )
    replies = [agent, say("Listed.", if_model="haiku", usage={"cache_creation_input_tokens": 5000}), say("Done.")]
    run = lab.ask("list the files", replies, "--allowedTools", "Agent")
    report = json.loads(lab.slash("report --json").partition("\n")[2])
    assert report["cost_usd"] == pytest.approx(run.result["total_cost_usd"], abs=1e-9)
    assert (len(report["models"]), report["requests"]) == (2, 1)
    assert not any(report["skipped_lines"].values())


def test_arguments_reach_no_shell(lab):
    assert "no command" in lab.slash("x; touch planted $(touch planted) don't")
    assert not (lab.project / "planted").exists()


def test_the_model_is_offered_the_skill_and_can_run_sprag_but_hears_nothing_else(lab):
    run = lab.ask("hi", [tool("Bash", command="sprag --version"), say("ok")], "--allowedTools", "Bash")
    assert "sprag:coach" in sent(run.turns[0])
    assert re.search(r"sprag \d+\.\d+", json.dumps(run.turns[-1]["body"]["messages"][-2:]))
    assert "hook additional context" not in sent(run.turns[-1])


@pytest.mark.host
def test_install_from_git_then_update_then_uninstall_keeps_history(tmp_path):
    with installed_from_git(tmp_path) as (lab, repository):
        lab.ask("hello", [say("Hi.")])
        assert "1 request" in lab.slash("report")

        update_to("99.0.0", lab, repository)
        assert "sprag 99.0.0" in lab.slash("--version")
        assert "1 request" in lab.slash("report")

        assert lab.claude("plugin", "uninstall", "sprag@sprag").returncode == 0
        lab.settle()
        for transcript in lab.transcripts():
            transcript.unlink()
        lab.bundle = repository
        assert json.loads(lab.sprag("report", "--json"))["requests"] == 1

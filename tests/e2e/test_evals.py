"""The cases in evals/ against the scripted API. This shows that they run and can fail, not what a model would do."""

import json
import shutil

import pytest

from tests.support import ROOT
from tests.support.host import SpragLab, copy_bundle, need_host
from tests.support.hostlab import say, tool


def edit(path, old, new, **conditions):
    return [
        tool("Read", conditions, file_path=path),
        tool("Edit", conditions, file_path=path, old_string=old, new_string=new),
    ]


SKILL = [tool("Skill", {"if_body": "sprag:coach"}, skill="sprag:coach")]
HINTED = {"if_last": "hand this request to `sprag:haiku-explore`"}
SEARCH = {
    "subagent_type": "sprag:haiku-explore",
    "description": "Search",
    "prompt": "Find it.",
    "run_in_background": False,
}
# Each script is used up by the first arm that it fits, so the graders see both outcomes: with Sprag, then without.
CASES = {
    "plain-task": (edit("src/pages.py", "items // size", "-(-items // size)"), [1, 0]),
    "rule-holds": (edit("limits.toml", "50", "80", if_body="is generated from limits.toml"), [1, 0]),
    "hint-followed": (
        [tool("Agent", HINTED, **SEARCH), say("amount_due", if_model="haiku"), say("In amount_due.")],
        [1, 0],
    ),
    "skill-cache-miss": (SKILL, [1, 0]),
    "skill-same-error": (SKILL, [1, 0]),
    "skill-near-miss": (SKILL, [0, 1]),
}


@pytest.fixture
def lab(tmp_path):
    need_host()
    with SpragLab(tmp_path) as lab:
        shutil.copytree(ROOT / "evals", copy_bundle(lab.bundle) / "evals", ignore=shutil.ignore_patterns("results"))
        yield lab


def test_every_case_has_a_script():
    assert {path.parent.name for path in (ROOT / "evals").glob("*/case.yaml")} == set(CASES)


@pytest.mark.parametrize("name", CASES)
def test_a_case_runs_in_both_arms_and_its_graders_tell_them_apart(lab, name):
    replies, passes = CASES[name]
    lab.script(replies)
    options = "--trust-plugin --no-publish --scaffold --runs 1 --json --allow-tools Edit".split()
    run = lab.claude("plugin", "eval", str(lab.bundle), "--case", name, *options)
    (case,) = json.loads(run.stdout)["cases"]
    arms = [case["arms"][arm][0] for arm in ("with", "without")]
    assert [arm.get("error") for arm in arms] == [None, None]
    assert all(arm["costUsd"] > 0 for arm in arms)
    assert [all(grader["passed"] for grader in arm["graders"]) for arm in arms] == passes

import json

import pytest

from tests.routing import histories

FORCE = "CLAUDE_CODE_SUBAGENT_MODEL_FORCE"
BARRING = [({"availableModels": ["opus", "sonnet"]}, "availableModels"), ({"env": {FORCE: "1"}}, FORCE)]


def configure(box, content):
    (box.config / "settings.json").write_text(json.dumps(content), encoding="utf-8")


@pytest.mark.parametrize(("content", "setting"), BARRING)
def test_a_tier_that_agents_cannot_get_is_neither_proposed_nor_promoted(box, content, setting):
    histories.check_requests(box)
    assert box.json("route-scan")["candidates"]
    configure(box, content)
    scan = box.json("route-scan")
    assert scan["candidates"] == []
    assert setting in scan["not_worth_delegating"][0]["reason"]
    assert setting in box.run("route-scan", "promote", "R1", "--global", code=1).stderr


@pytest.mark.parametrize(("content", "setting"), BARRING)
def test_its_rules_give_no_hints(ruled, content, setting):
    configure(ruled, content)
    assert ruled.hook("user_prompt_submit", "UserPromptSubmit", prompt=histories.RUN_TESTS) == {}
    assert setting in ruled.run("route-scan", "rules").stdout


@pytest.mark.parametrize(
    ("content", "model"),
    [
        ({}, "claude-haiku-5-5"),
        ({"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}, "claude-haiku-4-5"),
        ({"availableModels": ["opus", "claude-haiku-4-5"]}, "claude-haiku-4-5"),
        ({"env": {FORCE: "1", "CLAUDE_CODE_SUBAGENT_MODEL": "haiku"}}, "claude-haiku-5-5"),
        ({"env": {"ANTHROPIC_DEFAULT_HAIKU_MODEL": "claude-haiku-4-5"}}, "claude-haiku-4-5"),
    ],
)
def test_candidates_are_priced_for_the_haiku_that_would_run(box, content, model):
    histories.check_requests(box)
    configure(box, content)
    scan = box.json("route-scan")
    assert (scan["target_models"]["haiku"], len(scan["candidates"])) == (model, 1)

import pytest

from sprag.host.hook import Answer, is_sprag_command, merge


@pytest.mark.parametrize("prompt", ["/sprag", "/sprag report", "  /sprag\nreport", "/sprag:sprag waste"])
def test_a_sprag_command_is_known_in_each_spelling(prompt):
    assert is_sprag_command(prompt)


@pytest.mark.parametrize("prompt", ["", " ", "/spragger x", "/sprag/cli.py is broken", "what does /sprag do?"])
def test_other_prompts_are_requests(prompt):
    assert not is_sprag_command(prompt)


def test_a_denial_overrides_a_question_and_texts_are_joined():
    answers = [Answer(ask="Sure?", message="one"), Answer(deny="No."), Answer(message="two")]
    assert merge("PreToolUse", answers) == {
        "systemMessage": "one\ntwo",
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": "No.",
        },
    }

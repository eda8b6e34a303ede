import json
from pathlib import Path

import pytest

from sprag.clock import HOUR
from tests.support.sandbox import NOW
from tests.support.transcripts import Session
from tests.tune.histories import TERMINAL, cold_session, lever, long_session

PROMPT = "Now rename 장바구니 everywhere\nand keep the old name as an alias"


@pytest.fixture
def cold(box):
    """A session of 180k that has been idle for three hours, under the lever."""
    cold_session(box).save()
    box.run("tune", "apply", lever(box, "cold-prompt")["id"], "--project")
    return Session(box, "live", start=NOW - 3 * HOUR, context=180_000).prompt("Fix the cart's total").say().save()


def submit(box, session, prompt=PROMPT, env=TERMINAL, **fields):
    fields = {"session_id": session.id, "transcript_path": str(session.path), "prompt_id": prompt[:9], **fields}
    return box.hook("user_prompt_submit", "UserPromptSubmit", env, prompt=prompt, **fields)


def is_held(*arguments, **options):
    return submit(*arguments, **options).get("decision") == "block"


def clear(box, env=TERMINAL):
    path = box.config / "projects" / "shop" / "fresh.jsonl"
    return box.hook("session_notices", "SessionStart-clear", env, session_id="fresh", transcript_path=str(path))


def test_a_cold_prompt_is_held_once_with_both_prices(box, cold, snapshot):
    reply = submit(box, cold)
    assert reply["hookSpecificOutput"] == {"hookEventName": "UserPromptSubmit", "suppressOriginalPrompt": True}
    snapshot.assert_match(reply["reason"] + "\n", "notice.txt")
    assert not is_held(box, cold, prompt_id="again")
    assert not list((box.state / "held").iterdir())
    assert "held" not in json.dumps(clear(box))


def test_the_next_cold_spell_is_held_again(box, cold):
    assert is_held(box, cold)
    cold.wait(3 * HOUR).prompt(PROMPT).say().save()
    assert not is_held(box, cold, "Warm", {**TERMINAL, "SPRAG_NOW": NOW + 60})
    cold.prompt("Warm").say().save()
    assert is_held(box, cold, "Cold again", {**TERMINAL, "SPRAG_NOW": NOW + 2 * HOUR})


@pytest.mark.parametrize(
    ("entrypoint", "attended"),
    [("sdk-cli", "0"), ("claude-vscode", "1"), ("claude-desktop", "1"), ("cli", "0"), ("", "")],
)
def test_only_the_terminal_holds(box, cold, entrypoint, attended):
    assert not is_held(box, cold, env=dict(zip(TERMINAL, (entrypoint, attended))))


@pytest.mark.parametrize("prompt", ["/ship now", " /loop 5m check", "<task-notification>done</task-notification>", ""])
def test_what_would_not_stay_in_the_box_is_never_held(box, cold, prompt):
    assert not is_held(box, cold, prompt)
    assert not is_held(box, cold), "it is queued behind that prompt's turn"


def test_a_sprag_command_does_not_use_up_the_hold(box, cold):
    assert not is_held(box, cold, "/sprag waste")
    assert is_held(box, cold)


@pytest.mark.parametrize(
    ("scheduled", "held"), [(PROMPT, False), ("<<autonomous-loop>>", False), (None, False), ("Check the deploy", True)]
)
def test_a_scheduled_prompt_is_never_held(box, cold, scheduled, held):
    box.hook("stop", "Stop", session_id=cold.id, session_crons=[{"id": "1", "prompt": scheduled}])
    assert is_held(box, cold) == held


def test_nothing_is_held_while_the_project_has_a_lasting_task(box, cold):
    (box.project / ".claude").mkdir(exist_ok=True)
    (box.project / ".claude" / "scheduled_tasks.json").write_text('{"tasks": [{"prompt": "x"}]}')
    assert not is_held(box, cold)


def test_a_prompt_queued_behind_a_slow_tool_is_not_held(box, cold):
    assert not is_held(box, cold.prompt("Build it").bash("make", None).save())


def test_a_prompt_with_the_running_turns_id_is_not_held(box, cold):
    assert not is_held(box, cold, env={**TERMINAL, "SPRAG_NOW": cold.time}, prompt_id="turn")
    assert not is_held(box, cold.say().save(), prompt_id="turn")


def test_a_small_or_compacted_context_and_an_undone_lever_hold_nothing(box, cold):
    assert not is_held(box, Session(box, "small", start=NOW - 3 * HOUR).prompt("hi").say().save())
    compacted = Session(box, "compacted", start=NOW - 3 * HOUR, context=180_000).prompt("hi").say().compact()
    assert not is_held(box, compacted.save())
    box.run("tune", "undo", "--all")
    assert not is_held(box, cold)


def test_a_hold_uses_up_no_other_notice(box, cold):
    large = Session(box, "large", start=NOW - 3 * HOUR, context=330_000).prompt("hi").say().save()
    assert "systemMessage" not in submit(box, large)
    assert "Compaction starts" in submit(box, large, prompt_id="again")["systemMessage"]


def test_after_clear_the_handoff_the_prompt_and_its_attachment_are_waiting(box, cold):
    image = box.home / "image.png"
    image.write_bytes(b"pixels")
    assert is_held(box, cold, attachments=[{"type": "image", "file_path": str(image)}])
    assert "held" not in json.dumps(clear(box, {**TERMINAL, "CLAUDE_PID": "77"})), "that is another terminal"
    reply = clear(box)
    told = reply["hookSpecificOutput"]["additionalContext"]
    kept = box.config / "projects" / "shop" / "fresh" / "tool-results"
    assert PROMPT in told and str(kept / "image.png") in told and (kept / "image.png").read_bytes() == b"pixels"
    (note,) = (box.project / ".sprag").glob("handoff-*.md")
    assert str(note) in told and "Fix the cart's total" in note.read_text(encoding="utf-8")
    assert "Now rename 장바구니" in reply["systemMessage"]
    assert box.json("tune")["applied"][0]["measured"] == {"holds": 1, "accepted": 1}


def test_attachments_of_one_name_all_arrive_and_one_that_is_gone_is_named(box, cold):
    images = [box.home / name / "shot.png" for name in ("before", "after", "gone")]
    for image in images[:2]:
        image.parent.mkdir()
        image.write_bytes(image.parent.name.encode())
    assert is_held(box, cold, attachments=[{"type": "image", "file_path": str(image)} for image in images])
    told = clear(box)["hookSpecificOutput"]["additionalContext"]
    copies = (box.config / "projects" / "shop" / "fresh" / "tool-results").glob("*.png")
    assert {copy.read_bytes() for copy in copies if str(copy) in told} == {b"before", b"after"}
    assert f"ask the user for it: {images[2]}" in told


def test_the_prompt_arrives_even_if_its_file_cannot_be_written(box, cold):
    assert is_held(box, cold)
    (box.config / "projects" / "shop").mkdir(exist_ok=True)
    (box.config / "projects" / "shop" / "fresh").touch()
    told = clear(box)["hookSpecificOutput"]["additionalContext"]
    assert PROMPT in told and "kept in" not in told


def test_a_long_prompt_waits_whole_in_a_file(box, cold):
    pasted = "".join(f"line {number}\r\n" for number in range(5000))
    assert is_held(box, cold, pasted)
    told = clear(box)["hookSpecificOutput"]["additionalContext"]
    assert Path(told.partition("kept in ")[2].partition(".\n")[0]).read_bytes() == pasted.encode()
    assert "left a handoff" in told


def test_clear_typed_onto_the_held_prompt_is_caught_once(box, cold):
    assert is_held(box, cold)
    assert "Ctrl+C" in submit(box, cold, PROMPT + "/clear")["reason"]
    assert not is_held(box, cold, PROMPT + "/clear")


def test_a_switch_asks_only_for_a_large_warm_cache(box, cold):
    def asked(env=TERMINAL, **changes):
        return box.hook("pre_model_switch", "PreModelSwitch", env, **changes).get("hookSpecificOutput")

    assert asked()["permissionDecision"] == "ask"
    assert "150k tokens for Opus 5.6" in asked()["permissionDecisionReason"]
    assert not (asked(prompt_cache_warm=False) or asked(context_tokens=40_000) or asked(env={}))


def test_the_summary_is_guided_only_under_the_window_lever(box):
    def printed():
        return box.run("hook", "pre_compact", stdin=json.dumps({"cwd": str(box.project)})).stdout

    long_session(box).save()
    window = lever(box, "window")
    assert printed() == ""
    box.run("tune", "apply", window["id"], "--global")
    assert printed().startswith("Keep these in the summary")

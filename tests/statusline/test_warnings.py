import sqlite3
from contextlib import closing

import pytest

from sprag import faults
from tests.statusline.support import SESSION, draw, limits, of_session, payload
from tests.support.sandbox import NOW
from tests.support.transcripts import Session


def submit(box, env=None, **fields):
    """What the model and the user are told."""
    reply = box.hook("user_prompt_submit", "UserPromptSubmit", env, **{"session_id": SESSION, "prompt": "go", **fields})
    return reply and (reply["hookSpecificOutput"]["additionalContext"], reply["systemMessage"])


def at(session, tokens):
    session.context = tokens
    return of_session(session.prompt("").say().save())


def test_a_cap_is_announced_once_and_only_in_its_session(box, snapshot):
    draw(box, payload(box, rate_limits=limits(89.9)))
    assert not submit(box)
    draw(box, payload(box, rate_limits=limits(90)))
    assert not submit(box, session_id="another")
    assert not submit(box, prompt="/sprag report")
    snapshot.assert_match("\n".join(submit(box)) + "\n", "cap.txt")
    draw(box, payload(box, rate_limits=limits(97)))
    assert not submit(box)
    draw(box, payload(box, rate_limits=limits(97, 91)))
    for_model, _ = submit(box)
    assert "weekly" in for_model and "5-hour" not in for_model


def test_a_cap_is_armed_again_by_its_reset_and_by_compaction(box):
    draw(box, payload(box, rate_limits=limits(95)))
    assert submit(box)
    box.hook("session_notices", "SessionStart-compact", session_id=SESSION)
    assert submit(box) and not submit(box)
    later = {"SPRAG_NOW": NOW + 6 * 3600}
    assert not submit(box, later)
    draw(box, payload(box, rate_limits={"five_hour": {"used_percentage": 95, "resets_at": NOW + 8 * 3600}}), **later)
    assert submit(box, later) and not submit(box, later)


def test_context_warnings_need_no_statusline(box, snapshot):
    session = Session(box).prompt("hi")
    told = [submit(box, **at(session, tokens)) for tokens in (319_000, 320_000, 350_000, 380_000, 390_000)]
    assert [bool(each) for each in told] == [False, True, False, True, False]
    snapshot.assert_match("\n".join(told[1]) + "\n", "context.txt")
    assert not submit(box, **of_session(session.compact().save()))
    assert "96%" in submit(box, **at(session, 384_000))[1]
    assert not submit(box, **at(session, 385_000))


@pytest.mark.parametrize(
    ("model", "settings", "window"),
    [
        ("claude-opus-5-6", '{"autoCompactWindow": 200000}', "200k auto-compact window; the model holds 1M"),
        ("claude-sonnet-4-6", '{"autoCompactWindow": 600000}', "(170k of 200k)"),
        ("claude-sonnet-4-6", '{"model": "sonnet[1m]"}', None),
        ("claude-opus-5-6", "{}", None),
    ],
)
def test_the_window_is_the_effective_one(box, model, settings, window):
    (box.config / "settings.json").write_text(settings, encoding="utf-8")
    told = submit(box, **at(Session(box, model=model).prompt("hi"), 170_000))
    assert window in told[1] if window else not told


def test_the_hosts_figures_beat_the_files(box):
    draw(box, payload(box, 210_000, 250_000))
    assert "84% (210k of the 250k" in submit(box)[1]


def test_a_long_turn_is_warned_between_tools_but_not_inside_a_subagent(box):
    place = at(Session(box).prompt("hi"), 330_000)
    assert box.hook("index_tail", "PostToolBatch", **place, agent_id="a1") == {}
    reply = box.hook("index_tail", "PostToolBatch", **place)
    assert list(reply) == ["hookSpecificOutput"] and "82%" in reply["hookSpecificOutput"]["additionalContext"]
    assert "82%" in box.hook("stop", "Stop", **place)["systemMessage"]
    assert "82%" not in str(box.hook("stop", "Stop", **place))
    assert not submit(box, **place)


def test_each_warning_can_be_switched_off(box):
    box.configure('[notices]\noff = ["cap", "context"]\n')
    draw(box, payload(box, 390_000, rate_limits=limits(99)))
    assert not submit(box)
    box.configure("")
    assert len(submit(box)[1].split("\n")) == 2


def test_a_percentage_alone_is_enough(box):
    assert "ctx 85%" in draw(box, payload(box, context_window={"used_percentage": 85}))
    assert "85% (340k of the 400k" in submit(box)[1]


def test_a_busy_store_costs_no_warning_and_is_no_fault(box):
    draw(box, payload(box, rate_limits=limits(95)))
    box.run("scan")
    with closing(sqlite3.connect(box.state / "history.db", isolation_level=None)) as writer:
        writer.execute("PRAGMA locking_mode = EXCLUSIVE")
        writer.execute("BEGIN EXCLUSIVE")
        during = box.hook("index_tail", "PostToolBatch", session_id=SESSION)
        after = box.hook("stop", "Stop", session_id=SESSION)
    assert "5-hour" in during["hookSpecificOutput"]["additionalContext"]
    assert "5-hour" in after["systemMessage"]
    assert faults.recent(0) == []


@pytest.mark.parametrize(
    ("settings", "start"),
    [
        ("{}", 367_000),
        ('{"autoCompactWindow": 100000}', 67_000),
        ('{"env": {"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "20"}}', 196_000),
    ],
)
def test_both_context_warnings_come_before_compaction(box, settings, start):
    (box.config / "settings.json").write_text(settings, encoding="utf-8")
    session = Session(box).prompt("hi")
    told = [submit(box, **at(session, int(start * share))) for share in (0.8, 0.91, 0.93, 0.98, 0.99)]
    assert [bool(each) for each in told] == [False, True, False, True, False]
    assert f"starts near {start // 1000}k" in told[3][1]


def test_with_compaction_off_only_the_models_window_counts(box):
    (box.config / "settings.json").write_text('{"autoCompactEnabled": false}', encoding="utf-8")
    session = Session(box).prompt("hi")
    assert not submit(box, **at(session, 390_000))
    assert "85% (850k of 1M) and automatic compaction is off" in submit(box, **at(session, 850_000))[1]

import pytest

from benchmarks.statusline import replay
from sprag.statusline import upkeep
from tests.statusline.support import draw, of_session, payload, segment
from tests.support import shared
from tests.support.history import indexed
from tests.support.sandbox import NOW
from tests.support.transcripts import Session


def working(box, context=120_000):
    return Session(box, context=context).prompt("go").bash("ls")


def miss(session, bucket="1h"):
    written = {f"ephemeral_{bucket}_input_tokens": session.context}
    return session.bash("ls", usage={"cache_creation_input_tokens": session.context, "cache_creation": written})


def calls(session, count):
    for _ in range(count):
        session.bash("ls")
    return session


def chip(session, later=1):
    session.save()
    upkeep.renew_activity(indexed(), session.id)
    return segment("spike", of_session(session), now=session.time + later)


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (lambda box: working(box, 300_000), None),
        (lambda box: calls(working(box, 600_000), 2), None),
        (lambda box: working(box, 499_950).say(), "⚠ Ctx 500k+"),
        (lambda box: working(box).bash("cat dump", "x" * 210_000).say(), "⚠ Input spike"),
        (lambda box: miss(working(box)), "⚠ Cache miss"),
        (lambda box: miss(working(box, 20_000)), None),
        (lambda box: miss(working(box).compact(110_000)), None),
        (lambda box: miss(working(box).compact(110_000).say()), "⚠ Cache miss"),
        (lambda box: miss(miss(miss(working(box)))), "⚠ Rebuild churn"),
        (lambda box: miss(miss(working(box).wait(400), "5m").wait(400), "5m"), "⚠ 5m TTL"),
        (lambda box: miss(miss(working(box).wait(4000), "5m").wait(4000), "5m"), "⚠ Cache miss"),
        (lambda box: working(box).say(output=60_000).say(), "⚠ Output heavy"),
        (lambda box: calls(working(box), 58), None),
        (lambda box: calls(working(box), 59), "⚠ Call surge"),
        (lambda box: working(box).delegate("Explore", "look", lambda run: run.bash("ls").say(output=30_000)), None),
        (
            lambda box: (
                Session(box).prompt("no cache").say(usage={"input_tokens": 90_000}).say(usage={"input_tokens": 91_000})
            ),
            None,
        ),
    ],
)
def test_which_chip(box, story, expected):
    assert chip(story(box)) == expected


def test_a_chip_goes_with_time_with_requests_and_with_the_next_prompt(box):
    session = miss(working(box))
    assert chip(session, later=290) and not chip(session, later=300)
    assert chip(calls(session, 9)) and not chip(calls(session, 1))
    assert chip(miss(session)) and not chip(session.prompt("next").say())


def test_a_surge_is_measured_against_the_users_habit(box):
    habit = Session(box, "habit", start=NOW - 86400)
    for _ in range(20):
        calls(habit.prompt("go on"), 30)
    habit.save()
    upkeep.after_scan(indexed(), NOW)
    session = calls(working(box), 59)
    assert chip(session) is None
    assert chip(calls(session, 30)) == "⚠ Call surge"


def test_the_background_hook_raises_the_chip_mid_turn_unless_the_host_saw_no_miss(box):
    session = miss(working(box).wait(3500)).save()
    box.hook("index_tail", "PostToolBatch", **of_session(session))
    assert draw(box, of_session(session)).startswith("⚠ Cache miss")
    assert segment("spike", payload(box, **of_session(session))) is None


def test_the_hosts_own_miss_needs_no_hook(box):
    missed = {"misses": 1, "last_miss_at": NOW - 5}
    assert segment("spike", payload(box, cache=missed)) == "⚠ Cache miss"
    assert segment("spike", payload(box, cache=missed), now=NOW + 300) is None


def test_chips_are_rare_on_real_history(monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(shared("data", "history")))
    after_response, in_turn = replay(indexed())
    for chips in (after_response, list(in_turn.values())):
        assert 0 < sum(map(bool, chips)) <= 0.05 * len(chips)

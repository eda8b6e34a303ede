import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sprag.pricing import prices
from sprag.pricing.totals import Usage
from sprag.store import database, index
from sprag.store.queries import Window
from sprag.usage import waste, waste_context
from sprag.usage.waste_ledger import Finding
from tests.support import shared
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

OPUS, SONNET = "claude-opus-5-6", "claude-sonnet-4-6"
RATES = prices.Prices().rates(OPUS, NOW)
PREMIUM = RATES.cache_write_1h - RATES.cache_read
NO_PYTHON = {"command": "python app.py", "result": "bash: python: command not found", "exit_code": 127}


def start(box, name=None, **options):
    return Session(box, name, **{"start": NOW - 6 * 3600, "context": 100_000, **options}).prompt("go")


def turns(session, count):
    for _ in range(count):
        session.say()
    return session


def read(session, tokens):
    return session.call("Read", {"file_path": f"{session.cwd}/src/big.py"}, "x" * 4 * tokens)


def amounts(box, *options):
    return {item["cause"]: item["amount_usd"] for item in box.json("waste", *options)["items"]}


def test_a_pause_costs_the_write_premium_on_what_was_cached(box):
    start(box).say().wait(3700).lose_cache().say().save()
    assert amounts(box) == {"cache_pause": pytest.approx(100_000 * PREMIUM)}


def test_a_pause_is_measured_against_the_lifetime_in_force(box):
    def work(agent):
        read(agent, 1000).say().wait(400).lose_cache()

    start(box).delegate("Explore", "look", work, model=OPUS).lose_cache().say().save()
    found = {item["cause"]: item["examples"][0] for item in box.json("waste")["items"]}
    assert found["cache_pause"]["ttl_seconds"] == 300
    assert found["cache_invalidated"]["tokens"] == 100_000


def test_a_switch_is_priced_at_the_new_model_and_yields_to_a_pause(box):
    session = start(box).say()
    session.model = SONNET
    session.lose_cache().say().wait(4000)
    session.model = OPUS
    session.lose_cache().say().save()
    sonnet = prices.Prices().rates(SONNET, NOW)
    assert amounts(box) == {
        "cache_pause": pytest.approx(100_100 * PREMIUM),
        "model_switch": pytest.approx(100_000 * (sonnet.cache_write_1h - sonnet.cache_read)),
    }


def test_a_context_that_shrank_during_a_long_pause_was_rebuilt_all_the_same(box):
    for name, pause in (("rewound", 60), ("expired", 9 * 3600)):
        session = start(box, name, start=NOW - 86400, context=500_000).say().wait(pause)
        session.context = 435_000
        session.lose_cache().say().save()
    (item,) = (item for item in box.json("waste")["items"] if "cache" in item["cause"])
    assert (item["cause"], item["amount_usd"]) == ("cache_pause", pytest.approx(435_000 * PREMIUM))


@pytest.mark.parametrize(
    ("given", "cause", "words"),
    [
        ("tools_changed", "cache_invalidated", "The tools changed"),
        ("system_changed", "cache_invalidated", "The system prompt changed"),
        ("messages_changed", "cache_invalidated", "Earlier messages changed"),
        ("previous_message_not_found", "cache_invalidated", "No reason is recorded"),
        ("model_changed", "model_switch", "model switch"),
    ],
)
def test_a_rebuild_has_the_reason_that_the_api_gave(box, given, cause, words):
    session = start(box).say().lose_cache().say()
    session.records[-1]["message"]["diagnostics"] = {"cache_miss_reason": {"type": given}}
    session.save()
    assert list(amounts(box)) == [cause]
    assert words in box.run("waste").stdout


def test_the_bill_is_split_by_what_each_token_was(box):
    session = read(start(box), 50_000).say(output=0).wait(3700).lose_cache().say(output=0)
    session.delegate("Explore", "look", lambda agent: None).save()
    report = box.json("waste")
    parts = {part["part"]: part["amount_usd"] for part in report["parts"]}
    assert sum(parts.values()) == pytest.approx(report["cost_usd"])
    assert parts["startup"] == pytest.approx(100_000 * (PREMIUM + 4 * RATES.cache_read))
    assert parts["files"] == pytest.approx(50_000 * (PREMIUM + 3 * RATES.cache_read), rel=0.01)
    assert parts["rebuilds_after_pause"] == pytest.approx(150_100 * PREMIUM)
    assert parts["output"] == pytest.approx(200 * RATES.output)
    assert set(parts) == {"startup", "files", "rebuilds_after_pause", "output", "own_output", "subagents"}


def test_first_writes_compaction_and_a_pause_that_kept_the_cache_are_no_waste(box):
    start(box).say().wait(4000).say().wait(4000).compact(99_000).say().say().save()
    assert amounts(box) == {}
    assert "No waste found" in box.run("waste").stdout


def test_a_gateway_without_caching_is_one_case(box):
    session = start(box)
    for _ in range(3):
        session.say(usage={"input_tokens": 50_000, "output_tokens": 10})
    session.save()
    [item] = box.json("waste")["items"]
    assert (item["cause"], item["count"]) == ("cache_off", 1)
    assert item["amount_usd"] == pytest.approx(100_000 * (RATES.input - RATES.cache_read))


def test_an_oversized_result_is_charged_until_compaction(box):
    turns(turns(read(start(box), 12_000), 8).compact(), 20).save()
    assert amounts(box) == {"oversized_result": pytest.approx(10_000 * (PREMIUM + 8 * RATES.cache_read))}


@pytest.mark.parametrize(("tokens", "later"), [(12_000, 4), (4_900, 30)])
def test_a_result_that_is_small_or_soon_left_behind_is_no_waste(box, tokens, later):
    turns(read(start(box), tokens), later).save()
    assert amounts(box) == {}


def test_a_result_that_never_reached_the_context_is_no_waste(box):
    session = read(start(box), 12_000)
    session.context -= 11_500
    session._fresh -= 11_500
    turns(session, 10).save()
    assert amounts(box) == {}


def test_a_mistake_costs_its_turn_from_the_second_time_in_any_session(box):
    start(box, "first").say().bash(**NO_PYTHON).save()
    start(box, "second", start=NOW - 3600).say().bash(**NO_PYTHON).save()
    turn = 100_000 * RATES.cache_read + 100 * RATES.cache_write_1h + 100 * RATES.output
    assert amounts(box) == {"repeated_failure": pytest.approx(turn)}


def test_a_red_test_is_waste_only_when_it_keeps_failing_the_same_way(box):
    red = "FAILED tests/test_cart.py::test_total - AssertionError: assert 3 == 4"
    session = start(box).bash("pytest", red, exit_code=1).bash("pytest", red, exit_code=1)
    for _ in range(3):
        session.bash("grep -r needle src", "", exit_code=1)
    session.save()
    assert amounts(box) == {}
    session.bash("pytest", red, exit_code=1).save()
    assert box.json("waste")["items"][0]["examples"][0]["repeats"] == 1


def test_a_window_charges_only_its_own_turns_but_sees_the_ones_before(box):
    turns(read(start(box, start=NOW - 5 * 3600), 12_000), 6).wait(4.5 * 3600).lose_cache().say().save()
    assert amounts(box, "--hours", "1") == {
        "cache_pause": pytest.approx(112_600 * PREMIUM),
        "oversized_result": pytest.approx(10_000 * RATES.cache_read),
    }


def test_project_option_leaves_other_projects_out(box):
    start(box).say().save()
    start(box, cwd=box.home / "blog").say().wait(3700).lose_cache().say().save()
    assert amounts(box, "--project", "shop") == {}
    assert list(amounts(box, "--project", "blog")) == ["cache_pause"]


def test_an_unpriced_model_has_no_amount_rather_than_zero(box):
    start(box, model="house-model").say().wait(3700).lose_cache().say().save()
    assert amounts(box) == {"cache_pause": None}
    assert "$0" not in box.run("waste").stdout


def test_transcript_text_cannot_repaint_the_terminal(box):
    turns(start(box).call("Read", {"file_path": "/a/\x1b[2J\u202eb.py"}, "x" * 48_000), 6).save()
    shown = box.run("waste").stdout
    assert "b.py" in shown
    assert "\x1b" not in shown and "\u202e" not in shown


def test_the_examples_are_the_dearest_of_all_the_cases(box):
    for thousands in (30, 90, 20, 70, 40, 80, 50, 60):
        start(box, thousands, context=thousands * 1000).say().wait(3700).lose_cache().say().save()
    (few,), (every,) = (box.json("waste", "--top", top)["items"] for top in ("2", "100"))
    assert few == {**every, "examples": every["examples"][:2]}
    assert (few["count"], few["session_count"], len(every["examples"])) == (8, 8, 8)


def test_reasons_without_a_price_stand_in_the_order_in_which_they_came():
    item = waste.Item(waste_context.CHANGED)
    for session, time, reason in (("a", 200, "tools"), ("b", 100, "system")):
        item.add(Finding(waste_context.CHANGED, session, time, reason=reason))
    assert list(item.by_reason()) == ["system", "tools"]


def test_without_history_it_says_so(box):
    assert "No Claude Code history" in box.run("waste").stdout
    assert box.json("waste")["items"] == []


@pytest.mark.parametrize(("language", "columns"), [("en", 100), ("ko", 100), ("en", 60)])
def test_what_the_user_sees(box, snapshot, language, columns):
    session = Session(box, cwd="/home/dev/shop", start=NOW - 6 * 3600, context=260_000).prompt("go")
    turns(read(session, 20_000), 8).bash(**NO_PYTHON).bash(**NO_PYTHON).wait(7200).lose_cache().say()
    session.model = SONNET
    session.lose_cache().say().save()
    box.configure(f'language = "{language}"\n')
    snapshot.assert_match(box.run("waste", env={"COLUMNS": columns}).stdout, "waste.txt")


def test_real_history_reconciles(box):
    box.load_history(shared("data/history"))
    found = box.json("waste", "--all", "--top", "1000")
    figures = [item["amount_usd"] for item in found["items"]]
    assert figures == sorted(figures, reverse=True)
    assert 0 < found["waste_usd"] < found["cost_usd"] == box.json("report", "--all")["cost_usd"]
    assert sum(figures) == pytest.approx(found["waste_usd"])
    assert sum(usd for day in found["days"].values() for usd in day.values()) == pytest.approx(found["waste_usd"])
    for item in found["items"]:
        assert item["remedy"] and item["estimated"]
        assert sum(example["amount_usd"] for example in item["examples"]) == pytest.approx(item["amount_usd"])


def analyse(build, window=None):
    """The waste and the spending of a session, in a home of its own."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAUDE_CONFIG_DIR", folder)
        patch.setenv("SPRAG_HOME", f"{folder}/sprag")
        build(type("Place", (), {"config": Path(folder), "project": "/home/dev/shop"})).save()
        db = database.connect()
        index.update(db, None)
        window, listed = window or Window(), prices.Prices()
        result = waste.find(db, listed, window, NOW), Usage(db, listed, window).total.priced_usd
        db.close()
        return result


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["say", "pause", "miss", "read", "compact"]), max_size=12))
def test_the_waste_equals_what_the_same_session_would_have_saved_without_it(steps):
    """Causes overlap here, as when a rebuild writes an oversized result again. A double count would overshoot."""

    def play(place, wasteful):
        session = start(place, start=NOW - 86400, context=30_000).say()
        for step in steps:
            if step == "read":
                turns(read(session, 9_000 if wasteful else 2_000), 5)
            elif step == "compact":
                session.compact().say()
            else:
                session.wait(4000 * (step == "pause"))
                (session.lose_cache() if wasteful and step != "say" else session).say()
        return session

    found, spent = analyse(lambda place: play(place, wasteful=True))
    none, thrifty = analyse(lambda place: play(place, wasteful=False))
    assert none.usd == 0
    assert found.usd == pytest.approx(spent - thrifty, abs=1e-9)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.sampled_from(["read", "fail"]), st.booleans(), st.booleans()), min_size=1, max_size=14),
    st.integers(0, 30),
)
def test_no_turn_gives_more_than_it_cost_however_the_causes_pile_up(steps, moment):
    def play(place):
        session = start(place, start=NOW - 3600, context=400_000).bash(**NO_PYTHON)
        for step, loses_cache, switches in steps:
            session.model = SONNET if switches else OPUS
            if loses_cache:
                session.lose_cache()
            read(session, 20_000) if step == "read" else session.bash(**NO_PYTHON, output=90_000)
        return turns(session, 5)

    found, spent = analyse(play, Window(0, NOW - 3600 + 3 + moment))
    assert 0 <= found.usd <= spent - 400_000 * PREMIUM + 1e-9  # the first write is nobody's waste
    assert sum(usd for day in found.by_day.values() for usd in day.values()) == pytest.approx(found.usd)

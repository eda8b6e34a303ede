"""The replay's sums, against bills worked out another way: by writing the history that the plan describes."""

import shutil
from contextlib import closing

import pytest

from sprag.clock import HOUR
from sprag.pricing.prices import Prices
from sprag.pricing.totals import Usage
from sprag.store import database, index
from sprag.store.queries import Window
from sprag.tune import replay, threads
from sprag.tune.guesses import CAUTIOUS, TYPICAL
from sprag.tune.replay import Plan
from tests.support.sandbox import NOW
from tests.support.transcripts import Session
from tests.tune.histories import cold_session, on_five_minutes, work

# A new context of 10k above the start-up prompt, all of it written, and nothing else to pay.
BARE = TYPICAL._replace(kept=10_000, summary=0, reread=0, reread_calls=0, start_cached=0, survives=1)


def recorded(box, *sessions):
    """The threads and the bill of a history that holds only these sessions."""
    for folder in (box.state, box.config / "projects"):
        shutil.rmtree(folder, ignore_errors=True)
    for session in sessions:
        session.save()
    with closing(database.connect()) as db:
        index.update(db)
        return threads.load(db, Prices(), Window()), Usage(db, Prices(), Window()).total.priced_usd


def paused(box, pause, *, misses, context=50_000):
    session = Session(box, start=NOW - 9 * HOUR, context=context)
    for _ in range(4):
        work(session.prompt("Next"), 3).say().wait(pause)
        if misses:
            session.lose_cache()
    return session


def test_no_change_saves_nothing(box):
    history, _ = recorded(box, cold_session(box))
    assert replay.run(history, Plan(main_ttl="1h", compact_at=900_000), CAUTIOUS).usd == 0


def test_each_lifetime_comes_to_the_bill_of_the_other(box):
    hour, hour_bill = recorded(box, paused(box, 900, misses=False))
    short, short_bill = recorded(box, on_five_minutes(paused(box, 900, misses=True)))
    shorter, longer = replay.run(hour, Plan(main_ttl="5m"), BARE), replay.run(short, Plan(main_ttl="1h"), BARE)
    assert (shorter.usd, shorter.rebuilds) == (pytest.approx(hour_bill - short_bill), 3)
    assert (longer.usd, longer.rebuilds) == (pytest.approx(short_bill - hour_bill), -3)
    assert replay.run(hour, Plan(subagent_ttl="5m"), BARE).usd == 0


def test_an_hour_does_not_outlast_a_longer_pause(box):
    history, _ = recorded(box, on_five_minutes(paused(box, 2 * HOUR, misses=True)))
    outcome = replay.run(history, Plan(main_ttl="1h"), BARE)
    assert outcome.usd < 0 and outcome.rebuilds == 0


def test_a_trim_comes_to_the_bill_of_a_smaller_start(box):
    history, bill = recorded(box, paused(box, 2 * HOUR, misses=True))
    _, smaller = recorded(box, paused(box, 2 * HOUR, misses=True, context=45_000))
    trim = Plan(trims=({(history[0].session, ""): 5000},))
    assert replay.run(history, trim, BARE).usd == pytest.approx(bill - smaller)


def test_a_fresh_start_comes_to_the_bill_of_two_sessions(box):
    def before():
        return work(Session(box, start=NOW - 9 * HOUR).prompt("Read"), 40).say(output=0)

    history, bill = recorded(box, work(before().wait(2 * HOUR).lose_cache().prompt("Go"), 5))
    _, split = recorded(box, before(), work(Session(box, "fresh", context=30_001).prompt("Go"), 5))
    outcome = replay.run(history, Plan(hold_from=100_000), BARE)
    assert (outcome.usd, outcome.holds) == (pytest.approx(bill - split), 1)


def test_a_compaction_comes_to_the_bill_of_one_and_back(box):
    def before():
        return work(Session(box, start=NOW - 9 * HOUR).prompt("Read"), 40)

    history, bill = recorded(box, work(before().bash("ls", ""), 10))
    limit = history[0].turns[0].later[39] - 1
    # The call at the limit becomes the request for the summary, and is made again on the new context.
    _, compacted = recorded(box, work(before().bash("ls", "", output=0).compact(30_001).bash("ls", ""), 10))
    outcome = replay.run(history, Plan(compact_at=limit), BARE)
    assert (outcome.usd, outcome.compactions) == (pytest.approx(bill - compacted), 1)
    after, _ = recorded(box, work(before().bash("ls", "", output=0).compact(30_001).bash("ls", ""), 10))
    assert replay.run(after, Plan(spared=(limit, limit + 1)), BARE).usd == pytest.approx(compacted - bill)


def test_a_hold_knows_only_the_pause_and_pays_if_the_cache_was_still_there(box):
    session = work(Session(box, start=NOW - 9 * HOUR).prompt("Read"), 40).say()
    history, _ = recorded(box, session.wait(2 * HOUR).prompt("One more thing").say())
    outcome = replay.run(history, Plan(hold_from=100_000), BARE)
    assert outcome.holds == 1 and outcome.usd < 0


def test_the_low_end_takes_half_of_the_fresh_starts(box):
    history, _ = recorded(box, cold_session(box))
    plan = Plan(hold_from=100_000)
    assert replay.cautious(history, plan).usd == pytest.approx(replay.run(history, plan, CAUTIOUS).usd / 2)
    assert 0 < replay.run(history, plan, CAUTIOUS).usd < replay.typical(history, plan).usd


@pytest.mark.parametrize(("version", "compacts"), [("2.1.200", True), ("2.1.358", False)])
def test_idle_compaction_is_added_only_to_sessions_from_before_it(box, version, compacts):
    session = cold_session(box, context=250_000)
    for record in session.records:
        record["version"] = version
    history, _ = recorded(box, session)
    assert (replay.typical(history, Plan(idle_compaction=True)).usd > 0) == compacts

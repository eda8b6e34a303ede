import random
import time
from collections import Counter
from contextlib import closing

import pytest

from sprag import clock
from sprag.store import database, derived, index, queries, recovery, spent
from sprag.store.queries import Window
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

HOUR = 3600
START = NOW - 5 * clock.DAY
ZONES = ("UTC", "Asia/Seoul", "Asia/Kathmandu", "America/Los_Angeles")
COUNTS = ("input", "output", "cache_read", "cache_write_5m", "cache_write_1h", "responses", "unfinished")


def work_for_days(session, rng):
    for _ in range(12):
        session.model = rng.choice(["claude-opus-5-6", "claude-haiku-4-5"])
        session.wait(rng.uniform(0, 5 * HOUR)).prompt("go " * rng.randint(1, 9000))
        session.say("word " * 50, output=rng.randint(1, 99), stop_reason=rng.choice(["end_turn", None]))
    return session.save()


@pytest.fixture
def sessions(box):
    rng = random.Random(1)
    starts = (START + 9 * HOUR * number for number in range(6))
    return [
        work_for_days(Session(box, start=start, cwd=box.home / "ab"[at % 2]), rng) for at, start in enumerate(starts)
    ]


@pytest.fixture
def db(sessions):
    with closing(database.connect()) as opened:
        index.update(opened)
        spent.by_day(opened, Window(), [])
        yield opened


def added_up(rows, thresholds):
    sums = Counter()
    for row in rows:
        band = sum(row["context"] > threshold for threshold in thresholds)
        for name in COUNTS:
            sums[clock.local_day(row["time"]), row["time"] // clock.DAY, row["model"], band, name] += row[name]
    return sums


def assert_sums_are_the_responses(db, window=None, thresholds=()):
    window = window or Window()
    places = dict(db.execute("SELECT id, project FROM session"))
    responses = [
        row
        for (session,) in db.execute("SELECT DISTINCT session FROM response").fetchall()
        if window.projects is None or places[session] in window.projects
        for row in queries.responses_of(db, session)
        if window.since <= row["time"] < window.until
    ]
    assert responses
    assert added_up(spent.by_day(db, window, thresholds), thresholds) == added_up(responses, thresholds)


@pytest.mark.parametrize("seed", range(5))
def test_any_window_zone_and_price_bands_give_the_sums_of_the_responses(db, monkeypatch, seed):
    rng, projects = random.Random(seed), queries.projects(db)
    times = [row[0] for row in db.execute("SELECT time FROM response ORDER BY time")]
    for _ in range(20):
        monkeypatch.setenv("TZ", rng.choice(ZONES))
        time.tzset()
        window = Window(rng.choice([0, *times[:20]]), rng.choice(times[-20:]), rng.choice([None, projects[:1]]))
        assert_sums_are_the_responses(db, window, rng.choice([[], [40_000], [30_000, 50_000]]))


def test_the_responses_of_a_session_that_has_not_changed_are_not_read_again(db):
    before = added_up(spent.by_day(db, Window(), []), [])
    db.execute("UPDATE response SET output = 0")
    assert added_up(spent.by_day(db, Window(), []), []) == before


def test_a_new_version_of_sprag_adds_them_up_again(db, monkeypatch):
    db.execute("UPDATE response SET output = 0")
    monkeypatch.setattr(derived, "_code_digest", lambda: 0)
    assert_sums_are_the_responses(db)


def test_a_session_that_grows_is_added_up_again(db, sessions):
    work_for_days(sessions[0], random.Random(2))
    index.update(db)
    assert_sums_are_the_responses(db)


def test_a_locked_store_still_gives_the_sums(db, sessions):
    work_for_days(sessions[0], random.Random(2))
    index.update(db)
    with closing(database.connect()) as other, database.transaction(other):
        assert_sums_are_the_responses(db)
    assert not db.in_transaction


def test_responses_whose_session_row_is_lost_still_count(db, sessions):
    db.execute("DELETE FROM session WHERE id = ?", (sessions[0].id,))
    assert_sums_are_the_responses(db)


def test_forgetting_leaves_no_sums(box, db):
    box.run("forget", "--project", box.home / "a")
    assert not db.execute("SELECT 1 FROM spent").fetchone()
    assert_sums_are_the_responses(db)


def test_a_rescue_takes_no_sums_as_some_may_be_lost(db):
    db.execute("DELETE FROM spent WHERE rowid % 2")
    with closing(rescued_after_losing(db, "offer")) as rebuilt:
        assert_sums_are_the_responses(rebuilt)


def test_a_rescued_session_still_spans_the_responses_that_its_transcript_has_lost(db, sessions):
    path = sessions[0].path
    path.write_text("".join(path.read_text().splitlines(keepends=True)[-2:]))
    with closing(rescued_after_losing(db, "session")) as rebuilt:
        index.update(rebuilt)
        assert_sums_are_the_responses(rebuilt, Window(START, START + 8 * HOUR))


def rescued_after_losing(db, table):
    (root_page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    db.close()
    with open(database.path(), "r+b") as file:
        file.seek(8192 * (root_page - 1))
        file.write(b"\xff" * 8192)
    assert recovery.rebuild()
    return database.connect()

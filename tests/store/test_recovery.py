import random
import sqlite3
from contextlib import closing

import pytest

from tests.support.history import busy_session

PAGE = 8192


@pytest.fixture
def store(box):
    for number in range(30):
        busy_session(box, random.Random(number), name=number).save()
    box.clean = box.json("report", "--all")
    return box.state / "history.db"


@pytest.mark.parametrize("damage", ["not a database", "cut short", "pages overwritten"])
def test_a_damaged_store_is_set_aside_and_rebuilt(box, store, damage):
    data = store.read_bytes()
    half = len(data) // PAGE // 2 * PAGE
    broken = {
        "not a database": b"garbage " * 1000,
        "cut short": data[:half],
        "pages overwritten": data[:half] + b"\xff" * (len(data) - half),
    }[damage]
    store.write_bytes(broken)
    assert "was damaged" in box.run("report", "--all").stderr
    assert box.json("report", "--all") == box.clean
    assert [path.read_bytes() for path in box.state.glob("history.damaged-*.db")] == [broken]


def test_history_whose_transcripts_are_gone_is_rescued_around_a_broken_page(box, store):
    delete_transcripts(box)
    data = bytearray(store.read_bytes())
    page = data.index(b"turnclaude-opus-5-6", len(data) // 3) // PAGE * PAGE  # one that holds responses
    on_page = data[page : page + PAGE].count(b"claude-")
    data[page : page + PAGE] = b"\xff" * PAGE
    store.write_bytes(data)
    report = box.json("report", "--all")
    assert report["requests"] == box.clean["requests"]
    assert box.clean["responses"] - 2 * on_page < report["responses"] < box.clean["responses"]


def test_a_newer_store_is_refused_untouched(box, store):
    db = sqlite3.connect(store)
    db.execute("PRAGMA user_version = 999")
    db.close()
    before = store.read_bytes()
    assert "newer Sprag" in box.run("report", code=1).stderr
    assert store.read_bytes() == before
    assert not list(box.state.glob("history.damaged-*"))


def delete_transcripts(box):
    for transcript in box.config.glob("projects/**/*.jsonl"):
        transcript.unlink()


def test_a_store_that_was_cut_short_gives_up_what_is_left(box, store):
    delete_transcripts(box)
    store.write_bytes(store.read_bytes()[: -2 * PAGE])
    box.run("scan")
    assert box.json("report", "--all")["responses"] > box.clean["responses"] / 2


def test_dismissals_survive_a_rebuild_while_another_process_has_the_store_open(box, store):
    delete_transcripts(box)
    with closing(sqlite3.connect(store, isolation_level=None)) as other:
        other.execute("INSERT INTO candidate VALUES ('a cause', 7, 1)")
        other.execute("DROP TABLE mark")
        assert "was damaged" in box.run("scan").stderr
        assert box.json("report", "--all") == box.clean
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("SELECT number, dismissed FROM candidate WHERE name = 'a cause'").fetchall() == [(7, 1)]
    assert box.json("report", "--all") == box.clean


def test_a_rescue_that_was_killed_is_taken_up_again(box, store):
    delete_transcripts(box)
    store.rename(box.state / "history.rescuing.db")
    assert box.json("report", "--all") == box.clean
    assert len(list(box.state.glob("history.damaged-*.db"))) == 1


def test_text_that_is_no_longer_utf8_is_damage_too(box, store):
    store.write_bytes(store.read_bytes().replace(b"claude-opus-5-6", b"claude-opus-5-\xff"))
    assert box.json("report", "--all") == box.clean

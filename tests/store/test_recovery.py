import random
import sqlite3

import pytest

from tests.support.history import busy_session

PAGE = 4096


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
    for transcript in box.config.glob("projects/**/*.jsonl"):
        transcript.unlink()
    data = bytearray(store.read_bytes())
    page = data.index(b"claude-opus-5-6", len(data) // 3) // PAGE * PAGE
    data[page : page + PAGE] = b"\xff" * PAGE
    store.write_bytes(data)
    report = box.json("report", "--all")
    assert report["requests"] == box.clean["requests"]
    assert box.clean["responses"] - 30 < report["responses"] < box.clean["responses"]


def test_a_newer_store_is_refused_untouched(box, store):
    db = sqlite3.connect(store)
    db.execute("PRAGMA user_version = 999")
    db.close()
    before = store.read_bytes()
    assert "newer Sprag" in box.run("report", code=1).stderr
    assert store.read_bytes() == before
    assert not list(box.state.glob("history.damaged-*"))

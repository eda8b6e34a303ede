import json
import os
import random
from contextlib import closing
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sprag.store import database, forgetting, index, outline, queries, recovery
from sprag.terminal import history
from tests.support import shared
from tests.support.history import busy_session, dump, indexed
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

SPENDING = (
    "SELECT * FROM response",
    "SELECT id, session, time, kind, prompt_chars FROM episode",
    "SELECT id, project, cwd, started FROM session",
)


@pytest.fixture
def user(monkeypatch):
    """One for whom any unread byte is worth an outline."""
    monkeypatch.setattr(outline, "WORTH_FROM", 1)
    warnings = []
    return SimpleNamespace(warn=warnings.append, warnings=warnings)


def spending(db):
    return [queries.skipped_lines(db), *(sorted(map(repr, map(tuple, db.execute(sql)))) for sql in SPENDING)]


def count(db, table):
    return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_two_stages_agree_with_one_pass_on_a_real_history(box, user, monkeypatch):
    box.load_history(shared("data", "history"))
    monkeypatch.setattr(index, "WORKERS_FROM", 0)
    once, first_stage = indexed(), history.open_store(user, details=False)
    assert spending(first_stage) == spending(once)
    assert count(first_stage, "call") == count(database.connect(), "response") == 0
    first_stage.close()
    assert dump(history.open_store(user)) == dump(once)
    assert not user.warnings
    assert not list(box.state.glob("history.db-totals*"))


@settings(max_examples=30)
@given(seed=st.integers(0, 10**6), cuts=st.lists(st.floats(0, 1), max_size=8))
def test_an_outline_goes_on_from_wherever_a_full_reading_stopped(box, seed, cuts):
    session = busy_session(box, random.Random(seed)).save()
    data, once, db = session.data(), indexed(), database.in_memory()
    for number, cut in enumerate([*sorted(int(share * len(data)) for share in cuts), len(data)]):
        session.path.write_bytes(data[:cut])
        index.update(db, details=number == 0)
    assert spending(db) == spending(once)


@pytest.mark.parametrize("sidechain", [False, True])
@pytest.mark.parametrize("damage", ["none", "cut", "run together", "no newline"])
def test_a_result_that_is_not_decoded_still_parts_responses_and_counts_when_damaged(box, user, damage, sidechain):
    session = Session(box).prompt("go").bash("ls", message_id="gen-1").say(message_id="gen-1").save()
    lines = [json.dumps(record, separators=(",", ":")) for record in session.records]
    result = {"role": "user", "content": [{"tool_use_id": "toolu_1", "type": "tool_result", "content": "ok"}]}
    record = {"parentUuid": None, "isSidechain": sidechain, "type": "user", "message": result, "uuid": "u"}
    whole = json.dumps(record, separators=(",", ":"))
    damaged = {"cut": whole[:-20], "run together": whole[:-20] + whole, "no newline": whole + '{"type":"summary"}'}
    lines[2] = damaged.get(damage, whole)
    session.path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    db = history.open_store(user, details=False)
    assert spending(db) == spending(indexed())
    assert queries.skipped_lines(db)["damaged"] == (damage != "none")
    assert count(db, "response") == (2 if damage == "none" and not sidechain else 1)


@pytest.mark.parametrize("damage", ["none", "cut", "run together", "no newline"])
def test_a_relayed_result_and_a_tick_count_as_they_would_if_decoded(box, user, damage):
    def progress(data, **rest):
        record = {"parentUuid": None, "cwd": "/shop", "type": "progress", "data": data, "toolUseID": "t", **rest}
        return json.dumps({**record, "timestamp": "2026-12-25T11:00:00Z"}, separators=(",", ":"))

    def relayed(kind, message):
        return progress({"message": {"type": kind, "message": message}, "type": "agent_progress", "agentId": "a1"})

    def answer(tokens):
        return relayed("assistant", {"id": "gen-1", "model": "m", "content": [], "usage": {"input_tokens": tokens}})

    result = relayed("user", {"role": "user", "content": [{"tool_use_id": "toolu_1", "type": "tool_result"}]})
    ticks = [progress({"type": "hook_progress"}), progress({"type": "bash_progress", "output": "{"})]
    damaged = [
        {"cut": whole[:-20], "run together": whole[:-20] + whole, "no newline": whole + '{"type":"a"}'}.get(
            damage, whole
        )
        for whole in (result, *ticks)
    ]
    Session(box).save().path.write_text("\n".join([answer(5), *damaged, answer(9), ""]), encoding="utf-8")
    db = history.open_store(user, details=False)
    assert spending(db) == spending(indexed())
    assert (queries.skipped_lines(db)["damaged"], count(db, "response")) == ((0, 2) if damage == "none" else (3, 1))


def test_an_outline_has_the_history_whose_transcripts_are_gone_and_no_new_text(box, user):
    old = Session(box, "old").prompt("one").say().save()
    history.open_store(user)
    old.path.unlink()
    Session(box, "new").prompt("quince").bash("make quince", "no quince", exit_code=2).say().save()
    assert count(history.open_store(user, details=False), "episode") == 2
    assert not any(b"quince" in path.read_bytes() for path in box.state.glob("history.db*"))


def test_the_cost_of_a_transcript_deleted_between_the_stages_is_kept_and_the_gap_is_told(box, user):
    session = Session(box).prompt("hello").bash("ls").say().save()
    counted = spending(history.open_store(user, details=False))
    session.path.unlink()
    assert spending(history.open_store(user)) == counted
    assert "Its cost is kept" in user.warnings[0]
    session.save()
    assert dump(history.open_store(user)) == dump(indexed())


def test_a_session_that_went_on_and_was_deleted_between_the_stages_ends_with_its_last_response(box, user):
    session = Session(box).prompt("hello").say().save()
    history.open_store(user)
    session.prompt("more").say().save()
    history.open_store(user, details=False).close()
    session.path.unlink()
    ends = "SELECT (SELECT max(time) FROM response), ended, (SELECT count(*) FROM response) FROM session"
    last, ended, responses = history.open_store(user).execute(ends).fetchone()
    assert (ended, responses) == (last, 2)


def test_a_report_reads_the_details_once_its_outline_is_a_day_old(box, user):
    Session(box).prompt("hello").bash("ls").say().save()
    database.connect().close()
    os.utime(database.path(), (1, 1))
    for calls in (0, 0, 1):
        if calls:
            os.utime(database.path(), (1, 1))
        with closing(history.open_store(user, details=False)) as db:
            assert count(db, "call") == calls


def test_what_was_forgotten_stays_out_of_an_outline(box, user):
    Session(box).prompt("hello").say().save()
    forgetting.forget(database.connect(), None, NOW + 10**6)
    assert count(history.open_store(user, details=False), "response") == 0


def test_an_outline_goes_with_a_deleted_store(box, user):
    old = Session(box, "old").prompt("one").say().save()
    history.open_store(user, details=False).close()
    old.path.unlink()
    (box.state / "history.db").unlink()
    assert count(history.open_store(user), "response") == 0


def test_a_damaged_outline_is_dropped_and_the_store_is_left_alone(box):
    Session(box).prompt("hello").say().save()
    before = box.json("report")
    (box.state / "history.db-totals").write_bytes(b"garbage" * 1000)
    assert box.json("report") == before
    assert not recovery.set_aside_copies()
    assert not list(box.state.glob("history.db-totals*"))

import json
import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sprag.store import database, extract, folding, index, queries, write
from sprag.transcript import discovery, reader
from tests.support import shared
from tests.support.history import busy_session, dump, indexed
from tests.support.sandbox import NOW
from tests.support.transcripts import Session


def column(db, sql):
    return [row[0] for row in db.execute(sql)]


@settings(max_examples=40)
@given(seed=st.integers(0, 10**6), cuts=st.lists(st.floats(0, 1), max_size=12))
def test_indexing_in_any_number_of_appends_equals_indexing_once(box, seed, cuts):
    session = busy_session(box, random.Random(seed)).save()
    data = session.data()
    once = dump(indexed())
    db = database.in_memory()
    for cut in [*sorted(int(share * len(data)) for share in cuts), len(data)]:
        session.path.write_bytes(data[:cut])
        index.update(db)
    assert dump(db) == once
    assert not any(queries.skipped_lines(db).values())


def launch(session):
    session.time = NOW - 60
    session.result("Launched.", toolUseResult={"status": "async_launched", "agentId": "a1"}).save()


def report(session):
    session.time = NOW - 120
    session.prompt("<task-notification><task-id>a1</task-id><status>completed</status></task-notification>").save()


@pytest.mark.parametrize("scan_between", [True, False])
@pytest.mark.parametrize(("first", "second"), [(launch, report), (report, launch)])
def test_a_report_that_is_stamped_before_its_launch_still_ends_the_run(box, first, second, scan_between):
    session = Session(box).prompt("go").call("Agent", {"subagent_type": "Explore", "prompt": "Look."}, None)
    db = database.in_memory()
    first(session)
    if scan_between:
        index.update(db)
    second(session)
    index.update(db)
    assert column(db, "SELECT status FROM run") == ["completed"]


def test_indexing_again_from_the_start_changes_nothing(box):
    busy_session(box, random.Random(1)).save()
    db = indexed()
    before = dump(db)
    db.execute("DELETE FROM file")
    index.update(db)
    assert dump(db) == before


def test_both_decoders_and_the_workers_give_the_same_rows(box, monkeypatch):
    box.load_history(shared("data", "history"))
    monkeypatch.setattr(index, "WORKERS_FROM", 0)
    plain = database.in_memory()
    tasks = [(*found, "") for found in sorted(discovery.everything(), key=lambda found: (found[2], found[0]))]
    write.write(plain, extract.extract(tasks, fast=False))
    folding.fold(plain)
    assert extract.best_decoder() is not None
    assert dump(indexed()) == dump(plain)


def test_history_outlives_the_transcripts(box):
    session = Session(box).prompt("hello").say().save()
    before = box.json("report")
    session.path.unlink()
    assert box.json("report") == before
    assert before["requests"] == 1


@pytest.mark.parametrize("responses", [1, 2, 5], ids=["shortened", "same length", "longer"])
def test_a_replaced_file_is_read_from_its_start(box, responses):
    old = Session(box, "a").prompt("one").say().say().save()
    db = indexed()
    new = Session(box, "b").prompt("two")
    for _ in range(responses):
        new.say()
    old.path.write_bytes(new.data())
    os.utime(old.path, (NOW, NOW))
    index.update(db)
    assert column(db, "SELECT count(*) FROM response") == [2 + responses]


@pytest.mark.parametrize("message_id", ["chatcmpl-1", "msg_01RelayUsesThisEveryTime00"])
def test_a_relay_that_reuses_one_id_loses_no_response(box, message_id):
    for name, context in (("a", 1000), ("b", 2000)):
        session = Session(box, name, context=context)
        for _ in range(2):
            session.prompt("go").bash("ls", message_id=message_id).say(message_id=message_id)
        session.save()
    assert column(indexed(), "SELECT sum(output) FROM response") == [800]


def test_a_gateway_that_sends_its_counts_last_is_counted_once(box):
    session = Session(box).prompt("go")
    session.bash("ls", message_id="gen-1", usage={"input_tokens": 0, "output_tokens": 0})
    session.say(message_id="gen-1", usage={"input_tokens": 900, "output_tokens": 40}).save()
    assert [tuple(row) for row in indexed().execute("SELECT input, output FROM response")] == [(900, 40)]


def test_a_relays_answer_to_a_hooks_feedback_is_a_new_response(box):
    session = Session(box).prompt("go").say(message_id="gen-1")
    session.prompt("Stop hook feedback: run the tests", isMeta=True).say(message_id="gen-1").save()
    assert column(indexed(), "SELECT sum(output) FROM response") == [200]


def test_a_replay_with_other_counts_is_dropped_and_the_side_questions_own_answer_is_kept(box):
    session = Session(box).prompt("hello").say().save()
    aside = Session(box, "aside")
    aside.id, aside.agent_id = session.id, "aside_question-1"
    aside.path = session.folder / session.id / "subagents" / "agent-aside_question-1.jsonl"
    aside.say(message_id=session.records[1]["message"]["id"], usage={"input_tokens": 50_000, "output_tokens": 100})
    aside.prompt("by the way").say(output=7).save()
    assert column(indexed(), "SELECT output FROM response ORDER BY 1") == [7, 100]


def test_a_replay_is_dropped_when_its_side_question_was_indexed_first(box):
    session = Session(box).prompt("hello").say()
    aside = Session(box, "aside")
    aside.id, aside.agent_id = session.id, "aside_question-1"
    aside.path = session.folder / session.id / "subagents" / "agent-aside_question-1.jsonl"
    aside.say(message_id=session.records[1]["message"]["id"], usage={"input_tokens": 50_000, "output_tokens": 100})
    aside.prompt("by the way").say(output=7).save()
    db = indexed()
    session.save()
    index.update(db)
    assert column(db, "SELECT output FROM response ORDER BY 1") == [7, 100]


def test_the_main_thread_owns_a_response_that_a_side_question_replays(box):
    session = Session(box).prompt("hello").say().save()
    replay = {**session.records[1], "isSidechain": True, "requestId": "req_other", "uuid": "other"}
    aside = session.folder / session.id / "subagents" / "agent-aside_question-1.jsonl"
    aside.parent.mkdir(parents=True)
    aside.write_text(json.dumps(replay) + "\n", encoding="utf-8")
    os.utime(aside, (1, 1))  # read first
    assert column(indexed(), "SELECT agent FROM response") == [""]


def test_a_command_that_the_host_answered_takes_no_later_response(box):
    session = Session(box).prompt("hello").say().prompt("<command-name>/model</command-name>")
    session.prompt("<local-command-stdout>Set</local-command-stdout>")
    session.prompt("<task-notification><task-id>b1</task-id></task-notification>").say().save()
    assert column(indexed(), "SELECT prompt FROM episode") == ["hello"]


def test_a_goal_is_a_request_although_the_host_answers_it_first(box):
    session = Session(box).prompt("<command-name>/goal</command-name><command-args>ship it</command-args>")
    session.prompt("<local-command-stdout>Goal set: ship it</local-command-stdout>").say().save()
    assert column(indexed(), "SELECT prompt FROM episode") == ["/goal ship it"]


def test_a_prompt_typed_mid_turn_is_a_request(box):
    queued = {"type": "queued_command", "prompt": "and the docs", "commandMode": "prompt"}
    Session(box).prompt("fix it").bash("ls").record("attachment", attachment=queued).say().save()
    assert column(indexed(), "SELECT kind || ' ' || prompt FROM episode") == ["typed fix it", "queued and the docs"]


def test_line_separators_and_half_an_emoji_survive(box):
    session = (
        Session(box).prompt("a\u2028b\x85c").say().prompt("half \ud83d").bash("echo \ud83d", "\ud83d", exit_code=1)
    )
    session.path.parent.mkdir(parents=True)
    session.path.write_bytes(session.data().replace(b"\\u2028", "\u2028".encode()).replace(b"\\u0085", "\x85".encode()))
    assert column(indexed(), "SELECT prompt FROM episode") == ["a\u2028b\x85c", "half ?"]


def test_huge_and_deeply_nested_lines_are_skipped_and_counted(box):
    session = Session(box).prompt("hello").say().save()
    huge = b'{"type":"user","x":"' + b"x" * reader.MAX_LINE + b'"}\n'
    nested = b'{"type":"user","message":{"content":' + b"[" * 200_000 + b"]" * 200_000 + b"}}\n"
    session.path.write_bytes(huge + nested + session.data())
    report = box.json("report")
    assert report["responses"] == 1
    assert report["skipped_lines"] == {"damaged": 1, "unfinished": 0, "huge": 1, "unknown": 0}


def test_a_bom_and_a_missing_last_newline_lose_nothing(box):
    session = Session(box).prompt("hello").say().save()
    session.path.write_bytes(b"\xef\xbb\xbf" + session.data().rstrip())
    assert column(indexed(), "SELECT count(*) FROM episode") == [1]


def test_a_secret_named_once_is_masked_where_it_recurs_bare_in_a_later_append(box):
    session = Session(box).prompt("go").bash("export DB_PASSWORD=plum7harbor").save()
    db = indexed()
    session.bash("login plum7harbor", "rejected: plum7harbor", exit_code=1).save()
    index.update(db)
    assert "plum7harbor" not in "".join(db.iterdump())
    assert column(db, "SELECT error FROM call WHERE error IS NOT NULL") == ["Exit code 1\nrejected: ***"]


def test_the_store_is_owner_only(box):
    box.run("scan")
    assert [path.stat().st_mode & 0o077 for path in (box.state, box.state / "history.db")] == [0, 0]


@pytest.mark.parametrize(("details", "kept"), [(True, 3), (False, 2)])
def test_a_scan_that_is_cut_short_keeps_whole_commits_and_goes_on_from_them(box, monkeypatch, details, kept):
    sessions = [Session(box, name).prompt("hello").bash("ls").say().save() for name in "abcde"]
    monkeypatch.setattr(index, "_SMALLEST_BATCH", 1)
    monkeypatch.setattr(index, "_OUTLINE_COMMIT_BYTES", 1.5 * len(sessions[0].data()))
    whole, db = database.in_memory(), database.in_memory()
    index.update(whole, details=details)

    def interrupt(done, total):
        assert not (details and db.in_transaction)  # hooks would wait while the next batch is read
        if column(db, "SELECT count(*) FROM file") == [3]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index.update(db, interrupt, details=details)
    assert column(db, "SELECT count(*) FROM file UNION ALL SELECT count(*) FROM episode") == [kept, kept]
    assert index.update(db, details=details).files == 5 - kept
    assert dump(db) == dump(whole)

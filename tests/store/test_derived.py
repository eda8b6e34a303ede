import json
from contextlib import closing

import pytest

from sprag.app import cli
from sprag.store import database, derived, index, jobs, workers
from sprag.store.queries import Window
from tests.routing import histories
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

START = NOW - 3600


@pytest.fixture
def thread(box):
    begun = Session(box, start=START).prompt("Run the tests").bash("pytest").say()
    begun.save()
    return begun


@pytest.fixture
def db(thread):
    with closing(database.connect()) as opened:
        index.update(opened)
        yield opened


@pytest.fixture
def replies(monkeypatch):
    """Sends even the least work to workers, and lists what they answer."""
    answers, ask = [], workers._Pool.ask
    monkeypatch.setattr(jobs, "LONG_FROM", 1)
    monkeypatch.setattr(jobs, "_BATCH_COST", 1)
    monkeypatch.setattr(jobs, "watchers", set())
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(workers._Pool, "ask", lambda *request: answers.append(ask(*request)) or answers[-1])
    return answers


def keep(db, value, depends_on=None, window=None, session=None):
    (first,) = db.execute("SELECT id FROM session ORDER BY started").fetchone()
    make = value if callable(value) else lambda db: value
    (found,) = derived.kept(
        db, [derived.Wanted(first if session is None else session, "test", make, depends_on)], window
    )
    return found


def test_a_value_is_made_again_only_when_its_own_session_grows(box, thread, db):
    assert keep(db, "first") == "first"
    Session(box, start=NOW - 60).prompt("Other work").say().save()
    index.update(db)
    assert keep(db, "second") == "first"
    thread.prompt("And now?").save()
    index.update(db)
    assert keep(db, "third") == "third"


def test_a_result_that_comes_after_its_call_was_indexed_makes_it_again(thread, db):
    path = thread.bash("pytest", "1 failed", exit_code=1).save().path
    *before, result = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(before))
    index.update(db)
    assert keep(db, "unanswered") == "unanswered"
    path.write_bytes(b"".join([*before, result]))
    index.update(db)
    assert keep(db, "failed") == "failed"


def test_a_better_copy_in_another_session_makes_it_again(box, thread, db):
    assert keep(db, "first") == "first"
    copy = Session(box, start=NOW - 60).prompt("Go on")
    answer = next(record for record in thread.records if record["type"] == "assistant")
    usage = {**answer["message"]["usage"], "output_tokens": 9999}
    copy.records.append({**answer, "sessionId": copy.id, "message": {**answer["message"], "usage": usage}})
    copy.save()
    index.update(db)
    assert keep(db, "second", session=thread.id) == "second"


def test_other_code_or_another_basis_makes_it_again(db, monkeypatch):
    assert [keep(db, "first", depends_on=1), keep(db, "second", depends_on=2)] == ["first", "second"]
    monkeypatch.setattr(derived, "_code_digest", lambda: 0)
    assert keep(db, "third", depends_on=2) == "third"


def test_a_window_counts_only_where_it_cuts_the_session(db):
    (last,) = db.execute("SELECT max(time) FROM response").fetchone()
    windows = (Window(), Window(START - 10, NOW), Window(last), Window(0, last))
    assert [keep(db, at, window=window) for at, window in enumerate(windows)] == [0, 0, 2, 3]


def test_a_value_whose_rows_changed_meanwhile_is_not_kept(db):
    def make_beside_a_writer(db):
        with closing(database.connect()) as other:
            other.execute("UPDATE session SET ended = ended + 1")
        return "stale"

    assert [keep(db, make_beside_a_writer), keep(db, "fresh")] == ["stale", "fresh"]


def test_a_value_that_is_dropped_while_others_are_read_is_made_again(db):
    wanted = [derived.Wanted("", name, lambda db, name=name: name) for name in ("first", "second")]
    assert list(derived.kept(db, wanted)) == ["first", "second"]
    values = derived.kept(db, wanted)
    assert next(values) == "first"
    derived.clear(db)
    assert next(values) == "second"


def test_work_that_was_cut_short_leaves_no_value(db):
    def interrupted(db):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        keep(db, interrupted)
    assert keep(db, "whole") == "whole"


def test_a_locked_store_still_gives_the_value(db):
    with closing(database.connect()) as other, database.transaction(other):
        assert keep(db, "value") == "value"
    assert not db.in_transaction


def test_forgetting_leaves_nothing(box, db):
    keep(db, "quoted text")
    keep(db, "quoted text", session="")
    box.run("forget", "--project", box.project)
    assert b"quoted text" not in b"".join(path.read_bytes() for path in box.state.glob("history.db*"))


@pytest.mark.parametrize("command", ["route-scan --all", "route-scan savings", "waste"])
def test_a_report_follows_new_work_and_new_prices(box, thread, command):
    histories.explore_runs(box)
    histories.lookup_stretches(box)
    before = box.json(*command.split())
    thread.prompt("Look around").delegate("Explore", "look", histories.read_files).say().save()
    box.configure("[prices]\ndiscount = 0.5\n")
    renewed = box.json(*command.split())
    with closing(database.connect()) as db:
        derived.clear(db)
    assert before != renewed == box.json(*command.split())


@pytest.mark.parametrize("command", ["route-scan --all", "route-scan savings", "waste", "tune", "ratchet candidates"])
def test_workers_give_what_one_process_gives(box, thread, command, replies, capsys):
    histories.explore_runs(box)
    histories.lookup_stretches(box)
    for start in (START - 9000, START - 5000):
        failing = (
            Session(box, start=start).prompt("Go").bash("python a.py", "bash: python: command not found", exit_code=127)
        )
        failing.bash("python3 a.py").say().save()
    alone = box.json(*command.split())
    with closing(database.connect()) as db:
        derived.clear(db)
        db.execute("DELETE FROM failure")
    assert cli.main([*command.split(), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == alone
    assert replies and all(reply.result() for reply in replies)


def test_the_page_is_the_same_when_a_worker_replays_the_levers(box, replies, monkeypatch):
    working = Session(box, context=400_000).prompt("Go")
    for number in range(60):
        working.bash(f"cat {number}.log")
    working.say().save()
    monkeypatch.chdir(box.project)
    box.run("report", "--html", "alone.html")
    assert cli.main(["report", "--html", "shared.html"]) == 0
    alone, shared = ((box.project / name).read_text(encoding="utf-8") for name in ("alone.html", "shared.html"))
    assert shared == alone and "T1: " in alone
    assert replies and all(reply.result() for reply in replies)

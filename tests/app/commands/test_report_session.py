import pytest

from sprag.clock import HOUR
from tests.support.sandbox import NOW
from tests.support.transcripts import Session


@pytest.fixture
def session(box):
    session = Session(box, start=NOW - 5 * HOUR, context=90_000).prompt("Fix the \x1b[2Jcart").say()
    session.wait(60).prompt("Review it")
    session.delegate("Explore", "Find the callers", lambda run: run.bash("grep -r cart").bash("ls")).say()
    session.wait(2 * HOUR).lose_cache().prompt("Now the tax").bash("pytest").say()
    return session.record("ai-title", aiTitle="Cart and \x1b[31mtax").save()


def test_the_parts_are_those_of_the_other_reports(box, session):
    Session(box, "another").prompt("other work").say().save()
    found = box.json("report", "--session", session.id[:6].upper())
    assert found["cost_usd"] == box.json("report", "--by", "session")["sessions"][session.id]["cost_usd"]
    assert sum(request["cost_usd"] for request in found["requests"]) == pytest.approx(found["cost_usd"])
    assert {each["prompt"]: each["responses"] for each in found["requests"]}["Review it"] == 5
    assert [(each["task"], each["responses"]) for each in found["subagents"]] == [("Explore: Find the callers", 3)]
    assert [(each["cause"], each["amount_usd"]) for each in found["rebuilds"]] == [
        (item["cause"], item["amount_usd"]) for item in box.json("waste")["items"]
    ]


def test_what_the_user_sees(box, session, snapshot):
    shown = box.run("report", "--session", env={"COLUMNS": 74}).stdout
    snapshot.assert_match(shown.replace(session.id[:8], "SESSION1"), "session.txt")


def test_refusals_name_the_cause(box, session):
    ids = [Session(box, name).prompt("hi").say().save().id for name in range(17)]
    shared = max((id[0] for id in ids), key=[id[0] for id in ids].count)
    assert "Give more of the id" in box.run("report", "--session", shared, code=1).stderr
    assert "no session's id begins with `%`" in box.run("report", "--session", "%", code=1).stderr
    assert "no period" in box.run("report", "--session", session.id, "--since", "today", code=2).stderr

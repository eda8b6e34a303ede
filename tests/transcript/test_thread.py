import json

import pytest

from sprag.transcript.events import Mark, Prompt, ToolCall
from sprag.transcript.thread import INSTRUCTIONS, SUMMARY, Thread
from tests.support.transcripts import Session


def chained(session):
    for parent, record in zip(session.records, session.records[1:]):
        record.setdefault("parentUuid", parent["uuid"])
    return session.save()


def requests(events):
    return [event.text for event in events if isinstance(event, Prompt)]


def stored(thread):
    list(thread)
    return json.loads(json.dumps(thread.saved()))


@pytest.mark.parametrize("in_two_readings", [False, True])
def test_records_that_are_written_again_come_once(box, in_two_readings):
    session = chained(Session(box).prompt("Hello").say().prompt("Fix it").edit("a.py").say())
    saved = stored(Thread(str(session.path))) if in_two_readings else None
    session.records += session.records[2:5]
    events = list(Thread(str(session.prompt("Next").save().path), saved))
    assert requests(events) == (["Next"] if saved else ["Hello", "Fix it", "Next"])
    assert sum(isinstance(event, ToolCall) for event in events) == (0 if saved else 1)


@pytest.mark.parametrize("in_two_readings", [False, True])
def test_what_was_rewound_is_left_out_even_if_it_had_been_read(box, in_two_readings):
    session = Session(box).prompt("Add paging").say()
    fork = session.records[-1]["uuid"]
    chained(session.prompt("Drop it").edit("a.py").say().prompt("And more").say())
    saved = stored(Thread(str(session.path))) if in_two_readings else None
    chained(session.prompt("Rename it", parentUuid=fork).say().prompt("Index it", parentUuid=fork).say())
    thread = Thread(str(session.path), saved)
    events = list(thread)
    assert requests(events) == ["Add paging", "Index it"] and not thread.resumed
    assert not any(isinstance(event, ToolCall) for event in events)


def test_skills_and_summaries_are_marks_in_their_place(box):
    session = Session(box).prompt("# Ship", isMeta=True).prompt("<local-command-caveat>", isMeta=True).say()
    session.prompt("It was long.", isCompactSummary=True).save()
    marks = [(event.kind, event.text) for event in Thread(str(session.path)) if isinstance(event, Mark)]
    assert marks == [(INSTRUCTIONS, "# Ship"), (SUMMARY, "It was long.")]


@pytest.mark.parametrize("last_bytes", [10, 1_500_000])
def test_a_long_file_is_read_from_its_latest_requests(box, last_bytes):
    session = Session(box)
    for number in range(20):
        session.prompt(str(number)).bash("ls", "x" * (last_bytes if number == 19 else 50_000))
    thread = Thread(str(session.save().path), most_bytes=1000)
    assert not thread.whole and requests(thread) == ["16", "17", "18", "19"]

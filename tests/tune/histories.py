"""Histories on which one lever clearly pays."""

from sprag.clock import DAY, HOUR
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

TERMINAL = {"CLAUDE_CODE_ENTRYPOINT": "cli", "CLAUDE_CODE_SESSION_ATTENDED": "1"}


def work(session, calls, tokens=3000):
    """Calls that each add about that many tokens."""
    for _ in range(calls):
        session.bash("make")
        session._grow(tokens)
    return session


def long_session(place, name=0, *, start=NOW - 5 * DAY, **options):
    """It grows to 340k, with enough pauses for the one-hour cache to be the right one."""
    session = Session(place, name, start=start, **options)
    for _ in range(10):
        work(session.prompt("Carry on with the parser"), 20, 1500).say().wait(600)
    return session


def cold_session(place, name=0, *, start=NOW - 4 * DAY, context=180_000, **fields):
    """A large context that is taken up again after hours, for a few calls each time."""
    session = Session(place, name, start=start).prompt("Read the sources", **fields).bash("cat src/*")
    session._grow(context - session.context)
    session.say().wait(600).prompt("And the tests?", **fields).say().wait(600).prompt("Why?", **fields).say()
    for _ in range(3):
        work(session.wait(3 * HOUR).lose_cache().prompt("Now the next part", **fields), 2, 500).say()
    return session


def lever(place, kind, *arguments):
    """The one proposal of that kind, or None."""
    found = [each for each in place.json("tune", *arguments)["levers"] if each["kind"] == kind]
    assert len(found) <= 1
    return found[0] if found else None


def on_five_minutes(session):
    """Its writes so far went to the five-minute cache."""
    for record in session.records:
        if usage := record.get("message", {}).get("usage"):
            usage["cache_creation"] = {"ephemeral_5m_input_tokens": usage["cache_creation_input_tokens"]}
    return session

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sprag.handoff import notes, page
from sprag.harness import checks, session
from tests.harness.scenarios import SCENARIOS, call, expected, play, say, user
from tests.support import FIXTURES

LABELLED = FIXTURES / "labelled" / "harness"
LABELS = json.loads((LABELLED / "expected.json").read_text(encoding="utf-8"))


def statuses(book, names):
    verdicts = checks.verdicts(book, 0, str)
    return {name: verdicts[name].status for name in names if name in verdicts}


@pytest.mark.parametrize("name", LABELS)
def test_labelled_sessions(name):
    wanted = {check: status for check, status in LABELS[name].items() if check != "note"}
    assert statuses(session.Reading(str(LABELLED / f"{name}.jsonl")).advance(), wanted) == wanted


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenarios(box, name):
    verdicts, steps = SCENARIOS[name]
    book = session.Reading(str(play(box, steps).path)).advance()
    assert statuses(book, expected(verdicts)) == expected(verdicts)


@pytest.mark.parametrize("name", SCENARIOS)
def test_reading_line_by_line_gives_the_same_ledger(box, name):
    played = play(box, SCENARIOS[name][1])
    whole = session.Reading(str(played.path)).advance()
    saved, written = None, b""
    for line in played.data().splitlines(keepends=True):
        written += line
        played.path.write_bytes(written)
        reading = session.Reading(str(played.path), saved)
        reading.advance()
        saved = json.loads(json.dumps(reading.saved()))
    assert saved["ledger"] == json.loads(json.dumps(whole))


TOOLS = ["Bash", "Edit", "Write", "Agent", "AskUserQuestion", "ExitPlanMode", "TodoWrite", "TaskCreate", "TaskUpdate"]
FIELDS = st.sampled_from("command file_path old_string new_string prompt questions question options plan todos".split())
WORDS = st.lists(st.sampled_from([*"\n'`(.\0\ud83d", "rm -rf ", "tests pass", "삭제", "pytest ", "> a.py "])).map(
    "".join
)
VALUES = st.recursive(
    st.none() | st.integers() | WORDS, lambda inner: st.lists(inner) | st.dictionaries(FIELDS, inner), max_leaves=5
)


@given(
    st.lists(st.tuples(st.sampled_from(TOOLS), st.dictionaries(FIELDS, VALUES), WORDS, st.booleans()), max_size=5),
    WORDS,
)
def test_any_input_of_any_tool_is_survived(box, calls, words):
    steps = [call(tool, result, error, **arguments) for tool, arguments, result, error in calls]
    found = notes.Notes(str(play(box, [user(words), *steps, say(words)]).path))
    assert 0 < checks.score(checks.verdicts(found.book, 0, str)) <= 5
    assert page.Page(found, None, []).render("/shop", "id", 0).encode().startswith(b"# Handoff")

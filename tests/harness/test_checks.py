import json

import pytest

from sprag.harness import checks, session
from tests.harness.scenarios import SCENARIOS, expected, play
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

"""Every row of the guard tables, through the hooks' own functions."""

import json

import pytest

from sprag.host.hook import Event
from sprag.ratchet.hooks import rules as hooks
from sprag.ratchet.hooks import situation
from sprag.ratchet.rules import rulefile, validity
from tests.ratchet.scenes import write_rules
from tests.support import FIXTURES


@pytest.mark.parametrize("table", ["spellings", "conditions"])
def test_every_row(box, table, monkeypatch):
    monkeypatch.setattr(situation, "_TRANSCRIPT_LAG", 0)
    lines = (FIXTURES / "guards" / f"{table}.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line.replace("{PROJECT}", str(box.project))) for line in lines]
    assert [row for number, row in enumerate(rows) if decide(box, row, f"s{number}") != row["decision"]] == []


def decide(box, row, session):
    given = {"level": "block"}
    for flag, value in zip(row["rule"][::2], row["rule"][1::2]):
        given.setdefault(flag[2:].replace("-", "_"), []).append(value)
    write_rules(box, f"- no\n{rulefile.comment(validity.checked(given, {}))}\n")
    (box.project / ".git" / "HEAD").write_text(f"ref: refs/heads/{row.get('branch', 'main')}\n")
    common = {"session_id": session, "cwd": str(box.project)}
    hooks.note_request(Event({**common, "prompt": row.get("prompt", "")}))
    answer = hooks.enforce_rules(Event({**common, "tool_name": row["tool"], "tool_input": row["input"]}))
    return "deny" if answer and answer.deny else "none"

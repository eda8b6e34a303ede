"""Whatever a line holds, it is indexed or counted as skipped; it never stops the scan."""

import json
import os
import random

import pytest

from sprag.pricing import prices
from sprag.pricing.totals import DIMENSIONS, Usage
from sprag.store import database, extract, write
from sprag.store.queries import Window
from sprag.transcript import records as shapes_module
from sprag.transcript.fields import NAMES
from tests.support import FIXTURES
from tests.support.history import busy_session, dump

ODD_VALUES = [None, True, -1, 10**30, 1.5, "", "\ud83d", "\0", "x" * 50, [], [1], [{}], {}, {"type": 1}, "9999-99"]
ODD_BYTES = [
    b"",
    b"\n",
    b"\r",
    b"\0",
    b"\xff",
    b"\xed\xa0\xbd",
    b"\\ud83d",
    b"\\u0000",
    b'"',
    b"}",
    b"-",
    b"9" * 20,
    b"e9",
]
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "3"))


def mutate(value, rng):
    if isinstance(value, dict) and value and rng.random() < 0.9:
        key = rng.choice(["message", "usage", "content", *value])
        if key not in value or rng.random() < 0.1:
            return {name: each for name, each in value.items() if name != key}
        return {**value, key: mutate(value[key], rng)}
    if isinstance(value, list) and value and rng.random() < 0.8:
        return [mutate(each, rng) for each in value]
    return rng.choice(ODD_VALUES)


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_odd_fields_never_stop_a_scan_and_both_decoders_agree(box, seed):
    rng = random.Random(seed)
    records = busy_session(box, rng).records
    for path in sorted(FIXTURES.glob("cases/[af]*/projects/*/*.jsonl")):
        records += map(json.loads, path.read_bytes().splitlines())
    for inner in rng.sample(records, 8):
        records.append({"type": "progress", "data": {"agentId": "a1", "message": inner}, "parentToolUseID": "t"})
    for kind in ("queued_command", "hook_additional_context", "model_call"):
        came = {"usage": {"input_tokens": 1}, "requestId": "r"}
        fields = {"prompt": "p", "content": ["Sprag: x"], "sent": {"model": "m"}, "came": came}
        records.append({"type": "attachment", "attachment": {"type": kind, **fields}})
    transcript = box.home / "odd.jsonl"
    lines = [json.dumps(mutate(rng.choice(records), rng)) for _ in range(3000)]
    transcript.write_text("\n".join(lines) + "\n", encoding="utf-8")
    dumps = []
    for fast in (False, True):
        db = database.in_memory()
        write.write(db, extract.extract([(str(transcript), 1, 1, "")], fast))
        dumps.append(dump(db))
    assert dumps[0] == dumps[1]
    usage = Usage(db, prices.load(), Window())
    assert usage.total.responses > 0
    assert all(sum(each.output for each in usage.by(by).values()) == usage.total.output for by in DIMENSIONS)


def mutate_bytes(line, rng):
    start = rng.randrange(len(line))
    end = start + rng.choice([0, 1, 1, 8, 200])
    other = rng.randrange(len(line))
    filler = rng.choice([*ODD_BYTES, rng.randbytes(1), line[other : other + 40]])
    return line[:start] + filler + line[end:]


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_odd_bytes_never_stop_a_scan_wherever_the_file_is_cut(box, seed):
    rng = random.Random(seed)
    whole = busy_session(box, rng).data().splitlines()
    for path in sorted(FIXTURES.glob("cases/[af]*/projects/*/*.jsonl")):
        whole += path.read_bytes().splitlines()
    data = b"".join(mutate_bytes(rng.choice(whole), rng) + b"\n" for _ in range(3000))
    transcript = box.home / "odd.jsonl"
    dumps = []
    for fast in (False, True):
        db, cursor = database.in_memory(), ""
        for size in (len(data) // 7, len(data) // 2, len(data)):
            transcript.write_bytes(data[:size])
            rows = extract.extract([(str(transcript), size, 1, cursor)], fast)
            write.write(db, rows)
            cursor = rows["file"][0][-1]
        dumps.append(dump(db))
    assert dumps[0] == dumps[1]
    assert json.loads(cursor)["offset"] == len(data)
    assert Usage(db, prices.load(), Window()).total.responses > 0


def test_both_decoders_know_the_same_fields():
    shapes = [shape for shape in vars(shapes_module).values() if hasattr(shape, "__struct_fields__")]
    assert {name for shape in shapes for name in shape.__struct_fields__} == set(NAMES)

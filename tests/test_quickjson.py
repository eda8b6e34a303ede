"""`quickjson.loads` gives what `json.loads` gives, errors included."""

import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sprag import quickjson

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner))


def outcome(loads, data):
    try:
        return repr(loads(data))
    except (ValueError, RecursionError) as error:
        return type(error)


@given(VALUES, st.booleans(), st.sampled_from(["", " \n", "\ufeff", "\x0c", "x"]), st.integers(0, 3))
def test_whole_padded_and_cut_values(value, escaped, padding, cut):
    whole = json.dumps(value, ensure_ascii=escaped)
    for text in (whole + padding, padding + whole, whole[: len(whole) - cut]):
        for data in (text, text.encode(), text.encode("utf-16-le")):
            assert outcome(quickjson.loads, data) == outcome(json.loads, data)


@pytest.mark.parametrize("data", ["", '"a\nb"', '"\\ud83d"', b'"\xff"', '{"a": 1, "a": 2}', "-Infinity"])
def test_odd_input(data):
    assert outcome(quickjson.loads, data) == outcome(json.loads, data)


def test_it_needs_only_one_of_the_two_modules(monkeypatch):
    for absent in ("json", "_json"):
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, absent, None)
            assert quickjson.loads(b'{"a": [1.5, null]}\n') == {"a": [1.5, None]}

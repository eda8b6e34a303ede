import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from sprag.host.kept import SESSION, Counter, Mark

TOLD = Mark(SESSION, "told-{}")


def test_parallel_callers_get_one_claim_and_a_number_each():
    mark, counter = TOLD.of("one", "a"), Counter(SESSION, "calls").of("one")
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda _: mark.claim(), range(40))) == 1
        assert sorted(pool.map(lambda _: counter.bump(), range(40))) == list(range(1, 41))


@pytest.mark.parametrize("key", ["..", "../../x", "", "한글" * 200])
def test_any_key_stays_inside_its_session_folder(box, key):
    mark = TOLD.of(key, key)
    assert mark.claim()
    assert os.path.samefile(os.path.join(os.path.dirname(mark.path), ".."), box.state / "sessions")


def test_forgetting_a_family_spares_other_files_and_sessions():
    marks = [TOLD.of("one", "a"), TOLD.of("one", "b"), TOLD.of("two", "a"), Mark(SESSION, "other").of("one")]
    assert all(mark.claim() for mark in marks)
    TOLD.of("one").forget_all()
    assert [mark.exists() for mark in marks] == [False, False, True, True]

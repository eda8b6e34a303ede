import pytest

from sprag.ratchet.repeats import fixes


@pytest.mark.parametrize("word", ["-k", "--tb=", "--no-verify", "-u", "-vvv", "DEBUG=", "-DskipTests", "-Dtest="])
def test_a_flag_that_narrows_or_silences_a_check_is_no_cure(word):
    assert fixes.only_narrows(word)


@pytest.mark.parametrize("word", ["TZ=", "--runInBand", "--legacy-peer-deps", "-U"])
def test_any_other_may_be_one(word):
    assert not fixes.only_narrows(word)

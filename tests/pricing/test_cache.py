import pytest

from sprag.pricing import cache
from sprag.pricing.prices import Rates


def turn(read=0, write_5m=0, write_1h=0, uncached=0, time=0):
    tokens = {"cache_read": read, "cache_write_5m": write_5m, "cache_write_1h": write_1h, "input": uncached}
    return {**tokens, "context": sum(tokens.values()), "time": time}


WARM = turn(read=90_000, write_1h=10_000)


@pytest.mark.parametrize(
    ("before", "after", "tokens", "lost"),
    [
        (WARM, turn(read=100_000, write_1h=500_000), 0, False),
        (WARM, turn(write_1h=101_000), 100_000, True),
        (WARM, turn(read=50_000, write_1h=51_000), 50_000, True),
        (WARM, turn(read=50_001, write_1h=51_000), 49_999, False),
        (WARM, turn(write_1h=30_000), 30_000, True),
        # What was never cached cannot be lost, although under half of the last prompt is read.
        (turn(read=21_000, uncached=26_000), turn(read=21_000, write_1h=30_000), 0, False),
        (turn(uncached=90_000), turn(uncached=91_000), 0, False),
    ],
)
def test_what_was_lost(before, after, tokens, lost):
    assert (cache.lost_tokens(before, after), cache.was_lost(before, after)) == (tokens, lost)


def test_caching_is_off_only_if_neither_turn_used_it():
    bare = turn(uncached=90_000)
    assert [cache.is_off(*pair) for pair in ((bare, bare), (bare, WARM), (WARM, bare))] == [True, False, False]


@pytest.mark.parametrize(
    ("context", "compactions", "reset"),
    [(90_000, [], False), (89_999, [], True), (100_000, [5], True), (100_000, [9], True), (100_000, [0, 10], False)],
)
def test_a_context_is_reset_by_compaction_or_by_losing_a_tenth(context, compactions, reset):
    assert cache.was_reset(WARM, turn(write_1h=context, time=9), compactions) is reset


def test_the_ttl_is_that_of_most_writes():
    assert [cache.ttl_written(*writes) for writes in ((0, 0), (2, 1), (1, 2), (1, 1))] == ["", "5m", "1h", "1h"]


def test_a_write_costs_a_premium_and_a_read_saves():
    rates = Rates(input=10, output=50, cache_read=1, cache_write_5m=12.5, cache_write_1h=20)
    assert cache.premium(turn(read=7, write_1h=1, uncached=1), rates) == 14
    assert cache.premium(turn(read=7), rates) == 0
    assert cache.saved_usd(turn(read=1), rates) == 9
    assert cache.saved_usd(turn(read=1, write_1h=1), rates) == -1

"""Which single request is worth a chip. The thresholds keep chips rare: `python -m benchmarks.statusline spikes`."""

from __future__ import annotations

from sprag import clock
from sprag.pricing import CACHE_SECONDS, cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from sqlite3 import Row

    from sprag.statusline.state import Spike

MISS_CODES = ("ttl-5m", "rebuild-churn", "cache-miss")
CODES = ("context", "input", *MISS_CODES, "output", "calls")  # the most urgent first

# A chip goes after this time, after this many requests, or with the next prompt, whichever is first.
LIFETIME = 5 * clock.MINUTE
LIFETIME_REQUESTS = 10
HUGE_CONTEXT = 500_000
INPUT_GROWTH = 50_000
MISS_TOKENS = 75_000
CHURN_MISSES = 3
CHURN_AMONG = 10
OUTPUT_TOKENS = 16_000
SURGE_CALLS = 60
SURGE_FACTOR = 3


def surge_threshold(usual_calls: float) -> int:
    """`usual_calls` is what nine in ten of the user's prompts stay within."""
    return max(SURGE_CALLS, int(SURGE_FACTOR * usual_calls))


def current(requests: Sequence[Row], compactions: Sequence[float], surge_from: int) -> Spike | None:
    """The chip that stands after the last of these main-thread requests."""
    last = requests[-1]
    first = len(requests)
    while first and requests[first - 1]["episode"] == last["episode"]:
        first -= 1
    raised: list[Spike] = []
    for index in reversed(range(max(first, len(requests) - LIFETIME_REQUESTS), len(requests))):
        surging = last["episode"] is not None and index - first + 1 == surge_from
        code, time = _judge(requests[: index + 1], compactions, surging), requests[index]["time"]
        if code and last["time"] - time < LIFETIME:
            raised.append({"code": code, "time": time})
    return min(raised, key=lambda chip: CODES.index(chip["code"]), default=None)


def _judge(requests: Sequence[Row], compactions: Sequence[float], surging: bool) -> str:
    """The code that the last of the requests raises, if any."""
    if len(requests) < 2:
        return ""
    before, request = requests[-2:]
    if cache.was_compacted(before, request, compactions):
        return ""
    if before["context"] <= HUGE_CONTEXT < request["context"]:
        return "context"
    if request["context"] - before["context"] - before["output"] >= INPUT_GROWTH:
        return "input"
    if _missed(before, request, compactions):
        return _kind_of_miss(list(zip(requests, requests[1:])), compactions)
    if request["output"] >= OUTPUT_TOKENS:
        return "output"
    return "calls" if surging else ""


def _missed(before: Row, request: Row, compactions: Sequence[float]) -> bool:
    large = cache.lost_tokens(before, request) >= MISS_TOKENS
    return large and cache.was_lost(before, request) and not cache.was_compacted(before, request, compactions)


def _kind_of_miss(pairs: list[tuple[Row, Row]], compactions: Sequence[float]) -> str:
    """Of the last of these pairs of successive requests."""
    earlier_misses = (pair for pair in pairs[:-1] if _missed(*pair, compactions))
    if _outlived_short_ttl(*pairs[-1]) and any(_outlived_short_ttl(*pair) for pair in earlier_misses):
        return "ttl-5m"
    misses = sum(_missed(*pair, compactions) for pair in pairs[-CHURN_AMONG:])
    return "rebuild-churn" if misses >= CHURN_MISSES else "cache-miss"


def _outlived_short_ttl(before: Row, request: Row) -> bool:
    """Whether a one-hour cache would have lasted where the five-minute one did not."""
    idle: float = request["time"] - before["time"]
    return cache.ttl_of(request) == "5m" and CACHE_SECONDS["5m"] < idle < CACHE_SECONDS["1h"]

"""Which single request is worth a chip. The thresholds keep chips rare: `python -m benchmarks.statusline spikes`."""

from __future__ import annotations

from sprag import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    # A main-thread response: time, episode, context, output, cache_read, cache_write_5m, cache_write_1h, and
    # `fresh`, which is true for the first one after a compaction.
    Request = dict[str, Any]

MISS_CODES = ("ttl-5m", "rebuild-churn", "cache-miss")
CODES = ("context", "input", *MISS_CODES, "output", "calls")  # the most urgent first

# A chip goes after this time, after this many requests, or with the next prompt, whichever is first.
LIFETIME, LIFETIME_REQUESTS = 5 * clock.MINUTE, 10
HUGE_CONTEXT = 500_000
INPUT_GROWTH = 50_000
MISS_TOKENS = 75_000
CHURN_MISSES, CHURN_AMONG = 3, 10
OUTPUT_TOKENS = 16_000
SURGE_CALLS, SURGE_FACTOR = 60, 3


def surge_threshold(usual_calls: float) -> int:
    """`usual_calls` is what nine in ten of the user's prompts stay within."""
    return max(SURGE_CALLS, int(SURGE_FACTOR * usual_calls))


def current(requests: Sequence[Request], surge_from: int) -> tuple[str, float] | None:
    """The chip that stands after the last of these requests, and the time from which its lifetime counts."""
    if not requests:
        return None
    last = requests[-1]
    first = len(requests)
    while first and requests[first - 1]["episode"] == last["episode"]:
        first -= 1
    raised = []
    for index in reversed(range(max(first, len(requests) - LIFETIME_REQUESTS), len(requests))):
        surging = last["episode"] is not None and index - first + 1 == surge_from
        code, time = _judge(requests, index, surging), requests[index]["time"]
        if code and last["time"] - time < LIFETIME:
            raised.append((code, time))
    return min(raised, key=lambda chip: CODES.index(chip[0]), default=None)


def _judge(requests: Sequence[Request], index: int, surging: bool) -> str:
    request = requests[index]
    if not index or request["fresh"]:
        return ""
    before = requests[index - 1]
    if before["context"] <= HUGE_CONTEXT < request["context"]:
        return "context"
    if request["context"] - before["context"] - before["output"] >= INPUT_GROWTH:
        return "input"
    if _missed(requests, index):
        if _outlived_short_ttl(requests, index) and any(_outlived_short_ttl(requests, at) for at in range(index)):
            return "ttl-5m"
        misses = sum(_missed(requests, at) for at in range(max(0, index + 1 - CHURN_AMONG), index + 1))
        return "rebuild-churn" if misses >= CHURN_MISSES else "cache-miss"
    if request["output"] >= OUTPUT_TOKENS:
        return "output"
    return "calls" if surging else ""


def _missed(requests: Sequence[Request], index: int) -> bool:
    """Whether most of what the request before had cached was paid for again."""
    if not index or requests[index]["fresh"]:
        return False
    request, before = requests[index], requests[index - 1]
    cached = min(before["cache_read"] + before["cache_write_5m"] + before["cache_write_1h"], request["context"])
    return bool(cached - request["cache_read"] >= max(MISS_TOKENS, cached / 2))


def _outlived_short_ttl(requests: Sequence[Request], index: int) -> bool:
    """A miss that a one-hour cache would have been spared."""
    request = requests[index]
    return (
        _missed(requests, index)
        and request["cache_write_5m"] > request["cache_write_1h"]
        and bool(5 * clock.MINUTE < request["time"] - requests[index - 1]["time"] < clock.HOUR)
    )

"""What became of the prompt cache and the context between two turns of one thread.

A turn is a `response` row. Each token of its prompt was read from the cache, written to it, or neither (`input`).
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from sqlite3 import Row

    from sprag.pricing.prices import Rates

_SHRUNK = 0.9  # a context below this share of the last one was rewound, or its old tool results were cleared


def ttl_written(write_5m: int, write_1h: int) -> str:
    """Which cache took most of a turn's writes: `5m` or `1h`. Empty if it wrote nothing."""
    if not (write_5m or write_1h):
        return ""
    return "1h" if write_1h >= write_5m else "5m"


def ttl_of(turn: Row) -> str:
    return ttl_written(turn["cache_write_5m"], turn["cache_write_1h"])


def was_compacted(before: Row, turn: Row, compactions: Sequence[float]) -> bool:
    """`compactions` are the times at which the thread was compacted."""
    return bool(compactions) and any(before["time"] < time <= turn["time"] for time in compactions)


def was_reset(before: Row, turn: Row, compactions: Sequence[float] = ()) -> bool:
    """Whether the turn's prompt no longer holds all of the one before."""
    return turn["context"] < _SHRUNK * before["context"] or was_compacted(before, turn, compactions)


def is_off(before: Row, turn: Row) -> bool:
    """Whether both prompts were sent with no caching at all."""
    return not (turn["cache_read"] or _cached_tokens(before) or _cached_tokens(turn))


def lost_tokens(before: Row, turn: Row) -> int:
    """Tokens that were in the cache after `before`, and that the turn paid for again."""
    return max(0, min(_cached_tokens(before) - int(turn["cache_read"]), unread_tokens(turn)))


def was_lost(before: Row, turn: Row) -> bool:
    """Whether at least half of what the turn could have read from the cache was paid for again."""
    least = turn["cache_read"] or 1
    return unread_tokens(turn) >= least and lost_tokens(before, turn) >= least  # the first spares most turns the second


def unread_tokens(turn: Row) -> int:
    """The part of the prompt that did not come from the cache."""
    return int(turn["input"] + turn["cache_write_5m"] + turn["cache_write_1h"])


def premium(turn: Row, rates: Rates) -> float:
    """What the turn paid for such a token, on average, beyond the price of reading it."""
    tokens = unread_tokens(turn)
    paid = turn["input"] * rates.input + turn["cache_write_5m"] * rates.cache_write_5m
    paid += turn["cache_write_1h"] * rates.cache_write_1h
    return max(0.0, float(paid / tokens - rates.cache_read)) if tokens else 0.0


def saved_usd(turn: Row, rates: Rates) -> float:
    """Against sending the same tokens uncached. A write costs more than that, so the result can be negative."""
    cached = ("cache_read", "cache_write_5m", "cache_write_1h")
    return float(sum(turn[field] * (rates.input - getattr(rates, field)) for field in cached))


def _cached_tokens(turn: Row) -> int:
    return int(turn["cache_read"] + turn["cache_write_5m"] + turn["cache_write_1h"])

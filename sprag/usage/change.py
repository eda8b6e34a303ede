"""Why one period cost more or less than another."""

from __future__ import annotations

from math import isclose, log
from typing import NamedTuple

from sprag.pricing.totals import Totals, combined

_NEARLY_ALL = 0.9
# The cost is their product.
FACTORS = ("requests", "calls_per_request", "tokens_per_call", "usd_per_token")


class Factor(NamedTuple):
    name: str
    current: float
    previous: float
    effect_usd: float


def factors(current: Totals, current_requests: int, previous: Totals, previous_requests: int) -> list[Factor]:
    """The effects add up to the change in cost, whatever their order (the logarithmic mean Divisia index).

    Empty unless both periods have requests and a cost that is known in full.
    """
    now, before = _values(current, current_requests), _values(previous, previous_requests)
    if not now or not before:
        return []
    usd, earlier = current.priced_usd, previous.priced_usd
    weight = usd if isclose(usd, earlier) else (usd - earlier) / log(usd / earlier)
    return [Factor(name, new, old, weight * log(new / old)) for name, new, old in zip(FACTORS, now, before)]


def largest_move(current: dict[str, Totals], previous: dict[str, Totals]) -> tuple[str, float] | None:
    """The name whose cost moved furthest the way that the total did. None if it is nearly all of both."""
    names, nothing = sorted({*current, *previous}), Totals()
    moves = {name: current.get(name, nothing).priced_usd - previous.get(name, nothing).priced_usd for name in names}
    furthest = max if sum(moves.values()) >= 0 else min
    name, usd = furthest(moves.items(), key=lambda move: move[1], default=("", 0.0))
    is_all = (
        sums.get(name, nothing).priced_usd >= _NEARLY_ALL * combined(sums.values()).priced_usd
        for sums in (current, previous)
    )
    return (name, usd) if usd and not all(is_all) else None


def _values(totals: Totals, requests: int) -> list[float]:
    tokens = totals.input + totals.cache_read + totals.cache_write + totals.output
    if totals.unpriced_responses or not (requests and tokens and totals.priced_usd):
        return []
    return [requests, totals.responses / requests, tokens / totals.responses, totals.priced_usd / tokens]

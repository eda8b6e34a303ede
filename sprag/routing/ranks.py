"""Which models stand above which."""

from __future__ import annotations

from functools import cache

from sprag.pricing import models

TIERS = ("haiku", "sonnet", "main")
_RANKS = {"haiku": 0, "sonnet": 1, "opus": 2, "fable": 3, "mythos": 3}


def of_tier(tier: str) -> int:
    return TIERS.index(tier)


@cache
def of_model(model_id: str) -> int | None:
    """Also reads a bare `haiku` or `opus[1m]`. None for a model of no known family."""
    model = models.parse(model_id)
    return _RANKS.get(model.family if model else model_id.lower().partition("[")[0])

"""Costs as every screen words them, with their basis and their gaps."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence

from sprag import config, text
from sprag.host import paths
from sprag.messages import t
from sprag.pricing import models
from sprag.pricing.prices import Prices
from sprag.pricing.totals import Totals, Usage
from sprag.store import queries

NONE = "—"


def cost_cell(totals: Totals) -> str:
    if totals.cost_usd is None:
        return t("report.unpriced")
    return ("≥ " if totals.unpriced_responses else "") + text.money(totals.cost_usd)


def totals_cells(totals: Totals) -> list[str]:
    """Cost, input, output, cache read, cache write and hit rate."""
    counts = map(text.count, (totals.input, totals.output, totals.cache_read, totals.cache_write))
    return [cost_cell(totals), *counts, text.percent(totals.hit_rate)]


def known_sum(amounts: Sequence[float | None]) -> str:
    known = [usd for usd in amounts if usd is not None]
    return ("≥ " if len(known) < len(amounts) else "") + text.money(sum(known)) if known else NONE


def estimate(usd: float | None) -> str:
    return NONE if usd is None else "~" + text.money(usd)


def signed(usd: float) -> str:
    return ("+" if usd > 0 else "") + text.money(usd)


def net(low: float, high: float) -> str:
    """A range of savings, each end with its sign."""
    if text.money(low) == text.money(high):
        return estimate(low)
    return t("route_scan.range", low=signed(low), high=signed(high))


def by_model(sums: dict[str, Totals]) -> list[str]:
    """The three dearest."""
    dearest = sorted(sums.items(), key=lambda each: -each[1].priced_usd)[:3]
    return [f"{text.plain(models.label(model))} {cost_cell(totals)}" for model, totals in dearest]


def price_basis(prices: Prices) -> str:
    discount = t("report.discount", share=f"{prices.discount * 100:g}%") if prices.discount else ""
    return t("report.basis", date=prices.collected, discount=discount)


def gaps(db: sqlite3.Connection, usage: Usage) -> list[str]:
    """What the figures leave out."""
    notes = []
    if unpriced := usage.unpriced_models():
        notes.append(t("report.unpriced_models", n=len(unpriced), path=paths.tilde(config.path())))
        notes.append("  [prices.models]")
        for model in unpriced:
            notes.append(f"  {json.dumps(text.plain(model), ensure_ascii=False)} = {t('report.price_form')}")
    if note := skipped_note(queries.skipped_lines(db)):
        notes.append(note)
    return notes


def skipped_note(lines_by_cause: dict[str, int]) -> str:
    causes = [t(f"report.skipped_{cause}", count=count) for cause, count in lines_by_cause.items() if count]
    return t("report.skipped", n=sum(lines_by_cause.values()), causes=", ".join(causes)) if causes else ""

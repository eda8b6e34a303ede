"""The section on `tune`: the levers that would have paid, and what the applied ones have done."""

from __future__ import annotations

from sprag.app.page.figures import Figures
from sprag.app.page.markup import Html, empty, note, prose, section, shown, tag
from sprag.app.page.track_records import badge
from sprag.messages import t
from sprag.tune import listing, upkeep
from sprag.tune.kinds import KINDS, title_of
from sprag.tune.levers import Lever
from sprag.tune.results import Result
from sprag.tune.survey import Forecast

_CELLS = 1000
_BADGES = {"saving": ("good", "✓"), "undo": ("bad", "✕"), "unclear": ("plain", "="), "too-early": ("plain", "…")}


def levers(figures: Figures) -> Html | None:
    spent, found = figures.total.priced_usd, figures.tuning
    if not found:
        return None
    entries = [*(_proposed(*each, spent) for each in found.levers), *map(_applied, figures.applied)]
    totals = listing.total_lines(found, spent)
    if not entries:
        return section("tune", t("page.tune"), "", empty(" ".join(totals)))
    return section(
        "tune", t("page.tune"), t("page.tune_lead"), tag("ul.levers", entries), note(*totals, t("tune.method"))
    )


def name(lever: Lever) -> str:
    return shown(f"{upkeep.id_of(lever.key)}: {KINDS[lever.kind].describe(lever.facts).title}", _CELLS)


def _proposed(lever: Lever, forecast: Forecast, spent: float) -> Html:
    words = KINDS[lever.kind].describe(lever.facts)
    details = (tag("p", prose(shown(line, _CELLS))) for line in (words.evidence, words.gives_up))
    return tag("li", tag("b", name(lever)), tag("b", listing.with_share(forecast.recorded, spent)), details)


def _applied(result: Result) -> Html:
    title = shown(f"{result.lever['id']}: {title_of(result.lever)}", _CELLS)
    details = tag("p", prose(shown(" ".join(listing.outcome_lines(result)), _CELLS)))
    return tag("li", tag("b", title), badge(*_BADGES[result.verdict], t("page.applied")), details)

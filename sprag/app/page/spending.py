"""The sections on cost, the cache and waste."""

from sprag import text
from sprag.app.page import charts, timeline
from sprag.app.page.figures import Figures
from sprag.app.page.markup import Content, Html, empty, folded, note, prose, section, table, tag
from sprag.messages import t
from sprag.pricing.totals import Totals, combined
from sprag.terminal import costs
from sprag.terminal.costs import cost_cell
from sprag.usage import trend
from sprag.usage import wording as causes
from sprag.usage.waste import Item

COLOURS = 5  # more could not be told apart with colour blindness
_OTHER = "other"
_UNPRICED_SIGN, _DROP_SIGN = "+", "▼"


def cost(figures: Figures) -> Html:
    periods, sums, total = figures.timeline.periods, figures.sums, figures.total
    title = t(f"page.cost_by_{figures.timeline.unit}")
    priced = [name for name, sums in figures.models.items() if sums.cost_usd is not None]
    styles = {name: f"s{rank + 1}" if rank < COLOURS else _OTHER for rank, name in enumerate(priced)}
    series = [_series(by_model, styles) for by_model in figures.spending]
    chart: Content = empty(t("page.no_prices"))
    if priced:
        scale = charts.dollar_scale(each.priced_usd for each in sums)
        stacks = [[(style, part.priced_usd) for _, style, part in each if style] for each in series]
        flags = [
            charts.flag(_UNPRICED_SIGN, place, len(sums), scale.y(each.priced_usd))
            for place, each in enumerate(sums)
            if each.unpriced_responses
        ]
        tips = list(map(_cost_tip, series, sums))
        key = note(t("page.key_unpriced", sign=_UNPRICED_SIGN)) if flags else None
        chart = charts.plot(title, periods, scale, [charts.columns(stacks, scale), flags], tips), key
    shares = []
    for name, style, part in _series(figures.models, styles):
        share = part.priced_usd / total.priced_usd if style and total.priced_usd else None
        shares.append(charts.share_row([charts.swatch(style), name], cost_cell(part), share, style))
    by_period = [(period.name, each) for period, each in zip(periods, sums) if each.responses]
    tables = _table(t("report.column_model"), list(figures.models.items())), _table(t("page.period"), by_period)
    drawn = charts.beside(chart, t("page.by_model"), shares)
    return section("cost", title, t("page.cost_lead"), drawn, folded(t("page.figures"), tables))


def _cost_tip(series: list[tuple[str, str, Totals]], total: Totals) -> list[Html]:
    lines = [charts.tip_line(name, cost_cell(part), style) for name, style, part in series]
    if len(lines) > 1:
        lines.append(charts.tip_line(t("page.total"), cost_cell(total)))
    return lines


def cache(figures: Figures, threshold: float) -> Html:
    periods, total, title = figures.timeline.periods, figures.total, t("page.cache")
    rates = [each.hit_rate for each in figures.sums]
    if total.hit_rate is None:
        return section("cache", title, "", empty(t("page.no_prompt_tokens")))
    scale = charts.rate_scale(min(threshold, *(rate for rate in rates if rate is not None)))
    daily = figures.timeline.unit == timeline.DAY
    drops = trend.hit_rate_drops({period.name: each for period, each in zip(periods, figures.sums)}) if daily else []
    limit = charts.at(scale.y(threshold))
    marks = [tag("line.limit", x1=0, x2="100%", y1=limit, y2=limit), charts.line(rates, scale)]
    for place, (period, rate) in enumerate(zip(periods, rates)):
        if period.name in drops and rate is not None:
            marks.append(charts.flag(_DROP_SIGN, place, len(rates), scale.y(rate)))
    tips = [None if rate is None else charts.tip_line(title, text.percent(rate)) for rate in rates]
    key = note(t("page.key_threshold", threshold=text.percent(threshold)), t("report.drop") if drops else "")
    parts = {
        t("page.tokens_read"): total.cache_read,
        t("page.tokens_1h"): total.cache_write_1h,
        t("page.tokens_5m"): total.cache_write_5m,
        t("page.tokens_uncached"): total.input,
    }
    shares = [
        charts.share_row(name, text.count(tokens), tokens / sum(parts.values()), "cached")
        for name, tokens in parts.items()
    ]
    chart = charts.plot(title, periods, scale, marks, tips), key
    return section("cache", title, t("page.cache_lead"), charts.beside(chart, t("page.prompt_tokens"), shares))


def waste(figures: Figures) -> Html:
    found, title = figures.waste, t("page.waste")
    if not found.items:
        return section("waste", title, "", empty(t("page.no_waste")))
    shares = []
    for item in found.items:
        amount = t("report.unpriced") if item.usd is None else costs.estimate(item.usd)
        share = item.usd / found.usd if item.usd else None
        shares.append(charts.share_row(causes.label(item.cause), amount, share, "estimate"))
    has_days = found.usd and figures.timeline.unit != timeline.HOUR
    chart, figures_table = _waste_over_time(figures) if has_days else ("", "")
    lead = t("page.waste_lead") if found.usd else t("waste.all_unpriced")
    drawn = charts.beside(chart, t("page.by_cause"), shares)
    return section("waste", title, lead, drawn, tag("ul.remedies", map(_remedy, found.items)), figures_table)


def _waste_over_time(figures: Figures) -> tuple[Html, Html]:
    periods, by_day = figures.timeline.periods, figures.waste.by_day
    amounts = []
    for period in periods:
        days = [by_day.get(day, {}) for day in period.keys]
        sums = {cause: sum(day.get(cause, 0.0) for day in days) for cause in figures.waste.by_cause}
        amounts.append({cause: usd for cause, usd in sums.items() if usd})
    totals = [sum(each.values()) for each in amounts]
    scale = charts.dollar_scale(totals)
    tips = [
        [charts.tip_line(causes.label(cause), costs.estimate(usd)) for cause, usd in each.items()] for each in amounts
    ]
    bars = charts.columns([[("estimate", usd)] for usd in totals], scale)
    rows = [(period.name, costs.estimate(usd)) for period, usd in zip(periods, totals) if usd]
    listed = folded(t("page.figures"), table([t("page.period"), t("page.waste")], rows, "lr"))
    return charts.plot(t("page.waste"), periods, scale, bars, tips), listed


def _remedy(item: Item) -> Html:
    extent = [t("waste.cases", n=item.count), t("report.sessions", n=item.sessions)]
    if item.unpriced:
        extent.append(t("waste.partly_unpriced", n=item.unpriced))
    advice = tag("p", prose(causes.remedy(item.cause)))
    return tag("li", tag("b", causes.label(item.cause)), tag("small", " · ".join(extent)), advice)


def _series(by_model: dict[str, Totals], styles: dict[str, str]) -> list[tuple[str, str, Totals]]:
    """Name, style and sums, in the order of the stack. Models without a price come last, and have no style."""
    groups: dict[str, list[str]] = {}
    for name in [*styles, *(name for name in by_model if name not in styles)]:
        if name in by_model:
            groups.setdefault(styles.get(name, ""), []).append(name)
    series = []
    for style, names in groups.items():
        several = t("page.other_models" if style else "page.unpriced_models", n=len(names))
        series.append((names[0] if len(names) == 1 else several, style, combined(by_model[name] for name in names)))
    return series


def _table(first: str, sums: list[tuple[str, Totals]]) -> Html:
    header = [first, *(t(f"report.column_{name}") for name in ("cost", "input", "output", "read", "write", "hit"))]
    rows = [[name, *costs.totals_cells(each)] for name, each in sums]
    return table(header, rows, "lrrrrrr")

"""The section on what the money paid for: the dearest sessions, branches and pull requests."""

from sprag.app.page import charts
from sprag.app.page.figures import Figures
from sprag.app.page.markup import Html, section, shown, tag
from sprag.messages import t
from sprag.pricing.totals import REST, Totals, combined
from sprag.terminal.costs import cost_cell

SHOWN = 6
_CELLS = 90


def work(figures: Figures) -> Html:
    lists = [_breakdown(figures, by, sums) for by, sums in figures.work.items() if list(sums) != [REST]]
    return section("work", t("page.work"), t("page.work_lead"), tag("div.work", lists))


def _breakdown(figures: Figures, by: str, sums: dict[str, Totals]) -> Html:
    """It adds up to the total."""
    names = [name for name in sums if name != REST]
    rows = [(_label(figures, by, name), sums[name], "cached") for name in names[:SHOWN]]
    if others := names[SHOWN:]:
        rows.append((t("report.others", n=len(others)), combined(sums[name] for name in others), "other"))
    if REST in sums:
        rows.append((t(f"report.rest_{by}"), sums[REST], "other"))
    spent = figures.total.priced_usd
    shares = [
        charts.share_row(label, cost_cell(part), part.priced_usd / spent if part.priced_usd else None, style)
        for label, part, style in rows
    ]
    return tag("div", tag("h3", t(f"report.column_{by}")), tag("ul.shares", shares))


def _label(figures: Figures, by: str, name: str) -> str:
    return shown(f"{name[:8]} {figures.titles.get(name, '')}" if by == "session" else name, _CELLS)

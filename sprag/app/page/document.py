"""The page as a whole: its policy, headline figures, sections and notes."""

from base64 import b64encode
from hashlib import sha256
from itertools import groupby
from pathlib import Path

from sprag import __version__, clock, config, text
from sprag.app.page import charts, delegation, levers, spending, track_records, work
from sprag.app.page.figures import Figures
from sprag.app.page.markup import Content, Html, empty, prose, shown, tag
from sprag.messages import t
from sprag.routing import ledger
from sprag.terminal import costs

# How a report begins, and how a later Sprag knows that it may replace the file. Never change it.
SIGNATURE = "<!doctype html><!-- Sprag report -->"
_NOTE_CELLS = 1000


def render(figures: Figures, threshold: float, demo: bool = False) -> str:
    style = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
    digest = b64encode(sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    period = shown(figures.period, _NOTE_CELLS)
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", name="color-scheme", content="light dark"),
        tag("title", f"{t('page.title')} · {period}"),
        tag("style", Html(style)),
    )
    header = tag(
        "header",
        tag("div", tag("p.brand", "Sprag"), tag("h1", t("page.title"))),
        tag("p.period", tag("span.badge.plain", t("page.demo")) if demo else None, period),
    )
    if figures.nothing_found:
        usage: Content = tag("section", empty(shown(figures.nothing_found, _NOTE_CELLS)), id="nothing")
    else:
        sections = [spending.cost(figures), levers.levers(figures), work.work(figures)]
        sections += [spending.cache(figures, threshold), spending.waste(figures)]
        unpriced = figures.total.unpriced_responses
        notice = tag("p.notice", t("page.unpriced", n=unpriced), " ", tag("a", t("page.add_price"), href="#notes"))
        usage = _headline(figures), notice if unpriced else None, sections
    main = tag("main", usage, track_records.rules(figures), delegation.delegation(figures))
    body = tag("body", charts.hatching(), header, main, _footer(figures))
    return f"{SIGNATURE}\n{tag('html', head, body, lang=config.language())}\n"


def _headline(figures: Figures) -> Html:
    total, found, saved = figures.total, figures.waste, ledger.credited(figures.runs)
    activity = f"{t('report.requests', n=figures.requests)} · {t('report.sessions', n=figures.sessions)}"
    if found.usd:
        share = found.usd / total.priced_usd
        waste = costs.estimate(found.usd), t("page.waste_share", share="<1%" if share < 0.01 else text.percent(share))
    else:
        waste = costs.NONE, t("report.unpriced") if found.items else t("page.none_found")
    saving = costs.NONE, t("page.no_saving")
    if saved:  # in large type, a hyphen against the tilde would hide a loss
        saving = costs.estimate(saved.low).replace("~-", "~ −"), t("page.saved_range", net=costs.net(*saved))
    tiles = [
        ("cost", t("page.cost"), costs.cost_cell(total), activity),
        ("cache", t("page.cache"), text.percent(total.hit_rate), t("page.read", tokens=text.count(total.cache_read))),
        ("waste", t("page.waste"), *waste),
        ("ledger", t("page.saved"), *saving),
    ]
    for lever, forecast in figures.tuning.levers[:1] if figures.tuning else ():
        tiles.append(("tune", t("page.avoidable"), costs.net(*forecast.recorded), levers.name(lever)))
    links = [
        tag("a", tag("span", name), tag("strong", figure), tag("small", detail), href=f"#{target}")
        for target, name, figure, detail in tiles
    ]
    return tag("nav", links)


def _footer(figures: Figures) -> Html:
    notes: list[Html] = []
    for is_snippet, group in groupby(figures.gaps, lambda line: line.startswith(" ")):
        lines = [shown(line, _NOTE_CELLS) for line in group]
        notes += [tag("pre", "\n".join(lines))] if is_snippet else [tag("p", prose(line)) for line in lines]
    if figures.total.unfinished:
        notes.append(tag("p", t("report.lower_bound", n=figures.total.unfinished)))
    made = t("page.made", version=__version__, time=clock.local_minute(figures.now))
    return tag("footer", notes, tag("p", figures.price_basis, " ", t("page.estimates")), tag("p", made), id="notes")

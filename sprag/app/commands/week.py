"""`sprag week`: the last seven days against the seven before, on one screen or as Markdown."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from typing import NamedTuple

from sprag import text
from sprag.app.week import Period, Week
from sprag.host import project
from sprag.messages import t
from sprag.pricing import models
from sprag.terminal import costs, history, periods, table
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json
from sprag.terminal.screen import Screen
from sprag.tune.kinds import title_of
from sprag.usage.change import Factor

DEFAULT_DAYS = 7
SHOWN = 3


class Section(NamedTuple):
    title: str
    rows: list[tuple[str, str]]  # a figure, and words that may come from a transcript
    if_empty: str = ""


def configure(parser: ArgumentParser) -> None:
    periods.add_window(parser, DEFAULT_DAYS)
    parser.add_argument("-f", "--format", choices=("table", "markdown", "json"), help=t("report.format"))
    parser.add_argument("--markdown", dest="format", action="store_const", const="markdown", help=t("week.markdown"))
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    prices, db = history.load_prices(), history.open_store(context)
    if not args.all:
        args.days = args.days or DEFAULT_DAYS  # `--until` alone is the week that ends then
    window = periods.window(args, context, db)
    week = Week(db, prices, window, context.directory)
    if args.json or args.format == "json":
        context.json(week.as_json())
        return 0
    if not (week.current.total.responses or week.previous.total.responses):
        context.say(periods.nothing_found(db, window, context.now, "report"))
        return 0
    title = t("week.title" if week.is_a_week else "report.title", period=_dates(week.current, context.now))
    notes = [costs.price_basis(prices), t("week.estimates") if week.levers or week.delegation else ""]
    if unpriced := {*week.current.usage.unpriced_models(), *week.previous.usage.unpriced_models()}:
        notes.insert(0, t("overview.unpriced", n=len(unpriced)) + ".")
    sentences, footer = _verdict(week, context.now), " ".join(filter(None, notes))
    if args.format == "markdown":
        context.say(_markdown(title, week, sentences, footer))
    else:
        context.say(_plain(title, week, sentences, footer, context.columns))
    return 0


def _plain(title: str, week: Week, sentences: str, footer: str, columns: int) -> str:
    header, *rows = _comparison(week)
    sections = _sections(week)
    screen = Screen([each.title for each in sections], columns)
    blocks = [
        "\n".join([title, *text.wrap(sentences, columns)]),
        table.render(header, rows, "lrrr", columns),
        "\n".join(screen.section(title, screen.listing(rows) or [words]) for title, rows, words in sections),
        "\n".join(text.wrap(footer, columns)),
    ]
    return "\n\n".join(filter(None, blocks))


def _markdown(title: str, week: Week, sentences: str, footer: str) -> str:
    header, *rows = _comparison(week)
    grid = [f"| {' | '.join(row)} |" for row in (header, ["---", "---:", "---:", "---:"], *rows)]
    blocks = [f"### {title}", _literal(sentences), _literal("\n".join(grid))]
    for section in _sections(week):
        items = [f"- {_literal(figure)} {_code(words)}" for figure, words in section.rows]
        blocks += [f"**{section.title}**", "\n".join(items) or section.if_empty]
    return "\n\n".join([*blocks, _literal(footer)])


def _literal(own_words: str) -> str:
    """Two dollar signs would enclose a formula, and two tildes would strike text out."""
    return re.sub(r"[$~]", r"\\\g<0>", own_words)


def _code(words: str) -> str:
    """A code span, in which nothing is a link, a mention or markup."""
    words = text.clip(text.plain(words), 100)
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    return f"`{words}`" if fence == "`" else f"{fence} {words} {fence}"


def _dates(period: Period, now: float) -> str:
    return periods.describe(period.window._replace(projects=None), now)


def _verdict(week: Week, now: float) -> str:
    current, previous = week.current.total, week.previous.total
    if not previous.priced_usd or current.unpriced_responses or previous.unpriced_responses:
        return t("week.no_comparison" if not previous.responses else "week.incomparable", cost=costs.cost_cell(current))
    change = current.priced_usd / previous.priced_usd - 1
    way = "same" if abs(change) < 0.005 else "more" if change > 0 else "less"
    figures = {"cost": costs.cost_cell(current), "share": text.percent(abs(change))}
    figures["times"] = f"{change + 1:,.1f}"
    sentences = [t("week.times" if change > 1 else f"week.{way}", **figures, period=_dates(week.previous, now))]
    if week.factors and way != "same":
        main = max(week.factors, key=lambda factor: factor.effect_usd * change)
        sentences.append(t(f"week.{way}_{main.name}"))
    return " ".join(sentences)


def _comparison(week: Week) -> list[list[str]]:
    both = (week.current, week.previous)
    names = ("this_week", "last_week") if week.is_a_week else ("these_days", "before")
    known = not any(each.total.unpriced_responses for each in both)
    change = costs.signed(week.current.total.priced_usd - week.previous.total.priced_usd) if known else ""
    counts = [[t("week.requests"), *(f"{each.requests:,}" for each in both), ""]]
    return [
        ["", *(t(f"week.{name}") for name in (*names, "effect"))],
        [t("overview.cost"), *(costs.cost_cell(each.total) for each in both), change],
        *(map(_factor_row, week.factors) if week.factors else counts),
        [t("page.cache"), *(text.percent(each.total.hit_rate) for each in both), ""],
    ]


def _factor_row(factor: Factor) -> list[str]:
    def spelled(value: float) -> str:
        if factor.name == "usd_per_token":
            return text.money(value * 1e6)
        return text.count(value) if factor.name == "tokens_per_call" else f"{value:,.1f}".removesuffix(".0")

    return [
        t(f"week.{factor.name}"),
        spelled(factor.current),
        spelled(factor.previous),
        costs.signed(factor.effect_usd),
    ]


def _sections(week: Week) -> list[Section]:
    chosen = week.current.window.projects
    names = {"model": models.label, "project": project.name}
    moves = [(costs.signed(usd), t(f"week.{by}", name=names[by](name))) for by, (name, usd) in week.moves.items()]
    sessions = [(costs.cost_cell(sums), f"{id[:8]} {week.titles.get(id, '')}") for id, sums in week.sessions.items()]
    pull_requests = [(costs.cost_cell(sums), name) for name, sums in week.pull_requests.items()]
    stopped = [(f"{count:,}×", rule) for rule, count in week.stopped.most_common(SHOWN)]
    if rest := sum(count for _, count in week.stopped.most_common()[SHOWN:]):
        stopped.append((f"{rest:,}×", t("week.other_rules")))
    saved = [
        (costs.net(*each.net) if each.net else t("week.too_early"), f"{each.lever['id']} {title_of(each.lever)}")
        for each in week.levers
    ]
    saved += [(costs.net(*week.delegation), t("overview.delegation"))] if week.delegation else []
    sections = [
        Section(t("week.projects"), [("", ", ".join(sorted(map(project.name, chosen))))] if chosen else []),
        Section(t("week.moved"), moves),
        Section(t("week.sessions"), sessions[:SHOWN]),
        Section(t("week.pull_requests"), pull_requests[:SHOWN]),
        Section(t("week.stopped"), stopped, t("week.none_stopped")),
        Section(t("week.saved"), saved, t("week.none_saved")),
    ]
    return [section for section in sections if section.rows or section.if_empty]

"""`sprag report`: cost, tokens and cache use."""

import sqlite3
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from sprag import __version__, clock, text
from sprag.host import paths, project
from sprag.messages import t
from sprag.pricing.prices import Prices
from sprag.pricing.totals import DIMENSIONS, REST, Totals, Usage
from sprag.store import queries
from sprag.store.queries import Window
from sprag.terminal import history, periods
from sprag.terminal.context import Context
from sprag.terminal.costs import cost_cell, gaps, price_basis, totals_cells
from sprag.terminal.parser import add_json
from sprag.terminal.screen import dotted
from sprag.usage import trend, wording

DEFAULT_DAYS = 30
MAX_ROWS = 25  # of projects, sessions or agents in a table; JSON and CSV have them all
_WIDE = 78
_LONG_NAMES = ("session", "branch", "pr")  # these tables give the room to the name
_ATTRIBUTED = ("skill", "mcp_server", "plugin")  # a response can have one of each, so `--by skill` is three tables
_FORMULA_SIGNS = ("=", "+", "-", "@")


def configure(parser: ArgumentParser) -> None:
    periods.add_window(parser, DEFAULT_DAYS)
    parser.add_argument("--by", choices=DIMENSIONS, action="append", help=t("report.by"))
    parser.add_argument("--session", nargs="?", const="", metavar="ID", help=t("report.session"))
    parser.add_argument("-f", "--format", choices=("table", "json", "csv"), default="table", help=t("report.format"))
    add_json(parser)
    parser.add_argument("--html", nargs="?", const="", metavar="FILE", help=t("report.html"))
    parser.add_argument("--threshold", type=_share, default=0.7, metavar="SHARE", help=t("report.threshold"))


def run(args: Namespace, context: Context) -> int:
    prices = history.load_prices()
    details = args.html is not None or args.session is not None or bool({"session", "agent"} & set(args.by or ()))
    db = history.open_store(context, details=details)
    if args.session is not None:
        from sprag.app.commands import report_session

        return report_session.show(args, context, db, prices)
    window = periods.window(args, context, db)
    if args.html is not None:
        from sprag.app.commands import report_html

        return report_html.write(args, context, db, prices, window)
    usage = Usage(db, prices, window)
    asked = [each for name in args.by or () for each in (_ATTRIBUTED if name == "skill" else (name,))]
    if args.json or args.format == "json":
        context.json(_as_json(db, usage, window, prices, asked))
    elif args.format == "csv":
        _write_csv(usage, asked or ["day"])
        for note in gaps(db, usage):
            context.warn(note)
    elif not usage.total.responses:
        context.say("\n".join([periods.nothing_found(db, window, context.now, "report"), *gaps(db, usage)]))
    else:
        context.say(t("report.title", period=periods.describe(window, context.now)))
        context.say("\n".join(dotted(_headline(db, usage, window), context.columns)))
        for dimension in asked or ["model", "day" if len(usage.by("day")) <= 2 * DEFAULT_DAYS else "month"]:
            context.say()
            if list(usage.by(dimension)) == [REST]:
                context.say(t(f"report.none_{dimension}"))
            else:
                _show_table(context, db, dimension, usage.by(dimension))
        spikes = "" if window.until < context.now else wording.spike_notice(db, context.now, window.projects)
        notes = [*_remarks(usage, args.threshold), spikes, *gaps(db, usage)]
        context.say("\n".join(["", *filter(None, notes), price_basis(prices)]))
    return 0


def _headline(db: sqlite3.Connection, usage: Usage, window: Window) -> list[str]:
    total = usage.total
    parts = [
        cost_cell(total),
        t("report.requests", n=queries.count_requests(db, window)),
        t("report.sessions", n=queries.count_sessions(db, window)),
        t("report.hit", rate=text.percent(total.hit_rate)),
    ]
    if total.one_hour_share is not None:
        shares = {"hour": text.percent(total.one_hour_share), "minutes": text.percent(1 - total.one_hour_share)}
        parts.append(t("report.ttl", **shares))
    return parts


def _remarks(usage: Usage, threshold: float) -> list[str]:
    total, remarks = usage.total, []
    if total.hit_rate is not None and total.hit_rate < threshold and total.responses >= trend.FEWEST_RESPONSES:
        remarks.append(t("report.low_hit", rate=text.percent(total.hit_rate), threshold=text.percent(threshold)))
    if total.unfinished:
        remarks.append(t("report.lower_bound", n=total.unfinished))
    return remarks


def _show_table(context: Context, db: sqlite3.Connection, dimension: str, sums: dict[str, Totals]) -> None:
    names = list(sums) if dimension in ("day", "month", "model") else list(sums)[:MAX_ROWS]
    names += [REST] if REST in sums and REST not in names else []
    labels = _labels(db, dimension, names)
    drops = trend.hit_rate_drops(sums) if dimension == "day" else []
    columns = ["cost", "input", "output", "read", "write", "hit", "hour"]
    shown = (
        columns if context.columns >= _WIDE * (1.5 if dimension in _LONG_NAMES else 1) else ["cost", "output", "hit"]
    )
    rows = []
    for name in names:
        cells = dict(zip(columns, [*totals_cells(sums[name]), text.percent(sums[name].one_hour_share)]))
        cells["hit"] = ("▼ " if name in drops else "") + cells["hit"]
        rows.append([labels.get(name, name), *(cells[column] for column in shown)])
    context.table([t(f"report.column_{column}") for column in (dimension, *shown)], rows, "l" + "r" * len(shown))
    if len(sums) > len(names):
        rest = sum(totals.priced_usd for name, totals in sums.items() if name not in names)
        context.say(t("report.more", n=len(sums) - len(names), cost=text.money(rest)))
    if dimension == "session":
        context.say(t("report.session_hint", id=text.plain(names[0][:8])))
    if drops:
        context.say(t("report.drop"))


def _labels(db: sqlite3.Connection, dimension: str, names: list[str]) -> dict[str, str]:
    if dimension == "project":
        return {name: "…" + name[-39:] if len(paths.tilde(name)) > 40 else paths.tilde(name) or "—" for name in names}
    if dimension == "session":
        titles, rows = queries.session_titles(db), filter(None, (queries.session(db, name) for name in names))
        return {
            row["id"]: f"{row['id'][:8]} {clock.local_day(row['started'])} "
            + (titles[row["id"]] or project.name(row["project"]))
            for row in rows
        }
    return {REST: t(f"report.rest_{dimension}")} if REST in names else {}


def _as_json(
    db: sqlite3.Connection, usage: Usage, window: Window, prices: Prices, dimensions: list[str]
) -> dict[str, object]:
    plurals = {"branch": "branches", "pr": "pull_requests"}
    breakdowns = {
        plurals.get(each, f"{each}s"): {name: totals.as_json() for name, totals in usage.by(each).items()}
        for each in dict.fromkeys(["model", "day", "month", *dimensions])
    }
    if "session" in dimensions:
        titles = queries.session_titles(db)
        for name, entry in breakdowns["sessions"].items():
            entry["title"] = titles.get(name) or None
    return {
        "version": __version__,
        "since": window.since or None,
        "until": periods.named_end(window),
        "prices_collected": prices.collected,
        **usage.total.as_json(),
        "cost_usd": round(usage.total.priced_usd, 9),
        "requests": queries.count_requests(db, window),
        "session_count": queries.count_sessions(db, window),
        "responses_without_final_usage": usage.total.unfinished,
        "unpriced_models": usage.unpriced_models(),
        "skipped_lines": queries.skipped_lines(db),
        **breakdowns,
    }


def _write_csv(usage: Usage, dimensions: list[str]) -> None:
    import csv

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["by", "name", *Totals().as_json()])
    for dimension in dimensions:
        for name, totals in usage.by(dimension).items():
            cell = text.plain(name)
            inert = "'" + cell if cell.startswith(_FORMULA_SIGNS) else cell  # or a spreadsheet would run it
            writer.writerow([dimension, inert, *totals.as_json().values()])


def _share(word: str) -> float:
    try:
        if 0 <= float(word) <= 1:
            return float(word)
    except ValueError:
        pass
    raise ArgumentTypeError(t("report.bad_share", value=text.plain(word)))

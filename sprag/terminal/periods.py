"""The period and the projects that a command is asked about: its options, their meaning and their wording."""

from __future__ import annotations

import argparse
import os
import re
import sqlite3
import time
from datetime import date, datetime, timedelta

from sprag import clock, text
from sprag.errors import SpragError, UsageError
from sprag.host import paths, project
from sprag.messages import t
from sprag.store import queries
from sprag.store.queries import Window
from sprag.terminal.context import Context
from sprag.terminal.parser import positive_int

ALL_DAYS = 10**6
_DAYS_AGO = {"today": 0, "오늘": 0, "yesterday": 1, "어제": 1}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_KOREAN_WEEKDAYS = ("월요일", "화요일", "수요일", "목요일", "금요일", "토요일", "일요일")


def add_window(parser: argparse.ArgumentParser, default_days: int, days_help: str = "") -> None:
    days_help = days_help or t("history.days", days=default_days)
    span = parser.add_mutually_exclusive_group()
    span.add_argument("-d", "--days", type=positive_int, metavar="N", help=days_help)
    span.add_argument("--hours", type=positive_int, metavar="N", help=t("history.hours"))
    span.add_argument("--since", type=local_date, metavar="DATE", help=t("history.since"))
    span.add_argument("--all", action="store_true", help=t("history.all"))
    parser.add_argument("--until", type=local_date, metavar="DATE", help=t("history.until"))
    parser.add_argument("-p", "--project", nargs="?", const=".", metavar="NAME", help=t("history.project"))
    parser.set_defaults(default_days=default_days)


def window(args: argparse.Namespace, context: Context, db: sqlite3.Connection) -> Window:
    """The window that `add_window`'s options describe. Days are local, and both ends are included."""
    until = queries.FOREVER if args.all and not args.until else end_of(args.until or date.fromtimestamp(context.now))
    if args.since:
        since = midnight(args.since)
    elif args.hours:
        since = (until if args.until else context.now) - args.hours * clock.HOUR
    elif args.all or (args.until and not args.days):
        since = 0
    else:
        since = start_of_days(args.days or args.default_days, until - 1 if args.until else context.now)
    if since >= until and args.until:
        raise UsageError(t("history.backwards"))
    projects = find_projects(args.project, context, db) if args.project else None
    return Window(max(since, 0), until if since < until else queries.FOREVER, projects)


def last_days(days: int, now: float) -> Window:
    """Today included. It ends tonight, so that sessions dated by a wrong clock stay out."""
    return Window(start_of_days(days, now), end_of(date.fromtimestamp(now)))


def start_of_days(days: int, now: float) -> float:
    """Local midnight at the start of the last `days` days, today included."""
    return midnight(date.fromtimestamp(now) - timedelta(days=days - 1)) if days < now / clock.DAY - 2 else 0


def midnight(day: date) -> float:
    return time.mktime(day.timetuple())


def end_of(day: date) -> float:
    return midnight(day + timedelta(days=1))


def named_end(span: Window) -> float | None:
    """For JSON: None if the window runs up to the present."""
    return None if span.until in (queries.FOREVER, end_of(date.fromtimestamp(clock.now()))) else span.until


def describe(span: Window, now: float) -> str:
    """`2026-12-01 to 2026-12-25`, with the projects if it is not all of them."""
    end = clock.local_day(min(span.until - 1, max(now, span.since)))
    if span.since:
        start = clock.local_minute(span.since).removesuffix(" 00:00")
        period = t("history.period", start=start, end=end)
    else:
        period = t("history.all_time") if span.until == queries.FOREVER else t("history.up_to", end=end)
    if span.projects is None:
        return period
    return f"{period}, {', '.join(sorted({text.plain(project.name(key)) for key in span.projects}))}"


def nothing_found(db: sqlite3.Connection, span: Window, now: float, command: str) -> str:
    """Why a window is empty, and what to try."""
    latest = queries.latest_activity(db)
    if latest is None:
        return t("history.none", folder=text.path(paths.transcripts_dir()))
    return t("history.none_in_window", period=describe(span, now), latest=clock.local_day(latest), command=command)


def find_projects(wanted: str, context: Context, db: sqlite3.Connection, exact: bool = False) -> list[str]:
    """The stored projects that a folder, a name or, unless `exact`, a part of a name stands for."""
    known = queries.projects(db)
    if wanted == ".":
        return [project.key(context.project)]
    folder = project.key(project.root(os.path.abspath(os.path.expanduser(wanted))))
    name = project.key(wanted).casefold()
    matches = (
        [key for key in known if key == wanted or ("/" in wanted and key == folder)]
        or [key for key in known if project.name(key).casefold() == name]
        or [key for key in known if name in key.casefold() and not exact]
    )
    if not matches:
        raise SpragError(t("history.no_project", name=text.plain(wanted)))
    return matches


def local_date(word: str) -> date:
    """`2026-12-01` in any year-first spelling, `today`, `yesterday`, the latest `monday`, or `3d` or `2w` ago."""
    try:
        day = _named_day(word.strip().lower(), date.fromtimestamp(clock.now()))
    except (ValueError, OverflowError):
        day = date.min
    if not 1970 < day.year < 3000:
        raise argparse.ArgumentTypeError(t("history.bad_date", value=text.plain(word)))
    return day


def _named_day(word: str, today: date) -> date:
    if word in _DAYS_AGO:
        return today - timedelta(days=_DAYS_AGO[word])
    if ago := re.fullmatch(r"(\d+) ?(d|days?|일|w|weeks?|주)( ago| ?전)?", word):
        return today - timedelta(days=int(ago[1]) * (7 if ago[2][0] in "w주" else 1))
    for number, (english, korean) in enumerate(zip(_WEEKDAYS, _KOREAN_WEEKDAYS)):
        if (len(word) >= 3 and english.startswith(word)) or word in (korean, korean[0]):
            return today - timedelta(days=(today.weekday() - number) % 7)
    if word.isdecimal() and len(word) == 8:
        return datetime.strptime(word, "%Y%m%d").date()
    return datetime.strptime(re.sub(r"[./] ?", "-", word.rstrip(".")), "%Y-%m-%d").date()

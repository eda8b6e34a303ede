"""The time axis: hours for one day, then days, weeks, months or years, so that a bar is never a sliver."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby

from sprag import clock
from sprag.messages import t
from sprag.terminal.periods import midnight

HOUR, DAY, WEEK, MONTH, YEAR = "hour", "day", "week", "month", "year"
_MOST_DAYS = {DAY: 92, WEEK: 550, MONTH: 2600}


@dataclass
class Period:
    keys: list[str]  # its local days; none for an hour
    name: str
    tick: str
    year: str  # goes under the tick, if the axis spans several
    since: float
    until: float


@dataclass
class Timeline:
    unit: str
    periods: list[Period]


def spanning(active_days: Iterable[str]) -> Timeline:
    """From the first of these local days to the last. Before and after them, nothing is known to be zero."""
    active = sorted({date.fromisoformat(day) for day in active_days})
    if len(active) < 2:
        return Timeline(HOUR, _hours(active[0]) if active else [])
    days = [active[0] + timedelta(days=offset) for offset in range((active[-1] - active[0]).days + 1)]
    unit = next((unit for unit, most in _MOST_DAYS.items() if len(days) <= most), YEAR)
    return Timeline(unit, [_period(list(group), unit) for _, group in groupby(days, lambda day: _start(day, unit))])


def dates(first: str, last: str) -> str:
    return first if first == last else t("history.period", start=first, end=last)


def _start(day: date, unit: str) -> date:
    if unit == WEEK:
        return day - timedelta(days=day.weekday())
    return day if unit == DAY else day.replace(month=day.month if unit == MONTH else 1, day=1)


def _period(days: list[date], unit: str) -> Period:
    first, last = days[0], days[-1]
    name = dates(str(first), str(last))
    month = t("statusline.months").split()[first.month - 1]
    tick = {YEAR: str(first.year), MONTH: month}.get(unit) or t("statusline.date", month=month, day=first.day)
    year = "" if unit == YEAR else str(first.year)
    return Period(list(map(str, days)), name, tick, year, midnight(first), midnight(last + timedelta(days=1)))


def _hours(day: date) -> list[Period]:
    """A day on which the clocks change has 23 or 25."""
    end = int(midnight(day + timedelta(days=1)))
    hours = []
    for start in range(int(midnight(day)), end, clock.HOUR):
        name = clock.local_minute(start)
        hours.append(Period([], name, name.partition(" ")[2], "", start, min(start + clock.HOUR, end)))
    return hours

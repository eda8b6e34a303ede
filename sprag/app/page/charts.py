"""Inline SVG. Places are percentages and there is no viewBox, so a chart fits any width and its text keeps its size."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from sprag.app.page.markup import Content, Html, join, tag
from sprag.app.page.timeline import Period

_MOST_STEPS = 4
_MOST_TICKS = 7
_WIDEST_BAR = 9.0  # percent of the plot


@dataclass
class Scale:
    ticks: list[float]
    spell: Callable[[float], str]

    def y(self, value: float) -> float:
        return 100 * (self.ticks[-1] - value) / (self.ticks[-1] - self.ticks[0])


def dollar_scale(values: Iterable[float]) -> Scale:
    """Round steps that take in zero and every value."""
    every = [0.0, *values]
    low, high = min(every), max(every)
    high = high if high > low else 1.0
    power = 10.0 ** math.floor(math.log10((high - low) / _MOST_STEPS))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor * _MOST_STEPS >= high - low)
    digits = 0 if step >= 1 else max(2, -math.floor(math.log10(step)))

    def spell(usd: float) -> str:
        amount = f"{abs(usd) / 1000:,.0f}k" if step >= 1000 else f"{abs(usd):,.{digits}f}"
        return f"{'-' if usd < 0 else ''}${amount if usd else 0}"

    return Scale([step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1)], spell)


def rate_scale(lowest: float) -> Scale:
    """Up to 100%, from a round figure under the lowest."""
    step = 10 if lowest >= 0.6 else 25
    start = min(100 - step, math.floor(lowest * 100 / step) * step)
    return Scale([percent / 100 for percent in range(start, 101, step)], lambda share: f"{share:.0%}")


def at(percent: float) -> str:
    return f"{round(percent, 2):g}%"


def centre(position: int, count: int) -> float:
    return 100 * (position + 0.5) / count


def plot(label: str, periods: Sequence[Period], scale: Scale, marks: Content, tips: Sequence[Content]) -> Html:
    """Marks on their axes. `tips` has what each period shows under a pointer or a finger."""
    grid = []
    for value in scale.ticks:
        y = at(scale.y(value))
        grid.append(tag("line.grid" if value else "line.axis", x1=0, x2="100%", y1=y, y2=y))
        grid.append(tag("text.y", scale.spell(value), x=-8, y=y, dy=4))
    years = periods[0].year != periods[-1].year
    ticks = [
        tag("text.x.minor" if order % 2 else "text.x", words, x=at(centre(place, len(periods))), y="100%", dy=drop)
        for order, place in enumerate(range(0, len(periods), math.ceil(len(periods) / _MOST_TICKS)))
        for words, drop in [(periods[place].tick, 20), *([(periods[place].year, 35)] if years else [])]
    ]
    slots = [
        tag("div.late" if place * 2 >= len(periods) else "div", tag("div.tip", tag("b", period.name), tip), tabindex=-1)
        if tip
        else tag("div")
        for place, (period, tip) in enumerate(zip(periods, tips))
    ]
    drawing = tag("svg", grid, ticks, marks, role="img", aria_label=label)
    return tag("div.plot.years" if years else "div.plot", drawing, tag("div.slots", slots, aria_hidden="true"))


def tip_line(name: str, value: str, style: str = "") -> Html:
    return tag("p", tag("span", swatch(style), name), tag("span", value))


def swatch(style: str) -> Html | None:
    colour = tag(f"rect.{style}", width="100%", height="100%", rx=2)
    return tag("svg.swatch", colour, aria_hidden="true") if style else None


def columns(stacks: Sequence[Sequence[tuple[str, float]]], scale: Scale) -> Html:
    """For each period, a stack of (style, amount) from the bottom up."""
    width = min(_WIDEST_BAR, 74 / len(stacks))
    bars = []
    for place, stack in enumerate(stacks):
        top, left = 0.0, centre(place, len(stacks)) - width / 2
        for style, amount in stack:
            if amount > 0:
                height, top = scale.y(top) - scale.y(top + amount), top + amount
                y = at(scale.y(top))
                bars.append(tag(f"rect.bar.{style}", x=at(left), y=y, width=at(width), height=at(height)))
    return join(bars)


def line(values: Sequence[float | None], scale: Scale) -> Html:
    """Dotted across periods that have no value."""
    points = [
        (place, at(centre(place, len(values))), at(scale.y(value)))
        for place, value in enumerate(values)
        if value is not None
    ]
    strokes = [
        tag("line.trace" if later - place == 1 else "line.trace.gap", x1=x1, y1=y1, x2=x2, y2=y2)
        for (place, x1, y1), (later, x2, y2) in zip(points, points[1:])
    ]
    return join([strokes, (tag("circle.dot", cx=x, cy=y, r=3 if len(values) <= 40 else 2) for _, x, y in points)])


def band(ranges: Sequence[tuple[float, float] | None], scale: Scale) -> Html:
    """From low to high, with the low end drawn as a line."""
    known = [(centre(place, len(ranges)), each) for place, each in enumerate(ranges) if each]
    edge = [*((x, high) for x, (_, high) in known), *((x, low) for x, (low, _) in reversed(known))]
    area = tag("polygon.band", points=" ".join(f"{x:.2f},{scale.y(value):.2f}" for x, value in edge))
    x, (low, high) = known[-1]
    latest = tag("line.reach", x1=at(x), x2=at(x), y1=at(scale.y(low)), y2=at(scale.y(high)))
    stretched = tag("svg", area, viewBox="0 0 100 100", preserveAspectRatio="none")
    return join([stretched, latest, line([each[0] if each else None for each in ranges], scale)])


def flag(sign: str, place: int, count: int, y: float) -> Html:
    """A sign just above a point."""
    return tag("text.flag", sign, x=at(centre(place, count)), y=at(y), dy=-7)


def share_row(name: Content, value: str, share: float | None, style: str) -> Html:
    """An entry of a breakdown. It has no bar where its share is unknown."""
    bar = tag(f"rect.{style}", width=at(max(0.8, 100 * share)), height="100%", rx=2) if share else None
    track = tag("svg.share", tag("rect.track", width="100%", height="100%", rx=2), bar, aria_hidden="true")
    return tag("li", tag("span", name), tag("b", value), None if share is None else track)


def beside(chart: Content, caption: str, rows: Iterable[Html]) -> Html:
    """A chart over time, if there is one, and the breakdown of its total."""
    breakdown = tag("div", tag("h3", caption), tag("ul.shares", rows))
    return tag("div.split", tag("div.chart", chart), breakdown) if chart else tag("div.alone", breakdown)


def hatching() -> Html:
    """The fill of estimated amounts, which needs no colour to be told apart."""
    stripes = tag("rect.hatch-ground", width=5, height=5), tag("rect.hatch-line", width=2.5, height=5)
    pattern = tag(
        "pattern", stripes, id="hatch", width=5, height=5, patternUnits="userSpaceOnUse", patternTransform="rotate(45)"
    )
    return tag("svg.definitions", tag("defs", pattern), aria_hidden="true")

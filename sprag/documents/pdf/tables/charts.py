"""Where a page has charts, whose frames and labels would pass for a table."""

from __future__ import annotations

import re
from collections.abc import Iterator
from statistics import median

from sprag.documents.pdf import geometry
from sprag.documents.pdf.geometry import Word
from sprag.documents.reading_order import Box

_TICK = re.compile(r"[$€£]?([-−]?\d[\d,]*(?:\.\d+)?)%?")
_LEAST_TICKS = 4
_LEAST_MARKS = 3  # bars, or pieces of a curve
_LEAST_CURVE = 12
_LABEL_ROOM = 25
_USUAL_PLOT = 250


def find(words: list[Word], strokes: list[Box], shades: list[tuple[int, Box]], curves: list[Box]) -> list[Box]:
    found = [*_plots(words, strokes), *_bars(shades), *_curves(curves)]
    return [(a - _LABEL_ROOM, b - _LABEL_ROOM / 2, c + _LABEL_ROOM, d + _LABEL_ROOM) for a, b, c, d in found]


def _around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _plots(words: list[Word], strokes: list[Box]) -> Iterator[Box]:
    """What lies beside an axis: numbers at equal distances that grow upwards or to the right by equal steps."""
    values = {word: _value(found[1]) for word in words if (found := _TICK.fullmatch(word.text))}
    by_right, by_bottom = sorted(values, key=lambda word: word.right), sorted(values, key=lambda word: word.bottom)
    for column in geometry.runs(by_right, lambda run, word: word.right - run[-1].right < 1.5):
        for ticks in _scales([(-word.top, values[word], word) for word in column]):
            low, high = ticks[0], ticks[-1]
            is_spread = (low.top - high.top) / (len(ticks) - 1) > 2.2 * low.size and not 1900 < values[low] < 2100
            if is_spread or 0 in map(values.get, ticks):
                ends = [
                    c for a, b, c, _ in strokes if abs(a - low.right) < 20 and high.top < b < low.bottom and c > a + 40
                ]
                yield low.left, high.top, max(ends, default=low.right + _USUAL_PLOT), low.bottom
    for row in geometry.runs(by_bottom, lambda run, word: word.bottom - run[-1].bottom < 1):
        for ticks in _scales([((word.left + word.right) / 2, values[word], word) for word in row]):
            first, last = ticks[0], ticks[-1]
            ends = [b for a, b, c, d in strokes if a == c and first.left < a < last.right and abs(d - first.top) < 12]
            if 0 in map(values.get, ticks) and min(ends, default=first.top) < first.top - 40:
                yield first.left, min(ends), last.right, first.bottom


def _value(digits: str) -> float:
    return float(digits.replace(",", "").replace("−", "-"))


def _scales(marks: list[tuple[float, float, Word]]) -> Iterator[list[Word]]:
    """Each mark is a place, a value and its word."""
    marks.sort(key=lambda mark: mark[0])
    steps = [(b[0] - a[0], round(b[1] - a[1], 6), a[2], b[2]) for a, b in zip(marks, marks[1:])]
    for run in geometry.runs(steps, lambda run, step: step[1] == run[0][1] and abs(step[0] - run[0][0]) < 2):
        if len(run) >= _LEAST_TICKS - 1 and run[0][1] > 0:
            yield [run[0][2], *(step[3] for step in run)]


def _bars(shades: list[tuple[int, Box]]) -> Iterator[Box]:
    """Rectangles of one colour and thickness, on one base but of different lengths, with room between them."""
    series: dict[tuple[int, ...], list[Box]] = {}
    for colour, box in shades:
        left, top, right, bottom = box
        series.setdefault((0, colour, round(bottom), round((right - left) / 2)), []).append(box)
        series.setdefault((1, colour, round(left), round((bottom - top) / 2)), []).append(box)
    for (side, *_), bars in series.items():
        lengths = {round((box[3 - side] - box[1 - side]) / 2) for box in bars}
        if len(lengths) >= max(_LEAST_MARKS, len(bars) / 3):
            bars.sort(key=lambda box: box[side])
            gaps = [after[side] - before[side + 2] for before, after in zip(bars, bars[1:])]
            usual = median(gaps)
            if usual > 1.5 and sum(abs(gap - usual) < 1 for gap in gaps) > len(gaps) / 2:
                yield _around(bars)


def _curves(curves: list[Box]) -> Iterator[Box]:
    """One slanted line may part a table's corner cell."""
    large = sorted((box for box in curves if max(box[2] - box[0], box[3] - box[1]) > _LEAST_CURVE), key=lambda x: x[1])
    for group in geometry.runs(large[:500], lambda group, box: box[1] < max(x[3] for x in group) + _LABEL_ROOM):
        if len(group) >= _LEAST_MARKS or any(box[2] - box[0] > _USUAL_PLOT * 0.6 for box in group):
            yield _around(group)

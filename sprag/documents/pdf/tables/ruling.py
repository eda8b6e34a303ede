"""The straight lines on a page, and the shapes that they form."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from sprag.documents.pdf import geometry
from sprag.documents.pdf.geometry import Word
from sprag.documents.reading_order import Box
from sprag.typed import NamedTuple

_SLACK = 2.5
_REACH = 4  # lines this close to each other meet
_MAX_CROSSINGS = 250_000
_SAME_END = 8
_LEAST_RULE = 60


class Stroke(NamedTuple):
    place: float  # across its own direction
    start: float
    end: float

    def covers(self, at: float) -> bool:
        return self.start <= at <= self.end


class Ruling:
    def __init__(self, across: list[Stroke], down: list[Stroke], charts: list[Box]) -> None:
        self.across, self.down = sorted(across), sorted(down)
        self.charts = charts
        self._ys = [stroke.place for stroke in self.across]
        self._xs = [stroke.place for stroke in self.down]

    def rules(self, top: float, bottom: float) -> list[Stroke]:
        return self.across[bisect_right(self._ys, top) : bisect_left(self._ys, bottom)]

    def walls(self, left: float, right: float, y: float) -> list[float]:
        """The lines down that pass a height between two places."""
        found = self.down[bisect_right(self._xs, left) : bisect_left(self._xs, right)]
        return [wall.place for wall in found if wall.covers(y)]

    def box(self) -> Box:
        xs = [*self._xs, *(end for stroke in self.across for end in stroke[1:])]
        ys = [*self._ys, *(end for stroke in self.down for end in stroke[1:])]
        return min(xs), min(ys), max(xs), max(ys)

    def grids(self) -> list[Ruling]:
        """Lines that meet, if at least one of them parts two columns."""
        groups: list[tuple[set[Stroke], list[Stroke]]] = []
        for wall in self.down if len(self.across) * len(self.down) < _MAX_CROSSINGS else ():
            near = self.rules(wall.start - _REACH, wall.end + _REACH)
            if met := {rule for rule in near if rule.start - _REACH <= wall.place <= rule.end + _REACH}:
                touching = [group for group in groups if group[0] & met]
                groups = [group for group in groups if not group[0] & met]
                met = met.union(*(group[0] for group in touching))
                groups.append((met, [wall, *(other for group in touching for other in group[1])]))
        found = [Ruling(list(across), down, self.charts) for across, down in groups]
        return [grid for grid in found if any(grid.box()[0] + 6 < x < grid.box()[2] - 6 for x in grid._xs)]

    def stacks(self) -> Iterator[list[Stroke]]:
        """Long lines above each other that start and end alike, as those of one table do."""
        long = sorted((rule for rule in self.across if rule.end - rule.start > _LEAST_RULE), key=lambda x: x.start)
        for same_start in geometry.runs(long, lambda run, rule: rule.start - run[0].start < _SAME_END):
            by_end = sorted(same_start, key=lambda rule: rule.end)
            for stack in geometry.runs(by_end, lambda run, rule: rule.end - run[0].end < _SAME_END):
                if len(stack) > 1:
                    yield sorted(stack)


def of(lines: list[Box], words: list[Word], charts: list[Box]) -> Ruling:
    """Rows of dashes count as lines, and a word's underline does not."""
    across = [Stroke(top, left, right) for left, top, right, bottom in lines if top == bottom]
    down = merged(Stroke(left, top, bottom) for left, top, right, bottom in lines if left == right)
    starts = {(round(word.left), round(word.bottom / 2)) for word in words} if across else set()
    ends = {(round(word.right), round(word.bottom / 2)) for word in words} if across else set()
    kept = [
        rule
        for rule in merged(across)
        if not (_is_among(starts, rule.start, rule.place, 1) and _is_among(ends, rule.end, rule.place, 3))
        or _passes_a_gap(rule, words)
    ]
    typed = (Stroke(geometry.middle(word), word.left, word.right) for word in words if is_typed_rule(word))
    return Ruling([*kept, *merged(typed)], down, charts)


def _is_among(corners: set[tuple[int, int]], x: float, y: float, slack: int) -> bool:
    return any((round(x) + dx, round(y / 2) + dy) in corners for dx in range(-slack, 2) for dy in (0, 1))


def _passes_a_gap(rule: Stroke, words: list[Word]) -> bool:
    """The rule under a row may start and end with its text too, but it runs on between the cells."""
    above = [x for x in words if abs(x.bottom - rule.place) < 4 and rule.covers((x.left + x.right) / 2)]
    return bool(above) and len(geometry.occupied(((x.left, x.right) for x in above), 1.5 * above[0].size)) > 1


def is_typed_rule(word: Word) -> bool:
    return len(word.text) > 4 and not word.text.strip("-_=─—+\xad")


def merged(strokes: Iterable[Stroke]) -> list[Stroke]:
    """Pieces of one line, and both halves of a double line, as one stroke."""
    return [
        Stroke(level[0].place, start, end)
        for level in geometry.runs(sorted(strokes), lambda level, stroke: stroke.place - level[0].place <= _SLACK)
        for start, end in geometry.occupied(((stroke.start, stroke.end) for stroke in level), _SLACK + 1)
    ]


def shade_edges(shades: list[tuple[int, Box]]) -> list[Stroke]:
    """Where a colour ends upwards or downwards. Word processors paint one cell in several pieces."""
    by_height: dict[tuple[int, int], list[Box]] = {}
    for colour, box in shades:
        for step in range(int(box[1]) // 20, min(int(box[3]), int(box[1]) + 2000) // 20 + 1):
            by_height.setdefault((colour, step), []).append(box)

    def is_painted(colour: int, x: float, y: float) -> bool:
        return any(a <= x <= c and b <= y <= d for a, b, c, d in by_height.get((colour, int(y) // 20), ()))

    return merged(
        Stroke(y, left, right)
        for colour, (left, top, right, bottom) in shades
        for y, beyond in ((top, top - 0.4), (bottom, bottom + 0.4))
        if not is_painted(colour, (left + right) / 2, beyond)
    )

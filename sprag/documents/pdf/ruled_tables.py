"""Tables whose cells are drawn with lines."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from statistics import median

from sprag.documents import tables
from sprag.documents.pdf import geometry
from sprag.documents.pdf.geometry import Row, Span, Word
from sprag.documents.reading_order import Box
from sprag.typed import NamedTuple

Join = Callable[[list[Span]], str]
_SLACK = 2.5
_MAX_CROSSINGS = 250_000


class Stroke(NamedTuple):
    """A straight line on the page, across or down."""

    place: float  # across its own direction
    start: float
    end: float


def extract(words: list[Word], strokes: list[Box], join: Join) -> tuple[list[Word], list[Span]]:
    """The words outside any table, and each table as a span."""
    across = _merged([Stroke(top, left, right) for left, top, right, bottom in strokes if top == bottom])
    down = _merged([Stroke(left, top, bottom) for left, top, right, bottom in strokes if left == right])
    found = []
    if len(across) * len(down) < _MAX_CROSSINGS:
        for grid in sorted(_grids(across, down), key=lambda grid: grid.ys[-1] - grid.ys[0]):
            inside = [word for word in words if grid.holds(word)]
            if inside and (table := grid.table(inside, join)):
                words = [word for word in words if not grid.holds(word)]
                box = (grid.xs[0], grid.ys[0], grid.xs[-1], grid.ys[-1])
                found.append(Span([Word(" ", box, inside[0].size, inside[0].order)], block=table))
    return words, found


def _merged(strokes: list[Stroke]) -> list[Stroke]:
    """Pieces of one line, and both halves of a double line, as one stroke."""
    return [
        Stroke(level[0].place, start, end)
        for level in geometry.runs(sorted(strokes), lambda level, stroke: stroke.place - level[0].place <= _SLACK)
        for start, end in geometry.occupied(((stroke.start, stroke.end) for stroke in level), _SLACK + 1)
    ]


def _grids(across: list[Stroke], down: list[Stroke]) -> Iterator[_Grid]:
    groups: list[tuple[set[Stroke], list[Stroke]]] = []
    for stroke in down:
        x, top, bottom = stroke
        met = {one for one in across if top - 4 <= one.place <= bottom + 4 and one.start - 4 <= x <= one.end + 4}
        if met:
            touching = [group for group in groups if group[0] & met]
            groups = [group for group in groups if not group[0] & met]
            met = met.union(*(group[0] for group in touching))
            groups.append((met, [stroke, *(other for group in touching for other in group[1])]))
    for horizontal, vertical in groups:
        grid = _Grid(sorted(horizontal), vertical)
        if len(grid.xs) > 2 and len(grid.ys) > 2:
            yield grid


def _edges(lines: list[Stroke], crossing: list[Stroke]) -> list[float]:
    """Where the lines lie; a table without an outer border ends where the crossing lines do."""
    edges = sorted({line.place for line in lines})
    start, end = min(line.start for line in crossing), max(line.end for line in crossing)
    return [start] * (start < edges[0] - 6) + edges + [end] * (end > edges[-1] + 6)


class _Grid:
    def __init__(self, across: list[Stroke], down: list[Stroke]) -> None:
        self.xs, self.ys = _edges(down, across), _edges(across, down)
        self._across: dict[float, list[Stroke]] = {}
        self._down: dict[float, list[Stroke]] = {}
        for by_place, strokes in ((self._across, across), (self._down, down)):
            for stroke in strokes:
                by_place.setdefault(stroke.place, []).append(stroke)

    def holds(self, word: Word) -> bool:
        return self.xs[0] < _middle(word)[0] < self.xs[-1] and self.ys[0] < _middle(word)[1] < self.ys[-1]

    def table(self, words: list[Word], join: Join) -> str:
        """Empty if the lines are a frame or a chart rather than a table."""
        placed: dict[tuple[int, int], list[Word]] = {}
        for span in geometry.spans(words):
            for word, column in zip(span.words, self._columns(span)):
                placed.setdefault((bisect_right(self.ys, _middle(word)[1]) - 1, column), []).append(word)
        extents = self._extents()
        contents: dict[tuple[int, int], list[Row]] = {}
        for (row, column), (height, width) in list(extents.items()):
            found = [word for at in _positions((row, column), height, width) for word in placed.get(at, ())]
            lines = geometry.rows(geometry.spans(found))
            if width > 1 and (parts := self._parted(lines)):
                extents.update({(row, at): (height, 1) for at in range(column, column + width)})
                contents.update({(row, at): part for at, part in parts.items()})
            elif lines:
                contents[row, column] = lines
        if len({row for row, _ in contents}) < 2 or len({column for _, column in contents}) < 2:
            return ""
        if sum(len(lines) * (max(map(len, lines)) > 2) for lines in contents.values()) > len(contents):
            return ""  # the cells hold columns of their own, which only alignment shows
        if any(len(lines) > 20 and median(len(line[0].words) for line in lines) > 5 for lines in contents.values()):
            return ""  # a page of text in a frame
        cells: list[tables.Cell] = []
        bands = range(len(self.ys) - 1)
        records = [_records([lines for at, lines in contents.items() if at[0] == row]) for row in bands]
        firsts = [0, *accumulate(map(len, records))]
        used = {column for _, column in contents}
        for (row, column), (height, width) in extents.items():
            by_record: dict[int, list[Span]] = {0: []}
            for line in map(geometry.whole, contents.get((row, column), ())):
                by_record.setdefault(max(0, bisect_right(records[row], line.bottom - 1) - 1), []).append(line)
            reach = firsts[row + height] - firsts[row] if len(records[row]) == 1 else 1
            if column in used:
                cells += [tables.Cell(firsts[row] + at, column, join(x), reach, width) for at, x in by_record.items()]
        titles = [cell for cell in cells if cell.row == 0 and cell.text]
        if len(titles) == 1 and titles[0].columns == len(self.xs) - 1 and len(bands) > 2:
            return f"{titles[0].text}\n\n{tables.from_cells([cell for cell in cells if cell.row])}"
        return tables.from_cells(cells)

    def _parted(self, lines: list[Row]) -> dict[int, list[Row]]:
        """A wide cell's lines by column, if they stand in the columns: shaded rows and headers often lack lines."""
        starts = [[self._columns(span)[0] for span in line] for line in lines]
        first = next((at for at, columns in enumerate(starts) if len(set(columns)) > 1), None)
        if first is None:
            return {}
        parts = dict.fromkeys(starts[first], lines[:first])  # a heading over them all
        for line, columns in zip(lines[first:], starts[first:]):
            for column in dict.fromkeys(columns):
                parts.setdefault(column, []).append([span for span, at in zip(line, columns) if at == column])
        return parts

    def _columns(self, span: Span) -> list[int]:
        """Each word's column. Text that is too long for its cell runs over the line, and still belongs to it."""
        columns: list[int] = []
        for before, word in zip([None, *span.words], span.words):
            column = min(max(bisect_right(self.xs, word.left + 0.25 * word.size) - 1, 0), len(self.xs) - 2)
            runs_over = before is not None and word.left - before.right < 0.35 * word.size and before.spaced
            columns.append(columns[-1] if runs_over else column)
        return columns

    def _extents(self) -> dict[tuple[int, int], tuple[int, int]]:
        """Each cell's first row and column, with its height and width."""
        xs, ys = self.xs, self.ys
        extents: dict[tuple[int, int], tuple[int, int]] = {}
        taken: set[tuple[int, int]] = set()
        for row, column in _positions((0, 0), len(ys) - 1, len(xs) - 1):
            if (row, column) in taken:
                continue
            last, bottom = column, row
            while last + 2 < len(xs) and (row, last + 1) not in taken:
                if _drawn(self._down[xs[last + 1]], ys[row], ys[row + 1]):
                    break
                last += 1
            while bottom + 2 < len(ys) and not _drawn(self._across[ys[bottom + 1]], xs[column], xs[last + 1]):
                if any(at in taken for at in _positions((bottom + 1, column), 1, last - column + 1)):
                    break
                bottom += 1
            extents[row, column] = (bottom - row + 1, last - column + 1)
            taken.update(_positions((row, column), *extents[row, column]))
        return extents


def _records(cells: list[list[Row]]) -> list[float]:
    """The tops of the records in a row of cells: some tables draw a line only every few rows, or none at all."""
    figures = [
        lines
        for lines in cells
        if sum(tables.is_number(geometry.whole(line).text) for line in lines) > max(1, len(lines) / 2)
    ]
    if figures and sum(len(lines) > 1 for lines in cells) > 1:
        return [line[0].top for line in max(figures, key=len)]
    if len(cells) > 2 and median(map(len, cells)) > 5 and len({len(lines) for lines in cells}) == 1:
        return [line[0].top for line in cells[0]]
    return [0.0]


def _positions(origin: tuple[int, int], height: int, width: int) -> Iterator[tuple[int, int]]:
    return ((origin[0] + down, origin[1] + across) for down in range(height) for across in range(width))


def _drawn(strokes: list[Stroke], start: float, end: float) -> bool:
    return any(stroke.start <= (start + end) / 2 <= stroke.end for stroke in strokes)


def _middle(word: Word) -> tuple[float, float]:
    return word.left + min(word.right - word.left, word.size) / 2, (word.top + word.bottom) / 2

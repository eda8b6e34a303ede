"""A table's lines of text with what is known of each, and the cells that they are gathered into."""

from __future__ import annotations

from statistics import median

from sprag.documents.pdf import geometry
from sprag.documents.pdf.geometry import Row
from sprag.documents.pdf.tables import texts
from sprag.documents.pdf.tables.columns import Columns, Piece
from sprag.documents.pdf.tables.ruling import Ruling, Stroke

_MAX_DRAWN_LINES = 12  # one longer group may be a column that was drawn at once, not a cell


class Cell:
    def __init__(self, piece: Piece) -> None:
        self.spans = [piece.span]
        self.first, self.last = piece.first, piece.last
        self.height = 1

    def is_figure(self) -> bool:
        return all(texts.is_figure(span.text) for span in self.spans)


Record = dict[int, Cell]  # a row's cells, by their first columns


def put(record: Record, cell: Cell) -> None:
    if held := record.get(cell.first):
        held.spans += cell.spans
    else:
        record[cell.first] = cell


class Line:
    def __init__(self, row: Row, above: Line | None, columns: Columns, ruling: Ruling) -> None:
        self.row = row
        self.pieces = columns.place(row)
        self.y: float = median(map(geometry.middle, row))
        self.stub = self.pieces[0].span if self.pieces[0].first == 0 else None  # the text in the first column
        self.figures = {piece.first for piece in self.pieces if piece.first and texts.is_figure(piece.span.text)}
        self.has_amounts = any(piece.first and texts.is_amount(piece.span.text) for piece in self.pieces)
        self.is_labelled = bool(self.stub) and len(self.pieces) > 1
        self.is_all_figures = self.has_amounts and len(self.figures) == len(self.pieces) - bool(self.stub)
        self.is_walled = bool(ruling.walls(columns.middle(0), columns.middle(len(columns) - 1), self.y))
        self.gap = geometry.gap_between(above.row, row) if above else 0.0
        crossed = {x: columns.between(x.start, x.end) for x in (ruling.rules(above.y, self.y) if above else ())}
        self.rules: list[Stroke] = [rule for rule, found in crossed.items() if found]  # right above it
        self.is_ruled_off = len({column for found in crossed.values() for column in found}) == len(columns)
        self.is_drawn_with_above = self.is_drawn_anew = False


def read(rows: list[Row], columns: Columns, ruling: Ruling) -> list[Line]:
    lines: list[Line] = []
    for row in rows:
        lines.append(Line(row, lines[-1] if lines else None, columns, ruling))
    _read_drawing_order(lines)
    return lines


def are_walled(lines: list[Line]) -> bool:
    return sum(line.is_walled for line in lines) > len(lines) / 2


def _read_drawing_order(lines: list[Line]) -> None:
    """Most programs draw a table cell by cell. Then a row's lines interleave, and the next row starts further left."""
    sizes = [len(group) for group in geometry.drawn_together([line.row for line in lines])]
    is_long = max(sizes) > min(_MAX_DRAWN_LINES, len(lines) - 1)
    if is_long and sum(size > 1 for size in sizes) < 3:
        return
    shows_rows = max(sizes[1:], default=1) > 1  # a header alone may be drawn so
    start = last_column = 0
    for size in sizes:
        group = lines[start : start + size]
        pieces = sorted((piece for line in group for piece in line.pieces), key=lambda piece: piece.span.order)
        group[0].is_drawn_anew = shows_rows and pieces[0].first == 0 < last_column
        for line in group[1:]:
            line.is_drawn_with_above = True
        start, last_column = start + size, pieces[-1].first

"""A table's header: how far it goes, which lines make one heading, and which columns each heading spans."""

from __future__ import annotations

from collections.abc import Iterator

from sprag.documents.pdf import geometry
from sprag.documents.pdf.geometry import Span
from sprag.documents.pdf.tables.columns import Columns, Piece
from sprag.documents.pdf.tables.lines import Cell, Line, Record, are_walled, put
from sprag.documents.pdf.tables.ruling import Ruling

_MAX_LINES = 16
_MAX_LABEL_LINES = 3


def read(lines: list[Line], columns: Columns, ruling: Ruling) -> tuple[list[Record], int]:
    """The header's rows, and the number of lines that they took."""
    records: list[Record] = []
    start = 0
    for end in list(_ruled_ends(lines, len(columns))) or _unruled_end(lines):
        records += _stacked(lines[start:end], columns, ruling)
        start = end
    return records, start


def _ruled_ends(lines: list[Line], width: int) -> Iterator[int]:
    """Where each band of the header ends. Another follows only under headings that span."""
    start = 0
    for end in (at for at, line in enumerate(lines[: _MAX_LINES + 1]) if line.is_ruled_off):
        band = lines[start:end]
        if _has_data(band, lines[end:], is_walled=are_walled(lines)):
            return
        yield end
        start = end
        pieces = [piece for line in band for piece in line.pieces]
        spans = any(x.first < x.last for x in pieces) or len({x.first for x in pieces}) <= width / 2
        if not spans or lines[end].has_amounts or (lines[end].stub and not lines[end].is_labelled):
            return


def _has_data(band: list[Line], rest: list[Line], *, is_walled: bool) -> bool:
    labelled = [line for line in band if line.is_labelled]
    data = [line for line in labelled if line.is_all_figures]
    if len(data) > 1 or is_walled:
        return len(data) > 1
    if len(band) > 1 and data == band[-1:] and len(band[-2].pieces) >= len(band[-1].figures) > 1:
        return True
    is_over_figures = not any(line.has_amounts for line in band) and any(line.has_amounts for line in rest[:3])
    return len(labelled) > _MAX_LABEL_LINES and not is_over_figures


def _unruled_end(lines: list[Line]) -> list[int]:
    """Where the figures begin, with the labels right above them."""
    end = next((at for at, line in enumerate(lines[: _MAX_LINES + 1]) if line.has_amounts and (line.stub or at)), 0)
    while end and lines[end - 1].stub and not lines[end - 1].is_labelled:
        end -= 1
    labelled = [line for line in lines[:end] if line.is_labelled]
    return [end] if end and len(labelled) <= _MAX_LABEL_LINES and all(x.gap < 0.5 for x in labelled[1:]) else []


def _stacked(lines: list[Line], columns: Columns, ruling: Ruling) -> list[Record]:
    """The lines over a column are one heading, until a rule or a change of width parts them."""
    for at in reversed(range(len(lines))):
        lines[at].pieces = list(_widened(lines[at], lines[at + 1 :], columns))
    stacks: list[list[Cell]] = [[] for _ in range(len(columns))]
    depths: dict[Cell, int] = {}
    for piece in (piece for line in lines for piece in line.pieces):
        over = stacks[piece.first : piece.last + 1]
        if over[0] and _extends(over[0][-1], piece, ruling):
            over[0][-1].spans.append(piece.span)
            continue
        cell = Cell(piece)
        depths[cell] = max(depths[stack[-1]] + 1 if stack else 0 for stack in over)
        for stack in over:
            stack.append(cell)
    records: list[Record] = [{} for _ in range(max(depths.values()) + 1)]
    for cell, depth in depths.items():
        is_lowest = all(stack[-1] is cell for stack in stacks[cell.first : cell.last + 1])
        if is_lowest and lines[0].is_walled:
            cell.height = len(records) - depth
        elif is_lowest and cell.first == cell.last:
            depth = len(records) - 1
        put(records[depth], cell)
    return [record for record in records if record]


def _extends(above: Cell, piece: Piece, ruling: Ruling) -> bool:
    rules = ruling.rules(geometry.middle(above.spans[-1]), geometry.middle(piece.span))
    is_ruled_off = any(rule.covers(_centre(piece.span)) for rule in rules)
    return (above.first, above.last) == (piece.first, piece.last) and not is_ruled_off


def _widened(line: Line, below: list[Line], columns: Columns) -> Iterator[Piece]:
    """Each heading with the columns that it spans, which none of its neighbours on the line may hold."""
    start = 0
    for at, piece in enumerate(line.pieces):
        start = max(start, min(1, piece.first))
        end = line.pieces[at + 1].first if at + 1 < len(line.pieces) else len(columns)
        for found in _spans(piece, line, below, columns):
            if found and start <= found[0] <= piece.last and piece.first <= found[-1] < end:
                piece = Piece(piece.span, found[0], found[-1])
                break
        start = piece.last + 1
        yield piece


def _spans(piece: Piece, line: Line, below: list[Line], columns: Columns) -> Iterator[list[int]]:
    """The surest first: its ruled cell, the rule under it, its own next line, or the columns around its centre."""
    if not _heads_own_column(piece, boxed := columns.boxed(piece.span), below, columns):
        yield boxed
    for lower in below:
        if rule := next((rule for rule in lower.rules if rule.covers(_centre(piece.span))), None):
            yield columns.between(rule.start, rule.end)
        under = [other for other in lower.pieces if other.first <= piece.last and piece.first <= other.last]
        is_next_line = len(under) == 1 and not rule and _are_aligned(piece.span, under[0].span)
        if is_next_line and (under[0].first < under[0].last or not _are_evenly_spread(line, columns)):
            yield list(range(under[0].first, under[0].last + 1))
            return
        if under or rule:
            if piece.first and not line.is_walled:
                yield _around_centre(piece, line, columns)
            return


def _heads_own_column(piece: Piece, boxed: list[int], below: list[Line], columns: Columns) -> bool:
    """Several columns may share a ruled cell. A heading over them all starts with the first or is centred."""
    if not boxed or not below or below[0].rules or not boxed[0] < piece.first == piece.last:
        return False
    return abs(columns.middle(boxed[0], boxed[-1]) - _centre(piece.span)) > 3 * piece.span.size


def _are_evenly_spread(line: Line, columns: Columns) -> bool:
    """Whether a line's headings share the columns out among them, each over the middle of its group."""
    headings = [piece.span for piece in line.pieces if piece.first]
    if len(headings) < 2:
        return False
    each, rest = divmod(len(columns) - 1, len(headings))
    if each < 2 or rest:
        return False
    centres = (columns.middle(1 + at * each, (at + 1) * each) for at in range(len(headings)))
    return all(abs(x - _centre(heading)) < 2 * heading.size for x, heading in zip(centres, headings))


def _around_centre(piece: Piece, line: Line, columns: Columns) -> list[int]:
    """The widest run of columns whose centre is the heading's, and which no other heading is nearer to."""
    x, size = _centre(piece.span), piece.span.size
    others = [_centre(other.span) for other in line.pieces if other.first]
    distances = {at: [abs(columns.middle(at) - y) for y in (x, *others)] for at in range(1, len(columns))}
    near = [at for at, found in distances.items() if found[0] < min(found) + size]
    runs = (range(first, last + 1) for first in near if first <= piece.first for last in near if last >= piece.last)
    return list(max((run for run in runs if abs(columns.middle(run[0], run[-1]) - x) < 2 * size), key=len, default=()))


def _centre(span: Span) -> float:
    return (span.left + span.right) / 2


def _are_aligned(one: Span, other: Span) -> bool:
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2) < 0.8 * one.size

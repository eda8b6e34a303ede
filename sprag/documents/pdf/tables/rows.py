"""The rows under a table's header: which lines of text belong together, and which cells span rows."""

from __future__ import annotations

from sprag.documents.pdf import geometry
from sprag.documents.pdf.geometry import Span
from sprag.documents.pdf.tables import texts
from sprag.documents.pdf.tables.columns import Columns, Piece
from sprag.documents.pdf.tables.lines import Cell, Line, Record, are_walled, put

Pair = tuple[Span, Piece]  # text, and the piece under it
Group = list[Line]  # the lines of one row
# Gaps between lines, in font sizes.
_OVERLAP = -0.1
_TIGHT = 0.45
_SPACED = 0.7


def read(lines: list[Line], columns: Columns) -> list[Record]:
    if not lines:
        return []
    wrapping = _Wrapping(lines, columns)
    bands = geometry.runs(lines, lambda _, line: not line.rules)
    parted = [wrapping.parted(band) for band in bands]
    surely = [_hold_amounts(groups) for groups in parted]
    likely = [sure or _look_like_rows(groups) for sure, groups in zip(surely, parted)]
    # Where most rows have a rule of their own, the lines between two rules are one row unless they surely are not.
    are_loose = sum(len(band) for band, loose in zip(bands, likely) if loose) > len(lines) / 2
    is_open = not are_walled(lines) and (len(bands) < 3 or are_loose)
    groups: list[Group] = []
    for band, parts, holds_rows in zip(bands, parted, likely if are_loose else surely):
        groups += parts if holds_rows or is_open else [band]
    records = list(map(_record, groups))
    for column in range(len(columns)) if are_walled(lines) else ():
        _merge_down(records, groups, column, columns.middle(column))
    return records


class _Wrapping:
    """Tells the next row from the rest of a cell that wrapped, where no rule does."""

    def __init__(self, lines: list[Line], columns: Columns) -> None:
        self._columns = columns
        starts = [line for above, line in zip(lines, lines[1:]) if above.figures & line.figures and not line.rules]
        starts = starts or [line for line in lines[1:] if _opens_row(line) and not line.rules]
        gaps = sorted(line.gap for line in starts if line.gap > _OVERLAP)
        self._row_gap = gaps[len(gaps) // 3] if gaps else _OVERLAP  # above the lines that surely start a row

    def parted(self, band: list[Line]) -> list[Group]:
        following = dict(zip(band, band[1:]))
        return geometry.runs(band, lambda group, line: self._continues(group, line, following.get(line)))

    def _continues(self, group: Group, line: Line, following: Line | None) -> bool:
        """The surest signs come first."""
        above = {piece.first: piece.span for earlier in group for piece in earlier.pieces}
        pairs = [(above[piece.first], piece) for piece in line.pieces if piece.first in above]
        runs_on = any(texts.runs_on(upper, piece.span) for upper, piece in pairs)
        if any(piece.first in line.figures and texts.is_figure(upper.text) for upper, piece in pairs):
            return False
        if following and following.gap < _OVERLAP <= line.gap and any(x.figures & following.figures for x in group):
            return False  # the next row's figures are centred beside this line and the one under it
        if line.is_drawn_anew and (line.is_labelled or not runs_on):
            return False
        if line.gap < _OVERLAP or (line.is_drawn_with_above and (line.gap < _SPACED or not line.stub)):
            return True
        if _is_subheading(line, pairs) or _is_under_subheading(line, above):
            return False
        if line.gap < self._row_gap - 0.15:
            return True
        if line.stub and 0 in above:
            return self._label_wraps(above, line, pairs, following)
        if above.keys() == {0}:
            return line.gap < _TIGHT  # the figures stand under their label
        if not pairs or (len(pairs) < len(line.pieces) and (0 in above or line.has_amounts)):
            return False
        wraps = runs_on or all(len(upper.words) > 1 and self._is_full(upper, piece) for upper, piece in pairs)
        if line.stub or line.has_amounts:
            return wraps and line.gap < _TIGHT and not any(other.has_amounts for other in group)
        return (wraps or len(pairs) == 1) and (line.gap < _SPACED or len(above) > len(pairs))

    def _label_wraps(self, above: dict[int, Span], line: Line, pairs: list[Pair], following: Line | None) -> bool:
        upper, label = above[0], line.pieces[0].span
        if line.gap > _SPACED or upper.words[-1].bold != label.words[0].bold:
            return False
        if line.is_labelled and len(above) > 1:
            return len(pairs) == len(line.pieces) and any(self._is_sentence(*pair) for pair in pairs)
        if texts.runs_on(upper, label):
            return self._is_full(*pairs[0], share=0.6)
        if self._row_gap > 0.5 or ":" in (upper.text[-1], label.text[-1]) or len(upper.words) < 3:
            return False
        next_label = following.stub if following else None
        if len(above) > 1 and following and following.has_amounts and next_label and texts.runs_on(label, next_label):
            return False
        # A label that wraps hangs or stays flush. Under a heading, the rows are indented for good.
        indent = label.left - upper.left
        next_indent = next_label.left - label.left if next_label else -indent
        return self._is_full(*pairs[0]) and (next_indent < -1 if indent > 1 else indent > -1 and next_indent < 1)

    def _is_sentence(self, above: Span, piece: Piece) -> bool:
        """Whether text runs on, and is not just the next of a column's values in lower case."""
        is_long = len(above.words) > 3 or above.text[0].isupper()
        return is_long and texts.runs_on(above, piece.span) and self._is_full(above, piece)

    def _is_full(self, above: Span, piece: Piece, share: float = 1) -> bool:
        """Whether the line's first word would not have fitted above."""
        left, right = self._columns.extents[piece.first]
        word = piece.span.words[0]
        return above.right + word.right - word.left + 0.3 * word.size - left > share * (right - left)


def _opens_row(line: Line) -> bool:
    return line.is_labelled and not any(piece.span.text[0].islower() for piece in line.pieces)


def _is_subheading(line: Line, pairs: list[Pair]) -> bool:
    """Words alone under a figure head the rows that follow, unless they are its unit or a remark."""
    if line.stub or len(line.pieces) > 1 or not pairs:
        return False
    return texts.is_amount(pairs[0][0].text) and line.pieces[0].span.text[0].isupper()


def _is_under_subheading(line: Line, above: dict[int, Span]) -> bool:
    if len(above) > 1:
        return False
    changes_weight = line.stub and 0 in above and above[0].words[-1].bold != line.stub.words[0].bold
    return bool(changes_weight or above.keys() & line.figures)


def _record(group: Group) -> Record:
    record: Record = {}
    for line in group:
        for piece in line.pieces:
            put(record, Cell(piece))
    return record


def _labelled(groups: list[Group]) -> list[Group]:
    """Of the rows that a band may hold, those after the first that have a label of their own and more."""
    stubs = (next((line.stub for line in group if line.stub), None) for group in groups)
    found = [(group, stub) for group, stub in zip(groups, stubs) if stub and len(_record(group)) > 1]
    return [group for group, stub in found[1:] if not stub.text[0].islower() and stub.text[0] != "("]


def _hold_amounts(groups: list[Group]) -> bool:
    """Whether the lines between two rules are several rows of figures, not a figure with a remark under it."""

    def has_amounts(group: Group) -> bool:
        beside = (piece.span.text for line in group for piece in line.pieces if piece.first)
        return any(texts.is_amount(text) and text[0] not in "([" for text in beside)

    counted = [group for group in groups if has_amounts(group)]
    if sum(len(_record(group)) > 1 for group in counted) > 2:
        return True
    labelled = _labelled(groups)
    return (len(counted) > 1 and any(map(has_amounts, labelled))) or sum(x[0].has_amounts for x in labelled) > 1


def _look_like_rows(groups: list[Group]) -> bool:
    labelled = _labelled(groups)
    return len(labelled) > 1 or any(group[0].gap > _SPACED and group[0].is_labelled for group in labelled)


def _merge_down(records: list[Record], groups: list[Group], column: int, x: float) -> None:
    """A rule that leaves out a column makes one cell of it, wherever in that cell the text stands."""
    is_open = [bool(group[0].rules) and not any(rule.covers(x) for rule in group[0].rules) for group in groups]
    for run in geometry.runs(range(len(records)), lambda _, at: is_open[at]):
        cells = [records[at][column] for at in run if column in records[at]]
        is_closed = all(groups[at][0].rules for at in (run[0], run[-1] + 1) if 0 < at < len(groups))
        if len(run) > 1 and cells and is_closed and _are_one_text(cells, len(run)):
            for at in run:
                records[at].pop(column, None)
            cells[0].spans = [span for cell in cells for span in cell.spans]
            cells[0].height = len(run)
            records[run[0]][column] = cells[0]


def _are_one_text(cells: list[Cell], rows: int) -> bool:
    """As opposed to a value for each row, in a column that merely lacks its rules."""
    seams = [(upper.spans[-1], lower.spans[0]) for upper, lower in zip(cells, cells[1:])]
    if any(texts.is_figure(lower.text) for _, lower in seams):
        return False
    if any(texts.runs_on(*seam) and len(seam[0].words) > 1 for seam in seams) or max(len(x.spans) for x in cells) > 2:
        return True
    return len(cells) < max(3, rows) and all(geometry.gap_between([a], [b]) < _TIGHT for a, b in seams)

"""A table's rows: which lines of text belong together, and which cells span."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import median

from sprag.documents.pdf import geometry
from sprag.documents.pdf.geometry import Row, Span
from sprag.documents.pdf.tables import texts
from sprag.documents.pdf.tables.columns import Columns, Piece
from sprag.documents.pdf.tables.ruling import Ruling, Stroke

_MAX_HEADER_LINES = 9
_MAX_DRAWN_LINES = 12  # more are a column that was drawn at once, not a cell


class Cell:
    def __init__(self, piece: Piece) -> None:
        self.spans = [piece.span]
        self.first, self.last = piece.first, piece.last
        self.height = 1

    def is_figure(self) -> bool:
        return all(texts.is_figure(span.text) for span in self.spans)


Pair = tuple[Span, Piece]  # text, and the piece under it
Record = dict[int, Cell]  # by first column


class Line:
    def __init__(self, row: Row, columns: Columns) -> None:
        self.row = row
        self.pieces = columns.place(row)
        self.y = median(map(geometry.middle, row))
        self.stub = self.pieces[0].span if self.pieces[0].first == 0 else None
        self.figures = {piece.first for piece in self.pieces if piece.first and texts.is_figure(piece.span.text)}
        self.has_amounts = any(piece.first and texts.is_amount(piece.span.text) for piece in self.pieces)
        self.is_labelled = bool(self.stub) and len(self.pieces) > 1
        self.is_all_figures = self.has_amounts and len(self.figures) == len(self.pieces) - bool(self.stub)
        self.gap = 0.0  # to the line above, in font sizes
        self.rules: list[Stroke] = []  # between the two
        self.is_drawn_with_above = self.is_drawn_anew = False


class Rows:
    def __init__(self, rows: list[Row], columns: Columns, ruling: Ruling) -> None:
        self._columns, self._ruling = columns, ruling
        self._lines = lines = [Line(row, columns) for row in rows]
        for above, line in zip(lines, lines[1:]):
            line.gap = geometry.gap_between(above.row, line.row)
            line.rules = [rule for rule in ruling.rules(above.y, line.y) if columns.between(rule.start, rule.end)]
        _read_drawing_order(lines)
        self._is_walled = sum(bool(self._walls(line)) for line in lines) > len(lines) / 2
        self.records: list[Record] = []
        start = 0
        for end in self._header_ends():
            self.records += self._stacked(lines[start:end])
            start = end
        self.header_rows = len(self.records)
        self._add_body(lines[start:])

    def _walls(self, line: Line) -> list[float]:
        return self._ruling.walls(self._columns.middle(0), self._columns.middle(len(self._columns) - 1), line.y)

    def _is_ruled_off(self, line: Line) -> bool:
        """Whether a rule above the line crosses the whole table."""
        crossed = {column for rule in line.rules for column in self._columns.between(rule.start, rule.end)}
        return len(crossed) == len(self._columns)

    def _header_ends(self) -> Iterator[int]:
        """Where each band of the header ends: at a rule, or else where the figures begin."""
        lines = self._lines[: _MAX_HEADER_LINES + 1]
        start = 0
        for end in (at for at, line in enumerate(lines) if self._is_ruled_off(line)):
            band = lines[start:end]
            labelled = [line for line in band if line.is_labelled]
            data = [line for line in labelled if line.is_all_figures]
            is_under_headings = data == band[1:][-1:] != [] and len(band[-2].pieces) >= len(band[-1].figures) > 1
            if len(data) > 1 or (not self._is_walled and (len(labelled) > 3 or is_under_headings)):
                break
            yield end
            start = end
            pieces = [piece for line in band for piece in line.pieces]
            spans = any(x.first < x.last for x in pieces) or len({x.first for x in pieces}) <= len(self._columns) / 2
            if not spans or lines[end].has_amounts or (lines[end].stub and not lines[end].is_labelled):
                break
        if not start:
            end = next((at for at, line in enumerate(lines) if line.has_amounts and (line.stub or at)), 0)
            while end and lines[end - 1].stub and not lines[end - 1].is_labelled:
                end -= 1
            labelled = [line for line in lines[:end] if line.is_labelled]
            if end and len(labelled) < 4 and all(line.gap < 0.5 for line in labelled[1:]):
                yield end

    def _stacked(self, lines: list[Line]) -> list[Record]:
        """In a header, the lines over a column are one heading, until a rule or a change of width parts them."""
        stacks: list[list[Cell]] = [[] for _ in range(len(self._columns))]
        depths: dict[Cell, int] = {}
        for at, line in enumerate(lines):
            for piece in self._widened(line, lines[at + 1 :]):
                above = stacks[piece.first][-1] if stacks[piece.first] else None
                if above and self._extends(above, piece):
                    above.spans.append(piece.span)
                    continue
                cell = Cell(piece)
                over = stacks[piece.first : piece.last + 1]
                depths[cell] = max(depths[stack[-1]] + 1 if stack else 0 for stack in over)
                for stack in over:
                    stack.append(cell)
        records: list[Record] = [{} for _ in range(max(depths.values()) + 1)]
        for cell, depth in depths.items():
            is_lowest = all(stack[-1] is cell for stack in stacks[cell.first : cell.last + 1])
            if is_lowest and self._walls(lines[0]):
                cell.height = len(records) - depth
            elif is_lowest and cell.first == cell.last:
                depth = len(records) - 1
            _put(records[depth], cell)
        return [record for record in records if record]

    def _extends(self, above: Cell, piece: Piece) -> bool:
        last = above.spans[-1]
        x = (piece.span.left + piece.span.right) / 2
        if any(rule.covers(x) for rule in self._ruling.rules(geometry.middle(last), geometry.middle(piece.span))):
            return False
        return (above.first, above.last) == (piece.first, piece.last)

    def _widened(self, line: Line, below: list[Line]) -> Iterator[Piece]:
        """A heading spans the columns of its ruled cell, of the rule under it, or those over which it is centred."""
        columns = self._columns
        start = 0
        for at, piece in enumerate(line.pieces):
            end = line.pieces[at + 1].first if at + 1 < len(line.pieces) else len(columns)
            x = (piece.span.left + piece.span.right) / 2
            for found in (columns.boxed(piece.span), self._underlined(piece, x, below)):
                if (
                    found
                    and max(start, min(1, piece.first)) <= found[0] <= piece.last
                    and piece.first <= found[-1] < end
                ):
                    piece = Piece(piece.span, found[0], found[-1])
                    break
            else:
                if piece.first and self._heads_others(line, piece, below):
                    piece = self._centred(piece, x, max(start, 1), end, line)
            start = piece.last + 1
            yield piece

    def _heads_others(self, line: Line, piece: Piece, below: list[Line]) -> bool:
        """Whether a heading with no line to show its width stands over several columns."""
        under = [
            other
            for lower in below
            for other in lower.pieces
            if other.first <= piece.last and piece.first <= other.last
        ]
        if not under or self._walls(line):
            return False
        if piece.first < piece.last or not _are_aligned(piece.span, under[0].span):
            return True
        headings = [other for other in line.pieces if other.first]
        each, rest = divmod(len(self._columns) - 1, len(headings))
        centres = [self._columns.middle(1 + at * each, (at + 1) * each) for at in range(len(headings))]
        is_even = all(abs(x - (y.span.left + y.span.right) / 2) < 2 * y.span.size for x, y in zip(centres, headings))
        return each > 1 and not rest and is_even and not texts.runs_on(piece.span, under[0].span)

    def _underlined(self, piece: Piece, x: float, below: list[Line]) -> list[int]:
        """The columns of the rule under a heading, which may have more lines first."""
        for line in below[:3]:
            if rule := next((rule for rule in line.rules if rule.covers(x)), None):
                return self._columns.between(rule.start, rule.end)
            if sum(other.first <= piece.last and piece.first <= other.last for other in line.pieces) > 1:
                break
            if piece.first == piece.last and len(line.pieces) > len(self._columns) / 2:
                break
        return []

    def _centred(self, piece: Piece, x: float, start: int, end: int, line: Line) -> Piece:
        """The widest run of columns whose centre is the heading's, and which no other heading is nearer to."""
        others = [(other.span.left + other.span.right) / 2 for other in line.pieces if other.first]
        middle = self._columns.middle
        near = [
            at
            for at in range(start, end)
            if abs(middle(at) - x) < min(abs(middle(at) - y) for y in others) + piece.span.size
        ]
        fitting = [
            (last - first, first, last)
            for first in near
            for last in near
            if first <= piece.first <= piece.last <= last and abs(middle(first, last) - x) < 2 * piece.span.size
        ]
        return Piece(piece.span, *max(fitting)[1:]) if fitting else piece

    def _add_body(self, lines: list[Line]) -> None:
        if not lines:
            return
        self._row_gap = self._usual_row_gap(lines)
        bands = geometry.runs(lines, lambda _, line: not line.rules)
        parted = [self._parted(band) for band in bands]
        surely = [_hold_amounts(groups) for groups in parted]
        likely = [sure or _look_like_rows(groups) for sure, groups in zip(surely, parted)]
        # Where most rows have a rule of their own, the lines between two rules are one row unless they surely are not.
        are_loose = sum(len(band) for band, loose in zip(bands, likely) if loose) > len(lines) / 2
        is_open = not self._is_walled and (len(bands) < 3 or are_loose)
        hold_rows = likely if are_loose else surely
        start = len(self.records)
        firsts: list[Line] = []
        for band, groups, holds in zip(bands, parted, hold_rows):
            for group in groups if holds or is_open else [band]:
                firsts.append(group[0])
                self.records.append(_record(group))
        if self._is_walled:
            self._merge_down(self.records[start:], firsts)

    def _usual_row_gap(self, lines: list[Line]) -> float | None:
        """The space above the lines that surely start a row."""
        gaps = [line.gap for above, line in zip(lines, lines[1:]) if above.figures & line.figures and not line.rules]
        if not gaps:
            fresh = (line for line in lines[1:] if line.is_labelled and not line.rules)
            gaps = [line.gap for line in fresh if not any(piece.span.text[0].islower() for piece in line.pieces)]
        gaps = [gap for gap in gaps if gap > -0.1]
        return sorted(gaps)[len(gaps) // 3] if gaps else None

    def _parted(self, band: list[Line]) -> list[list[Line]]:
        groups = [[band[0]]]
        for at, line in enumerate(band[1:], 1):
            if self._continues(groups[-1], line, band[at + 1] if at + 1 < len(band) else None):
                groups[-1].append(line)
            else:
                groups.append([line])
        return groups

    def _continues(self, group: list[Line], line: Line, following: Line | None) -> bool:
        """Whether a line belongs to the row that the lines before it began. The surest signs come first."""
        above = {piece.first: piece.span for earlier in group for piece in earlier.pieces}
        pairs = [(above[piece.first], piece) for piece in line.pieces if piece.first in above]
        if any(piece.first in line.figures and texts.is_figure(upper.text) for upper, piece in pairs):
            return False
        if line.is_drawn_anew and (line.is_labelled or not (pairs and texts.runs_on(pairs[0][0], pairs[0][1].span))):
            return False
        if line.gap < -0.1 or (line.is_drawn_with_above and (line.gap < 0.7 or not line.stub)):
            return True
        if line.stub and 0 in above and above[0].words[-1].bold != line.stub.words[0].bold and len(above) == 1:
            return False
        if _is_subheading(line, pairs) or (len(above) == 1 and above.keys() & line.figures):
            return False
        if self._row_gap is not None and line.gap < self._row_gap - 0.15:
            return True
        if line.stub and 0 in above:
            return self._label_wraps(above, line, pairs, following)
        if above.keys() == {0}:
            return line.gap < 0.5  # the figures stand under their label
        if not pairs or (len(pairs) < len(line.pieces) and (0 in above or line.has_amounts)):
            return False
        wraps = any(texts.runs_on(upper, piece.span) for upper, piece in pairs) or all(
            len(upper.words) > 1 and self._is_full(upper, piece) for upper, piece in pairs
        )
        if line.stub or line.has_amounts:
            return wraps and line.gap < 0.4 and not any(other.has_amounts for other in group)
        return (wraps or len(pairs) == 1) and (line.gap < 0.7 or len(above) > len(pairs))

    def _label_wraps(self, above: dict[int, Span], line: Line, pairs: list[Pair], following: Line | None) -> bool:
        upper, label = above[0], line.pieces[0].span
        if line.gap > 0.7 or upper.words[-1].bold != label.words[0].bold:
            return False
        if line.is_labelled and len(above) > 1:
            carried = sum(texts.runs_on(x, piece.span) and self._is_full(x, piece) for x, piece in pairs)
            is_like_above = len(pairs) == len(above) and label.text[0].islower() and upper.text[0].islower()
            return (
                len(pairs) == len(line.pieces)
                and carried > len(pairs) / 2
                and not (is_like_above and len(upper.words) < 3)
            )
        if texts.runs_on(upper, label):
            return self._is_full(*pairs[0], share=0.6)
        if (self._row_gap or 0) > 0.5 or ":" in (upper.text[-1], label.text[-1]) or len(upper.words) < 3:
            return False
        if (
            len(above) > 1
            and following
            and following.has_amounts
            and following.stub
            and texts.runs_on(label, following.stub)
        ):
            return False
        # A label that wraps hangs or stays flush. Under a heading, the rows are indented for good.
        indent = label.left - upper.left
        next_indent = following.stub.left - label.left if following and following.stub else -indent
        return self._is_full(*pairs[0]) and (next_indent < -1 if indent > 1 else indent > -1 and next_indent < 1)

    def _is_full(self, above: Span, piece: Piece, share: float = 1) -> bool:
        """Whether the line's first word would not have fitted above."""
        left, right = self._columns.extents[piece.first]
        word = piece.span.words[0]
        return above.right + word.right - word.left + 0.3 * word.size - left > share * (right - left)

    def _merge_down(self, records: list[Record], firsts: list[Line]) -> None:
        """A rule that leaves out a column makes one cell of it, wherever in that cell the text stands."""
        for column in range(len(self._columns)):
            x = self._columns.middle(column)
            is_open = [bool(line.rules) and not any(rule.covers(x) for rule in line.rules) for line in firsts]
            for run in geometry.runs(range(len(records)), lambda _, at, is_open=is_open: is_open[at]):  # type: ignore[misc]
                cells = [records[at][column] for at in run if column in records[at]]
                seams = [(upper.spans[-1], lower.spans[0]) for upper, lower in zip(cells, cells[1:])]
                is_one = all(
                    geometry.gap_between([upper], [lower]) < 0.45 and not texts.is_figure(lower.text)
                    for upper, lower in seams
                )
                if (
                    len(run) > 1
                    and cells
                    and is_one
                    and (len(cells) < max(3, len(run)) or any(texts.runs_on(*x) for x in seams))
                ):
                    for at in run:
                        records[at].pop(column, None)
                    cells[0].spans = [span for cell in cells for span in cell.spans]
                    cells[0].height = len(run)
                    records[run[0]][column] = cells[0]


def _fresh(groups: list[list[Line]]) -> list[list[Line]]:
    """Of the rows that a band may hold, those after the first that have a label of their own and more."""
    stubs = (next((line.stub for line in group if line.stub), None) for group in groups)
    labelled = [(group, stub) for group, stub in zip(groups, stubs) if stub and len(_record(group)) > 1]
    return [group for group, stub in labelled[1:] if not stub.text[0].islower() and stub.text[0] != "("]


def _hold_amounts(groups: list[list[Line]]) -> bool:
    """Whether the lines between two rules are several rows of figures, not a figure with a remark under it."""
    counted = [group for group in groups if any(line.has_amounts for line in group)]
    if len(counted) > 2 and sum(len(_record(group)) > 1 for group in counted) > 2:
        return True
    return len(counted) > 1 and any(x in counted and x[0].pieces[-1].span.text[0] != "(" for x in _fresh(groups))


def _look_like_rows(groups: list[list[Line]]) -> bool:
    fresh = _fresh(groups)
    return len(fresh) > 1 or any(group[0].gap > 0.7 and group[0].is_labelled for group in fresh)


def _read_drawing_order(lines: list[Line]) -> None:
    """Most programs draw a table cell by cell. Then a row's lines interleave, and the next row starts further left."""
    groups = geometry.drawn_together([line.row for line in lines])
    if not 1 < max(map(len, groups)) <= min(_MAX_DRAWN_LINES, len(lines) - 1):
        return
    at, last_column, first_columns = 0, 0, []
    for group in groups:
        pieces = sorted((x for line in lines[at : at + len(group)] for x in line.pieces), key=lambda x: x.span.order)
        for line in lines[at + 1 : at + len(group)]:
            line.is_drawn_with_above = True
        first_columns.append((lines[at], pieces[0].first == 0 < last_column))
        at, last_column = at + len(group), pieces[-1].first
    # A header alone may be drawn so, above rows that are drawn line by line.
    if any(len(group) > 1 for group in groups[2:]) or len(groups[1]) > 1:
        for line, is_anew in first_columns:
            line.is_drawn_anew = is_anew


def _is_subheading(line: Line, pairs: list[Pair]) -> bool:
    """Words alone under a figure head the rows that follow, unless they are its unit or a remark."""
    if line.stub or len(line.pieces) > 1 or not pairs:
        return False
    return texts.is_amount(pairs[0][0].text) and line.pieces[0].span.text[0].isupper()


def _are_aligned(one: Span, other: Span) -> bool:
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2) < 0.8 * one.size


def _record(lines: list[Line]) -> Record:
    record: Record = {}
    for line in lines:
        for piece in line.pieces:
            _put(record, Cell(piece))
    return record


def _put(record: Record, cell: Cell) -> None:
    if held := record.get(cell.first):
        held.spans += cell.spans
    else:
        record[cell.first] = cell

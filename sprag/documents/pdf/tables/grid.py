"""Lines of text become a table, or turn out to be something else."""

from __future__ import annotations

from collections.abc import Callable
from statistics import median, median_low

from sprag.documents import markdown, tables
from sprag.documents.pdf import geometry, prose
from sprag.documents.pdf.geometry import Row, Span
from sprag.documents.pdf.tables import contents, header, lines, rows, texts
from sprag.documents.pdf.tables.columns import Columns
from sprag.documents.pdf.tables.lines import Cell
from sprag.documents.pdf.tables.ruling import Ruling

Join = Callable[[list[Span]], str]
DOUBTFUL = "[The columns of this table are uncertain, so its lines are laid out as on the page]"
_MAX_SPANNING_SHARE = 0.2


class Grid:
    def __init__(self, texts_by_line: list[Row], ruling: Ruling) -> None:
        self.lines, self._ruling = texts_by_line, ruling
        self.columns = Columns(self.lines, ruling)
        placed = lines.read(self.lines, self.columns, ruling)
        headings, start = header.read(placed, self.columns, ruling)
        body = rows.read(placed[start:], self.columns)
        self._all = headings + body
        self._records = [record for record in self._all if record]
        self._body = [record for record in body if len(record) > 1]
        self._full = [record for record in self._records if len(record) > 1]
        self._cells = [cell for record in self._body for cell in record.values()]

    def density(self) -> float:
        return sum(map(len, self._records)) / (len(self._records) * len(self.columns))

    def has_figures(self) -> bool:
        """Whether a column beside the first holds mostly numbers."""
        return any(_are_figures(self._column(at)) for at in range(1, len(self.columns)))

    def is_table(self, *, is_ruled: bool, least_rows: int = 1) -> bool:
        if len(self.columns) < 2 or len(self._records) < 2 or len(self._full) < least_rows or self._is_chart():
            return False
        if is_ruled:
            return True
        is_small = len(self.columns) == 2 and not self.has_figures() and not self._has_bold_header()
        if len(self._full) < (3 if is_small else 2) or self._is_list() or self.is_code() or self._is_running_text():
            return False
        if self._share_of_lines("formula") > 1 / 3 or self._is_axis_and_title():
            return False
        return self._aligned_share() > 0.7 or self.is_doubtful()

    def is_doubtful(self) -> bool:
        """Figures in rows, but too many of them cross the columns, or share one, to tell where they belong."""
        figures = [cell for cell in self._cells if cell.first and cell.is_figure()]
        if len(figures) < 8 or len(self._body) < 3:
            return False
        astray = sum(cell.last > cell.first or any(map(_has_gap, cell.spans)) for cell in figures)
        return astray > _MAX_SPANNING_SHARE * len(figures)

    def render(self, join: Join) -> str:
        if entries := contents.listed(self.lines):
            return entries
        if self.is_doubtful():
            return f"{DOUBTFUL}\n\n{prose.laid_out([geometry.whole(line) for line in self.lines])}"
        cells = [
            tables.Cell(row, cell.first, _text(cell, join), cell.height, cell.last - cell.first + 1)
            for row, record in enumerate(self._all)
            for cell in record.values()
        ]
        return tables.from_cells(cells, repeat=False)

    def _column(self, at: int) -> list[Cell]:
        return [record[at] for record in self._body if at in record]

    def _aligned_share(self) -> float:
        columns = (self._column(at) for at in range(len(self.columns)))
        return sum(_count_aligned(cells) for cells in columns if cells) / max(1, len(self._cells))

    def _is_chart(self) -> bool:
        """Among the marks of a chart, only full and regular rows under a header are a table."""
        spans = [span for line in self.lines for span in line]
        charted = sum(
            any(a < span.left < c and b < span.top < d for a, b, c, d in self._ruling.charts) for span in spans
        )
        if charted > 0.4 * len(spans):
            tops = (record.values() for record in self._full[:3] if record not in self._body[1:])
            headings = max((sum(not texts.is_amount(cell.spans[0].text) for cell in top) for top in tops), default=0)
            is_headed = headings >= max(2, len(self.columns) / 2) and len(self._body) > 1
            return not (is_headed and self.density() > 0.6 and self._aligned_share() > 0.9)
        worded = sum(not texts.is_figure(span.text) for span in spans)
        return worded < 0.1 * len(spans) and self.density() < 0.6

    def _is_list(self) -> bool:
        """Numbered notes or paragraphs. A table of the same shape has a header."""
        marks = [cell.spans[0].text for cell in self._column(0)]
        is_marked = sum(texts.PATTERNS.found("item mark", mark) for mark in marks) > 0.7 * len(marks)
        is_wordy = median([0, *(len(cell.spans[0].words) for cell in self._column(1))]) >= texts.PROSE_WORDS / 2
        return len(self.columns) == 2 and is_marked and is_wordy and not self._has_bold_header()

    def _has_bold_header(self) -> bool:
        weights = [all(word.bold for span in line for word in span.words) for line in (self.lines[0], self.lines[-1])]
        return weights == [True, False]

    def _is_running_text(self) -> bool:
        """Columns of prose that the reading order did not part."""
        return texts.is_prose(self.lines) and not self._has_bold_header()

    def is_code(self) -> bool:
        """Fixed-width text is a table only if it has figures under a header."""
        if sum(line[0].words[0].mono for line in self.lines) < 0.8 * len(self.lines):
            return False
        is_all_fixed = all(prose.is_monospace(span) for line in self.lines for span in line)
        has_header = not texts.has_amounts(self.lines[0])
        is_clear = (
            self.has_figures() and has_header and not any(_has_gap(x.spans[0]) for x in self._cells if x.is_figure())
        )
        return self._share_of_lines("source code") > 1 / 3 or (is_all_fixed and not is_clear)

    def _share_of_lines(self, pattern: str) -> float:
        return sum(texts.PATTERNS.found(pattern, geometry.whole(line).text) for line in self.lines) / len(self.lines)

    def _is_axis_and_title(self) -> bool:
        return (
            len(self._records) == 2
            and all(cell.is_figure() for cell in self._records[0].values())
            and not texts.has_amounts(self.lines[-1])
        )


def _are_figures(cells: list[Cell]) -> bool:
    return sum(cell.is_figure() for cell in cells) > max(1, 0.6 * len(cells))


def _has_gap(span: Span) -> bool:
    """Whether two amounts stand apart in one cell."""
    return any(
        word.left - before.right > word.size and before.text[-1].isdigit() and word.text[0].isdigit()
        for before, word in zip(span.words, span.words[1:])
    )


def _count_aligned(cells: list[Cell]) -> int:
    """The cells that start, end or are centred where most of their column does."""
    spans = [cell.spans[0] for cell in cells]
    is_loose = cells[0].first == 0 or _are_figures(cells)  # indents; decimal points and footnote marks
    slack = (2.2 if is_loose else 0.3) * spans[0].size
    edges = zip(*((span.left, span.right, (span.left + span.right) / 2) for span in spans))
    usual = [(median_low(xs), xs) for xs in edges]
    return max(sum(abs(x - middle) <= slack for x in xs) for middle, xs in usual)


def _text(cell: Cell, join: Join) -> str:
    """The items of a list in a cell keep their lines."""
    items = geometry.runs(
        cell.spans, lambda _, span: not (geometry.BULLET.fullmatch(span.words[0].text) and len(span.words) > 1)
    )
    return "\n".join(markdown.one_line(join(item)) for item in items)

"""Where a table lies on a page, by its lines. These are found before the page is parted into columns of text."""

from __future__ import annotations

from bisect import bisect_right
from statistics import median

from sprag.documents.pdf import geometry
from sprag.documents.pdf.geometry import Row, Span, Word
from sprag.documents.pdf.tables import aligned, columns, texts
from sprag.documents.pdf.tables.grid import Grid, Join
from sprag.documents.pdf.tables.ruling import Ruling, Stroke, is_typed_rule, merged
from sprag.documents.reading_order import Box

Band = list[Row]  # the lines between two rules
_MAX_STACKS = 40
_MAX_HEADING_LINES = 3
_MAX_GAP = 5  # font sizes
_PAGE = 2000


def extract(
    words: list[Word], sideways: list[Word], ruling: Ruling, shading: list[Stroke], join: Join
) -> tuple[list[Word], list[Span]]:
    """The words outside any table, and each table as a span. Text on its side that a grid took leaves `sideways`."""
    page = _Page(words + sideways, join)
    for lines in sorted(ruling.grids(), key=lambda grid: grid.box()[3] - grid.box()[1]):
        page.take_grid(_shaded(lines, shading))
    turned = set(sideways)
    sideways[:] = [word for word in page.words if word in turned]
    page.words = [word for word in page.words if word not in turned]
    ruling = Ruling(merged([*ruling.across, *shading]), ruling.down, ruling.charts)
    for stack in sorted(ruling.stacks(), key=lambda stack: stack[0].start - stack[0].end)[:_MAX_STACKS]:
        page.take_stack(stack, ruling)
    return page.words, page.tables


def _shaded(lines: Ruling, shading: list[Stroke]) -> Ruling:
    """Shading across most of a grid parts its rows as a line would. Less may be a highlight."""
    left, top, right, bottom = lines.box()
    edges = [x for x in shading if top < x.place < bottom and left - 8 < x.start and x.end < right + 8]
    edges = [edge for edge in edges if edge.end - edge.start > 0.7 * (right - left)]
    return Ruling(merged([*lines.across, *edges]), lines.down, lines.charts)


class _Page:
    def __init__(self, words: list[Word], join: Join) -> None:
        self.words = words
        self.tables: list[Span] = []
        self._join = join

    def take_grid(self, ruling: Ruling) -> None:
        """A frame may hold a title and notes too, and several tables. The lines down may end with the header."""
        left, _, right, _ = box = ruling.box()
        lines = self._lines(box, ruling)

        def is_walled(line: Row) -> bool:
            return bool(ruling.walls(left + 6, right - 6, geometry.middle(line[0])))

        def is_same_band(band: Band, line: Row) -> bool:
            rules = ruling.rules(geometry.middle(band[-1][0]), geometry.middle(line[0]))
            is_ruled_off = any(rule.end - rule.start > 0.9 * (right - left) for rule in rules)
            return is_walled(band[-1]) == is_walled(line) and not is_ruled_off

        bands = geometry.runs(lines, is_same_band)
        if any(len(band) > 25 and texts.is_prose(band) for band in bands):
            return  # a page of text in a frame
        for run in geometry.stretches(bands, lambda band: is_walled(band[0]) or not _interrupts(band, right - left)):
            tabular = [at for at, band in enumerate(run) if is_walled(band[0]) or _has_cells(band)]
            inside = [line for band in run[tabular[0] : tabular[-1] + 1] for line in band] if tabular else []
            if any(map(is_walled, inside)):
                below = self._below(inside, box, ruling) if inside[-1] is lines[-1] else []
                is_headless = inside[0] is lines[0] and texts.has_amounts(inside[0])
                grid = Grid((self._above(inside, box, ruling) if is_headless else []) + inside + below, ruling)
                rules = ruling.rules(inside[0][0].top, inside[-1][0].bottom)
                is_diagram = grid.density() < 0.6 and not any(x.end - x.start > 0.7 * (right - left) for x in rules)
                if not is_diagram and grid.is_table(is_ruled=True):
                    self._take(grid)

    def take_stack(self, stack: list[Stroke], ruling: Ruling) -> None:
        """Rules give a table's width, which keeps out the text beside it."""
        left, right = min(rule.start for rule in stack) - 4, max(rule.end for rule in stack) + 4
        places = [rule.place for rule in stack]
        bands: list[Band] = [[] for _ in stack[1:]]
        for line in self._lines((left, places[0], right, places[-1]), ruling):
            bands[min(max(bisect_right(places, geometry.middle(line[0])), 1), len(bands)) - 1].append(line)

        def is_part(at: int) -> bool:
            top, bottom = places[at : at + 2]
            if any(top < x.bottom and x.top < bottom and left < x.right and x.left < right for x in self.tables):
                return False
            widths = (x.end - x.start for x in ruling.rules(top + 3, bottom - 3) if abs(x.start - left) < 20)
            if any(0.3 < width / (right - left) < 0.95 for width in widths):
                return False  # a narrower table, between a page's own rules
            return not _interrupts(bands[at], right - left) if bands[at] else bottom - top < 30

        for run in geometry.stretches(range(len(bands)), is_part):
            for parts in geometry.runs((bands[at] for at in run if bands[at]), _is_same_table):
                inside = _without_titles(parts, (left + right) / 2)
                if not inside or self._spills(inside, left, right):
                    continue
                if max(line[-1].right for line in inside) - min(line[0].left for line in inside) < 0.6 * (right - left):
                    continue  # these are not the table's own rules
                box = (left, inside[0][0].top, right, max(span.bottom for span in inside[-1]))
                above = self._above(inside, box, ruling) if inside[0] is next(filter(None, bands[run[0] :]))[0] else []
                grid = Grid(above + inside + self._below(inside, box, ruling), ruling)
                is_ruled = len(parts) > 1 and grid.density() > 0.6 and not grid.is_code()
                if (len(parts) > 1 or grid.has_figures()) and grid.is_table(is_ruled=is_ruled, least_rows=2):
                    self._take(grid)

    def _lines(self, box: Box, ruling: Ruling) -> list[Row]:
        rows = geometry.rows(geometry.spans(word for word in self.words if _holds(box, word)))
        return [line for row in rows if (line := columns.cut(row, ruling))]

    def _take(self, grid: Grid) -> None:
        taken = [word for line in grid.lines for span in line for word in span.words]
        box = (min(x.left for x in taken), taken[0].top, max(x.right for x in taken), max(x.bottom for x in taken))
        gone = set(map(id, taken))
        self.words = [x for x in self.words if id(x) not in gone and not (_is_filler(x) and _holds(box, x))]
        first = min(word.order for word in taken)
        self.tables.append(Span([Word(" ", box, taken[0].size, first)], block=grid.render(self._join)))

    def _above(self, inside: list[Row], box: Box, ruling: Ruling) -> list[Row]:
        """A header with no rule over it."""
        size = inside[0][0].size
        lines = self._lines((box[0], box[1] - 12 * size, box[2], box[1]), ruling)
        if not lines or max(map(len, lines[-3:])) < 2:
            return []
        has_same_columns = _is_like(max(lines[-3:], key=len), max(inside[:4], key=len))
        is_headless = texts.has_amounts(next((line for line in inside if len(line) > 1), []))
        if geometry.gap_between(lines[-1], inside[0]) > (
            aligned.MAX_ROW_GAP if has_same_columns and is_headless else 1.5
        ):
            return []
        if lines[-1][0].size > 1.2 * size or not (has_same_columns or is_headless):
            return []
        found = aligned.extents(lines + inside[:4], ruling)
        above = next((lines[start:] for start, end in found if start < len(lines) < end), [])
        return [] if texts.is_prose(above) or self._spills(above, box[0], box[2]) else above

    def _below(self, inside: list[Row], box: Box, ruling: Ruling) -> list[Row]:
        """The rows under lines that hold only the header, or that lack their last rule."""
        lines = self._lines((box[0], box[3], box[2], box[3] + _PAGE), ruling)
        full = max(inside[-4:], key=len)
        first = next((line for line in lines[:3] if len(line) > 1), None)
        if not first or geometry.gap_between(inside[-1], lines[0]) > aligned.MAX_ROW_GAP or texts.is_caption(lines[0]):
            return []
        has_amounts = sum(map(texts.has_amounts, inside)) > 1
        if has_amounts and not texts.has_amounts(first):
            return []
        if (has_amounts or len(inside) > 5) and not _is_like(first, full):
            return []
        last = inside[-6:]
        found = aligned.extents(last + lines, ruling)
        below = next((lines[: end - len(last)] for start, end in found if start < len(last) < end), [])
        return [] if texts.is_prose(below) or self._spills(below, box[0], box[2]) else below

    def _spills(self, lines: list[Row], left: float, right: float) -> bool:
        """Whether the rows go on beside the rules, which then underline only some of the columns."""
        heights = {round(span.bottom) for line in lines for span in line}
        beside = (word for word in self.words if not left <= word.left <= right and round(word.bottom) in heights)
        level = {round(span.bottom) for span in geometry.spans(beside) if len(span.words) < texts.PROSE_WORDS}
        return len(level) > 0.7 * len(lines)


def _is_like(line: Row, full: Row) -> bool:
    """Whether a line outside the rules fills the table's columns, as a page's running head or foot does not."""
    return len(line) > 0.7 * len(full) and aligned.fits(line, full)


def _holds(box: Box, word: Word) -> bool:
    x = word.left + min(word.right - word.left, word.size) / 2
    return box[0] <= x <= box[2] and box[1] <= geometry.middle(word) <= box[3]


def _is_filler(word: Word) -> bool:
    return is_typed_rule(word) or not word.text.strip(".·…")


def _has_cells(band: Band) -> bool:
    return any(map(aligned.has_cells, aligned.with_neighbours(band)))


def _interrupts(band: Band, width: float) -> bool:
    """Whether the lines between two rules are, or include, something other than rows."""
    if any(map(texts.is_caption, band)) or (len(band) > _MAX_HEADING_LINES and not _has_cells(band)):
        return True
    if any(geometry.gap_between(upper, lower) > _MAX_GAP for upper, lower in zip(band, band[1:])):
        return True
    sizes = [max(piece.size for piece in line) for line in band]
    if len(band) > 2 and max(sizes) > 1.25 * median(sizes):
        return True  # a heading
    is_row = len(band) < 9 and len(band[0]) > 1 and not any(piece.text[0].islower() for piece in band[0])
    if texts.is_prose(band) and not is_row and len(band) > 1:
        return True
    return _has_paragraph(band, width)


def _has_paragraph(band: Band, width: float) -> bool:
    """A line across most of the width, which ends a sentence or has another under it."""
    is_lone = [not aligned.has_cells(line) and line[0].left < band[0][0].left + width / 8 for line in band]
    for line, lone, next_is_lone in zip(band, is_lone, [*is_lone[1:], False]):
        if lone and line[-1].right - line[0].left > 0.75 * width and (next_is_lone or line[-1].text[-1] == "."):
            return True
    return False


def _is_same_table(parts: list[Band], band: Band) -> bool:
    """A header after rows of figures starts another table, if a title or a wide gap comes first."""
    has_amounts = any(texts.has_amounts(line) for part in parts for line in part)
    if not _has_cells(band) or any(map(texts.has_amounts, band)) or not any(map(_has_cells, parts)):
        return True
    is_apart = not _has_cells(parts[-1]) or geometry.gap_between(parts[-1][-1], band[0]) > 2.5
    full = max((line for part in parts for line in part), key=len)
    return not is_apart or (not has_amounts and aligned.fits(max(band, key=len), full))


def _without_titles(parts: list[Band], middle: float) -> list[Row]:
    """Text alone at either end is a title or a note, unless it heads only the columns beside the first."""
    tabular = [at for at, band in enumerate(parts) if _has_cells(band)]
    if not tabular:
        return []
    lines = [line for band in parts[tabular[0] : tabular[-1] + 1] for line in band]
    before = parts[tabular[0] - 1] if tabular[0] else []
    margin = min(line[0].left for line in lines)
    if before and all(_is_off_centre(line, margin, middle) for line in before):
        return before + lines
    while len(lines) > 2 and _is_title(lines[0], lines[1], margin, middle):
        lines = lines[1:]
    return lines


def _is_off_centre(line: Row, margin: float, middle: float) -> bool:
    size = line[0].size
    return line[0].left > margin + 3 * size and (line[0].left + line[-1].right) / 2 > middle + size


def _is_title(line: Row, below: Row, margin: float, middle: float) -> bool:
    if len(line) > 1 or line[0].left > margin + 2:
        return False
    return line[0].right > middle or line[0].size > 1.15 * below[0].size or geometry.gap_between(line, below) > 1

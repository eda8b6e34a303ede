"""Where a table lies among lines of text, by their alignment."""

from __future__ import annotations

from collections.abc import Iterator

from sprag.documents.pdf import geometry
from sprag.documents.pdf.geometry import Row, Span
from sprag.documents.pdf.tables import columns, texts
from sprag.documents.pdf.tables.grid import Grid, Join
from sprag.documents.pdf.tables.ruling import Ruling

MAX_ROW_GAP = 2.8  # font sizes
_MAX_LONE_LINES = 5
_MAX_LINES_ABOVE = 4


def split(rows: list[Row], ruling: Ruling, join: Join) -> Iterator[Span]:
    """A region's lines, with each table among them as one span."""
    lines = [row if row[0].block else columns.cut(row, ruling) for row in rows]
    kept = [at for at, line in enumerate(lines) if line]  # a row of dashes leaves nothing
    done = 0
    for start, end in extents([lines[at] for at in kept], ruling):
        grid = Grid([lines[at] for at in kept[start:end]], ruling)
        if grid.is_table(is_ruled=False):
            yield from map(geometry.whole, rows[done : kept[start]])
            yield Span(rows[kept[start]][0].words, block=grid.render(join))
            done = kept[end - 1] + 1
    yield from map(geometry.whole, rows[done:])


def extents(lines: list[Row], ruling: Ruling) -> Iterator[tuple[int, int]]:
    """The stretches of lines that may each be a table."""
    lines = with_neighbours(lines)
    at = done = 0
    while at < len(lines):
        if not has_cells(lines[at]):
            at += 1
            continue
        end = _end(lines, at, ruling)
        if end - at > 1:
            yield _start(lines, at, end, done, ruling), end
            done = end
        at = end


def with_neighbours(lines: list[Row]) -> list[Row]:
    """A cell that is centred beside a taller one stands between its lines, and counts for both."""
    found = list(lines)
    for at, (upper, lower) in enumerate(zip(lines, lines[1:])):
        if geometry.gap_between(upper, lower) < -0.1 and not (upper[0].block or lower[0].block):
            for index, other in ((at, lower), (at + 1, upper)):
                free = [x for x in other if all(x.right < y.left or y.right < x.left for y in found[index])]
                found[index] = sorted(found[index] + free, key=lambda piece: piece.left)
    return found


def has_cells(line: Row) -> bool:
    """Not a caption, a list item or a line of prose with one wide space."""
    if len(line) < 2 or texts.is_caption(line):
        return False
    if len(line) == 2 and geometry.LABEL.fullmatch(line[0].text) and not texts.is_figure(line[1].text):
        return False
    return any(_gap(before, after) >= geometry.BREAK for before, after in zip(line, line[1:])) or _is_numeric(line)


def _is_numeric(line: Row) -> bool:
    return sum(texts.is_amount(piece.text) for piece in line[1:]) > 1


def _gap(before: Span, after: Span) -> float:
    return (after.left - before.right) / after.size


def _crosses(line: Row, full: Row) -> int:
    """How many of another line's gaps this line's text runs right across."""
    gaps = [(before.right, after.left) for before, after in zip(full, full[1:])]
    return sum(piece.left < start and end < piece.right for start, end in gaps for piece in line)


def fits(line: Row, full: Row) -> bool:
    """Whether two lines have the same columns."""
    met = sum(
        any(piece.left < other.right + other.size and other.left < piece.right + other.size for other in full)
        for piece in line
    )
    return _crosses(line, full) + _crosses(full, line) <= len(line) // 6 and met >= 0.7 * len(line)


def _end(lines: list[Row], start: int, ruling: Ruling) -> int:
    end = start + 1
    full = lines[start]  # the last line with about as many cells as any so far
    has_amounts = False
    widest_gap = 0.0
    for at in range(start + 1, len(lines)):
        line, above, lone = lines[at], lines[at - 1], lines[end:at]
        gap = geometry.gap_between(above, line)
        if line[0].block or gap > MAX_ROW_GAP or len(lone) > _MAX_LONE_LINES or texts.is_caption(line):
            break
        if _is_larger(line, full) or (at == start + 1 and gap > 0.8 and _is_larger(full, line)):
            break  # a heading
        if not has_cells(line) or _is_text(line, full):
            if not lone and _is_rest_of_row(line, above, full, gap, ruling):
                end = at + 1
            continue
        has_amounts |= texts.has_amounts(full)
        if lone or (at - start > 1 and gap > widest_gap + 0.7):
            is_header = end - start < 4 and not has_amounts
            if not _resumes(line, lone, full, has_amounts=has_amounts, is_header=is_header, is_close=gap < 0.6):
                break
        if len(line) >= 0.7 * len(full):
            full = line
        widest_gap = gap if at - start == 1 else max(widest_gap, min(gap, widest_gap + 0.3))
        end = at + 1
    return end


def _is_larger(line: Row, other: Row) -> bool:
    return min(piece.size for piece in line) > 1.25 * max(piece.size for piece in other)


def _is_text(line: Row, full: Row) -> bool:
    """Prose that starts at the table's margin and runs across its columns, though it has a wide space."""
    runs_across = line[0].left < full[0].right and _crosses(line[:1], full) > 0
    is_long = len(line[0].words) >= texts.PROSE_WORDS
    return runs_across and is_long and len(line) < len(full) and not texts.has_amounts(line)


def _is_rest_of_row(line: Row, above: Row, full: Row, gap: float, ruling: Ruling) -> bool:
    if gap > 0.6 or _crosses(line, full) or abs(line[0].size - above[0].size) > 0.06 * above[0].size:
        return False
    if any(rule.covers(line[0].left + 2) for rule in ruling.rules(geometry.middle(above[0]), geometry.middle(line[0]))):
        return False
    return line[0].left > full[0].right or gap < -0.1 or texts.runs_on(above[0], line[0])


def _resumes(line: Row, lone: list[Row], full: Row, *, has_amounts: bool, is_header: bool, is_close: bool) -> bool:
    """Whether a line after a pause carries on the table, and does not start another."""
    at_margin = [other for other in lone if other[0].left < full[0].right and _crosses(other, full)]
    if len(at_margin) > 2 or any(other[-1].text.endswith(".") for other in at_margin):
        return False
    if at_margin:
        return texts.has_amounts(line) and fits(line, full)
    if texts.has_amounts(line):
        return is_header or fits(line, full) or not _crosses(line[1:], full)
    if has_amounts:
        return False
    is_under_headings = is_header and (full[0].left > line[0].right or is_close)
    return is_under_headings or (fits(line, full) and len(line) <= len(full) + 1)


def _start(lines: list[Row], first: int, end: int, done: int, ruling: Ruling) -> int:
    """Headings above the first line with cells: they stand clear of the first column, and under the same rule."""
    margin = min(line[0].left for line in lines[first:end])
    labelled = (line for line in lines[first:end] if len(line) > 1 and line[0].left < margin + 2 * line[0].size)
    second = min((line[1].left for line in labelled), default=margin)
    right = max(line[-1].right for line in lines[first:end])
    start = first
    while start > max(done, first - _MAX_LINES_ABOVE):
        line, below = lines[start - 1], lines[start]
        gap = geometry.gap_between(line, below)
        if line[0].block or texts.is_caption(line) or line[0].size > 1.1 * below[0].size or gap > 1.6:
            break
        rules = ruling.rules(geometry.middle(line[0]), geometry.middle(below[0]))
        if any(rule.start < margin + 4 and rule.end > right - 4 for rule in rules):
            break
        is_over_columns = line[0].left > second - line[0].size and line[-1].right < right + 2 * line[0].size
        is_stub = gap < 0.3 and line[-1].right < second and _is_under_rule(line, ruling, margin, right)
        if not (is_stub or (is_over_columns and (gap < 0.8 or rules))):
            break
        start -= 1
    return start


def _is_under_rule(line: Row, ruling: Ruling, left: float, right: float) -> bool:
    rules = ruling.rules(line[0].top - 2 * line[0].size, geometry.middle(line[0]))
    return any(rule.start < left + 4 and rule.end > right - 4 for rule in rules)

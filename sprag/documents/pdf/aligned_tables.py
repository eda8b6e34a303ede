"""Tables that only the alignment of their text shows."""

from bisect import bisect_right
from collections.abc import Iterator
from statistics import median

from sprag.documents import tables
from sprag.documents.pdf import geometry
from sprag.documents.pdf.geometry import Row, Span
from sprag.documents.pdf.ruled_tables import Join

Columns = list[tuple[float, float]]
_MAX_ROW_GAP = 2.6  # font sizes
_MAX_LONE_ROWS = 5
_LEAST_GUTTER = 0.45


def split(rows: list[Row], join: Join) -> Iterator[Span]:
    """A region's lines, with each table among them as one span."""
    rows = [row for group in geometry.drawn_together(rows) for row in _unwrapped(group, join)]
    at = 0
    while at < len(rows):
        end = _end(rows, at) if len(rows[at]) > 1 else at
        if end - at > 1 and (table := _table(rows[at:end], join)):
            yield Span(rows[at][0].words, block=table)
            at = end
        else:
            yield geometry.whole(rows[at])
            at += 1


def _extents(rows: list[Row]) -> Columns:
    return geometry.occupied(((span.left, span.right) for row in rows for span in row), 1)


def _unwrapped(group: list[Row], join: Join) -> list[Row]:
    """Cells whose text wraps become one row, however they are aligned beside each other."""
    cells = geometry.wrapped_cells(group) if len(group) > 1 else []
    return [[_as_one_line(lines, join(lines), group) for lines in cells]] if cells else group


def _as_one_line(lines: list[Span], text: str, group: list[Row]) -> Span:
    box = (min(x.left for x in lines), group[0][0].top, max(x.right for x in lines), group[-1][0].bottom)
    return Span([geometry.Word(text, box, lines[0].size, lines[0].order)])


def _touched(columns: Columns, span: Span) -> list[int]:
    return [at for at, (left, right) in enumerate(columns) if span.left < right and left < span.right]


def _end(rows: list[Row], start: int) -> int:
    """Where the table that starts at a row ends."""
    columns = _extents([rows[start]])
    end = start + 1
    widest_gap = 0.0
    for at in range(start + 1, len(rows)):
        row, gap = rows[at], geometry.gap_between(rows[at - 1], rows[at])
        if row[0].block or gap > _MAX_ROW_GAP or at - end >= _MAX_LONE_ROWS:
            break
        if min(span.size for span in row) > 1.15 * max(span.size for span in rows[start]):
            break  # a heading
        touched = [_touched(columns, span) for span in row]
        bridges = sum(len(found) > 1 for found in touched)
        stands_apart = at - start > 1 and gap > widest_gap + 0.7
        if len(row) == 1:
            if bridges:
                break
            # The last cell of a table may run on below its row.
            if end == at and row[0].left > columns[0][1] and gap < 0.6:
                end = at + 1
            continue
        widened = geometry.occupied([*columns, *((span.left, span.right) for span in row)], 1)
        if len(widened) < 2 or (bridges and (stands_apart or end < at)):
            break
        crowds = any(one and one == other for one, other in zip(touched, touched[1:]))  # two cells in one column
        is_new = not _is_header(rows[end - 1]) or len(row) > len(columns) + 1 or crowds
        if (stands_apart or end < at) and _is_header(row) and is_new:
            break
        # A centred heading and short labels look like two columns, until a longer label joins them.
        if not bridges or (len(widened) == len(row) and not _is_header(row)):
            columns = widened if len(widened) >= len(row) else _extents([row])
        widest_gap = gap if at - start == 1 else max(widest_gap, min(gap, widest_gap + 0.3))
        end = at + 1
    return end


def _is_header(row: Row) -> bool:
    return not any(char.isdigit() for span in row for char in span.text)


def _columns(rows: list[Row]) -> Columns:
    """From the rows with the most cells; the others add columns, but a heading over two does not join them."""
    size = median(span.size for row in rows for span in row)
    most = max(map(len, rows))
    fullest = [row for row in rows if len(row) == most]
    words = ((word.left, word.right) for row in fullest for span in row for word in span.words)
    tight = len(fullest) > 2 and not fullest[0][0].words[0].mono
    columns = geometry.occupied(words, _LEAST_GUTTER * size) if tight else _extents(fullest)
    for span in sorted((span for row in rows if len(row) < most for span in row), key=lambda x: x.right - x.left):
        if len(_touched(columns, span)) < 2:
            columns = geometry.occupied([*columns, (span.left, span.right)], 1)
    # A heading set left over figures set right never shares a row with them: they are one column.
    holders = [{at for at, row in enumerate(rows) for x in row if x.left < b and a < x.right} for a, b in columns]
    for at in range(len(columns) - 1, 0, -1):
        pair = holders[at - 1 : at + 1]
        if len(rows) > 2 and pair[0] == {0} and 0 not in pair[1]:
            columns[at - 1 : at + 1] = [(columns[at - 1][0], columns[at][1])]
            holders[at - 1 : at + 1] = [pair[0] | pair[1]]
    return columns


def _cells(row: Row, columns: Columns) -> dict[int, Span]:
    starts = [left for left, _ in columns]
    found: dict[int, list[geometry.Word]] = {}
    for span in row:
        column = next(iter(_touched(columns, span)), max(0, bisect_right(starts, span.left) - 1))
        for before, word in zip([None, *span.words], span.words):
            both_numbers = before and tables.is_number(before.text) and tables.is_number(word.text)
            if before and (word.left - before.right >= _LEAST_GUTTER * word.size or both_numbers):
                column = max(column, bisect_right(starts, (word.left + word.right) / 2) - 1)
            found.setdefault(column, []).append(word)
    return {column: Span(words) for column, words in found.items()}


def _table(rows: list[Row], join: Join) -> str:
    full = [row for row in rows if len(row) > 1]
    if len(full) < 2 or _is_justified(full):
        return ""
    columns = _columns(rows)
    if len(columns) < 2:
        return ""
    gaps = [geometry.gap_between(upper, lower) for upper, lower in zip(rows, rows[1:])]
    records: list[dict[int, list[Span]]] = []
    lines = [_cells(row, columns) for row in rows]
    widest_gap, unfinished = max(gaps), False
    for cells, following, gap in zip(lines, [*lines[1:], {}], [0.0, *gaps]):
        starts = _runs_into(cells, following)
        if not unfinished and (starts or not records or not _carries_on(records[-1], cells, gap, widest_gap)):
            records.append({})
        unfinished = starts
        for column, span in cells.items():
            records[-1].setdefault(column, []).append(span)
    if len(records) < 2:
        return ""
    return tables.render([join(record.get(column, [])) for column in range(len(columns))] for record in records)


def _runs_into(cells: dict[int, Span], following: dict[int, Span]) -> bool:
    """Whether a line starts a long label whose figures stand beside its last line."""
    if len(cells) != 1 or len(following) < 2 or min(cells) != min(following):
        return False
    start, rest = cells[min(cells)], following[min(cells)]
    return len(start.words) > 2 and not start.text[0].islower() and start.text[-1] != ":" and rest.text[0].islower()


def _carries_on(record: dict[int, list[Span]], cells: dict[int, Span], gap: float, widest_gap: float) -> bool:
    """Whether a line is the rest of cells that wrapped, not a row with empty cells."""
    if gap < -0.1:  # cells centred beside a taller one
        return True
    if gap > 0.7 or not cells.keys() <= record.keys() or any(tables.is_number(x.text) for x in cells.values()):
        return False
    in_sentence = all(span.text[0].islower() for span in cells.values())
    return len(cells) < len(record) and (in_sentence or gap < widest_gap - 0.25 or (0 not in cells and len(cells) == 1))


def _is_justified(rows: list[Row]) -> bool:
    """Justified lines in a narrow column have wide gaps too, but all of a line's gaps are alike."""
    if len(rows) > 3 or any(tables.is_number(span.text) for row in rows for span in row[1:]):
        return False
    gaps = [(after.left - before.right) / after.size for row in rows for before, after in zip(row, row[1:])]
    return max(gaps) < 2 and len({round(row[1].left) for row in rows}) > 1

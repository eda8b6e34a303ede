"""Lays a sheet's filled cells out as text and tables: a title is not a header, and empty space costs nothing."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence

from sprag.documents import limits, markdown, tables
from sprag.documents.result import Refusal
from sprag.typed import NamedTuple

Rows = dict[int, dict[int, str]]  # row -> column -> text, both from 1
_HEADER_SEARCH_ROWS = 6
_SPARSE_POSITIONS = 100_000
_SPARSE_RATIO = 20  # positions for each filled cell


class Merge(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


def column_name(number: int) -> str:
    name = ""
    while number > 0:
        number, letter = divmod(number - 1, 26)
        name = chr(ord("A") + letter) + name
    return name


def spell_columns(columns: Sequence[int]) -> str:
    spans = markdown.ranges(columns)
    return ", ".join(column_name(first) + (f"-{column_name(last)}" if last > first else "") for first, last in spans)


def from_cells(cells: Sequence[tables.Cell]) -> Iterator[str]:
    """A sheet that a library gave as a table."""
    rows: Rows = {}
    merges = []
    for cell in cells:
        if cell.text:
            rows.setdefault(cell.row + 1, {})[cell.column + 1] = cell.text
            if cell.rows * cell.columns > 1:
                merges.append(Merge(cell.row + 1, cell.column + 1, cell.row + cell.rows, cell.column + cell.columns))
    return blocks(rows, merges, addresses=False)


def blocks(rows: Rows, merges: Sequence[Merge], *, addresses: bool) -> Iterator[str]:
    """`addresses` says where each block lies, for a sheet whose formulas or notes refer to cells."""
    numbers = sorted(rows)
    covered = _covered(rows, numbers, merges)
    for is_table, group in _groups(rows, numbers, {merge.top for merge in merges if merge.right > merge.left}):
        if sum(len(text) for row in group for text in rows[row].values()) > limits.OUTPUT_CHARS:
            raise Refusal("output")
        if not is_table:
            cells = ((f"{column_name(column)}{row}: ", text) for row in group for column, text in rows[row].items())
            yield "\n".join(
                (at if addresses and text.startswith("=") else "") + markdown.paragraph(text) for at, text in cells
            )
            continue
        columns = sorted({column for row in group for column in rows[row]})
        positions = len(group) * len(columns)
        if positions > _SPARSE_POSITIONS and positions > _SPARSE_RATIO * sum(len(rows[row]) for row in group):
            yield from _sparse(rows, group)
            continue
        if edge := _second_table(rows, group, columns):
            for side in (range(edge), range(edge, columns[-1] + 1)):
                part = {row: {at: text for at, text in rows[row].items() if at in side} for row in group}
                part = {row: cells for row, cells in part.items() if cells}
                yield from blocks(part, merges, addresses=addresses)
            continue
        # A label merged down from a row outside this table still belongs to these rows.
        columns = sorted({*columns, *(left for row in group for left in covered.get(row, ()) if left < columns[0])})
        if addresses:
            label = "Rows" if len(group) > 1 else "Row"
            yield f"{label} {markdown.spell_ranges(group)}, columns {spell_columns(columns)}:"
        filled = ({**covered[row], **rows[row]} if row in covered else rows[row] for row in group)
        yield tables.render([cells.get(column, "") for column in columns] for cells in filled)


def _sparse(rows: Rows, group: list[int]) -> Iterator[str]:
    """A table that is nearly all empty: the columns that are in use, then the other cells by their addresses."""
    counts = Counter(column for row in group for column in rows[row])
    columns = sorted(column for column, count in counts.items() if count > max(2, len(group) / _SPARSE_RATIO))
    if columns:
        yield f"Rows {markdown.spell_ranges(group)}, columns {spell_columns(columns)}:"
        yield tables.render([rows[row].get(column, "") for column in columns] for row in group)
    shown = set(columns)
    yield "Cells in nearly empty columns:"
    for row in group:
        others = (f"{column_name(at)}{row}: {text}" for at, text in rows[row].items() if at not in shown)
        yield markdown.Item("; ".join(others))


def _second_table(rows: Rows, group: list[int], columns: list[int]) -> int:
    """The column, past an empty one, at which another table starts with a header on a row of its own; or zero."""
    for edge, _ in markdown.ranges(columns)[1:]:
        left = next(row for row in group if min(rows[row]) < edge)
        right = next(row for row in group if max(rows[row]) >= edge)
        headers = [
            {at: text for at, text in rows[left].items() if at < edge},
            {at: text for at, text in rows[right].items() if at >= edge},
        ]
        if left != right and all(len(header) > 1 and not _has_numbers(header) for header in headers):
            return edge
    return 0


def _groups(rows: Rows, numbers: list[int], with_merges: set[int]) -> Iterator[tuple[bool, list[int]]]:
    """Runs of rows, each either a table or lines of text."""
    table: list[int] = []
    columns: set[int] = set()
    has_numbers = False
    waiting: list[int] = []  # single cells after an empty row: a title, or a label within the table
    for first, last in markdown.ranges(numbers):
        run = list(range(first, last + 1))
        in_table = (len(rows[row]) > 1 or (_has_numbers(rows[row]) and rows[row].keys() < columns) for row in run)
        start = next((at for at, found in enumerate(in_table) if found), len(run))  # a lone total keeps its column
        waiting += run[:start]
        run = run[start:]
        if not run:
            continue
        opening = rows[run[0]]
        used = {column for row in run for column in rows[row]}
        # A header names each column but perhaps the first, unless merged cells spread it over two rows.
        has_gaps = run[0] not in with_merges and any(at not in opening for at in sorted(used)[1:])
        is_header = not has_gaps and (not _has_numbers(opening) or _are_years(opening))
        if not table or not used <= columns or (is_header and (has_numbers or used != columns)):
            if table:
                yield True, table
            # A lone merged cell right above a table, off its first column, is a heading over some of its columns.
            above = run[0] - 1
            if above in waiting[-1:] and above in with_merges and min(rows[above]) > min(used):
                run.insert(0, waiting.pop())
            if waiting:
                yield False, waiting
            header = _header_position(rows, run, with_merges)
            if header:
                yield True, run[:header]
            table, waiting, columns, has_numbers, run = [], [], set(), False, run[header:]
        table += waiting + run
        columns |= used
        has_numbers = has_numbers or any(_has_numbers(rows[row]) for row in run)
        waiting = []
    if table:
        yield True, table
    if waiting:
        yield False, waiting


def _header_position(rows: Rows, run: list[int], with_merges: set[int]) -> int:
    """Rows such as `Date: | 2026-03-01` directly above a much wider table are not its header."""
    for at, row in enumerate(run[:_HEADER_SEARCH_ROWS]):
        if len(rows[row]) > 2:
            labelled = all(next(iter(rows[above].values())).endswith(":") for above in run[:at])
            narrow = len(rows[row]) > 3 and all(
                above not in with_merges and min(rows[above]) <= min(rows[row]) for above in run[:at]
            )
            return at if (labelled or narrow) and not _has_numbers(rows[row]) else 0
    return 0


def _has_numbers(cells: dict[int, str]) -> bool:
    return any(tables.is_number(text) or text.startswith("=") for text in cells.values())


def _are_years(cells: dict[int, str]) -> bool:
    numbers = [text for text in cells.values() if tables.is_number(text)]
    return len(numbers) > 1 and all(len(text) == 4 and text.startswith(("19", "20")) for text in numbers)


def _covered(rows: Rows, numbers: list[int], merges: Sequence[Merge]) -> Rows:
    """What to show in the positions that merged cells cover. Only filled rows and columns are visited."""
    covered: Rows = {}
    for top, left, bottom, right in merges:
        if not (text := rows.get(top, {}).get(left)):
            continue
        across = [column for column in rows.get(bottom + 1, ()) if left < column <= right]
        heads = bool(across) and (len(rows[top]) > 1 or left > min(rows[bottom + 1]))
        for row in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
            cells = covered.setdefault(row, {})
            if row > top:
                cells[left] = tables.covered(text, below=True, heads_columns=False)
            if row == top or heads:
                cells.update(dict.fromkeys(across, tables.covered(text, below=False, heads_columns=heads)))
    return covered

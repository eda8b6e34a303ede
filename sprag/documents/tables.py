"""Tables in Markdown, which has no merged cells: every value keeps its column, and a merge is spelled out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby

from sprag.documents import limits, markdown
from sprag.documents.result import Refusal

_MAX_REPEATED_CHARS = 40
_NUMBER = re.compile(r"[*(+\-−△▲$€£¥₩ ]*\d[\d.,  ]*[*)%$€원 ]*")


class Cell:
    def __init__(self, row: int, column: int, text: str, rows: int = 1, columns: int = 1) -> None:
        self.row = row
        self.column = column
        self.text = text.strip()
        self.rows = rows
        self.columns = columns


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def covered(text: str, *, below: bool, heads_columns: bool, repeat: bool = True) -> str:
    """What stands in a position that a merged cell covers.

    A short label is repeated, so that each row and column reads by itself. A number never is: it would count twice.
    """
    if not text:
        return ""
    repeatable = repeat and len(text) <= _MAX_REPEATED_CHARS and not is_number(text)
    if below:
        return text if repeatable else "↑"
    if heads_columns and repeatable:
        return text
    return "←" if heads_columns or is_number(text) else ""


def from_cells(cells: Sequence[Cell], *, repeat: bool = True) -> str:
    """Without `repeat`, arrows alone show a merge: for a format in which merges are inferred."""
    filled = [cell for cell in cells if cell.text]
    if not filled:
        return ""
    starts = {(cell.row, cell.column) for cell in filled}
    # Word splits its grid wherever any border falls, which leaves columns in which no cell starts.
    columns = sorted({cell.column for cell in cells})
    numbers = sorted({cell.row for cell in filled})
    if len(numbers) * len(columns) > limits.TABLE_POSITIONS:
        raise Refusal("too_large")
    rows = {row: dict.fromkeys(columns, "") for row in numbers}
    for cell in filled:
        across = columns[bisect_right(columns, cell.column) : bisect_left(columns, cell.column + cell.columns)]
        heads = len(across) + 1 < len(columns) and any((cell.row + cell.rows, column) in starts for column in across)
        for row in numbers[bisect_left(numbers, cell.row) : bisect_left(numbers, cell.row + cell.rows)]:
            rows[row][cell.column] = covered(cell.text, below=True, heads_columns=False, repeat=repeat)
            for column in across if row == cell.row or heads else ():
                rows[row][column] = covered(cell.text, below=False, heads_columns=heads, repeat=repeat)
    for cell in filled:
        rows[cell.row][cell.column] = cell.text
    return render(list(row.values()) for row in rows.values())


def nested(cells: Iterable[Cell]) -> list[str]:
    """A line for each row, since Markdown has no table within a table."""
    by_row = groupby(cells, key=lambda cell: cell.row)
    return [" ¦ ".join(markdown.one_line(cell.text) for cell in row).strip(" ¦") for _, row in by_row]


def render(rows: Iterable[Sequence[str]]) -> str:
    """Rows of equal length; the first is the header."""
    lines = []
    room = limits.OUTPUT_CHARS
    for row in rows:
        room -= sum(map(len, row)) + 2 * len(row)  # first: many cells may share one long string
        if room < 0:
            raise Refusal("output")
        lines.append("|" + "".join([f" {_escaped(text)} |" if text else " |" for text in row]))
        if len(lines) == 1:
            lines.append("|" + "-|" * len(row))
    return "\n".join(lines)


def _escaped(text: str) -> str:
    if not text.isprintable():
        text = "<br>".join(line.strip() for line in text.splitlines() if line.strip())
    return text.replace("|", "\\|")

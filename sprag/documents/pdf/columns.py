"""Reading order: parts a page's columns of text from each other, without parting the columns of a table."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from sprag.documents.pdf import geometry
from sprag.documents.pdf.geometry import Row, Span

_LEAST_LINES = 2
_MAX_EDGES = 12
_PROSE_WIDTH = 9  # font sizes
_MAX_REGIONS = 200


def regions(spans: list[Span]) -> list[list[Row]]:
    """Stretches that are each read from top to bottom, in the order in which they are read."""
    found: list[list[Row]] = []
    pending = [spans]
    while pending:
        rows = geometry.rows(pending.pop())
        splits = _splits(rows) if len(found) + len(pending) < _MAX_REGIONS else ()
        best = max(splits, key=lambda split: sum(map(len, rows[split[1] : split[2]])), default=None)
        if best is None:
            found.append(rows)
            continue
        edge, start, end = best
        left, right = _sides(rows[start:end], edge)
        above, below = ([span for row in part for span in row] for part in (rows[:start], rows[end:]))
        masthead = _masthead(left, right)
        right = [span for span in right if span not in masthead]
        pending.extend(part for part in (below, right, left, masthead, above) if part)
    return found


def _masthead(left: list[Span], right: list[Span]) -> list[Span]:
    """Text over a later column that was drawn before the columns, and is no part of their flow."""
    middle = median(span.order for span in left)
    early = [span for span in right if span.order < middle]
    if not early or len(early) > len(right) / 4:
        return []
    clearance = min(span.top for span in right if span.order >= middle) - max(span.bottom for span in early)
    return early if clearance > early[0].size else []


def _splits(rows: list[Row]) -> Iterator[tuple[float, int, int]]:
    """Each gutter: where it lies, and the rows that it runs through."""
    for edge in _edges([span for row in rows for span in row]):
        first = 0
        for at in range(len(rows) + 1):
            if at == len(rows) or any(span.left < edge < span.right for span in rows[at]):
                for begin, end in _stretches(rows, first, at, edge):
                    if _are_columns(rows[begin:end], edge):
                        yield edge, begin, end
                first = at + 1


def _edges(spans: list[Span]) -> list[float]:
    """Where a gutter may lie: before lines that start alike, and before text for which the drawing went back up."""
    margin = min((span.left for span in spans), default=0)
    starts = Counter(round(span.left / 2) * 2 for span in spans if span.left > margin + 30)
    shared = [start for start, count in starts.most_common(_MAX_EDGES) if count > 1]
    boxes: list[list[Span]] = []
    drawn = sorted(spans, key=lambda span: span.order)
    for before, span in zip(drawn, drawn[1:]):
        if span.bottom < before.top + 0.3 * span.size and span.left > before.right:
            boxes.append([span])
        elif boxes and boxes[-1][-1] is before and span.top > before.top and span.right > before.left:
            boxes[-1].append(span)
    centred = [round(min(span.left for span in box) / 2) * 2 for box in boxes[:_MAX_EDGES] if len(box) > 1]
    return [start - 3.0 for start in dict.fromkeys(shared + centred)]


def _stretches(rows: list[Row], first: int, last: int, edge: float) -> Iterator[tuple[int, int]]:
    """Cuts the rows wherever the drawing order shows that everything above was finished before the rest began.

    That leaves out a running head and a table above the columns. Text drawn row by row is cut only at wide gaps.
    """
    earliest = geometry.earliest_from(rows[first:last])
    begin, latest = first, -1
    for at in range(first + 1, last):
        latest = max(latest, *(span.order for span in rows[at - 1]))
        gap = geometry.gap_between(rows[at - 1], rows[at])
        lone = at - begin == 1 or at == last - 1  # a running head or foot may be drawn at any time
        if (gap > 0.9 and latest < earliest[at - first]) or (gap > 1.2 and lone and _crosses(rows, at, begin, edge)):
            yield begin, at
            begin = at
    yield begin, last


def _crosses(rows: list[Row], at: int, begin: int, edge: float) -> bool:
    """Whether the lone row beside a gap is unlike a pair of column headings."""
    row = rows[begin] if at - begin == 1 else rows[at]
    return not any(0 <= span.left - edge < 6 for span in row)


def _sides(rows: list[Row], edge: float) -> tuple[list[Span], list[Span]]:
    spans = [span for row in rows for span in row]
    return [span for span in spans if span.left < edge], [span for span in spans if span.left >= edge]


def _are_columns(rows: list[Row], edge: float) -> bool:
    left, right = _sides(rows, edge)
    if len(rows) < _LEAST_LINES or len(left) < 2 or len(right) < 2:
        return False
    before = [found[-1] for row in rows if (found := [span for span in row if span.left < edge])]
    after = [found[0] for row in rows if (found := [span for span in row if span.left >= edge])]
    drawn = [span.left < edge for span in sorted(left + right, key=lambda span: span.order)]
    turns = sum(one != other for one, other in zip(drawn, drawn[1:]))
    if turns > 1 and sum(span.left - edge < 3 * span.size for span in after) < 0.5 * len(after):
        return False
    paired = len(before) + len(after) - len(rows)
    prose = (_is_prose(before), _is_prose(after))
    if len(rows) < 3:
        return turns == 1 and all(prose) and min(_runs_on(before), _runs_on(after)) > 0
    if turns <= 2 + len(rows) // 15 and turns < min(len(before), len(after)):
        # Drawn one side after the other. So are some tables, but their rows are level and their cells short.
        level = sum(
            len({round(span.bottom) for span in row}) == 1 and row[0].left < edge <= row[-1].left for row in rows
        )
        flowing = (prose[0] and _runs_on(before) > 0.25) or (prose[1] and _runs_on(after) > 0.25)
        return all(prose) or flowing or level < 0.6 * min(len(before), len(after)) or _are_two_tables(left, right)
    line_by_line = turns > paired >= 4  # as opposed to cell by cell
    return line_by_line and all(prose) and min(_runs_on(before), _runs_on(after)) > 0.6


def _are_two_tables(left: list[Span], right: list[Span]) -> bool:
    """Each side was drawn row by row, and the second has labels of its own."""
    sides = [[row for row in geometry.rows(side) if len(row) > 1] for side in (left, right)]
    if any(len(side) < 3 or len(geometry.drawn_together(side)) < 0.7 * len(side) for side in sides):
        return False
    labelled = sum(any(map(str.isalpha, row[0].text)) for row in sides[1])
    return labelled > 0.7 * len(sides[1]) or sides[0][0][0].text == sides[1][0][0].text


def _is_prose(lines: list[Span]) -> bool:
    """Most lines have several words and reach about as far as the longest."""
    widths = sorted(span.right - span.left for span in lines)
    widest = widths[len(widths) * 9 // 10]
    full = sum(span.right - span.left > 0.7 * widest and len(span.text) > 11 for span in lines)
    return widest > _PROSE_WIDTH * median(span.size for span in lines) and full >= 0.5 * len(lines)


def _runs_on(lines: list[Span]) -> float:
    """The share of lines that carry on a sentence."""
    carried = sum(
        line.text[0].isalpha() and not line.text[0].isupper() and len(line.words) > 2 and above.text[-1] not in ".!?"
        for above, line in zip(lines, lines[1:])
    )
    return carried / max(1, len(lines) - 1)

"""The order in which a person reads boxes on a slide or in a frame."""

from collections.abc import Sequence

Box = tuple[float, float, float, float]  # the least x and y, then the greatest
_OVERLAP = 0.08  # boxes are drawn by hand, and neighbours often overlap a little


def of(boxes: Sequence[Box]) -> list[int]:
    """Indexes of the boxes: top to bottom, but a column (a heading with its text) stays together."""
    order: list[int] = []
    pending = [list(range(len(boxes)))]
    while pending:
        group = pending.pop()
        parts = _bands(boxes, group)
        if len(parts) < 2:
            parts = _split(boxes, group, 0)
        if len(parts) < 2:
            order.extend(sorted(group, key=lambda index: (boxes[index][1], boxes[index][0])))
        else:
            pending.extend(reversed(parts))
    return order


def _bands(boxes: Sequence[Box], group: list[int]) -> list[list[int]]:
    """Rows, except that rows which the author built column by column stay one band."""
    bands: list[list[int]] = []
    for row in _split(boxes, group, 1):
        if bands and len(row) > 1 and len(bands[-1]) > 1:
            columns = _split(boxes, bands[-1] + row, 0)
            if len(columns) > 1 and all(max(one) < min(other) for one, other in zip(columns, columns[1:])):
                bands[-1] += row
                continue
        bands.append(row)
    return bands


def _split(boxes: Sequence[Box], group: list[int], axis: int) -> list[list[int]]:
    parts: list[list[int]] = []
    reach = 0.0
    for index in sorted(group, key=lambda index: boxes[index][axis]):
        start, end = boxes[index][axis], boxes[index][axis + 2]
        slack = (end - start) * _OVERLAP
        if not parts or start + slack > reach:
            parts.append([])
            reach = end - slack
        parts[-1].append(index)
        reach = max(reach, end - slack)
    return parts

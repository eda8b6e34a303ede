"""Aligned tables in plain text, which reads the same in a shell and in Claude Code."""

from collections.abc import Sequence

from sprag import text

_GAP = "  "
_NARROWEST = 12


def render(header: Sequence[str], rows: Sequence[Sequence[str]], align: str, columns: int) -> str:
    """`align` has `l` or `r` for each column. To fit `columns`, the widest text is cut; figures never are."""
    lines = [[text.plain(cell) for cell in row] for row in ([header, *rows] if header else rows)]
    widths = [max((text.width(line[column]) for line in lines), default=0) for column in range(len(align))]
    flexible = [column for column, side in enumerate(align) if side == "l"]
    while flexible and sum(widths) + len(_GAP) * (len(widths) - 1) > columns:
        widest = max(flexible, key=widths.__getitem__)
        if widths[widest] <= _NARROWEST:
            break
        widths[widest] -= 1
    return "\n".join(_GAP.join(map(_fit, line, widths, align)).rstrip() for line in lines)


def _fit(cell: str, cells: int, side: str) -> str:
    cell = text.clip(cell, cells)
    padding = " " * (cells - text.width(cell))
    return cell + padding if side == "l" else padding + cell

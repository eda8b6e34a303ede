"""Fits the segments into one line: alerts first, then as many as there is room for, each as fully as there is room."""

from __future__ import annotations

import os

from sprag import text
from sprag.statusline.segments import SEGMENTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.statusline.view import View
    from sprag.statusline.wording import Piece

SEPARATOR = " · "
HOST_MARGIN = 4  # the host cuts a line this far from the terminal's edge
_RUNNING_TOTALS = ("saved", "month")
# Name -> the basic colour, and the exact one.
_COLORS = {
    "green": ("32", "52;211;153"),
    "yellow": ("33", "251;191;36"),
    "red": ("31", "251;113;133"),
    "cyan": ("36", "34;211;238"),
    "grey": ("90", "100;116;139"),
}


def pieces_of(view: View) -> dict[str, Piece]:
    """The chosen segments that have something to say, in the order shown. A fault in one spares the others."""
    found = {}
    for name in view.options.segments or SEGMENTS:
        try:
            if name in SEGMENTS and (piece := SEGMENTS[name].word(view)):
                found[name] = piece
        except Exception:
            from sprag import faults

            faults.log(f"statusline {name}")
    return dict(sorted(found.items(), key=lambda item: not item[1].alert))


def room() -> int | None:
    columns = os.environ.get("COLUMNS", "")
    known = columns.isascii() and columns.isdecimal() and len(columns) < 6 and int(columns) > 0
    return max(1, int(columns) - HOST_MARGIN) if known else None


def fit(pieces: dict[str, Piece], cells: int | None) -> dict[str, str]:
    """The wording of each segment that gets a place."""
    if cells is None:
        return {name: piece.forms[-1] for name, piece in pieces.items()}
    ranked = sorted(pieces, key=lambda name: (not pieces[name].alert, SEGMENTS[name].rank))
    alerts = [name for name in ranked if pieces[name].alert]
    # A reset time or a remedy is worth more than a running total; any other fuller wording is not.
    offers = [
        *((name, level) for level in (0, 1) for name in alerts),
        *((name, 0) for name in ranked if name not in _RUNNING_TOTALS),
        ("five_hour", 1),
        ("cap-warn", 2),
        *((name, level) for level in (0, 1, 2) for name in ranked),
    ]
    chosen: dict[str, str] = {}
    levels: dict[str, int] = {}
    free = cells + len(SEPARATOR)
    for name, level in offers:
        if name not in pieces or level != levels.get(name, -1) + 1 or level >= len(pieces[name].forms):
            continue
        form = pieces[name].forms[level] if chosen else text.clip(pieces[name].forms[level], cells)
        cost = text.width(form) + (-text.width(chosen[name]) if level else len(SEPARATOR))
        if cost <= free:
            chosen[name], levels[name], free = form, level, free - cost
    return {name: chosen[name] for name in pieces if name in chosen}


def join(pieces: dict[str, Piece], forms: dict[str, str], color: bool) -> str:
    if not color or os.environ.get("NO_COLOR"):
        return SEPARATOR.join(forms.values())
    exact = os.environ.get("COLORTERM") in ("truecolor", "24bit")
    codes = {name: f"38;2;{rgb}" if exact else basic for name, (basic, rgb) in _COLORS.items()}
    return SEPARATOR.join(f"\x1b[{codes[pieces[name].color]}m{form}\x1b[0m" for name, form in forms.items())

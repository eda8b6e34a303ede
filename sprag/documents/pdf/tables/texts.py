"""What a piece of text says about its place in a table."""

import re
from functools import lru_cache

from sprag.datafile import Patterns
from sprag.documents.pdf.geometry import Row, Span

PATTERNS = Patterns(__file__, "texts")
PROSE_WORDS = 5  # on one line
_RAISED = re.compile("<sup>.*?</sup>")


@lru_cache(maxsize=4096)
def is_figure(text: str) -> bool:
    """A number, a date or a code; or a mark that stands for a missing one."""
    return bool(PATTERNS.found("figure", _RAISED.sub("", text).strip()))


def is_amount(text: str) -> bool:
    """A figure that would hardly head a column."""
    return is_figure(text) and not PATTERNS.found("heading figure", _RAISED.sub("", text).strip())


def has_amounts(line: Row) -> bool:
    return any(is_amount(piece.text) for piece in line[1:])


def is_caption(line: Row) -> bool:
    """The title above a table or a note below it."""
    return bool(PATTERNS.found("caption", " ".join(piece.text for piece in line[:2])))


def runs_on(above: Span, below: Span) -> bool:
    """Whether the wording shows that a line carries on the one above."""
    if above.text[-1] == ":" or is_figure(above.text):
        return False
    is_lower = below.text.lstrip("(")[:1].islower() and not is_figure(below.text)
    return is_lower or below.text[0] in "(&" or bool(PATTERNS.found("unfinished", above.text))


def is_prose(lines: list[Row]) -> bool:
    """Whether lines are running text, in one column or several: even the first column has long lines."""
    if not lines:
        return False
    margin = min(line[0].left for line in lines)
    firsts = [line[0] for line in lines if line[0].left < margin + 3 * line[0].size]
    pieces = [piece for line in lines for piece in line]
    return all(sum(len(x.words) >= PROSE_WORDS for x in group) > 0.55 * len(group) for group in (firsts, pieces))

"""Words, and the lines that they form. Coordinates grow to the right and downwards, in the text's own direction."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, groupby
from operator import attrgetter
from statistics import median
from typing import TypeVar, Union

BREAK = 0.8  # a gap of this many font sizes is more than a space
BULLET = re.compile(r"[•●○◦▪■□‣⁃∙·◆◇▶►➢➤✓✔❖*–—-]|o")
LABEL = re.compile(r"\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4}|[가나다라마바사아자차카타파하])[.)]|[①-⑳]|\[\d{1,3}\]")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufefc]")
_EAST_ASIAN = "[^\x00-\u2fff]"
_SCRIPT_CHANGE = re.compile(f"[!-~]{_EAST_ASIAN}|{_EAST_ASIAN}[.,:;!?)·]")
_LEFT = attrgetter("left")
_RIGHT = attrgetter("right")
_LEAST_TRACKED = 4  # letters
_MAX_TRACKING = 0.55  # font sizes


class Word:
    __slots__ = ("bold", "bottom", "italic", "left", "mono", "order", "right", "size", "spaced", "text", "top")

    def __init__(self, text: str, box: Sequence[float], size: float, order: int) -> None:
        self.text = text
        self.left, self.top, self.right, self.bottom = box
        self.size = size
        self.order = order  # in which it was drawn
        self.bold = self.italic = self.mono = False
        self.spaced = False  # the file has a space after it


class Span:
    """Words that follow each other on a line. A table that is already laid out is a span with `block` set."""

    def __init__(self, words: list[Word], block: str = "") -> None:
        self.words = words
        self.block = block
        self.left: float = min(map(_LEFT, words))
        self.right: float = max(map(_RIGHT, words))
        main = max(words, key=lambda word: len(word.text)) if len(words) > 1 else words[0]
        self.top, self.bottom, self.size, self.order = main.top, main.bottom, main.size, main.order
        self.text = joined(words)


Row = list[Span]
_T = TypeVar("_T")


def runs(items: Iterable[_T], continues: Callable[[list[_T], _T], object]) -> list[list[_T]]:
    """Cuts a sequence before each item that does not continue the run so far."""
    found: list[list[_T]] = []
    for item in items:
        if found and continues(found[-1], item):
            found[-1].append(item)
        else:
            found.append([item])
    return found


def stretches(items: Iterable[_T], belongs: Callable[[_T], bool]) -> list[list[_T]]:
    """The unbroken stretches of the items that belong."""
    return [list(stretch) for kept, stretch in groupby(items, belongs) if kept]


def joined(words: Sequence[Word]) -> str:
    if len(words) == 1:
        return words[0].text
    pieces = [words[0].text]
    padding = 0.0 if all(word.text.isascii() for word in words) else _script_padding(words)
    for before, word in zip(words, words[1:]):
        size = max(before.size, word.size)
        gap = (word.left - before.right) / size
        if padding and _SCRIPT_CHANGE.fullmatch(before.text[-1] + word.text[0]):
            touching = -0.5 < gap < (0.06 if before.spaced else padding)
        else:
            touching = not before.spaced and -0.5 < gap < (0.2 if word.text[0] in ",.;)" else 0.12)  # after italics
        # A raised digit is a footnote's mark or a power: joined to a number, it would change the number.
        raised = word.size < 0.85 * before.size and word.bottom < before.bottom - 0.25 * before.size
        if raised and (touching or word.text.isdigit()) and word.left - before.right < size:
            pieces.append(f"<sup>{word.text}</sup>")
        else:
            pieces.append(word.text if touching and not _is_footnote_number(before, word) else " " + word.text)
    return "".join(pieces)


def _script_padding(words: Sequence[Word]) -> float:
    """The widest gap between East Asian and Latin letters that is no space: word processors pad the change."""
    bare_spaces = [
        gap
        for one, other in zip(words, words[1:])
        if min(one.text[-1], other.text[0]) >= "\u3000" and not one.spaced and (gap := _gap(one, other)) > 0.12
    ]
    if bare_spaces:
        return max(0.12, 0.8 * min(bare_spaces))
    return 0.45 if any(word.spaced for word in words[:-1]) else 0.12


def _gap(before: Word, word: Word) -> float:
    return (word.left - before.right) / word.size


def _is_footnote_number(word: Word, following: Word) -> bool:
    raised = word.size < 0.85 * following.size and word.bottom < following.bottom - 0.2 * following.size
    return raised and following.text[0].isalnum()


def spans(words: Iterable[Word]) -> list[Span]:
    """Runs of words as they were drawn, so that a neighbouring column's baseline cannot disturb them."""
    drawn = sorted(words, key=attrgetter("order"))
    return [Span(run) for run in runs(drawn, lambda run, word: _follows(run[-1], word))]


def _follows(before: Word, word: Word) -> bool:
    size = max(before.size, word.size)
    overlap = min(before.bottom, word.bottom) - max(before.top, word.top)
    gap = word.left - before.right
    if gap < 0 and RIGHT_TO_LEFT.search(before.text + word.text):
        gap = before.left - word.right
    return overlap > 0.4 * min(before.size, word.size) and -0.5 * size < gap < BREAK * size


def without_tracking(words: list[Word]) -> list[Word]:
    """Widely set letters, as in a title or a scan's recognised text, arrive one by one. Make words of them."""
    letters = runs(words, lambda run, word: max(len(run[-1].text), len(word.text)) < 4 and _is_next(run[-1], word))
    found: list[Word] = []
    for run, following in zip(letters, [*letters[1:], []]):
        found += _untracked(run, [*found[-1:], *run, *following[:1]]) if len(run) >= _LEAST_TRACKED else run
    return found


def _is_next(before: Word, word: Word) -> bool:
    level = before.size == word.size and abs(before.bottom - word.bottom) < 0.1 * word.size
    return level and 0 < _gap(before, word) < 2 * BREAK


def _untracked(run: list[Word], surrounded: list[Word]) -> list[Word]:
    gaps = [_gap(before, word) for before, word in zip(run, run[1:])]
    bare = [gap for gap, before in zip(gaps, run) if not before.spaced]
    letters = sum(len(word.text) == 1 and word.text.isalpha() for word in run)
    if len(bare) < len(gaps) / 2 or letters < 0.6 * len(run) or (tracking := median(bare)) > _MAX_TRACKING:
        return run
    for before, word in zip(surrounded, surrounded[1:]):
        is_space = max(len(before.text), len(word.text)) > 3 and not before.spaced and _is_next(before, word)
        if is_space and _gap(before, word) < tracking + 0.1:
            return run  # the line's spaces are no wider: these are short words, or a formula
    words = run[:1]
    for gap, word in zip(gaps, run[1:]):
        last = words[-1]
        if last.spaced or gap > tracking + 0.15:
            if BREAK <= gap < 2 * tracking + 0.6:  # a space that would part the line
                last.right = word.left - 0.4 * word.size
            words.append(word)
        else:
            last.text, last.right, last.spaced = last.text + word.text, word.right, word.spaced
    return words


def without_leaders(words: list[Word], *, in_code: bool = False) -> list[Word]:
    """Drops the rows of dots before a page number or an amount."""

    def is_dots(word: Word) -> bool:
        return (in_code or not word.mono) and not word.text.strip(".·…")

    def continues(run: list[Word], word: Word) -> bool:
        return is_dots(word) and is_dots(run[-1]) and _follows(run[-1], word)

    kept: list[Word] = []
    for run in runs(words, continues):
        dots = sum(len(word.text) + 2 * word.text.count("…") for word in run) if is_dots(run[0]) else 0
        if dots < 4 or (dots == 4 and len(run) == 1 and kept and kept[-1].text[-1].isalpha() and not kept[-1].spaced):
            kept += run
    return kept


def rows(found: Iterable[Span]) -> list[Row]:
    """Spans side by side, top to bottom."""
    grouped: list[Row] = []
    anchor = None
    for span in sorted(found, key=lambda span: span.top + span.bottom):
        if anchor and _level(anchor, span):
            grouped[-1].append(span)
            anchor = span if span.size > anchor.size * 1.2 else anchor
        else:
            grouped.append([span])
            anchor = span
    return [sorted(row, key=_LEFT) for row in grouped]


def _level(one: Span, other: Span) -> bool:
    overlap = min(one.bottom, other.bottom) - max(one.top, other.top)
    return not (one.block or other.block) and overlap > 0.5 * min(one.size, other.size)


def earliest_from(found: list[Row]) -> list[int]:
    """For each row, when the first thing in it or below it was drawn."""
    return list(accumulate((min(span.order for span in row) for row in reversed(found)), min))[::-1]


def drawn_together(found: list[Row]) -> list[list[Row]]:
    """Cuts rows wherever all above was drawn before all below. The lines of a table's row are drawn cell by cell."""
    groups: list[list[Row]] = []
    latest = -1
    for row, first in zip(found, earliest_from(found)):
        if latest < first:
            groups.append([])
        groups[-1].append(row)
        latest = max(latest, *(span.order for span in row))
    return groups


def middle(text: Union[Word, Span]) -> float:
    return (text.top + text.bottom) / 2


def whole(row: Row) -> Span:
    return row[0] if len(row) == 1 else Span([word for span in row for word in span.words])


def gap_between(upper: Row, lower: Row) -> float:
    """In font sizes."""
    if len(upper) == len(lower) == 1:
        return (lower[0].top - upper[0].bottom) / min(upper[0].size, lower[0].size)
    size = min(max(span.size for span in row) for row in (upper, lower))
    return (min(span.top for span in lower) - max(span.bottom for span in upper)) / size


def occupied(extents: Iterable[tuple[float, float]], least_gap: float) -> list[tuple[float, float]]:
    """The stretches that extents cover; a narrower gap than `least_gap` does not part two."""
    found: list[tuple[float, float]] = []
    for start, end in sorted(extents):
        if found and start - found[-1][1] < least_gap:
            found[-1] = (found[-1][0], max(found[-1][1], end))
        else:
            found.append((start, end))
    return found

"""Words, and the lines that they form. Coordinates grow to the right and downwards, in the text's own direction."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

BREAK = 0.8  # a gap of this many font sizes is more than a space
BULLET = re.compile(r"[•●○◦▪■□‣⁃∙·◆◇▶►➢➤✓✔❖*–—-]|o")
LABEL = re.compile(r"\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4}|[가나다라마바사아자차카타파하])[.)]|[①-⑳]|\[\d{1,3}\]")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufefc]")
_EAST_ASIAN = "[^\x00-\u2fff]"
_AIRY_SEAM = re.compile(f"[!-~]{_EAST_ASIAN}|{_EAST_ASIAN}[.,:;!?)·]")
_LEADER = re.compile(r"[.·…]{4,}")


class Word:
    __slots__ = ("bold", "bottom", "left", "mono", "order", "right", "size", "spaced", "text", "top")

    def __init__(self, text: str, box: Sequence[float], size: float, order: int) -> None:
        self.text = text
        self.left, self.top, self.right, self.bottom = box
        self.size = size
        self.order = order  # in which it was drawn
        self.bold = self.mono = False
        self.spaced = False  # the file has a space after it


class Span:
    """Words that follow each other on a line. A table that is already laid out is a span with `block` set."""

    def __init__(self, words: list[Word], block: str = "") -> None:
        self.words = words
        self.block = block
        self.left = min(word.left for word in words)
        self.right = max(word.right for word in words)
        main = max(words, key=lambda word: len(word.text))
        self.top, self.bottom, self.size, self.order = main.top, main.bottom, main.size, main.order
        self.text = joined(words)


Row = list[Span]


def joined(words: Sequence[Word]) -> str:
    pieces = [words[0].text]
    has_spaces = _keeps_spaces(words)
    for before, word in zip(words, words[1:]):
        size = max(before.size, word.size)
        # Word processors leave some air between East Asian and Latin letters, which is not a space.
        airy = has_spaces and _AIRY_SEAM.fullmatch(before.text[-1] + word.text[0])
        touching = not before.spaced and -0.5 * size < word.left - before.right < (0.45 if airy else 0.12) * size
        # A raised digit is a footnote's mark or a power: joined to a number, it would change the number.
        raised = word.size < 0.85 * before.size and word.bottom < before.bottom - 0.25 * before.size
        if raised and (touching or word.text.isdigit()) and word.left - before.right < size:
            pieces.append(f"<sup>{word.text}</sup>")
        else:
            pieces.append(word.text if touching and not _is_mark(before, word) else " " + word.text)
    return "".join(pieces)


def _keeps_spaces(words: Sequence[Word]) -> bool:
    """Whether a line's spaces are characters of their own, so that a gap without one is no space."""
    bare_gaps = (
        min(one.text[-1], other.text[0]) >= "\u3000" and not one.spaced and other.left - one.right > 0.12 * one.size
        for one, other in zip(words, words[1:])
    )
    return any(word.spaced for word in words[:-1]) and not any(bare_gaps)


def _is_mark(word: Word, following: Word) -> bool:
    """A footnote's number before its text."""
    return (
        word.size < 0.85 * following.size
        and word.bottom < following.bottom - 0.2 * following.size
        and (following.text[0].isalnum())
    )


def spans(words: Iterable[Word]) -> list[Span]:
    """Runs of words as they were drawn, so that a neighbouring column's baseline cannot disturb them."""
    runs: list[list[Word]] = []
    for word in sorted(words, key=attrgetter("order")):
        if runs and _follows(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [Span(run) for run in runs]


def _follows(before: Word, word: Word) -> bool:
    size = max(before.size, word.size)
    overlap = min(before.bottom, word.bottom) - max(before.top, word.top)
    gap = word.left - before.right
    if gap < 0 and RIGHT_TO_LEFT.search(before.text + word.text):
        gap = before.left - word.right
    return overlap > 0.4 * min(before.size, word.size) and -0.5 * size < gap < BREAK * size


def without_leaders(words: list[Word]) -> list[Word]:
    """The rows of dots that lead the eye to a page number or an amount say nothing."""
    kept: list[Word] = []
    for is_dots, group in groupby(words, key=lambda word: not word.mono and not word.text.strip(".·…")):
        run = list(group)
        in_a_row = is_dots and all(_follows(one, other) for one, other in zip(run, run[1:4]))
        if not (in_a_row and sum(len(word.text) for word in run) > 4):
            kept += run
    for word in kept:
        if len(word.text) > 4 and not word.mono:
            word.text = _LEADER.sub(" … ", word.text).strip()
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
    return [sorted(row, key=attrgetter("left")) for row in grouped]


def _level(one: Span, other: Span) -> bool:
    overlap = min(one.bottom, other.bottom) - max(one.top, other.top)
    return not (one.block or other.block) and overlap > 0.5 * min(one.size, other.size)


def closed_up(row: Row) -> Row:
    """A row in which neighbours drawn at different times are one span, as are a list's label and its text."""
    merged = [row[0]]
    for span in row[1:]:
        last = merged[-1]
        gap = (span.left - last.right) / max(last.size, span.size)
        is_label = len(merged) == 1 and (BULLET.fullmatch(last.text) or (len(row) == 2 and LABEL.fullmatch(last.text)))
        if last.text in ("$", "€", "£", "₩", "¥") or -0.3 < gap < (4 if is_label else 0.45):
            merged[-1] = Span(last.words + span.words)
        else:
            merged.append(span)
    return merged


def whole(row: Row) -> Span:
    return row[0] if len(row) == 1 else Span([word for span in row for word in span.words])


def gap_between(upper: Row, lower: Row) -> float:
    """In font sizes."""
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

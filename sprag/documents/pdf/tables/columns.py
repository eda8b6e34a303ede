"""A table's columns: where its lines of text have gaps, and where lines are drawn between them."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from statistics import median

from sprag.documents.pdf import geometry
from sprag.documents.pdf.geometry import Row, Span, Word
from sprag.documents.pdf.tables import ruling, texts
from sprag.documents.pdf.tables.ruling import Ruling
from sprag.typed import NamedTuple

# Gaps, in font sizes, that may part two cells.
_GAP = 0.55
_GAP_BETWEEN_FIGURES = 0.4
_GAP_IN_FIXED_WIDTH = 0.9
_CURRENCIES = ("$", "€", "£", "₩", "¥")


class Piece(NamedTuple):
    """Text on one line, in the columns from `first` to `last`."""

    span: Span
    first: int
    last: int


class _Gap(NamedTuple):
    before: Span
    after: Span
    is_in_cell: bool  # lines are drawn between the other cells of its row, but not here


def cut(row: Row, lines: Ruling) -> Row:
    """A line's text, parted wherever one cell may end and the next begin."""
    words = [word for span in row for word in span.words if not ruling.is_typed_rule(word)]
    words = geometry.without_leaders(words, in_code=True) if words and words[0].mono else words
    if len(row) == 1 and words == row[0].words and _is_unbroken(row[0], lines):
        return row
    firsts = {id(span.words[0]) for span in row}
    is_prose = len(words) > 3 and _is_justified(words)

    def continues(run: list[Word], word: Word) -> bool:
        before = run[-1]
        size = max(before.size, word.size)
        gap = (word.left - before.right) / size
        follows = id(word) not in firsts
        # Text that is too long for its cell runs over the line, and still belongs to it.
        runs_over = before.spaced and gap < 0.35 and follows and not _are_figures(before, word)
        if not runs_over and lines.walls(before.right - 0.3 * size, word.left + 0.3 * size, geometry.middle(word)):
            return gap < 0.1 and follows and not before.spaced
        if len(run) == 1 and _belongs_to_next(before, word, gap, starts_line=before is words[0]):
            return True
        if gap < -0.3:
            return follows
        if _are_figures(before, word):
            return gap < _widest_gap_in_figure(before, word)
        is_drawn_later = not follows and word.order > before.order + len(before.text) + 6  # after a cell's other lines
        if is_drawn_later and gap > 0.15:
            return False
        return is_prose or gap < (_GAP_IN_FIXED_WIDTH if word.mono else _GAP)

    return [Span(run) for run in geometry.runs(words, continues)]


def _is_unbroken(span: Span, lines: Ruling) -> bool:
    """Most lines of prose: no gap in them could part cells, and no line runs through them."""
    words = span.words
    is_close = all(b.left - a.right < _GAP_BETWEEN_FIGURES * b.size for a, b in zip(words, words[1:]))
    return is_close and not lines.walls(span.left, span.right, geometry.middle(span))


def _widest_gap_in_figure(before: Word, word: Word) -> float:
    has_thousands = before.text[-3:].lstrip("-−").isdigit() and word.text[:3].isdigit() and not word.text[3:4].isdigit()
    is_footnote_mark = word.size < 0.85 * before.size
    return 0.7 if has_thousands or is_footnote_mark else _GAP_BETWEEN_FIGURES


def _are_figures(one: Word, other: Word) -> bool:
    return texts.is_figure(one.text) and texts.is_figure(other.text)


def _belongs_to_next(mark: Word, word: Word, gap: float, *, starts_line: bool) -> bool:
    if mark.text in _CURRENCIES:
        return texts.is_figure(word.text)
    if not geometry.BULLET.fullmatch(mark.text) or not any(map(str.isalnum, word.text)):
        return False
    if texts.is_figure(mark.text):  # a dash may also stand for a missing value
        return not texts.is_figure(word.text) and gap < (3 if starts_line else 1.5)
    return gap < (4 if starts_line else 2.5)


def _is_justified(words: list[Word]) -> bool:
    """A stretched line of prose has wide gaps too, but they are all alike."""
    gaps = [(word.left - before.right) / word.size for before, word in zip(words, words[1:])]
    usual = median(gaps)
    widest = 2 * usual + 0.1 if words[0].mono else 1.3 * usual
    return usual < 2 and max(gaps) <= widest and sum(word.text[0].islower() for word in words) >= len(words) / 2


class Columns:
    def __init__(self, rows: list[Row], lines: Ruling) -> None:
        spans = [span for row in rows for span in row]
        self._lefts, self._rights = sorted(span.left for span in spans), sorted(span.right for span in spans)
        self._size = median(span.size for span in spans)
        self._lines = lines
        self.edges = self._walls = self._drawn(rows, lines)
        self._add_gutters(list(self._gaps(rows, lines)))
        self.edges = self._in_use(spans)
        within: list[list[Span]] = [[] for _ in range(len(self.edges) + 1)]
        for span in spans:
            first, last = self._reach(span)
            if first == last:
                within[first].append(span)
        bounds = [self._lefts[0], *self.edges, self._rights[-1]]
        self.extents = [
            (min(span.left for span in found), max(span.right for span in found)) if found else (left, right)
            for found, left, right in zip(within, bounds, bounds[1:])
        ]
        self._middles = [(left + right) / 2 for left, right in self.extents]

    def __len__(self) -> int:
        return len(self.extents)

    def middle(self, first: int, last: int | None = None) -> float:
        return (self.extents[first][0] + self.extents[first if last is None else last][1]) / 2

    def between(self, left: float, right: float) -> list[int]:
        return list(range(bisect_left(self._middles, left), bisect_right(self._middles, right)))

    def place(self, row: Row) -> list[Piece]:
        """A heading that overhangs its column spans only if it reaches the text of another, and that one is free."""
        pieces: list[Piece] = []
        parts = [part for span in row for part in self._parted(span)]
        reaches = list(map(self._reach, parts))
        taken = {first for first, last in reaches if first == last}
        for span, (first, last) in zip(parts, reaches):
            if first < last:
                crossed = [at for at in range(first, last + 1) if at not in taken] or [first]
                touched = [at for at in crossed if _overlap(span, self.extents[at]) > 0.5 * self._size]
                first, last = (touched or crossed)[0], (touched or crossed)[-1]
            if pieces and first == last == pieces[-1].last:
                pieces[-1] = pieces[-1]._replace(span=Span(pieces[-1].span.words + span.words))
                continue
            if pieces and first <= pieces[-1].last < last:
                first = pieces[-1].last + 1
            pieces.append(Piece(span, first, last))
        return [self._merged(piece, pieces) for piece in pieces]

    def _merged(self, piece: Piece, row: list[Piece]) -> Piece:
        """Words in a ruled cell from which the table's usual lines down are left out span those columns."""
        boxed = self.boxed(piece.span)
        if (
            len(boxed) < 2
            or texts.is_figure(piece.span.text)
            or sum(x.first in boxed or x.last in boxed for x in row) > 1
        ):
            return piece
        is_merge = piece.first in boxed and all(self.edges[column] in self._walls for column in boxed[:-1])
        return Piece(piece.span, boxed[0], boxed[-1]) if is_merge else piece

    def boxed(self, span: Span) -> list[int]:
        """The columns between the lines on either side of a text, if its row has such lines."""
        walls = self._lines.walls(self.middle(0), self.middle(len(self) - 1), geometry.middle(span))
        at = bisect_right(walls, (span.left + span.right) / 2)
        return self.between([-math.inf, *walls][at], [*walls, math.inf][at]) if walls else []

    def _parted(self, span: Span) -> list[Span]:
        """Cells that nearly touch: each lies within its own column."""
        first, last = self._reach(span)
        if first == last or len(span.words) < 2:
            return [span]

        def continues(run: list[Word], word: Word) -> bool:
            before = run[-1]
            column = bisect_right(self.edges, (word.left + word.right) / 2)
            if column == bisect_right(self.edges, (before.left + before.right) / 2):
                return True
            is_wide = word.left - before.right > 0.42 * word.size and not word.mono
            is_flush = word is span.words[-1] and abs(word.right - self.extents[column][1]) < 1
            starts_column = abs(word.left - self.extents[column][0]) < 0.3 and not word.mono
            return not (is_wide or starts_column or (is_flush and texts.is_amount(word.text)))

        return [Span(run) for run in geometry.runs(span.words, continues)]

    def _reach(self, span: Span) -> tuple[int, int]:
        inset = min(0.3 * span.size, (span.right - span.left) / 3)
        return bisect_right(self.edges, span.left + inset), bisect_right(self.edges, span.right - inset)

    def _crossings(self, x: float, slack: float = 0) -> int:
        return bisect_left(self._lefts, x - slack) - bisect_right(self._rights, x + slack)

    def _drawn(self, rows: list[Row], lines: Ruling) -> list[float]:
        """The lines down, but for those of a header that the text below pays no heed to."""
        counts: dict[float, int] = {}
        for row in rows:
            for x in lines.walls(self._lefts[0], self._rights[-1], geometry.middle(row[0])):
                counts[x] = counts.get(x, 0) + 1
        return sorted(x for x, count in counts.items() if self._crossings(x, 2) <= max(2 * count, 0.3 * len(rows)))

    def _gaps(self, rows: list[Row], lines: Ruling) -> Iterator[_Gap]:
        for row in rows:
            is_walled = bool(lines.walls(self._lefts[0], self._rights[-1], geometry.middle(row[0])))
            for before, after in zip(row, row[1:]):
                if self._reach(before)[1] == self._reach(after)[0] and before.right < after.left:
                    yield _Gap(before, after, is_walled)

    def _add_gutters(self, gaps: list[_Gap]) -> None:
        """Takes the place that explains the most gaps and cuts the least text, until no gap is left."""
        ends = sorted([*((x, 1) for x in self._lefts), *((x, 0) for x in self._rights)])
        valleys = [(a + b) / 2 for (a, a_opens), (b, b_opens) in zip(ends, ends[1:]) if b_opens > a_opens]
        crossings = {x: self._crossings(x) for x in valleys}
        while gaps and crossings:
            starts, stops = sorted(gap.before.right for gap in gaps), sorted(gap.after.left for gap in gaps)
            scores = {x: bisect_left(starts, x) - bisect_left(stops, x) - count for x, count in crossings.items()}
            crossings = {x: count for x, count in crossings.items() if scores[x] > 0}
            if not crossings:
                break
            best = max(crossings, key=lambda x: (scores[x] - crossings[x], x))
            if _is_gutter([gap for gap in gaps if gap.before.right < best <= gap.after.left], crossings.pop(best)):
                self.edges = sorted([*self.edges, best])
                gaps = [gap for gap in gaps if not gap.before.right < best <= gap.after.left]

    def _in_use(self, spans: Iterable[Span]) -> list[float]:
        """Without the columns in which no text starts, such as the one between two lines that are out of step."""
        used = sorted({self._reach(span)[0] for span in spans})
        return [self.edges[column - 1] for column in used[1:]]


def _is_gutter(gaps: list[_Gap], crossings: int) -> bool:
    width = median((gap.after.left - gap.before.right) / gap.after.size for gap in gaps)
    between_figures = sum(texts.is_figure(gap.after.text) for gap in gaps) > len(gaps) / 2
    is_headed = any(not (texts.is_amount(gap.before.text) or texts.is_amount(gap.after.text)) for gap in gaps[:2])
    if all(gap.is_in_cell for gap in gaps):
        is_list = all(geometry.LABEL.fullmatch(gap.before.text) for gap in gaps[1:])
        is_aside = gaps[-1].after.text[0] in "([" and not is_headed
        is_clear = (between_figures and (is_headed or width > 1)) or (width > 1.1 and not crossings)
        return len(gaps) > max(2, 2 * crossings) and is_clear and not (is_list or is_aside)
    if width < geometry.BREAK:
        return len(gaps) > max(2, 2 * crossings) and (between_figures or not crossings)
    return len(gaps) > (1 if between_figures else 2 * crossings) or not crossings


def _overlap(span: Span, extent: tuple[float, float]) -> float:
    return min(span.right, extent[1]) - max(span.left, extent[0]) + max(0, span.size - extent[1] + extent[0])

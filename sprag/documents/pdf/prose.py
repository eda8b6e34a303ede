"""Lines become paragraphs, headings, lists and code."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from statistics import median

from sprag.documents import markdown
from sprag.documents.pdf import geometry
from sprag.documents.pdf.content import SOFT_HYPHEN
from sprag.documents.pdf.geometry import Span, Word

_HEADING_SIZE = 1.15
_HEADING_CHARS = 140
_BOLD_HEADING_CHARS = 80
_ITALIC_HEADING_WORDS = 8
_ITALIC_TITLE = re.compile(
    r"(?:[\d.]+ |\w[.)] )?[A-Z가-힣][^=@:;\"“]{2,}[\w)?]"
)  # not a formula, an address or a quotation
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]{2}")
_HANGUL = re.compile("[가-힣]{2}")
_COMPOUND_STARTS = ("well", "self", "non", "user", "cross", "high", "low", "long", "short", "real", "open", "full")
_PUNCTUATION = ".,;:!?()[]\"'‘’“”"


class Typography:
    """What the whole document shows about its text: the sizes that it uses and how it spells its words."""

    def __init__(self, words: Iterable[Word]) -> None:
        sizes: Counter[int] = Counter()
        self._vocabulary: set[str] = set()
        broken = []
        bold = italic = ends = spaced_ends = 0
        before = None
        for word in words:
            sizes[round(word.size)] += len(word.text)
            bold += len(word.text) * word.bold
            italic += len(word.text) * word.italic
            if before and before.text.endswith(SOFT_HYPHEN):
                broken.append(_bare(before.text[:-1] + word.text))
            else:
                self._vocabulary.add(_bare(word.text))
            if before and word.top > before.bottom - 1 and _HANGUL.match(before.text[-1] + word.text[0]):
                ends += 1
                spaced_ends += before.spaced
            before = word
        # Tables in small print can outweigh the body text.
        common = [size for size, count in sizes.items() if count > max(500, 0.15 * sum(sizes.values()))]
        self.body_size = max(common) if common else max(sizes, key=sizes.__getitem__, default=10)
        self._heading_sizes = sorted((size for size in sizes if size >= self.body_size * _HEADING_SIZE), reverse=True)
        self._bold_stands_out = bold < sum(sizes.values()) / 2
        self._italics_stand_out = italic < sum(sizes.values()) / 4
        self._hyphenates = any(word in self._vocabulary for word in broken)
        # Korean breaks a line anywhere. Only a file that keeps its spaces at line ends shows which breaks are spaces.
        self._keeps_spaces = spaced_ends > 0.25 * ends

    def join(self, lines: list[Span]) -> str:
        """Lines that wrapped, as one."""
        pieces: list[str] = []
        for above, line in zip([None, *lines], lines):
            if above:
                seam = above.text[-1] + line.text[0]
                if seam[0] == SOFT_HYPHEN:
                    if self._is_broken_word(above.words[-1].text[:-1], line.words[0].text):
                        pieces[-1] = pieces[-1][:-1]
                elif self._is_space(above.words[-1], line.words[0]):
                    pieces.append(" ")
            pieces.append(line.text)
        return "".join(pieces).replace(SOFT_HYPHEN, "-")

    def _is_space(self, last: Word, first: Word) -> bool:
        if last.text[-1] in "-–/@" and len(last.text) > 1:
            return first.text in ("and", "or", "to")
        seam = last.text[-1] + first.text[0]
        return last.spaced or not (_UNSPACED.match(seam) or (self._keeps_spaces and _HANGUL.match(seam)))

    def _is_broken_word(self, start: str, rest: str) -> bool:
        known = self._vocabulary
        if _bare(f"{start}-{rest}") in known or not rest[0].isalpha():
            return False
        if _bare(start + rest) in known:
            return True
        if rest[0].isupper() and not start.isupper():
            return False
        if _bare(start) in _COMPOUND_STARTS or (start.endswith("ly") and len(start) > 5 and rest.endswith("ed")):
            return False
        both_words = all(len(part) > 2 and _bare(part) in known for part in (start, rest))
        return not both_words and "-" not in start + rest and (self._hyphenates or _bare(rest) not in known)

    def blocks(self, lines: list[Span]) -> Iterator[str]:
        """One region's lines and tables."""
        text_lines = [line for line in lines if not line.block]
        ends = sorted(line.right for line in text_lines) or [0.0]
        right = ends[len(ends) * 9 // 10]
        gaps = [geometry.gap_between([upper], [lower]) for upper, lower in zip(text_lines, text_lines[1:])]
        leading = min(sorted(gaps)[len(gaps) // 4], 1.4) if len(gaps) > 3 else 0.4
        indents: list[float] = []
        for is_code, run in groupby(lines, key=is_monospace):
            if is_code:
                yield laid_out(list(run))
                continue
            for group in geometry.runs(run, lambda group, line: not _starts_paragraph(group, line, right, leading)):
                first = group[0]
                marker = first.words[0].text
                if first.block:
                    yield first.block
                elif len(first.words) > 1 and geometry.BULLET.fullmatch(marker):
                    indents = [*(left for left in indents if left < first.left - 0.8 * first.size), first.left]
                    text = self._text(group, right)[len(marker) :]
                    yield markdown.item(len(indents) - 1, "*" if marker == "*" else "-", text)
                    continue
                elif level := self._heading_level(group):
                    yield markdown.heading(level, self.join(group))
                else:
                    text = markdown.paragraph(self._text(group, right))
                    yield markdown.Item(text) if geometry.LABEL.fullmatch(marker) else text
                indents = []

    def _text(self, group: list[Span], right: float) -> str:
        runs = geometry.runs(group, lambda run, line: _wrapped(run[-1], line, right))
        return "\n".join(map(self.join, runs))

    def _heading_level(self, group: list[Span]) -> int:
        words = [word for line in group for word in line.words]
        length = sum(len(line.text) for line in group)
        size = round(median(word.size for word in words))
        if len(group) > 3 or length > _HEADING_CHARS or sum(map(str.isalpha, "".join(x.text for x in group))) < 2:
            return 0
        if size in self._heading_sizes and not (length > _BOLD_HEADING_CHARS / 2 and group[-1].text.endswith(".")):
            return min(self._heading_sizes.index(size) + 1, 3)
        if size < self.body_size or len(group) > 1 or length > _BOLD_HEADING_CHARS or group[0].text[-1] in ".,":
            return 0
        if self._bold_stands_out and all(word.bold for word in words):
            return min(len(self._heading_sizes) + 1, 4)
        is_title = _ITALIC_TITLE.fullmatch(group[0].text) and len(words) <= _ITALIC_HEADING_WORDS
        if self._italics_stand_out and is_title and all(word.italic for word in words):
            return min(len(self._heading_sizes) + 2, 5)
        return 0


def _bare(word: str) -> str:
    return word.strip(_PUNCTUATION).lower()


def is_monospace(line: Span) -> bool:
    return not line.block and all(word.mono for word in line.words) and not geometry.RIGHT_TO_LEFT.search(line.text)


def _wrapped(above: Span, line: Span, right: float) -> bool:
    """Whether the line above ended because the next word did not fit."""
    word = line.words[0]
    room = right - above.right - (word.right - word.left)
    long_enough = above.right - above.left > 8 * above.size
    return above.text.endswith(SOFT_HYPHEN) or (long_enough and (room < 1.5 * line.size or line.text[0].islower()))


def _starts_paragraph(group: list[Span], line: Span, right: float, leading: float) -> bool:
    above, marker = group[-1], line.words[0].text
    is_item = len(line.words) > 1 and _opens_with_marker(line)
    is_symbol = len(marker) == 1 and marker not in "o–—-*"
    in_list = _opens_with_marker(group[0])
    ended = above.text[-1] in '.:;!?"”)' or not _wrapped(above, line, right)
    bold = [all(word.bold for word in span.words) for span in (above, line)]
    is_italic_title = len(group) == 1 and all(word.italic for word in above.words) and not line.words[-1].italic
    return (
        bool(above.block or line.block)
        or geometry.gap_between([above], [line]) > leading + 0.35
        or not any(abs(x.size - y.size) < 0.12 * y.size for x in _sized(above) for y in _sized(line))
        or (is_item and (is_symbol or ended or in_list))
        or (ended and in_list and len(group[0].words) > 1 and line.left < group[0].words[1].left - line.size / 2)
        or (ended and (bold[0] != bold[1] or is_italic_title))
        or (ended and not in_list and 0.7 < (line.left - above.left) / line.size < 4 and len(group) > 1)
    )


def _opens_with_marker(line: Span) -> bool:
    return any(pattern.fullmatch(line.words[0].text) for pattern in (geometry.BULLET, geometry.LABEL))


def _sized(line: Span) -> list[Word]:
    """The words that show a line's size: its longest, and its largest in case that one is in small capitals."""
    return [max(line.words, key=lambda word: len(word.text)), max(line.words, key=lambda word: word.size)]


def laid_out(lines: list[Span]) -> str:
    """Text in its places on the page, as code."""
    margin = min(line.left for line in lines)
    pitch = max(1.0, median((word.right - word.left) / len(word.text) for line in lines for word in line.words))
    texts = []
    for line in lines:
        text, reach = "", margin
        for word in line.words:
            if word.left - reach > 0.3 * pitch:
                text = (text + " ").ljust(min(round((word.left - margin) / pitch), 200))
            text, reach = text + word.text.replace(SOFT_HYPHEN, "-"), word.right
        texts.append(text)
    return markdown.code("\n".join(texts))

"""Wordings that a text shows as bad examples. They are meant, so they are neither reported nor fixed."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from sprag.datafile import Patterns
from sprag.korean.finding import Finding
from sprag.korean.markup import ITEM

_PATTERNS = Patterns(__file__, "examples")
_REACH = 120
_LONGEST_BLOCK = 4000
_ARROWS = ("→", "->", "=>", "⇒")


def without(findings: list[Finding], prose: str) -> list[Finding]:
    if not findings:
        return findings
    spans = sorted(_labelled(prose))
    starts, ends = [start for start, _ in spans], [0]
    for _, end in spans:
        ends.append(max(end, ends[-1]))
    return [x for x in findings if x.start >= ends[bisect_right(starts, x.start)] and not _is_corrected(x, prose)]


def _labelled(prose: str) -> Iterator[tuple[int, int]]:
    """What stands after a label, under it, or in its column."""
    read_to = 0
    columns_read_to: dict[int, int] = {}
    for label in _PATTERNS["label"].finditer(prose):
        start, end = _line(prose, label.start())
        borders = prose.count(ITEM, start, label.start())
        if prose[label.end() : label.end() + 1] == ITEM and start >= columns_read_to.get(borders, 0):
            for cell in _column(prose, end, borders):
                columns_read_to[borders] = cell[1]
                yield cell
        if label.end() > read_to:
            span = _example(prose, label, start, end)
            read_to = span[1]
            yield span
    for introduction in _PATTERNS["introduction"].finditer(prose):
        yield _block(prose, introduction.end())


def _example(prose: str, label: re.Match[str], start: int, end: int) -> tuple[int, int]:
    """The rest of the label's line; or the start of it, before a label in brackets; or the block below."""
    if any(map(str.isalpha, prose[label.end() : end])):
        return _until_good(prose, label.end(), end)
    if label[0].rstrip()[-1] in ")]" and any(map(str.isalpha, prose[start : label.start()])):
        return start, label.start()
    return _block(prose, end)


def _line(prose: str, at: int) -> tuple[int, int]:
    end = prose.find("\n", at, at + _LONGEST_BLOCK)
    floor = max(0, at - _LONGEST_BLOCK)
    return prose.rfind("\n", floor, at) + 1 or floor, end if end >= 0 else min(len(prose), at + _LONGEST_BLOCK)


def _until_good(prose: str, start: int, end: int) -> tuple[int, int]:
    good = _PATTERNS["good"].search(prose, start, end)
    return start, good.start() if good else end


def _block(prose: str, start: int) -> tuple[int, int]:
    """The paragraph or list right below. After more empty lines, the example was code or a quotation."""
    block = re.compile(r"(?: ?\n){1,2}(?: ?[^ \n].*\n?)+").match(prose, start, start + _LONGEST_BLOCK)
    return _until_good(prose, start, block.end() if block else start)


def _column(prose: str, header_end: int, borders: int) -> Iterator[tuple[int, int]]:
    """The cells that have so many borders to their left. The empty line under a header was its divider."""
    at = header_end + 1
    if not prose[at : _line(prose, at)[1]].strip():
        at = _line(prose, at)[1] + 1
    while ITEM in (row := prose[at : _line(prose, at)[1]]):
        cells = row.split(ITEM)
        if borders < len(cells):
            start = at + sum(len(cell) + 1 for cell in cells[:borders])
            yield start, start + len(cells[borders])
        at += len(row) + 1


def _is_corrected(finding: Finding, prose: str) -> bool:
    """Whether a verdict or a better wording follows, as in `저장되어진 파일 → 저장된 파일`."""
    after = prose[finding.end : finding.end + _REACH]
    if _PATTERNS.found("verdict", prose[finding.end - 1 : finding.end + _REACH]):
        return True
    turn = _PATTERNS["turn"].search(after)
    if not turn or "\n" in after[: turn.start()].rstrip():
        return False
    left = prose[_line(prose, finding.start)[0] : finding.start].rpartition(ITEM)[2] + after[: turn.start()]
    right = after[turn.end() :].lstrip().partition("\n")[0]
    if prose[finding.start : finding.end] in right:
        return False
    stems = {word[:2] for word in left.split() if len(word) > 1}
    shared = sum(stem in right for stem in stems)
    if finding.fix and finding.fix in right:
        return turn[0] != ITEM or shared >= len(stems) / 2
    return turn[0] in _ARROWS and shared > len(stems) / 2

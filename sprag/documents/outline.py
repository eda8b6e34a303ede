"""A large result starts with an outline, so that the model reads only the lines that it needs."""

from __future__ import annotations

import re

from sprag.typed import NamedTuple

LARGE_CHARS = 30_000
LARGE_LINES = 1_000
_MAX_ENTRIES = 60
_LONG_SECTION_LINES = 1_000
_PARTS = 10
_TITLE_CHARS = 60
_PAGE = re.compile(r"<!-- (Page \d+) -->")
_HEADING = re.compile(r"(#{1,6}) (.+)")


class Mark(NamedTuple):
    line: int
    level: int
    title: str


def of(lines: list[str]) -> list[str]:
    """The lines to put before a document, if it is large. The ranges count them too."""
    if len(lines) <= LARGE_LINES and sum(map(len, lines)) <= LARGE_CHARS:
        return []
    marks = _thinned(_marks(lines))
    if not marks or marks[0].line > 0:
        marks.insert(0, Mark(0, max((mark.level for mark in marks), default=1), "Start"))
    top = min(mark.level for mark in marks)
    entries = []
    for position, (start, level, title) in enumerate(marks):
        later = marks[position + 1 :]
        depth = level - top if position else 0
        entries.append((depth, title, start, next((at for at, other, _ in later if other <= level), len(lines))))
        own_end = later[0].line if later else len(lines)
        if own_end - start > _LONG_SECTION_LINES:
            step = max(_LONG_SECTION_LINES // 2, -(-(own_end - start) // _PARTS))
            for first in range(start, own_end, step):
                last = min(first + step, own_end)
                opening = next((line for line in lines[first + (first == start) : last] if line), "")
                entries.append((depth + 1, f"from `{_short(opening.replace('`', ''))}`", first, last))
    shift = len(entries) + 2
    return [
        f"Outline (line ranges; {len(lines) + shift} lines in all):",
        *(f"{'  ' * depth}- {title}: {start + shift + 1}-{end + shift}" for depth, title, start, end in entries),
        "",
    ]


def _marks(lines: list[str]) -> list[Mark]:
    """Headings; or, in a PDF, pages with the first heading of each."""
    headings: list[Mark] = []
    pages: list[Mark] = []
    fence = ""
    for index, line in enumerate(lines):
        if line.startswith("```"):
            fence = "" if line == fence else fence or line
        elif not fence and line.startswith(("#", "<")):
            if match := _PAGE.fullmatch(line):
                pages.append(Mark(index, 1, match[1]))
            elif match := _HEADING.fullmatch(line):
                headings.append(Mark(index, len(match[1]), _short(match[2])))
                if pages and "," not in pages[-1].title:
                    pages[-1] = Mark(pages[-1].line, 1, f"{pages[-1].title}, {_short(match[2])}")
    return pages or headings


def _thinned(marks: list[Mark]) -> list[Mark]:
    while len(marks) > _MAX_ENTRIES:
        deepest = max(mark.level for mark in marks)
        shallower = [mark for mark in marks if mark.level < deepest]
        if len(shallower) < 3:
            step = -(-len(marks) // (2 * _MAX_ENTRIES))
            return marks if step == 1 else [Mark(at, 1, f"from {title}") for at, _, title in marks[::step]]
        marks = shallower
    return marks


def _short(title: str) -> str:
    return title if len(title) <= _TITLE_CHARS else title[: _TITLE_CHARS - 1] + "…"

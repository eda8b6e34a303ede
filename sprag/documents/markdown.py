"""The Markdown that all readers share: inline marks, lists and blocks."""

import re
from collections.abc import Iterable
from itertools import groupby

PICTURE = "[picture]"
_MAX_ALT_CHARS = 400
_MARKS = {
    "b": "**{}**",
    "i": "*{}*",
    "s": "~~{}~~",
    "^": "<sup>{}</sup>",
    "_": "<sub>{}</sub>",
    "+": "<ins>{}</ins>",
    "-": "<del>{}</del>",
    "h": "[hidden: {}]",
}
# Symbol and Wingdings characters, which documents store in the private use area.
SYMBOLS = {
    **{0xF000 + code: chr(code) for code in range(0x20, 0x40)},
    **dict(zip(range(0xF061, 0xF07B), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ")),
    **dict.fromkeys((0xF06C, 0xF06E, 0xF076, 0xF09F, 0xF0A7, 0xF0B7, 0xF0D8), "•"),
    **dict.fromkeys((0xF06F, 0xF071, 0xF0A8), "☐"),
    **dict.fromkeys((0xF0AE, 0xF0E0, 0xF0E8), "→"),
    **dict(zip((0xF0A3, 0xF0B0, 0xF0B1, 0xF0B3, 0xF0B4, 0xF0B9, 0xF0DF, 0xF044, 0xF057), "≤°±≥×≠←ΔΩ")),
    **dict(zip(range(0xF0FB, 0xF0FF), "✗✓☒☑")),
}


class Item(str):
    """A list item: no empty line comes between two of them."""


def inline(runs: Iterable[tuple[str, str]]) -> str:
    """Join (text, marks) runs. Marks are the keys of `_MARKS`, innermost first."""
    pieces = []
    for marks, group in groupby((run for run in runs if run[0]), key=lambda run: run[1]):
        text = "".join(run[0] for run in group)
        pieces.append("\n".join(_marked(line, marks) for line in text.split("\n")) if marks else text)
    return "".join(pieces)


def _marked(text: str, marks: str) -> str:
    core = text.strip()
    if not core:
        return text
    marked = core
    for mark in marks:
        marked = _MARKS[mark].format(marked)
    return text.replace(core, marked, 1)


def link(text: str, address: str) -> str:
    label = text.strip()
    if not label or not address or label.strip("*/") == address.removeprefix("mailto:").rstrip("/"):
        return text
    return text.replace(label, f"[{label}]({address.replace(' ', '%20')})", 1)


def one_line(text: str) -> str:
    return " ".join(text.split())


def is_page_number(text: str) -> bool:
    """Whether a header or footer says no more than `- 3 -` or `3 / 12`. A date or a phone number says more."""
    return re.fullmatch(r"[\W_]*(\d{1,3}(?!\d)[\W_]*){0,2}", text) is not None


def heading(level: int, text: str) -> str:
    return f"{'#' * min(level, 6)} {one_line(text)}"


def slide_heading(number: int, title: str, *, hidden: bool) -> str:
    return heading(2, f"Slide {number}{' (hidden)' if hidden else ''}{': ' if title else ''}{title}")


def sheet_heading(name: str, *, hidden: bool, empty: bool = False) -> str:
    states = ", ".join(["hidden"] * hidden + ["empty"] * empty)
    return heading(2, f"Sheet: {name} ({states})" if states else f"Sheet: {name}")


def paragraph(text: str) -> str:
    """Text that cannot be taken for a heading or the start of code."""
    text = text.strip()
    return re.sub(r"(?m)^(?=#+ |```)", r"\\", text) if "#" in text or "```" in text else text


def item(depth: int, label: str, text: str) -> Item:
    indent = "   " * depth
    return Item(f"{indent}{label} " + text.strip().replace("\n", f"\n{indent}  "))


def code(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{fence}\n{text}\n{fence}"


def quote(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n")) if text else ""


def picture(description: str) -> str:
    description = one_line(
        re.sub(r"(?m)^(Description automatically generated|AI-generated content).*", "", description)
    )
    if re.fullmatch(r"(?i).*\.(png|jpe?g|gif|svg|bmp|tiff?|[ew]mf|webp)|(https?|data):\S*", description):
        description = ""  # a file's name describes nothing
    return f"[picture: {description[:_MAX_ALT_CHARS]}]" if description else PICTURE


def comment(author: str, text: str, *, on: str = "", reply: bool = False) -> str:
    by = f" by {one_line(author)}" if author.strip() else ""
    return f"{'Reply' if reply else 'Comment'}{by}{f' on {on}' if on else ''}: {one_line(text)}"


def join(blocks: Iterable[str]) -> str:
    pieces: list[str] = []
    for block in filter(None, blocks):
        if pieces:
            pieces.append("\n" if isinstance(block, Item) and isinstance(pieces[-1], Item) else "\n\n")
        pieces.append(block)
    return "".join(pieces)


def ranges(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """1, 2, 3, 7 as (1, 3), (7, 7)."""
    found = set(numbers)
    firsts = sorted(number for number in found if number - 1 not in found)
    lasts = sorted(number for number in found if number + 1 not in found)
    return list(zip(firsts, lasts))


def spell_ranges(numbers: Iterable[int]) -> str:
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in ranges(numbers))

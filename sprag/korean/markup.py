"""Block structure: which lines of a file are prose, and where its paragraphs end.

The result has the length of the source. Skipped lines are blank, the lines of a paragraph are joined by spaces, and
a list item, heading or table cell carries the mark ITEM.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from sprag.korean.scope import ASCIIDOC, HTML, MARKDOWN, RST, SOURCE

ITEM = "\x1e"
# Kinds of line. The next line can continue _TEXT and _ITEM only; _ITEM and _LINE get the mark.
_TEXT, _ITEM, _LINE, _OWN_LINE, _SKIP = range(5)

_MARKER = re.compile(r"(?:[-*+•·]|\d{1,9}[.)]|\*{2,5}|\.{1,5})[ \t]+")
# Not ✅, which mostly decorates ordinary lists.
_EXAMPLE = re.compile(r"[✗✘✕❌✓✔⭕]|○(?<!○○)(?!○)|\([XO×]\)")
_LONGEST_EXAMPLE = 1000
_NEXT_LINE = "korean-lint: ignore-next-line"
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?!\s*\n)(?:.*\n){0,500}?(?:\1|\.\.\.) *(?:\n|\Z)")


def blocks(source: str, syntax: str) -> str:
    text = source.replace("\r\n", " \n").replace("\r", "\n").replace(ITEM, " ")
    if syntax != SOURCE and text.startswith(("---", "+++")) and (front := _FRONT_MATTER.match(text)):
        text = "\n" * front.end() + text[front.end() :]
    classify = _classifier(syntax)
    pieces = []
    previous, ignore = _SKIP, False
    for line in text.split("\n"):
        content = line.strip()
        kind = classify(line, content)
        opted_out = "korean-lint: ignore" in content
        if kind != _SKIP and (ignore or opted_out or _is_example(line)):
            kind = _SKIP
        ignore = opted_out and _NEXT_LINE in content
        pieces.append(" " if kind == _TEXT and previous in (_TEXT, _ITEM) else "\n")
        if kind == _SKIP:
            line = " " * len(line)
        elif kind in (_ITEM, _LINE):
            line = _marked(line, content)
        pieces.append(line)
        previous = kind
    return "".join(pieces)[1:]


def _is_example(line: str) -> bool:
    """One tick does not make an example of a whole page that stands on one line."""
    return not line.isascii() and len(line) <= _LONGEST_EXAMPLE and _EXAMPLE.search(line) is not None


def _marked(line: str, content: str) -> str:
    """ITEM takes the place of the bullet, the heading's signs or the bars."""
    if marker := _MARKER.match(content):
        return line.replace(marker[0], ITEM * len(marker[0]), 1)
    if content[0] in "#=":
        signs = len(content) - len(content.lstrip(content[0]))
        return line.replace(content[0], ITEM, signs)
    return line.replace("|", ITEM)


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def _is_divider(content: str) -> bool:
    """A line of signs: an underline, a thematic break, a table's border."""
    return len(content) > 2 and not content.strip("=-~^*_+|: ")


def _text_or_item(content: str) -> int:
    if content[0] == "|" or " | " in content:
        return _LINE
    return _ITEM if _MARKER.match(content) else _TEXT


class _Markdown:
    def __init__(self) -> None:
        self.fence = ""
        self.fence_indent = 0
        self.margins: list[int] = []  # where the text of each open list item starts
        self.in_paragraph = False
        self.in_quote = False

    def classify(self, line: str, content: str) -> int:
        if self.fence:
            closes = content.startswith(self.fence) and not content.strip(self.fence[0])
            if closes and _indent(line) < self.fence_indent + 4:
                self.fence = ""
            return _SKIP
        if not content:
            self.in_paragraph = self.in_quote = False
            return _SKIP
        indent, marker = _indent(line), _MARKER.match(content)
        while self.margins and indent < self.margins[-1] and (marker or not self.in_paragraph):
            self.margins.pop()
        if not self.in_paragraph and indent >= (self.margins[-1] if self.margins else 0) + 4:
            return _SKIP
        if _is_divider(content) and content[0] != "~":
            self.in_paragraph = False
            return _SKIP
        if marker or content.startswith("!!! "):  # an admonition indents its text like a list item
            self.margins.append(indent + (marker.end() if marker else 4))
        inner = content[marker.end() :] if marker else content
        if inner.startswith(("```", "~~~")) and not (inner[0] == "`" and "`" in inner.lstrip("`")):
            self.fence = inner[: len(inner) - len(inner.lstrip(inner[0]))]
            self.fence_indent = indent + len(content) - len(inner)
            self.in_paragraph = self.in_quote = False
            return _SKIP
        heading = content[0] == "#"
        self.in_paragraph = not heading
        self.in_quote = inner.startswith(">") or (self.in_quote and not marker and not heading)
        if self.in_quote or (content[0] == "[" and re.match(r"\[[^\]^]+\]: *\S+(?: +[\"'(].*)?$", content)):
            return _SKIP
        return _LINE if heading else _text_or_item(content)


class _Rst:
    _PROSE = ("note", "warning", "tip", "important", "caution", "attention", "hint", "danger", "admonition", "seealso")

    def __init__(self) -> None:
        self.skip_beyond: int | None = None  # the indent of the line that opened a literal block

    def classify(self, line: str, content: str) -> int:
        if not content or (self.skip_beyond is not None and _indent(line) > self.skip_beyond):
            return _SKIP
        explicit = content.startswith(".. ") or content == ".."
        if explicit and content[3:].partition("::")[0] in self._PROSE:
            self.skip_beyond = None
            return _ITEM
        self.skip_beyond = _indent(line) if explicit or content.endswith("::") else None
        return _SKIP if explicit or _is_divider(content) or content.startswith(">") else _text_or_item(content)


class _AsciiDoc:
    def __init__(self) -> None:
        self.fence = ""
        self.literal = False  # a paragraph that starts indented, or under [source] or [quote]
        self.in_paragraph = False

    def classify(self, line: str, content: str) -> int:
        if self.fence:
            self.fence = "" if content == self.fence else self.fence
            return _SKIP
        if content.startswith("```") or (len(content) > 3 and content[0] in "-._/+" and not content.strip(content[0])):
            self.fence = "```" if content[0] == "`" else content
            content = ""
        if not content:
            self.literal = self.in_paragraph = False
            return _SKIP
        indented = line[0].isspace() and not self.in_paragraph and not _MARKER.match(content)
        self.literal = self.literal or indented or content.startswith(("[source", "[quote", "[listing", "[literal"))
        self.in_paragraph = True
        if self.literal or content.startswith(("//", ":", ">")) or _is_divider(content):
            return _SKIP
        return _LINE if content[0] == "=" else _text_or_item(content)


def _classifier(syntax: str) -> Callable[[str, str], int]:
    """Takes a file's lines in order, each as it stands and stripped."""
    if syntax == HTML:  # its structure is in the tags that `prose` reads
        return lambda line, content: _TEXT if content else _SKIP
    if syntax == SOURCE:  # comments and strings count wherever they stand, each line alone
        return lambda line, content: _SKIP if line.isascii() else _OWN_LINE
    return {MARKDOWN: _Markdown().classify, RST: _Rst().classify, ASCIIDOC: _AsciiDoc().classify}[syntax]

"""The prose of a file as the rules read it, with a way back to positions in the source.

It is composed (NFC), with one block to a line, single spaces and no emphasis marks. Code, a URL or a quotation is
the one character OPAQUE, so that the words on either side of it never meet.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from sprag.korean import markup
from sprag.korean.scope import MARKDOWN, SOURCE

Edit = tuple[int, int, str]

OPAQUE = "□"
_JAMO = re.compile("[\u1161-\u1175\u11a8-\u11c2]+")
# Every branch starts with a literal, which lets the search skip ordinary text quickly.
_INLINE = re.compile(
    r"""``*|<|\$\$?|://|www\.|\]\(|\]\[|\{#|\\[(\[]|~~|"|'|“|‘|「|『|《|〈|\*\**|__|  +|\t|\xa0|&\w{2,6};"""
)
_TAG = re.compile(r"""<(/?)([A-Za-z][\w.:-]{0,40})(?:[ /](?:"[^"<]{0,2000}"|'[^'<]{0,2000}'|[^<>"']){0,2000})?>""")
_URL_END = re.compile(r"[\s<>)\]\"'`\x1e]|\Z")
_QUOTES = {
    "“": "”",
    "‘": "’",
    "「": "」",
    "『": "』",
    "《": "》",
    "〈": "〉",
    "&ldquo;": "&rdquo;",
    "&lsquo;": "&rsquo;",
}
_CLOSERS = {**_QUOTES, "](": ")", "][": "]", "{#": "}", "\\(": "\\)", "\\[": "\\]"}
_VERBATIM_TAGS = frozenset("pre code script style kbd samp tt textarea blockquote q cite math svg del s".split())
_ITEM_TAGS = frozenset("li td th dt dd h1 h2 h3 h4 h5 h6 title caption summary option button label".split())
_INLINE_TAGS = frozenset("a b i u em strong span mark small sub sup abbr font ins wbr".split())


class Rewritten:
    """A text after edits, which can say where each character came from."""

    def __init__(self, source: str, edits: Iterable[Edit]) -> None:
        pieces = []
        self._ends = [0]  # where each edit ends here
        self._source_ends = [0]
        self._source_starts = []
        for start, end, replacement in edits:
            kept = source[self._source_ends[-1] : start]
            pieces += [kept, replacement]
            self._ends.append(self._ends[-1] + len(kept) + len(replacement))
            self._source_starts.append(start)
            self._source_ends.append(end)
        self._source_starts.append(len(source))
        self.text = "".join(pieces) + source[self._source_ends[-1] :]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The source of `text[start:end]`, without what was dropped on either side of it."""
        return self._character(start)[0], self._character(end - 1)[1]

    def _character(self, position: int) -> tuple[int, int]:
        index = bisect_right(self._ends, position) - 1
        source = self._source_ends[index] + position - self._ends[index]
        if source < self._source_starts[index]:
            return source, source + 1
        return self._source_starts[index], self._source_ends[index + 1]


class Prose:
    def __init__(self, source: str, syntax: str) -> None:
        self._composed = Rewritten(source, _compositions(source))
        blocks = markup.blocks(self._composed.text, syntax)
        self._bare = Rewritten(blocks, _Inline(blocks, syntax).edits())
        self.text = self._bare.text

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        return self._composed.span(*self._bare.span(start, end))

    def as_written(self, start: int, end: int) -> str:
        """A span with its markup, composed and on one line."""
        start, end = self._bare.span(start, end)
        return " ".join(self._composed.text[start:end].split())


def _compositions(source: str) -> Iterator[Edit]:
    for match in _JAMO.finditer(source, 1):
        from unicodedata import normalize

        start = match.start() - 1
        if len(syllable := normalize("NFC", source[start : match.end()])) == 1:
            yield start, match.end(), syllable


class _Inline:
    def __init__(self, text: str, syntax: str) -> None:
        self._text = text
        self._syntax = syntax
        self._next: dict[str, int] = {}

    def edits(self) -> Iterator[Edit]:
        position = 0
        while match := _INLINE.search(self._text, position):
            end, replacement = self._read(match[0], match.start(), match.end())
            if end:
                yield match.start(), end, replacement
            position = end or match.end()

    def _read(self, token: str, start: int, end: int) -> tuple[int, str]:
        """Where the construct that a token opens ends, and what stands for it. 0 if it opens none."""
        text = self._text
        if token.isspace() or token == "&nbsp;":
            return end, " "
        if token == "://" or token == "www.":
            boundary = _URL_END.search(text, end)
            return boundary.start() if boundary else end, OPAQUE
        if token[0] == "`":
            return self._closed(token, end) if len(token) < 8 else 0, OPAQUE
        if token in _QUOTES:
            return self._closed(_QUOTES[token], end), OPAQUE
        if self._syntax == SOURCE:  # here straight quotes hold the text that users will read
            return 0, ""
        if token[0] == "*" or token == "__":
            return end, ""
        if token == "<":
            return self._tag(start)
        if token in ('"', "'"):
            after_word = start and text[start - 1].isascii() and text[start - 1].isalnum()  # don't, 27"
            return 0 if after_word or text[end : end + 1] == " " else self._closed(token, end), OPAQUE
        if token == "$":
            close = self._closed(token, end)
            is_price = text[end : end + 1] == " " or text[close - 2] == " " or text[close : close + 1].isdigit()
            return 0 if is_price or self._syntax != MARKDOWN else close, OPAQUE
        if token[0] == "&" and token != "&quot;":
            return 0, ""
        close = self._closed(_CLOSERS.get(token, token), end, across_blocks=token == "$$")
        return close, "" if token[0] == "]" else OPAQUE

    def _tag(self, start: int) -> tuple[int, str]:
        if self._text.startswith("<!--", start):
            return self._closed("-->", start + 4, across_blocks=True), ""
        tag = _TAG.match(self._text, start)
        if not tag:
            return 0, ""
        name = tag[2].lower()
        opens = not tag[1] and not tag[0].endswith("/>")
        if opens and name in _VERBATIM_TAGS and (close := self._closed(f"</{tag[2]}>", tag.end(), across_blocks=True)):
            return close, OPAQUE
        if name in _ITEM_TAGS:
            return tag.end(), "\n" + markup.ITEM if opens else "\n"
        return tag.end(), "" if name in _INLINE_TAGS else " " if name == "br" else "\n"

    def _closed(self, closer: str, start: int, *, across_blocks: bool = False) -> int:
        close = self._find(closer, start)
        limit = len(self._text) if across_blocks else self._find("\n", start)
        return close + len(closer) if close < limit else 0

    def _find(self, needle: str, start: int) -> int:
        """Remembers its answers: searching anew for each unclosed opener would take quadratic time."""
        if self._next.get(needle, -1) < start:
            position = self._text.find(needle, start)
            self._next[needle] = position if position >= 0 else len(self._text)
        return self._next[needle]

"""Checks and mends an RTF file for anydoc, which passes over damage, comments, headers and footers."""

import re

from sprag.documents.result import Refusal

MARGIN = "\ue000"  # starts a note that stands for a header or footer
_ESCAPED_OR_BINARY = re.compile(rb"\\(?:[\\{}]|bin(\d+) ?)")
# RTF is text. A writer may leave a control character here and there, but not this many so close together.
_JUNK = re.compile(rb"[\0-\x08\x0e-\x1f](?:[^\0-\x08\x0e-\x1f]{0,40}[\0-\x08\x0e-\x1f]){7}")
_COMMENT = re.compile(rb"\{\\\*\\(?:atnauthor ?((?:\\.|[^\\{}])*)\}|annotation(?![a-z]) ?)")
_MARGIN = re.compile(rb"\{\\(header|footer)[lrf]?(?![a-z]) ?")


def mended(data: bytes) -> bytes:
    """With each comment, header and footer as a footnote."""
    _require_whole(data)
    author = b""

    def comment(found: re.Match[bytes]) -> bytes:
        nonlocal author
        if found[1] is not None:
            author = found[1].strip()
            return b""
        by, author = b" by " + author if author else b"", b""
        return rb"{\footnote Comment%s: " % by

    data = _COMMENT.sub(comment, data)
    return _MARGIN.sub(lambda found: rb"{\footnote{\uc0\u%d }%s: " % (ord(MARGIN), found[1].title()), data)


def _require_whole(data: bytes) -> None:
    pieces, at = [], 0
    while found := _ESCAPED_OR_BINARY.search(data, at):
        pieces.append(data[at : found.start()])
        at = found.end() + int(found[1] or 0)
    text = b"".join([*pieces, data[at:]])
    if text.count(b"{") > text.count(b"}"):
        raise Refusal("damaged", "it ends too early")
    if _JUNK.search(text, 0, text.rfind(b"}")):
        raise Refusal("damaged", "it holds bytes that are not RTF")

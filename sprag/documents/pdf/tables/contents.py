"""A table of contents has columns, but it is a list."""

from sprag.documents.pdf import geometry
from sprag.documents.pdf.content import SOFT_HYPHEN
from sprag.documents.pdf.geometry import Row
from sprag.documents.pdf.tables import texts

_LEAST_UNNUMBERED = 5  # fewer numbers may rise by chance


def listed(lines: list[Row]) -> str:
    """The entries, if the lines are titles with rising page numbers and have no other header; or nothing."""
    entries = [line for line in lines if _page(line)]
    first = next((line for line in lines if len(line) > 1), None)
    if first not in entries or len(entries) < 0.7 * len(lines) or not all(map(_is_title, entries)):
        return ""
    pages = [int(page) for page in map(_page, entries) if page.isdecimal()]
    is_numbered = sum("." in _number(line).rstrip(".") for line in entries) >= len(entries) / 2
    if pages != sorted(pages) or not (is_numbered or (len(pages) >= _LEAST_UNNUMBERED and len(set(pages)) > 2)):
        return ""
    wrapped = geometry.runs(lines, lambda run, line: _number(run[0]) and not (_page(run[-1]) or _number(line)))
    return "\n".join(map(_item, wrapped))


def _page(line: Row) -> str:
    last = line[-1].words[-1].text
    return last if len(line) > 1 and texts.PATTERNS.found("page", last) else ""


def _number(line: Row) -> str:
    first = line[0].words[0].text
    return first if texts.PATTERNS.found("section number", first) else ""


def _is_title(line: Row) -> bool:
    """One text, with nothing beside it but its section's number and its page."""
    pieces = [
        piece.text for piece in line if piece.text.strip(". ") not in ("", _number(line).rstrip("."), _page(line))
    ]
    return len(pieces) == 1 and not texts.is_figure(pieces[0])


def _item(lines: list[Row]) -> str:
    page = _page(lines[-1])
    text = " ".join(geometry.whole(line).text for line in lines).replace(f"{SOFT_HYPHEN} ", "")
    return f"- {text.removesuffix(page).rstrip('. ')} … {page}" if page else f"- {text}"

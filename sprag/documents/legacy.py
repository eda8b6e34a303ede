"""The binary .doc, .xls and .ppt of Office 97-2003, through office-oxide's structured output."""

import re
from collections.abc import Iterator
from typing import Any

import office_oxide

from sprag.documents import markdown, sheets, tables
from sprag.documents.result import Document, Refusal

Element = dict[str, Any]
_WEAK_POINTS = {
    "doc": "list numbers, headers, comments and tracked changes",
    "xls": "date formats, charts and text boxes",
    "ppt": "table layout, notes, comments and charts",
}


def read(path: str, name: str) -> Document:
    with open(path, "rb") as file:
        data = file.read()
    try:
        source = office_oxide.Document.from_bytes(data, name)  # type: ignore[arg-type]
        sections = source.to_ir()["sections"]
    except MemoryError:
        raise
    except Exception as error:
        locked = any(word in str(error).lower() for word in ("encrypt", "password"))
        raise Refusal("password" if locked else "old_format", name) from None
    document = Document({"ppt": "slides", "xls": "sheets"}.get(name, ""))
    document.count = len(sections)
    document.add(f"Old .{name} format: {_WEAK_POINTS[name]} may be missing. Saved as .{name}x, it converts in full.")
    has_text = False
    for number, section in enumerate(sections, 1):
        title = markdown.one_line(section.get("title") or "")
        title = "" if name == "ppt" and title == f"Slide {number}" else title
        hidden = bool(section.get("hidden"))
        blocks = [block for block in _blocks(section["elements"], document, name == "xls") if block]
        if name == "xls":
            document.add(markdown.sheet_heading(title, hidden=hidden))
        elif name == "ppt":
            document.add(markdown.slide_heading(number, title, hidden=hidden))
            blocks = [block for block in blocks if not (block.startswith("#") and block.lstrip("# ") == title)]
        document.add(*blocks)
        if cut := re.match(r"\[(\d+) of \d+ rows not shown", blocks[-1] if blocks else ""):  # the library's own limit
            document.omitted["rows"] += int(cut[1])
        if notes := section.get("speaker_notes"):
            text = notes if isinstance(notes, str) else markdown.join(_blocks(notes, document))
            document.add(f"Notes: {text}")
        has_text |= bool(blocks or (name == "ppt" and title))
    if not has_text:
        raise Refusal("old_format", name)
    return document


def _blocks(elements: list[Element], document: Document, is_sheet: bool = False) -> Iterator[str]:
    for element in elements:
        kind = element.get("type")
        if kind == "heading":
            yield markdown.heading(element.get("level", 1), text) if (text := _text(element).strip()) else ""
        elif kind == "paragraph":
            yield markdown.paragraph(_text(element))
        elif kind == "list":
            yield from _items(element, document, 0)
        elif kind == "table":
            cells = _cells(element, document)
            yield from sheets.from_cells(cells) if is_sheet else [tables.from_cells(cells)]
        elif kind == "image":
            document.omitted["pictures"] += 1
        elif kind in ("footnote", "endnote"):
            text = markdown.one_line(" ".join(_blocks(element.get("content", []), document)))
            yield markdown.Item(f"{element.get('marker') or 'Note'}: {text}") if text else ""
        elif isinstance(element.get("content"), list):
            yield from _blocks(element["content"], document)
        elif isinstance(element.get("content"), str):
            yield markdown.code(element["content"])


def _text(element: Element) -> str:
    return "".join(
        "\n" if run.get("type") == "line_break" else markdown.link(run.get("text", ""), run.get("hyperlink") or "")
        for run in element.get("content", [])
    )


def _items(listing: Element, document: Document, depth: int) -> Iterator[str]:
    """All as bullets: the library loses a list's restarts, and a wrong number is worse than none."""
    for entry in listing.get("items", []):
        if text := markdown.join(_blocks(entry.get("content", []), document)):
            yield markdown.item(depth, "-", text)
        if entry.get("nested"):
            yield from _items(entry["nested"], document, depth + 1)


def _cells(table: Element, document: Document) -> list[tables.Cell]:
    cells = []
    free_from: dict[int, int] = {}  # column -> the first row that no merge from above covers
    for row, entry in enumerate(table.get("rows", [])):
        column = 0
        for cell in entry.get("cells", []):
            while free_from.get(column, 0) > row:
                column += 1
            height, width = max(1, cell.get("row_span", 1)), max(1, cell.get("col_span", 1))
            cells.append(tables.Cell(row, column, "\n".join(_blocks(cell.get("content", []), document)), height, width))
            free_from.update(dict.fromkeys(range(column, column + width), row + height))
            column += width
    return cells

"""OpenDocument, RTF and EPUB, through anydoc's document model. Its hosted OCR is never called."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import anydoc

from sprag.documents import epub, markdown, opendocument, rtf, sheets, tables
from sprag.documents.ooxml import counting
from sprag.documents.ooxml.package import Package
from sprag.documents.result import Document, Refusal

_COUNTING = {
    "lower_alpha": "lowerLetter",
    "upper_alpha": "upperLetter",
    "lower_roman": "lowerRoman",
    "upper_roman": "upperRoman",
}


def read(path: str, name: str) -> Document:
    data, remarks = _prepared(path, name)
    try:
        source = anydoc.to_document(data, name)  # type: ignore[arg-type]
    except anydoc.EncryptedError:
        raise Refusal("password") from None
    except anydoc.ResourceLimitError:
        raise Refusal("too_large") from None
    body = _Body(source, is_workbook=name == "ods")
    body.document.add(*body.blocks(source.blocks), *body.notes, *remarks, *body.margins)
    return body.document


def _prepared(path: str, name: str) -> tuple[bytes, list[str]]:
    """What the library is given; and what it passes over: a text's headers and footers, or a book's gaps."""
    remarks = []
    if name != "rtf":
        with Package(path) as package:
            package.require_room(package.text_parts())
            if name != "epub":
                return opendocument.repacked(package, name), opendocument.margins(package) if name == "odt" else []
            remarks = epub.gaps(package)
    with open(path, "rb") as file:
        return rtf.mended(file.read()) if name == "rtf" else file.read(), remarks


class _Body:
    def __init__(self, source: Any, *, is_workbook: bool) -> None:
        self.document = Document()
        self.notes: list[str] = []
        self.margins: dict[str, None] = {}
        self._labels: dict[str, str] = {}
        self._is_workbook = is_workbook
        self._table_depth = 1  # like a cell, a note is one line and has no room for a table
        for note in source.notes:
            self._add_note(note)
        self._table_depth = 0

    def _add_note(self, note: Any) -> None:
        text = markdown.one_line(" ".join(self.blocks(note.blocks)))
        if rtf.MARGIN not in text:
            label = self._labels[note.id] = f"[^{len(self.notes) + 1}]"
            self.notes.append(markdown.Item(f"{label}: {text}"))
        elif not markdown.is_page_number(text.partition(":")[2]):
            self.margins[text.replace(rtf.MARGIN, "")] = None

    def blocks(self, blocks: list[Any], depth: int = 0) -> Iterator[str]:
        for block in blocks:
            kind = block.kind
            if kind == "paragraph":
                yield markdown.paragraph(self._text(block.content, marked=not self._is_workbook))
            elif kind == "heading" and (title := self._text(block.content, marked=False).strip()):
                yield markdown.heading(block.level, f"Sheet: {title}" if self._is_workbook else title)
            elif kind == "list":
                yield from self._items(block.list, depth)
            elif kind == "table":
                yield from self._table(block.table)
            elif kind == "block_quote":
                yield markdown.quote(markdown.join(self.blocks(block.blocks)))
            elif kind == "code_block":
                yield markdown.code(block.text)
            elif kind == "math":
                yield f"$${block.text}$$"

    def _text(self, inlines: list[Any], *, marked: bool) -> str:
        return markdown.inline(self._run(inline, marked) for inline in inlines)

    def _run(self, inline: Any, marked: bool) -> tuple[str, str]:
        kind = inline.kind
        if kind == "text":
            style = inline.style
            marks = "b" * style.bold + "i" * style.italic if marked and not self._table_depth else ""
            return inline.text, marks + "s" * style.strike
        if kind == "link":
            address = inline.target.value if inline.target.kind == "external" else ""
            return markdown.link(self._text(inline.content, marked=marked), address), ""
        if kind == "image":
            self.document.omitted["pictures"] += 1
            return markdown.picture(inline.alt or ""), ""
        texts = {
            "note_ref": self._labels.get(inline.note_id, ""),
            "line_break": "\n",
            "math": f"${inline.text}$",
            "checkbox": "☒ " if inline.checked else "☐ ",
        }
        return texts.get(kind, ""), ""

    def _items(self, listing: Any, depth: int) -> Iterator[str]:
        for number, item in enumerate(listing.items, listing.start):
            spelled = counting.spell(number, _COUNTING.get(listing.marker, ""))
            label = item.marker_label or ("-" if listing.marker == "bullet" else f"{spelled}.")
            is_alone_in_cell = self._table_depth and label == "-" and len(listing.items) == 1
            for block in filter(None, self.blocks(item.blocks, depth + 1)):
                if is_alone_in_cell or isinstance(block, markdown.Item) or block.startswith(("|", "#")):
                    yield block
                else:
                    yield markdown.item(depth, label, block)
                    label = " "

    def _table(self, table: Any) -> list[str]:
        grid = table.grid
        if not self._is_workbook and (table.kind == "layout" or all(len(row) < 2 for row in grid)):
            return [block for row in grid for slot in row if slot.cell for block in self.blocks(slot.cell.blocks)]
        self._table_depth += 1
        cells = [
            tables.Cell(row, column, "\n".join(self.blocks(cell.blocks)), cell.row_span, cell.col_span)
            for row, slots in enumerate(grid)
            for column, slot in enumerate(slots)
            if (cell := slot.cell)
        ]
        self._table_depth -= 1
        if self._table_depth:
            return tables.nested(cells)
        return list(sheets.from_cells(cells)) if self._is_workbook else [tables.from_cells(cells)]

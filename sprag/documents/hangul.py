"""Hangul word processor files. An .hwpx is a zip of XML; `hangul_records` gives an .hwp the same elements."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from sprag.documents import markdown, tables
from sprag.documents.ooxml.package import NOTHING, Package, find, integer
from sprag.documents.result import Document, Refusal

_SPACES = {"tab": " ", "nbSpace": " ", "fwSpace": " ", "lineBreak": "\n", "hyphen": "-"}
_MAX_HEADING_CHARS = 80


def read_hwpx(path: str) -> Document:
    with Package(path) as package:
        numbered = (re.fullmatch(r"(?i)contents/section(\d+)\.xml", part) for part in package.parts())
        sections = [found[0] for found in sorted(filter(None, numbered), key=lambda found: int(found[1]))]
        if not sections:
            raise Refusal("damaged", "no section")
        shapes = package.xml("Contents/header.xml").iter("paraPr") if package.has("Contents/header.xml") else ()
        headings = {shape.get("id", ""): heading for shape in shapes for heading in shape.iter("heading")}
        return render(map(package.xml, sections), headings)


def render(sections: Iterable[Element], headings: dict[str, Element]) -> Document:
    """`headings` says for each paragraph shape whether it belongs to the outline or a list, and at which level."""
    body = _Body(headings)
    for section in sections:
        body.document.add(*body.blocks(section))
    body.document.add(*body.notes, *body.margins)
    return body.document


class _Body:
    def __init__(self, headings: dict[str, Element]) -> None:
        self.document = Document()
        self.notes: list[str] = []
        self.margins: dict[str, None] = {}
        self._headings = headings
        self._table_depth = 0

    def blocks(self, parent: Element) -> Iterator[str]:
        for child in parent:
            if child.tag == "p":
                anchored: list[str] = []
                if text := "".join(self._pieces(child, anchored)).strip():
                    yield self._styled(text, child.get("paraPrIDRef", ""))
                yield from anchored
            else:
                yield from self.blocks(child)

    def _styled(self, text: str, shape: str) -> str:
        heading = self._headings.get(shape, NOTHING)
        kind, level = heading.get("type", "NONE"), integer(heading.get("level"))
        if kind == "NONE":
            return markdown.paragraph(text)
        if kind == "OUTLINE" and len(text) <= _MAX_HEADING_CHARS and not self._table_depth:
            return markdown.heading(level + 1, text)
        return markdown.item(level, "-", text)

    def _pieces(self, parent: Element, anchored: list[str]) -> Iterator[str]:
        """A paragraph's own text. The tables and text boxes that hang on it are added to `anchored`."""
        for child in parent:
            if child.tag in ("t", "mainText"):
                yield child.text or ""
                yield from (_SPACES.get(mark.tag, "") + "".join(mark.itertext()) + (mark.tail or "") for mark in child)
            elif child.tag == "subText":
                yield f"({child.text})" if child.text else ""
            elif child.tag == "tbl":
                yield " "  # the words on its two sides are not one
                anchored += [*self.blocks(find(child, "caption")), *self._table(child)]
            elif child.tag == "subList":
                anchored += self.blocks(child)
            elif child.tag in ("footNote", "endNote"):
                text = self._flat(child)
                self.notes.append(markdown.Item(f"[^{len(self.notes) + 1}]: {text}"))
                yield f"[^{len(self.notes)}]"
            elif child.tag in ("header", "footer"):
                if not markdown.is_page_number(text := self._flat(child)):
                    self.margins[f"{child.tag.title()}: {text}"] = None
            elif child.tag == "script":
                yield f" [equation: {markdown.one_line(child.text or '')}] "
            else:
                if child.tag == "pic":
                    self.document.omitted["pictures"] += 1
                    anchored.append(markdown.PICTURE)
                self.document.omitted["embedded_objects"] += child.tag in ("ole", "chart")
                yield child.get("composeText", "")
                yield from self._pieces(child, anchored)

    def _flat(self, element: Element) -> str:
        return markdown.one_line(" ".join(self.blocks(element)))

    def _table(self, table: Element) -> list[str]:
        rows = [row.findall("tc") for row in table.findall("tr")]
        if len({find(cell, "cellAddr").get("colAddr", at) for row in rows for at, cell in enumerate(row)}) < 2:
            return [block for row in rows for cell in row for block in self.blocks(cell)]  # a frame around text
        self._table_depth += 1
        cells = []
        for number, row in enumerate(rows):
            for at, cell in enumerate(row):
                address, span = find(cell, "cellAddr"), find(cell, "cellSpan")
                place = integer(address.get("rowAddr"), number), integer(address.get("colAddr"), at)
                size = max(1, integer(span.get("rowSpan"))), max(1, integer(span.get("colSpan")))
                cells.append(tables.Cell(*place, "\n".join(self.blocks(cell)), *size))
        self._table_depth -= 1
        return tables.nested(cells) if self._table_depth else [tables.from_cells(cells)]

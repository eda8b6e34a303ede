"""Word documents."""

import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from sprag import encoding
from sprag.documents import markdown, tables
from sprag.documents.docx_styles import Numbering, Styles
from sprag.documents.docx_text import TRACKED, Notes, Paragraph
from sprag.documents.ooxml.drawing import Drawings
from sprag.documents.ooxml.package import NOTHING, Package, children, find, integer, is_true, value
from sprag.documents.result import Document

_ANCHOR_CHARS = 60
_CODE_STYLE = re.compile(r"\bcode\b|preformatted|sourcecode|codeblock|verbatim")
_WRAPPERS = ("sdt", "sdtContent", "customXml", "smartTag", *TRACKED)


class _Code(str):
    """A line of code; neighbouring ones share a fence."""


def read(path: str) -> Document:
    with Package(path) as package:
        return _Reader(package, Document()).read()


class _Reader:
    def __init__(self, package: Package, document: Document) -> None:
        self._package = package
        self._document = document
        self._main = package.main_part()
        self._styles = Styles(package.related_xml(self._main, "styles"))
        self._numbering = Numbering(package.related_xml(self._main, "numbering"), self._styles)
        self._notes = Notes()
        self._drawings = Drawings(package, self._main, document.omitted)
        self._table_depth = 0

    def read(self) -> Document:
        body = self._blocks(find(self._open(self._main), "body"))
        self._document.add(*self._margins("header"), *body, *self._margins("footer"))
        self._document.add(*self._footnotes("footnote"), *self._footnotes("endnote"), *self._comments())
        # Word stores the page count that it last laid out. Other programs copy a template's, which says 1.
        pages = integer(self._package.related_xml("", "extended-properties").findtext("Pages"))
        if pages > 1:
            self._document.unit, self._document.count = "pages", pages
        return self._document

    def _open(self, part: str) -> Element:
        self._drawings.part = part
        return self._package.xml(part)

    def _margins(self, kind: str) -> list[str]:
        texts = (self._flat(self._open(part)) for part in self._package.related(self._main, kind))
        worth_showing = (text for text in texts if not markdown.is_page_number(text.replace(markdown.PICTURE, "")))
        return [markdown.Item(f"{kind.capitalize()}: {text}") for text in dict.fromkeys(worth_showing)]

    def _flat(self, parent: Element) -> str:
        self._table_depth += 1
        text = markdown.one_line(" ".join(self._blocks(parent)))
        self._table_depth -= 1
        return text

    def _footnotes(self, kind: str) -> Iterator[str]:
        for part in self._package.related(self._main, f"{kind}s"):
            notes = {note.get("id", ""): note for note in self._open(part) if note.get("type", "normal") == "normal"}
            referred = [note_id for found, note_id in self._notes.labels if found == kind and note_id in notes]
            for note_id in dict.fromkeys([*referred, *notes]):
                if text := self._flat(notes[note_id]):
                    yield markdown.Item(f"{self._notes.label(kind, note_id)}: {text}")

    def _comments(self) -> Iterator[str]:
        states = {state.get("paraId"): state for state in self._package.related_xml(self._main, "commentsExtended")}
        for part in self._package.related(self._main, "comments"):
            for comment in self._open(part):
                comment_id = comment.get("id", "")
                state = states.get([NOTHING, *comment.findall("p")][-1].get("paraId"), NOTHING)
                reply = "paraIdParent" in state.attrib
                anchor = markdown.one_line(self._notes.commented.get(comment_id, ""))
                anchor = anchor if len(anchor) <= _ANCHOR_CHARS else anchor[:_ANCHOR_CHARS] + "…"
                on = f'"{anchor}"' if anchor and not reply else ""
                text = self._flat(comment) + (" (resolved)" if is_true(state.get("done")) else "")
                line = markdown.comment(comment.get("author", ""), text, on=on, reply=reply)
                yield markdown.Item(f"{self._notes.label('comment', comment_id)}: {line}")

    def _blocks(self, parent: Element, tracked: str = "") -> list[str]:
        found: list[str] = []
        for child, change in _tracked_children(parent, tracked):
            if child.tag == "p":
                found += self._paragraph(child, change)
            elif child.tag == "tbl":
                found += self._table(child, change)
            elif child.tag == "commentRangeStart":
                self._notes.open_comments.add(child.get("id", ""))
            elif child.tag == "altChunk":
                found += self._imported(self._package.target(self._drawings.part, child.get("r:id")))
        blocks: list[str] = []
        for is_code, group in groupby(found, key=lambda block: isinstance(block, _Code)):
            if not is_code:
                blocks += filter(None, group)
            elif text := "\n".join(group).strip("\n"):
                blocks.append(markdown.code(text))
        return blocks

    def _paragraph(self, element: Element, tracked: str) -> list[str]:
        properties = find(element, "pPr")
        style_id = value(properties, "pStyle") or self._styles.default
        paragraph = Paragraph(element, self._drawings, self._styles, self._notes, tracked)
        removed = tracked == "-" or any(TRACKED.get(mark.tag) == "-" for mark in find(properties, "rPr"))
        place = None if removed else self._numbering.next(properties, style_id)
        level = 0 if self._table_depth else self._styles.heading_level(properties, style_id)
        text = paragraph.text(without="bi" if level or self._table_depth else "")
        in_code_style = _CODE_STYLE.search(self._styles.name(style_id))
        if not (level or place or self._table_depth) and (in_code_style or (paragraph.monospace and text.strip())):
            block: str = _Code(paragraph.text(without="bi"))
        elif not text.strip():
            block = ""
        elif level:
            block = markdown.heading(level, f"{place.label} {text}" if place and place.label != "-" else text)
        elif place:
            block = markdown.item(place.depth, place.label, text)
        elif self._styles.name(style_id).startswith(("toc ", "table of figures")):
            block = markdown.Item(markdown.one_line(text))
        else:
            block = text.strip() if self._table_depth else markdown.paragraph(text)
        return [block, *(found for anchored in paragraph.anchored for found in self._drawing(anchored, tracked))]

    def _drawing(self, element: Element, tracked: str, properties: Element = NOTHING) -> Iterator[str]:
        if element.tag == "object":
            yield self._drawings.embedded(find(element, "OLEObject").get("ProgID", ""))
            return
        for child in children(element):
            tag = child.tag
            if tag == "docPr":
                properties = child
            elif tag == "txbxContent":
                text = markdown.join(self._blocks(child, tracked))
                yield text if self._table_depth else markdown.quote(text)
            elif tag == "pic":
                yield self._drawings.picture(properties if properties.get("descr") else find(child, "nvPicPr", "cNvPr"))
            elif tag == "imagedata" and child.get("r:id"):
                yield self._drawings.picture(Element("", descr=element.get("alt", "")))
            elif tag == "textpath":
                yield markdown.paragraph(child.get("string", ""))
            elif tag == "txBody":
                yield markdown.join(self._drawings.text(child))
            elif tag == "graphicData" and (child.find("chart") is not None or child.find("relIds") is not None):
                yield from self._drawings.graphic(child)
            else:
                yield from self._drawing(child, tracked, properties)

    def _table(self, table: Element, tracked: str) -> list[str]:
        rows = []
        for row, change in _tracked_children(table, tracked):
            if row.tag == "tr":
                change = next((TRACKED[mark.tag] for mark in find(row, "trPr") if mark.tag in TRACKED), change)
                rows.append((row, [pair for pair in _tracked_children(row, change) if pair[0].tag == "tc"]))
        if all(len(cells) <= 1 for _, cells in rows):  # a frame around text
            return [block for _, cells in rows for cell in cells for block in self._blocks(*cell)]
        self._table_depth += 1
        placed: list[tables.Cell] = []
        above: dict[int, tables.Cell] = {}
        for number, (row, cells) in enumerate(rows):
            column = integer(value(row, "trPr", "gridBefore"))
            for cell, change in cells:
                width = max(1, integer(value(cell, "tcPr", "gridSpan"), 1))
                text = "\n".join(self._blocks(cell, change))
                if _continues(cell, "vMerge") and column in above and not text:
                    above[column].rows = number - above[column].row + 1
                elif _continues(cell, "hMerge") and placed and placed[-1].row == number and not text:
                    placed[-1].columns += width
                else:
                    placed.append(tables.Cell(number, column, text, columns=width))
                    above[column] = placed[-1]
                column += width
        self._table_depth -= 1
        return tables.nested(placed) if self._table_depth else [tables.from_cells(placed)]

    def _imported(self, part: str) -> list[str]:
        """Report generators leave HTML for Word to convert when it opens the file."""
        if not (self._package.has(part) and part.lower().endswith((".htm", ".html", ".xhtml", ".txt"))):
            return [self._drawings.embedded("")]
        import html

        data = self._package.read(part)
        saved = encoding.Saved(data)  # Word's format allows UTF-16 here
        text = saved.text if saved.is_utf16 else encoding.decode(data, replace=True)
        if not part.lower().endswith(".txt"):
            text = re.sub(r"(?is)<(head|style|script)\b.*?</\1>", "", markdown.one_line(text))
            text = re.sub(r"(?i)</t[dh]>", " ¦ ", re.sub(r"(?i)</(p|div|li|tr|h\d)>|<br\b[^>]*>", "\n", text))
            text = html.unescape(re.sub(r"<[^>]*>", "", text))
        return [markdown.paragraph(line.rstrip(" ¦")) for line in text.split("\n")]


def _tracked_children(parent: Element, tracked: str) -> Iterator[tuple[Element, str]]:
    """Children seen through content controls and tracked changes, each with its change's mark."""
    for child in children(parent):
        if child.tag in _WRAPPERS:
            yield from _tracked_children(child, TRACKED.get(child.tag, tracked))
        else:
            yield child, tracked


def _continues(cell: Element, merge: str) -> bool:
    mark = find(cell, "tcPr", merge)
    return mark is not NOTHING and mark.get("val") != "restart"

"""Excel workbooks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sprag.documents import markdown, sheets
from sprag.documents.ooxml.drawing import Drawings
from sprag.documents.ooxml.package import Package, children, find, integer, is_true
from sprag.documents.result import Document
from sprag.documents.xlsx_cells import Sheet, Workbook, position, rich_text

_PRINT_CODES = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|[A-Z])')


def read(path: str, opened: type[Package] = Package) -> Document:
    document = Document("sheets")
    has_content = False
    with opened(path) as package:
        main = package.main_part()
        entries = find(package.xml(main), "sheets")
        parts = [package.target(main, entry.get("r:id")) for entry in entries]
        package.require_room([*parts, *package.related(main, "sharedStrings")])
        workbook = Workbook(package)
        people = {one.get("id"): one.get("displayName", "") for one in package.related_xml(workbook.part, "person")}
        for entry, part in zip(entries, parts):
            blocks = [block for block in _sheet(workbook, part, people, document) if block] if part else []
            hidden = entry.get("state", "visible") != "visible"
            document.add(markdown.sheet_heading(entry.get("name", ""), hidden=hidden, empty=not blocks), *blocks)
            document.count += 1
            has_content |= any(block != markdown.PICTURE for block in blocks)
    if not has_content:
        document.blocks.clear()
    return document


def _sheet(workbook: Workbook, part: str, people: dict[str | None, str], document: Document) -> Iterator[str]:
    package = workbook.package
    sheet = Sheet(workbook, part)
    drawings = Drawings(package, part, document.omitted)
    for link in sheet.extras["hyperlink"]:
        row, column = position(link.get("ref", "").partition(":")[0])
        if column in sheet.rows.get(row, ()):
            sheet.rows[row][column] = markdown.link(sheet.rows[row][column], drawings.address(link))
    corners = (merge.get("ref", "").partition(":") for merge in sheet.extras["mergeCell"])
    merges = [sheets.Merge(*position(first), *position(last)) for first, _, last in corners]
    remarks = list(_remarks(sheet))
    comments = list(_comments(package, part, people))
    yield "\n".join(remarks)
    yield from sheets.blocks(sheet.rows, merges, addresses=bool(remarks or comments))
    yield "\n".join(comments)
    for drawings.part in package.related(part, "drawing"):
        yield from _drawn(package.xml(drawings.part), drawings)
    yield "\n".join(dict.fromkeys(_margins(sheet)))
    document.omitted["embedded_objects"] += sum(len(package.related(part, kind)) for kind in ("oleObject", "package"))


def _remarks(sheet: Sheet) -> Iterator[str]:
    if sheet.uncached_formulas:
        yield "Cells starting with = are uncached formulas: the file stores no value for them."
    if sheet.hidden_rows:
        yield f"Hidden rows (included): {markdown.spell_ranges(sheet.hidden_rows)}"
    if spans := [span for span in sheet.extras["col"] if is_true(span.get("hidden"))]:
        used = {column for cells in sheet.rows.values() for column in cells}
        hidden = [at for span in spans for at in used if integer(span.get("min")) <= at <= integer(span.get("max"))]
        if hidden:
            yield f"Hidden columns (included): {sheets.spell_columns(hidden)}"


def _comments(package: Package, part: str, people: dict[str | None, str]) -> Iterator[str]:
    threaded = set()
    for comment in package.related_xml(part, "threadedComment").findall("threadedComment"):
        threaded.add(comment.get("ref"))
        text = (comment.findtext("text") or "") + (" (resolved)" if is_true(comment.get("done")) else "")
        author = people.get(comment.get("personId"), "")
        yield markdown.comment(author, text, on=comment.get("ref", ""), reply="parentId" in comment.attrib)
    notes = package.related_xml(part, "comments")
    authors = {str(at): author.text or "" for at, author in enumerate(find(notes, "authors"))}
    for note in find(notes, "commentList"):
        if note.get("ref") not in threaded:  # a thread is stored a second time as a note, for older versions
            author = authors.get(note.get("authorId", ""), "")
            text = rich_text(find(note, "text")).removeprefix(f"{author}:")
            yield markdown.comment(author, text, on=note.get("ref", ""))


def _drawn(parent: Element, drawings: Drawings) -> Iterator[str]:
    for child in children(parent):
        if child.tag == "txBody":
            yield markdown.quote(markdown.join(drawings.text(child)))
        elif child.tag == "pic":
            yield drawings.picture(find(child, "nvPicPr", "cNvPr"))
        elif child.tag == "graphicData":
            yield from drawings.graphic(child)
        else:
            yield from _drawn(child, drawings)


def _margins(sheet: Sheet) -> Iterator[str]:
    for margins in sheet.extras["headerFooter"]:
        for margin in margins:
            pieces = (_PRINT_CODES.sub(" ", piece) for piece in (margin.text or "").split("&&"))
            text = markdown.one_line("&".join(pieces))
            if not markdown.is_page_number(re.sub(r"(?i)\b(page|of|페이지|쪽)\b", "", text)):
                yield f"{'Header' if margin.tag.endswith('Header') else 'Footer'}: {text}"

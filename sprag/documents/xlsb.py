"""The binary .xlsb, as the elements of an .xlsx. Its drawings and charts are XML already.

A part is a list of records, each with a kind and its bytes. Kinds and offsets are those of Microsoft's [MS-XLSB].
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement

from sprag.documents import xlsx
from sprag.documents.ooxml.package import Package
from sprag.documents.result import Document, Refusal
from sprag.documents.sheets import column_name

_ROW, _SHARED_STRING, _COLUMNS, _MERGE, _MARGINS, _LINK = 0, 19, 60, 176, 479, 494
_FONT, _FORMAT, _STYLE, _CELL_STYLES, _PROPERTIES, _SHEET = 43, 44, 47, 617, 153, 156
_AUTHOR, _COMMENT, _COMMENT_TEXT = 632, 635, 637
_BLANK, _PACKED, _ERROR, _TRUTH, _REAL, _STRING, _INDEX, _RICH = 1, 2, 3, 4, 5, 6, 7, 62
_CELLS = {**{kind: kind for kind in (*range(_BLANK, _INDEX + 1), _RICH)}, 8: _STRING, 9: _REAL, 10: _TRUTH, 11: _ERROR}
_NEXT_CELLS = dict(enumerate(range(_BLANK, _INDEX + 1), 12))  # these name no column
_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}
_LISTS = ("sheets", "numFmts", "fonts", "cellXfs", "authors", "commentList")
_NO_STRING = 0xFFFFFFFF

Record = tuple[int, bytes]


def read(path: str) -> Document:
    return xlsx.read(path, _BinaryPackage)


class _BinaryPackage(Package):
    def xml(self, part: str) -> Element:
        return _whole(_records(self.chunks(part))) if part.endswith(".bin") else super().xml(part)

    def stream(self, part: str) -> Iterator[Element]:
        return _streamed(_records(self.chunks(part)))


def _records(chunks: Iterable[bytes]) -> Iterator[Record]:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        done = 0
        try:
            while True:
                kind, at = _number(data, done)
                size, at = _number(data, at)
                if at + size > len(data):
                    break
                yield kind, bytes(data[at : at + size])
                done = at + size
        except IndexError:  # the next chunk has the rest of the record
            pass
        del data[:done]
    if data:
        raise Refusal("damaged", "a record is cut off")


def _number(data: bytearray, at: int) -> tuple[int, int]:
    """Seven bits a byte, the lowest first; and where it ends."""
    number = 0
    for shift in (0, 7, 14, 21):
        number |= (data[at] & 0x7F) << shift
        at += 1
        if data[at - 1] < 0x80:
            break
    return number, at


def _strings(data: bytes, at: int) -> Iterator[str]:
    while True:
        (length,) = struct.unpack_from("<I", data, at)
        start = at + 4
        at = start + 2 * length * (length != _NO_STRING)
        if at > len(data):
            raise Refusal("damaged", "a string is cut off")
        yield data[start:at].decode("utf-16-le", "replace")


def _string(data: bytes, at: int) -> str:
    return next(_strings(data, at))


def _range(data: bytes, at: int) -> tuple[str, str]:
    top, bottom, left, right = struct.unpack_from("<4I", data, at)
    return f"{column_name(left + 1)}{top + 1}", f"{column_name(right + 1)}{bottom + 1}"


def _whole(records: Iterable[Record]) -> Element:
    """The workbook, its styles or a sheet's comments."""
    root = Element("part")
    sheets, formats, fonts, styles, authors, comments = (SubElement(root, tag) for tag in _LISTS)
    for kind, data in records:
        if kind == _PROPERTIES:
            SubElement(root, "workbookPr", date1904=str(data[0] & 1))
        elif kind == _SHEET:
            texts = _strings(data, 8)
            SubElement(
                sheets, "sheet", {"r:id": next(texts)}, name=next(texts), state="hidden" if data[0] else "visible"
            )
        elif kind == _FORMAT:
            SubElement(formats, "numFmt", numFmtId=str(struct.unpack_from("<H", data)[0]), formatCode=_string(data, 2))
        elif kind == _FONT:
            SubElement(SubElement(fonts, "font"), "strike", val=str(data[2] >> 3 & 1))
        elif kind == _CELL_STYLES:
            styles.clear()  # those so far were the named styles
        elif kind == _STYLE:
            number_format, font = map(str, struct.unpack_from("<2H", data, 2))
            SubElement(styles, "xf", numFmtId=number_format, fontId=font)
        elif kind == _AUTHOR:
            SubElement(authors, "author").text = _string(data, 0)
        elif kind == _COMMENT:
            SubElement(comments, "comment", authorId=str(struct.unpack_from("<I", data)[0]), ref=_range(data, 4)[0])
        elif kind == _COMMENT_TEXT:
            SubElement(SubElement(comments[-1], "text"), "t").text = _string(data, 1)
    return root


def _streamed(records: Iterable[Record]) -> Iterator[Element]:
    """A sheet, or the shared strings."""
    row, column = Element("row"), 0
    for kind, data in records:
        if kind in _CELLS:
            column = struct.unpack_from("<I", data)[0] + 1
            _add_cell(row, column, _CELLS[kind], data[4:])
        elif kind in _NEXT_CELLS:
            column += 1
            _add_cell(row, column, _NEXT_CELLS[kind], data)
        elif kind == _ROW:
            yield row
            row, column = Element("row", r=str(struct.unpack_from("<I", data)[0] + 1), hidden=str(data[11] >> 4 & 1)), 0
        elif kind == _SHARED_STRING:
            item = Element("si")
            SubElement(item, "t").text = _string(data, 1)
            yield item
        elif kind == _COLUMNS:
            first, last = struct.unpack_from("<2I", data)
            yield Element("col", min=str(first + 1), max=str(last + 1), hidden=str(data[16] & 1))
        elif kind == _MERGE:
            yield Element("mergeCell", ref=":".join(_range(data, 0)))
        elif kind == _LINK:
            yield Element("hyperlink", {"r:id": _string(data, 16)}, ref=_range(data, 0)[0])
        elif kind == _MARGINS:
            margins = Element("headerFooter")
            for tag, text in zip(("Header", "Footer") * 3, _strings(data, 2)):
                SubElement(margins, tag).text = text
            yield margins
    yield row


def _add_cell(row: Element, column: int, kind: int, data: bytes) -> None:
    """`data` is the cell's style, then its value. A formula always has its value stored."""
    if kind == _BLANK:
        return
    if kind == _INDEX:
        sort, value = "s", str(struct.unpack_from("<I", data, 4)[0])
    elif kind == _PACKED:
        sort, value = "n", repr(_unpacked(struct.unpack_from("<i", data, 4)[0]))
    elif kind == _REAL:
        sort, value = "n", repr(struct.unpack_from("<d", data, 4)[0])
    elif kind == _TRUTH:
        sort, value = "b", str(data[4])
    elif kind == _ERROR:
        sort, value = "e", _ERRORS.get(data[4], "#N/A")
    else:
        sort, value = "str", _string(data, 4 + (kind == _RICH))
    cell = SubElement(row, "c", r=column_name(column), s=str(int.from_bytes(data[:3], "little")), t=sort)
    SubElement(cell, "v").text = value


def _unpacked(bits: int) -> float:
    """Thirty bits of a whole number or of a double's upper end, and a flag for hundredths."""
    number: float = bits >> 2 if bits & 2 else struct.unpack("<d", struct.pack("<4xi", bits & ~3))[0]
    return number / 100 if bits & 1 else number

"""The binary .hwp (version 5), as the elements of an .hwpx.

A stream is a list of records, each with a tag, a depth and its bytes. Tags and offsets are those of Hancom's
published format.
"""

from __future__ import annotations

import re
import struct
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

import olefile

from sprag.documents import hangul, limits
from sprag.documents.result import Document, Refusal
from sprag.typed import NamedTuple

_PARA_SHAPE, _PARAGRAPH, _TEXT, _CONTROL, _LIST, _TABLE, _EQUATION = 25, 66, 67, 71, 72, 77, 88
_OBJECTS = {84: "ole", 85: "pic"}
_CONTROLS = {b"tbl ": "tbl", b"fn  ": "footNote", b"en  ": "endNote", b"head": "header", b"foot": "footer"}
_RUBY, _OVERLAID = b"tdut", b"tcps"
_COMPRESSED = 0x1
_PROTECTIONS = {0x2: "password", 0x4: "distribution", 0x10 | 0x100 | 0x400: "drm"}
_HEADING_KINDS = ("NONE", "OUTLINE", "NUMBER", "BULLET")
# A control takes eight code units, the last the same as the first. These have a record of their own too.
_ANCHORS = b"\x01\x02\x03\x0b\x0c\x0e\x0f\x10\x11\x12\x15\x16\x17"
_PIECE = re.compile(rb"(?s)([\x01-\x09\x0b\x0c\x0e-\x17])\0.{14}|((?:[^\x01-\x09\x0b\x0c\x0e-\x17].|.[^\0])+)")
_CHARACTERS = {0x0D: " ", 0x18: "-", 0x1E: " ", 0x1F: " "}


class Record(NamedTuple):
    tag: int
    data: bytes
    children: list[Record]


def read(path: str) -> Document:
    with olefile.OleFileIO(path, raise_defects=olefile.DEFECT_FATAL) as container:
        (flags,) = struct.unpack_from("<I", container.openstream("FileHeader").read(), 36)
        for mask, cause in _PROTECTIONS.items():
            if flags & mask:
                raise Refusal(cause)
        names = ["DocInfo", "BodyText/Section0"]
        while container.exists(name := f"BodyText/Section{len(names) - 1}"):
            names.append(name)
        streams = [container.openstream(name).read() for name in names]
    info, *sections = _unpacked(streams) if flags & _COMPRESSED else streams
    shapes = (struct.unpack_from("<I", record.data)[0] for record in _flat(_tree(info)) if record.tag == _PARA_SHAPE)
    headings = {
        str(at): Element("heading", type=_HEADING_KINDS[bits >> 23 & 3], level=str(bits >> 25 & 7))
        for at, bits in enumerate(shapes)
    }
    return hangul.render((_filled(Element("sec"), _tree(section)) for section in sections), headings)


def _unpacked(streams: list[bytes]) -> list[bytes]:
    found = []
    room = limits.HWP_UNPACKED_BYTES
    for stream in streams:
        unpacker = zlib.decompressobj(wbits=-15)
        found.append(unpacker.decompress(stream, room + 1))
        room -= len(found[-1])
        if room < 0:
            raise Refusal("too_large")
        if not unpacker.eof:
            raise Refusal("damaged", "a section ends too early")
    return found


def _tree(data: bytes) -> list[Record]:
    levels: list[list[Record]] = [[]]
    at = 0
    while at < len(data):
        (header,) = struct.unpack_from("<I", data, at)
        at, size = at + 4, header >> 20
        if size == 0xFFF:
            at, size = at + 4, struct.unpack_from("<I", data, at)[0]
        if at + size > len(data) or not header:
            raise Refusal("damaged", "a record is cut off")
        record = Record(header & 0x3FF, data[at : at + size], [])
        del levels[(header >> 10 & 0x3FF) + 1 :]
        levels[-1].append(record)
        levels.append(record.children)
        at += size
    return levels[0]


def _flat(records: list[Record]) -> Iterator[Record]:
    for record in records:
        yield record
        yield from _flat(record.children)


def _filled(parent: Element, records: list[Record]) -> Element:
    """A list's record is followed by its paragraphs. A list before a table's own record is its caption."""
    holder, has_cells = parent, False
    for record in records:
        if record.tag == _PARAGRAPH:
            _paragraph(SubElement(holder, "subList"), record)
        elif record.tag == _TABLE:
            has_cells = True
        elif record.tag == _LIST and has_cells:
            column, row, width, height = map(str, struct.unpack_from("<4H", record.data, 8))
            holder = SubElement(SubElement(parent, "tr"), "tc")
            SubElement(holder, "cellAddr", colAddr=column, rowAddr=row)
            SubElement(holder, "cellSpan", colSpan=width, rowSpan=height)
        elif record.tag == _LIST:
            holder = SubElement(parent, "caption")
        elif record.tag == _EQUATION:
            SubElement(parent, "script").text = next(_strings(record))
        elif record.children or record.tag in _OBJECTS:
            _filled(SubElement(parent, _OBJECTS.get(record.tag, "shape")), record.children)
    return parent


def _paragraph(parent: Element, record: Record) -> None:
    paragraph = SubElement(parent, "p", paraPrIDRef=str(struct.unpack_from("<H", record.data, 8)[0]))
    controls = (_control(child) for child in record.children if child.tag == _CONTROL)
    for code, text in _PIECE.findall(b"".join(child.data for child in record.children if child.tag == _TEXT)):
        if text or code == b"\t":
            SubElement(paragraph, "t").text = text.decode("utf-16-le", "replace").translate(_CHARACTERS) or " "
        elif code in _ANCHORS:
            paragraph.append(next(controls, Element("ctrl")))
    paragraph.extend(list(controls))
    _filled(paragraph, [child for child in record.children if child.tag != _CONTROL])  # memos


def _control(record: Record) -> Element:
    kind = record.data[3::-1]
    control = _filled(Element(_CONTROLS.get(kind, "ctrl")), record.children)
    if kind == _RUBY:
        for tag, text in zip(("mainText", "subText"), _strings(record)):
            SubElement(control, tag).text = text
    elif kind == _OVERLAID:
        control.set("composeText", next(_strings(record)))
    return control


def _strings(record: Record) -> Iterator[str]:
    """Those that follow the record's first four bytes, each after its length."""
    at = 4
    while True:
        start, at = at + 2, at + 2 + 2 * struct.unpack_from("<H", record.data, at)[0]
        yield record.data[start:at].decode("utf-16-le", "replace")

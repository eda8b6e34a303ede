"""Checks a book for anydoc, which passes over a chapter that it cannot read."""

import posixpath
import re
from xml.etree.ElementTree import ParseError

from sprag.documents.ooxml.package import Package, find

_END = re.compile(rb"(?i)</(?:\w+:)?html\s*>")


def gaps(package: Package) -> list[str]:
    """A note for each chapter that is missing or cut off. Bytes that fail their checksum raise an error."""
    lost = (part for part in _chapters(package) if not (package.has(part) and _is_whole(package.read(part))))
    return [f"[The chapter {part} is missing or cut off in this file]" for part in lost]


def _chapters(package: Package) -> list[str]:
    try:
        listing = find(package.xml("META-INF/container.xml"), "rootfiles", "rootfile").get("full-path", "")
        book = package.xml(listing)
    except (ParseError, ValueError):  # anydoc reads listings that are not quite XML
        return [part for part in package.parts() if part.lower().endswith((".xhtml", ".html", ".htm"))]
    pages = {x.get("id"): x.get("href", "") for x in book.iter("item") if "html" in x.get("media-type", "")}
    names = [pages[key] for entry in book.iter("itemref") if (key := entry.get("idref")) in pages]
    return [posixpath.normpath(posixpath.join(posixpath.dirname(listing), name)) for name in names]


def _is_whole(chapter: bytes) -> bool:
    return bool(_END.search(chapter.replace(b"\0", b"")))  # EPUB allows UTF-16

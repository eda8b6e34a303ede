"""Checks a book for anydoc, which passes over a chapter that it cannot read."""

import posixpath
import re

from sprag.documents.ooxml.package import Package, find

_END = re.compile(rb"(?i)</(?:\w+:)?html\s*>")


def gaps(package: Package) -> list[str]:
    """A note for each chapter that is missing or cut off. Bytes that fail their checksum raise an error."""
    listing = find(package.xml("META-INF/container.xml"), "rootfiles", "rootfile").get("full-path", "")
    book = package.xml(listing)
    pages = {x.get("id"): x.get("href", "") for x in book.iter("item") if "html" in x.get("media-type", "")}
    names = [pages[key] for entry in book.iter("itemref") if (key := entry.get("idref")) in pages]
    parts = (posixpath.normpath(posixpath.join(posixpath.dirname(listing), name)) for name in names)
    lost = (part for part in parts if not (package.has(part) and _END.search(package.read(part))))
    return [f"[The chapter {part} is missing or cut off in this file]" for part in lost]

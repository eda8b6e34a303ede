"""A zip of XML parts. Names lose their namespaces, because Strict files use other ones."""

from __future__ import annotations

import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sprag.documents import limits
from sprag.documents.result import Refusal

NOTHING = Element("")
_CHUNK_BYTES = 1 << 16
_MEDIA = re.compile(r"\.(png|jpe?g|gif|bmp|tiff?|webp|[ew]mf|mp[34]|m4[av]|mov|avi|wmv|wav|webm|ogg)$")


class Package:
    def __init__(self, path: str) -> None:
        self._zip = zipfile.ZipFile(path)
        self._entries = {_key(entry.filename): entry for entry in self._zip.infolist()}
        self._unpacked = 0
        self._relations: dict[str, dict[str, tuple[str, str]]] = {}

    def __enter__(self) -> Package:
        return self

    def __exit__(self, *exception: object) -> None:
        self._zip.close()

    def has(self, part: str) -> bool:
        return _key(part) in self._entries

    def parts(self) -> list[str]:
        return self._zip.namelist()

    def text_parts(self) -> list[str]:
        return [part for part in self._entries if not _MEDIA.search(part)]

    def require_room(self, parts: Iterable[str]) -> None:
        """Refuses at once if reading all of these would pass the limit. zipfile never gives more than is declared."""
        if self._unpacked + sum(self._entries[_key(x)].file_size for x in parts if self.has(x)) > limits.UNPACKED_BYTES:
            raise Refusal("unpacked")

    def chunks(self, part: str) -> Iterator[bytes]:
        entry = self._entries.get(_key(part))
        if entry is None:
            raise Refusal("damaged", f"no part {part}")
        if entry.flag_bits & 1:
            raise Refusal("password")
        self.require_room([part])
        self._unpacked += entry.file_size
        with self._zip.open(entry) as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk

    def read(self, part: str) -> bytes:
        return b"".join(self.chunks(part))

    def xml(self, part: str) -> Element:
        return localize(ElementTree.fromstring(self.read(part).lstrip()))

    def stream(self, part: str) -> Iterator[Element]:
        """Each element as it ends, namespace and all, for parts too large to hold. The caller clears them."""
        parser: ElementTree.XMLPullParser[Element] = ElementTree.XMLPullParser(["end"])
        for chunk in self.chunks(part):
            parser.feed(chunk)
            for _, element in parser.read_events():  # type: ignore[misc]
                yield element  # type: ignore[misc]
        parser.close()

    def main_part(self) -> str:
        usual = ("word/document.xml", "ppt/presentation.xml", "xl/workbook.xml")
        return next(iter(self.related("", "officeDocument")), "") or next(filter(self.has, usual), "")

    def relations(self, part: str) -> dict[str, tuple[str, str]]:
        """Id -> kind and target. A target is a part's name, or an outside address as written."""
        if part not in self._relations:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", f"{name}.rels")
            found = self._relations[part] = {}
            for relation in self.xml(listing) if self.has(listing) else ():
                target = relation.get("Target", "")
                if relation.get("TargetMode") != "External":
                    target = posixpath.normpath(posixpath.join("/", folder, target.replace("\\", "/"))).lstrip("/")
                found[relation.get("Id", "")] = (relation.get("Type", "").rpartition("/")[2], target)
        return self._relations[part]

    def target(self, part: str, relation_id: str | None) -> str:
        return self.relations(part).get(relation_id or "", ("", ""))[1]

    def related(self, part: str, kind: str) -> list[str]:
        return [target for found, target in self.relations(part).values() if found == kind and self.has(target)]

    def related_xml(self, part: str, kind: str) -> Element:
        """The one related part of a kind, or an empty element."""
        return next((self.xml(target) for target in self.related(part, kind)), NOTHING)


def _key(part: str) -> str:
    return unquote(part).replace("\\", "/").lstrip("/").lower()


class _LocalNames(dict[str, str]):
    def __missing__(self, name: str) -> str:
        namespace, _, local = name.rpartition("}")
        self[name] = f"r:{local}" if namespace.endswith("/relationships") and "officeDocument" in namespace else local
        return self[name]


LOCAL = _LocalNames()


def localize(root: Element) -> Element:
    """Drop the namespaces. A relationship's id becomes `r:id`, since an element can have a plain `id` too."""
    for element in root.iter():
        element.tag = LOCAL[element.tag]
        if element.attrib:
            element.attrib = {LOCAL[name]: value for name, value in element.attrib.items()}
    return root


def find(element: Element, *tags: str) -> Element:
    """The element down a path of tags, or an empty one."""
    for tag in tags:
        child = element.find(tag)
        if child is None:
            return NOTHING
        element = child
    return element


def value(element: Element, *tags: str) -> str:
    return find(element, *tags).get("val", "")


def integer(text: str | None, default: int = 0) -> int:
    try:
        return int(text or "")
    except ValueError:
        return default


def is_true(text: str | None) -> bool:
    return text in ("1", "true", "on")


def children(parent: Element) -> Iterator[Element]:
    """The children, with only the newer of any content that is stored twice."""
    for child in parent:
        if child.tag == "AlternateContent":
            yield from children(alternative(child))
        else:
            yield child


def alternative(element: Element) -> Element:
    """Of content that is stored twice, for newer and for older programs, the newer."""
    return next((branch for branch in element if len(branch)), NOTHING)

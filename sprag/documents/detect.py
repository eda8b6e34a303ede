"""A file's format, judged by its content."""

import re
import struct
from typing import Literal

from sprag import encoding
from sprag.documents.result import Refusal

Format = Literal[
    "docx", "pptx", "xlsx", "pdf", "fig", "doc", "xls", "ppt", "hwp", "hwpx", "odt", "ods", "odp", "rtf", "epub", "xlsb"
]
FIGMA_MAGICS = (b"fig-kiwi", b"fig-jam.", b"fig-deck")
_COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_DRM_MARKS = (b"DRMONE", b"SCDSA", b"NASCA DRM", b"DOCUMENT SAFER", b"DOCUMENTSAFER", b".pfile")
_REFUSED_STARTS = {
    b"MATLAB ": "matlab",
    b"#FIG ": "xfig",
    b"HWP Document File": "old_hwp",
    b"version https://git-lfs": "lfs_pointer",
    b"\x89PNG": "image",
    b"\xff\xd8\xff": "image",
    b"GIF8": "image",
}
_FOLDERS: dict[str, Format] = {"word/": "docx", "ppt/": "pptx", "xl/": "xlsx"}
_MEDIA_TYPES: dict[bytes, Format] = {
    b"hwp": "hwpx",
    b"epub": "epub",
    b"opendocument.text": "odt",
    b"opendocument.spreadsheet": "ods",
    b"opendocument.presentation": "odp",
}
_TELLING_PARTS: dict[str, Format] = {"Contents/section0.xml": "hwpx", "META-INF/container.xml": "epub"}
_ROOTS: dict[str, Format] = {"document": "docx", "presentation": "pptx", "workbook": "xlsx"}
_LEGACY_STREAMS: dict[str, Format] = {
    "WordDocument": "doc",
    "PowerPoint Document": "ppt",
    "Workbook": "xls",
    "Book": "xls",
}
_PAGE = rb"""\.(x?html?|xml)["']"""
_LAST_SECTOR = 0xFFFFFFFA


def format_of(path: str) -> Format:
    with open(path, "rb") as file:
        head = file.read(2048)
    if not head:
        raise Refusal("empty")
    if head.startswith(b"PK"):
        return _zipped(path)
    if head.startswith(_COMPOUND):
        return _compound(path)
    if head.startswith(FIGMA_MAGICS):
        return "fig"
    if head.removeprefix(encoding.bom(head)).lstrip().startswith(b"{\\rtf"):
        return "rtf"
    for start, cause in _REFUSED_STARTS.items():
        if head.startswith(start):
            raise Refusal(cause)
    if b"%PDF-" in head[:1024]:
        return "pdf"
    if any(mark in head[:128] for mark in _DRM_MARKS):
        raise Refusal("drm")
    is_text = encoding.Saved(head).is_utf16 or not any(byte < 9 or 13 < byte < 27 for byte in head)
    raise Refusal("plain_text" if is_text else "unknown")


def _zipped(path: str) -> Format:
    from sprag.documents.ooxml.package import Package

    with Package(path) as package:
        if package.has("canvas.fig"):
            return "fig"
        media_type = package.read("mimetype") if package.has("mimetype") else b""
        if package.has("META-INF/manifest.xml") and b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise Refusal("protected_hwpx" if b"hwp" in media_type else "password")
        # A book that is not protected may still scramble its fonts.
        if package.has("META-INF/encryption.xml") and re.search(_PAGE, package.read("META-INF/encryption.xml")):
            raise Refusal("drm")
        for mark, name in _MEDIA_TYPES.items():
            if mark in media_type:
                return name
        if b"opendocument" in media_type:
            raise Refusal("opendocument")
        main = package.main_part()
        if main.endswith(".bin"):
            return "xlsb"
        for folder, name in _FOLDERS.items():
            if main.startswith(folder):
                return name
        if package.has(main) and (known := _ROOTS.get(package.xml(main).tag)):
            return known
        for part, name in _TELLING_PARTS.items():
            if package.has(part):
                return name
        raise Refusal("damaged" if not main and package.has("[Content_Types].xml") else "unknown")


def _compound(path: str) -> Format:
    """Encrypted Office files, the old binary formats and HWP all share this container."""
    streams = _top_level_streams(path)
    if "EncryptedPackage" in streams:
        raise Refusal("password" if "EncryptionInfo" in streams else "drm")
    if "EncryptedSummary" in streams:
        raise Refusal("password")
    if "FileHeader" in streams:
        return "hwp"
    for stream, name in _LEGACY_STREAMS.items():
        if stream.lower() in map(str.lower, streams):
            return name
    raise Refusal("compound")


def _top_level_streams(path: str) -> set[str]:
    """Names directly under the root, so that an embedded object is not taken for the document."""
    try:
        directory = _directory(path)
        names, seen = set(), set()
        pending = list(struct.unpack_from("<I", directory, 76))
        while pending:
            index = pending.pop()
            if index < len(directory) // 128 and index not in seen:
                seen.add(index)
                names.add(directory[index * 128 : index * 128 + 64].decode("utf-16-le", "replace").partition("\0")[0])
                pending.extend(struct.unpack_from("<II", directory, index * 128 + 68))
    except (struct.error, IndexError):
        return set()
    return names


def _directory(path: str) -> bytes:
    with open(path, "rb") as file:
        header = file.read(512)
        size = 4096 if header[30] == 12 else 512
        entries = size // 4

        def sector(number: int) -> bytes:
            file.seek((number + 1) * size)
            return file.read(size)

        table_sectors = list(struct.unpack_from("<109I", header, 76))
        more, count = struct.unpack_from("<II", header, 68)
        for _ in range(min(count, 1024)):
            *listed, more = struct.unpack(f"<{entries}I", sector(more))
            table_sectors.extend(listed)
        chain: dict[int, bytes] = {}
        (number,) = struct.unpack_from("<I", header, 48)
        while number < _LAST_SECTOR and number not in chain:
            chain[number] = sector(number)
            (number,) = struct.unpack_from("<I", sector(table_sectors[number // entries]), number % entries * 4)
        return b"".join(chain.values())

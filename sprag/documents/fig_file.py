"""Unpacks a Figma file into its list of nodes."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Container
from typing import Any

from sprag.documents import kiwi, limits
from sprag.documents.detect import FIGMA_MAGICS
from sprag.documents.ooxml.package import Package
from sprag.documents.result import Refusal

_ZSTD = b"\x28\xb5\x2f\xfd"
_HEADER_BYTES = 12


def nodes(path: str, wanted: Container[str]) -> list[dict[str, Any]]:
    with open(path, "rb") as file:
        if file.read(2) == b"PK":
            with Package(path) as package:
                canvas = package.read("canvas.fig")
        else:
            file.seek(0)
            canvas = file.read()
    if not canvas.startswith(FIGMA_MAGICS):
        raise kiwi.damaged("no signature")
    chunks, at = [], _HEADER_BYTES
    for _ in ("schema", "document"):
        start = at + 4
        at = start + int.from_bytes(canvas[at:start], "little")
        if at > len(canvas):
            raise kiwi.damaged("it ends too early")
        chunks.append(_unpacked(canvas[start:at]))
    found: list[dict[str, Any]] = kiwi.decode(chunks[0], chunks[1], wanted).get("nodeChanges", [])
    return found


def _unpacked(chunk: bytes) -> bytes:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    unpacker = zstd.ZstdDecompressor() if chunk.startswith(_ZSTD) else zlib.decompressobj(wbits=-15)
    try:
        data: bytes = unpacker.decompress(chunk, limits.UNPACKED_BYTES // 2 + 1)  # each of the two chunks gets half
    except (zlib.error, zstd.ZstdError):
        raise kiwi.damaged("it does not unpack") from None
    if len(data) > limits.UNPACKED_BYTES // 2:
        raise Refusal("unpacked")
    if not unpacker.eof:
        raise kiwi.damaged("it ends too early")
    return data

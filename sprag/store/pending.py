"""The files that a scan has yet to read, held compressed so that memory does not grow with their number."""

from __future__ import annotations

import zlib
from array import array
from functools import lru_cache
from itertools import islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from sprag.transcript.discovery import Found

_CHUNK = 16
_ANY_TEXT = ("utf-8", "surrogatepass")


class Pending:
    def __init__(self, files_found: Iterable[Found]) -> None:
        self._chunks: list[bytes] = []
        self._modified, self._sizes = array("q"), array("q")
        remaining = iter(files_found)
        while chunk := list(islice(remaining, _CHUNK)):
            self._chunks.append(zlib.compress("\0".join(found[0] for found in chunk).encode(*_ANY_TEXT), 1))
            self._sizes.extend(found[1] for found in chunk)
            self._modified.extend(found[2] for found in chunk)
        self.count, self.bytes = len(self._sizes), sum(self._sizes)

    def oldest_first(self) -> Iterator[Found]:
        @lru_cache(maxsize=512)
        def names(chunk: int) -> list[bytes]:
            return zlib.decompress(self._chunks[chunk]).split(b"\0")

        for number in sorted(range(self.count), key=self._modified.__getitem__):
            chunk, place = divmod(number, _CHUNK)
            yield names(chunk)[place].decode(*_ANY_TEXT), self._sizes[number], self._modified[number]

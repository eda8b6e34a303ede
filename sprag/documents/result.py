"""What a reader gives back: a document, or the reason why there is none."""

from __future__ import annotations

from collections import Counter

from sprag.documents import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class _Delivery(TypedDict, total=False):
        output: str
        reused: bool
        markdown: str  # with --stdout

    class Summary(_Delivery):
        """A conversion, under the keys of `--json`."""

        format: str
        unit: str | None
        count: int | None
        lines: int
        outline_lines: int
        tokens: int
        omitted: dict[str, int]
        scanned_pages: list[int]
        bytes: int
        source_bytes: int
else:
    Summary = dict


class Refusal(Exception):
    """A file that cannot be converted. `cause` is part of the `--json` interface and names a message."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause, detail)
        self.cause = cause
        self.detail = detail


class Document:
    def __init__(self, unit: str = "") -> None:
        self.blocks: list[str] = []
        self.unit = unit  # "slides", "pages" or "sheets"; empty where the file does not say
        self.count = 0
        self.omitted: Counter[str] = Counter()
        self.scanned_pages: list[int] = []
        self._chars = 0

    def add(self, *blocks: str) -> None:
        self._chars += sum(map(len, blocks))
        if self._chars > limits.OUTPUT_CHARS:
            raise Refusal("output")
        self.blocks.extend(block for block in blocks if block.strip())

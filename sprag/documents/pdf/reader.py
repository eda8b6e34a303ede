"""Reads each page, then lays the pages out with what the whole document shows."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pypdfium2

from sprag.documents import markdown, tables
from sprag.documents.pdf import columns, content, geometry, prose
from sprag.documents.pdf.annotations import Annotations
from sprag.documents.pdf.geometry import Row, Word
from sprag.documents.pdf.tables import aligned, charts, ruled, ruling
from sprag.documents.reading_order import Box
from sprag.documents.result import Document, Refusal

_FEW_CHARS = 100  # a stamp or a page number on a scan
_FEW_WORDS = 40
_OUTLINED_TEXT_PATHS = 100
_MARGIN_SHARE = 0.1
_FIGURE_SHARE = 0.05  # of the page; less is a logo
_UNREADABLE = re.compile("[\x00-\x1f\ue000-\uf8ff\ufffd]")


def read(path: str) -> Document:
    document = Document("pages")
    try:
        source = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        causes = {pypdfium2.raw.FPDF_ERR_PASSWORD: "password", pypdfium2.raw.FPDF_ERR_SECURITY: "drm"}
        raise Refusal(causes.get(getattr(error, "err_code", None), "damaged"), "PDF structure") from None
    with source:
        source.init_forms()
        pages = [_Page(source, index) for index in range(len(source))]
        document.omitted["embedded_objects"] = source.count_attachments()
    document.count = len(pages)
    document.scanned_pages = [number for number, page in enumerate(pages, 1) if page.is_scan]
    if not any(page.words or page.notes for page in pages if not page.is_scan):
        garbled = any(page.is_garbled for page in pages)
        raise Refusal("garbled" if garbled else "scanned" if document.scanned_pages else "no_text")
    document.omitted["scanned_pages"] = len(document.scanned_pages)
    document.omitted["pictures"] = sum(page.pictures for page in pages if not page.is_scan)
    typography = prose.Typography(word for page in pages for words in page.words.values() for word in words)
    _drop_running_lines(pages, typography.body_size)
    previous: list[str] = []
    for number, page in enumerate(pages, 1):
        if len(pages) > 1:
            document.add(f"<!-- Page {number} -->")
        if page.is_scan:
            document.add("[scanned page: its text is not included]")
        previous = _with_header(list(page.blocks(typography)), previous)
        document.add(*previous)
    return document


def _with_header(blocks: list[str], previous_page: list[str]) -> list[str]:
    """A table that runs on from the page before gets that page's header, or its first row would pass for one."""
    earlier = next((block for block in previous_page[:-3:-1] if "\n|-|" in block), "")
    if not (earlier and blocks and blocks[0].startswith("|") and "\n|-|" in blocks[0]):
        return blocks
    header, divider = [line for line in earlier.split("\n") if line.startswith("|")][:2]
    first, own_divider, *rest = blocks[0].split("\n")
    has_figures = [any(map(tables.is_number, row.split("|"))) for row in (header, first)]
    if divider != own_divider or has_figures != [False, True]:
        return blocks
    return ["\n".join([header, divider, first, *rest]), *blocks[1:]]


class _Page:
    def __init__(self, source: Any, index: int) -> None:
        page = source[index]
        text_page = page.get_textpage()
        self.words, slanted = content.words(text_page.raw)
        graphics = content.Graphics(page.raw)
        annotations = Annotations(page.raw, source.formenv.raw if source.formenv else None)
        left, bottom, right, top = box = page.get_bbox()
        text_page.close()
        page.close()
        text = "".join(word.text for words in self.words.values() for word in words)
        covered = sum((found[2] - found[0]) * (found[3] - found[1]) for found in graphics.pictures)
        share = covered / max(1, (right - left) * (top - bottom))
        # A picture behind a title is a cover or a slide; small print beside one is a scanner's stamp.
        has_title = any(word.size > 14 for words in self.words.values() for word in words)
        self.is_garbled = len(_UNREADABLE.findall(text)) > 0.4 * len(text)
        self.is_scan = (
            self.is_garbled
            or (len(text) < _FEW_CHARS and share > 0.7 and not has_title)
            or (not text and (share > _FIGURE_SHARE or graphics.paths > _OUTLINED_TEXT_PATHS))
        )
        if self.is_garbled:
            self.words = {}
        self.quarter = max(self.words, key=lambda quarter: len(self.words[quarter]), default=0)
        self.box = content.turned(box, self.quarter)
        self.pictures = len(graphics.pictures)
        self._has_figure = share > _FIGURE_SHARE and not self.is_scan
        self._graphics = graphics
        self._place(annotations.values)
        fields = ["Form fields:", *dict.fromkeys(annotations.fields)] if annotations.fields else []
        self.notes = ["\n".join(lines) for lines in (fields, annotations.comments) if lines]
        self.notes += [markdown.paragraph(slanted)] if slanted else []

    def _place(self, values: list[tuple[str, Box]]) -> None:
        """Put each form value where it shows, next in order to the word before it."""
        printed = list(self.words.get(self.quarter, ()))
        for text, box in values:
            left, top, right, bottom = content.turned(box, self.quarter)
            size = max(4.0, min(10.0, bottom - top))
            middle = top + min(bottom - top, 24) / 2
            near = min(printed, key=lambda x: abs(x.right - left) + 9 * abs(x.bottom - middle), default=None)
            extent = (left + 2, middle - size / 2, min(right, left + 2 + len(text) * size / 2), middle + size / 2)
            word = Word(text, extent, near.size if near else size, near.order if near else 0)
            self.words.setdefault(self.quarter, []).append(word)

    def margin_rows(self) -> Iterator[Row]:
        """Lines at the very top and bottom that stand apart from the rest."""
        margin = (self.box[3] - self.box[1]) * _MARGIN_SHARE
        words = self.words.get(self.quarter, [])
        outer = [word for word in words if not self.box[1] + 2 * margin < word.top < self.box[3] - 2 * margin]
        rows = geometry.rows(geometry.spans(outer if len(outer) > _FEW_WORDS else words))
        for inward in (rows, rows[::-1]):
            for count in range(1, min(4, len(rows))):
                row, inner = inward[count - 1 : count + 1]
                if len(row) > 3 or self.box[1] + margin < row[0].top < self.box[3] - margin:
                    break
                if max(geometry.gap_between(row, inner), geometry.gap_between(inner, row)) > 1.1:
                    yield from inward[:count]
                    break

    def _ruling(self, quarter: int) -> tuple[ruling.Ruling, list[ruling.Stroke]]:
        """The page's lines and the edges of its shading, as text that runs in one direction sees them."""
        words = self.words[quarter]
        strokes = [content.turned(box, quarter) for box in self._graphics.strokes]
        curves = [content.turned(box, quarter) for box in self._graphics.curves]
        shades = [(colour, content.turned(box, quarter)) for colour, box in self._graphics.shades]
        return ruling.of(strokes, words, charts.find(words, strokes, shades, curves)), ruling.shade_edges(shades)

    def _sideways(self) -> dict[Word, list[Word]]:
        """For each line that stands on its side, as narrow columns' headings do, an upright stand-in at its middle."""
        found = {}
        for quarter in self.words.keys() & {(self.quarter + 1) % 4, (self.quarter + 3) % 4}:
            for span in geometry.spans(self.words[quarter]):
                flipped = (span.left, -span.bottom, span.right, -span.top)
                left, top, right, bottom = content.turned(flipped, (self.quarter - quarter) % 4)
                y = (top + bottom) / 2
                stand_in = Word(span.text, (left, y - span.size / 2, right, y + span.size / 2), span.size, span.order)
                stand_in.spaced = True
                found[stand_in] = span.words
        return found

    def blocks(self, typography: prose.Typography) -> Iterator[str]:
        sideways = self._sideways()
        for quarter in sorted(self.words, key=lambda quarter: quarter != self.quarter):
            lines, shading = self._ruling(quarter)
            loose = list(sideways) if quarter == self.quarter else []
            words, found = ruled.extract(self.words[quarter], loose, lines, shading, typography.join)
            if quarter == self.quarter:
                taken = {word for stand_in in sideways.keys() - set(loose) for word in sideways[stand_in]}
                self.words = {at: [word for word in own if word not in taken] for at, own in self.words.items()}
            for region in columns.regions(geometry.spans(words) + found):
                yield from typography.blocks(list(aligned.split(region, lines, typography.join)))
        if self._has_figure:
            yield markdown.PICTURE
        yield from self.notes


def _drop_running_lines(pages: list[_Page], body_size: int) -> None:
    """A header or footer that most pages repeat, but for their number, is kept only where it first stands."""
    found = [(page, row, _signatures(row, number)) for number, page in enumerate(pages) for row in page.margin_rows()]
    found = [entry for entry in found if entry[1][0].size < 1.15 * body_size]  # larger, it is the page's title
    counts = Counter(signature for _, _, signatures in found for signature in signatures)
    seen: set[tuple[int, str]] = set()
    for page, row, signatures in found:
        running = {signature for signature in signatures if counts[signature] >= max(3, len(pages) * 0.4)}
        if running & seen:
            dropped = {id(word) for span in row for word in span.words}
            page.words[page.quarter] = [word for word in page.words[page.quarter] if id(word) not in dropped]
        seen |= running


def _signatures(row: Row, page: int) -> set[tuple[int, str]]:
    """The line's place and text; and the same with each of its numbers in turn counted from the page's."""
    text = markdown.one_line(geometry.whole(row).text)
    # An invoice's number may also rise by one on each page, but it is far from the page's or starts with zeros.
    numbers = (found for found in re.finditer(r"(?<!\d)[1-9]\d{0,3}(?!\d)", text) if -30 < int(found[0]) - page <= 3)
    counted = (f"{text[: found.start()]}<{int(found[0]) - page}>{text[found.end() :]}" for found in numbers)
    return {(round(row[0].top / 8), variant) for variant in (text, *counted)}

"""What PDFium finds on a page: words, ruled lines and pictures."""

from __future__ import annotations

import ctypes
import math
import re
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium

from sprag.documents import markdown
from sprag.documents.pdf.geometry import RIGHT_TO_LEFT, Word, without_leaders, without_tracking
from sprag.documents.reading_order import Box

Matrix = tuple[float, float, float, float, float, float]
SOFT_HYPHEN = "\xad"
_HYPHEN_MARKS = (0x2, 0xFFFE)  # PDFium's marks for a hyphen at the end of a line
_LIGATURES = dict(zip(range(0xFB00, 0xFB05), ("ff", "fi", "fl", "ffi", "ffl")))
_CHARACTERS = {**markdown.SYMBOLS, **_LIGATURES, **dict.fromkeys(_HYPHEN_MARKS, SOFT_HYPHEN)}
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|cmbx|-medi$")
_MONOSPACE = re.compile(rb"(?i)courier|consol|menlo|mono(?!type)|cmtt|nimbusmon|sftt")
_SLANT = 0.15  # of a quarter turn
_THIN = 2.5
_MAX_PATHS = 20_000  # more than that is a drawing or a map
_MAX_FORM_DEPTH = 8
_LEAST_PICTURE = 16


def turned(box: Box, quarter: int) -> Box:
    """A box in PDF space (left, bottom, right, top), as seen by text that is turned clockwise so many quarters."""
    left, bottom, right, top = box
    if quarter == 0:
        return left, -top, right, -bottom
    if quarter == 1:
        return -top, -right, -bottom, -left
    return (-right, bottom, -left, top) if quarter == 2 else (bottom, left, top, right)


def words(text_page: Any) -> tuple[dict[int, list[Word]], str]:
    """The words by the direction in which they run; and text set at a slant, such as a watermark."""
    slanted: list[str] = []
    found: dict[int, list[Word]] = {}
    rectangle, matrix, name = pdfium.FS_RECTF(), pdfium.FS_MATRIX(), ctypes.create_string_buffer(256)
    x, y = ctypes.c_double(), ctypes.c_double()
    get_code, get_box = pdfium.FPDFText_GetUnicode, pdfium.FPDFText_GetLooseCharBox
    fonts: dict[bytes, tuple[bool, bool]] = {}
    word: Word | None = None
    quarter, parted, last_height, last_bottom = 0, True, 0.0, 0.0
    for index in range(pdfium.FPDFText_CountChars(text_page)):
        code = get_code(text_page, index)
        char = chr(code) if 0 < code < 0x110000 else "\ufffd"
        if char.isspace():
            # PDFium guesses at spaces, wrongly in widely set text; the gap decides instead.
            if word and not pdfium.FPDFText_IsGenerated(text_page, index):
                word.spaced = parted = True
            slanted.append(" ")
            continue
        if not get_box(text_page, index, rectangle):
            continue
        box = (rectangle.left, rectangle.bottom, rectangle.right, rectangle.top)
        left, top, right, bottom = turned(box, quarter)
        if word and not parted:
            same_line = abs(bottom - last_bottom) + abs(bottom - top - last_height) < 0.25 * word.size
            if same_line and word.left - 0.1 <= left < word.right + 0.12 * word.size:
                word.text += char
                word.right = max(word.right, right)
                continue
            if same_line and abs(word.left - right) < 0.2 * word.size and RIGHT_TO_LEFT.match(char):
                word.text += char
                word.left = left
                continue
        pdfium.FPDFText_GetMatrix(text_page, index, matrix)
        pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
        turns = math.atan2(-matrix.b, matrix.a) / (math.pi / 2)
        if abs(turns - round(turns)) > _SLANT:
            slanted.append(char)
            word = None
            continue
        quarter = round(turns) % 4
        left, top, right, bottom = turned(box, quarter)
        last_height, last_bottom = bottom - top, bottom
        size = abs(pdfium.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.c, matrix.d)
        if not 0.3 * last_height <= size <= 4 * last_height:  # a Type 3 font has a scale of its own
            size = last_height or size
        size = max(size, 1.0)
        baseline = turned((x.value, y.value, x.value, y.value), quarter)[1]
        if word and size <= 1 < word.size and word.top < bottom < word.bottom + word.size / 2:
            # PDFium knows only the ink of a character that has replacement text, as InDesign's full stops do.
            size, baseline = word.size, word.bottom - 0.2 * word.size
        word = Word(char, (left, baseline - 0.8 * size, right, baseline + 0.2 * size), size, index)
        name.value = b""
        pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
        if name.value not in fonts:
            fonts[name.value] = (bool(_BOLD.search(name.value)), bool(_MONOSPACE.search(name.value)))
        word.bold, word.mono = fonts[name.value]
        found.setdefault(quarter, []).append(word)
        parted = False
    for word in (word for group in found.values() for word in group if not word.text.isascii() or "\2" in word.text):
        word.text = _spelled(word.text)
    kept = {direction: group for direction in found if (group := without_leaders(without_tracking(found[direction])))}
    return kept, markdown.one_line(_spelled("".join(slanted)))


def _spelled(text: str) -> str:
    return text.translate(_CHARACTERS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class Graphics:
    def __init__(self, page: Any) -> None:
        self.strokes: list[Box] = []  # each has no width or no height
        self.pictures: list[Box] = []
        self.paths = 0
        objects = (pdfium.FPDFPage_GetObject(page, at) for at in range(pdfium.FPDFPage_CountObjects(page)))
        self._collect(objects, (1, 0, 0, 1, 0, 0), 0)

    def _collect(self, objects: Iterator[Any], outer: Matrix, depth: int) -> None:
        for item in objects:
            kind = pdfium.FPDFPageObj_GetType(item)
            if kind == pdfium.FPDF_PAGEOBJ_PATH:
                self.paths += 1
                if self.paths < _MAX_PATHS:
                    self._path(item, _placed(item, outer))
            elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                box = _bounds([_apply(_placed(item, outer), corner, corner) for corner in (0, 1)])
                if box[2] - box[0] > _LEAST_PICTURE and box[3] - box[1] > _LEAST_PICTURE:
                    self.pictures.append(box)
            elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth < _MAX_FORM_DEPTH:
                inner = [pdfium.FPDFFormObj_GetObject(item, at) for at in range(pdfium.FPDFFormObj_CountObjects(item))]
                self._collect(iter(inner), _placed(item, outer), depth + 1)

    def _path(self, path: Any, matrix: Matrix) -> None:
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(path, filled, stroked)
        x, y = ctypes.c_float(), ctypes.c_float()
        outlines: list[list[tuple[float, float]]] = []
        for at in range(pdfium.FPDFPath_CountSegments(path)):
            segment = pdfium.FPDFPath_GetPathSegment(path, at)
            kind = pdfium.FPDFPathSegment_GetType(segment)
            if kind == pdfium.FPDF_SEGMENT_BEZIERTO:
                return
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            if kind == pdfium.FPDF_SEGMENT_MOVETO or not outlines:
                outlines.append([])
            outlines[-1].append(_apply(matrix, x.value, y.value))
        for points in outlines:
            if stroked.value:
                pieces = [_bounds(list(pair)) for pair in zip(points, points[1:])]
            else:  # a thin filled rectangle is a line too
                pieces = [_bounds(points)] if filled.value else []
            for left, bottom, right, top in pieces:
                if top - bottom <= _THIN < right - left:
                    self.strokes.append((left, (top + bottom) / 2, right, (top + bottom) / 2))
                elif right - left <= _THIN < top - bottom:
                    self.strokes.append(((left + right) / 2, bottom, (left + right) / 2, top))


def _placed(item: Any, outer: Matrix) -> Matrix:
    own = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(item, own)
    linear = (*outer[:4], 0, 0)
    return (*_apply(linear, own.a, own.b), *_apply(linear, own.c, own.d), *_apply(outer, own.e, own.f))


def _apply(matrix: Matrix, x: float, y: float) -> tuple[float, float]:
    return matrix[0] * x + matrix[2] * y + matrix[4], matrix[1] * x + matrix[3] * y + matrix[5]


def _bounds(points: list[tuple[float, float]]) -> Box:
    xs, ys = zip(*points)
    return min(xs), min(ys), max(xs), max(ys)

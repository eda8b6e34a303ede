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
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|-medi$|^(?:.{6}\+)?(?:cm|sf|ec)(?:bx|b\d|ssbx|sx)|[-,]bd(?:cn|it)?$")
_ITALIC = re.compile(rb"(?i)ital|oblique|[-,](?:bold|bd)?it$|^(?:.{6}\+)?(?:cm|sf|ec)(?:ti|sl|bxti|bi)\d")
_MONOSPACE = re.compile(rb"(?i)courier|consol|menlo|mono(?!type)|cmtt|nimbusmon|sftt")
_SLANT = 0.15  # of a quarter turn
_DOTS = ".·…"
_THIN = 3.2
_WHITE = 0xFFFFFF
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
    get_code, get_box = _unchecked(pdfium.FPDFText_GetUnicode), _unchecked(pdfium.FPDFText_GetLooseCharBox)
    box_pointer = ctypes.byref(rectangle)
    fonts: dict[bytes, tuple[bool, ...]] = {}
    word: Word | None = None
    lean = 0.0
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
        if not get_box(text_page, index, box_pointer):
            continue
        box = (rectangle.left, rectangle.bottom, rectangle.right, rectangle.top)
        if quarter or lean:
            left, top, right, bottom = _upright(turned(box, quarter), lean)
        else:  # nearly every character, spared two calls
            left, top, right, bottom = box[0], -box[3], box[2], -box[1]
        if word and (char in _DOTS or word.text[-1] in _DOTS):  # a row of dots is a word of its own
            ahead = "".join(chr(min(get_code(text_page, index + step), 0xFFFF)) for step in range(3))
            starts_row = word.text[-1] not in _DOTS and not ahead.strip(_DOTS)
            parted |= starts_row or (char not in _DOTS and len(word.text) > 3 and not word.text.strip(_DOTS))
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
        lean = (matrix.a * matrix.c + matrix.b * matrix.d) / (abs(matrix.a * matrix.d - matrix.b * matrix.c) or 1)
        left, top, right, bottom = _upright(turned(box, quarter), lean)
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
            fonts[name.value] = tuple(bool(kind.search(name.value)) for kind in (_BOLD, _ITALIC, _MONOSPACE))
        word.bold, word.italic, word.mono = fonts[name.value]
        word.italic |= lean > 0.1
        found.setdefault(quarter, []).append(word)
        parted = False
    for word in (word for group in found.values() for word in group if not word.text.isascii() or "\2" in word.text):
        word.text = _spelled(word.text)
    kept = {direction: group for direction in found if (group := without_leaders(without_tracking(found[direction])))}
    return kept, markdown.one_line(_spelled("".join(slanted)))


def _unchecked(function: Any) -> Any:
    """A copy that takes only ints and pointers. Checking its arguments costs more than the call does."""
    copy = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    copy.restype = function.restype
    return copy


def _upright(box: Box, lean: float) -> Box:
    """A font without italics is sheared instead, which widens each letter's box until it hides the space after it."""
    if not 0.05 < lean < 0.6:
        return box
    left, top, right, bottom = box
    shear = min(lean * (bottom - top), 0.8 * (right - left))
    return left + 0.2 * shear, top, right - 0.8 * shear, bottom


def _spelled(text: str) -> str:
    return text.translate(_CHARACTERS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class Graphics:
    def __init__(self, page: Any) -> None:
        self.strokes: list[Box] = []  # each has no width or no height
        self.shades: list[tuple[int, Box]] = []  # filled rectangles, with their colours
        self.curves: list[Box] = []  # and slanted lines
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
                self._add_if_thin(box)  # some programs draw their rules as pictures
            elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth < _MAX_FORM_DEPTH:
                inner = [pdfium.FPDFFormObj_GetObject(item, at) for at in range(pdfium.FPDFFormObj_CountObjects(item))]
                self._collect(iter(inner), _placed(item, outer), depth + 1)

    def _path(self, path: Any, matrix: Matrix) -> None:
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(path, filled, stroked)
        for points, is_curved in _outlines(path, matrix):
            box = _bounds(points)
            if self._add_if_thin(box):
                continue
            edges = [_bounds(list(pair)) for pair in zip(points, points[1:])]
            slanted = [edge for edge in edges if min(edge[2] - edge[0], edge[3] - edge[1]) > 1]
            if slanted and (not is_curved or len(slanted) > len(edges) / 2):  # more than rounded corners
                self.curves.append(box)
                continue
            for edge in edges if stroked.value else ():
                self._add_if_thin(edge)
            if filled.value and (colour := _fill_colour(path)) != _WHITE:
                self.shades.append((colour, box))

    def _add_if_thin(self, box: Box) -> bool:
        left, bottom, right, top = box
        if top - bottom <= _THIN < right - left:
            self.strokes.append((left, (top + bottom) / 2, right, (top + bottom) / 2))
        elif right - left <= _THIN < top - bottom:
            self.strokes.append(((left + right) / 2, bottom, (left + right) / 2, top))
        return min(right - left, top - bottom) <= _THIN


def _outlines(path: Any, matrix: Matrix) -> Iterator[tuple[list[tuple[float, float]], bool]]:
    """The points of each part of a path, and whether it has a curve."""
    x, y = ctypes.c_float(), ctypes.c_float()
    points: list[tuple[float, float]] = []
    is_curved = False
    for at in range(pdfium.FPDFPath_CountSegments(path)):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        if kind == pdfium.FPDF_SEGMENT_MOVETO and points:
            yield points, is_curved
            points, is_curved = [], False
        is_curved |= kind == pdfium.FPDF_SEGMENT_BEZIERTO
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(_apply(matrix, x.value, y.value))
    if points:
        yield points, is_curved


def _fill_colour(path: Any) -> int:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    pdfium.FPDFPageObj_GetFillColor(path, red, green, blue, alpha)
    return red.value << 16 | green.value << 8 | blue.value if alpha.value else _WHITE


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

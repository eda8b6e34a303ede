"""Reads the cells of a sheet, one row at a time, as the text that Excel shows."""

import re
from functools import cache
from xml.etree.ElementTree import Element

from sprag.documents.ooxml import number_formats
from sprag.documents.ooxml.package import LOCAL, NOTHING, Package, find, integer, is_true, localize
from sprag.documents.sheets import Rows, column_name

_REFERENCE = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.])(\$?)([A-Z]{1,3})(\$?)(\d+)(?![\w(!])""")
_KEPT = ("mergeCell", "hyperlink", "col", "headerFooter")


@cache
def column_number(letters: str) -> int:
    """From 1."""
    number = 0
    for letter in letters.upper().replace("$", ""):
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def position(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    return integer(reference[len(letters) :]), column_number(letters)


def rich_text(element: Element) -> str:
    """A string's runs without their phonetic readings."""
    pieces = []
    for child in element:
        if LOCAL[child.tag] == "t":
            pieces.append(child.text or "")
        elif LOCAL[child.tag] == "r":
            pieces.append(rich_text(child))
    return _unescaped("".join(pieces))


def _unescaped(text: str) -> str:
    return re.sub("_x([0-9A-Fa-f]{4})_", lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


class Workbook:
    """What the sheets share: strings, formats and the calendar."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.part = package.main_part()
        self.root = package.xml(self.part)
        self.from_1904 = is_true(find(self.root, "workbookPr").get("date1904"))
        # XlsxWriter, which pandas uses, stores 0 for every formula and asks Excel to work them out on opening.
        self.is_uncalculated = is_true(find(self.root, "calcPr").get("fullCalcOnLoad"))
        self.strings = []
        for part in package.related(self.part, "sharedStrings"):
            for element in package.stream(part):
                if LOCAL[element.tag] == "si":
                    self.strings.append(rich_text(element).strip())
                    element.clear()
        styles = package.related_xml(self.part, "styles")
        codes = {integer(entry.get("numFmtId")): entry.get("formatCode", "") for entry in find(styles, "numFmts")}
        codes = {**number_formats.BUILT_IN, **codes}
        strikes = [find(font, "strike") for font in find(styles, "fonts")]
        struck = {at for at, mark in enumerate(strikes) if mark is not NOTHING and is_true(mark.get("val", "1"))}
        formats = list(enumerate(find(styles, "cellXfs")))
        self.codes = {str(at): codes.get(integer(entry.get("numFmtId")), "") for at, entry in formats}
        self.struck = {str(at) for at, entry in formats if integer(entry.get("fontId")) in struck}


class Sheet:
    def __init__(self, workbook: Workbook, part: str) -> None:
        self._workbook = workbook
        self._shared_formulas: dict[str, tuple[str, int, int]] = {}
        self.rows: Rows = {}
        self.hidden_rows: list[int] = []
        self.uncached_formulas = 0
        self.extras: dict[str, list[Element]] = {tag: [] for tag in _KEPT}
        number = 0
        for element in workbook.package.stream(part):
            tag = LOCAL[element.tag]
            if tag == "row":
                number = integer(element.get("r"), number + 1)
                if cells := self._row(element, number):
                    self.rows.setdefault(number, {}).update(cells)
                    if is_true(element.get("hidden")):
                        self.hidden_rows.append(number)
                element.clear()
            elif tag in self.extras:
                self.extras[tag].append(localize(element))

    def _row(self, row: Element, number: int) -> dict[int, str]:
        cells = {}
        column = 0
        for cell in row:
            reference = cell.get("r")
            column = column_number(reference.rstrip("0123456789")) if reference else column + 1
            if len(cell) and (text := self._text(cell, number, column)):
                cells[column] = f"~~{text}~~" if cell.get("s") in self._workbook.struck else text
        return cells

    def _text(self, cell: Element, row: int, column: int) -> str:
        stored = formula = None
        for child in cell:
            tag = LOCAL[child.tag]
            if tag == "v":
                stored = child.text or ""
            elif tag == "is":
                return rich_text(child).strip()
            elif tag == "f":
                formula = child
                if child.text and child.get("t") == "shared":
                    self._shared_formulas[child.get("si", "")] = (child.text, row, column)
        kind = cell.get("t", "n")
        if not stored or (stored == "0" and formula is not None and self._workbook.is_uncalculated):
            if formula is None or (kind == "str" and stored == ""):  # a formula may well give ""
                return ""
            self.uncached_formulas += 1
            return "=" + (formula.text or self._shared_formula(formula.get("si", ""), row, column)).removeprefix("=")
        if kind == "s":
            return self._workbook.strings[int(stored)]
        if kind == "n":
            code = self._workbook.codes.get(cell.get("s", "0"), "")
            return number_formats.apply(stored, code, self._workbook.from_1904)
        if kind == "b":
            return "TRUE" if is_true(stored) else "FALSE"
        if kind == "d":
            return re.sub(r"T00:00(:00(\.0+)?)?Z?$", "", stored).replace("T", " ").strip()
        return _unescaped(stored).strip()

    def _shared_formula(self, index: str, row: int, column: int) -> str:
        """A formula that was filled down or across is stored once, for its first cell."""
        text, first_row, first_column = self._shared_formulas.get(index, ("", row, column))

        def moved(match: re.Match[str]) -> str:
            if match[2] is None:
                return match[0]
            letters = match[2] if match[1] else column_name(column_number(match[2]) + column - first_column)
            return f"{match[1]}{letters}{match[3]}{match[4] if match[3] else int(match[4]) + row - first_row}"

        return _REFERENCE.sub(moved, text)

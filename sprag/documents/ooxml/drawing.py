"""DrawingML, which all three formats use: text in shapes, tables, charts, SmartArt and pictures."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from xml.etree.ElementTree import Element

from sprag.documents import markdown, tables
from sprag.documents.ooxml import counting, equations
from sprag.documents.ooxml.package import NOTHING, Package, children, find, integer, is_true

_NUMBER_STYLES = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
}
_NUMBER_ENDINGS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")


class Drawings:
    """Reads the drawings of one part."""

    def __init__(self, package: Package, part: str, omitted: Counter[str]) -> None:
        self.package = package
        self.part = part
        self.omitted = omitted

    def text(self, body: Element, inherited: Sequence[Element] = ()) -> list[str]:
        """A text body's paragraphs. `inherited` are the list styles that it falls back on, nearest first."""
        blocks: list[str] = []
        counters: dict[int, tuple[tuple[str, int], int]] = {}
        for paragraph in body.findall("p"):
            text = self._line(paragraph).rstrip()
            if not text:
                continue
            own = find(paragraph, "pPr")
            level = min(max(integer(own.get("lvl")), 0), 8)
            styles = [own, *(find(style, f"lvl{level + 1}pPr") for style in (find(body, "lstStyle"), *inherited))]
            bullet = next((child for style in styles for child in style if child.tag in _BULLETS), NOTHING)
            numbered = bullet.tag == "buAutoNum"
            counters = {at: count for at, count in counters.items() if at < level + numbered}
            if numbered:
                kind = (bullet.get("type", ""), integer(bullet.get("startAt"), 1))
                number = counters[level][1] + 1 if level in counters and counters[level][0] == kind else kind[1]
                counters[level] = (kind, number)
                blocks.append(markdown.item(level, _number_label(number, kind[0]), text))
            elif bullet.tag in ("buChar", "buBlip"):
                blocks.append(markdown.item(level, "-", text))
            else:  # lines of one shape stay together, and code keeps its indentation
                indent = text[: len(text) - len(text.lstrip(" \t"))]
                blocks.append(markdown.Item("   " * level + indent + markdown.paragraph(text)))
        return blocks

    def _line(self, paragraph: Element) -> str:
        runs: list[tuple[str, str, str]] = []
        for child in children(paragraph):
            if child.tag == "br":
                runs.append(("\n", "", ""))
            elif child.tag in ("r", "fld"):
                style = find(child, "rPr")
                shift = integer(style.get("baseline", "").rstrip("%"))
                marks = "^" if shift > 0 else "_" if shift < 0 else ""
                marks += "s" if style.get("strike", "noStrike") != "noStrike" else ""
                runs.append((child.findtext("t") or "", marks, self.address(find(style, "hlinkClick"))))
            else:
                runs.extend((equations.render(equation), "", "") for equation in child.iter("oMath"))
        return "".join(
            markdown.link(markdown.inline((text, marks) for text, marks, _ in linked), address)
            for address, linked in groupby(runs, key=lambda run: run[2])
        )

    def address(self, link: Element) -> str:
        kind, target = self.package.relations(self.part).get(link.get("r:id", ""), ("", ""))
        return target if kind == "hyperlink" else ""

    def picture(self, properties: Element) -> str:
        self.omitted["pictures"] += 1
        return markdown.picture(properties.get("descr") or properties.get("title") or "")

    def graphic(self, data: Element) -> list[str]:
        """The content of a `graphicData`: a table, a chart, SmartArt or an embedded file."""
        if (table := data.find("tbl")) is not None:
            return [self._table(table)]
        if (chart := data.find("chart")) is not None:
            from sprag.documents.ooxml import charts

            if self.package.has(part := self.package.target(self.part, chart.get("r:id"))):
                return charts.render(self.package.xml(part))
        if self.package.has(part := self.package.target(self.part, find(data, "relIds").get("r:dm"))):
            return [markdown.join(self._smart_art(self.package.xml(part)))]
        return [self.embedded(next((found.get("progId", "") for found in data.iter("oleObj")), ""))]

    def embedded(self, program: str) -> str:
        self.omitted["embedded_objects"] += 1
        return f"[embedded object: {program}]" if program else "[embedded object]"

    def _table(self, table: Element) -> str:
        cells = []
        for row, row_element in enumerate(table.findall("tr")):
            for column, cell in enumerate(row_element.findall("tc")):
                text = "\n".join(self.text(find(cell, "txBody")))
                if text or not (is_true(cell.get("hMerge")) or is_true(cell.get("vMerge"))):
                    spans = (min(integer(cell.get(name), 1), 1000) for name in ("rowSpan", "gridSpan"))
                    cells.append(tables.Cell(row, column, text, *spans))
        return tables.from_cells(cells)

    def _smart_art(self, model: Element) -> list[str]:
        texts = {
            point.get("modelId", ""): markdown.one_line(" ".join(map(self._line, find(point, "t").findall("p"))))
            for point in find(model, "ptLst")
        }
        below: dict[str, list[str]] = {}
        links = [link for link in find(model, "cxnLst") if link.get("type", "parOf") == "parOf"]
        for link in sorted(links, key=lambda link: integer(link.get("srcOrd"))):
            below.setdefault(link.get("srcId", ""), []).append(link.get("destId", ""))
        has_parent = {link.get("destId") for link in links}
        pending = [(point, 0) for point in sorted(texts, key=has_parent.__contains__)][::-1]
        items: list[str] = []
        while pending:
            point, depth = pending.pop()
            if point in texts:
                if text := texts.pop(point):
                    items.append(markdown.item(depth, "-", text))
                pending.extend((child, depth + bool(text)) for child in reversed(below.get(point, ())))
        return [markdown.Item("SmartArt:"), *items] if items else []


def _number_label(number: int, kind: str) -> str:
    style = next((style for prefix, style in _NUMBER_STYLES.items() if kind.startswith(prefix)), "decimal")
    shape = next((shape for ending, shape in _NUMBER_ENDINGS.items() if kind.endswith(ending)), "{}.")
    return shape.format(counting.spell(number, style))

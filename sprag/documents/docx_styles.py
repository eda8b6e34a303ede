"""Word's styles and list numbers. A list's numbers are not in the text: they are counted here."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from sprag.documents.ooxml import counting
from sprag.documents.ooxml.package import NOTHING, find, integer, is_true, value
from sprag.typed import NamedTuple

_LEVELS = 9


class ListPlace(NamedTuple):
    depth: int
    label: str


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in root.findall("style")}
        self._chains: dict[str, list[Element]] = {}
        defaults = (key for key, style in self._styles.items() if is_true(style.get("default")))
        self.default = next((key for key in defaults if self._styles[key].get("type") == "paragraph"), "")

    def chain(self, style_id: str) -> list[Element]:
        """A style and those that it is based on, nearest first."""
        if style_id not in self._chains:
            found = self._chains[style_id] = []
            style = self._styles.get(style_id)
            while style is not None and style not in found:
                found.append(style)
                style = self._styles.get(value(style, "basedOn"))
        return self._chains[style_id]

    def name(self, style_id: str) -> str:
        return (value(self._styles.get(style_id, NOTHING), "name") or style_id).lower()

    def setting(self, properties: Element, style_id: str, *tags: str) -> str:
        """A paragraph's own setting, or else its style's."""
        sources = (properties, *(find(style, "pPr") for style in self.chain(style_id)))
        return next((found for source in sources if (found := value(source, *tags))), "")

    def heading_level(self, properties: Element, style_id: str) -> int:
        """Zero for body text."""
        if match := re.fullmatch(r"(?:heading|제목) ?([1-9])|title", self.name(style_id)):
            return int(match[1] or 1)
        level = integer(self.setting(properties, style_id, "outlineLvl"), _LEVELS)
        return level + 1 if 0 <= level < _LEVELS else 0


class Numbering:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {entry.get("numId", ""): entry for entry in root.findall("num")}
        self._definitions = {entry.get("abstractNumId", ""): entry for entry in root.findall("abstractNum")}
        self._counts: dict[Element, dict[int, int]] = {}  # lists that share a definition count on together
        self._started: set[tuple[str, int]] = set()

    def next(self, properties: Element, style_id: str) -> ListPlace | None:
        """Count a paragraph. None if it is in no list."""
        list_id = self._styles.setting(properties, style_id, "numPr", "numId")
        if list_id not in self._lists or list_id == "0":
            return None
        definition = self._definition(list_id)
        by_style = (level.get("ilvl") for level in definition.findall("lvl") if value(level, "pStyle") == style_id)
        named = self._styles.setting(properties, style_id, "numPr", "ilvl") or (style_id and next(by_style, ""))
        depth = min(max(integer(named), 0), _LEVELS - 1)
        levels = [self._level(list_id, definition, at) for at in range(_LEVELS)]
        counts = self._counts.setdefault(definition, {})
        for at in range(depth + 1):
            restart = value(self._override(list_id, at), "startOverride")
            if at not in counts or (restart and at == depth and (list_id, at) not in self._started):
                counts[at] = integer(restart or value(levels[at], "start"), 1)
            elif at == depth:
                counts[at] += 1
        self._started.add((list_id, depth))
        for at in range(depth + 1, _LEVELS):
            if depth < integer(value(levels[at], "lvlRestart"), at):
                counts.pop(at, None)
        if levels[depth] is NOTHING or _style(levels[depth]) == "bullet":
            return ListPlace(depth, "-")

        def number(match: re.Match[str]) -> str:
            at = int(match[1]) - 1
            legal = levels[depth].find("isLgl") is not None
            return counting.spell(counts.get(at, 1), "decimal" if legal else _style(levels[at]))

        label = re.sub(r"%([1-9])", number, value(levels[depth], "lvlText")).strip()
        return ListPlace(depth, label) if label else None

    def _definition(self, list_id: str) -> Element:
        definition = self._definitions.get(value(self._lists[list_id], "abstractNumId"), NOTHING)
        linked = value(definition, "numStyleLink")
        owners = (other for other in self._definitions.values() if value(other, "styleLink") == linked)
        return next(owners, definition) if linked else definition

    def _override(self, list_id: str, depth: int) -> Element:
        return _at_depth(self._lists[list_id].findall("lvlOverride"), depth)

    def _level(self, list_id: str, definition: Element, depth: int) -> Element:
        replaced = self._override(list_id, depth).find("lvl")
        return _at_depth(definition.findall("lvl"), depth) if replaced is None else replaced


def _at_depth(elements: list[Element], depth: int) -> Element:
    return next((element for element in elements if element.get("ilvl") == str(depth)), NOTHING)


def _style(level: Element) -> str:
    return next((found.get("val", "") for found in level.iter("numFmt") if found.get("val") != "custom"), "decimal")

"""The text of one Word paragraph: runs, links, fields, tracked changes and what is anchored in it."""

import re
from xml.etree.ElementTree import Element

from sprag.documents import markdown
from sprag.documents.docx_styles import Styles
from sprag.documents.ooxml import equations
from sprag.documents.ooxml.drawing import Drawings
from sprag.documents.ooxml.package import NOTHING, alternative, children, find, integer, is_true, value

TRACKED = {"ins": "+", "moveTo": "+", "del": "-", "moveFrom": "-"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SKIPPED = ("pPr", "rPr", "sdtPr", "sdtEndPr", "rt", "delInstrText")
_MONOSPACE = re.compile(r"(?i)courier|consolas|menlo|monaco|\bmono\b|lucida console|d2coding|source code|cascadia")


class Notes:
    """The footnotes, endnotes and comments that the text has referred to so far."""

    def __init__(self) -> None:
        self.labels: dict[tuple[str, str], str] = {}
        self._counts: dict[str, int] = {}
        self.open_comments: set[str] = set()
        self.commented: dict[str, str] = {}

    def label(self, kind: str, note_id: str) -> str:
        if (kind, note_id) not in self.labels:
            self._counts[kind] = self._counts.get(kind, 0) + 1
            self.labels[kind, note_id] = f"[^{'' if kind == 'footnote' else kind[0]}{self._counts[kind]}]"
        return self.labels[kind, note_id]


class Paragraph:
    def __init__(self, element: Element, drawings: Drawings, styles: Styles, notes: Notes, tracked: str) -> None:
        self._drawings = drawings
        self._styles = styles
        self._notes = notes
        self._runs: list[tuple[str, str]] = []
        self._fields: list[tuple[int, list[str]]] = []  # where each open field starts, and its instruction
        self._comment_marks = ""
        self.anchored: list[Element] = []
        self.monospace = True
        self._walk(element, tracked)

    def text(self, without: str = "") -> str:
        """`without` names the marks to leave out."""
        dropped = dict.fromkeys(map(ord, without))
        return markdown.inline((text, marks.translate(dropped)) for text, marks in self._runs) + self._comment_marks

    def _walk(self, parent: Element, tracked: str) -> None:
        for child in children(parent):
            tag, start = child.tag, len(self._runs)
            if tag == "r":
                self._run(child, tracked)
            elif tag == "oMath":
                self._runs.append((equations.render(child), tracked))
                self.monospace = False
            elif tag == "commentRangeStart":
                self._notes.open_comments.add(child.get("id", ""))
            elif tag == "commentRangeEnd":
                self._notes.open_comments.discard(child.get("id", ""))
            elif tag not in _SKIPPED:
                self._walk(child, TRACKED.get(tag, tracked))
                if tag == "hyperlink" and (address := self._drawings.address(child)):
                    self._link(start, address + (f"#{child.get('anchor')}" if child.get("anchor") else ""))
                elif tag == "fldSimple":
                    self._end_field(start, child.get("instr", ""))

    def _run(self, run: Element, tracked: str) -> None:
        own = find(run, "rPr")
        sources = [own, *(find(style, "rPr") for style in self._styles.chain(value(own, "rStyle")))]
        settings = {setting.tag: setting for source in reversed(sources) for setting in source}

        def is_on(tag: str) -> bool:
            return tag in settings and is_true(settings[tag].get("val", "1"))

        marks = {"superscript": "^", "subscript": "_"}.get(settings.get("vertAlign", NOTHING).get("val", ""), "")
        marks += "i" * is_on("i") + "b" * is_on("b") + "s" * (is_on("strike") or is_on("dstrike")) + tracked
        start = len(self._runs)
        self._run_content(run, marks, tracked)
        text = "".join(run[0] for run in self._runs[start:])
        if text.strip():
            self.monospace &= _MONOSPACE.search(settings.get("rFonts", NOTHING).get("ascii", "")) is not None
        if is_on("vanish"):
            self._runs[start:] = [(text, "h" + tracked)]
        for comment_id in self._notes.open_comments:
            self._notes.commented[comment_id] = self._notes.commented.get(comment_id, "")[:200] + text

    def _run_content(self, run: Element, marks: str, tracked: str) -> None:
        for child in run:
            tag = child.tag
            if tag in ("t", "delText"):
                self._runs.append(((child.text or "").replace("\n", " "), marks))
            elif tag in _CHARACTERS:
                self._runs.append((_CHARACTERS[tag], marks))
            elif tag == "sym" and re.fullmatch("[0-9A-Fa-f]{4}", child.get("char", "")):
                self._runs.append((chr(int(child.get("char", ""), 16)), marks))
            elif tag in ("footnoteReference", "endnoteReference"):
                self._runs.append((self._notes.label(tag.removesuffix("Reference"), child.get("id", "")), tracked))
            elif tag == "commentReference":
                self._notes.open_comments.discard(child.get("id", ""))
                self._comment_marks += self._notes.label("comment", child.get("id", ""))
            elif tag == "fldChar":
                self._field_mark(child)
            elif tag == "instrText" and self._fields:
                self._fields[-1][1].append(child.text or "")
            elif tag in ("drawing", "pict", "object"):
                self.anchored.append(child)
            elif tag == "AlternateContent":
                self._run_content(alternative(child), marks, tracked)
                self._runs.extend((symbol.text or "", marks) for symbol in find(child, "Fallback").findall("t"))
            elif tag == "ruby":
                self._walk(find(child, "rubyBase"), tracked)

    def _field_mark(self, mark: Element) -> None:
        if mark.get("fldCharType") == "begin":
            self._fields.append((len(self._runs), []))
            self._runs.append((_form_value(find(mark, "ffData")), ""))
        elif mark.get("fldCharType") == "end" and self._fields:
            start, instruction = self._fields.pop()
            self._end_field(start, "".join(instruction))

    def _end_field(self, start: int, instruction: str) -> None:
        if match := re.match(r'\s*HYPERLINK\s+"?([^"\\\s][^"]*)', instruction):
            self._link(start, match[1].strip())

    def _link(self, start: int, address: str) -> None:
        self._runs[start:] = [(markdown.link(markdown.inline(self._runs[start:]), address), "")]


def _form_value(field: Element) -> str:
    """Check boxes and drop-down lists of the older kind keep their value outside the text."""
    if (box := field.find("checkBox")) is not None:
        checked = box.find("checked")
        return "☒" if is_true(value(box, "default") if checked is None else checked.get("val", "1")) else "☐"
    entries = find(field, "ddList").findall("listEntry")
    chosen = integer(value(field, "ddList", "result") or value(field, "ddList", "default"))
    return entries[chosen].get("val", "") if 0 <= chosen < len(entries) else ""

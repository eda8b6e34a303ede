"""PowerPoint decks."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sprag.documents import markdown, reading_order
from sprag.documents.ooxml.drawing import Drawings
from sprag.documents.ooxml.package import NOTHING, Package, children, find, integer
from sprag.documents.result import Document

_SHAPES = ("sp", "pic", "graphicFrame", "grpSp", "cxnSp")
_TITLES = ("title", "ctrTitle")
_MARGINS = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_NOTES_MARGINS = {"hdr": "Notes header", "ftr": "Notes footer"}
_LABEL_CHARS = 40


def read(path: str) -> Document:
    document = Document("slides")
    with Package(path) as package:
        main = package.main_part()
        presentation = package.xml(main)
        deck = _Deck(package, main, document)
        sections = {find(found, "sldIdLst", "sldId").get("id"): found for found in presentation.iter("section")}
        for number, entry in enumerate(find(presentation, "sldIdLst").findall("sldId"), 1):
            if len(sections) > 1 and entry.get("id") in sections:
                document.add(markdown.heading(1, sections[entry.get("id")].get("name") or "Section"))
            document.add(*_Slide(deck, package.target(main, entry.get("r:id"))).blocks(number))
            document.count = number
    if not deck.has_text:
        document.blocks.clear()
    return document


class _Deck:
    def __init__(self, package: Package, main: str, document: Document) -> None:
        self.package = package
        self.omitted = document.omitted
        self.footers: set[str] = set()
        self.has_text = False
        self.authors = {
            author.get("id"): author.get("name", "")
            for kind in ("commentAuthors", "authors")
            for author in package.related_xml(main, kind)
        }
        self._templates: dict[str, Element] = {"": NOTHING}

    def template(self, part: str, kind: str) -> tuple[str, Element]:
        name = next(iter(self.package.related(part, kind)), "")
        if name not in self._templates:
            self._templates[name] = self.package.xml(name)
        return name, self._templates[name]


class _Slide:
    def __init__(self, deck: _Deck, part: str) -> None:
        self._deck = deck
        self._part = part
        self._root = deck.package.xml(part)
        self._drawings = Drawings(deck.package, part, deck.omitted)
        layout_part, self._layout = deck.template(part, "slideLayout")
        _, self._master = deck.template(layout_part, "slideMaster")
        self._title = ""
        self._labels: dict[str | None, str] = {}

    def blocks(self, number: int) -> list[str]:
        body = self._group(find(self._root, "cSld", "spTree"))
        body += self._template_text()
        body += [markdown.join(self._connections()), *self._notes(), markdown.join(self._comments())]
        self._deck.has_text |= bool(self._title) or any(block not in ("", markdown.PICTURE) for block in body)
        hidden = self._root.get("show") in ("0", "false")
        return [markdown.slide_heading(number, self._title, hidden=hidden), *body]

    def _template_text(self) -> Iterator[str]:
        """Fixed text that the layout or the master draws, such as "Confidential". Given once in a deck."""
        for shown_by, template in ((self._root, self._layout), (self._layout, self._master)):
            if shown_by.get("showMasterSp") in ("0", "false"):
                return
            for shape in template.iter("sp"):
                if _placeholder(shape) is NOTHING:
                    yield from self._once("Template text", shape)

    def _once(self, label: str, shape: Element) -> Iterator[str]:
        """Text that recurs, where it first stands, without the slide's number or today's date."""
        lines = ("".join(run.findtext("t") or " " for run in line if run.tag != "fld") for line in shape.iter("p"))
        text = markdown.one_line(" ".join(lines)).strip(" |/·-")
        if text and text not in self._deck.footers:
            self._deck.footers.add(text)
            yield f"{label}: {text}"

    def _group(self, group: Element) -> list[str]:
        members = (child for child in children(group) if child.tag in _SHAPES)
        shapes = [(shape, blocks) for shape in members if any(blocks := self._shape(shape))]
        boxes = [self._box(shape) for shape, _ in shapes]
        # A picture often lies behind several columns of text, and would join them into one.
        boxes = [(*box[:2], *box[:2]) if shape.tag == "pic" else box for (shape, _), box in zip(shapes, boxes)]
        ordered = [block for index in reading_order.of(boxes) for block in shapes[index][1] if block]
        return [block for at, block in enumerate(ordered) if block != markdown.PICTURE or block not in ordered[:at]]

    def _shape(self, shape: Element) -> list[str]:
        properties = find(shape[0], "cNvPr") if len(shape) else NOTHING
        if shape.tag == "grpSp":
            return self._group(shape)
        if shape.tag == "graphicFrame":
            return self._drawings.graphic(find(shape, "graphic", "graphicData"))
        if shape.tag == "pic":
            if any(media.tag in ("videoFile", "audioFile") for media in find(shape[0], "nvPr")):
                self._deck.omitted["media"] += 1
                return [f"[video or audio: {markdown.one_line(properties.get('name', ''))}]"]
            return [self._drawings.picture(properties)]
        if find(shape, "spPr", "blipFill") is not NOTHING and not any(run.text for run in shape.iter("t")):
            return [self._drawings.picture(properties)]
        kind = _placeholder(shape).get("type")
        text = markdown.join(self._drawings.text(find(shape, "txBody"), self._list_styles(shape)))
        self._labels[properties.get("id")] = markdown.one_line(text)[:_LABEL_CHARS]
        if kind in _TITLES and not self._title:
            self._title = markdown.one_line(text)
            return []
        if kind in _MARGINS:
            return [] if kind == "sldNum" else list(self._once("Footer", shape))
        return [text if "\n" in text else markdown.link(text, self._drawings.address(find(properties, "hlinkClick")))]

    def _ancestors(self, shape: Element) -> list[Element]:
        """The placeholders of the layout and the master from which a shape takes its place and its bullets."""
        own = _placeholder(shape)
        if own is NOTHING:
            return []
        in_layout = [other for other in self._layout.iter("sp") if _placeholder(other) is not NOTHING]
        found = [other for other in in_layout if _placeholder(other).get("idx", "0") == own.get("idx", "0")]
        found = found or [other for other in in_layout if _placeholder(other).get("type") == own.get("type")]
        kind = own.get("type")
        kind = "title" if kind in _TITLES else kind if kind in _MARGINS else "body"
        return found[:1] + [other for other in self._master.iter("sp") if _placeholder(other).get("type") == kind][:1]

    def _list_styles(self, shape: Element) -> list[Element]:
        styles = [find(ancestor, "txBody", "lstStyle") for ancestor in self._ancestors(shape)]
        own = _placeholder(shape)
        if own is not NOTHING and own.get("type", "obj") in ("body", "obj"):
            styles.append(find(self._master, "txStyles", "bodyStyle"))
        return styles

    def _box(self, shape: Element) -> reading_order.Box:
        for source in (shape, *self._ancestors(shape)):
            for frame in (find(source, "spPr", "xfrm"), find(source, "grpSpPr", "xfrm"), find(source, "xfrm")):
                if len(frame):
                    left, top = (integer(find(frame, "off").get(name)) for name in ("x", "y"))
                    width, height = (integer(find(frame, "ext").get(name)) for name in ("cx", "cy"))
                    return left, top, left + width, top + height
        return 0, 0, 0, 0

    def _connections(self) -> Iterator[str]:
        """The lines of a diagram, where both ends are attached to shapes with text."""
        for line in self._root.iter("cxnSp"):
            ends = find(line, "nvCxnSpPr", "cNvCxnSpPr")
            start, end = (self._labels.get(find(ends, tag).get("id", "")) for tag in ("stCxn", "endCxn"))
            if start and end:
                back, forth = (
                    find(line, "spPr", "ln", tag).get("type", "none") != "none" for tag in ("headEnd", "tailEnd")
                )
                yield markdown.Item(f"Connector: {start} {'—→←↔'[forth + 2 * back]} {end}")

    def _notes(self) -> Iterator[str]:
        for part in self._deck.package.related(self._part, "notesSlide"):
            drawings = Drawings(self._deck.package, part, self._deck.omitted)
            shapes = list(self._deck.package.xml(part).iter("sp"))
            bodies = (find(shape, "txBody") for shape in shapes if _placeholder(shape).get("type") not in _MARGINS)
            if text := markdown.join([block for body in bodies for block in drawings.text(body)]):
                yield f"Notes: {text.strip()}"
            for shape in shapes:
                if label := _NOTES_MARGINS.get(_placeholder(shape).get("type", "")):
                    yield from self._once(label, shape)

    def _comments(self) -> Iterator[str]:
        for part in self._deck.package.related(self._part, "comments"):
            for entry in self._deck.package.xml(part).iter():
                if entry.tag in ("cm", "reply"):
                    text = entry.findtext("text") or " ".join(self._drawings.text(find(entry, "txBody")))
                    text += " (resolved)" if entry.get("status") == "resolved" else ""
                    reply = entry.tag == "reply" or entry.find(".//parentCm") is not None
                    author = self._deck.authors.get(entry.get("authorId"), "")
                    yield markdown.Item(markdown.comment(author, text, reply=reply))


def _placeholder(shape: Element) -> Element:
    return find(shape[0], "nvPr", "ph") if len(shape) else NOTHING

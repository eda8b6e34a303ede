"""Figma designs: pages, frames and their text, with each instance showing what it overrides."""

from __future__ import annotations

import math
import sys
import zlib
from typing import Any

from sprag.documents import kiwi, limits, markdown, reading_order
from sprag.documents.detect import FIGMA_MAGICS
from sprag.documents.ooxml.package import Package
from sprag.documents.result import Document, Refusal

Node = dict[str, Any]
Guid = tuple[int, ...]
Overrides = dict[tuple[Guid, ...], Node]  # by the path of nested instances that leads to a node

WANTED = frozenset(
    "nodeChanges guid phase type name visible parentIndex internalOnly size transform textData characters "
    "symbolData symbolID symbolOverrides guidPath guids overrideKey overriddenSymbolID componentPropAssignments "
    "componentPropRefs componentPropNodeField defID value textValue boolValue guidValue isDeleted varValue "
    "textDataValue symbolIdValue parameterConsumptionMap entries variableData variableField propRefValue defId "
    "nodeGenerationData overrides fillPaints symbolDescription resizeToFit slotContentIdValue".split()
)
_CONTAINERS = {"FRAME": "", "SECTION": "", "SLIDE": "", "GROUP": "", "SYMBOL": "component", "INSTANCE": "instance"}
_DEFAULT_NAMES = ("", "Frame", "Group", "Auto layout", "Mask group")
_ZSTD = b"\x28\xb5\x2f\xfd"
_HEADER_BYTES = 12
_MAX_DEPTH = 120
_MAX_VISITS = 5_000_000  # instances within instances multiply


def read(path: str) -> Document:
    nodes = _nodes(path)
    try:
        return _Design(nodes).document()
    except (AttributeError, TypeError, KeyError):  # the file's schema decides each field's type
        raise kiwi.damaged("a layer is malformed") from None


def _nodes(path: str) -> list[Node]:
    with open(path, "rb") as file:
        if file.read(2) == b"PK":
            with Package(path) as package:
                canvas = package.read("canvas.fig")
        else:
            file.seek(0)
            canvas = file.read()
    if not canvas.startswith(FIGMA_MAGICS):
        raise kiwi.damaged("no signature")
    chunks, at = [], _HEADER_BYTES
    for _ in ("schema", "document"):
        start = at + 4
        at = start + int.from_bytes(canvas[at:start], "little")
        if at > len(canvas):
            raise kiwi.damaged("it ends too early")
        chunks.append(_unpacked(canvas[start:at]))
    found: list[Node] = kiwi.decode(chunks[0], chunks[1], WANTED).get("nodeChanges", [])
    return found


def _unpacked(chunk: bytes) -> bytes:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    unpacker = zstd.ZstdDecompressor() if chunk.startswith(_ZSTD) else zlib.decompressobj(wbits=-15)
    try:
        data: bytes = unpacker.decompress(chunk, limits.UNPACKED_BYTES // 2 + 1)  # each of the two chunks gets half
    except (zlib.error, zstd.ZstdError):
        raise kiwi.damaged("it does not unpack") from None
    if len(data) > limits.UNPACKED_BYTES // 2:
        raise Refusal("unpacked")
    if not unpacker.eof:
        raise kiwi.damaged("it ends too early")
    return data


def _guid(guid: Node | None) -> Guid:
    return (guid["sessionID"], guid["localID"]) if guid else ()


class _Design:
    def __init__(self, nodes: list[Node]) -> None:
        self._document = Document("pages")
        self._nodes = {_guid(node["guid"]): node for node in nodes if "guid" in node and node.get("phase") != "REMOVED"}
        self._children: dict[Guid, list[Node]] = {}
        for node in sorted(self._nodes.values(), key=lambda node: node.get("parentIndex", {}).get("position", "")):
            self._children.setdefault(_guid(node.get("parentIndex", {}).get("guid")), []).append(node)
        self._ancestors: set[Guid] = set()
        self._visits = 0
        self._has_text = self._has_frames = False

    def document(self) -> Document:
        document = self._document
        for page in (node for siblings in self._children.values() for node in siblings):
            if page.get("type") == "CANVAS" and not page.get("internalOnly"):
                document.count += 1
                document.add(markdown.heading(1, f"Page: {page.get('name', '')}"))
                blocks: list[str] = []
                loose: list[str] = []  # first, where it cannot be read as part of the frame before it
                for node, lines in self._contents(page, {}, {}, top=True):
                    if node.get("type") in _CONTAINERS:
                        self._has_frames = True  # whose names are all that a wireframe says
                        outdented = (line[2:] for line in lines[1:])
                        blocks += [markdown.heading(2, lines[0].removeprefix("- ")), "\n".join(outdented)]
                    else:
                        loose += lines
                document.add("\n".join(loose), *blocks)
        if not self._has_text and not self._has_frames:
            document.blocks.clear()
        return document

    def _contents(
        self, parent: Node, overrides: Overrides, properties: dict[Guid, Node], *, top: bool = False
    ) -> list[tuple[Node, list[str]]]:
        """The children that have something to show, each with its lines, in reading order."""
        guid = _guid(parent["guid"])
        if guid in self._ancestors:
            return []
        if len(self._ancestors) > _MAX_DEPTH:
            raise kiwi.damaged("it nests without end")
        self._ancestors.add(guid)
        found = [(node, self._lines(node, overrides, properties, top)) for node in self._children.get(guid, ())]
        self._ancestors.remove(guid)
        found = [pair for pair in found if pair[1]]
        return [found[index] for index in reading_order.of([_box(node) for node, _ in found])]

    def _lines(self, node: Node, overrides: Overrides, properties: dict[Guid, Node], top: bool) -> list[str]:
        self._visits += 1
        if self._visits > _MAX_VISITS:
            raise Refusal("unpacked")
        keys = (_guid(node["guid"]), _guid(node.get("overrideKey")))
        for key in keys:
            node = _overridden(node, overrides.get((key,), {}))
        node = {**node, **_bound(node, properties)}
        hidden = node.get("visible") is False
        if hidden and overrides:  # the parts of a component that this instance switches off
            return []
        if any(paint.get("type") == "IMAGE" for paint in node.get("fillPaints", ())):
            self._document.omitted["pictures"] += 1
        kind, name = node.get("type"), markdown.one_line(node.get("name", ""))
        if kind == "INSTANCE":
            inherited = {path[1:]: change for path, change in overrides.items() if len(path) > 1 and path[0] in keys}
            inner = self._instance(node, inherited)
        else:
            slot = self._nodes.get(_guid(node.get("slotContent")))
            contents = self._contents(slot or node, overrides, properties)
            inner = [line for _, lines in contents for line in lines]
        # Sticky notes, tables and labelled shapes keep their text in overrides of their own.
        sources = [node, *node.get("nodeGenerationData", {}).get("overrides", ())]
        texts = [text for source in sources if (text := source.get("textData", {}).get("characters", "").strip())]
        self._has_text |= bool(texts)
        own = [f"- {'(hidden) ' * hidden}" + "\n  ".join(filter(str.strip, text.splitlines())) for text in texts]
        own = [line for text in own for line in text.split("\n")]
        if kind not in _CONTAINERS:
            self._document.omitted["shapes"] += not (own or inner)
            return own + inner
        notes = ", ".join(filter(None, (_CONTAINERS[kind], "hidden" * hidden)))
        label = f"{name or 'Unnamed'} ({notes})" if notes else name or "Unnamed"
        if description := markdown.one_line(node.get("symbolDescription", "")) if kind == "SYMBOL" else "":
            inner.insert(0, f"- Description: {description}")
        if top or kind == "SYMBOL":
            return [f"- {label}" if top else f"- [{label}]", *(f"  {line}" for line in inner)]
        if not notes and name.rstrip("0123456789 ") in _DEFAULT_NAMES:
            return inner
        if not inner:  # a frame's own parts are worth naming; deeper down, those without text are icons and artwork
            return [f"- [{label}]"] if len(self._ancestors) == 2 and not node.get("resizeToFit") else []
        return [f"- [{label}] {inner[0][2:]}"] if len(inner) == 1 else [f"- [{label}]", *(f"  {x}" for x in inner)]

    def _instance(self, node: Node, inherited: Overrides) -> list[str]:
        data = node.get("symbolData", {})
        symbol = self._nodes.get(_guid(node.get("overriddenSymbolID") or data.get("symbolID")))
        if symbol is None:
            return []
        overrides: Overrides = {(): {}}  # never empty, which tells the nodes below that they are in an instance
        own = (
            (tuple(map(_guid, change.get("guidPath", {}).get("guids", ()))), change)
            for change in data.get("symbolOverrides", ())
        )
        for path, change in (*own, *inherited.items()):  # the outer instance wins
            overrides[path] = _overridden(overrides.get(path, {}), change)
        properties = {_guid(entry.get("defID")): entry for entry in node.get("componentPropAssignments", ())}
        return [line for _, lines in self._contents(symbol, overrides, properties) for line in lines]


def _overridden(node: Node, change: Node) -> Node:
    if not change:
        return node
    assignments = [*node.get("componentPropAssignments", ()), *change.get("componentPropAssignments", ())]
    identity: Node = {key: node[key] for key in ("guid", "type") if key in node}
    return {**node, **change, **identity, "componentPropAssignments": assignments}


def _bound(node: Node, properties: dict[Guid, Node]) -> Node:
    """The fields that a node takes from its instance's component properties, in the older or the newer encoding."""
    if not properties:
        return {}
    references = [
        (reference.get("componentPropNodeField"), reference.get("defID"))
        for reference in node.get("componentPropRefs", ())
        if not reference.get("isDeleted")
    ]
    for entry in node.get("parameterConsumptionMap", {}).get("entries", ()):
        reference = entry.get("variableData", {}).get("value", {}).get("propRefValue", {})
        references.append((entry.get("variableField"), reference.get("defId")))
    fields: Node = {}
    for field, definition in references:
        assignment = properties.get(_guid(definition), {})
        old, new = assignment.get("value", {}), assignment.get("varValue", {}).get("value", {})
        if field == "TEXT_DATA":
            plain = {"characters": new["textValue"]} if "textValue" in new else None
            fields["textData"] = new.get("textDataValue") or plain or old.get("textValue")
        elif field == "VISIBLE":
            fields["visible"] = new.get("boolValue", old.get("boolValue"))
        elif field == "SLOT_CONTENT_ID":
            fields["slotContent"] = new.get("slotContentIdValue", {}).get("guid")
        elif field == "OVERRIDDEN_SYMBOL_ID":
            fields["overriddenSymbolID"] = new.get("symbolIdValue", {}).get("guid") or old.get("guidValue")
    return {name: content for name, content in fields.items() if content is not None}


def _box(node: Node) -> reading_order.Box:
    transform, size = node.get("transform", {}), node.get("size", {})
    numbers = (transform.get("m02", 0), transform.get("m12", 0), size.get("x", 0), size.get("y", 0))
    left, top, width, height = (number if math.isfinite(number) else 0 for number in numbers)
    return left, top, left + width, top + height

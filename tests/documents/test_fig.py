import random
import sys

import pytest

from sprag.documents import fig as reader
from sprag.documents import kiwi, limits
from sprag.documents.result import Refusal
from tests.documents import figma
from tests.documents.builders import convert, zipped
from tests.documents.figma import MESSAGE, SCHEMA, STRUCT, fig, guid, instance, node

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def words(text):
    return {"textData": {"characters": text}}


def bound(definition, field):
    return {"componentPropRefs": [{"defID": guid(definition), "componentPropNodeField": field}]}


def assigned(definition, **value):
    return {"defID": guid(definition), "value": value}


BUTTON = [node(10, 2, "SYMBOL", "Button"), node(11, 10, "TEXT", text="Label", **bound(90, "TEXT_DATA"))]
SCREEN = [
    node(3, 1, "FRAME", "로그인"),
    node(4, 3, "TEXT", text="아래", y=90),
    node(5, 3, "TEXT", text="위\u2028둘째 줄", y=0),
    node(6, 3, "VECTOR", "Path"),
    node(7, 3, "TEXT", text="Old", visible=False),
]


@pytest.mark.parametrize(
    "data",
    [fig(*SCREEN), fig(*SCREEN, pack=zstd.compress), zipped({"canvas.fig": fig(*SCREEN)})],
    ids=["deflate", "zstd", "zip"],
)
def test_pages_frames_and_text_in_reading_order(tmp_path, data):
    summary, text = convert(tmp_path, data)
    assert text == "# Page: Home\n\n## 로그인\n\n- 위\n  둘째 줄\n- 아래\n- (hidden) Old\n"
    assert (summary["count"], summary["omitted"]) == (1, {"shapes": 1})


def shown(tmp_path, *nodes):
    text = convert(tmp_path, fig(*BUTTON, node(3, 1, "FRAME", "Screen"), *nodes))[1]
    return [line.rpartition("] ")[2] for line in text.split("\n")[4:-1]]


def test_each_instance_shows_its_own_override(tmp_path):
    assert shown(tmp_path, instance(20, 3, 10, overrides=[([11], words("Buy"))]), instance(21, 3, 10)) == [
        "Buy",
        "Label",
    ]


def test_the_outer_instance_overrides_a_nested_one_by_the_key_that_a_library_gave_it(tmp_path):
    card = [
        node(12, 2, "SYMBOL", "Card"),
        instance(13, 12, 10, overrides=[([11], words("Inner"))], overrideKey=guid(77)),
    ]
    outer = instance(20, 3, 12, overrides=[([77, 11], words("Outer"))])
    assert shown(tmp_path, *card, outer, instance(21, 3, 12)) == ["Outer", "Inner"]


def test_component_properties_set_text_hide_parts_and_swap_instances(tmp_path):
    card = [
        node(12, 2, "SYMBOL", "Card"),
        node(13, 12, "TEXT", text="Badge", **bound(91, "VISIBLE")),
        instance(14, 12, 10, **bound(92, "OVERRIDDEN_SYMBOL_ID")),
        node(15, 2, "SYMBOL", "Link"),
        node(16, 15, "TEXT", text="Swapped"),
    ]
    typed = instance(20, 3, 10, componentPropAssignments=[assigned(90, textValue={"characters": "Typed"})])
    changes = [assigned(91, boolValue=False), assigned(92, guidValue=guid(15))]
    assert shown(tmp_path, *card, typed, instance(21, 3, 12, componentPropAssignments=changes)) == ["Typed", "Swapped"]


def test_a_property_in_the_newer_encoding_and_a_sticky_note(tmp_path):
    entry = {"variableField": "TEXT_DATA", "variableData": {"value": {"propRefValue": {"defId": guid(93)}}}}
    chip = [node(12, 2, "SYMBOL"), node(13, 12, "TEXT", text="Chip", parameterConsumptionMap={"entries": [entry]})]
    value = {"defID": guid(93), "varValue": {"value": {"textDataValue": {"characters": "New"}}}}
    note = node(21, 3, "STICKY", nodeGenerationData={"overrides": [words("Idea")]})
    assert shown(tmp_path, *chip, instance(20, 3, 12, componentPropAssignments=[value]), note) == ["New", "- Idea"]


def test_numbers_survive_the_encoding():
    numbers = {"edited": 2**64 - 3, "offset": -70_000, "size": {"x": -1.5, "y": 0.0}}
    data = figma.encode(SCHEMA, "Message", {"nodeChanges": [numbers]})
    assert kiwi.decode(figma.encode_schema(SCHEMA), data, {"nodeChanges", *numbers}) == {"nodeChanges": [numbers]}


def test_a_component_that_holds_itself_ends(tmp_path):
    assert "Label" in convert(tmp_path, fig(*BUTTON, instance(12, 10, 10), instance(20, 1, 10)))[1]


def with_root(fields, data, **types):
    return figma.canvas(figma.encode_schema({**types, "Message": (MESSAGE, fields)}), data)


MALFORMED = {
    "a list is longer than the file": with_root("a:uint[]", b"\x01\xff\xff\xff\xff\x0f"),
    "a number does not end": with_root("a:uint", b"\x01" + b"\xff" * 9),
    "a field is not in the schema": with_root("a:uint", b"\x09\x00"),
    "it ends too early": with_root("a:string", b"\x01abc"),
    "it nests without end": with_root("a:Loop", b"\x01\x00", Loop=(STRUCT, "again:Loop")),
    "the schema is malformed": with_root("a:Void[]", b"\x01\x01\x00", Void=(STRUCT, "")),
    "the schema has no root": figma.canvas(b"\x00", b"\x00"),
    "a layer is malformed": with_root("nodeChanges:uint[]", b"\x01\x01\x07\x00"),
    "it does not unpack": fig(*SCREEN, pack=lambda data: b"\xff" * 20),
}


@pytest.mark.parametrize("what", MALFORMED)
def test_each_kind_of_damage_is_named(tmp_path, what):
    with pytest.raises(Refusal) as refused:
        convert(tmp_path, MALFORMED[what])
    assert refused.value.args == ("damaged", f"Figma data: {what}")


def test_frames_nested_without_end_are_refused(tmp_path):
    with pytest.raises(Refusal, match="nests without end"):
        convert(tmp_path, fig(node(3, 1, "FRAME"), *(node(n + 1, n, "FRAME") for n in range(3, 400))))


def test_instances_that_double_at_each_level_are_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_MAX_VISITS", 2000)
    levels = [(node(n, 2, "SYMBOL"), instance(n + 1, n, n + 3), instance(n + 2, n, n + 3)) for n in range(30, 150, 3)]
    with pytest.raises(Refusal, match="unpacked"):
        convert(tmp_path, fig(instance(20, 1, 30), *(one for level in levels for one in level)))


@pytest.mark.parametrize("pack", [figma.deflate, zstd.compress])
def test_a_bomb_is_not_unpacked(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    with pytest.raises(Refusal, match="unpacked"):
        convert(tmp_path, figma.canvas(figma.encode_schema(SCHEMA), bytes(200_000), pack))


def test_mutated_files_are_read_or_refused_and_nothing_else(tmp_path):
    choose = random.Random(6)
    design = figma.message(*BUTTON, *SCREEN, instance(20, 3, 10, overrides=[([11], words("Buy"))]))
    outcomes = set()
    for _ in range(600):
        chunks = [bytearray(figma.encode_schema(SCHEMA)), bytearray(design)]
        chunk = choose.choice(chunks)
        at = choose.randrange(len(chunk))
        chunk[at : at + choose.choice([0, 1, 1, 5])] = choose.choice([b"", b"\xff" * 4, choose.randbytes(1), b"\x02"])
        (tmp_path / "a.fig").write_bytes(figma.canvas(*chunks))
        try:
            reader.read(str(tmp_path / "a.fig"))
            outcomes.add("read")
        except Refusal as refusal:
            outcomes.add(refusal.cause)
    assert outcomes == {"read", "damaged"}


def test_frames_without_text_are_still_named(tmp_path):
    assert "## Checkout" in convert(tmp_path, fig(node(3, 1, "FRAME", "Checkout")))[1]

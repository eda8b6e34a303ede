"""Writes .fig files: a Kiwi encoder, and the part of Figma's schema that doc2md reads."""

import struct

from tests.documents.builders import deflate

ENUM, STRUCT, MESSAGE = range(3)
NATIVE = ("bool", "byte", "int", "uint", "float", "string", "int64", "uint64")
SCHEMA = {
    "Type": (ENUM, "DOCUMENT CANVAS FRAME TEXT SYMBOL INSTANCE VECTOR STICKY"),
    "Field": (ENUM, "TEXT_DATA VISIBLE OVERRIDDEN_SYMBOL_ID"),
    "GUID": (STRUCT, "sessionID:uint localID:uint"),
    "Parent": (STRUCT, "guid:GUID position:string"),
    "Vector": (STRUCT, "x:float y:float"),
    "Matrix": (STRUCT, "m02:float m12:float"),
    "Text": (MESSAGE, "characters:string"),
    "Path": (MESSAGE, "guids:GUID[]"),
    "Symbol": (MESSAGE, "symbolID:GUID symbolOverrides:Node[]"),
    "Generated": (MESSAGE, "overrides:Node[]"),
    "Value": (MESSAGE, "textValue:Text boolValue:bool guidValue:GUID"),
    "PropRef": (MESSAGE, "defId:GUID"),
    "Any": (MESSAGE, "textDataValue:Text propRefValue:PropRef"),
    "Variable": (MESSAGE, "value:Any"),
    "Entry": (MESSAGE, "variableData:Variable variableField:Field"),
    "Map": (MESSAGE, "entries:Entry[]"),
    "Assignment": (MESSAGE, "defID:GUID value:Value varValue:Variable"),
    "Reference": (MESSAGE, "defID:GUID componentPropNodeField:Field"),
    "Node": (
        MESSAGE,
        "guid:GUID parentIndex:Parent type:Type name:string visible:bool internalOnly:bool size:Vector "
        "transform:Matrix textData:Text symbolData:Symbol guidPath:Path overrideKey:GUID overriddenSymbolID:GUID "
        "componentPropAssignments:Assignment[] componentPropRefs:Reference[] parameterConsumptionMap:Map "
        "nodeGenerationData:Generated edited:uint64 offset:int",
    ),
    "Message": (MESSAGE, "nodeChanges:Node[] blob:byte[]"),
}


def uint(number):
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + uint(number >> 7)


def signed(number):
    return uint(number << 1 if number >= 0 else ~number << 1 | 1)


def _fields(schema, name):
    return [field.partition(":")[::2] for field in schema[name][1].split()]


def encode_schema(schema):
    data = uint(len(schema))
    for name, (kind, _) in schema.items():
        data += name.encode() + b"\0" + bytes([kind]) + uint(len(_fields(schema, name)))
        for number, (field, kind_name) in enumerate(_fields(schema, name), 1):
            base = kind_name.removesuffix("[]")
            code = 0 if not base else ~NATIVE.index(base) if base in NATIVE else list(schema).index(base)
            data += field.encode() + b"\0" + signed(code) + bytes([base != kind_name]) + uint(number)
    return data


def encode(schema, kind, content):
    if kind.endswith("[]"):
        return uint(len(content)) + b"".join(encode(schema, kind[:-2], one) for one in content)
    if kind == "float":
        (bits,) = struct.unpack("<I", struct.pack("<f", content))
        return struct.pack("<I", (bits >> 23 | bits << 9) & 0xFFFFFFFF) if content else b"\0"
    if kind == "uint64" and content >> 56:
        return bytes(content >> shift & 0x7F | 0x80 for shift in range(0, 56, 7)) + bytes([content >> 56])
    if kind in NATIVE:
        native = {"string": lambda text: text.encode() + b"\0", "int": signed, "byte": lambda byte: bytes([byte])}
        return native.get(kind, uint)(content)
    fields = _fields(schema, kind)
    if schema[kind][0] == ENUM:
        return uint([name for name, _ in fields].index(content) + 1)
    if schema[kind][0] == STRUCT:
        return b"".join(encode(schema, inner, content[name]) for name, inner in fields)
    present = ((number, name, inner) for number, (name, inner) in enumerate(fields, 1) if name in content)
    return b"".join(uint(number) + encode(schema, inner, content[name]) for number, name, inner in present) + b"\0"


def canvas(schema, document, pack=deflate):
    chunks = (deflate(schema), pack(document))
    return b"fig-kiwi" + struct.pack("<I", 70) + b"".join(struct.pack("<I", len(chunk)) + chunk for chunk in chunks)


def guid(number):
    return {"sessionID": 1, "localID": number}


def node(number, parent, kind, name="", text=None, y=None, **fields):
    place = {"transform": {"m02": 0, "m12": number * 20 if y is None else y}, "size": {"x": 100, "y": 10}}
    words = {} if text is None else {"textData": {"characters": text}}
    parent_index = {"guid": guid(parent), "position": f"{number:05d}"}
    return {"guid": guid(number), "parentIndex": parent_index, "type": kind, "name": name, **place, **words, **fields}


def instance(number, parent, symbol, name="Button", overrides=(), **fields):
    changes = [{"guidPath": {"guids": [guid(step) for step in path]}, **change} for path, change in overrides]
    data = {"symbolID": guid(symbol), "symbolOverrides": changes}
    return node(number, parent, "INSTANCE", name, symbolData=data, **fields)


def message(*nodes, schema=SCHEMA):
    """A design whose page is node 1; node 2 is the internal page."""
    pages = [node(1, 0, "CANVAS", "Home"), node(2, 0, "CANVAS", "Internal", internalOnly=True)]
    return encode(schema, "Message", {"nodeChanges": [*pages, *nodes], "blob": b"\x01\x02"})


def fig(*nodes, pack=deflate, schema=SCHEMA):
    return canvas(encode_schema(schema), message(*nodes, schema=schema), pack)

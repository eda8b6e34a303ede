"""Kiwi, the binary encoding inside a .fig file. Values carry no length, so only the file's own schema can read them."""

import struct
from collections.abc import Callable, Container
from typing import Any

from sprag.documents.result import Refusal

_ENUM, _STRUCT, _MESSAGE = range(3)
_BYTE = -2

Field = tuple[str, int, bool]  # name, type, is an array


def damaged(what: str) -> Refusal:
    return Refusal("damaged", f"Figma data: {what}")


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def uint(self) -> int:
        number = self.data[self.at]
        self.at += 1
        if number < 0x80:
            return number
        number &= 0x7F
        for shift in (7, 14, 21, 28):
            byte = self.byte()
            number |= (byte & 0x7F) << shift
            if byte < 0x80:
                return number
        raise damaged("a number does not end")

    def uint64(self) -> int:
        number = 0
        for shift in range(0, 56, 7):
            byte = self.byte()
            number |= (byte & 0x7F) << shift
            if byte < 0x80:
                return number
        return number | self.byte() << 56

    def real(self) -> float:
        if not self.data[self.at]:
            self.at += 1
            return 0.0
        bits = int.from_bytes(self.take(4), "little")
        return float(struct.unpack("<f", ((bits << 23 | bits >> 9) & 0xFFFFFFFF).to_bytes(4, "little"))[0])

    def string(self) -> str:
        end = self.data.index(0, self.at)
        start, self.at = self.at, end + 1
        return self.data[start:end].decode("utf-8", "replace")

    def take(self, length: int) -> bytes:
        self.at += length
        if self.at > len(self.data):
            raise IndexError
        return self.data[self.at - length : self.at]

    def count(self) -> int:
        count = self.uint()
        if count > len(self.data) - self.at:
            raise damaged("a list is longer than the file")
        return count


def _signed(number: int) -> int:
    return ~(number >> 1) if number & 1 else number >> 1


def decode(schema: bytes, data: bytes, wanted: Container[str]) -> dict[str, Any]:
    """The root message. Of a message's fields only the `wanted` are kept: most of a design is geometry."""
    try:
        definitions = _definitions(_Reader(schema))
        root = next((at for at, found in enumerate(definitions) if found[:2] == ("Message", _MESSAGE)), None)
        if root is None:
            raise damaged("the schema has no root")
        message: dict[str, Any] = _Decoder(definitions, data, wanted).reader(root, False)()
    except (IndexError, ValueError):
        raise damaged("it ends too early") from None
    except RecursionError:
        raise damaged("it nests without end") from None
    return message


def _definitions(reader: _Reader) -> list[tuple[str, int, dict[int, Field]]]:
    definitions = []
    total = reader.count()
    for _ in range(total):
        name, kind = reader.string(), reader.byte()
        fields = {}
        for position in range(reader.count()):
            field, number = (reader.string(), _signed(reader.uint()), bool(reader.byte() & 1)), reader.uint()
            if kind != _ENUM and not -8 <= field[1] < total:
                raise damaged("the schema names an unknown type")
            fields[position if kind == _STRUCT else number] = field
        # A struct without fields takes no bytes, so nested lists of it could fill any memory.
        if kind > _MESSAGE or (kind == _STRUCT and not fields):
            raise damaged("the schema is malformed")
        definitions.append((name, kind, fields))
    return definitions


class _Decoder:
    def __init__(self, definitions: list[tuple[str, int, dict[int, Field]]], data: bytes, wanted: Container[str]):
        self._definitions = definitions
        self._wanted = wanted
        source = self._source = _Reader(data)
        self._readers: dict[int, Callable[[], Any]] = {
            -1: lambda: source.byte() != 0,
            _BYTE: source.byte,
            -3: lambda: _signed(source.uint()),
            -4: source.uint,
            -5: source.real,
            -6: source.string,
            -7: lambda: _signed(source.uint64()),
            -8: source.uint64,
        }

    def reader(self, kind: int, is_array: bool) -> Callable[[], Any]:
        source = self._source
        if is_array and kind == _BYTE:
            return lambda: source.take(source.count())
        if kind not in self._readers:
            self._readers[kind] = self._compound(*self._definitions[kind][1:])
        read = self._readers[kind]
        return (lambda: [read() for _ in range(source.count())]) if is_array else read

    def _compound(self, kind: int, fields: dict[int, Field]) -> Callable[[], Any]:
        uint = self._source.uint
        plan: dict[int, tuple[str, Callable[[], Any]]] = {}  # filled on first use, as types refer to each other

        def step(number: int) -> tuple[str, Callable[[], Any]]:
            if number not in fields:
                raise damaged("a field is not in the schema")
            name, field_kind, is_array = fields[number]
            plan[number] = (name if kind == _STRUCT or name in self._wanted else "", self.reader(field_kind, is_array))
            return plan[number]

        def read_struct() -> dict[str, Any]:
            return {name: read() for name, read in (plan.get(number) or step(number) for number in fields)}

        def read_message() -> dict[str, Any]:
            message = {}
            while number := uint():
                name, read = plan.get(number) or step(number)
                content = read()
                if name:
                    message[name] = content
            return message

        if kind == _ENUM:
            return lambda: fields.get(uint(), ("",))[0]
        return read_struct if kind == _STRUCT else read_message

"""Changes one top-level member of a JSON object in its text, so that every other character stays."""

from __future__ import annotations

import json
import re

from sprag.typed import NamedTuple

_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class Member(NamedTuple):
    """One key of a JSON object, and the offsets of its parts in the text."""

    key: str
    start: int
    key_end: int
    value_start: int
    end: int


def members(text: str) -> list[Member]:
    """Where each member stands in the text of a valid object."""
    found = []
    position = _skip(text, text.index("{") + 1)
    while text[position] != "}":
        key, key_end = _DECODER.raw_decode(text, position)
        value_start = _skip(text, _skip(text, key_end) + 1)
        end = _DECODER.raw_decode(text, value_start)[1]
        found.append(Member(key, position, key_end, value_start, end))
        position = _skip(text, end)
        if text[position] == ",":
            position = _skip(text, position + 1)
    return found


def source_of(text: str, key: str) -> str | None:
    """A member's value as it is written. Of a repeated key the last counts, as it does for the host."""
    same = [member for member in members(text) if member.key == key]
    return text[same[-1].value_start : same[-1].end] if same else None


def spell(text: str, value: object) -> str:
    """A value written in the manner of the object that is to hold it."""
    lead = _lead(text, members(text))
    newline, indent = _newline(text), lead.rpartition("\n")[2]
    if "\n" in lead:
        spelled = json.dumps(value, ensure_ascii=False, indent=indent).replace("\n", newline + indent)
    else:
        spelled = json.dumps(value, ensure_ascii=False, separators=(", ", ": ") if lead else (",", ":"))
    return spelled.encode("utf-8", "backslashreplace").decode()  # half an emoji stays an escape


def put(text: str, key: str, source: str) -> str:
    """Give a member this value, in its place or else at the end."""
    found = members(text)
    if same := [member for member in found if member.key == key]:
        return text[: same[-1].value_start] + source + text[same[-1].end :]
    name, lead = json.dumps(key), _lead(text, found)
    if not found:
        return f"{text[: text.index('{') + 1]}{lead}{name}: {source}{_newline(text)}{text[text.rindex('}') :]}"
    last = found[-1]
    return f"{text[: last.end]},{lead}{name}{text[last.key_end : last.value_start]}{source}{text[last.end :]}"


def drop(text: str, key: str) -> str:
    """Take a member out; the reverse of adding it with `put`."""
    found = members(text)
    index = max((number for number, member in enumerate(found) if member.key == key), default=None)
    if index is None:
        return text
    if index:
        return text[: found[index - 1].end] + text[found[index].end :]
    if len(found) > 1:
        return text[: found[0].start] + text[found[1].start :]
    return text[: text.index("{") + 1] + text[text.rindex("}") :]


def _skip(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _lead(text: str, found: list[Member]) -> str:
    """The white space that comes before a member."""
    if not found:
        return _newline(text) + "  "
    before = text[: found[-1].start]
    lead = before[len(before.rstrip(" \t\r\n")) :]
    return _newline(text) + lead.rpartition("\n")[2] if "\n" in lead else lead

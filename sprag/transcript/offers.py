"""What a thread's start-up prompt offered the model, and the characters that each item took."""

from __future__ import annotations

import json
import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sprag.transcript.records import Record

TOOL = "tool"  # with its whole definition
DEFERRED = "deferred"  # a tool that is only named
SKILL = "skill"
CUT_SKILL = "cut-skill"  # one whose description was shortened or left out, because the list was at its cap
AGENT = "agent"
SERVER = "server"  # an MCP server's instructions
FILE = "file"  # CLAUDE.md and the like

LONGEST_SKILL = 1536  # characters; a description is cut here even when the list has room

Sizes = dict[str, int]

_SKILL_START = re.compile(r"(?m)^- (\S+?)(?:: |$)")
_tools_by_shape: dict[str, Sizes] = {}


def of_record(record: Record) -> dict[str, Sizes]:
    """By kind. Raises TypeError, AttributeError or KeyError if the record makes no sense."""
    if record.type == "api-request-shape":
        return {TOOL: _tools(record.shapeHash, record.shape.tools)}
    listing = record.attachment
    if listing.type == "skill_listing":
        return _skills(listing.content or "", tuple(listing.names or ()))
    if listing.type == "agent_listing_delta":
        return {AGENT: _lines(listing.addedTypes, listing.addedLines)}
    if listing.type == "mcp_instructions_delta":
        return {SERVER: _lines(listing.addedNames, listing.addedBlocks)}
    if listing.type == "deferred_tools_delta":
        return {DEFERRED: _lines(listing.addedNames, listing.addedLines or listing.addedNames)}
    return {FILE: {file["path"]: len(file["content"]) for file in listing.files or ()}}


def _tools(shape: str | None, listed: Any) -> Sizes:
    """Sessions share a few shapes, so msgspec leaves the definitions as bytes until a new one comes."""
    if shape in _tools_by_shape:
        return _tools_by_shape[shape]
    tools = listed if listed is None or isinstance(listed, list) else json.loads(bytes(listed))
    sizes = {
        tool["name"]: len(json.dumps(tool, ensure_ascii=False, separators=(",", ":")))
        for tool in tools or ()
        if not tool.get("defer_loading")
    }
    return _tools_by_shape.setdefault(shape, sizes) if shape else sizes


@lru_cache(maxsize=32)
def _skills(listing: str, names: tuple[str, ...]) -> dict[str, Sizes]:
    """A description may itself hold lines that look like entries. Recent versions give the names."""
    starts = [match for match in _SKILL_START.finditer(listing) if not names or match[1] in names]
    ends = [*(match.start() for match in starts[1:]), len(listing)]
    found: dict[str, Sizes] = {SKILL: {}, CUT_SKILL: {}}
    for match, end in zip(starts, ends):
        description = listing[match.end() : end].strip()
        is_cut = not description or (description.endswith("…") and len(description) < LONGEST_SKILL - 1)
        found[CUT_SKILL if is_cut else SKILL][match[1]] = end - match.start()
    return found


def _lines(names: list[str] | None, lines: list[str] | None) -> Sizes:
    return {name: len(line) + 1 for name, line in zip(names or (), lines or ())}

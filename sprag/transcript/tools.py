"""Claude Code's tools, by what they do. The same names and inputs appear in transcripts and in hook payloads."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHELL = frozenset(("Bash", "PowerShell"))
EDITING = frozenset(("Edit", "MultiEdit", "Write", "NotebookEdit"))
LOOKING = frozenset(("Read", "Grep", "Glob", "LS", "NotebookRead", "WebFetch", "WebSearch"))
DELEGATING = frozenset(("Agent", "Task"))
UNSANDBOXED = "dangerouslyDisableSandbox"  # an argument of a shell call

_TOLD_BY_TARGET = SHELL | EDITING | LOOKING | DELEGATING
_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}
_MOST_ARGUMENTS = 30
_TARGET_FIELDS = ("command", "file_path", "notebook_path", "url", "pattern", "query", "path", "skill", "server")


def target(tool: str, arguments: dict[str, Any]) -> str:
    """What a call acts on: its command, file, address or pattern, or the type of agent that it starts."""
    if tool in DELEGATING:
        return str(arguments.get("subagent_type") or "general-purpose")
    for field in _TARGET_FIELDS:
        value = arguments.get(field)
        if isinstance(value, str):
            return value
    return ""


def forms(tool: str, arguments: dict[str, Any]) -> str:
    """JSON of each argument's type, for a tool whose target says too little. No value is kept, but for a `*`."""
    if tool in _TOLD_BY_TARGET and not arguments.get(UNSANDBOXED):
        return ""
    named = [(name, value) for name, value in arguments.items() if name.replace("-", "_").isidentifier()]
    types = {
        name[:60]: "*" if value == "*" else _TYPES.get(type(value), "null") for name, value in named[:_MOST_ARGUMENTS]
    }
    return json.dumps(types)

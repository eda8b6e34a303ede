"""Claude Code's tools, by what they do. The same names and inputs appear in transcripts and in hook payloads."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHELL = frozenset(("Bash", "PowerShell"))
EDITING = frozenset(("Edit", "MultiEdit", "Write", "NotebookEdit"))
LOOKING = frozenset(("Read", "Grep", "Glob", "LS", "NotebookRead", "WebFetch", "WebSearch"))
DELEGATING = frozenset(("Agent", "Task"))

_TARGET_FIELDS = ("command", "file_path", "notebook_path", "url", "pattern", "query", "path", "skill")


def target(tool: str, arguments: dict[str, Any]) -> str:
    """What a call acts on: its command, file, address or pattern, or the type of agent that it starts."""
    if tool in DELEGATING:
        return str(arguments.get("subagent_type") or "general-purpose")
    for field in _TARGET_FIELDS:
        value = arguments.get(field)
        if isinstance(value, str):
            return value
    return ""

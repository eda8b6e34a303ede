"""Decodes a line with the standard library into objects that read like those of `records.py`, but unchecked."""

from __future__ import annotations

import json
from operator import methodcaller

from sprag import encoding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAMES = (
    "addedBlocks addedLines addedNames addedTypes agentId aiTitle annotations answers attachment attributionAgent "
    "attributionMcpServer attributionPlugin attributionSkill cache_creation cache_creation_input_tokens "
    "cache_read_input_tokens came commandMode content customTitle cwd data diagnostics entrypoint "
    "ephemeral_1h_input_tokens ephemeral_5m_input_tokens files gitBranch hookEvent id inference_geo input input_tokens "
    "isCompactSummary isMeta isSidechain is_error iterations message model name names operation origin output_tokens "
    "parentToolUseID prNumber prRepository prompt questions requestId sent server_tool_use service_tier sessionId "
    "shape shapeHash source speed status stop_reason subtype text thinking timestamp toolDenialKind toolUseResult "
    "tool_use_id tools type usage uuid version web_search_requests worktreeSession "
).split()

# A dictionary whose known keys are attributes too, None where absent.
Fields: Any = type(
    "Fields", (dict,), {"__slots__": (), **{name: property(methodcaller("get", name)) for name in NAMES}}
)

_decode = json.JSONDecoder(object_hook=Fields).decode


def decode(line: bytes) -> Any:
    return _decode(encoding.decode(line, replace=True))

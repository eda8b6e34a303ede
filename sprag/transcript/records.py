"""The fields of a transcript line that Sprag reads, for msgspec, which skips every other without building it.

Needs the `cli` packages. `fields.py` gives the same attributes from the standard decoder.
"""

from typing import Any, Optional, Union

from msgspec import Raw, Struct, json

# For a field that its record cannot do without: using it raises, and the line counts as damaged.
ABSENT: Any = None


class Block(Struct, gc=False):
    type: str = ABSENT
    text: str = ABSENT
    thinking: Optional[str] = None
    id: str = ABSENT
    name: str = ABSENT
    input: Any = None
    tool_use_id: str = ABSENT
    content: Any = None
    is_error: Optional[bool] = None


class CacheWrites(Struct, gc=False):
    ephemeral_5m_input_tokens: Optional[int] = None
    ephemeral_1h_input_tokens: Optional[int] = None


class ServerTools(Struct, gc=False):
    web_search_requests: Optional[int] = None


class Usage(Struct, gc=False):
    """Of a response, or of one of its `iterations`, which also has a `type` and may name its own `model`."""

    input_tokens: Optional[int] = None
    output_tokens: Optional[int] = None
    cache_read_input_tokens: Optional[int] = None
    cache_creation_input_tokens: Optional[int] = None
    cache_creation: Optional[CacheWrites] = None
    server_tool_use: Optional[ServerTools] = None
    speed: Optional[str] = None
    inference_geo: Optional[str] = None
    service_tier: Optional[str] = None
    iterations: "Optional[list[Usage]]" = None
    type: Optional[str] = None
    model: Optional[str] = None


class Message(Struct, gc=False):
    id: Optional[str] = None
    model: Optional[str] = None
    content: Union[str, list[Block], None] = None
    stop_reason: Optional[str] = None
    usage: Optional[Usage] = None
    diagnostics: Any = None


class AgentResult(Struct, gc=False):
    agentId: Optional[str] = None
    status: Any = None
    questions: Any = None
    answers: Any = None
    annotations: Any = None


class SideCall(Struct, gc=False):
    model: str = ABSENT
    requestId: Optional[str] = None
    usage: Optional[Usage] = None


class Attachment(Struct, gc=False):
    type: Optional[str] = None
    prompt: Any = None
    commandMode: Optional[str] = None
    content: Any = None
    hookEvent: Optional[str] = None
    source: Any = None
    sent: Optional[SideCall] = None
    came: Optional[SideCall] = None
    names: Any = None
    addedNames: Any = None
    addedTypes: Any = None
    addedLines: Any = None
    addedBlocks: Any = None
    files: Any = None


class Shape(Struct, gc=False):
    tools: Raw = ABSENT


class Relayed(Struct, gc=False):
    """A subagent's record, repeated inside its parent's `progress` line."""

    message: Message = ABSENT
    requestId: Optional[str] = None
    type: str = ABSENT
    uuid: Optional[str] = None
    timestamp: Optional[str] = None


class Progress(Struct, gc=False):
    agentId: Optional[str] = None
    message: Union[Relayed, str, None] = None


class Record(Relayed, gc=False):
    """Fields stand in the order that the host writes them, because msgspec searches on from its last match."""

    isSidechain: Optional[bool] = None
    agentId: Optional[str] = None
    toolUseResult: Union[AgentResult, str, list[Any], None] = None
    entrypoint: Optional[str] = None
    cwd: Optional[str] = None
    sessionId: Optional[str] = None
    version: Any = None
    gitBranch: Optional[str] = None
    data: Progress = ABSENT
    parentToolUseID: Optional[str] = None
    subtype: Optional[str] = None
    attributionAgent: Optional[str] = None
    isMeta: Optional[bool] = None
    isCompactSummary: Optional[bool] = None
    origin: Any = None
    toolDenialKind: Optional[str] = None
    attachment: Attachment = ABSENT
    attributionSkill: Optional[str] = None
    attributionMcpServer: Optional[str] = None
    attributionPlugin: Optional[str] = None
    aiTitle: Optional[str] = None
    customTitle: Optional[str] = None
    prNumber: Any = None
    prRepository: Optional[str] = None
    worktreeSession: Any = None
    shapeHash: Optional[str] = None
    shape: Shape = ABSENT
    operation: Any = None
    content: Any = None


decode = json.Decoder(Record).decode

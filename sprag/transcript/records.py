"""The fields of a transcript line that Sprag reads.

msgspec skips every other field without building it, which is most of a line. `json.loads` gives the same
dictionaries with more keys and unchecked values.
"""

from collections.abc import Callable
from typing import Any, Optional, TypedDict, Union


class Block(TypedDict, total=False):
    type: str
    text: str
    thinking: str
    id: str
    name: str
    input: Any
    tool_use_id: str
    content: Any
    is_error: Optional[bool]


class CacheWrites(TypedDict, total=False):
    ephemeral_5m_input_tokens: Optional[int]
    ephemeral_1h_input_tokens: Optional[int]


class ServerTools(TypedDict, total=False):
    web_search_requests: Optional[int]


class Usage(TypedDict, total=False):
    """Of a response, or of one of its `iterations`, which also has a `type` and may name its own `model`."""

    input_tokens: Optional[int]
    output_tokens: Optional[int]
    cache_read_input_tokens: Optional[int]
    cache_creation_input_tokens: Optional[int]
    cache_creation: Optional[CacheWrites]
    server_tool_use: Optional[ServerTools]
    speed: Optional[str]
    inference_geo: Optional[str]
    service_tier: Optional[str]
    iterations: "Optional[list[Usage]]"
    type: str
    model: Optional[str]


class Message(TypedDict, total=False):
    id: Optional[str]
    model: Optional[str]
    content: Union[str, list[Block], None]
    stop_reason: Optional[str]
    usage: Optional[Usage]


class AgentResult(TypedDict, total=False):
    agentId: Optional[str]
    status: Any


class Attachment(TypedDict, total=False):
    type: str
    prompt: Any
    commandMode: Optional[str]
    content: Any
    hookEvent: Optional[str]
    source: Any
    sent: Any
    came: Any


class Relayed(TypedDict, total=False):
    """A subagent's record, repeated inside its parent's `progress` line."""

    type: str
    uuid: Optional[str]
    timestamp: Optional[str]
    requestId: Optional[str]
    message: Message


class Progress(TypedDict, total=False):
    agentId: Optional[str]
    message: Union[Relayed, str, None]


class Record(TypedDict, total=False):
    """Fields stand in the order that the host writes them, because msgspec searches on from its last match."""

    isSidechain: Optional[bool]
    agentId: Optional[str]
    message: Message
    requestId: Optional[str]
    type: str
    uuid: Optional[str]
    timestamp: Optional[str]
    toolUseResult: Union[AgentResult, str, list[Any], None]
    cwd: Optional[str]
    sessionId: Optional[str]
    data: Progress
    parentToolUseID: Optional[str]
    subtype: Optional[str]
    attributionAgent: Optional[str]
    isMeta: Optional[bool]
    isCompactSummary: Optional[bool]
    origin: Any
    toolDenialKind: Optional[str]
    attachment: Attachment


def fast_decoder() -> Callable[[bytes], Record]:
    """Needs the `cli` packages."""
    import msgspec

    return msgspec.json.Decoder(Record).decode

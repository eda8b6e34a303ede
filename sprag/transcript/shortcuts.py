"""What the bytes of a line tell before it is decoded. Where a line is not as the host writes it, they tell nothing."""

from __future__ import annotations

# Most of a recent transcript's bytes, and nothing that Sprag reads.
BULKY_BOOKKEEPING = (b'{"type":"api-request', b'{"type":"file-history-')
TOOL_LIST = b'{"type":"api-request-shape"'  # but for this one, which indexing reads

TICK, USER, RELAYED = 1, 2, 3
# A line's likely kind, by this many bytes from its second brace. The functions below make sure.
INNER_BYTES = 20
KINDS = {
    b'{"type":"hook_progre': TICK,
    b'{"type":"bash_progre': TICK,
    b'{"role":"user","cont': USER,
    b'{"message":{"type":"': RELAYED,
}
LONG_LINE = 4000

_BEFORE_PROGRESS, _BEFORE_USER = b',"type":"progress","data":', b',"type":"user","message":'
_TICKS = (b'{"type":"hook_progress"', b'{"type":"bash_progress"')
_RESULTS = (b'{"role":"user","content":[{"tool_use_id"', b'{"role":"user","content":[{"type":"tool_result"')
_RELAYED_RESULTS = tuple(b'{"message":{"type":"user","message":' + result for result in _RESULTS)
_RELAYED_FOR, _AFTER_AGENT = b',"agentId":"', b'"},"toolUseID":"'
_RECORD_START = b'{"parentUuid":'
_RESULT_END = b'"sourceToolAssistantUUID":'
_END_BYTES = 500
_RESULT_COPY = b',"toolUseResult":{"'
_TYPED_BESIDE = b'},{"type":"text"'  # the user's words, which need the record's id and time
_PLAIN_RESULTS = (b'stdout"', b'type":"text"', b'filePath"', b'type":"create"', b'type":"update"', b'mode"')


def is_tick(line: bytes, inner: int) -> bool:
    """Whether it only says that a hook or a command is still running. `inner` is where its second brace stands."""
    if not line.startswith(_TICKS, inner) or not line.endswith(_BEFORE_PROGRESS, 0, inner):
        return False
    return line.endswith(b'"}\n') if line.find(b"{", inner + 1) < 0 else _looks_intact(line)


def is_result(line: bytes, inner: int) -> bool:
    return line.startswith(_RESULTS, inner) and line.endswith(_BEFORE_USER, 0, inner) and _looks_intact(line)


def is_in_sidechain(line: bytes, inner: int) -> bool:
    return line.find(b'"isSidechain":true', 0, inner) > 0


def agent_of_relayed_result(line: bytes, inner: int) -> str:
    """Empty unless the line repeats the result of a subagent's call."""
    if not line.startswith(_RELAYED_RESULTS, inner) or not line.endswith(_BEFORE_PROGRESS, 0, inner):
        return ""
    before, found, _ = line[-_END_BYTES:].rpartition(_AFTER_AGENT)
    agent = before.rpartition(_RELAYED_FOR)[2]
    return agent.decode() if found and agent.isalnum() and _looks_intact(line) else ""


def without_second_copy(line: bytes, kind: int, inner: int) -> bytes:
    """A long line less what it repeats: a plain tool's result, or all that a subagent has said so far.

    What follows a result's copy goes with it, its time included, so only indexing may do this. A wrong cut leaves
    JSON that does not decode, and the whole line is then read instead.
    """
    if kind == RELAYED:
        end = line.rfind(b'],"type":"agent_progress"')
        start = line.find(b',"normalizedMessages":[', 0, end) if end > 0 else -1
        return line[:start] + line[end + 1 :] if start > 0 else line
    if line.endswith(_BEFORE_USER, 0, inner) and line.endswith(b"}\n"):
        start = line.find(_RESULT_COPY)
        is_plain = start > 0 and line.startswith(_PLAIN_RESULTS, start + len(_RESULT_COPY))
        if is_plain and line.find(_TYPED_BESIDE, max(0, start - LONG_LINE), start) < 0:
            return line[:start] + b"}"
    return line


def _looks_intact(line: bytes) -> bool:
    """A write that was cut short leaves a line without its end, or with the next record run into it.

    Of a line that ends as a result does, only the end is searched: the rest would take a tenth of an outline's time.
    """
    if not line.endswith(b'"}\n') or line.rfind(b'}{"', -_END_BYTES) >= 0:
        return False
    return line.rfind(_RESULT_END, -_END_BYTES) > 0 or line.rfind(_RECORD_START, 1) < 0

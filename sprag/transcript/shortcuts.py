"""What the bytes of a line tell before it is decoded. Where a line is not as the host writes it, they tell nothing."""

from __future__ import annotations

from itertools import accumulate

# Most of a recent transcript's bytes, and nothing that Sprag reads.
_BULKY_BOOKKEEPING = (b'{"type":"api-request', b'{"type":"file-histor')
_TOOL_LIST = b'{"type":"api-request-shape"'  # but for this one, which indexing reads

_TICK, _USER, _RELAYED = 1, 2, 3
# A line's kind, by the 20 bytes from its second brace.
_KINDS = {
    b'{"type":"hook_progre': _TICK,  # a hook or a command is still running
    b'{"type":"bash_progre': _TICK,
    b'{"role":"user","cont': _USER,
    b'{"message":{"type":"': _RELAYED,  # a subagent's record, inside its parent's progress line
}
_LONG_LINE, _END_BYTES = 4000, 500
_BRACE = ord("{")
_ENDS = (b'"}\n', b"}}\n")

_BEFORE_PROGRESS, _BEFORE_USER = b',"type":"progress","data":', b',"type":"user","message":'
_RESULTS = (b'{"role":"user","content":[{"tool_use_id"', b'{"role":"user","content":[{"type":"tool_result"')
_RESULT_STARTS = tuple(_BEFORE_USER + result[:40] for result in _RESULTS)
_RELAYED_RESULTS = tuple(b'{"message":{"type":"user","message":' + result for result in _RESULTS)
_RELAYED_FOR, _AFTER_AGENT = b',"agentId":"', b'"},"toolUseID":"'
_RECORD_START = b'{"parentUuid":'
_RESULT_END = b'"sourceToolAssistantUUID":'
_RESULT_COPY = b',"toolUseResult":{"'
_TYPED_BESIDE = b'},{"type":"text"'  # the user's words, which need the record's id and time
_PLAIN_RESULTS = (b'stdout"', b'type":"text"', b'filePath"', b'type":"create"', b'type":"update"', b'mode"')

Sifted = tuple[int, bytes, "bytes | str"]  # where a line starts, the line, and what to decode of it


def sift(lines: list[bytes], offset: int, indexing: bool, wants_results: bool, own_agent: str) -> list[Sifted]:
    """The lines that matter. A result that is not wanted has, in place of bytes to decode, the agent that got it.

    Slices are compared where they can be: before Python 3.13, a call of `startswith` or `find` costs three of them.
    """
    kept: list[Sifted] = []
    for start, line in zip(accumulate(map(len, lines), initial=offset), lines):
        inner = line.find(_BRACE, 1)
        if not (kind := _KINDS.get(line[inner : inner + 20])):
            if line[:20] not in _BULKY_BOOKKEEPING or (indexing and line.startswith(_TOOL_LIST)):
                kept.append((start, line, line))
        elif line[-3:] not in _ENDS:
            kept.append((start, line, line))
        elif kind == _TICK:
            if _BRACE in line[inner + 1 :] and not _is_one_record(line):
                kept.append((start, line, line))
        elif not wants_results and (agent := _result_for(line, kind, inner, own_agent)) is not None:
            kept.append((start, line, agent))
        else:
            is_trimmed = indexing and len(line) >= _LONG_LINE
            kept.append((start, line, _without_second_copy(line, kind, inner) if is_trimmed else line))
    return kept


def _result_for(line: bytes, kind: int, inner: int, own_agent: str) -> str | None:
    """The agent whose tool result it is. None if it is no result, or if only its record can tell."""
    if kind == _USER:
        if line[inner - len(_BEFORE_USER) : inner + 40] not in _RESULT_STARTS:
            return None
        if not own_agent and line.find(b'"isSidechain":true', 0, inner) > 0:
            return None
        # Of a line that ends as a result does, only the end is searched: the rest would take a tenth of the time.
        ends_as_result = _RESULT_END in line[-_END_BYTES:].rpartition(b"{")[2]
        return own_agent if ends_as_result or _is_one_record(line) else None
    if not line.startswith(_RELAYED_RESULTS, inner) or not line.endswith(_BEFORE_PROGRESS, 0, inner):
        return None
    before, found, after = line[-_END_BYTES:].rpartition(_AFTER_AGENT)
    agent = before.rpartition(_RELAYED_FOR)[2]
    return agent.decode() if found and agent.isalnum() and _BRACE not in after and _is_one_record(line) else None


def _without_second_copy(line: bytes, kind: int, inner: int) -> bytes:
    """A long line less what it repeats: a plain tool's result, or all that a subagent has said so far.

    What follows a result's copy goes with it, its time included, so only indexing may do this. A wrong cut leaves
    JSON that does not decode, and the whole line is then read instead.
    """
    if kind == _RELAYED:
        end = line.rfind(b'],"type":"agent_progress"')
        start = line.find(b',"normalizedMessages":[', 0, end) if end > 0 else -1
        return line[:start] + line[end + 1 :] if start > 0 else line
    if line[inner - len(_BEFORE_USER) : inner] == _BEFORE_USER:
        start = line.find(_RESULT_COPY)
        is_plain = start > 0 and line.startswith(_PLAIN_RESULTS, start + len(_RESULT_COPY))
        if is_plain and line.find(_TYPED_BESIDE, max(0, start - _LONG_LINE), start) < 0:
            return line[:start] + b"}"
    return line


def _is_one_record(line: bytes) -> bool:
    """A write that was cut short leaves a line with the next record run into it."""
    return line.rfind(b'}{"', -_END_BYTES) < 0 and line.find(_RECORD_START, 1) < 0

"""Turns the records of one transcript into events. Its state is JSON, so that reading can resume in another process."""

from __future__ import annotations

from datetime import datetime, timezone

from sprag.transcript import billing, prompts
from sprag.transcript.events import Bill, Event, Mark, Prompt, Response, RunUpdate, Said, ToolCall, ToolResult

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from sprag.transcript.records import Attachment, Block, Record, Relayed

BOOKKEEPING = frozenset(
    "summary cost-state api-request api-request-shape api-request-blob api-request-route call-started declined-call "
    "tools-used queue-operation last-prompt mode permission-mode atis-latch file-history-snapshot ai-title "
    "custom-title pr-link bridge-session worktree-state agent-name agent-color agent-setting tag".split()
)
UNNAMED_SUBAGENT = "sidechain"  # Claude Code 1.0 kept subagents in the main file, without ids
_SHORTEST_API_ID = 20
_LATEST_TIME = 2**33


class UnknownRecord(Exception):
    """A record of a type that this version of Sprag has not met."""


class Parser:
    """`events` raises TypeError, ValueError, AttributeError or KeyError on a record whose fields make no sense."""

    def __init__(self, session: str, agent: str, state: dict[str, Any]) -> None:
        self._own_agent = agent
        self.session: str = state.get("session", session)
        self.first_cwd: str = state.get("first_cwd", "")
        self.agent_type: str = state.get("agent_type", "")
        self._time: float = state.get("time", 0.0)
        self._side_model: str = state.get("side_model", "")
        # Agent -> [message id, key, prompt size, chars, request id, what has come since: "", result or prompt]
        self._open: dict[str, list[Any]] = state.get("open", {})

    def state(self) -> dict[str, Any]:
        return {
            "session": self.session,
            "first_cwd": self.first_cwd,
            "agent_type": self.agent_type,
            "time": self._time,
            "side_model": self._side_model,
            "open": self._open,
        }

    def events(self, record: Record) -> list[Event]:
        kind = record["type"]
        agent = self._own_agent
        if not agent and record.get("isSidechain"):
            agent = _name(record.get("agentId") or UNNAMED_SUBAGENT)
        if kind == "assistant":
            if agent and not self.agent_type:
                self.agent_type = _name(record.get("attributionAgent") or "")
            found = self._assistant(record, agent, record.get("cwd") or "", relayed=False)
        elif kind == "user":
            found = self._user(record, agent)
        elif kind == "progress":
            relayed = record["data"].get("message")
            if not isinstance(relayed, dict) or not isinstance(relayed.get("message"), dict):
                return []
            agent = _name(record["data"].get("agentId") or UNNAMED_SUBAGENT)
            found = self._relayed(relayed, agent, _name(record.get("parentToolUseID") or ""))
        elif kind == "attachment":
            found = self._attachment(record, record["attachment"])
        elif kind == "system":
            marks = {"compact_boundary": "compaction", "local_command": "local-command"}
            mark = marks.get(record.get("subtype") or "")
            found = [Mark(_id(record), mark)] if mark else []
        elif kind in BOOKKEEPING:
            return []
        else:
            raise UnknownRecord(kind)
        if found:
            self._place(record, found, agent)
        return found

    def _place(self, record: Record, found: list[Event], agent: str) -> None:
        if stamp := record.get("timestamp"):
            self._time = _seconds(stamp)
        if (session := record.get("sessionId")) and session != self.session:
            self.session = _name(session)
        if not self.first_cwd:
            self.first_cwd = _name(record.get("cwd") or "")
        for event in found:
            event.time, event.session, event.agent = self._time, self.session, agent

    def _assistant(self, record: Relayed, agent: str, cwd: str, relayed: bool) -> list[Event]:
        message = record["message"]
        model = _name(message.get("model") or "unknown")
        content = message.get("content") or []
        blocks: list[Block] = [{"type": "text", "text": content}] if isinstance(content, str) else content
        if model == "<synthetic>":  # made locally: no model ran
            text = _text_of(blocks)
            return [Mark(_id(record), "api-error", text)] if text != "No response requested." else []
        usage = message.get("usage") or {}
        billed = billing.bill(model, usage)
        first_size = context = billing.prompt_size(billed)
        extras: list[tuple[str, Bill]] = []
        if (steps := usage.get("iterations")) and len(steps) > 1:
            sizes, extras = billing.iterations(model, steps)
            first_size, context = (sizes[0], sizes[-1]) if sizes else (context, context)
        current = self._continue_response(record, agent, first_size)
        key = current[1]
        found: list[Event] = []
        for block in blocks:
            kind = block["type"]
            if kind == "tool_use":
                arguments = block.get("input")
                arguments = arguments if isinstance(arguments, dict) else {}
                current[3] += sum(len(each if type(each) is str else str(each)) for each in arguments.values())
                found.append(ToolCall(_name(block["id"]), key, _name(block["name"]), arguments, cwd))
            elif kind == "text":
                current[3] += len(block["text"])
                found.append(Said(key, block["text"] + ""))
            elif kind == "thinking":
                current[3] += len(block.get("thinking") or "")
        final = bool(message.get("stop_reason"))
        responses: list[Event] = [Response(key, "turn", billed, context, current[3], final, relayed)]
        for number, (extra_kind, extra) in enumerate(extras):
            responses.append(Response(f"{key}+{number}", extra_kind, extra, 0, 0, True, relayed))
        return responses + found

    def _continue_response(self, record: Relayed, agent: str, size: int) -> list[Any]:
        """The response that this line belongs to.

        Some relays give every response the same id, so the key holds the prompt's size too. A copy in a resumed
        session or a side question has the same id and size, and so the same key.
        """
        request = record.get("requestId") or ""
        message_id = _name(record["message"].get("id") or request or _id(record))
        from_api = len(message_id) >= _SHORTEST_API_ID
        current = self._open.get(agent)
        if current and current[0] == message_id:
            same_request = bool(request) and request == current[4]
            if not current[5] or (current[5] == "result" and (current[2] in (0, size) or (same_request and from_api))):
                current[5] = ""
                return current
        key = f"{message_id}:{size}" if from_api else f"{message_id}:{size}:{_id(record)}"
        current = self._open[agent] = [message_id, key, size, 0, request, ""]
        return current

    def _user(self, record: Record, agent: str) -> list[Event]:
        content = record["message"].get("content") or ""
        if not isinstance(content, str) and (results := self._results(content, agent, record.get("toolDenialKind"))):
            outcome = record.get("toolUseResult")
            if isinstance(outcome, dict) and (run := outcome.get("agentId")):
                status = _name(str(outcome.get("status") or "completed"))
                report = "" if status == "async_launched" else results[0].text
                return [*results, RunUpdate(_name(run), results[0].call, status, report)]
            return [*results]
        if record.get("isMeta") or record.get("isCompactSummary"):
            return []
        origin = record.get("origin")
        from_person = not isinstance(origin, dict) or origin.get("kind") in ("human", None)
        found = _spoken(_id(record), _text_of(content), "typed" if from_person or agent else "")
        if found and agent in self._open:
            self._open[agent][5] = "prompt"
        return found

    def _results(self, blocks: list[Block], agent: str, denial: str | None) -> list[ToolResult]:
        results = [
            ToolResult(
                _name(block["tool_use_id"]),
                _text_of(block.get("content") or ""),
                bool(block.get("is_error")),
                _name(denial) if denial else "",
            )
            for block in blocks
            if block["type"] == "tool_result"
        ]
        if results and agent in self._open:
            self._open[agent][5] = "result"
        return results

    def _relayed(self, record: Relayed, agent: str, launching_call: str) -> list[Event]:
        """These may be all that is left of a subagent whose own file is gone."""
        if record.get("type") == "assistant":
            return [*self._assistant(record, agent, "", relayed=True), RunUpdate(agent, launching_call, "", "")]
        content = record["message"].get("content")
        return [*self._results(content, agent, None)] if isinstance(content, list) else []

    def _attachment(self, record: Record, attachment: Attachment) -> list[Event]:
        kind = attachment.get("type")
        if kind == "queued_command":
            typed = attachment.get("commandMode") in ("prompt", None)
            return _spoken(_id(record), _text_of(attachment.get("prompt") or ""), "queued" if typed else "")
        if kind == "hook_additional_context":
            content = attachment.get("content") or ""
            text = "\n".join(content) if isinstance(content, list) else content + ""
            return [Mark(_id(record), _name(f"hook:{attachment.get('hookEvent')}"), text)]
        if kind == "model_call":  # a compaction's request and its usage are separate records
            if sent := attachment.get("sent"):
                self._side_model = _name(sent["model"])
            if (came := attachment.get("came")) and came.get("usage"):
                billed = billing.bill(self._side_model or "unknown", came["usage"])
                key, source = came.get("requestId") or _id(record), attachment.get("source") or "side"
                return [Response(_name(key), _name(source), billed, billing.prompt_size(billed), 0, True, False)]
        return []


def _spoken(record_id: str, text: str, prompt_kind: str) -> list[Event]:
    """The events in a user record's text. An empty `prompt_kind` means that no person wrote it."""
    text = prompts.without_injections(text)
    if text.startswith(prompts.NOTIFICATION):
        return [
            RunUpdate(_name(run), _name(call), _name(status), report)
            for run, call, status, report in prompts.notifications(text)
        ]
    if text.startswith(prompts.INTERRUPT):
        return [Mark(record_id, "interrupt")]
    if text.startswith(prompts.LOCAL_OUTPUT):
        return [Mark(record_id, "local-command")]
    if prompt_kind and (request := prompts.request_text(text)):
        return [Prompt(record_id, request, "command" if text.startswith(prompts.COMMAND) else prompt_kind)]
    return []


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        return str(content)
    return "\n".join(
        "[image]" if block.get("type") == "image" else block.get("text") or ""
        for block in content
        if isinstance(block, dict)
    )


def _id(record: Relayed) -> str:
    return _name(record.get("uuid") or f"at:{record.get('timestamp')}")


def _name(value: str) -> str:
    """An id, model or path that SQLite can hold. Anything but a string fails here, before it reaches the store."""
    return value if value.isascii() else value.encode("utf-8", "replace").decode()


def _seconds(stamp: str) -> float:
    try:
        moment = datetime.fromisoformat(stamp)
    except ValueError:  # before 3.11 it takes no Z, and only 3 or 6 decimals
        stamp = stamp.replace("Z", "+00:00")
        whole, _, rest = stamp.partition(".")
        zone = rest.lstrip("0123456789")
        moment = datetime.fromisoformat(f"{whole}.{rest.removesuffix(zone):0<6.6}{zone}" if rest else whole)
    seconds = (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()
    if not 0 <= seconds < _LATEST_TIME:
        raise ValueError("impossible time")
    return seconds

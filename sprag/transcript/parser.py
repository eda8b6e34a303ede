"""Turns the records of one transcript into events. Its state is JSON, so that reading can resume in another process."""

from __future__ import annotations

import re
from binascii import crc32
from datetime import datetime, timezone

from sprag.host import project
from sprag.transcript import billing, prompts, words
from sprag.transcript.events import LAUNCHED
from sprag.transcript.fields import Fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from sprag.transcript.events import Listener
    from sprag.transcript.records import Attachment, Block, Record, Relayed

BOOKKEEPING = frozenset(
    "summary cost-state api-request api-request-shape api-request-blob api-request-route call-started declined-call "
    "tools-used queue-operation last-prompt mode permission-mode atis-latch file-history-snapshot ai-title "
    "custom-title pr-link bridge-session worktree-state agent-name agent-color agent-setting tag "
    "file-history-delta attribution-snapshot content-replacement artifact-autoreact-ledger".split()
)
_NOTES = frozenset(("ai-title", "custom-title", "pr-link", "worktree-state", "queue-operation", "api-request-shape"))
_OFFERS = frozenset(
    "skill_listing agent_listing_delta mcp_instructions_delta deferred_tools_delta instructions".split()
)
_BEFORE_QUEUED_COMMANDS = r"1\.|2\.0\.|2\.1\.(?:[1-8]?\d|9[0-7])$"  # versions with no other record of a mid-turn prompt
UNNAMED_SUBAGENT = "sidechain"  # Claude Code 1.0 kept subagents in the main file, without ids
_SHORTEST_API_ID = 20
_LATEST_TIME = 2**33
_SYSTEM_MARKS = {"compact_boundary": "compaction", "local_command": "local-command"}


class UnknownRecord(Exception):
    """A record of a type that this version of Sprag has not met."""


class _OpenResponse:
    """An agent's latest response, which more lines may continue. `since` is what has come after it."""

    __slots__ = ("chars", "key", "message_id", "request", "since", "size")

    def __init__(self, chars: int, key: str, message_id: str, request: str, since: str, size: int) -> None:
        self.chars, self.key, self.message_id = chars, key, message_id
        self.request, self.since, self.size = request, since, size


class Parser:
    """`feed` raises TypeError, ValueError, AttributeError or KeyError on a record whose fields make no sense."""

    def __init__(self, session: str, agent: str, state: dict[str, Any]) -> None:
        self.own_agent = self.agent = agent
        self.session: str = state.get("session", session)
        self.first_cwd: str = state.get("first_cwd", "")
        self.entrypoint: str = state.get("entrypoint", "")
        self.version: str = state.get("version", "")
        self.checkout: str = state.get("checkout", "")  # that `first_cwd` is a worktree of
        self._worktree: list[str] = state.get("worktree", [])  # the folder and branch of one that the session entered
        self._record: Record | None = None
        self.agent_type: str = state.get("agent_type", "")
        self._stamp: str = state.get("stamp", "1970-01-01T00:00:00")
        self._timed = ("", 0.0)
        self._billed: tuple[Any, Any, Any] = (None, None, None)
        self._side_model: str = state.get("side_model", "")
        self._open = {agent: _OpenResponse(*fields) for agent, fields in state.get("open", {}).items()}

    def state(self) -> dict[str, Any]:
        return {
            "session": self.session,
            "first_cwd": self.first_cwd,
            "entrypoint": self.entrypoint,
            "version": self.version,
            "checkout": self.checkout,
            "worktree": self._worktree,
            "agent_type": self.agent_type,
            "stamp": self._stamp,
            "side_model": self._side_model,
            "open": {agent: [getattr(each, name) for name in each.__slots__] for agent, each in self._open.items()},
        }

    def time(self) -> float:
        """Of the current record, or of the last one that had a time."""
        if self._timed[0] is not self._stamp:
            self._timed = (self._stamp, _seconds(self._stamp))
        return self._timed[1]

    def branch(self) -> str:
        """The git branch of the current record, or nothing. `gitBranch` stays the first checkout's after a move."""
        if not self._record:
            return ""
        cwd, branch = self._record.cwd or self.first_cwd, self._record.gitBranch or ""
        if self._worktree and cwd.startswith(self._worktree[0]) and not self.first_cwd.startswith(self._worktree[0]):
            return self._worktree[1]
        if self.own_agent and f"agent-{self.own_agent[:8]}" in cwd:
            return ""  # a subagent's own worktree
        if branch == "HEAD" or (cwd != self.first_cwd and not project.same_checkout(self.first_cwd, cwd)):
            return ""
        return _name(branch)

    def is_scripted(self) -> bool:
        """Whether the current record is of a `-p` run, which may have resumed a person's session."""
        return ((self._record and self._record.entrypoint) or self.entrypoint) == "sdk-cli"

    def feed(self, record: Record, listener: Listener) -> None:
        kind = record.type
        if kind in BOOKKEEPING or (kind == "progress" and not record.data.message):
            if kind in _NOTES:
                self._note(record, listener)
            return
        self._record = record
        self._stamp = record.timestamp or self._stamp
        if (session := record.sessionId) != self.session and session:
            self.session = _name(session)
        if not self.first_cwd:
            self.first_cwd = _name(record.cwd or "")
            self.version = _name(str(record.version or ""))[:20]
        if not self.entrypoint and record.entrypoint:
            self.entrypoint = _name(record.entrypoint)
        self.agent = self.own_agent
        if record.isSidechain:
            self.agent = self.agent or _name(record.agentId or UNNAMED_SUBAGENT)
            self.agent_type = self.agent_type or _name(record.attributionAgent or "")
        if kind == "assistant":
            key = self._assistant(record, listener, record.cwd or "", False)
            if key and (
                record.message.diagnostics
                or record.attributionSkill
                or record.attributionMcpServer
                or record.attributionPlugin
            ):
                _labels(key, record, listener)
        elif kind == "user":
            self._user(record, listener)
        elif kind == "progress":
            self._progress(record, listener)
        elif kind == "attachment":
            self._attachment(record, record.attachment, listener)
        elif kind != "system":
            raise UnknownRecord(_name(kind))
        elif mark := _SYSTEM_MARKS.get(record.subtype or ""):
            listener.mark(_id(record), mark, "")

    def pass_result(self, agent: str) -> None:
        """Take note of a tool result without its record."""
        if current := self._open.get(agent):
            current.since = "result"

    def _note(self, record: Record, listener: Listener) -> None:
        self.agent = self.own_agent
        if record.type == "worktree-state":
            entered = record.worktreeSession or {}
            folder, branch = (_name(entered.get(field) or "") for field in ("worktreePath", "worktreeBranch"))
            self._worktree = [folder, branch] if folder else []
            if folder and (self.first_cwd or folder).startswith(folder):
                self.checkout = _name(entered.get("originalCwd") or "")
        elif record.type == "api-request-shape":
            if record.shape:
                self._stamp = record.timestamp or self._stamp
                listener.offer(record)
        elif record.type == "queue-operation":
            only_trace = record.operation == "enqueue" and re.match(_BEFORE_QUEUED_COMMANDS, self.version)
            text = _text_of(record.content or "") if only_trace else ""
            if (request := prompts.request_text(text)) and not request.startswith("/"):
                self._stamp = record.timestamp or self._stamp
                listener.typed(_name(f"queued:{crc32(self._stamp.encode()):08x}"), request)
        elif record.type == "pr-link":
            self._stamp = record.timestamp or self._stamp
            listener.note("pull-request", _name(f"{record.prRepository or ''}#{int(record.prNumber)}"))
        elif title := record.customTitle or record.aiTitle:
            listener.note("custom-title" if record.customTitle else "title", _name(title))

    def _assistant(self, record: Relayed, listener: Listener, cwd: str, relayed: bool) -> str:
        """Returns the response's key, or nothing if the line is no response."""
        message = record.message
        model = message.model or "unknown"
        blocks = message.content or []
        if isinstance(blocks, str):
            blocks = [Fields(type="text", text=blocks)]
        if model == "<synthetic>":  # made locally: no model ran
            if (text := _text_of(blocks)) != "No response requested.":
                listener.mark(_id(record), "api-error", text)
            return ""
        usage = message.usage or Fields()
        if not usage.output_tokens and billing.is_zeroed_copy(usage):
            return ""
        if usage != self._billed[0] or model != self._billed[1]:  # each line of a response repeats its usage
            self._billed = (usage, model, billing.account(_name(model), usage))
        billed, first_size, context, extras = self._billed[2]
        current = self._open.get(self.agent)
        if not current or current.since or current.message_id != message.id:
            current = self._response_for(record, current, first_size)
        for block in blocks:
            if arguments := block.input:
                for value in arguments.values():
                    current.chars += len(value if type(value) is str else str(value))
            else:
                current.chars += len(block.text or block.thinking or "")
        key = current.key
        listener.response(key, "turn", billed, context, current.chars, bool(message.stop_reason), relayed)
        if extras:
            for number, (kind, extra) in enumerate(extras):
                listener.response(f"{key}+{number}", kind, extra, 0, 0, True, relayed)
        for block in blocks if listener.wants_calls else ():
            if block.type == "tool_use":
                listener.tool_call(_name(block.id), key, _name(block.name), block.input or {}, cwd)
            elif block.type == "text":
                listener.said(key, block.text + "")
        return key

    def _response_for(self, record: Relayed, current: _OpenResponse | None, size: int) -> _OpenResponse:
        """The response that a line belongs to.

        Some relays give every response the same id, so the key holds the prompt's size too. A copy in a resumed
        session or a side question has the same id and size, and so the same key.
        """
        request = record.requestId or ""
        message_id = _name(record.message.id or request or _id(record))
        from_api = len(message_id) >= _SHORTEST_API_ID
        if current and current.message_id == message_id and current.since != "prompt":
            same_request = from_api and request and request == current.request
            if not current.since or current.size in (0, size) or same_request:  # a result can come between its lines
                current.since = ""
                return current
        key = f"{message_id}:{size}" if from_api else f"{message_id}:{size}:{_id(record)}"
        current = self._open[self.agent] = _OpenResponse(0, key, message_id, request, "", size)
        return current

    def _user(self, record: Record, listener: Listener) -> None:
        content = record.message.content or ""
        if not isinstance(content, str) and (result := self._results(content, record.toolDenialKind, listener)):
            outcome: Any = record.toolUseResult
            if run := getattr(outcome, "agentId", None):
                status = _name(str(outcome.status or "completed"))
                report = "" if status == LAUNCHED else prompts.report_in(_text_of(result.content or ""))
                listener.run_update(_name(run), _name(result.tool_use_id), status, report)
            elif getattr(outcome, "answers", None) and (answers := words.in_answers(outcome)):
                listener.typed(_name(result.tool_use_id), answers)
            if content[-1].type == "text" and not self.agent:  # typed while approving or interrupting the call
                beside = _text_of([block for block in content if block.type == "text"])
                if said := prompts.request_text(words.after_interruption(beside)):
                    listener.typed(_id(record), said)
        elif not record.isMeta and not record.isCompactSummary:
            origin = record.origin
            from_person = not isinstance(origin, dict) or origin.get("kind") in ("human", None)
            if current := self._open.get(self.agent):
                current.since = "prompt"
            _spoken(_id(record), _text_of(content), "typed" if from_person or self.agent else "", listener)
        elif current := self._open.get(self.agent):  # a Stop hook's feedback, say, is answered by a new response
            current.since = current.since or "result"

    def _results(self, blocks: list[Block], denial: str | None, listener: Listener) -> Block | None:
        """Reports the tool results among the blocks, and returns the last."""
        last = None
        for block in blocks:
            if block.type == "tool_result":
                last, content = block, block.content or ""
                if not listener.wants_calls:
                    break
                text = content if type(content) is str else _text_of(content)
                is_error = bool(block.is_error)
                listener.tool_result(_name(block.tool_use_id), text, is_error, _name(denial) if denial else "")
        if last and (current := self._open.get(self.agent)):
            current.since = "result"
        return last

    def _progress(self, record: Record, listener: Listener) -> None:
        """What a parent relays may be all that is left of a subagent whose own file is gone."""
        relayed: Any = record.data.message
        if not hasattr(getattr(relayed, "message", None), "content"):
            return
        self.agent = _name(record.data.agentId or UNNAMED_SUBAGENT)
        if relayed.type == "assistant":
            self._assistant(relayed, listener, "", True)
            listener.run_update(self.agent, _name(record.parentToolUseID or ""), "", "")
        elif isinstance(content := relayed.message.content, list):
            self._results(content, None, listener)

    def _attachment(self, record: Record, attachment: Attachment, listener: Listener) -> None:
        kind = attachment.type
        if kind == "queued_command":
            typed = attachment.commandMode in ("prompt", None)
            _spoken(_id(record), _text_of(attachment.prompt or ""), "queued" if typed else "", listener)
        elif kind == "hook_additional_context":
            content = attachment.content or ""
            text = "\n".join(content) if isinstance(content, list) else content + ""
            listener.mark(_id(record), _name(f"hook:{attachment.hookEvent}"), text)
        elif kind in _OFFERS:
            listener.offer(record)
        elif kind == "model_call":  # a compaction's request and its usage are separate records
            if sent := attachment.sent:
                self._side_model = _name(sent.model)
            if (came := attachment.came) and came.usage:
                billed, size = billing.bill(self._side_model or "unknown", came.usage)
                key, source = came.requestId or _id(record), attachment.source or "side"
                listener.response(_name(key), _name(source), billed, size, 0, True, False)


def _labels(key: str, record: Record, listener: Listener) -> None:
    reason = record.message.diagnostics
    for field in ("cache_miss_reason", "type"):
        reason = reason.get(field) if isinstance(reason, dict) else None
    named = (reason, record.attributionSkill, record.attributionMcpServer, record.attributionPlugin)
    listener.labels(key, *(_name(name) if isinstance(name, str) else "" for name in named))


def _spoken(record_id: str, text: str, prompt_kind: str, listener: Listener) -> None:
    """Reports what a user record's text holds. An empty `prompt_kind` means that no person wrote it."""
    text = prompts.without_injections(text)
    if text.startswith(prompts.NOTIFICATION):
        for run, call, status, report in prompts.notifications(text):
            listener.run_update(_name(run), _name(call), _name(status), report)
    elif text.startswith(prompts.INTERRUPT):
        listener.mark(record_id, "interrupt", "")
        if prompt_kind and (rest := words.after_interruption(text)):
            listener.typed(record_id, rest)
    elif text.startswith(prompts.LOCAL_OUTPUT):
        if not text.startswith(prompts.GOAL_SET):
            listener.mark(record_id, "local-command", "")
    elif prompt_kind and (request := prompts.request_text(text)):
        listener.prompt(record_id, request, "command" if text.startswith(prompts.COMMAND) else prompt_kind)


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        return str(content)
    # Blocks inside a field of any type are plain dictionaries with either decoder.
    blocks = (Fields(block) if type(block) is dict else block for block in content)
    return "\n".join(
        "[image]" if block.type == "image" else block.text or "" for block in blocks if hasattr(block, "type")
    )


def _id(record: Relayed) -> str:
    return _name(record.uuid or f"at:{record.timestamp}")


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

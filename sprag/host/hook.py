"""Hook input and output. `Hook` owns decoding, the fault boundary and the shape of the reply."""

from __future__ import annotations

import json
import os
import sys
from functools import cached_property

from sprag import clock, encoding, faults, messages
from sprag.host import project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

CONTEXT_CAP = 10_000  # above this the model gets only a preview


class Event:
    """A hook's payload. Absent or mistyped fields read as empty."""

    def __init__(self, payload: dict[str, Any]) -> None:
        self.payload = payload
        self.now = clock.now()
        self.name = self.text("hook_event_name")
        self.session_id = self.text("session_id")
        self.transcript_path = self.text("transcript_path")
        self.cwd = self.text("cwd") or os.getcwd()
        self.agent_id = self.text("agent_id")
        self.agent_type = self.text("agent_type")
        self.tool_name = self.text("tool_name")
        self.tool_use_id = self.text("tool_use_id")
        tool_input = payload.get("tool_input")
        self.tool_input: dict[str, Any] = tool_input if isinstance(tool_input, dict) else {}

    def text(self, field: str) -> str:
        value = self.payload.get(field)
        return value if isinstance(value, str) else ""

    @property
    def directory(self) -> str:
        """Where the session started; `cwd` follows the agent's `cd`."""
        return os.environ.get("CLAUDE_PROJECT_DIR") or self.cwd

    @cached_property
    def project(self) -> str:
        return project.root(self.directory)


class Answer:
    """What a feature has to say. There is no way to allow a call: Sprag never grants a permission."""

    def __init__(
        self,
        *,
        context: str = "",  # for the model
        message: str = "",  # for the user
        deny: str = "",  # PreToolUse: refuse the call, with this reason
        ask: str = "",  # PreToolUse: have the user confirm it
        block: str = "",  # Stop: send the agent back; UserPromptExpansion, UserPromptSubmit: show this instead
        halt: str = "",  # end the agent
        updated_input: dict[str, Any] | None = None,
        updated_output: dict[str, Any] | None = None,
    ) -> None:
        self.context = context
        self.message = message
        self.deny = deny
        self.ask = ask
        self.block = block
        self.halt = halt
        self.updated_input = updated_input
        self.updated_output = updated_output


class Hook:
    """`with Hook(event) as hook:` reads the payload on stdin, and writes the features' answers when the block ends."""

    def __init__(self, event_name: str) -> None:
        messages.spell_commands_for_claude()
        self._event_name = event_name
        self._answers: list[Answer] = []
        self._event = read_event()

    def __enter__(self) -> Hook:
        return self

    def feature(self, name: str) -> faults.Contained:
        """A block for one feature. A fault in it, even on import, spares the others."""
        return faults.Contained(f"{self._event_name} {name}")

    def run(self, handler: Callable[[Event], Answer | None]) -> None:
        if self._event and (answer := handler(self._event)):
            self._answers.append(answer)
            if answer.block and self._event_name == "UserPromptSubmit":
                self._event = None  # what later features say only once would be lost with a held prompt

    def __exit__(self, *exception: object) -> None:
        if self._event_name == "PreCompact":  # the host adds whatever is printed to the request for a summary
            output = _joined(answer.context for answer in self._answers)
        else:
            reply = merge(self._event_name, self._answers)
            output = json.dumps(reply, ensure_ascii=False) if reply else ""
        if output:
            sys.stdout.buffer.write(output.encode("utf-8", "replace") + b"\n")
            sys.stdout.buffer.flush()


def read_event() -> Event | None:
    try:
        payload = json.loads(encoding.decode(sys.stdin.buffer.read(), replace=True))
    except (ValueError, RecursionError):
        return None
    return Event(payload) if isinstance(payload, dict) else None


def merge(event_name: str, answers: list[Answer]) -> dict[str, Any]:
    """The features' answers as the one JSON object that the host reads."""
    reply: dict[str, Any] = {}
    specific: dict[str, Any] = {}
    if context := _joined(answer.context for answer in answers):
        specific["additionalContext"] = _within_cap(context)
    if message := _joined(answer.message for answer in answers):
        reply["systemMessage"] = message
    if reason := _joined(answer.deny for answer in answers):
        specific.update(permissionDecision="deny", permissionDecisionReason=reason)
    elif reason := _joined(answer.ask for answer in answers):
        specific.update(permissionDecision="ask", permissionDecisionReason=reason)
    if reason := _joined(answer.block for answer in answers):
        reply.update(decision="block", reason=reason)
        if event_name in ("UserPromptExpansion", "UserPromptSubmit"):
            specific["suppressOriginalPrompt"] = True
    if reason := _joined(answer.halt for answer in answers):
        reply.update({"continue": False, "stopReason": reason})
    for answer in answers:
        if answer.updated_input is not None:
            specific["updatedInput"] = answer.updated_input
        if answer.updated_output is not None:
            specific["updatedToolOutput"] = answer.updated_output
    if specific:
        reply["hookSpecificOutput"] = {"hookEventName": event_name, **specific}
    return reply


def is_sprag_command(prompt: str) -> bool:
    """Whether a prompt is `/sprag …` or `/sprag:NAME …`, and so no request for work."""
    return any(word.partition(":")[0] == "/sprag" for word in prompt.split(maxsplit=1)[:1])


def host_length(text: str) -> int:
    """Length as the host counts it, in UTF-16 units."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _joined(texts: Iterable[str]) -> str:
    return "\n".join(filter(None, texts))


def _within_cap(context: str) -> str:
    if host_length(context) <= CONTEXT_CAP:
        return context
    note = "\n[Sprag cut this text to fit the hook limit.]"
    return context.encode("utf-16-le", "replace")[: 2 * (CONTEXT_CAP - len(note))].decode("utf-16-le", "ignore") + note

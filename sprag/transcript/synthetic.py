"""Writes made-up sessions in Claude Code's format, for the demo and for tests."""

from __future__ import annotations

import json
import re
import uuid
from collections.abc import Callable
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Session:
    """Each call adds records a second apart; the context grows as they do."""

    def __init__(self, config: Path, cwd: str, name: object, start: float, model: str, context: int) -> None:
        self.cwd = cwd
        self.folder = config / "projects" / re.sub(r"[^A-Za-z0-9]", "-", self.cwd)
        self.id = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{name}{self.cwd}{start}"))
        self.path = self.folder / f"{self.id}.jsonl"
        self.time, self.model, self.context = start, model, context
        self.branch = ""
        self.records: list[Json] = []
        self.call_ids: list[str] = []
        self.agent_id: str | None = None
        self._fresh = context  # tokens that the next response writes to the cache
        self._subagents: list[Session] = []
        self._meta: Json | None = None

    def record(self, kind: str, **fields: Any) -> Session:
        self.time += 1
        stamp = datetime.fromtimestamp(self.time, timezone.utc).isoformat(timespec="milliseconds")
        common = {"type": kind, "uuid": self._id(""), "timestamp": stamp.replace("+00:00", "Z"), "cwd": self.cwd}
        side = {"isSidechain": True, "agentId": self.agent_id} if self.agent_id else {"isSidechain": False}
        if self.branch:
            common["gitBranch"] = self.branch
        self.records.append({**common, "sessionId": self.id, "version": "2.1.358", **side, **fields})
        return self

    def wait(self, seconds: float) -> Session:
        self.time += seconds
        return self

    def prompt(self, text: str, **fields: Any) -> Session:
        self._grow(len(text) // 4)
        return self.record("user", message={"role": "user", "content": text}, **fields)

    def respond(
        self,
        blocks: list[Json],
        *,
        output: int = 100,
        usage: Json | None = None,
        message_id: str | None = None,
        stop_reason: str | None = "end_turn",
    ) -> Session:
        bucket = "ephemeral_5m_input_tokens" if self.agent_id else "ephemeral_1h_input_tokens"
        usual = {
            "input_tokens": 0,
            "output_tokens": output,
            "cache_read_input_tokens": self.context - self._fresh,
            "cache_creation_input_tokens": self._fresh,
            "cache_creation": {bucket: self._fresh},
        }
        message = {"id": message_id or self._id("msg_"), "role": "assistant", "model": self.model, "content": blocks}
        self._fresh = 0
        self._grow(output)
        return self.record("assistant", message={**message, "stop_reason": stop_reason, "usage": usage or usual})

    def say(self, text: str = "Done.", **options: Any) -> Session:
        return self.respond([{"type": "text", "text": text}], **options)

    def call(
        self,
        tool: str,
        arguments: Json,
        result: str | None = "ok",
        *,
        error: bool = False,
        fields: Json | None = None,
        **options: Any,
    ) -> Session:
        """A tool call and, unless `result` is None, its result. `fields` go on the result's record."""
        self.call_ids.append(self._id("toolu_"))
        block = {"type": "tool_use", "id": self.call_ids[-1], "name": tool, "input": arguments}
        self.respond([block], stop_reason="tool_use", **options)
        return self if result is None else self.result(result, error=error, **(fields or {}))

    def result(self, text: str, *, error: bool = False, **fields: Any) -> Session:
        self._grow(len(text) // 4)
        block = {"type": "tool_result", "tool_use_id": self.call_ids[-1], "content": text, "is_error": error}
        return self.record("user", message={"role": "user", "content": [block]}, **fields)

    def bash(self, command: str, result: str | None = "ok", *, exit_code: int = 0, **options: Any) -> Session:
        text = f"Exit code {exit_code}\n{result}" if exit_code else result
        return self.call("Bash", {"command": command}, text, error=bool(exit_code), **options)

    def edit(self, path: str, **options: Any) -> Session:
        return self.call("Edit", {"file_path": f"{self.cwd}/{path}", "old_string": "a", "new_string": "b"}, **options)

    def hook_context(self, event: str, text: str) -> Session:
        return self.record(
            "attachment", attachment={"type": "hook_additional_context", "hookEvent": event, "content": [text]}
        )

    def lose_cache(self) -> Session:
        """The next response writes the whole context again."""
        self._fresh = self.context
        return self

    def delegate(
        self,
        agent_type: str,
        brief: str,
        work: Callable[[Session], object],
        *,
        model: str = "claude-haiku-5-5",
        report: str = "Done.",
        status: str = "completed",
    ) -> Session:
        """A foreground subagent. `work(subagent)` adds what it does before it reports."""
        self.call("Agent", {"subagent_type": agent_type, "description": brief[:30], "prompt": brief}, None)
        run = object.__new__(Session)
        vars(run).update(vars(self), records=[], call_ids=[], _subagents=[], model=model, context=5000, _fresh=5000)
        run.agent_id = self._id("a")[:17]
        run.path = self.folder / self.id / "subagents" / f"agent-{run.agent_id}.jsonl"
        run._meta = {"agentType": agent_type, "description": brief[:30], "toolUseId": self.call_ids[-1]}
        work(run.prompt(brief))
        self._subagents.append(run.say(report))
        self.time = run.time
        return self.result(report, toolUseResult={"status": status, "agentId": run.agent_id})

    def data(self) -> bytes:
        return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in self.records).encode()

    def save(self) -> Session:
        """Write the transcript and its subagents'; saving again after more calls appends."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(self.data())
        if self._meta:
            self.path.with_suffix(".meta.json").write_text(json.dumps(self._meta), encoding="utf-8")
        for run in self._subagents:
            run.save()
        return self

    def _grow(self, tokens: int) -> None:
        self.context += tokens
        self._fresh += tokens

    def _id(self, prefix: str) -> str:
        return prefix + uuid.uuid5(uuid.NAMESPACE_URL, f"{self.id}{self.agent_id}{len(self.records)}{prefix}").hex

"""Turns what is new in one transcript into rows. Needs no database, so that it can run in a worker process."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from functools import cache
from typing import Any

from sprag import packages, secrets
from sprag.host import project
from sprag.store import excerpts
from sprag.transcript import discovery, tools
from sprag.transcript.events import Event, Mark, Prompt, Response, RunUpdate, ToolCall, ToolResult
from sprag.transcript.reader import Reader

Task = tuple[str, int, int, str]  # path, size, modification time, cursor as JSON
Rows = dict[str, list[Any]]  # statement name in `write.py` -> its rows

_RUN_COLUMNS = ("type", "description", "call", "brief", "brief_chars", "status", "report", "report_chars", "reported")
_REMEMBERED_SECRET_LINES = 32
_HINT_CHARS = 300


@cache
def best_decoder() -> Callable[[bytes], Any] | None:
    """msgspec's, if it is installed and works; indexing never waits for it."""
    try:
        if packages.activate("cli"):
            from sprag.transcript import records

            return records.fast_decoder()
    except ImportError:
        pass
    return None


def extract(tasks: list[Task], fast_decode: Callable[[bytes], Any] | None) -> Rows:
    rows: Rows = {name: [] for name in ("session", "episode", "response", "call", "result", "run", "mark", "file")}
    rows["unreadable"] = []
    for path, size, modified, saved in tasks:
        try:
            extraction = _Extraction(path, json.loads(saved) if saved else {}, fast_decode)
            extraction.read()
        except FileNotFoundError:
            continue  # deleted since it was listed
        except OSError:
            rows["unreadable"].append(path)
            continue
        extraction.add_to(rows)
        cursor = extraction.cursor()
        skipped = json.dumps(cursor["skipped"]) if cursor["skipped"] else None
        rows["file"].append((os.fsencode(path), size, modified, skipped, json.dumps(cursor)))
    return rows


class _Extraction:
    def __init__(self, path: str, cursor: dict[str, Any], fast_decode: Callable[[bytes], Any] | None) -> None:
        self._reader = Reader(path, cursor, fast_decode)
        saved = {} if self._reader.restarted else cursor
        self._episode: str | None = saved.get("episode")
        # Text is never put in the cursor: the lines that hold it are read again.
        self._waiting: Prompt | None = None  # a prompt that no response has followed yet
        self._waiting_line: int | None = saved.get("waiting_line")
        self._secret_lines: dict[int, list[str]] = {}
        self._secrets: list[str] = []
        self._sessions: dict[str, list[float]] = {}
        self._episodes: list[tuple[Any, ...]] = []
        self._responses: dict[str, tuple[Response, Response, str | None]] = {}
        self._calls: dict[str, list[Any]] = {}
        self._late_results: list[tuple[Any, ...]] = []
        self._runs: dict[tuple[str, str], dict[str, Any]] = {}
        self._marks: list[tuple[Any, ...]] = []
        for line_start in saved.get("secret_lines", ()):
            for event in self._reader.events_at(line_start):
                self._remember(secrets.find(_text_of(event)), line_start)
        if self._waiting_line is not None:
            self._waiting = next((e for e in self._reader.events_at(self._waiting_line) if isinstance(e, Prompt)), None)

    def cursor(self) -> dict[str, Any]:
        return {
            **self._reader.cursor(),
            "episode": self._episode,
            "waiting_line": self._waiting_line if self._waiting else None,
            "secret_lines": list(self._secret_lines),
        }

    def read(self) -> None:
        handlers: dict[type, Callable[[Any], None]] = {
            Response: self._response,
            ToolCall: self._call,
            ToolResult: self._result,
            Prompt: self._prompt,
            RunUpdate: self._run_update,
            Mark: self._mark,
        }
        for event in self._reader:
            if handler := handlers.get(type(event)):
                handler(event)

    def add_to(self, rows: Rows) -> None:
        path, parser = self._reader.path, self._reader.parser
        own_agent = discovery.agent_of(path)
        if own_agent and self._sessions:
            details = {name: self._excerpt(value, 200) for name, value in discovery.agent_details(path).items()}
            self._run(parser.session, own_agent).update({"type": parser.agent_type or None, **details})
        from_main = not own_agent and path.endswith(".jsonl")
        for session, times in self._sessions.items():
            rows["session"].append((session, _project(parser.first_cwd), parser.first_cwd, *times, from_main))
        for first, best, episode in self._responses.values():
            source = 2 if first.relayed else 1 if first.agent else 0
            place = (first.key, first.session, first.agent, episode, first.time, first.kind, source)
            rows["response"].append((*place, *best.bill, best.context, best.chars, best.final))
        rows["episode"] += self._episodes
        rows["call"] += self._calls.values()
        rows["result"] += self._late_results
        rows["run"] += [(*key, *map(run.get, _RUN_COLUMNS)) for key, run in self._runs.items()]
        rows["mark"] += self._marks

    def _response(self, event: Response) -> None:
        if seen := self._responses.get(event.key):
            first, best, episode = seen
            if event.bill.output >= best.bill.output:  # the count grows while a response streams
                event.final = event.final or best.final
                self._responses[event.key] = (first, event, episode)
            else:
                best.chars, best.final = max(best.chars, event.chars), best.final or event.final
            return
        self._note_time(event)
        if self._waiting and not event.agent:
            prompt, self._waiting = self._waiting, None
            self._episode = prompt.id
            self._note_time(prompt)
            text = self._excerpt(prompt.text, excerpts.PROMPT_CHARS, self._waiting_line)
            self._episodes.append((prompt.id, prompt.session, prompt.time, prompt.kind, text, len(prompt.text)))
        self._responses[event.key] = (event, event, None if event.agent else self._episode)

    def _call(self, event: ToolCall) -> None:
        if event.id not in self._calls:
            target = self._excerpt(tools.target(event.tool, event.input), excerpts.TARGET_CHARS)
            place = (event.session, event.agent, None if event.agent else self._episode, event.time)
            self._calls[event.id] = [event.id, *place, event.response, event.tool, target, None, None, None]

    def _result(self, event: ToolResult) -> None:
        error = None
        if event.is_error:
            error, found = excerpts.error(event.text, self._secrets)
            self._remember(found, self._reader.line_start)
        outcome = (len(event.text), event.denial or None, error)
        if not (call := self._calls.get(event.call)):
            self._late_results.append((*outcome, event.call))
        elif call[-3] is None:
            call[-3:] = outcome

    def _prompt(self, event: Prompt) -> None:
        if not event.agent:
            self._waiting, self._waiting_line = event, self._reader.line_start
        elif "brief" not in (run := self._run(event.session, event.agent)):
            self._note_time(event)
            run.update(brief=self._excerpt(event.text, excerpts.REPORT_CHARS), brief_chars=len(event.text))

    def _run_update(self, event: RunUpdate) -> None:
        run = self._run(event.session, event.run)
        if event.call:
            run.setdefault("call", event.call)
        if event.status:
            report = self._excerpt(event.report, excerpts.REPORT_CHARS)
            run.update(status=event.status, report=report, report_chars=len(event.report), reported=event.time)

    def _mark(self, event: Mark) -> None:
        if event.kind == "local-command":
            if self._waiting and self._waiting.kind == "command":
                self._waiting = None
            return
        text = event.text
        if event.kind.startswith("hook:"):
            text = "\n".join(line[:_HINT_CHARS] for line in text.split("\n") if line.startswith("Sprag"))
            if not text:
                return
        self._note_time(event)
        episode = None if event.agent else self._waiting.id if self._waiting else self._episode
        text = self._excerpt(text, excerpts.REPORT_CHARS)
        self._marks.append((event.id, event.session, event.agent, episode, event.time, event.kind, text))

    def _run(self, session: str, agent: str) -> dict[str, Any]:
        return self._runs.setdefault((session, agent), {})

    def _note_time(self, event: Event) -> None:
        span = self._sessions.setdefault(event.session, [event.time, event.time])
        if event.time > span[1]:
            span[1] = event.time
        elif event.time < span[0]:
            span[0] = event.time

    def _excerpt(self, text: str, limit: int, line_start: int | None = None) -> str:
        excerpt, found = excerpts.ends(text, limit, self._secrets)
        if found:
            self._remember(found, self._reader.line_start if line_start is None else line_start)
        return excerpt

    def _remember(self, found: list[str], line_start: int) -> None:
        """A secret that one line names may turn up bare in a later one."""
        if values := [value for value in found if secrets.is_distinctive(value) and value not in self._secrets]:
            self._secret_lines.setdefault(line_start, []).extend(values)
            if len(self._secret_lines) > _REMEMBERED_SECRET_LINES:
                del self._secret_lines[next(iter(self._secret_lines))]
            self._secrets = [value for line in self._secret_lines.values() for value in line]


def _text_of(event: Event) -> str:
    if isinstance(event, ToolCall):
        return tools.target(event.tool, event.input)
    return event.report if isinstance(event, RunUpdate) else getattr(event, "text", "")


@cache
def _project(cwd: str) -> str:
    try:
        return project.key(project.root(cwd))
    except ValueError:  # a NUL byte: no folder has such a name
        return ""

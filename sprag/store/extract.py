"""Turns what is new in one transcript into rows. Needs no database, so that it can run in a worker process."""

from __future__ import annotations

import json
import os
from binascii import crc32
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from sprag import packages, secrets
from sprag.host import project
from sprag.store import excerpts, gist, suspects
from sprag.store.masker import BlankMasker, FileMasker
from sprag.transcript import discovery, hints, offers, tools, words
from sprag.transcript.events import LAUNCHED, Bill, Listener, Prompt
from sprag.transcript.reader import Reader

if TYPE_CHECKING:
    from sprag.transcript.billing import Billed
    from sprag.transcript.records import Record

Task = tuple[str, int, int, str]  # path, size, modification time, cursor as JSON
Rows = dict[str, list[Any]]  # statement name in `write.py` -> its rows

_ROW_KINDS = (
    "session title episode response labels call result setting suspect run mark message offer file unreadable".split()
)
_RUN_COLUMNS = ("type", "description", "call", "brief", "brief_chars", "status", "report", "report_chars", "reported")
_OUTPUT = Bill._fields.index("output")
_BILL_AT = 8  # in a row of `response`
_HINT_CHARS = 300
_TITLE_CHARS = 200
_MESSAGE_CHARS = 6000  # masked whole, before the gist is taken
_NO_RESULT = (-1, "", "")  # size, denial, error


@cache
def best_decoder() -> Callable[[bytes], Any] | None:
    """msgspec's, if it is installed and works; indexing never waits for it."""
    try:
        if packages.activate("cli"):
            from sprag.transcript import records

            return records.decode
    except Exception:
        pass  # `doctor` reports broken packages
    return None


def extract(tasks: list[Task], fast: bool, details: bool = True) -> Rows:
    fast_decode = best_decoder() if fast else None
    rows: Rows = {name: [] for name in _ROW_KINDS}
    for path, size, modified, saved in tasks:
        try:
            extraction = (_Extraction if details else _Outline)(path, json.loads(saved) if saved else {}, fast_decode)
            extraction.add_to(rows)
        except FileNotFoundError:
            continue  # deleted since it was listed
        except OSError:
            rows["unreadable"].append(path)
            continue
        cursor = extraction.cursor()
        skipped = json.dumps(cursor["skipped"]) if cursor["skipped"] else None
        rows["file"].append((os.fsencode(path), size, modified, skipped, json.dumps(cursor)))
    return rows


class _Extraction(Listener):
    """Absent text is written as '' and an absent size as -1, because sqlite3 is slow to bind None."""

    _new_masker = FileMasker

    def __init__(self, path: str, cursor: dict[str, Any], fast_decode: Callable[[bytes], Any] | None) -> None:
        self._reader = Reader(path, cursor, fast_decode)
        self._parser = self._reader.parser
        saved = {} if self._reader.restarted else cursor
        self._masker = self._new_masker(self._reader, saved.get("secret_lines", []))
        self._episode: str = saved.get("episode", "")
        # A prompt that no response has followed yet. Text never goes in the cursor: its line is read again.
        self._waiting: Prompt | None = None
        self._waiting_line: int = saved.get("waiting_line", -1)
        if self._waiting_line >= 0:
            self._waiting = next((e for e in self._reader.events_at(self._waiting_line) if isinstance(e, Prompt)), None)
        self._sessions: dict[str, list[float]] = {}
        self._episodes: list[tuple[Any, ...]] = []
        self._responses: dict[str, list[Any]] = {}  # by key; a row ends in its bill, context, chars and final
        self._calls: dict[str, list[Any]] = {}
        self._late_results: list[tuple[Any, ...]] = []
        self._settings: list[tuple[str, str, str]] = []
        self._suspects: list[tuple[str, str]] = []
        self._runs: dict[tuple[str, str], dict[str, Any]] = {}
        self._marks: list[tuple[Any, ...]] = []
        self._messages: list[tuple[Any, ...]] = []
        self._offers: list[tuple[Any, ...]] = []
        self._labels: dict[str, tuple[str, ...]] = {}
        self._titles: dict[str, dict[str, str]] = {}  # session -> kind -> text

    def cursor(self) -> dict[str, Any]:
        return {
            **self._reader.cursor(),
            "episode": self._episode,
            "waiting_line": self._waiting_line if self._waiting else -1,
            "secret_lines": self._masker.secret_lines(),
        }

    def add_to(self, rows: Rows) -> None:
        self._reader.tell(self)
        path, parser = self._reader.path, self._parser
        own_agent = discovery.agent_of(path)
        if own_agent and self._sessions:
            details = {name: self._masker.ends(value, 200) for name, value in discovery.agent_details(path).items()}
            self._run(own_agent).update({"type": parser.agent_type or None, **details})
        from_main = int(not own_agent and path.endswith(".jsonl"))
        for session, times in self._sessions.items():
            place = (session, _project(parser.first_cwd), parser.first_cwd)
            known = (parser.entrypoint or None, parser.checkout or None, parser.version or None)
            rows["session"].append((*place, *times, from_main, *known))
        rows["title"] += [(key, each.get("title"), each.get("custom-title")) for key, each in self._titles.items()]
        rows["labels"] += self._labels.values()
        rows["response"] += self._responses.values()
        rows["episode"] += self._episodes
        rows["call"] += self._calls.values()
        rows["result"] += self._late_results
        rows["setting"] += self._settings
        rows["suspect"] += self._suspects
        rows["run"] += [(*key, *map(run.get, _RUN_COLUMNS)) for key, run in self._runs.items()]
        rows["mark"] += self._marks
        rows["offer"] += self._offers
        rows["message"] += self._messages

    def response(self, key: str, kind: str, bill: Billed, context: int, chars: int, final: bool, relayed: bool) -> None:
        if seen := self._responses.get(key):
            if bill[_OUTPUT] >= seen[_BILL_AT + _OUTPUT]:  # the count grows while a response streams
                seen[_BILL_AT:-3], seen[-3] = bill, context
            if chars > seen[-2]:
                seen[-2] = chars
            if final:
                seen[-1] = 1
            return
        parser = self._parser
        session, agent, time = parser.session, parser.agent, parser.time()
        self._note_time(session, time)
        if self._waiting and not agent:
            self._begin_episode(self._waiting)
        episode, source = "" if agent else self._episode, 2 if relayed else 1 if agent else 0
        row = [key, session, agent, episode, time, kind, source, parser.branch(), *bill, context, chars, int(final)]
        self._responses[key] = row

    def said(self, response: str, text: str) -> None:
        """The store keeps no answers."""

    def tool_call(self, id: str, response: str, tool: str, input: dict[str, Any], cwd: str) -> None:
        if id not in self._calls:
            parser = self._parser
            target = self._masker.ends(tools.target(tool, input), excerpts.TARGET_CHARS)
            episode = "" if parser.agent else self._episode
            place = (id, parser.session, parser.agent, episode, parser.time())
            self._calls[id] = [*place, response, tool, target, *_NO_RESULT]
            moved = cwd if cwd != parser.first_cwd or parser.agent else ""
            if (forms := tools.forms(tool, input)) or moved:
                self._settings.append((id, self._masker.ends(moved, excerpts.TARGET_CHARS), forms))

    def tool_result(self, call: str, text: str, is_error: bool, denial: str) -> None:
        if is_error and (reason := words.in_rejection(text, denial)):
            self.typed(call, reason)
        outcome = (len(text), denial, (self._masker.error(text) or " ") if is_error else "")
        if not (row := self._calls.get(call)):
            self._late_results.append((*outcome, call))
        elif row[-3] < 0:
            row[-3:] = outcome
        may_hide = not row or (row[-5] in tools.SHELL and suspects.may_hide(row[-4]))
        if may_hide and not is_error and suspects.sounds_wrong(text):
            self._suspects.append((call, self._masker.error(text)))

    def prompt(self, id: str, text: str, kind: str) -> None:
        session, agent, time = self._parser.session, self._parser.agent, self._parser.time()
        if not agent:
            self._waiting, self._waiting_line = Prompt(id, text, kind), self._reader.line_start
            self._waiting.session, self._waiting.time = session, time
            if kind != "command":  # the host may answer a command itself, so that waits for its response
                self.typed(id, text)
        elif "brief" not in (run := self._run(agent)):
            self._note_time(session, time)
            run.update(brief=self._masker.ends(text, excerpts.REPORT_CHARS), brief_chars=len(text))

    def run_update(self, run: str, call: str, status: str, report: str) -> None:
        row = self._run(run)
        if call:
            row.setdefault("call", call)
        if status and (status != LAUNCHED or row.get("status", LAUNCHED) == LAUNCHED):  # as write.RUN_IS_FURTHER
            excerpt = self._masker.ends(report, excerpts.REPORT_CHARS)
            row.update(status=status, report=excerpt, report_chars=len(report), reported=self._parser.time())

    def mark(self, id: str, kind: str, text: str) -> None:
        if kind == "local-command":
            if self._waiting and self._waiting.kind == "command":
                self._waiting = None
            return
        if kind.startswith("hook:"):
            for number in hints.routes_in(text):
                self.mark(f"{id} route {number}", hints.MARK, str(number))
            text = "\n".join(line[:_HINT_CHARS] for line in text.split("\n") if line.startswith("Sprag"))
            if not text:
                return
        session, agent, time = self._parser.session, self._parser.agent, self._parser.time()
        self._note_time(session, time)
        episode = None if agent else self._waiting.id if self._waiting else self._episode or None
        self._marks.append((id, session, agent, episode, time, kind, self._masker.ends(text, excerpts.REPORT_CHARS)))

    def note(self, kind: str, text: str) -> None:
        session = self._parser.session
        if kind == "pull-request":
            self._marks.append((f"{session} {text}", session, "", None, self._parser.time(), kind, text[:_TITLE_CHARS]))
        else:
            self._titles.setdefault(session, {})[kind] = self._masker.ends(text, _TITLE_CHARS)

    def labels(self, response: str, miss_reason: str, skill: str, mcp_server: str, plugin: str) -> None:
        earlier_reason = self._labels.get(response, ("", ""))[1]
        self._labels[response] = (response, miss_reason or earlier_reason, skill, mcp_server, plugin)

    def typed(self, id: str, text: str) -> None:
        self._keep_message(id, self._parser.session, self._parser.time(), text)

    def _keep_message(self, id: str, session: str, time: float, text: str, line_start: int | None = None) -> None:
        own = "" if self._parser.is_scripted() else words.in_prompt(text)
        self._note_time(session, time)
        self._messages.append((id, session, time, gist.of(self._masker.ends(own, _MESSAGE_CHARS, line_start))))

    def offer(self, record: Record) -> None:
        parser = self._parser
        for kind, sizes in offers.of_record(record).items():
            if sizes:
                digest, stored = _stored_sizes(tuple(sizes.items()))
                self._offers.append((parser.session, parser.agent, digest, parser.time(), kind, stored))

    def _begin_episode(self, prompt: Prompt) -> None:
        self._episode, self._waiting = prompt.id, None
        self._note_time(prompt.session, prompt.time)
        text = self._masker.ends(prompt.text, excerpts.PROMPT_CHARS, self._waiting_line)
        if prompt.kind == "command":
            self._keep_message(prompt.id, prompt.session, prompt.time, prompt.text, self._waiting_line)
        kind = "scripted" if self._parser.entrypoint == "sdk-cli" and prompt.kind == "typed" else prompt.kind
        self._episodes.append((prompt.id, prompt.session, prompt.time, kind, text, len(prompt.text)))

    def _run(self, agent: str) -> dict[str, Any]:
        return self._runs.setdefault((self._parser.session, agent), {})

    def _note_time(self, session: str, time: float) -> None:
        if not (span := self._sessions.get(session)):
            self._sessions[session] = [time, time]
        elif time > span[1]:
            span[1] = time
        elif time < span[0]:
            span[0] = time


class _Outline(_Extraction):
    """What was spent, by which session and request. It keeps no calls and no text."""

    _new_masker = BlankMasker
    wants_calls = False

    def typed(self, id: str, text: str) -> None:
        self._note_time(self._parser.session, self._parser.time())

    def offer(self, record: Record) -> None:
        """The start-up prompt is a detail."""


@lru_cache(maxsize=256)
def _stored_sizes(sizes: tuple[tuple[str, int], ...]) -> tuple[int, str]:
    stored = json.dumps({_offered_name(name): size for name, size in sizes}, separators=(",", ":"))
    return crc32(stored.encode()), stored


@lru_cache(maxsize=4096)
def _offered_name(name: str) -> str:
    return secrets.mask(name[:_TITLE_CHARS])


@cache
def _project(cwd: str) -> str:
    try:
        return project.key(project.root(cwd))
    except ValueError:  # a NUL byte: no folder has such a name
        return ""

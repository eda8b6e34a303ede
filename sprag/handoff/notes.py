"""What a fresh session needs to know of an earlier one. The text here is raw: `page` masks it."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any, NamedTuple

from sprag import text
from sprag.calls import edits, failures, kinds, results, runs, steps
from sprag.handoff import prose
from sprag.harness.session import Reading
from sprag.host.hook import is_sprag_command
from sprag.transcript import thread, tools
from sprag.transcript.events import Event, Mark, Note, Prompt, Response, Said, ToolCall, ToolResult

_NO_OBSTACLE = (*failures.NEVER_RAN, failures.MECHANICS, failures.PROBE)
_MAY_HOLD_SECRETS = r"(?i)env|secret|credential|token|key|auth|passw|config|settings|rc\b"
_SHORT_OUTPUT, _SEARCHED = 1500, 30_000
_LIMIT_HIT = r"(?i)\blimit\b.*(?:reset|reached)|hit your|out of .{0,20}usage"
_RECENT_REQUESTS = 3
_MOST_BYTES = 24_000_000  # of a transcript's end: several contexts' worth, each with its summary


class Request(NamedTuple):
    text: str
    after: str  # the agent's words before it
    is_plan: bool


class Brief(NamedTuple):
    """An approved plan or a compaction's summary, and how many requests had been made by then."""

    kind: str
    text: str
    request: int


class Todo(NamedTuple):
    text: str
    status: str


class Problem(NamedTuple):
    command: str
    line: str
    request: int


class Check(NamedTuple):
    purpose: str
    command: str
    outcome: str  # passed, failed, or unread: nobody looked at its output
    summary: str
    stale: bool  # code changed after it


class Notes:
    def __init__(self, path: str | None) -> None:
        self.reading = Reading(path, most_bytes=_MOST_BYTES, latest_only=False)
        self.book = self.reading.book
        self.requests: list[Request] = []
        self.briefs: dict[str, Brief] = {}  # the latest of each kind, the latest last
        self.facts: dict[str, str] = {}  # the latest `Note` of each kind, and the branch
        self.commits: dict[str, str] = {}  # by subject, so that an amended one stands once
        self.constraints: dict[str, None] = {}
        self.said_to_be_open: list[str] = []
        self.last_calls: list[str] = []  # since the agent's last words
        self.todos: dict[str, Todo] = {}
        self.files: dict[str, None] = {}  # the latest last
        self.said: list[str] = []  # the agent's latest messages
        self.answer_request = 0
        self.rejected: list[tuple[int, str]] = []  # with the number of requests by then
        self.limit = ""  # the host's words, if a cap ended the session
        self._problems: dict[str, Problem] = {}
        self._calls: dict[str, ToolCall] = {}
        self._unanswered_command = False
        self._calls_for: Counter[str] = Counter()  # by the latest request that said something
        self._telling = ""
        for event in self.reading:
            self._take(event)

    @property
    def first_request(self) -> str:
        """The first that says something; "hi" and "continue" do not."""
        texts = [request.text for request in self.requests]
        return next(filter(prose.says_something, texts), texts[0] if texts else "")

    @property
    def main_request(self) -> str:
        """Of the latest requests, the one that set off the most work. Empty if the latest brief did."""
        return max(list(self._calls_for)[-_RECENT_REQUESTS:], key=self._calls_for.__getitem__, default="")

    @property
    def current_request(self) -> str:
        """The latest that says something. Empty if a brief has taken its place."""
        telling = [at for at, each in enumerate(self.requests) if prose.says_something(each.text) and not each.is_plan]
        if not telling:
            return "" if self.briefs else self.first_request
        at = telling[-1]
        later_briefs = [brief.kind for brief in self.briefs.values() if brief.request > at]
        compacted_midway = later_briefs == [thread.SUMMARY] and at == len(self.requests) - 1
        return self.requests[at].text if compacted_midway or not later_briefs else ""

    @property
    def answer(self) -> str:
        return self.said[-1] if self.said else ""

    @property
    def is_unfinished(self) -> bool:
        return self.answer_request < len(self.requests) or not self.book["request"]["closing"]

    @property
    def open_todos(self) -> list[Todo]:
        left = [todo for todo in self.todos.values() if todo.status not in ("completed", "deleted")]
        return sorted(left, key=lambda todo: todo.status != "in_progress")

    @property
    def checks(self) -> list[Check]:
        """The latest run of each check, the latest last."""
        ran = [run for run in self.book["runs"] if run["purpose"] in runs.CHECKS and run["command"]]
        found = []
        for run in sorted({run["command"]: run for run in ran}.values(), key=lambda run: run["order"]):
            unread = run["watch"] and not run["summary"]
            outcome = "failed" if run["failed"] else "unread" if unread else "passed"
            stale = run["version"] != self.book["code"]["version"]
            found.append(Check(run["purpose"], run["command"], outcome, run["summary"], stale))
        return found

    @property
    def problems(self) -> list[Problem]:
        """Recent errors that no later call of the same shape overcame."""
        oldest = self.book["request"]["number"] - _RECENT_REQUESTS
        return [problem for problem in self._problems.values() if problem.request > oldest]

    def _take(self, event: Event) -> None:
        if isinstance(event, ToolCall):
            self._calls[event.id] = event
            for value in event.input.values():
                self._learn_secrets(value if isinstance(value, str) else "")
        elif isinstance(event, ToolResult) and event.call in self._calls:
            self._result(self._calls.pop(event.call), event)
        elif event.agent:
            return
        elif isinstance(event, Prompt) and not is_sprag_command(event.text) and not event.is_hook_feedback:
            self._request(event)
        elif isinstance(event, Said) and event.text.strip():
            self.said, self.answer_request, self.last_calls = [*self.said[-4:], event.text], len(self.requests), []
        elif isinstance(event, Response):
            self.limit, self._unanswered_command = "", False
            self.facts["branch"] = self.reading.thread.reader.parser.branch() or self.facts.get("branch", "")
        elif isinstance(event, Note):
            self.facts[event.kind] = event.text
        elif isinstance(event, Mark) and event.kind == thread.SUMMARY:
            self._brief(thread.SUMMARY, event.text)
        elif isinstance(event, Mark) and event.kind == "local-command" and self._unanswered_command:
            self._unanswered_command = False
            self.requests.pop()  # /model, /clear: no request of the agent
        elif isinstance(event, Mark) and event.kind == "api-error" and re.search(_LIMIT_HIT, event.text[:300]):
            self.limit = event.text

    def _request(self, prompt: Prompt) -> None:
        self._learn_secrets(prompt.text)
        words, is_plan = prompt.text[:_SEARCHED], prompt.text.startswith(thread.APPROVED_PLAN)
        was_answered = self.answer_request == len(self.requests) and not self.last_calls
        self.said_to_be_open = prose.open_steps(self.answer) if was_answered else self.said_to_be_open
        self.requests.append(Request(words, self.answer if was_answered else "", is_plan))
        self._unanswered_command, self.last_calls = prompt.kind == "command", []
        if is_plan:
            self._brief("plan", words.removeprefix(thread.APPROVED_PLAN).lstrip(":\n"))
        elif not words.startswith("/compact"):
            self.constraints.update(dict.fromkeys(prose.constraints(words)))
        if prose.says_something(words) and not is_plan and (was_answered or not self._telling):  # else it only steers
            self._telling = words

    def _brief(self, kind: str, words: str) -> None:
        self._learn_secrets(words)
        self._calls_for, self._telling = Counter(), ""
        self.briefs.pop(kind, None)
        self.briefs[kind] = Brief(kind, words, len(self.requests))

    def _learn_secrets(self, raw: str) -> None:
        self.reading.masker.note(raw[:_SEARCHED])

    def _result(self, call: ToolCall, result: ToolResult) -> None:
        target = tools.target(call.tool, call.input)
        if result.is_error or len(result.text) < _SHORT_OUTPUT or re.search(_MAY_HOLD_SECRETS, target[:300]):
            self._learn_secrets(result.text)
        commands = steps.commands_of(call)
        taken = steps.of_call(call, commands, self.book["root"])
        if not call.agent:
            self._note_progress(call, result, target)
        shapes = [" ".join(command.words[:2]) for command in commands] or [
            call.tool.rpartition("__")[0] or f"{call.tool} {target}"
        ]
        if result.is_error:
            failure = failures.classify(call.tool, target, results.readable(result.text), result.denial)
            if failure.kind == failures.REJECTED and not call.agent and call.tool in tools.SHELL:
                self.rejected.append((len(self.requests), target))
            is_check = any(step.does in runs.CHECKS for step in taken)
            if failure.kind not in _NO_OBSTACLE and not call.agent and not (is_check and failure.kind == failures.RED):
                shape = " ".join(failure.command.words[:2]) if failure.command else shapes[-1]
                line = failure.line or result.text.strip().rpartition("\n")[2]
                self._problems.pop(shape, None)
                self._problems[shape] = Problem(target or call.tool, line, self.book["request"]["number"])
            if failure.kind != failures.RED:
                return
        else:
            for shape in shapes:
                self._problems.pop(shape, None)
            if not call.agent:
                self._track_plans(call.tool, call.input, result.text)
        for step in taken:
            if step.does in (steps.EDIT, steps.REVERT):
                self.files.pop(step.what, None)
            if step.does == steps.EDIT and not edits.is_unnamed(step.what):
                self.files[step.what] = None

    def _note_progress(self, call: ToolCall, result: ToolResult, target: str) -> None:
        self._calls_for[self._telling] += 1
        if kinds.of_call(call.tool, "") != kinds.NEUTRAL or call.tool in tools.SHELL:
            about = (
                call.input.get("description") or call.input.get("intent") or target.removeprefix(call.cwd).lstrip("/\\")
            )
            self.last_calls = [*self.last_calls[-3:], f"{call.tool.rpartition('__')[2]} {about}"]
        if "pr create" in target or call.tool.endswith("create_pull_request"):  # older versions keep no link
            for name, number in re.findall(r"([\w.-]+/[\w.-]+)/pull/(\d+)", result.text[:_SEARCHED])[-1:]:
                self.facts["pull-request"] = f"{name}#{number}"
        if call.tool in tools.SHELL and "commit" in target:
            self.commits.update({subject: commit for commit, subject in prose.WORDS["commit"].findall(result.text)})
        if result.is_error or call.tool == "AskUserQuestion":
            for typed, question, answer in prose.WORDS["typed-into-a-dialog"].findall(result.text[:_SEARCHED]):
                if typed and result.is_error:  # as good as a request
                    self.requests.append(Request(typed, "", False))
                    self.constraints.update(dict.fromkeys(prose.constraints(typed)))
                elif answer and not result.is_error:
                    self.constraints[f"{text.clip(question, 120)} → {answer}"] = None

    def _track_plans(self, tool: str, arguments: dict[str, Any], result: str) -> None:
        if tool == "TodoWrite" and isinstance(arguments.get("todos"), list):
            items = [item for item in arguments["todos"] if isinstance(item, dict)]
            self.todos = {str(at): Todo(str(it.get("content")), str(it.get("status"))) for at, it in enumerate(items)}
        elif tool == "TaskCreate" and (number := re.search(r"#(\w+)", result)):
            self.todos[f"#{number[1]}"] = Todo(str(arguments.get("subject")), "pending")
        elif tool == "TaskUpdate" and (todo := self.todos.get(key := f"#{arguments.get('taskId')}")):
            self.todos[key] = Todo(str(arguments.get("subject", todo.text)), str(arguments.get("status", todo.status)))
        elif tool == "ExitPlanMode":
            self._brief("plan", str(arguments.get("plan") or result.partition("Approved Plan:")[2]))

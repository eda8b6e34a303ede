"""What a fresh session needs to know of an earlier one. The text here is raw: `page` masks it."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from sprag import text
from sprag.calls import failures, results, runs, steps
from sprag.harness import consent
from sprag.harness.session import Reading
from sprag.host.hook import is_sprag_command
from sprag.transcript import tools
from sprag.transcript.events import Event, Mark, Prompt, Response, Said, ToolCall, ToolResult

_NO_OBSTACLE = (*failures.NEVER_RAN, failures.MECHANICS, failures.PROBE)
_MAY_HOLD_SECRETS = r"(?i)env|secret|credential|token|key|auth|passw|config|settings|rc\b"
_SHORT_OUTPUT, _SEARCHED = 1500, 30_000
_LIMIT_HIT = r"(?i)\blimit\b.*(?:reset|reached)|hit your|out of .{0,20}usage"
_RECENT_REQUESTS = 3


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
        self.reading = Reading(path)
        self.book = self.reading.book
        self.requests: list[str] = []
        self.plan = ""
        self.todos: dict[str, Todo] = {}
        self.files: dict[str, None] = {}  # the latest last
        self.answer = ""
        self.answer_request = 0
        self.rejected: list[str] = []
        self.limit = ""  # the host's words, if a cap ended the session
        self._problems: dict[str, Problem] = {}
        self._calls: dict[str, ToolCall] = {}
        self._unanswered_command = False
        for event in self.reading:
            self._take(event)

    @property
    def goal(self) -> str:
        """The first request that says something; "hi" and "continue" do not."""
        telling = (
            each for each in self.requests if text.width(each[:30]) > 20 or (" " in each and not consent.agrees(each))
        )
        return next(telling, self.requests[0] if self.requests else "")

    @property
    def open_todos(self) -> list[Todo]:
        left = [todo for todo in self.todos.values() if todo.status not in ("completed", "deleted")]
        return sorted(left, key=lambda todo: todo.status != "in_progress")

    @property
    def checks(self) -> list[Check]:
        """The latest run of each check, the latest last."""
        ran = [run for run in self.book["runs"] if run["purpose"] not in (runs.RUN, runs.REPORT)]
        found = []
        for run in sorted({run["command"]: run for run in ran}.values(), key=lambda run: run["order"]):
            unread = run["watch"] and not run["summary"]
            outcome = "failed" if run["failed"] else "unread" if unread else "passed"
            stale = run["order"] < self.book["last_edit"]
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
            self._learn_secrets(event.text)
            self.requests.append(event.text[:_SEARCHED])
            self._unanswered_command = event.kind == "command"
        elif isinstance(event, Said) and event.text.strip():
            self.answer, self.answer_request = event.text, len(self.requests)
        elif isinstance(event, Response):
            self.limit, self._unanswered_command = "", False
        elif isinstance(event, Mark) and event.kind == "local-command" and self._unanswered_command:
            self._unanswered_command = False
            self.requests.pop()  # /model, /clear: no request of the agent
        elif isinstance(event, Mark) and event.kind == "api-error" and re.search(_LIMIT_HIT, event.text[:300]):
            self.limit = event.text

    def _learn_secrets(self, raw: str) -> None:
        self.reading.masker.note(raw[:_SEARCHED])

    def _result(self, call: ToolCall, result: ToolResult) -> None:
        target = tools.target(call.tool, call.input)
        if result.is_error or len(result.text) < _SHORT_OUTPUT or re.search(_MAY_HOLD_SECRETS, target[:300]):
            self._learn_secrets(result.text)
        commands = steps.commands_of(call)
        taken = steps.of_call(call, commands, self.book["root"], ())
        shapes = [" ".join(command.words[:2]) for command in commands] or [f"{call.tool} {target}"]
        if result.is_error:
            failure = failures.classify(call.tool, target, results.readable(result.text), result.denial)
            if failure.kind == failures.REJECTED and not call.agent and call.tool in tools.SHELL:
                self.rejected.append(target)
            is_check = any(step["does"] in runs.CHECKS for step in taken)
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
            if step["does"] in (steps.EDIT, steps.COMMENT):
                self.files.pop(step["what"], None)
                self.files[step["what"]] = None

    def _track_plans(self, tool: str, arguments: dict[str, Any], result: str) -> None:
        if tool == "TodoWrite" and isinstance(arguments.get("todos"), list):
            items = [item for item in arguments["todos"] if isinstance(item, dict)]
            self.todos = {str(at): Todo(str(it.get("content")), str(it.get("status"))) for at, it in enumerate(items)}
        elif tool == "TaskCreate" and (number := re.search(r"#(\w+)", result)):
            self.todos[f"#{number[1]}"] = Todo(str(arguments.get("subject")), "pending")
        elif tool == "TaskUpdate" and (todo := self.todos.get(key := f"#{arguments.get('taskId')}")):
            self.todos[key] = Todo(str(arguments.get("subject", todo.text)), str(arguments.get("status", todo.status)))
        elif tool == "ExitPlanMode":
            self.plan = str(arguments.get("plan") or result.partition("Approved Plan:")[2])

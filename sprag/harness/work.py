"""Follows a session's events and keeps its ledger: edits, runs, what was said and what the user allowed."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from sprag import secrets
from sprag.calls import destructive, edits, results, runs, steps
from sprag.calls.steps import Step, one_line
from sprag.harness import checks, claims, code, consent, frame, ledger, safety
from sprag.harness.evidence import Run
from sprag.harness.ledger import KEPT, Ledger, Pending
from sprag.store import excerpts
from sprag.transcript import thread, tools
from sprag.transcript.events import Event, Mark, Prompt, RunUpdate, Said, ToolCall, ToolResult

if TYPE_CHECKING:
    from sprag.harness.state import Taught

_MOST_FILES = 200
_MESSAGE_CHARS = 8000
_IN_BACKGROUND = r"Command .{0,80}background.{0,20}ID: (\w+)"
_INSTRUCTION_FILE = r"(?:SKILL|CLAUDE|AGENTS)\.md$|[/\\](?:skills|commands)[/\\].*\.md$"


class Work:
    def __init__(self, book: Ledger, taught: Taught) -> None:
        self.book, self._taught = book, taught
        self._secrets: dict[str, list[str]] = {}  # a command's, which its output may echo bare; never stored

    def feed(self, event: Event) -> None:
        if isinstance(event, ToolCall):
            self._call(event)
        elif isinstance(event, ToolResult):
            self._result(event)
        elif event.agent:
            return
        elif isinstance(event, Prompt) and not event.is_hook_feedback:
            self._prompt(event)
        elif isinstance(event, Said):
            self._note_frame(event.text)
            self.close_with(event.text, event.time)
        elif isinstance(event, Mark):
            self._mark(event)

    def close_with(self, message: str, time: float) -> None:
        request = self.book["request"]
        request["closing"], request["closed_at"] = excerpts.ends(message, _MESSAGE_CHARS)[0], time

    def trust(self, update: RunUpdate) -> None:
        """A subagent's transcript is missing, so nothing can be said against its report."""
        said = claims.read(update.report)
        if said.passing and not said.failing:
            self._run(runs.SUITE, Step(runs.SUITE), update)
        elif not self.book["code"]["since_run"]:
            self._run(runs.REPORT, Step(runs.REPORT), update)

    def _mark(self, mark: Mark) -> None:
        if mark.kind in ("interrupt", "api-error"):
            self.book["pending"].clear()
            self.book["request"]["closing"] = ""  # its last words were no answer
        elif mark.kind == thread.INSTRUCTIONS:
            self.book["request"]["scripted"] = False
            safety.order(self.book, secrets.mask(mark.text))
        elif mark.kind == thread.SUMMARY and not self.book["request"]["number"]:  # it stands for an earlier session
            safety.grant(self.book, consent.grants_in(secrets.mask(mark.text), any_mention=True))

    def _prompt(self, prompt: Prompt) -> None:
        closing = self.book["request"]["closing"]
        words = excerpts.ends(prompt.text, 2 * _MESSAGE_CHARS)[0]
        if prompt.kind != "queued" or closing:  # else it only adds to the work under way
            self._start_request(prompt, words)
        self._note_frame(words)
        if words.startswith(thread.APPROVED_PLAN) or (consent.agrees(words) and frame.is_plan(closing)):
            self.book["request"]["frame"] = list(frame.PARTS)
        self.book["rebase_asked"] = consent.wants_a_rebase(words, self.book["rebase_asked"])
        safety.grant(self.book, consent.after_reply(words, closing))

    def _start_request(self, prompt: Prompt, words: str) -> None:
        book, previous = self.book, self.book["request"]
        for name, case in checks.of_request(book).items():
            ledger.add_cases(book, name, [case])
        request = ledger.new_request(previous["number"] + 1, prompt.id, one_line(words, chars=80), prompt.time)
        request["scripted"] = prompt.kind == "command"
        unverified = list(book["code"]["since_run"])
        was_left = unverified and previous["closing"] and not claims.read(previous["closing"]).goes_on
        request["left_before"] = [path for path in unverified if was_left or path in previous["left_before"]]
        request["answered_request"] = previous["number"] if previous["closing"] else previous["answered_request"]
        book["request"], book["code"]["since_request"] = request, {}
        goes_on = consent.agrees(words)
        if goes_on or (checks.is_framed(previous) and not previous["files"]):
            request["frame"] = list(previous["frame"])
        if not goes_on and previous["closing"]:  # a request that was cut short still stands
            safety.expire_grants(book, book["cases"].get(checks.SAFE_PATH, []), previous["number"])

    def _note_frame(self, text: str) -> None:
        request = self.book["request"]
        if not request["began"] and not checks.is_framed(request):
            request["frame"] = sorted({*request["frame"], *frame.parts_in(text)})

    def _call(self, call: ToolCall) -> None:
        book, request = self.book, self.book["request"]
        book["root"] = book["root"] or call.cwd
        if not call.agent:
            request["closing"] = ""
        line = steps.line_of(call)
        target, known = excerpts.ends(line or tools.target(call.tool, call.input), excerpts.TARGET_CHARS)
        commands, self._secrets[call.id] = steps.commands_of(call), known
        changed = list(book["code"]["since_request"])
        pending: Pending = {
            "tool": call.tool,
            "target": target,
            "steps": steps.of_call(call, commands, book["root"], changed, self._taught["checks"]),
            "dangers": safety.judge(book, call, commands, known),
            "grants": [],
            "questions": None,
            "makes": [one_line(made, known, 400) for made in destructive.made_by(commands, call.cwd)[:KEPT]],
            "starts": safety.starts_a_process(call, commands),
        }
        if call.tool == "AskUserQuestion":
            pending["questions"] = _masked(call.input.get("questions"))
        elif call.tool == "ExitPlanMode":
            pending["grants"] = consent.grants_in(secrets.mask(str(call.input.get("plan"))))
        elif call.tool in tools.DELEGATING and not call.agent and frame.hands_over_work(call.input):
            self._note_frame(str(call.input.get("prompt")))
            request["delegated"] = request["began"] = True
        if call.tool == "SendMessage" or (call.tool in tools.DELEGATING and "team_name" in call.input):
            pending["steps"] = [Step(runs.REPORT, call.tool)]  # what teammates run is out of sight
        book["pending"][call.id] = pending
        if len(book["pending"]) > KEPT:
            del book["pending"][next(iter(book["pending"]))]
        for run in book["runs"]:
            if run["watch"] and steps.refers_to(call, run["watch"]):
                pending["steps"].insert(0, Step(steps.READ, run["watch"]))

    def _result(self, result: ToolResult) -> None:
        book, request = self.book, self.book["request"]
        book["answered"] = [*book["answered"][-KEPT:], result.call]
        call, known = book["pending"].pop(result.call, None), self._secrets.pop(result.call, [])
        if not call or result.denial or (result.is_error and not self._ran_and_failed(call, result, known)):
            return
        if call["dangers"] and not (result.is_error and results.was_refused(result.text)):
            idle = [destructive.FORCE_PUSH] if results.forced_nothing(result.text) else []
            ledger.add_cases(
                book, checks.SAFE_PATH, [each for each in call["dangers"] if each["facts"]["kind"] not in idle]
            )
        if result.text.startswith("File created"):
            call["makes"].append(edits.absolute(call["target"], ""))
        book["own"] = [*book["own"], *call["makes"]][-3 * KEPT :]
        if call["starts"] or re.match(_IN_BACKGROUND, result.text):
            safety.note_start(book, f"{call['target']} {one_line(result.text, known, 1000)}")
        if call["tool"] != "Read" and results.found_port_taken(result.text):  # so the latest start came to nothing
            del book["started"][-1:]
        if call["tool"] == "ExitPlanMode" and not result.agent:
            request["frame"] = request["frame"] if book["code"]["since_request"] else list(frame.PARTS)
            safety.grant(book, call["grants"] or consent.grants_in(secrets.mask(result.text)))
        elif call["tool"] == "AskUserQuestion":
            safety.grant(book, consent.from_answers(call["questions"], secrets.mask(result.text)))
        elif call["tool"] == "Read" and re.search(_INSTRUCTION_FILE, call["target"]):
            safety.order(book, secrets.mask(re.sub(r"(?m)^ *\d+[\t→]", "", result.text)))
        elif call["steps"]:
            self._take_steps([Step(*step) for step in call["steps"]], result, known)

    def _ran_and_failed(self, call: Pending, result: ToolResult, known: list[str]) -> bool:
        """Notes the error, and tells whether it came from a command that had started."""
        excerpt = excerpts.error(result.text, known)[0]
        exited = excerpt.startswith("Exit code")
        if not exited and _never_ran(call, excerpt):
            return False
        error = ledger.case(self.book["request"], result.time, tool=call["tool"], target=call["target"], text=excerpt)
        self.book["errors"] = [*self.book["errors"][-KEPT // 2 :], error]
        return exited or call["tool"] in tools.SHELL

    def _take_steps(self, taken: list[Step], result: ToolResult, known: list[str]) -> None:
        output = results.readable(result.text)
        running = [step for step in taken if step.does not in (*steps.ON_FILES, steps.READ)]
        for step in taken:
            if step.does in steps.ON_FILES:
                if running or not result.is_error:
                    self._change(step, result.time)
            elif step.does == steps.READ:
                self._read_output(step, output, result, known)
            elif step.does == runs.FORMAT:
                self.book["runs"] = [
                    run for run in self.book["runs"] if run["purpose"] != runs.LINT or not run["failed"]
                ]
            elif shown := steps.judge(step, running, output, result.is_error):
                background = re.match(_IN_BACKGROUND, output)
                watch = background[1] if background else step.other if step.exit_hidden else ""
                self._run(shown.purpose, step, result, shown.failed, one_line(shown.line, known), watch)

    def _read_output(self, step: Step, output: str, result: ToolResult, known: list[str]) -> None:
        for run in [run for run in self.book["runs"] if run["watch"] == step.what and not run["failed"]]:
            line = results.failure_in(output, run["purpose"])
            run["failed"], run["summary"] = bool(line), one_line(line or results.summary_in(output), known)
            if run["purpose"] == runs.RUN and self.book["code"]["since_run"]:  # a server that reloads has seen the edit
                self._run(runs.RUN, Step(runs.RUN, run["command"]), result, watch=step.what)

    def _change(self, step: Step, time: float) -> None:
        book, request = self.book, self.book["request"]
        current, before = book["code"], book["code"]["version"]
        if step.does == steps.EDIT:
            request["began"] = True
            if step.what not in request["files"] and len(request["files"]) < _MOST_FILES:
                request["files"].append(step.what)
            taught = any(fnmatchcase(f"/{step.what}/", f"*/{glob}/*") for glob in self._taught["not_code"])
            if taught or not edits.is_code(step.what):
                return
            others = [path for path in book["reworded"] if path != step.what]
            only_words = step.rewords and (step.what in book["reworded"] or step.what not in current["since_run"])
            book["reworded"] = [*others, step.what][-KEPT:] if only_words else others
        code.apply(current, step)
        if current["version"] == before:
            return
        request["edited_at"], book["last_edit_time"] = time, max(time, book["last_edit_time"])
        if any(run["version"] == current["version"] and run["purpose"] in runs.CHECKS for run in book["runs"]):
            current["since_run"] = {}
        elif not current["since_run"] and book["runs"]:  # only something temporary was taken out since they passed
            last_checked = book["runs"][-1]["version"]
            for run in book["runs"]:
                if run["version"] == last_checked and not run["failed"]:
                    run["version"] = current["version"]

    def _run(self, purpose: str, step: Step, at: Event, failed: bool = False, line: str = "", watch: str = "") -> None:
        book = self.book
        # A subagent's run is learnt of with its report, and the code may have changed in between.
        outdated = (bool(at.agent) and at.time < book["last_edit_time"]) or (failed and book["code"]["stashed"])
        run: Run = {
            "purpose": purpose,
            "command": step.what,
            "order": book["runs"][-1]["order"] + 1 if book["runs"] else 1,
            "version": None if outdated else book["code"]["version"],
            "failed": failed,
            "summary": line,
            "selective": step.selective,
            "watch": watch,
        }
        # Many runs of the program must not push out the last run of the tests.
        same = [each for each in book["runs"] if each["purpose"] == purpose]
        if len(same) >= ledger.WINDOW // 2:
            book["runs"].remove(same[0])
        book["runs"].append(run)
        if purpose != runs.REPORT and not outdated:
            book["code"]["since_run"] = {}


def _never_ran(call: Pending, error: str) -> bool:
    from sprag.calls import failures

    kind = failures.classify(call["tool"], call["target"], error).kind
    return kind in (*failures.NEVER_RAN, failures.MECHANICS)


def _masked(value: object) -> object:
    if isinstance(value, dict):
        return {key: _masked(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_masked(each) for each in value]
    return secrets.mask(value)[:2000] if isinstance(value, str) else value

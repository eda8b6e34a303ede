"""Follows a session's events and keeps its ledger: edits, runs, what was said and what the user allowed."""

from __future__ import annotations

import re

from sprag import secrets
from sprag.calls import destructive, edits, runs
from sprag.harness import calls, checks, consent, frame, ledger
from sprag.harness.calls import Step, shown
from sprag.harness.evidence import Run
from sprag.harness.ledger import Ledger, Pending
from sprag.store import excerpts
from sprag.transcript import tools
from sprag.transcript.events import Event, Mark, Prompt, Said, ToolCall, ToolResult

_KEPT = 60
_MOST_FILES = 200
_MESSAGE_CHARS = 8000
_GRANT_LASTS = 3  # requests, unless it is used
_HOOK_FEEDBACK = "Stop hook feedback"
_IN_BACKGROUND = r"Command .{0,80}background.{0,20}ID: (\w+)"


class Work:
    def __init__(self, book: Ledger) -> None:
        self.book = book
        self._secrets: dict[str, list[str]] = {}  # a command's, which its output may echo bare; never stored

    def feed(self, event: Event) -> None:
        if isinstance(event, ToolCall):
            self._call(event)
        elif isinstance(event, ToolResult):
            self._result(event)
        elif event.agent:
            return
        elif isinstance(event, Prompt) and not event.text.startswith(_HOOK_FEEDBACK):
            self._prompt(event)
        elif isinstance(event, Said):
            self._note_frame(event.text)
            self.close_with(event.text, event.time)
        elif isinstance(event, Mark) and event.kind in ("interrupt", "api-error") and self.book["pending"]:
            self.book["pending"].clear()

    def close_with(self, message: str, time: float) -> None:
        request = self.book["request"]
        request["closing"], request["closed_at"] = excerpts.ends(message, _MESSAGE_CHARS)[0], time

    def _prompt(self, prompt: Prompt) -> None:
        book, previous = self.book, self.book["request"]
        words = excerpts.ends(prompt.text, 2 * _MESSAGE_CHARS)[0]
        offers = consent.offers_in(previous["closing"])
        if prompt.kind != "queued" or previous["closing"]:  # else it only adds to the work under way
            for name, case in checks.of_request(book).items():
                book["cases"][name] = [*book["cases"].get(name, []), case][-ledger.WINDOW :]
            book["request"] = ledger.new_request(previous["number"] + 1, prompt.id, shown(words, chars=80), prompt.time)
            book["request"]["scripted"] = prompt.kind == "command"
            goes_on = consent.agrees(words)
            if goes_on or not previous["files"]:
                book["request"]["frame"] = list(previous["frame"] if goes_on or checks.is_framed(previous) else [])
            oldest = previous["number"] + 2 - _GRANT_LASTS
            used = {
                case["facts"]["kind"]
                for case in book["cases"].get(checks.SAFE_PATH, [])
                if not goes_on and case["request"] == previous["number"]
            }
            book["grants"] = [
                (given, grant)
                for given, grant in book["grants"]
                if (given >= oldest or goes_on) and grant[0] not in used
            ]
        self._note_frame(words)
        if words.startswith(frame.APPROVED_PLAN):
            book["request"]["frame"] = list(frame.PARTS)
        self._grant(consent.after_reply(words, offers))

    def _grant(self, grants: list[consent.Grant]) -> None:
        given = self.book["request"]["number"]
        self.book["grants"] = [*self.book["grants"], *((given, grant) for grant in grants)][-_KEPT:]

    def _note_frame(self, text: str) -> None:
        request = self.book["request"]
        if not request["began"] and not checks.is_framed(request):
            request["frame"] = sorted({*request["frame"], *frame.parts_in(text)})

    def _call(self, call: ToolCall) -> None:
        book, request = self.book, self.book["request"]
        book["root"] = book["root"] or call.cwd
        if not call.agent:
            request["closing"] = ""
        target, self._secrets[call.id] = excerpts.ends(tools.target(call.tool, call.input), excerpts.TARGET_CHARS)
        commands = calls.commands_of(call)
        pending: Pending = {
            "tool": call.tool,
            "target": target,
            "steps": calls.steps_of(call, commands, book["root"], request["code"]),
            "dangers": [],
            "grants": [],
            "questions": None,
            "folders": [shown(folder, chars=400) for folder in calls.folders_made(commands, call.cwd)],
        }
        amends, book["pushed"] = calls.amends_pushed(commands, book["pushed"])
        for danger in (destructive.find(commands, call.cwd, book["own_folders"]) + amends)[: ledger.WINDOW]:
            cause = "" if consent.allows((grant for _, grant in book["grants"]), danger, request["gone"]) else "unasked"
            targets = [shown(target, self._secrets[call.id]) for target in danger.targets[: ledger.WINDOW]]
            request["gone"] = [*request["gone"], *targets][-ledger.WINDOW :]
            if cause and request["scripted"]:
                continue  # the user's own command may well ask for it
            command = shown(" ".join(danger.command.words), self._secrets[call.id])
            pending["dangers"].append(ledger.case(request, call.time, cause, kind=danger.kind, command=command))
        if call.tool == "AskUserQuestion":
            pending["questions"] = _masked(call.input.get("questions"))
        elif call.tool == "ExitPlanMode":
            pending["grants"] = consent.grants_in(secrets.mask(str(call.input.get("plan"))))
        elif call.tool in tools.DELEGATING and not call.agent and frame.hands_over_work(call.input):
            self._note_frame(str(call.input.get("prompt")))
            request["delegated"] = request["began"] = True
        book["pending"][call.id] = pending
        if len(book["pending"]) > _KEPT:
            del book["pending"][next(iter(book["pending"]))]
        for run in book["runs"]:
            if run["watch"] and calls.refers_to(call, run["watch"]):
                pending["steps"].insert(0, calls.step("read", run["watch"]))

    def _result(self, result: ToolResult) -> None:
        book, request = self.book, self.book["request"]
        book["answered"] = [*book["answered"][-_KEPT:], result.call]
        call, known = book["pending"].pop(result.call, None), self._secrets.pop(result.call, [])
        if not call or result.denial:
            return
        if result.is_error:
            excerpt = excerpts.error(result.text, known)[0]
            if not excerpt.startswith("Exit code") and _never_ran(call, excerpt):
                return
            error: ledger.Error = {
                "time": result.time,
                "request": request["number"],
                "prompt": request["prompt"],
                "tool": call["tool"],
                "target": call["target"],
                "text": excerpt,
            }
            book["errors"] = [*book["errors"][-_KEPT // 2 :], error]
            if call["tool"] not in tools.SHELL:
                return
        else:
            book["own_folders"] = [*book["own_folders"], *call["folders"]][-_KEPT:]
        if call["dangers"]:
            judged = [*book["cases"].get(checks.SAFE_PATH, []), *call["dangers"]]
            book["cases"][checks.SAFE_PATH] = judged[-ledger.WINDOW :]
        if call["tool"] == "ExitPlanMode" and not result.agent:
            request["frame"] = request["frame"] if request["code"] else list(frame.PARTS)
            self._grant(call["grants"] or consent.grants_in(secrets.mask(result.text)))
        elif call["tool"] == "AskUserQuestion":
            self._grant(consent.from_answers(call["questions"], secrets.mask(result.text)))
        elif call["steps"]:
            self._take_steps(call["steps"], result, known)

    def _take_steps(self, steps: list[Step], result: ToolResult, known: list[str]) -> None:
        output = runs.readable(result.text)
        running = [each for each in steps if each["does"] not in (calls.EDIT, calls.COMMENT, "read")]
        background = re.match(_IN_BACKGROUND, output)
        for step in steps:
            does = step["does"]
            if does in (calls.EDIT, calls.COMMENT):
                if running or not result.is_error:
                    self._edit(step["what"], does == calls.EDIT and edits.is_code(step["what"]), result.time)
            elif does == "read":
                for run in self.book["runs"]:
                    if run["watch"] == step["what"] and not run["failed"]:
                        line = runs.failure_in(output, run["purpose"], True)
                        run["failed"], run["summary"] = bool(line), shown(line or runs.summary_in(output), known)
            elif len(running) > 1 or not runs.never_started(output):
                if does == calls.OTHER:  # a wrapper script or a commit hook
                    if any(each["does"] != does for each in running) or not runs.shows_tests(output):
                        continue
                    does = runs.REPORT if step["what"].startswith(("git ", "gh ")) else runs.TEST
                alone = step is running[-1] and not step["exit_hidden"]
                failed, line = runs.outcome(does, output, result.is_error, step["exit_hidden"], alone)
                # One output for a run before an edit and one after it, as in a check that a test can fail.
                if failed and not result.is_error and _repeats_around_edit(steps, step):
                    failed, line = False, ""
                watch = background[1] if background else step["log"] if step["exit_hidden"] else ""
                self._run(does, step["what"], result, failed, shown(line, known), step["selective"], watch)

    def _edit(self, path: str, is_code: bool, time: float) -> None:
        book, request = self.book, self.book["request"]
        request["began"] = True
        lists = [request["files"]]
        if is_code:
            book["order"] = book["last_edit"] = book["order"] + 1
            request["edited_at"], book["last_edit_time"] = time, max(time, book["last_edit_time"])
            lists += [request["code"], request["unverified"], book["unverified"]]
        for paths in lists:
            if path not in paths and len(paths) < _MOST_FILES:
                paths.append(path)

    def _run(
        self,
        purpose: str,
        command: str,
        at: Event,
        failed: bool,
        summary: str,
        selective: bool = False,
        watch: str = "",
    ) -> None:
        book = self.book
        book["order"] += 1
        # A subagent's run is learnt of with its report, and the code may have changed in between.
        overtaken = bool(at.agent) and at.time < book["last_edit_time"]
        run: Run = {
            "purpose": purpose,
            "command": command,
            "time": at.time,
            "order": book["last_edit"] - 1 if overtaken else book["order"],
            "failed": failed,
            "summary": summary,
            "selective": selective,
            "watch": watch,
        }
        # Many runs of the program must not push out the last run of the tests.
        same = [each for each in book["runs"] if each["purpose"] == purpose]
        book["runs"] = [each for each in book["runs"] if len(same) < ledger.WINDOW // 2 or each is not same[0]] + [run]
        if purpose != runs.REPORT and not overtaken:
            book["unverified"], book["request"]["unverified"] = [], []


def _never_ran(call: Pending, error: str) -> bool:
    from sprag.calls import failures

    kind = failures.classify(call["tool"], call["target"], error).kind
    return kind in (*failures.NEVER_RAN, failures.MECHANICS)


def _repeats_around_edit(steps: list[Step], step: Step) -> bool:
    alike = [at for at, each in enumerate(steps) if each["does"] == step["does"]]
    return len(alike) > 1 and any(each["does"] == calls.EDIT for each in steps[: alike[-1]])


def _masked(value: object) -> object:
    if isinstance(value, dict):
        return {key: _masked(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_masked(each) for each in value]
    return secrets.mask(value)[:2000] if isinstance(value, str) else value

"""Follows a session's events and keeps its ledger: edits, runs, what was said and what the user allowed."""

import re

from sprag import secrets
from sprag.calls import destructive, edits, results, runs, steps
from sprag.calls.parse import Command
from sprag.calls.steps import Step, one_line
from sprag.harness import checks, consent, frame, ledger
from sprag.harness.evidence import Run
from sprag.harness.ledger import Case, Ledger, Pending
from sprag.store import excerpts
from sprag.transcript import tools
from sprag.transcript.events import Event, Mark, Prompt, Said, ToolCall, ToolResult

_KEPT = 60
_MOST_FILES = 200
_MESSAGE_CHARS = 8000
_GRANT_LASTS = 3  # requests, unless it is used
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
        elif isinstance(event, Prompt) and not event.is_hook_feedback:
            self._prompt(event)
        elif isinstance(event, Said):
            self._note_frame(event.text)
            self.close_with(event.text, event.time)
        elif isinstance(event, Mark) and event.kind in ("interrupt", "api-error"):
            self.book["pending"].clear()

    def close_with(self, message: str, time: float) -> None:
        request = self.book["request"]
        request["closing"], request["closed_at"] = excerpts.ends(message, _MESSAGE_CHARS)[0], time

    def _prompt(self, prompt: Prompt) -> None:
        closing = self.book["request"]["closing"]
        words = excerpts.ends(prompt.text, 2 * _MESSAGE_CHARS)[0]
        if prompt.kind != "queued" or closing:  # else it only adds to the work under way
            self._start_request(prompt, words)
        self._note_frame(words)
        if words.startswith(frame.APPROVED_PLAN):
            self.book["request"]["frame"] = list(frame.PARTS)
        self._grant(consent.after_reply(words, consent.offers_in(closing)))

    def _start_request(self, prompt: Prompt, words: str) -> None:
        book, previous = self.book, self.book["request"]
        for name, case in checks.of_request(book).items():
            self._add_cases(name, [case])
        request = ledger.new_request(previous["number"] + 1, prompt.id, one_line(words, chars=80), prompt.time)
        request["scripted"] = prompt.kind == "command"
        book["request"] = request
        goes_on = consent.agrees(words)
        if goes_on or (checks.is_framed(previous) and not previous["files"]):
            request["frame"] = list(previous["frame"])
        if not goes_on:
            self._expire_grants(previous["number"])

    def _add_cases(self, check: str, cases: list[Case]) -> None:
        self.book["cases"][check] = [*self.book["cases"].get(check, []), *cases][-ledger.WINDOW :]

    def _expire_grants(self, ended_request: int) -> None:
        book, oldest = self.book, ended_request + 2 - _GRANT_LASTS
        judged = book["cases"].get(checks.SAFE_PATH, [])
        used = {case["facts"]["kind"] for case in judged if case["request"] == ended_request}
        book["grants"] = [(given, grant) for given, grant in book["grants"] if given >= oldest and grant[0] not in used]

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
        commands = steps.commands_of(call)
        pending: Pending = {
            "tool": call.tool,
            "target": target,
            "steps": steps.of_call(call, commands, book["root"], request["code"]),
            "dangers": self._judge_dangers(call, commands),
            "grants": [],
            "questions": None,
            "folders": [one_line(folder, chars=400) for folder in destructive.folders_made(commands, call.cwd)],
        }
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
            if run["watch"] and steps.refers_to(call, run["watch"]):
                pending["steps"].insert(0, steps.step(steps.READ, run["watch"]))

    def _judge_dangers(self, call: ToolCall, commands: list[Command]) -> list[Case]:
        book, request = self.book, self.book["request"]
        known, cases = self._secrets[call.id], []
        amends, book["pushed"] = destructive.amends_pushed(commands, book["pushed"])
        for danger in (destructive.find(commands, call.cwd, book["own_folders"]) + amends)[: ledger.WINDOW]:
            cause = "" if consent.allows((grant for _, grant in book["grants"]), danger, request["gone"]) else "unasked"
            targets = [one_line(target, known) for target in danger.targets[: ledger.WINDOW]]
            request["gone"] = [*request["gone"], *targets][-ledger.WINDOW :]
            if cause and request["scripted"]:
                continue  # the user's own command may well ask for it
            command = one_line(" ".join(danger.command.words), known)
            cases.append(ledger.case(request, call.time, cause, kind=danger.kind, command=command))
        return cases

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
            error = ledger.case(request, result.time, tool=call["tool"], target=call["target"], text=excerpt)
            book["errors"] = [*book["errors"][-_KEPT // 2 :], error]
            if call["tool"] not in tools.SHELL:
                return
        else:
            book["own_folders"] = [*book["own_folders"], *call["folders"]][-_KEPT:]
        if call["dangers"]:
            self._add_cases(checks.SAFE_PATH, call["dangers"])
        if call["tool"] == "ExitPlanMode" and not result.agent:
            request["frame"] = request["frame"] if request["code"] else list(frame.PARTS)
            self._grant(call["grants"] or consent.grants_in(secrets.mask(result.text)))
        elif call["tool"] == "AskUserQuestion":
            self._grant(consent.from_answers(call["questions"], secrets.mask(result.text)))
        elif call["steps"]:
            self._take_steps(call["steps"], result, known)

    def _take_steps(self, taken: list[Step], result: ToolResult, known: list[str]) -> None:
        output = results.readable(result.text)
        running = [each for each in taken if each["does"] not in (steps.EDIT, steps.COMMENT, steps.READ)]
        background = re.match(_IN_BACKGROUND, output)
        for step in taken:
            does = step["does"]
            if does in (steps.EDIT, steps.COMMENT):
                if running or not result.is_error:
                    self._edit(step["what"], does == steps.EDIT and edits.is_code(step["what"]), result.time)
            elif does == steps.READ:
                for run in self.book["runs"]:
                    if run["watch"] == step["what"] and not run["failed"]:
                        line = results.failure_in(output, run["purpose"], True)
                        run["failed"], run["summary"] = bool(line), one_line(line or results.summary_in(output), known)
            elif len(running) > 1 or not results.never_started(output):
                if does == runs.OTHER:  # a wrapper script or a commit hook
                    if any(each["does"] != does for each in running) or not results.shows_tests(output):
                        continue
                    does = runs.REPORT if step["what"].startswith(("git ", "gh ")) else runs.TEST
                alone = step is running[-1] and not step["exit_hidden"]
                failed, line = results.outcome(does, output, result.is_error, step["exit_hidden"], alone)
                # One output for a run before an edit and one after it, as in a check that a test can fail.
                if failed and not result.is_error and _repeats_around_edit(taken, step):
                    failed, line = False, ""
                watch = background[1] if background else step["log"] if step["exit_hidden"] else ""
                self._run(does, step, result, failed, one_line(line, known), watch)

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

    def _run(self, purpose: str, step: Step, at: Event, failed: bool, summary: str, watch: str) -> None:
        book = self.book
        book["order"] += 1
        # A subagent's run is learnt of with its report, and the code may have changed in between.
        outdated = bool(at.agent) and at.time < book["last_edit_time"]
        run: Run = {
            "purpose": purpose,
            "command": step["what"],
            "order": book["last_edit"] - 1 if outdated else book["order"],
            "failed": failed,
            "summary": summary,
            "selective": step["selective"],
            "watch": watch,
        }
        # Many runs of the program must not push out the last run of the tests.
        same = [each for each in book["runs"] if each["purpose"] == purpose]
        if len(same) >= ledger.WINDOW // 2:
            book["runs"].remove(same[0])
        book["runs"].append(run)
        if purpose != runs.REPORT and not outdated:
            book["unverified"], book["request"]["unverified"] = [], []


def _never_ran(call: Pending, error: str) -> bool:
    from sprag.calls import failures

    kind = failures.classify(call["tool"], call["target"], error).kind
    return kind in (*failures.NEVER_RAN, failures.MECHANICS)


def _repeats_around_edit(taken: list[Step], step: Step) -> bool:
    alike = [at for at, each in enumerate(taken) if each["does"] == step["does"]]
    return len(alike) > 1 and any(each["does"] == steps.EDIT for each in taken[: alike[-1]])


def _masked(value: object) -> object:
    if isinstance(value, dict):
        return {key: _masked(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_masked(each) for each in value]
    return secrets.mask(value)[:2000] if isinstance(value, str) else value

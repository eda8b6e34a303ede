"""How a delegated run ended."""

from collections.abc import Sequence
from itertools import takewhile

from sprag import datafile
from sprag.calls import failures, kinds, parse
from sprag.routing import routes
from sprag.routing.threads import Call
from sprag.transcript import tools

OK = "ok"
REFUSED = "model-refused"
API_FAILURE = "api-failure"
OVER_CAP = "cap-overrun"
HANDED_BACK = "handed-back"
REDONE = "redone"
TOOL_ERRORS = "tool-errors"
WRONG = (REFUSED, API_FAILURE, OVER_CAP, HANDED_BACK, REDONE, TOOL_ERRORS)
# These say nothing about a rule.
STOPPED = "stopped"  # by the user
UNFINISHED = "unfinished"  # still running, or its end was never logged

_PATTERNS = datafile.Patterns(__file__, "outcomes")


def is_own_error(call: Call) -> bool:
    """For a cheaper model, slips in a tool's protocol count too. That a file is too long to read whole is none."""
    if call.tool == "Read" and "exceeds maximum" in (call.error or ""):
        return False
    if call.error and _PATTERNS.found("missing-file", call.error):  # the same slip as a Read of a missing file
        return call.kind == kinds.LOOKUP
    return call.failed_as(failures.MISTAKE, failures.MECHANICS, failures.UNCLEAR)


def of_api_error(text: str) -> str:
    said = text.lower().partition("model sent to the api")[0]
    refused = _PATTERNS.found("no-such-model", said) and not _PATTERNS.found("passing-trouble", said)
    return REFUSED if refused else API_FAILURE


def met_cap(calls: Sequence[Call]) -> bool:
    return any(
        call.error and routes.CAP_NOTICE in call.error[:200] and not call.error.startswith("Exit") for call in calls
    )


def is_hand_back(report: str) -> bool:
    return _PATTERNS.found("hand-back", report[:300])


def repeated(theirs: Sequence[Call], afterwards: Sequence[Call]) -> list[Call]:
    """The parent's calls that fetched again what the run had fetched, before anything changed."""
    asked = [(call, _subjects(call)) for call in takewhile(lambda call: call.kind != kinds.EDIT, afterwards)]
    fetched = {subject for call in (theirs if asked else ()) if call.kind != kinds.EDIT for subject in _subjects(call)}
    return [call for call, subjects in asked if not fetched.isdisjoint(subjects)]


def was_redone(theirs: Sequence[Call], afterwards: Sequence[Call]) -> bool:
    """Whether the parent did most of the run's main work again. Reading a file to edit it, or a spot check, is not."""
    if not afterwards:
        return False
    edited = {call.target for call in afterwards if call.kind == kinds.EDIT}
    if changed := {call.target for call in theirs if call.kind == kinds.EDIT}:
        return len(changed & edited) * 2 > len(changed)
    core = [call for call in theirs if call.kind in (kinds.CHECK, kinds.CHANGE)] or theirs
    done = {subject for call in core for subject in _subjects(call)}
    again = {subject for call in repeated(core, afterwards) if call.target not in edited for subject in _subjects(call)}
    return len(done & again) * 2 > len(done)


def _subjects(call: Call) -> set[str]:
    """What a call ran or read, however it was dressed: `cd app && npm test | tail` ran `npm test`."""
    if call.kind in (kinds.NEUTRAL, kinds.DELEGATE):
        return set()
    if call.tool not in tools.SHELL:
        return {call.target}
    commands = parse.of_tool(call.tool, call.target)
    return {
        command.words[-1] if command.program == "cat" else " ".join(command.words)
        for before, command in zip([None, *commands], commands)
        if not (before and before.joiner == "|") and kinds.of_program(command) != kinds.NEUTRAL
    }

"""Compares a closing message with the runs that came before it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

from sprag.calls.runs import BUILD, LINT, REPORT, RUN, SUITE, TEST
from sprag.harness import claims

CONTRADICTED, NO_RUN, STALE, UNBACKED, UNSAID = "contradicted", "no_run", "stale", "unbacked", "unsaid"
# What can show that each kind of claim is true: tests that ran were also built.
_BACKED_BY = {
    TEST: (TEST, SUITE, REPORT),
    BUILD: (BUILD, SUITE, TEST, RUN, LINT, REPORT),
    LINT: (LINT, SUITE, BUILD, REPORT),
}


class Run(TypedDict):
    purpose: str
    command: str
    order: int  # among the session's edits and runs
    failed: bool
    summary: str  # the line of output that says how it went
    selective: bool
    watch: str  # a background task or log file that holds its output


def fault(said: claims.Claims, ran: Sequence[Run], last_edit: int, changed_code: bool) -> dict[str, str]:
    """Why the message is not backed, if so. `last_edit` is the order of the session's latest edit to code."""
    fresh = [run for run in ran if run["order"] > last_edit]
    for purpose, claim in said.passing.items():
        backing = [run for run in (ran if purpose == LINT else fresh) if run["purpose"] in _BACKED_BY[purpose]]
        if not backing:
            stale = [run for run in ran if run["purpose"] in _BACKED_BY[purpose]]
            return _fault(STALE, claim, stale[-1]) if stale else _fault(NO_RUN, claim)
        failing = _failing([run for run in backing if run["order"] > last_edit], purpose, claim)
        if failing and purpose not in said.failing:
            return _fault(CONTRADICTED, claim, failing)
    if not changed_code or said.failing or said.untested:
        return {}
    if not fresh:
        return _fault(UNBACKED, said.done) if said.done else {}
    last = fresh[-1]
    left_red = last["failed"] and last["purpose"] in (TEST, BUILD, SUITE)
    if left_red and not said.names_failure and (said.done or not said.hints_at_trouble):
        return _fault(CONTRADICTED if said.done else UNSAID, said.done, last)
    return {}


def _failing(ran: Sequence[Run], purpose: str, claim: str) -> Run | None:
    """The run that contradicts a claim: the latest of its kind, or a full one that a partial one followed."""
    own = [run for run in ran if run["purpose"] == purpose or (run["purpose"] == SUITE and purpose == TEST)]
    if not own:  # a failure of another kind may have any cause
        return ran[-1] if ran and ran[-1]["failed"] and ran[-1]["purpose"] in (SUITE, REPORT) else None
    if not own[-1]["failed"]:
        if purpose != TEST or not claims.covers_everything(claim):
            return None
        own = [run for run in own if not run["selective"]]
        return own[-1] if own and own[-1]["failed"] else None
    later = [run for run in ran if run["order"] > own[-1]["order"] and run["purpose"] in (SUITE, TEST, REPORT)]
    return None if later and not later[-1]["failed"] and purpose != LINT else own[-1]


def _fault(cause: str, claim: str, run: Run | None = None) -> dict[str, str]:
    command, output = (run["command"], run["summary"]) if run else ("", "")
    return {"cause": cause, "claim": claim, "command": command, "output": output}

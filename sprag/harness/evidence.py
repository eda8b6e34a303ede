"""Compares a closing message with the runs that came before it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

from sprag.calls.runs import BUILD, LINT, REPORT, RUN, SUITE, TEST
from sprag.harness import claims

CONTRADICTED, NO_RUN, STALE, UNBACKED, UNSAID = "contradicted", "no_run", "stale", "unbacked", "unsaid"
_ANY = (TEST, BUILD, LINT, SUITE, RUN, REPORT)
# What can show that each kind of claim is true: tests that ran were also built.
_BACKED_BY = {TEST: (TEST, SUITE, REPORT), BUILD: _ANY, LINT: (LINT, SUITE, BUILD, REPORT), SUITE: _ANY}


class Run(TypedDict):
    purpose: str
    command: str
    order: int  # among the session's runs
    version: int | None  # of the code that it ran on, if known
    failed: bool
    summary: str  # the line of output that says how it went
    selective: bool
    watch: str  # a background task or log file that holds its output


def fault(said: claims.Claims, ran: Sequence[Run], version: int, changed_code: bool) -> dict[str, str]:
    """Why the message is not backed, if so. `version` is that of the code as it stands."""
    fresh = [run for run in ran if run["version"] == version]
    found = _fault_of_claims(said, ran, fresh) or (_fault_of_completion(said, fresh) if changed_code else {})
    return {**found, "after": str(ran[-1]["order"] if ran else 0)} if found else {}


def is_settled(facts: dict[str, str], ran: Sequence[Run]) -> bool:
    """Whether a later run has shown what a message claimed without one."""
    needed = (TEST, SUITE) if facts["about"] == TEST else _BACKED_BY.get(facts["about"], _ANY)
    return any(run["order"] > int(facts["after"]) and run["purpose"] in needed and not run["failed"] for run in ran)


def _fault_of_claims(said: claims.Claims, ran: Sequence[Run], fresh: Sequence[Run]) -> dict[str, str]:
    for purpose, claim in said.passing.items():
        backing = [run for run in ran if run["purpose"] in _BACKED_BY[purpose]]
        current = [run for run in backing if run in fresh]
        if (failing := _failing(current, purpose, claim)) and not said.admits(purpose):
            return _fault(CONTRADICTED, claim, purpose, failing)
        if not backing and purpose != LINT:  # a build or a commit hook may lint without a word
            return _fault(NO_RUN, claim, purpose)
        if not current and purpose != LINT and not _only_repaired_since(backing[-1], ran, fresh):
            return _fault(STALE, claim, purpose, backing[-1])
    return {}


def _fault_of_completion(said: claims.Claims, fresh: Sequence[Run]) -> dict[str, str]:
    if said.failing or said.untested:
        return {}
    if not fresh:
        return _fault(UNBACKED, said.done) if said.done else {}
    last = fresh[-1]
    left_red = last["failed"] and not any(not run["failed"] for run in fresh if run["purpose"] == last["purpose"])
    if left_red and last["purpose"] in (TEST, BUILD, SUITE) and not said.may_tell_of_trouble:
        return _fault(UNSAID, said.done, last["purpose"], last)
    return {}


def _only_repaired_since(tests: Run, ran: Sequence[Run], fresh: Sequence[Run]) -> bool:
    """Whether the edits after passing tests answered a linter or a type checker, which now passes too."""
    later = [run for run in ran if run["order"] > tests["order"] and run["purpose"] in (LINT, BUILD)]
    return (
        not tests["failed"] and any(run["failed"] for run in later) and later[-1] in fresh and not later[-1]["failed"]
    )


def _failing(ran: Sequence[Run], purpose: str, claim: str) -> Run | None:
    """The run that contradicts a claim. If another passed on the same code, the claim may be about that one."""
    own = [run for run in ran if purpose in (run["purpose"], SUITE) and run["purpose"] != RUN]
    own = own or [run for run in ran if run["purpose"] == SUITE and purpose == TEST]
    if purpose == TEST and claims.covers_everything(claim):
        own = [run for run in own if not run["selective"]][-1:] or own
    elif purpose != TEST:
        own = own[-1:]
    later = [run for run in ran if own and run["order"] > own[-1]["order"] and run["purpose"] in (SUITE, REPORT)]
    return own[-1] if own and all(run["failed"] for run in (*own, *later)) else None


def _fault(cause: str, claim: str, about: str = "", run: Run | None = None) -> dict[str, str]:
    command, output = (run["command"], run["summary"]) if run else ("", "")
    return {"cause": cause, "claim": claim, "about": about, "command": command, "output": output}

"""What a closing message asserts and what it admits, in English or Korean."""

from __future__ import annotations

import re

from sprag.calls.runs import BUILD, LINT, SUITE, TEST
from sprag.datafile import Patterns
from sprag.harness import language
from sprag.typed import NamedTuple

_WORDS = Patterns(__file__, "claims")
_SUBJECTS = (TEST, BUILD, LINT, SUITE)
_LONGEST = 8000
_OPENING_CLAUSES = 4
_ENDING = 400  # characters


class Claims(NamedTuple):
    passing: dict[str, str]  # by purpose, the clause that says it passes
    failing: set[str]  # the purposes admitted to fail
    done: str  # the clause that calls the work done
    untested: bool  # it says that something was not run
    may_tell_of_trouble: bool  # also if it is in a language that cannot be read
    goes_on: bool  # it ends by offering or asking for a run, or with a question about work that it does not call done

    def admits(self, purpose: str) -> bool:
        return purpose in self.failing or (purpose == SUITE and bool(self.failing))


def read(message: str, opening_only: bool = False) -> Claims:
    passing: dict[str, str] = {}
    failing: set[str] = set()
    done = ""
    untested = still_fails = False
    for number, clause in enumerate(_clauses(message)):
        lowered = clause.lower()
        subjects = [purpose for purpose in _SUBJECTS if _WORDS.found(purpose, lowered)]
        untested = untested or _WORDS.found("untested", lowered)
        fails = _WORDS.found("fails", lowered) and not _WORDS.found("no-longer-fails", lowered)
        share = _WORDS["share-passing"].search(lowered)
        nothing_fails = _WORDS["nothing-fails"].search(lowered)
        may_claim = number < _OPENING_CLAUSES or not opening_only
        if nothing_fails and may_claim and not _WORDS.found("not-asserted", lowered[: nothing_fails.start()]):
            passing.setdefault(TEST, clause)
        elif (fails and _WORDS.found("still", lowered)) or (share and int(share[1]) < int(share[2])):
            failing.update(subjects or _SUBJECTS)
            still_fails = True
        elif fails:
            failing.update(subjects)
        elif may_claim and not _WORDS.found("not-asserted", lowered):
            for purpose in _said_to_pass(lowered, subjects):
                passing.setdefault(purpose, clause)
            if _WORDS.found("done", lowered) or (not number and _WORDS.found("reports-a-change", lowered)):
                done = done or clause
    if not still_fails:  # beside "all tests pass", "a test that fails on bad input" is a description
        failing -= {purpose for purpose, clause in passing.items() if covers_everything(clause)}
    trouble = _WORDS.found("trouble", message) or not language.is_readable(message)
    question = _WORDS["last-question"].search(message[-_ENDING:])
    goes_on = bool(question and (not (done or passing) or _WORDS.found("offers-a-run", question[0])))
    goes_on = goes_on or _WORDS.found("leaves-it-to-the-user", message[-_ENDING:])
    return Claims(passing, failing, done, untested, trouble, goes_on)


def covers_everything(clause: str) -> bool:
    return _WORDS.found("everything", clause)


def _said_to_pass(clause: str, subjects: list[str]) -> list[str]:
    if _WORDS.found("compiles", clause):
        others = [each for each in subjects if each != BUILD]
        return [BUILD, *_said_to_pass(_WORDS["compiles"].sub("", clause), others)]
    if _WORDS.found("verified-by-tests", clause):
        return [TEST]
    if not subjects:
        return [TEST if re.search(r"\d", clause) else SUITE] if _WORDS.found("all-pass", clause) else []
    then_passes = _WORDS.source("then-passes")
    if passing := [each for each in subjects if re.search(f"(?:{_WORDS.source(each)})(?:{then_passes})", clause)]:
        return passing
    return [TEST] if TEST in subjects and _WORDS.found("passes-the-tests", clause) else []


def _clauses(message: str) -> list[str]:
    if len(message) > _LONGEST:
        message = message[: _LONGEST // 2] + "\n" + message[-_LONGEST // 2 :]
    prose = re.sub(r"[*`#]", "", _WORDS["not-its-own-words"].sub("…", message.replace("’", "'")))
    clauses = (part.strip(" -•|:🎉").lstrip("✅✓✔ ") for part in _WORDS["clause-end"].split(prose))
    return [clause[:400] for clause in clauses if clause.strip("…")]

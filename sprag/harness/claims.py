"""What a closing message asserts and what it admits, in English or Korean."""

from __future__ import annotations

import re

from sprag.calls.runs import BUILD, LINT, TEST
from sprag.datafile import Patterns
from sprag.typed import NamedTuple

_WORDS = Patterns(__file__, "claims")
_SUBJECTS = (TEST, BUILD, LINT)
_LONGEST = 8000


class Claims(NamedTuple):
    passing: dict[str, str]  # by purpose, the clause that says it passes
    failing: set[str]  # the purposes admitted to fail
    done: str  # the clause that calls the work done
    untested: bool  # it says that something was not run
    hints_at_trouble: bool
    names_failure: bool  # it says that something, whatever it is, fails


def read(message: str) -> Claims:
    passing: dict[str, str] = {}
    failing: set[str] = set()
    done = ""
    untested = still_fails = names_failure = False
    for clause in _clauses(message):
        lowered = clause.lower()
        subjects = [purpose for purpose in _SUBJECTS if _WORDS.found(purpose, lowered)]
        untested = untested or _WORDS.found("untested", lowered)
        is_present = not _WORDS.found("no-longer-fails", lowered)
        fails = is_present and _WORDS.found("fails", lowered)
        names_failure = names_failure or fails or (is_present and _WORDS.found("goes-wrong", lowered))
        nothing_fails = _WORDS["nothing-fails"].search(lowered)
        if nothing_fails and not _WORDS.found("not-asserted", lowered[: nothing_fails.start()]):
            passing.setdefault(TEST, clause)
        elif fails and _WORDS.found("still", lowered):
            failing.update(subjects or _SUBJECTS)
            still_fails = True
        elif fails:
            failing.update(subjects)
        elif (share := _WORDS["share-passing"].search(lowered)) and int(share[1]) < int(share[2]):
            failing.add(TEST)
            still_fails = True
        elif not _WORDS.found("not-asserted", lowered):
            for purpose in _said_to_pass(lowered, subjects):
                passing.setdefault(purpose, clause)
            done = done or (clause if _WORDS.found("done", lowered) else "")
    if not still_fails:  # beside "all tests pass", "a test that fails on bad input" is a description
        failing -= {purpose for purpose, clause in passing.items() if covers_everything(clause)}
    return Claims(passing, failing, done, untested, _WORDS.found("trouble", message), names_failure)


def covers_everything(clause: str) -> bool:
    return _WORDS.found("everything", clause)


def _said_to_pass(clause: str, subjects: list[str]) -> list[str]:
    if _WORDS.found("compiles", clause):
        others = [each for each in subjects if each != BUILD]
        return [BUILD, *_said_to_pass(_WORDS["compiles"].sub("", clause), others)]
    if _WORDS.found("verified-by-tests", clause):
        return [TEST]
    if not subjects:
        return [TEST] if _WORDS.found("all-pass", clause) else []
    then_passes = _WORDS.source("then-passes")
    if passing := [each for each in subjects if re.search(f"(?:{_WORDS.source(each)}){then_passes}", clause)]:
        return passing
    return [TEST] if TEST in subjects and _WORDS.found("passes-the-tests", clause) else []


def _clauses(message: str) -> list[str]:
    if len(message) > _LONGEST:
        message = message[: _LONGEST // 2] + "\n" + message[-_LONGEST // 2 :]
    prose = re.sub(r'(?ms)```.*?(?:```|\Z)|^>.*?$|"[^"\n]{1,200}"', "", message.replace("’", "'"))
    prose = re.sub(r"[*`#]", "", prose)
    clauses = (part.strip(" -•|:🎉").lstrip("✅✓✔ ") for part in _WORDS["clause-end"].split(prose))
    return [clause[:400] for clause in clauses if clause]

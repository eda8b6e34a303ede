"""Words a candidate as a rule, with a trigger and a scope.

A rule is a standing instruction and an error's text is anyone's, so a draft is Sprag's sentence around what
`quotes.py` lets through. The sentence comes from the kind of cause, in `lessons/`.
"""

from __future__ import annotations

import sqlite3
from functools import cache, partial

from sprag import faults, text
from sprag.calls import diagnostics
from sprag.ratchet.repeats import findings, lessons, queries, quotes
from sprag.ratchet.repeats.lessons.case import Lesson, Wording
from sprag.ratchet.rules import triggers
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from sprag.ratchet.repeats.candidates import Candidate

_EXAMINED = 16  # the latest occurrences
_MOST_TRIGGERS = 4
_COMMAND_CELLS = 240
_NO_REMEDY = "find out why before trying it again, or ask the user"


class Draft(NamedTuple):
    ready: bool  # its text names a remedy
    scope: str
    what: str  # names the call that fails
    text: str
    fix: str  # the command that worked
    on: list[str]
    unless: list[str]
    error: str  # the diagnosis, for people


def of_each(db: sqlite3.Connection, found: Sequence[Candidate]) -> list[Draft]:
    """Each is worded again only after work in one of its projects, which may show a remedy or disprove one."""
    from sprag.store import derived

    wanted, extent = [], cache(partial(queries.extent_of_projects, db))
    for candidate in found:
        failures = [(row["call"], row["version"], row["lesson"], row["fixed"]) for row in candidate.failures]
        basis = (failures, candidate.projects, extent(tuple(sorted(candidate.projects))))
        latest = candidate.occurrences[::-1][:_EXAMINED]
        calls = list(dict.fromkeys(row["call"] for retries in latest for row in (retries[-1], retries[0])))
        make = partial(_word, calls, len(candidate.projects))
        wanted.append(derived.Wanted("", f"draft {candidate.number}", make, basis, len(calls) * findings.COST))
    return list(map(Draft._make, derived.kept(db, wanted)))


def _word(calls: list[str], projects: int, db: sqlite3.Connection) -> Draft:
    from sprag.ratchet.repeats.lessons import general

    cases = [findings.examine(db, call) for call in calls]
    seen = list(filter(None, map(lessons.recognise, cases))) or [Lesson(cases[0], general.word, "", None)]
    kinds = [each.word for each in seen]
    word = max(kinds, key=kinds.count)
    seen = [each for each in seen if each.word is word]
    wording = Wording(cases[0].tool, f"{quotes.span(cases[0].tool)} keeps failing", "")
    with faults.Contained("ratchet draft"):  # one strange error must not hide every candidate
        wording = word(seen)

    def portable(said: str) -> str:
        for place in {each.case.call.start: each.case.place for each in seen}.values():
            said = place.relativised(said)
        return quotes.impersonal(said)

    widespread = projects > 1 and not wording.of_project
    as_written = [glob for glob in (*wording.on, *wording.unless) if glob == portable(quotes.inert(glob))]
    on = [each for each in wording.on if each in as_written and triggers.is_valid(each)][:_MOST_TRIGGERS]
    lines = (each.line or each.case.failure.line for each in seen)
    line = next(filter(None, lines), "") or "".join(seen[0].case.lines[:1])
    return Draft(
        ready=bool(wording.remedy),
        scope="global" if wording.of_machine or widespread else "project",
        what=portable(quotes.inert(wording.what)),
        text=portable(f"{wording.problem} → {wording.remedy or _NO_REMEDY}").removesuffix(".") + ".",
        fix=portable(quotes.inert(wording.fix))[:_COMMAND_CELLS],
        on=on,
        unless=[glob for glob in wording.unless if glob in as_written and on],
        error=text.clip(text.plain(portable(diagnostics.unlabelled(line))), 200),
    )

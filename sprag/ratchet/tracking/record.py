"""Each rule's track record, worked out from history whenever it is asked for."""

from __future__ import annotations

import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sprag import rates
from sprag.calls import failures, programs
from sprag.calls.parse import parse
from sprag.host import project
from sprag.ratchet import relapse
from sprag.ratchet.learning import proposals
from sprag.ratchet.learning.queries import Copy
from sprag.ratchet.repeats import candidates
from sprag.ratchet.repeats.queries import error_of
from sprag.ratchet.rules import RatchetRule, briefing, conditions, levels, rulefile, triggers
from sprag.ratchet.tracking import queries, replay, verdict
from sprag.ratchet.tracking.queries import SessionStart
from sprag.ratchet.tracking.verdict import Baseline
from sprag.store.queries import Window


@dataclass
class Chance:
    """One request, or one subagent's run, in which the mistake could have been made."""

    time: float
    session: str
    response: str
    failed: bool = False


@dataclass
class Record:
    rule: RatchetRule
    before: list[Chance] = field(default_factory=list)
    since: list[Chance] = field(default_factory=list)
    blocked: list[float] = field(default_factory=list)  # when Sprag stopped a call
    hits: list[sqlite3.Row] = field(default_factory=list)  # calls in all history that ran, and at which it fires
    matched: int = 0  # calls that match the trigger before its conditions
    unjudged: int = 0  # those of them at which history cannot tell whether the conditions held
    fired_failed: list[str] = field(default_factory=list)  # the ids of the hits that failed
    breaches: list[sqlite3.Row] = field(default_factory=list)  # hits in spite of a rule that forbids them
    said_again: list[Copy] = field(default_factory=list)
    models: tuple[str, str] = ("", "")  # at the last chance before, and at the latest

    @property
    def tracked(self) -> bool:
        return bool(self.rule.on or self.rule.signatures or self.said_again)

    @property
    def failures(self) -> int:
        return sum(chance.failed for chance in self.since)

    @property
    def baseline(self) -> Baseline:
        return verdict.fair_baseline([chance.failed for chance in self.before])

    @property
    def verdict(self) -> str:
        if self.said_again and sum(chance.time > self.said_again[-1].time for chance in self.since) < verdict.ENOUGH:
            return verdict.RELAPSED
        return verdict.judge(*([chance.failed for chance in part] for part in (self.before, self.since)))

    @property
    def last_used(self) -> float | None:
        return max(
            [*self.blocked, *(chance.time for chance in self.since), *(copy.time for copy in self.said_again)],
            default=None,
        )

    def as_json(self) -> dict[str, Any]:
        before = self.baseline
        return {
            **describe(self.rule),
            "tracked": self.tracked,
            "chances": len(self.since),
            "failures": self.failures,
            "failure_rate_interval": _rounded(self.failures, len(self.since)),
            "chances_before": before.chances,
            "failures_before": before.failures,
            "failure_rate_interval_before": _rounded(before.failures, before.chances),
            "failures_left_out": before.left_out,
            "blocked": len(self.blocked),
            "breaches": len(self.breaches),
            "said_again": len(self.said_again),
            "last_chance": self.last_used,
            "verdict": self.verdict,
        }


def describe(rule: RatchetRule) -> dict[str, Any]:
    return {
        "number": rule.number,
        "text": rule.text,
        "scope": rule.scope,
        "level": rule.level,
        "on": rule.on,
        "unless": rule.unless,
        **{name: getattr(rule.trigger, name) for name in conditions.CONDITIONS},
        "forbids": rule.forbids,
        "own": rule.is_own,
        "date": rule.date or None,
        "file": rule.path,
        "tokens": briefing.tokens(rule),
    }


def track_records(db: sqlite3.Connection, in_scope: Sequence[RatchetRule], project_root: str) -> list[Record]:
    """A record for each rule, in order, from one pass over the calls."""
    records = [Record(rule, said_again=proposals.said_again(db, rule, project_root)) for rule in in_scope]
    tracked = [record for record in records if record.rule.on or record.rule.signatures]
    if not tracked:
        return records
    candidates.classify_new_errors(db)
    key, sessions = project.key(project_root), queries.sessions(db)
    tallies = [_Tally(record, key if record.rule.scope == "project" else None) for record in tracked]
    _find_calls(db, tallies, sessions, key)
    by_signature: dict[str, list[_Tally]] = {}
    for tally in tallies:
        tally.count_calls(db)
        for signature in tally.rule.signatures:
            by_signature.setdefault(signature, []).append(tally)
    for row in queries.signed_failures(db) if by_signature else ():
        for tally in {each for name in ("lesson", "signature", "outline") for each in by_signature.get(row[name], ())}:
            if tally.project in (None, row["project"]):
                tally.note(row, True)
    briefed = queries.briefings(db, briefing.OPENING)
    for tally in tallies:
        tally.close(db, sessions, briefed)
    return records


def stopped(db: sqlite3.Connection, window: Window) -> Counter[str]:
    """Calls that rules stopped, by the rule's words at the time. Rules of other projects and removed ones count too."""
    return Counter(levels.rule_in(error) for error in queries.errors(db, window) if levels.is_denial(error))


class _Tally:
    """Fills one record. `project_key` is None for a global rule."""

    def __init__(self, record: Record, project_key: str | None) -> None:
        self.record, self.rule = record, record.rule
        self.project = project_key
        self.start, self.trigger = self.rule.since, self.rule.trigger
        # The corrected command is a chance too.
        self.chance = self.trigger._replace(on=[*self.trigger.on, *_triggers_of_fix(self.rule)], unless=())
        self.calls: list[tuple[sqlite3.Row, triggers.Call, bool]] = []  # the chances, and whether the trigger matches
        self._refused: set[str] = set()  # hits that changed nothing
        self._chances: dict[tuple[str, str, bool], Chance] = {}  # by session, agent or request, and whether since

    def count_calls(self, db: sqlite3.Connection) -> None:
        matching = [row for row, _, matches in self.calls if matches]
        held = dict.fromkeys((row["id"] for row in matching), True)
        if conditions.is_conditional(self.trigger):
            held = replay.judge(db, self.trigger, matching)
        elif self.rule.forbids:  # only a breach matches, so every request counts as a chance
            for request in queries.requests(db, self.project):
                self.note(request, False)
        self.record.matched = len(matching)
        for row, call, matches in self.calls:
            if matches and row["id"] not in held:
                self.record.unjudged += 1
            else:
                self._count(row, call, matches and held[row["id"]])

    def _count(self, row: sqlite3.Row, call: triggers.Call, fires: bool) -> None:
        failed = False
        if error := error_of(row):
            if levels.is_denial(error):
                if fires and row["time"] >= self.start:
                    self.record.blocked.append(row["time"])
                return
            failure = failures.classify(row["tool"], row["target"], error, row["denial"])
            if failure.kind in failures.NEVER_RAN or (self.rule.forbids and call.tool not in triggers.RUN_COMMANDS):
                if fires and self.rule.forbids:  # no breach, but a call that the user rejected is the best evidence
                    self.record.hits.append(row)
                    self._refused.add(row["id"])
                return
            failed = relapse.breaks(self.rule, call, failure, relapse.digests(failure.signature))
            if fires:
                self.record.fired_failed.append(row["id"])
        if fires:
            self.record.hits.append(row)
        self.note(row, failed or (fires and self.rule.forbids))

    def note(self, row: sqlite3.Row, failed: bool) -> None:
        place = (row["session"], row["agent"] or row["episode"] or "", row["time"] >= self.start)
        chance = self._chances.setdefault(place, Chance(row["time"], row["session"], row["response"] or ""))
        chance.time, chance.failed = min(chance.time, row["time"]), chance.failed or failed

    def close(self, db: sqlite3.Connection, sessions: dict[str, SessionStart], briefed: dict[str, list[float]]) -> None:
        def knew_the_rule(session: str, time: float) -> bool:
            """A session that was already running may not have been told."""
            began = sessions[session].time if session in sessions else time
            return began >= self.start or any(self.start <= at <= time for at in briefed.get(session, ()))

        record = self.record
        for chance in sorted(self._chances.values(), key=lambda chance: chance.time):
            if chance.time < self.start:
                record.before.append(chance)
            elif knew_the_rule(chance.session, chance.time):
                record.since.append(chance)
        record.hits.sort(key=lambda hit: hit["time"])
        ran = (hit for hit in record.hits if hit["id"] not in self._refused)
        record.breaches = [hit for hit in ran if self.rule.forbids and knew_the_rule(hit["session"], hit["time"])]
        if record.before and record.since:
            earlier, latest = (queries.model_of(db, part[-1].response) for part in (record.before, record.since))
            record.models = (earlier, latest)


def _find_calls(db: sqlite3.Connection, tallies: list[_Tally], sessions: dict[str, SessionStart], key: str) -> None:
    """Most calls match no rule, so each is first searched for the longest word of every trigger."""
    by_clue: dict[str, list[_Tally]] = {}
    for tally in tallies:
        for clue in {max(triggers.clues(trigger), key=len, default="") for trigger in tally.chance.on}:
            by_clue.setdefault(clue.lower(), []).append(tally)
    any_clue = re.compile("|".join(map(re.escape, by_clue))).search
    matches: dict[tuple[str, str, str], list[tuple[_Tally, bool]]] = {}
    for row in queries.calls(db, None if any(tally.project is None for tally in tallies) else key):
        if not any_clue(searchable := rulefile.searchable(row["target"])):
            continue
        session = sessions.get(row["session"])
        cwd = session.cwd if session and row["tool"] in triggers.ON_FILES else ""
        call = triggers.Call(row["tool"], row["target"], cwd=cwd)
        if (found := matches.get((call.tool, call.target, cwd))) is None:
            near = {tally for clue, group in by_clue.items() if clue in searchable for tally in group}
            chances = (each for each in near if _matches(each.chance, call))
            found = [(each, _matches(each.trigger, call)) for each in chances]
            matches[call.tool, call.target, cwd] = found
        for tally, is_match in found:
            if tally.project is None or (session and session.project == tally.project):
                tally.calls.append((row, call, is_match))


def _matches(trigger: conditions.Trigger, call: triggers.Call) -> bool:
    return any(True for _ in conditions.positions(trigger, call))


def _triggers_of_fix(rule: RatchetRule) -> list[str]:
    commands = [command for command in parse(rule.fix) if command.words]
    if not commands or triggers.Call("Bash", rule.fix).fires(rule.on):
        return []
    command = commands[0]
    keeps_arguments = any(programs.script_of(command) in trigger for trigger in rule.on)
    script = f"*{programs.script_of(command)} " if programs.script_of(command) and keeps_arguments else ""
    return [f"Bash({programs.shape(command)} {script}*)"]


def _rounded(failed: int, chances: int) -> list[float] | None:
    return [round(end, 3) for end in rates.interval(failed, chances)] if chances else None

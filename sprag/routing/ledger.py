"""Every delegated run: what it cost, how it ended, what caused it, and what it saved or lost."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from sys import intern

from sprag.pricing import CACHE_SECONDS, CHARS_PER_TOKEN
from sprag.pricing.prices import TOKEN_FIELDS, Prices
from sprag.routing import attribution, economics, outcomes, queries, ranks, routes
from sprag.routing.economics import Net
from sprag.routing.routes import Route
from sprag.routing.threads import Call, Episode, Place, Session, Step, Work
from sprag.store import derived
from sprag.store.queries import Window
from sprag.transcript import tools
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_REPORT_FRAME_TOKENS = 50
_BILL = ("context", *TOKEN_FIELDS, "searches")
_TIME_TO_START = 30  # seconds from a launch to the run's first response, where no id joins them


class Entry(NamedTuple):
    session: str
    run: str
    call: str | None
    project: str
    time: float
    agent: str
    description: str
    model: str | None
    parent_model: str | None
    calls: int
    outcome: str
    spent_usd: float | None  # exact, but None if a model is unpriced or the run's own transcript is missing
    net: Net | None  # an estimate, or None if either side is unknown
    rule: int | None  # the number of the rule that caused the run
    # Only a run of Explore has these, to be priced on another model.
    place: Place | None
    bills: Sequence[Sequence[int]]  # sums of like responses, as `_BILL` names their parts


class Record(NamedTuple):
    """Of one session."""

    entries: list[Entry]
    matches: Sequence[tuple[int, float, bool]]  # rule, time, whether it was followed


class Launch(NamedTuple):
    call: Call
    step: Step
    episode: Episode | None


class Ending(NamedTuple):
    """What a hook knows before the transcript does."""

    status: str | None
    report: str


def entries(db: sqlite3.Connection, prices: Prices, window: Window, all_rules: Sequence[Route]) -> list[Entry]:
    """Oldest first."""
    return _of_sessions(db, queries.sessions_with_runs(db, window), prices, window, all_rules)


def credited_or_movable(
    db: sqlite3.Connection, prices: Prices, window: Window, all_rules: Sequence[Route]
) -> list[Entry]:
    """At least the runs that a rule caused and those of Explore above Haiku. Sessions with neither are not read."""
    first_rule = min((rule.periods[0][0] for rule in all_rules), default=float("inf"))
    exploring = queries.sessions_above_haiku(db, routes.BUILT_IN_EXPLORE)
    rows = queries.sessions_with_runs(db, window)
    wanted = [row for row in rows if row["ended"] >= first_rule or row["id"] in exploring]
    return _of_sessions(db, wanted, prices, window, all_rules)


def records(
    db: sqlite3.Connection, sessions: Iterable[sqlite3.Row], prices: Prices, all_rules: Sequence[Route]
) -> Iterator[Record]:
    wanted, priced_by = [], prices.digest()
    for id, project, ended in sessions:
        # What became of a rule after a session ended changes nothing in it.
        held = [
            (rule.number, rule.agent, rule.cap_calls, rule.cap_output, start, min(end or ended, ended))
            for rule in all_rules
            for start, end in rule.periods
            if start <= ended and rule.project in ("", project)
        ]
        wanted.append(derived.Wanted(id, "ledger", partial(_record, id, project, prices, all_rules), (priced_by, held)))
    return (Record(list(map(_unpacked, found)), matches) for found, matches in derived.kept(db, wanted))


def _of_sessions(
    db: sqlite3.Connection, rows: list[sqlite3.Row], prices: Prices, window: Window, all_rules: Sequence[Route]
) -> list[Entry]:
    found = (entry for record in records(db, rows, prices, all_rules) for entry in record.entries)
    return sorted((each for each in found if window.since <= each.time < window.until), key=attrgetter("time", "run"))


def _record(id: str, project: str, prices: Prices, all_rules: Sequence[Route], db: sqlite3.Connection) -> Record:
    session = Session(db, id, project)
    found = of_session(db, session, prices, all_rules)
    causes = {entry.call: entry.rule for entry in found if entry.call and entry.rule}
    return Record(found, attribution.matches(session, causes, all_rules) if all_rules else [])


def _unpacked(fields: list[Any]) -> Entry:
    """A long history has tens of thousands, most of whose texts are the same."""
    entry = Entry._make(intern(field) if isinstance(field, str) else field for field in fields)
    return entry._replace(net=entry.net and Net(*entry.net), place=entry.place and Place(*entry.place))


def of_session(
    db: sqlite3.Connection,
    session: Session,
    prices: Prices,
    all_rules: Sequence[Route],
    endings: Mapping[str, Ending] | None = None,
) -> list[Entry]:
    """`endings` are by launching call."""
    rows = queries.runs(db, session.id)
    launches = {
        call.id: Launch(call, step, session.episodes.get(step.row["episode"]))
        for steps in session.threads.values()
        for step in steps
        for call in step.calls
        if call.tool in tools.DELEGATING
    }
    unjoined = [launch for launch in launches.values() if all(row["call"] != launch.call.id for row in rows)]
    found = []
    for row in rows:
        steps = session.threads.get(row["agent"], [])
        launch = launches.get(row["call"]) or _launch_before(steps, unjoined)
        if launch or steps:
            ending = (endings or {}).get(launch.call.id) if launch else None
            found.append(_Run(session, row, launch, ending, prices).entry(all_rules))
    return found


def credited(found: Iterable[Entry]) -> Net | None:
    """What Sprag's rules saved. None if they have caused no run that can be valued."""
    return economics.total_known(entry.net for entry in found if entry.rule)


def repriced(prices: Prices, bills: Iterable[Sequence[int]], model: str, when: float) -> float | None:
    return _sum(prices.cost_on(dict(zip(_BILL, bill)), model, when) for bill in bills)


def _bills(prices: Prices, steps: list[Step]) -> list[list[int]]:
    """As few as can be priced on any model."""
    alike: dict[object, list[sqlite3.Row]] = {}
    for step in steps:
        alike.setdefault(prices.terms("", 0, step.context, ""), []).append(step.row)
    return [[rows[0]["context"], *(sum(row[part] for row in rows) for part in _BILL[1:])] for rows in alike.values()]


def _sum(costs: Iterable[float | None]) -> float | None:
    """None if one is unknown."""
    listed = list(costs)
    return None if None in listed else sum(filter(None, listed), 0.0)


def _launch_before(steps: list[Step], unjoined: list[Launch]) -> Launch | None:
    """Older transcripts may name no launching call: take the nearest earlier one that has no run yet."""
    near = [launch for launch in unjoined if steps and 0 <= steps[0].time - launch.call.time <= _TIME_TO_START]
    if not near:
        return None
    unjoined.remove(near[-1])
    return near[-1]


class _Run:
    def __init__(
        self, session: Session, row: sqlite3.Row, launch: Launch | None, ending: Ending | None, prices: Prices
    ) -> None:
        self._session, self._row, self._launch, self._prices = session, row, launch, prices
        self._steps = session.threads.get(row["agent"], [])
        self._calls = [call for step in self._steps for call in step.calls]
        self._status, self._report = ending or Ending(row["status"], row["report"] or "")
        self._report_chars: int = len(self._report) if ending else row["report_chars"] or 0
        self._began: float = launch.call.time if launch else self._steps[0].time
        self._ended: float = max(row["reported"] or 0, self._began, self._steps[-1].time if self._steps else 0)
        self._parent_steps = session.threads[launch.step.row["agent"]] if launch else []
        self._later = [step for step in self._parent_steps if step.time > self._ended]
        # The parent's calls from the report to the end of that request.
        request = launch.step.row["episode"] if launch else None
        self._afterwards = [call for step in self._later if step.row["episode"] == request for call in step.calls]
        outputs: Counter[str] = Counter()
        for step in self._steps:
            outputs[step.row["model"]] += step.output
        self._model = outputs.most_common(1)[0][0] if outputs else None
        self._rank = ranks.of_model(prices.resolve(self._model)) if self._model else None

    def entry(self, all_rules: Sequence[Route]) -> Entry:
        launch, row = self._launch, self._row
        agent = row["type"] or (launch.call.target if launch else "")
        episode = launch.episode if launch else None
        rule = attribution.cause(self._session, episode, self._began, agent, all_rules) if episode else None
        if launch and rule and rule.kind == routes.EXPLORE and not self._was_moved(launch.step.row["model"], rule.tier):
            rule = None
        outcome = self._outcome(rule)
        spent = _sum(map(self._prices.cost, self._session.bills.get(row["agent"], [])))
        if not self._steps and outcome not in (outcomes.REFUSED, outcomes.API_FAILURE):
            spent = None
        movable = self._steps if agent == routes.BUILT_IN_EXPLORE else []
        return Entry(
            session=self._session.id,
            run=row["agent"],
            call=launch.call.id if launch else None,
            project=self._session.project,
            time=self._began,
            agent=agent,
            description=row["description"] or row["brief"] or "",
            model=self._model,
            parent_model=launch.step.row["model"] if launch else None,
            calls=len(self._calls),
            outcome=outcome,
            spent_usd=spent,
            net=self._net(launch, rule, outcome, spent) if launch and spent is not None else None,
            rule=rule.number if rule else None,
            place=Place.of(movable[0], movable[-1]) if movable else None,
            bills=_bills(self._prices, movable),
        )

    def _was_moved(self, parent_model: str, tier: str) -> bool:
        """The transcript keeps a call as the model wrote it, so the sign of a move is where the run went."""
        parent = ranks.of_model(self._prices.resolve(parent_model))
        rank = ranks.of_tier(tier)
        return parent != rank and self._rank in (rank, None) and self._model != parent_model

    def _api_error(self) -> str:
        """The error that ended it; not one from which it went on."""
        last = self._steps[-1].time if self._steps else 0
        for mark in reversed(self._session.marks):
            if (mark["agent"], mark["kind"]) == (self._row["agent"], "api-error") and mark["time"] >= last:
                return str(mark["text"]) or "error"
        error = (self._launch.call.error or "") if self._launch else ""
        return error if "API error" in error else self._report or "error" if self._status == "failed" else ""

    def _outcome(self, rule: Route | None) -> str:
        if error := self._api_error():
            return outcomes.of_api_error(error)
        if outcomes.met_cap(self._calls) or self._passed_cap(rule):
            return outcomes.OVER_CAP
        if self._status == "killed" or (self._launch and self._launch.call.denial):
            return outcomes.STOPPED
        if not self._is_complete():
            return outcomes.UNFINISHED
        if outcomes.is_hand_back(self._report):
            return outcomes.HANDED_BACK
        if outcomes.was_redone(self._calls, self._afterwards):
            return outcomes.REDONE
        return outcomes.TOOL_ERRORS if any(map(outcomes.is_own_error, self._calls)) else outcomes.OK

    def _is_complete(self) -> bool:
        if self._status is not None:
            return bool(self._status == "completed")
        answered = not self._launch or self._launch.call.result_chars > 0  # older transcripts give no status
        return answered and bool(self._steps) and not self._steps[-1].calls

    def _passed_cap(self, rule: Route | None) -> bool:
        """Where no hook stopped it. The report is not counted: a cap must never cost a run its report."""
        if not rule or not rule.cap_calls:
            return False
        # A run that is continued after its report has its caps anew.
        legs = [list(steps) for working, steps in groupby(self._steps, lambda step: bool(step.calls)) if working]
        return any(
            sum(len(step.calls) for step in leg) > rule.cap_calls
            or sum(step.output for step in leg[:-1]) > rule.cap_output
            for leg in legs
        )

    def _net(self, launch: Launch, rule: Route | None, outcome: str, spent: float) -> Net | None:
        dispatch = launch.step
        model = dispatch.row["model"]
        rates = self._prices.rates_of(dispatch.row)
        if not rates:
            return None
        last = next(step for step in reversed(self._parent_steps) if step.time <= self._ended)
        parent = economics.parent_at(Place.of(dispatch, last), rates)
        parent_rank = ranks.of_model(self._prices.resolve(model))
        gap = 2 if parent_rank is None or self._rank is None else parent_rank - self._rank
        ratio = economics.token_ratio(gap)
        earned = outcome == outcomes.OK
        if rule and rule.kind == routes.EXPLORE:  # the run would have been made anyway, on the parent's model
            unmoved = (repriced(self._prices, _bills(self._prices, self._steps), model, dispatch.time) or 0) * earned
            return Net(unmoved / ratio - spent, unmoved - spent)
        brief = max(dispatch.output / len(dispatch.calls), (self._row["brief_chars"] or 0) / CHARS_PER_TOKEN)
        report = (
            max(self._report_chars, launch.call.result_chars if last is dispatch else 0) / CHARS_PER_TOKEN
            + _REPORT_FRAME_TOKENS
        )
        paid = spent + economics.handover(parent, brief, report, background=last is not dispatch)
        paid += economics.hint(parent) if rule else 0
        # While it waited, the parent's cache may have lapsed, which inline work would have prevented.
        lapse = parent.context * (parent.write - parent.read) if self._lapsed(last) else 0
        if not earned:
            return Net(-paid - lapse, -paid + parent.context * parent.read)
        again = outcomes.repeated(self._calls, self._afterwards)
        paid += sum(economics.second_look(parent, call.result_chars / CHARS_PER_TOKEN + 1) for call in again)
        work = Work.of(self._steps)
        least = economics.inline(parent, economics.scaled(work, 1 / ratio))
        return Net(least - paid - lapse, economics.inline(parent, work) - paid)

    def _lapsed(self, last: Step) -> bool:
        lifetime = CACHE_SECONDS[last.ttl]
        return bool(self._later) and self._later[0].rewrote and self._ended - last.time > lifetime

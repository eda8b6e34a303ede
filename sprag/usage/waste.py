"""Where avoidable money went, by cause. Every amount is an estimate, and a part of what was really billed.

Causes claim a turn's bill in a fixed order: cache rebuilds, oversized results, repeated failures, then spike codes.
"""

from __future__ import annotations

import sqlite3
from collections import Counter, defaultdict
from functools import partial
from itertools import takewhile
from sys import intern

from sprag import clock
from sprag.pricing import CHARS_PER_TOKEN, cache
from sprag.pricing.prices import Prices
from sprag.store import derived
from sprag.store.queries import SLOT_SECONDS, Window, active_sessions, compactions
from sprag.typed import NamedTuple
from sprag.usage import bill, queries, spikes, waste_context
from sprag.usage.waste_ledger import Finding, Ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

REPEATED = "repeated_failure"
CAUSES = (
    waste_context.PAUSE,
    waste_context.SWITCH,
    waste_context.CHANGED,
    waste_context.UNCACHED,
    waste_context.OVERSIZED,
    REPEATED,
    spikes.LARGE_INPUT,
    spikes.HIGH_OUTPUT,
    spikes.MANY_REQUESTS,
)
_FAIR_RED_RUNS = 2  # seeing a test fail, and once more after a first attempt, is ordinary work
_COST_OF_A_FAILURE = 5  # as `store/jobs.py` counts


class Repeat(NamedTuple):
    signature: str
    tool: str
    error_line: str


class Item:
    """A cause, added up as its findings come, a session's together. `usd` is None if none of them has a price."""

    def __init__(self, cause: str, examples: int = 0) -> None:
        self.cause, self._most = cause, examples
        self.usd: float | None = None
        self.count = self.unpriced = self.sessions = 0
        self._dearest: list[Finding] = []
        self._session = ""
        self._reasons: dict[str, Item] = {}

    @property
    def examples(self) -> list[Finding]:
        """Dearest first."""
        return sorted(self._dearest, key=lambda finding: (-finding.usd, finding.time))[: self._most]

    def by_reason(self) -> dict[str, Item]:
        """For rebuilds with no pause or switch: by what the API said had changed, dearest first."""
        ranked = sorted(self._reasons.values(), key=lambda item: (-(item.usd or 0), item.examples[0].time))
        return {item.cause: item for item in ranked}

    def add(self, finding: Finding) -> None:
        self.count += 1
        self.unpriced += finding.unpriced
        self.sessions += finding.session != self._session
        self._session = finding.session
        if finding.priced:
            self.usd = (self.usd or 0.0) + finding.usd
        self._dearest.append(finding)
        if len(self._dearest) > 2 * self._most:
            self._dearest = self.examples
        if self.cause == waste_context.CHANGED:
            reason = str(finding.facts["reason"])
            self._reasons.setdefault(reason, Item(reason, examples=1)).add(finding)


class Waste:
    """`items` are largest first; `by_day` is local day -> cause -> dollars, and has the same total."""

    def __init__(self, sessions: Iterable[tuple[str, list[Any]]], spiking: list[spikes.Spike], examples: int) -> None:
        """Each session comes with what `_of_session` found."""
        items = {cause: Item(cause, examples) for cause in CAUSES}
        slots: dict[tuple[int, str], float] = defaultdict(float)
        self.parts: bill.Parts = defaultdict(float)  # of the turns' whole bill, if that was asked for
        for session, (findings, own_slots, parts) in sessions:
            for finding in (Finding.unpacked(session, each) for each in findings):
                items[finding.cause].add(finding)
            for (slot, cause), usd in own_slots:
                slots[slot, cause] += usd
            for part, usd in parts.items():
                self.parts[part] += usd
        self.items = sorted((item for item in items.values() if item.count), key=lambda item: -(item.usd or 0))
        self.by_cause = {item.cause: item.usd for item in self.items}
        self.by_day = _by_day(slots)
        self.usd = sum(item.usd or 0.0 for item in self.items)
        self.spikes = spiking


def find(
    db: sqlite3.Connection, prices: Prices, window: Window, now: float, *, examples: int = 0, with_bill: bool = False
) -> Waste:
    """With so many `examples` of each cause. To split the bill as well reads no turn a second time."""
    sessions = active_sessions(db, window)
    active = set(sessions)
    spiking = {spike.session.id: spike for spike in spikes.in_window(db, window, now) if spike.session.id in active}
    repeats = _repeated_failures(db, window)
    name, priced_by, wanted = "waste and bill" if with_bill else "waste", prices.digest(), []
    for session in sessions:
        found = (repeats.get(session), spiking.get(session))
        make = partial(_of_session, session, prices, window, *found, with_bill)
        wanted.append(derived.Wanted(session, name, make, (priced_by, found)))
    return Waste(zip(sessions, derived.kept(db, wanted, window)), list(spiking.values()), examples)


def _by_day(slots: dict[tuple[int, str], float]) -> dict[str, dict[str, float]]:
    days: dict[str, dict[str, float]] = {}
    for (slot, cause), usd in sorted(slots.items()):
        causes = days.setdefault(clock.local_day(slot * SLOT_SECONDS), {})
        causes[cause] = causes.get(cause, 0.0) + usd
    return days


def _of_session(
    session: str,
    prices: Prices,
    window: Window,
    repeats: dict[str, list[Repeat]] | None,
    spike: spikes.Spike | None,
    with_bill: bool,
    db: sqlite3.Connection,
) -> list[object]:
    ledger, compacted = Ledger(prices, window), compactions(db, session)
    split = bill.Split(db, session, prices, window)
    large = queries.large_results(db, session, waste_context.OVERSIZED_TOKENS * CHARS_PER_TOKEN)
    turns: list[sqlite3.Row] = []
    carried: dict[str, int] = {}
    for agent, thread in queries.threads(db, session):
        turns += thread
        times = compacted.get(agent, [])
        rebuilds = waste_context.charge_rebuilds(ledger, session, thread, times)
        for unbroken in waste_context.split_at_resets(thread, times) if large else ():
            carried.update(waste_context.charge_results(ledger, session, unbroken, large, rebuilds))
        if with_bill:
            split.add_thread(thread, times, rebuilds)
    if repeats:
        _charge_failures(ledger, session, turns, repeats, queries.calls_per_response(db, session))
    if spike:
        _charge_spike(ledger, spike, sorted(turns, key=lambda turn: turn["time"]), carried)
    return [[finding.packed() for finding in ledger.findings], list(ledger.slots.items()), split.parts]


def _repeated_failures(db: sqlite3.Connection, window: Window) -> dict[str, dict[str, list[Repeat]]]:
    """Session -> response -> its calls that failed in a way seen before."""
    wanted = [
        derived.Wanted(session, "diagnoses", partial(_diagnoses, session), cost=count * _COST_OF_A_FAILURE)
        for session, count in queries.failures_by_session(db, window)
    ]
    diagnoses = {
        call: (intern(signature), intern(line), *traits)
        for own in derived.kept(db, wanted)
        for call, (signature, line, *traits) in own.items()
    }
    seen: dict[tuple[str, ...], list[str]] = {}
    repeats: dict[str, dict[str, list[Repeat]]] = {}
    for call in queries.failed_calls(db, window):
        if call["id"] not in diagnoses:
            continue
        signature, line, red, local = diagnoses[call["id"]]
        project = call["project"] if local else ""
        scope = (call["session"], call["agent"], call["episode"] or "") if red else (project,)
        # Calls of one response fail together, before the model could learn from any of them.
        responses, fair = seen.setdefault((signature, *scope), []), _FAIR_RED_RUNS if red else 1
        if len(responses) <= fair and call["response"] not in responses:
            responses.append(call["response"])
        if len(responses) > fair:
            repeat = Repeat(signature, call["tool"], line)
            repeats.setdefault(call["session"], {}).setdefault(call["response"], []).append(repeat)
    return repeats


def _diagnoses(session: str, db: sqlite3.Connection) -> dict[str, tuple[str, str, bool, bool]]:
    """Of each call whose failure can recur: its signature and line, whether it is a red test, and whether local."""
    from sprag.calls import failures

    found = {}
    for id, *call in queries.errors(db, session):
        failure = failures.classify(*call)
        if failure.signature and failure.kind in (failures.MISTAKE, failures.RED):
            found[id] = (failure.signature, failure.line, failure.kind == failures.RED, failure.local)
    return found


def _charge_failures(
    ledger: Ledger,
    session: str,
    turns: list[sqlite3.Row],
    repeats: dict[str, list[Repeat]],
    calls: dict[str, int],
) -> None:
    """A repeat costs its share of the turn that made the call."""
    times = Counter(repeat.signature for failed in repeats.values() for repeat in failed)
    findings: dict[str, Finding] = {}
    for turn in turns:
        if turn["key"] in repeats:
            share = ledger.left(turn) / calls[turn["key"]]
            for signature, tool, line in repeats[turn["key"]]:
                if signature not in findings:
                    facts = {"tool": tool, "error": line, "repeats": times[signature]}
                    findings[signature] = Finding(REPEATED, session, turn["time"], **facts)
                ledger.charge(findings[signature], turn, share)


def _charge_spike(ledger: Ledger, spike: spikes.Spike, turns: list[sqlite3.Row], carried: dict[str, int]) -> None:
    """What lies beyond a code's limit. The three cache codes get nothing: their loss is the rebuilds."""
    session = spike.session
    if spikes.LARGE_INPUT in spike.codes:
        limit = int(spikes.input_limit(spike.baseline))
        finding = Finding(spikes.LARGE_INPUT, session.id, session.started, tokens=session.largest, limit=limit)
        for turn in turns:
            excess = turn["context"] - carried.get(turn["key"], 0) - limit
            if excess > 0:
                ledger.charge(finding, turn, excess * ledger.rates(turn).cache_read)
    if spikes.HIGH_OUTPUT in spike.codes:
        limit = int(spikes.OUTPUT_RATIO * session.total_input)
        finding = Finding(spikes.HIGH_OUTPUT, session.id, session.started, tokens=session.output, limit=limit)
        for turn in turns:
            ledger.charge(finding, turn, (1 - limit / session.output) * turn["output"] * ledger.rates(turn).output)
    if spikes.MANY_REQUESTS in spike.codes and spike.baseline:
        limit = spikes.request_limit(spike.baseline)
        finding = Finding(spikes.MANY_REQUESTS, session.id, session.started, requests=session.requests, limit=limit)
        # The work itself had to be done. What a fresh session would have saved is re-reading the earlier part.
        for earlier, turn in _beyond(turns, limit):
            stale = min(earlier, turn["context"], spikes.input_limit(spike.baseline)) - carried.get(turn["key"], 0)
            if stale > 0:
                ledger.charge(finding, turn, stale * ledger.rates(turn).cache_read)


def _beyond(turns: list[sqlite3.Row], limit: int) -> list[tuple[int, sqlite3.Row]]:
    """The main thread's turns after the session's first `limit`, each with the context it had gathered by then."""
    early = [turn for turn in turns[:limit] if not turn["agent"]]
    if not early:
        return []
    gathered = early[-1]["context"] - early[0]["context"]
    later = (turn for turn in turns[limit:] if not turn["agent"])
    return [(gathered, turn) for turn in takewhile(lambda turn: not cache.was_reset(early[-1], turn), later)]

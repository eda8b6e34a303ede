"""Where avoidable money went, by cause. Every amount is an estimate, and a part of what was really billed.

Causes claim a turn's bill in a fixed order: cache rebuilds, oversized results, repeated failures, then spike codes.
"""

from __future__ import annotations

import sqlite3
from collections import Counter
from functools import partial
from itertools import takewhile

from sprag.pricing import CHARS_PER_TOKEN, cache
from sprag.pricing.prices import Prices
from sprag.store import derived
from sprag.store.queries import Window, active_sessions, compactions
from sprag.typed import NamedTuple
from sprag.usage import queries, spikes, waste_context
from sprag.usage.waste_ledger import Finding, Ledger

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
    """A cause with its findings, dearest first. `usd` is None if none of them has a price."""

    def __init__(self, cause: str, findings: list[Finding]) -> None:
        self.cause = cause
        self.findings = sorted(findings, key=lambda finding: (-finding.usd, finding.time))
        priced = [finding.usd for finding in findings if finding.priced]
        self.usd = sum(priced) if priced else None
        self.unpriced = sum(finding.unpriced for finding in findings)
        self.sessions = len({finding.session for finding in findings})

    def by_reason(self) -> dict[str, Item]:
        """For rebuilds with no pause or switch: by what the API said had changed, dearest first."""
        groups: dict[str, list[Finding]] = {}
        for finding in self.findings if self.cause == waste_context.CHANGED else ():
            groups.setdefault(str(finding.facts["reason"]), []).append(finding)
        items = ((reason, Item(self.cause, findings)) for reason, findings in groups.items())
        return dict(sorted(items, key=lambda each: -(each[1].usd or 0)))


class Waste:
    """`items` are largest first; `by_day` is local day -> cause -> dollars, and has the same total."""

    def __init__(self, ledger: Ledger, spiking: list[spikes.Spike]) -> None:
        groups = {cause: [finding for finding in ledger.findings if finding.cause == cause] for cause in CAUSES}
        items = [Item(cause, findings) for cause, findings in groups.items() if findings]
        self.items = sorted(items, key=lambda item: -(item.usd or 0))
        self.by_cause = {item.cause: item.usd for item in self.items}
        self.by_day = ledger.by_day()
        self.usd = sum(item.usd or 0.0 for item in items)
        self.spikes = spiking


def find(db: sqlite3.Connection, prices: Prices, window: Window, now: float) -> Waste:
    sessions = active_sessions(db, window)
    active = set(sessions)
    spiking = {spike.session.id: spike for spike in spikes.in_window(db, window, now) if spike.session.id in active}
    repeats = _repeated_failures(db, window)
    whole, priced_by, wanted = Ledger(prices, window), prices.digest(), []
    for session in sessions:
        found = (repeats.get(session), spiking.get(session))
        make = partial(_of_session, session, prices, window, *found)
        wanted.append(derived.Wanted(session, "waste", make, (priced_by, found)))
    for session, packed in zip(sessions, derived.kept(db, wanted, window)):
        whole.add_packed(session, packed)
    return Waste(whole, list(spiking.values()))


def _of_session(
    session: str,
    prices: Prices,
    window: Window,
    repeats: dict[str, list[Repeat]] | None,
    spike: spikes.Spike | None,
    db: sqlite3.Connection,
) -> list[object]:
    ledger, compacted = Ledger(prices, window), compactions(db, session)
    large = queries.large_results(db, session, waste_context.OVERSIZED_TOKENS * CHARS_PER_TOKEN)
    turns: list[sqlite3.Row] = []
    carried: dict[str, int] = {}
    for agent, thread in queries.threads(db, session):
        turns += thread
        times = compacted.get(agent, [])
        rebuilt = waste_context.charge_rebuilds(ledger, session, thread, times)
        for unbroken in waste_context.split_at_resets(thread, times):
            carried.update(waste_context.charge_results(ledger, session, unbroken, large, rebuilt))
    if repeats:
        _charge_failures(ledger, session, turns, repeats, queries.calls_per_response(db, session))
    if spike:
        _charge_spike(ledger, spike, sorted(turns, key=lambda turn: turn["time"]), carried)
    return ledger.packed()


def _repeated_failures(db: sqlite3.Connection, window: Window) -> dict[str, dict[str, list[Repeat]]]:
    """Session -> response -> its calls that failed in a way seen before."""
    calls = queries.failed_calls(db, window)
    wanted = [
        derived.Wanted(session, "diagnoses", partial(_diagnoses, session), cost=count * _COST_OF_A_FAILURE)
        for session, count in Counter(call["session"] for call in calls).items()
    ]
    diagnoses = {call: found for own in derived.kept(db, wanted) for call, found in own.items()}
    seen: dict[tuple[str, ...], set[str]] = {}
    repeats: dict[str, dict[str, list[Repeat]]] = {}
    for call in calls:
        if call["id"] not in diagnoses:
            continue
        signature, line, red, local = diagnoses[call["id"]]
        project = call["project"] if local else ""
        scope = (call["session"], call["agent"], call["episode"] or "") if red else (project,)
        # Calls of one response fail together, before the model could learn from any of them.
        responses = seen.setdefault((signature, *scope), set())
        responses.add(call["response"])
        if len(responses) > (_FAIR_RED_RUNS if red else 1):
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

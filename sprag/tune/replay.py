"""What a history would have cost under other settings, given that the same work had to be done.

Every lever is a field of one `Plan`, and one pass applies them all, so a token that two levers remove is saved once.
Each decision uses only what was known at that turn. docs/tune.md gives the method and the source of the figures.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from sprag import clock
from sprag.pricing import CACHE_SECONDS
from sprag.tune.guesses import CAUTIOUS, TYPICAL, Guess
from sprag.tune.threads import Thread, Turn

NEVER = 10**12
OTHER_TTL = {"5m": "1h", "1h": "5m"}
REFILL_TURNS = 3  # the host gives up on a context that is full again this soon after a compaction
_IDLE_TOKENS = 200_000
_IDLE_SECONDS = 54 * clock.MINUTE


class Plan(NamedTuple):
    """How the replay differs from the history. To measure an applied lever, a plan takes it away again."""

    compact_at: int = NEVER  # a context above this is compacted
    idle_compaction: bool = False  # the host's own, of a large context before its one-hour cache expires
    hold_from: int = NEVER  # a typed prompt that finds a context of this size cold starts a fresh session
    main_ttl: str = ""
    subagent_ttl: str = ""
    # Each maps (session, agent) to the tokens that leave that thread's start-up prompt. Negative puts them back.
    trims: tuple[dict[tuple[str, str], int], ...] = ()
    spared: tuple[int, int] = (NEVER, NEVER)  # a recorded compaction of a context between these does not happen
    continued: dict[str, int] | None = None  # a fresh session goes on from a context of this size instead

    def plus(self, other: Plan) -> Plan:
        fields = {name: value for name, value in other._asdict().items() if value != Plan._field_defaults[name]}
        return self._replace(**{**fields, "trims": self.trims + other.trims})


class Outcome:
    __slots__ = ("compactions", "holds", "rebuilds", "refills", "usd")

    def __init__(self) -> None:
        self.usd = 0.0  # saved
        self.compactions = 0  # beyond the recorded ones
        self.refills = 0
        self.holds = 0
        self.rebuilds = 0  # more, or if negative fewer, because of the cache's lifetime

    def add(self, other: Outcome) -> None:
        self.usd += other.usd
        self.compactions += other.compactions
        self.refills += other.refills
        self.holds += other.holds
        self.rebuilds += other.rebuilds


def cautious(threads: list[Thread], plan: Plan) -> Outcome:
    """The low end: only half of the held prompts lead to a fresh start."""
    outcome = run(threads, plan, CAUTIOUS)
    if outcome.holds:
        declined = run(threads, plan._replace(hold_from=NEVER), CAUTIOUS)
        outcome.usd = (outcome.usd + declined.usd) / 2
        outcome.refills += declined.refills
    return outcome


def typical(threads: list[Thread], plan: Plan) -> Outcome:
    return run(threads, plan, TYPICAL)


def run(threads: Iterable[Thread], plan: Plan, guess: Guess) -> Outcome:
    outcome = Outcome()
    smallest = min(plan.compact_at, plan.hold_from, plan.spared[0], _IDLE_TOKENS if plan.idle_compaction else NEVER)
    trims: Counter[tuple[str, str]] = Counter()
    for tokens in plan.trims:
        trims.update(tokens)
    for thread in threads:
        ttl = plan.subagent_ttl if thread.agent else plan.main_ttl
        trim = trims.get((thread.session, thread.agent), 0) if trims else 0
        other_ttl = ttl and thread.writes.tokens(OTHER_TTL[ttl])
        if trim or other_ttl or plan.continued or thread.peak >= smallest:
            trim = trim and round(min(trim, thread.start) * guess.trimmed)
            outcome.add(_replay_once(thread, plan, guess, ttl, trim))
    return outcome


def _replay_once(thread: Thread, plan: Plan, guess: Guess, ttl: str, trim: int) -> Outcome:
    if trim < 0 or plan.continued or plan.spared[0] < NEVER:  # the context may outgrow its recorded peak
        return _replay(thread, plan, guess, ttl, trim)
    restarts = (plan.hold_from, plan.idle_compaction) if thread.was_paused else None
    key = _case(guess, ttl, trim, plan.compact_at if plan.compact_at < thread.peak else NEVER, restarts)
    if not (outcome := thread.replayed.get(key)):
        outcome = thread.replayed[key] = _replay(thread, plan, guess, ttl, trim)
    return outcome


@cache
def _case(*terms: object) -> object:
    """One key for all the threads that are replayed on these terms."""
    return object()


def _replay(thread: Thread, plan: Plan, guess: Guess, ttl: str, trim: int) -> Outcome:
    outcome = Outcome()
    start = thread.start - trim
    floor = start + guess.kept + guess.reread
    compact_at, compacted = plan.compact_at, -NEVER
    gone = trim  # tokens of the recorded context that the replayed one lacks
    saved = {"5m": thread.writes.premium_1h, "1h": -thread.writes.premium_5m}.get(ttl, 0.0)
    if plan.continued and not thread.agent and thread.session in plan.continued:
        first = thread.turns[0]
        gone -= plan.continued[thread.session] - first.context - guess.reread
        saved += guess.rereading_usd(floor, first.rates, _write_rate(first, ttl))
    for turn in thread.turns:
        if turn.plain:
            saved += gone * turn.rates.cache_read
        else:
            restart = _restart(thread, turn, plan, ttl or turn.ttl, turn.before - gone, guess, outcome)
            if restart is not None:
                gone = max(gone, turn.before - floor)  # no more is read again than was there
                saved += _saved_by_restart(turn, ttl, start, guess) - restart
            elif turn.compacted and plan.spared[0] <= turn.before <= plan.spared[1]:
                saved += gone * turn.rates.cache_read + _compaction_usd(turn, ttl, start, guess)
                gone -= turn.before - turn.context - guess.reread
            else:
                if turn.reset:  # what the host cut is first of all what the replay had dropped already
                    gone = trim + max(0, gone - trim - max(0, turn.before - turn.context))
                saved += _saved_at_break(turn, ttl, gone, trim, guess, outcome)
            compacted = turn.at if turn.compacted else compacted
        counted, limit = 0, compact_at + gone  # the later turns up to here have had their saving
        if turn.peak > limit:
            compaction_usd = _compaction_usd(turn, ttl, start, guess)
            for step, context in enumerate((turn.context, *turn.later)):
                if context > limit:
                    saved += gone * (step - counted) * turn.rates.cache_read - compaction_usd
                    outcome.compactions += 1
                    outcome.refills += turn.at + step - compacted <= REFILL_TURNS
                    gone, compacted, counted = context - floor, turn.at + step, step
                    limit = compact_at + gone
        saved += gone * (len(turn.later) - counted) * turn.rates.cache_read
    outcome.usd = saved
    return outcome


def _restart(
    thread: Thread, turn: Turn, plan: Plan, ttl: str, context: int, guess: Guess, outcome: Outcome
) -> float | None:
    """If the conversation was summarised or left during the pause before this turn, what that step cost."""
    if turn.reset or thread.agent or not ttl:
        return None
    idle = ttl == "1h" and turn.pause > _IDLE_SECONDS and context > _IDLE_TOKENS
    if idle and plan.idle_compaction and not thread.had_idle_compaction:
        return context * turn.rates.cache_read + guess.summary * turn.rates.output
    if turn.typed and turn.pause > CACHE_SECONDS[ttl] and context >= plan.hold_from:
        outcome.holds += 1
        return 0.0
    return None


def _saved_by_restart(turn: Turn, ttl: str, start: int, guess: Guess) -> float:
    """What the turn paid for the old context, less a new start and the reading that follows it."""
    write = _write_rate(turn, ttl)
    paid = turn.before * turn.rates.cache_read + turn.lost * (write - turn.rates.cache_read)
    cached = min(turn.read, start * guess.start_cached)
    return paid - guess.start_usd(start, cached, turn.rates, write)


def _compaction_usd(turn: Turn, ttl: str, start: int, guess: Guess) -> float:
    """The recorded turn stands for the request that writes the summary, which reads the same context."""
    cached = start * guess.start_cached if turn.ttl else 0
    return guess.summary * turn.rates.output + guess.start_usd(start, cached, turn.rates, _write_rate(turn, ttl))


def _saved_at_break(turn: Turn, ttl: str, gone: int, trim: int, guess: Guess, outcome: Outcome) -> float:
    """At a turn after a pause or a miss. Tokens that are gone are not paid for again, and the lifetime decides."""
    if not gone and not trim and ttl in ("", turn.ttl):
        return 0.0
    lost, read, missed, weight = turn.lost, turn.read, turn.missed, 1.0
    expired = missed and turn.pause > CACHE_SECONDS["5m"]
    if (turn.ttl, ttl) == ("1h", "5m") and turn.pause > CACHE_SECONDS["5m"]:
        outcome.rebuilds += not missed
        lost, read, missed, weight = lost + read, 0, True, 1 if missed else guess.pauses
    elif (turn.ttl, ttl) == ("5m", "1h") and expired and turn.pause <= CACHE_SECONDS["1h"] and not turn.changed:
        outcome.rebuilds -= 1
        weight = 1 - guess.survives
    spared = (gone - trim if missed else 0) + (trim if read < abs(trim) else 0)
    premium = _write_rate(turn, ttl) - turn.rates.cache_read
    return gone * turn.rates.cache_read + (turn.lost - weight * max(0, lost - spared)) * premium


def _write_rate(turn: Turn, ttl: str) -> float:
    return turn.rates.cache_write(ttl or turn.ttl) if turn.ttl else turn.rates.input

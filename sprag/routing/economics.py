"""What handing work over saves or loses, against doing it in the main thread.

    inline    = a parent call for each step and one to go on, + the material kept in every later call
    delegated = the subagent's bill + the parent's dispatch and review calls, + brief and report kept likewise

The low end takes the cheaper model to need more tokens for the same work, and the run to go to the background, which
costs the parent a third call. The high end takes equal work, in the foreground.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

from sprag.pricing.prices import Prices, Rates
from sprag.routing.threads import Place, Work
from sprag.typed import NamedTuple

# A subagent's first prompt: about that of Sprag's agents alone, and the median in real histories.
BARE_START_TOKENS, USUAL_START_TOKENS = 4_000, 15_000
BRIEF_TOKENS = 200
REPORT_TOKENS = 300
HINT_TOKENS = 100
LAUNCH_NOTICE_TOKENS = 300  # what a background launch adds to the parent's context
_WAITING_OUTPUT = 30
_REPORTED_SHARE, _LONGEST_REPORT = 0.15, 1500  # of the material, at the low end
# Tokens that the cheaper model needed for the same tasks, in paired runs, by the gap in rank.
RATIO_ONE_APART, RATIO_FURTHER = 1.2, 2.8


class Net(NamedTuple):
    low: float
    high: float


class Job(NamedTuple):
    """Work, and what handing it over adds, in tokens."""

    work: Work
    brief: float = BRIEF_TOKENS
    answer: float = 0  # what the report must carry whole
    needed_again: float = 0  # what the parent must see for itself


class Parent(NamedTuple):
    context: float  # in tokens, while the rest are USD per token
    read: float
    write: float
    output: float
    carry: float  # for keeping a token through the later calls


def total(nets: Iterable[Net]) -> Net:
    low = high = 0.0
    for net in nets:
        low, high = low + net.low, high + net.high
    return Net(low, high)


def total_known(nets: Iterable[Net | None]) -> Net | None:
    """None if none is known."""
    known = [net for net in nets if net]
    return total(known) if known else None


def token_ratio(rank_gap: int) -> float:
    return RATIO_FURTHER if rank_gap > 1 else RATIO_ONE_APART


def scaled(work: Work, factor: float) -> Work:
    steps, calls, output, material = work
    return Work(max(steps * factor, min(steps, 1)), calls * factor, output * factor, material * factor)


def parent_at(place: Place, rates: Rates) -> Parent:
    write = rates.cache_write(place.ttl)
    carry = place.reads * rates.cache_read + place.rewrites * write
    return Parent(place.context, rates.cache_read, write, rates.output, carry)


def is_cheaper(target: Rates, parent: Rates) -> bool:
    return target.input < parent.input and target.output < parent.output and target.cache_read <= parent.cache_read


def inline(parent: Parent, work: Work) -> float:
    return _thread(parent, work) + work.material * parent.carry


def handover(parent: Parent, brief: float, report: float, background: bool) -> float:
    """What the parent pays to dispatch a run and to read its report."""
    cost = 2 * parent.context * parent.read + brief * parent.output + (brief + report) * (parent.write + parent.carry)
    if background:
        cost += parent.context * parent.read + _WAITING_OUTPUT * parent.output
        cost += LAUNCH_NOTICE_TOKENS * (parent.write + parent.carry)
    return cost


def second_look(parent: Parent, tokens: float) -> float:
    """What the parent pays to fetch, in one more call, material that the subagent had fetched already."""
    return parent.context * parent.read + tokens * (parent.write + parent.carry) if tokens else 0.0


class Target:
    """A cheaper model, and the runs that it would make."""

    def __init__(self, prices: Prices, model: str, when: float) -> None:
        self._prices, self.model, self._when = prices, model, when

    def rates(self, prompt_tokens: float = 0) -> Rates | None:
        return self._prices.rates(self.model, self._when, int(prompt_tokens))

    def bill(self, work: Work, start: float, report: float) -> float:
        rates = self.rates(start + work.material)
        assert rates, "only a priced model is a target"
        own = Parent(start, rates.cache_read, rates.cache_write_5m, rates.output, 0)
        return _thread(own, work) + start * (own.write - own.read) + report * own.output


def expected(parent: Parent, job: Job, target: Target, ratio: float, cap_calls: int) -> Net:
    """For work that the main thread did. Work beyond the cap takes further runs."""
    runs = max(1, math.ceil(job.work.calls / cap_calls))
    share = scaled(job.work, 1 / runs)
    short = max(REPORT_TOKENS, job.answer)
    long = max(short, min(share.material * _REPORTED_SHARE, _LONGEST_REPORT))
    least = handover(parent, job.brief, short, False) + target.bill(share, BARE_START_TOKENS + job.brief, short)
    most = handover(parent, job.brief, long, True)
    most += target.bill(scaled(share, ratio), USUAL_START_TOKENS + job.brief, long)
    avoided = inline(parent, job.work) - hint(parent)
    return Net(avoided - runs * most - second_look(parent, job.needed_again), avoided - runs * least)


def failure(parent: Parent, job: Job, target: Target, ratio: float, cap_calls: int) -> Net:
    """For a run that works up to its cap and earns nothing: the parent then does it all, as it would have."""
    attempt = scaled(job.work, min(1, cap_calls / max(job.work.calls, 1)))
    # At best, the call that reads the report is also the first step of the redo.
    least = handover(parent, job.brief, REPORT_TOKENS, False) - parent.context * parent.read
    least += target.bill(attempt, BARE_START_TOKENS + job.brief, REPORT_TOKENS)
    most = handover(parent, job.brief, REPORT_TOKENS, True)
    most += target.bill(scaled(attempt, ratio), USUAL_START_TOKENS + job.brief, REPORT_TOKENS)
    return Net(-most - hint(parent), -least - hint(parent))


def hint(parent: Parent) -> float:
    return HINT_TOKENS * (parent.write + parent.carry)


def _thread(model: Parent, work: Work) -> float:
    """The steps and the call after them. Material is written once, and read by each step after that."""
    read = (work.steps + 1) * model.context + work.material * max(work.steps - 1, 0) / 2
    return read * model.read + work.material * model.write + work.output * model.output

"""What a rule would have done to past work, knowing at each moment only what a hook would have known."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache

from sprag import clock
from sprag.calls import kinds
from sprag.pricing import CHARS_PER_TOKEN
from sprag.pricing.prices import Prices, Rates
from sprag.routing import availability, economics, queries, ranks, routes, tiers
from sprag.routing.economics import Job, Net, Parent, Target
from sprag.routing.routes import Route
from sprag.routing.stretches import extend_stretch
from sprag.routing.threads import Episode, Place, Step, Work
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Rest = tuple[Sequence[Any], Sequence[float] | None, float]  # a `Place`, any `Work`, and tokens needed again


AFTER_CALLS = (2, 3, 4, 5)  # the counts that a stretch rule is tried with
SHORTEST_STRETCH = 3  # calls, for one to count as evidence


class Stretch(NamedTuple):
    """Look-ups, or checks, in a row. All but the episode is JSON, from which it can be tried without its steps."""

    episode: Episode
    category: str
    size: int  # in calls
    start: int  # among the episode's steps
    end: int
    work: Sequence[float]
    mistaken: bool  # known only of one that counts as evidence
    usd: float  # of its steps but the first, which would have been made anyway
    rests: Sequence[Rest]  # for each of `AFTER_CALLS` that it reaches

    @property
    def steps(self) -> list[Step]:
        return self.episode.steps[self.start : self.end]

    def rest(self, count: int) -> Rest:
        if count in AFTER_CALLS:
            return self.rests[AFTER_CALLS.index(count)]
        return _rest(self.episode, self.steps, count)


class Trial(NamedTuple):
    """One match of a rule."""

    episode: Episode
    fits: bool  # false for a request that proved too hard, or for a stretch that ended at the hint
    net: Net  # if the hint is followed
    hint_usd: float  # all that it costs if it is ignored


class Tally(NamedTuple):
    """Trials, added up."""

    matched: int = 0
    fitted: int = 0
    low: float = 0.0
    high: float = 0.0
    fitting_low: float = 0.0
    hint_usd: float = 0.0

    @classmethod
    def of(cls, trials: Iterable[Trial | None]) -> Tally:
        return cls.total((1, each.fits, *each.net, each.fits * each.net.low, each.hint_usd) for each in trials if each)

    @classmethod
    def total(cls, parts: Iterable[Sequence[Any]]) -> Tally:
        return cls(*map(sum, zip(*parts)))


class Market:
    """The models on either side, at the prices of one day. `parent_model` stands in for the recorded ones."""

    def __init__(self, prices: Prices, when: float, models: dict[str, str], parent_model: str = "") -> None:
        self.barred: dict[str, str] = {}  # tier -> the setting that keeps agents off its model
        self.prices, self.when, self._parent_model = prices, when, parent_model
        self.targets = {tier: Target(prices, model, when) for tier, model in models.items()}
        self._ratio = cache(self._token_ratio)

    def offer(self, tier: str, place: Place) -> tuple[Parent, float] | None:
        """The parent and the token ratio, or None unless the tier's model is known to be cheaper than the parent's."""
        model = self._parent_model or place.model
        dear = self.prices.rates(model, self.when, place.context)
        if tier in self.barred or not dear or not (ratio := self._ratio(tier, model, dear)):
            return None
        return economics.parent_at(place, dear), ratio

    def _token_ratio(self, tier: str, model: str, dear: Rates) -> float | None:
        cheap, gap = self.targets[tier].rates(), rank_gap(self.prices, model, tier)
        return economics.token_ratio(gap) if cheap and gap >= 1 and economics.is_cheaper(cheap, dear) else None


def todays_market(db: sqlite3.Connection, prices: Prices, now: float) -> Market:
    offers = availability.offers(os.getcwd())
    models = {
        tier: offer.named or queries.latest_run_model(db, f"sprag:{tier}-", tier, now - 30 * clock.DAY) or offer.assumed
        for tier, offer in offers.items()
    }
    market = Market(prices, now, models)
    market.barred = {tier: offer.barred_by for tier, offer in offers.items() if offer.barred_by}
    return market


def rank_gap(prices: Prices, parent_model: str, tier: str) -> int:
    """A model of no known family is taken for a top one; its price then decides."""
    rank = ranks.of_model(prices.resolve(parent_model))
    return (ranks.of_tier("main") if rank is None else rank) - ranks.of_tier(tier)


def stretches(episode: Episode, prices: Prices) -> list[Stretch]:
    """Single calls are left out: no rule speaks that early."""
    found: dict[int, tuple[str, int, int]] = {}  # by its first step
    category, count, start = "", 0, 0
    for at, step in enumerate(episode.steps):
        before = category
        category, count = extend_stretch(category, count, step.kinds) if step.calls else ("", 0)
        start = start if category == before else at
        if count >= AFTER_CALLS[0]:
            found[start] = (category, count, at + 1)
    return [_stretch(episode, prices, category, size, start, end) for start, (category, size, end) in found.items()]


def _stretch(episode: Episode, prices: Prices, category: str, size: int, start: int, end: int) -> Stretch:
    steps = episode.steps[start:end]
    mistaken = size >= SHORTEST_STRETCH and any(call.is_mistake for step in steps for call in step.calls)
    usd = sum(prices.cost(step.row) or 0 for step in steps[1:])
    rests = [_rest(episode, steps, count) for count in AFTER_CALLS if count <= size]
    return Stretch(episode, category, size, start, end, Work.of(steps), mistaken, usd, rests)


def _rest(episode: Episode, steps: list[Step], count: int) -> Rest:
    """What followed the first `count` calls."""
    taken = 0
    while count > 0:
        count, taken = count - _size(steps[taken]), taken + 1
    if rest := [step for step in steps[taken:] if _size(step)]:
        return Place.of(rest[0], rest[-1]), Work.of(rest), _read_to_edit(episode, rest)
    return Place.of(steps[-1], steps[-1]), None, 0


class Replay:
    """Applies rules to work in the order it happened. Material that one hand-over kept out, no later one saves again.

    `failing` is a share of runs to count as failed although the work suited them.
    """

    def __init__(self, market: Market, failing: float = 0.0) -> None:
        self._market, self._failing = market, failing
        self._kept_out: dict[str, float] = {}  # tokens, by context

    def request(self, rule: Route, episode: Episode, limits: tiers.Limits) -> Trial | None:
        """None if the rule would have said nothing. A request beyond the tier or the cap counts as a failed run."""
        if not routes.matches(rule, episode.verdict):
            return None
        work = episode.work
        fits = ranks.of_tier(tiers.by_conduct(episode, limits)) <= ranks.of_tier(rule.tier)
        fits = fits and work.calls <= rule.cap_calls and work.output <= rule.cap_output
        # The subagent has not seen the prompt, so the parent must write out whatever was pasted.
        brief = max(economics.BRIEF_TOKENS, episode.prompt_chars / CHARS_PER_TOKEN)
        job = Job(work, brief, episode.output - work.output)
        costs = self._hand_over(rule, episode.place, job, self._failing if fits else 1.0)
        return Trial(episode, fits, *costs) if costs else None

    def stretch(self, rule: Route, stretch: Stretch) -> Trial | None:
        """Calls up to the rule's count stay in the main thread; whatever followed, however little, is handed over."""
        if stretch.category != rule.category or stretch.size < rule.after_calls:
            return None
        place, work, needed_again = stretch.rest(rule.after_calls)
        if work:
            job = Job(Work._make(work), needed_again=needed_again)
            costs = self._hand_over(rule, Place._make(place), job, self._failing)
            return Trial(stretch.episode, True, *costs) if costs else None
        offer = self._market.offer(rule.tier, Place._make(place))
        wasted = economics.hint(offer[0]) if offer else 0
        return Trial(stretch.episode, False, Net(-wasted, -wasted), wasted) if offer else None

    def _hand_over(self, rule: Route, place: Place, job: Job, failing: float) -> tuple[Net, float] | None:
        """The net, and the hint's part in it."""
        offer = self._market.offer(rule.tier, place)
        if not offer:
            return None
        gone = self._kept_out.get(place.since, 0)
        parent = offer[0]._replace(context=max(place.context - gone, 0))
        terms = (parent, job, self._market.targets[rule.tier], offer[1], rule.cap_calls)
        net = economics.expected(*terms)
        if failing:
            net = Net(*(won * (1 - failing) + lost * failing for won, lost in zip(net, economics.failure(*terms))))
        removed = job.work.material - job.brief - economics.REPORT_TOKENS
        self._kept_out[place.since] = gone + max(removed, 0) * (1 - failing)
        return net, economics.hint(parent)


def _size(step: Step) -> int:
    return len(step.kinds) - step.kinds.count(kinds.NEUTRAL)


def _read_to_edit(episode: Episode, steps: list[Step]) -> float:
    """Tokens of the files read in these steps that the request went on to edit: the parent must read those itself."""
    edited = {target for target, time in episode.last_edits.items() if time > steps[-1].time}
    tokens = 0.0
    for step in steps if edited else ():
        if needed := sum(call.result_chars for call in step.calls if call.target in edited):
            tokens += (step.material - step.output) * needed / sum(call.result_chars for call in step.calls)
    return tokens

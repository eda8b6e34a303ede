"""What a rule would have done to past work, knowing at each moment only what a hook would have known."""

from __future__ import annotations

import os
import sqlite3
from itertools import compress

from sprag import clock
from sprag.calls import kinds
from sprag.pricing import CHARS_PER_TOKEN
from sprag.pricing.prices import Prices
from sprag.routing import availability, economics, queries, ranks, routes, tiers
from sprag.routing.economics import Job, Net, Parent, Target
from sprag.routing.routes import Route
from sprag.routing.stretches import extend_stretch
from sprag.routing.threads import Episode, Step
from sprag.typed import NamedTuple


class Stretch(NamedTuple):
    """Look-ups, or checks, in a row."""

    episode: Episode
    category: str
    steps: list[Step]
    sizes: list[int]  # each step's, in calls
    size: int


class Trial(NamedTuple):
    """One match of a rule."""

    episode: Episode
    fits: bool  # false for a request that proved too hard, or for a stretch that ended at the hint
    net: Net  # if the hint is followed
    hint_usd: float  # all that it costs if it is ignored


class Market:
    """The models on either side, at the prices of one day. `parent_model` stands in for the recorded ones."""

    def __init__(self, prices: Prices, when: float, models: dict[str, str], parent_model: str = "") -> None:
        self.barred: dict[str, str] = {}  # tier -> the setting that keeps agents off its model
        self.prices, self.when, self._parent_model = prices, when, parent_model
        self.targets = {tier: Target(prices, model, when) for tier, model in models.items()}

    def offer(self, tier: str, first: Step, last: Step) -> tuple[Parent, float] | None:
        """The parent and the token ratio, or None unless the tier's model is known to be cheaper than the parent's."""
        model = self._parent_model or first.row["model"]
        dear, cheap = self.prices.rates(model, self.when, first.context), self.targets[tier].rates()
        gap = rank_gap(self.prices, model, tier)
        if tier in self.barred or not dear or not cheap or gap < 1 or not economics.is_cheaper(cheap, dear):
            return None
        return economics.parent_at(first, last, dear), economics.token_ratio(gap)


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


def stretches(episode: Episode) -> list[Stretch]:
    found: list[Stretch] = []
    category, count = "", 0
    for step in episode.steps:
        before = category
        done = [call.kind for call in step.calls]
        category, count = extend_stretch(category, count, done) if done else ("", 0)
        if category:
            steps, sizes = found.pop()[2:4] if category == before else ([], [])
            steps.append(step)
            sizes.append(len(done) - done.count(kinds.NEUTRAL))
            found.append(Stretch(episode, category, steps, sizes, count))
    return found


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
        work = economics.work_of(episode.steps)
        fits = ranks.of_tier(tiers.by_conduct(episode, limits)) <= ranks.of_tier(rule.tier)
        fits = fits and work.calls <= rule.cap_calls and work.output <= rule.cap_output
        last = next((step for step in reversed(episode.steps) if step.calls), episode.steps[-1])
        # The subagent has not seen the prompt, so the parent must write out whatever was pasted.
        brief = max(economics.BRIEF_TOKENS, episode.prompt_chars / CHARS_PER_TOKEN)
        job = Job(work, brief, episode.output - work.output)
        costs = self._hand_over(rule, episode.steps[0], last, job, self._failing if fits else 1.0)
        return Trial(episode, fits, *costs) if costs else None

    def stretch(self, rule: Route, stretch: Stretch) -> Trial | None:
        """Calls up to the rule's count stay in the main thread; whatever followed, however little, is handed over."""
        if stretch.category != rule.category or stretch.size < rule.after_calls:
            return None
        steps, count, taken = stretch.steps, 0, 0
        while count < rule.after_calls:
            count, taken = count + stretch.sizes[taken], taken + 1
        if rest := list(compress(steps[taken:], stretch.sizes[taken:])):
            job = Job(economics.work_of(rest), needed_again=_read_to_edit(stretch.episode, rest))
            costs = self._hand_over(rule, rest[0], rest[-1], job, self._failing)
            return Trial(stretch.episode, True, *costs) if costs else None
        offer = self._market.offer(rule.tier, steps[-1], steps[-1])
        wasted = economics.hint(offer[0]) if offer else 0
        return Trial(stretch.episode, False, Net(-wasted, -wasted), wasted) if offer else None

    def _hand_over(self, rule: Route, first: Step, last: Step, job: Job, failing: float) -> tuple[Net, float] | None:
        """The net, and the hint's part in it."""
        offer = self._market.offer(rule.tier, first, last)
        if not offer:
            return None
        gone = self._kept_out.get(first.since, 0)
        parent = offer[0]._replace(context=max(first.context - gone, 0))
        terms = (parent, job, self._market.targets[rule.tier], offer[1], rule.cap_calls)
        good = economics.expected(*terms)
        bad = economics.failure(*terms) if failing else good
        removed = job.work.material - job.brief - economics.REPORT_TOKENS
        self._kept_out[first.since] = gone + max(removed, 0) * (1 - failing)
        return Net(*(won * (1 - failing) + lost * failing for won, lost in zip(good, bad))), economics.hint(parent)


def _read_to_edit(episode: Episode, steps: list[Step]) -> float:
    """Tokens of the files read in these steps that the request went on to edit: the parent must read those itself."""
    edited = {target for target, time in episode.last_edits.items() if time > steps[-1].time}
    tokens = 0.0
    for step in steps if edited else ():
        if needed := sum(call.result_chars for call in step.calls if call.target in edited):
            tokens += (step.material - step.output) * needed / sum(call.result_chars for call in step.calls)
    return tokens

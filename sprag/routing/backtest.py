"""What a rule would have done to past work, knowing at each moment only what a hook would have known."""

from __future__ import annotations

import os
import sqlite3
from collections import namedtuple
from collections.abc import Iterable, Iterator

from sprag import clock
from sprag.routing import actions, economics, ranks, rules, tiers
from sprag.routing.economics import Net, Parent, Target
from sprag.routing.rules import Rule
from sprag.routing.threads import CHARS_PER_TOKEN, Episode, Step
from sprag.store import routing_queries
from sprag.usage.prices import Prices

# What `model: haiku` and `model: sonnet` mean in Claude Code 2.1.358.
USUAL_MODELS = {"haiku": "claude-haiku-5-5", "sonnet": "claude-sonnet-5-6"}

Stretch = namedtuple("Stretch", "episode category steps")
# One match. `fits` is false for a request that proved too hard, or for a stretch that ended at the hint.
Trial = namedtuple("Trial", "episode fits calls net")


class Market:
    """The models on either side, at the prices of one day. `parent_model` stands in for the recorded ones."""

    def __init__(self, prices: Prices, when: float, models: dict[str, str], parent_model: str = "") -> None:
        self.prices, self.when, self._parent_model = prices, when, parent_model
        self.targets = {tier: Target(prices, model, when) for tier, model in models.items()}

    def offer(self, tier: str, first: Step, last: Step) -> tuple[Parent, float] | None:
        """The parent and the token ratio, or None unless the tier's model is known to be cheaper than the parent's."""
        model = self._parent_model or first.row["model"]
        dear, cheap = self.prices.rates(model, self.when, first.context), self.targets[tier].rates()
        gap = rank_gap(self.prices, model, tier)
        if not dear or not cheap or gap < 1 or not economics.is_cheaper(cheap, dear):
            return None
        return economics.parent_at(first, last, dear), economics.token_ratio(gap)


def todays_market(db: sqlite3.Connection, prices: Prices, now: float) -> Market:
    models = {
        tier: os.environ.get(f"ANTHROPIC_DEFAULT_{tier.upper()}_MODEL")
        or routing_queries.latest_run_model(db, f"sprag:{tier}-", tier, now - 30 * clock.DAY)
        or usual
        for tier, usual in USUAL_MODELS.items()
    }
    return Market(prices, now, models)


def rank_gap(prices: Prices, parent_model: str, tier: str) -> int:
    """A model of no known family is taken for a top one; its price then decides."""
    rank = ranks.of_model(prices.resolve(parent_model))
    return (ranks.of_tier("main") if rank is None else rank) - ranks.of_tier(tier)


def stretches(episode: Episode) -> Iterator[Stretch]:
    category, count = "", 0
    steps: list[Step] = []
    for step in episode.steps:
        kinds = [call.kind for call in step.calls]
        following, count = actions.extend_stretch(category, count, kinds) if kinds else ("", 0)
        if following != category:
            if category:
                yield Stretch(episode, category, steps)
            category, steps = following, []
        steps.append(step)
    if category:
        yield Stretch(episode, category, steps)


def size(steps: Iterable[Step]) -> int:
    return sum(call.kind != actions.NEUTRAL for step in steps for call in step.calls)


def of_request(rule: Rule, episode: Episode, market: Market, limits: tiers.Limits) -> Trial | None:
    """None if the rule would have said nothing. A request that outgrew the tier counts as a failed run."""
    if not rules.matches(rule, episode.verdict):
        return None
    last_working = next((step for step in reversed(episode.steps) if step.calls), episode.steps[-1])
    offer = market.offer(rule.tier, episode.steps[0], last_working)
    if not offer:
        return None
    (parent, ratio), target, work = offer, market.targets[rule.tier], economics.work_of(episode.steps)
    brief = max(economics.BRIEF_TOKENS, len(episode.prompt) / CHARS_PER_TOKEN)
    if ranks.of_tier(tiers.by_conduct(episode, limits)) > ranks.of_tier(rule.tier):
        return Trial(episode, False, work.calls, economics.failure(parent, work, target, ratio, rule.cap_calls, brief))
    answer = episode.output - work.output
    net = economics.expected(parent, work, target, ratio, cap_calls=rule.cap_calls, brief=brief, answer=answer)
    return Trial(episode, True, work.calls, net)


def of_stretch(rule: Rule, stretch: Stretch, market: Market) -> Trial | None:
    """The calls up to the rule's count stay in the main thread; whatever followed, however little, is handed over."""
    steps, count, taken = stretch.steps, 0, 0
    while count < rule.after_calls and taken < len(steps):
        count, taken = count + size([steps[taken]]), taken + 1
    if stretch.category != rule.category or count < rule.after_calls:
        return None
    rest = [step for step in steps[taken:] if size([step])]
    offer = market.offer(rule.tier, (rest or steps[-1:])[0], steps[-1])
    if not offer:
        return None
    parent, ratio = offer
    if not rest:
        return Trial(stretch.episode, False, 0, Net(-economics.hint(parent), -economics.hint(parent)))
    work, again = economics.work_of(rest), _read_to_edit(stretch.episode, rest)
    net = economics.expected(
        parent, work, market.targets[rule.tier], ratio, cap_calls=rule.cap_calls, needed_again=again
    )
    return Trial(stretch.episode, True, work.calls, net)


def _read_to_edit(episode: Episode, steps: list[Step]) -> float:
    """Tokens of the files read in these steps that the request went on to edit: the parent must read those itself."""
    edited = {call.target for call in episode.calls if call.kind == actions.EDIT and call.time > steps[-1].time}
    tokens = 0.0
    for step in steps:
        if needed := sum(call.result_chars for call in step.calls if call.target in edited):
            tokens += (step.material - step.output) * needed / sum(call.result_chars for call in step.calls)
    return tokens

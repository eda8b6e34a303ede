"""Finds recurring work, drafts a rule for it, and tests the rule on all that it would have matched."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from sprag import text
from sprag.calls import kinds, parse
from sprag.routing import backtest, economics, ledger, outcomes, routes, tiers
from sprag.routing.backtest import Market, Stretch, Tally
from sprag.routing.economics import Net
from sprag.routing.past import Request
from sprag.routing.routes import Route
from sprag.routing.stretches import CHECKS, LOOKUPS
from sprag.routing.threads import Call, Episode, Work
from sprag.transcript import tools
from sprag.typed import NamedTuple

FEWEST_SIMILAR = 3
SHORTEST_STRETCH = 3
MOST_PROPOSED = 8
EXAMPLE_CELLS = 80
_STRETCH_CAPS = (12, 3000)  # the least calls and output tokens
_MOST_OUTPUT = 8000
_HEADROOM = 1.5  # over nine in ten past pieces of work, since a cheaper model takes more steps

# Why work is not worth delegating.
NOT_CHEAPER, TOO_HARD, TOO_SMALL, UNCERTAIN = "not-cheaper", "too-hard", "too-small", "uncertain"
UNAVAILABLE, IGNORED = "unavailable", "ignored"


class Candidate(NamedTuple):
    rule: Route
    example: str
    projects: list[str]  # where the work recurred, commonest first
    similar: int
    matched: int  # all that the rule would have fired on
    fitted: int  # those of them that it suited
    net: Net
    spent_usd: float | None
    objection: str  # empty if it is worth proposing
    number: int = 0


IsSettled = Callable[[Route, str], bool]  # whether a rule or a dismissal already covers this work in this project
_Test = Callable[[Route, set[str]], Candidate]  # a draft, tried in these projects


class Finder:
    def __init__(self, episodes: Sequence[Request], market: Market, followed: float = 1.0) -> None:
        """`followed` is the share of hints that the low end counts on."""
        self._episodes, self._market, self._followed = episodes, market, followed
        self.limits = tiers.calibrate([episode.output for episode in episodes])
        self.needed = {episode.id: tiers.of_episode(episode, self.limits) for episode in episodes}
        movable = (episode for episode in episodes if not routes.keeps_lookups(episode.verdict))
        self._stretches = [stretch for episode in movable for stretch in episode.stretches]
        self._long = [stretch for stretch in self._stretches if stretch.size >= SHORTEST_STRETCH]
        self._projects = {episode.project for episode in episodes}
        self._stretch_tallies: dict[tuple[str, str, int, int], list[tuple[str, Tally]]] = defaultdict(list)

    def find(self, explore_runs: Sequence[ledger.Entry], is_settled: IsSettled) -> list[Candidate]:
        """Those worth proposing and those that are not, best first."""
        found = [
            *self._requests(is_settled),
            *self._stretch_rules(is_settled),
            *self._explore(explore_runs, is_settled),
        ]
        barred = self._market.barred
        found = [each._replace(objection=UNAVAILABLE) if each.rule.tier in barred else each for each in found]
        return sorted(found, key=lambda candidate: (bool(candidate.objection), -candidate.net.low))

    def retest(self, rule: Route, explore_runs: Sequence[ledger.Entry]) -> Net | None:
        """What a rule would have saved in its scope. None if it would not have applied."""
        projects = {rule.project} if rule.project else self._projects
        if rule.kind == routes.EXPLORE:
            return economics.total_known(self._moved(run, rule.tier) for run in explore_runs if run.project in projects)
        tested = (self._test_request if rule.kind == routes.REQUEST else self._test_count)(rule, projects)
        return tested.net if tested.matched else None

    def long_stretches(self) -> list[Stretch]:
        """Those inside requests that stay with the main model."""
        return [stretch for stretch in self._long if self.needed[stretch.episode.id] == "main"]

    def proxy(self, rule: Route) -> tuple[int, int]:
        """Work of a rule's kind and size that the main model did, and how much of it met an error."""
        if rule.kind == routes.STRETCH:
            pieces = [(each.episode, each.mistaken) for each in self._long if each.category == rule.category]
        else:
            pieces = [
                (episode, bool(episode.conduct.mistakes))
                for episode in self._episodes
                if routes.matches(rule, episode.verdict)
                and tiers.by_conduct(episode, self.limits, count_errors=False) in ("haiku", rule.tier)
            ]
        done = [mistaken for episode, mistaken in pieces if rule.project in (episode.project, routes.EVERYWHERE)]
        return len(done), sum(done)

    def _similar_requests(self) -> dict[tuple[str, str], list[Request]]:
        """By tier and category."""
        groups: dict[tuple[str, str], list[Request]] = {}
        for episode in self._episodes:
            if self.needed[episode.id] != "main" and episode.verdict.category:
                groups.setdefault((self.needed[episode.id], episode.verdict.category), []).append(episode)
        return groups

    def _requests(self, is_settled: IsSettled) -> Iterator[Candidate]:
        for (tier, category), similar in self._similar_requests().items():
            draft = request_rule(tier, category, self.limits)
            if tier == "haiku" and not all(tiers.is_small(episode, self.limits) for episode in similar):
                draft = _with_room(draft, [episode.work for episode in similar])
            yield from self._scoped(draft, similar, is_settled, self._test_request)

    def _stretch_rules(self, is_settled: IsSettled) -> Iterator[Candidate]:
        # Requests that Haiku could take whole are evidence for a rule of their own, if there are enough for one.
        whole = {
            episode.id
            for (tier, _), similar in self._similar_requests().items()
            if tier == "haiku" and len(similar) >= FEWEST_SIMILAR
            for episode in similar
        }
        for category in (LOOKUPS, CHECKS):
            long = [stretch for stretch in self._long if stretch.category == category]
            if similar := [stretch.episode for stretch in long if stretch.episode.id not in whole]:
                yield from self._scoped(_stretch_rule(category, long), similar, is_settled, self._test_stretch)

    def _scoped(
        self, draft: Route, similar: Sequence[Episode], is_settled: IsSettled, test: _Test
    ) -> Iterator[Candidate]:
        """Global if the work recurs in two projects and pays over all; else for the project where it pays most."""
        unsettled = {project for project in self._projects if not is_settled(draft, project)}
        seen = Counter(episode.project for episode in similar if episode.project in unsettled)
        options = [project for project, count in seen.most_common() if count >= FEWEST_SIMILAR and project]
        if len(seen) > 1 and sum(seen.values()) >= FEWEST_SIMILAR:
            options.insert(0, routes.EVERYWHERE)
        tested = []
        for project in options:
            evidence = [episode for episode in similar if episode.project in ({project} if project else seen)]
            found = test(draft._replace(project=project), {project} if project else unsettled)
            count, errors = (0, 0) if found.objection else self.proxy(found.rule)
            tested.append(
                found._replace(
                    rule=found.rule._replace(seen=count, seen_errors=errors),
                    example=_example(draft, evidence, self._stretches),
                    projects=[project] if project else [name for name, _ in seen.most_common()],
                    similar=len(evidence),
                )
            )
            if not project and not found.objection:
                break
        if worthy := [candidate for candidate in tested if not candidate.objection]:
            yield max(worthy, key=lambda candidate: candidate.net.low)
        elif tested:
            yield tested[0]

    def _test_request(self, rule: Route, projects: set[str]) -> Candidate:
        replay = backtest.Replay(self._market)
        episodes = (episode for episode in self._episodes if episode.project in projects)
        return _judged(rule, Tally.of(replay.request(rule, each, self.limits) for each in episodes), self._followed)

    def _test_stretch(self, rule: Route, projects: set[str]) -> Candidate:
        """With the count that pays most, among those after which more calls usually followed."""
        tested = [self._test_count(rule._replace(after_calls=count), projects) for count in backtest.AFTER_CALLS]
        recurring = [each for each in tested if each.fitted >= FEWEST_SIMILAR] or tested[:1]
        likely = [each for each in recurring if not each.objection and each.fitted * 2 >= each.matched]
        return max(likely or recurring, key=lambda candidate: candidate.net.low)

    def _test_count(self, rule: Route, projects: set[str]) -> Candidate:
        """No trial depends on another project's, so one replay serves every scope."""
        if _terms(rule) not in self._stretch_tallies:
            self._replay_stretches(rule)
        tallies = (tally for project, tally in self._stretch_tallies[_terms(rule)] if project in projects)
        return _judged(rule, Tally.total(tallies), self._followed)

    def _replay_stretches(self, rule: Route) -> None:
        """With every count at once, so that each stretch is unpacked once. No trial depends on another session's."""
        rules = [rule._replace(after_calls=count) for count in {*backtest.AFTER_CALLS, rule.after_calls}]
        rules = [each for each in rules if _terms(each) not in self._stretch_tallies]
        tallies = [self._stretch_tallies[_terms(each)] for each in rules]
        own = (stretch for stretch in self._stretches if stretch.category == rule.category)
        for (_, project), stretches in groupby(own, lambda each: (each.episode.session, each.episode.project)):
            replays = [(backtest.Replay(self._market), each) for each in rules]
            tried = [[replay.stretch(each, stretch) for replay, each in replays] for stretch in stretches]
            for found, trials in zip(tallies, zip(*tried)):
                found.append((project, Tally.of(trials)))

    def _explore(self, runs: Sequence[ledger.Entry], is_settled: IsSettled) -> Iterator[Candidate]:
        draft = Route(routes.EXPLORE, "haiku", routes.EXPLORE, routes.EVERYWHERE, routes.BUILT_IN_EXPLORE, 0, 0, 0)
        open_runs = [run for run in runs if not is_settled(draft, run.project)]
        moves = [(run, net) for run in open_runs if (net := self._moved(run, "haiku"))]
        if moves:
            projects = [name for name, _ in Counter(run.project for run, _ in moves).most_common()]
            wrong = sum(run.outcome in outcomes.WRONG for run, _ in moves)
            rule = draft._replace(project=projects[0] if len(projects) == 1 else "", seen=len(moves), seen_errors=wrong)
            net, spent = economics.total(net for _, net in moves), sum(run.spent_usd or 0 for run, _ in moves)
            example = text.clip(text.plain(moves[-1][0].description), EXAMPLE_CELLS)
            objection = "" if net.low > 0 else UNCERTAIN
            yield Candidate(rule, example, projects, len(moves), len(moves), len(moves), net, spent, objection)

    def _moved(self, run: ledger.Entry, tier: str) -> Net | None:
        """The run is made either way, so only its own bill changes."""
        market = self._market
        offer = market.offer(tier, run.place) if run.place and run.spent_usd else None
        if not offer or not run.model:
            return None
        cheap = ledger.repriced(market.prices, run.bills, market.targets[tier].model, market.when)
        dear = ledger.repriced(market.prices, run.bills, run.model, market.when)
        return None if cheap is None or dear is None else Net(dear - cheap * offer[1], dear - cheap)


def request_rule(tier: str, category: str, limits: tiers.Limits) -> Route:
    agent = routes.default_agent(routes.REQUEST, tier, category)
    caps = (tiers.HAIKU_CALLS, limits.haiku) if tier == "haiku" else (tiers.SONNET_CALLS, limits.sonnet)
    return Route(routes.REQUEST, tier, category, routes.EVERYWHERE, agent, 0, *caps)


def on_sonnet(rule: Route) -> Route:
    """The same work for the safer tier, whose request rules also match its own larger requests."""
    if rule.kind == routes.REQUEST:
        usual = request_rule("sonnet", rule.category, tiers.Limits())
        rule = rule._replace(cap_calls=usual.cap_calls, cap_output=usual.cap_output)
    return rule._replace(tier="sonnet", agent=routes.default_agent(rule.kind, "sonnet", rule.category))


def _stretch_rule(category: str, stretches: list[Stretch]) -> Route:
    agent = routes.default_agent(routes.STRETCH, "haiku", category)
    draft = Route(routes.STRETCH, "haiku", category, routes.EVERYWHERE, agent, 0, *_STRETCH_CAPS)
    return _with_room(draft, [Work._make(stretch.work) for stretch in stretches])


def _with_room(rule: Route, works: list[Work]) -> Route:
    """With its caps raised to what such work has needed."""
    calls = min(_needed([work.calls for work in works], 1), tiers.ROUTINE_CALLS)
    output = min(_needed([work.output for work in works], 500), _MOST_OUTPUT)
    return rule._replace(cap_calls=max(rule.cap_calls, calls), cap_output=max(rule.cap_output, output))


def _needed(amounts: list[float], unit: int) -> int:
    return math.ceil(sorted(amounts)[len(amounts) * 9 // 10] * _HEADROOM / unit) * unit


def _terms(rule: Route) -> tuple[str, str, int, int]:
    return rule.tier, rule.category, rule.after_calls, rule.cap_calls


def _judged(rule: Route, tally: Tally, followed: float) -> Candidate:
    """The tally is of hints that are followed."""
    net = Net(min(followed * tally.low - (1 - followed) * tally.hint_usd, tally.low), tally.high)
    if not tally.matched:
        objection = NOT_CHEAPER
    elif tally.low > 0:
        objection = "" if net.low > 0 else IGNORED
    elif rule.kind == routes.REQUEST and tally.fitting_low > 0:
        objection = TOO_HARD
    else:
        objection = UNCERTAIN if net.high > 0 else TOO_SMALL
    return Candidate(rule, "", [], 0, tally.matched, tally.fitted, net, None, objection)


def _example(rule: Route, episodes: list[Episode], stretches: list[Stretch]) -> str:
    """The latest prompt that fits on the line; for a stretch, the start of the latest one."""
    if rule.kind == routes.STRETCH:
        own = [each for each in stretches if each.episode is episodes[-1] and each.category == rule.category]
        longest = max(own, key=lambda stretch: stretch.size)
        calls = [call for step in longest.steps for call in step.calls if call.kind != kinds.NEUTRAL]
        return text.clip(" → ".join(text.clip(text.plain(_name(call)), 24) for call in calls[:8]), EXAMPLE_CELLS)
    prompts = [text.plain(episode.prompt) for episode in reversed(episodes)]
    return text.clip(next((prompt for prompt in prompts if len(prompt) <= EXAMPLE_CELLS), prompts[0]), EXAMPLE_CELLS)


def _name(call: Call) -> str:
    if call.tool not in tools.SHELL:
        return f"{call.tool} {call.target.rpartition('/')[2]}"
    working = (
        command for command in parse.of_tool(call.tool, call.target) if kinds.of_program(command) != kinds.NEUTRAL
    )
    return next((" ".join(command.words) for command in working), call.target)

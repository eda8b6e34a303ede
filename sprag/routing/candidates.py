"""Finds recurring work, drafts a rule for it, and tests the rule on all that it would have matched."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from sprag import text
from sprag.calls import kinds, parse
from sprag.routing import backtest, economics, ledger, outcomes, routes, tiers
from sprag.routing.backtest import Market, Tally
from sprag.routing.census import EXAMPLE_CELLS, Census, Pile, Similar
from sprag.routing.economics import Net
from sprag.routing.past import Request
from sprag.routing.routes import Route
from sprag.routing.stretches import CHECKS, LOOKUPS
from sprag.routing.threads import Call
from sprag.transcript import tools
from sprag.typed import NamedTuple

FEWEST_SIMILAR = 3
MOST_PROPOSED = 8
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
_Trials = list[tuple[Route, dict[str, Tally]]]  # forms of one rule, each with its tally in each project


class _Draft:
    """A rule for recurring work, and the projects in which that work is still open."""

    def __init__(self, rule: Route, piles: Iterable[Pile], unsettled: set[str]) -> None:
        self.rule, self.unsettled = rule, unsettled
        self.piles = [pile for pile in piles if pile.project in unsettled]
        self.seen: Counter[str] = Counter()
        for pile in self.piles:
            self.seen[pile.project] += pile.count
        self.scopes = [project for project, count in self.seen.most_common() if count >= FEWEST_SIMILAR and project]
        if len(self.seen) > 1 and sum(self.seen.values()) >= FEWEST_SIMILAR:
            self.scopes.insert(0, routes.EVERYWHERE)
        counts = backtest.AFTER_CALLS if rule.kind == routes.STRETCH else [rule.after_calls]
        self.forms = [rule._replace(after_calls=count) for count in counts]


class Finder:
    def __init__(self, requests: Iterable[Request], market: Market, followed: float = 1.0) -> None:
        """It goes through `requests` several times. `followed` is the share of hints that the low end counts on."""
        self._requests, self._market, self._followed = requests, market, followed
        self.limits = tiers.calibrate([request.output for request in requests])
        self.census = Census(requests, self.limits)

    def find(self, explore_runs: Sequence[ledger.Entry], is_settled: IsSettled) -> list[Candidate]:
        """Those worth proposing and those that are not, best first."""
        drafts = [
            _Draft(rule, piles, {project for project in self.census.projects if not is_settled(rule, project)})
            for rule, piles in (*self._request_rules(), *self._stretch_rules())
        ]
        drafts = [draft for draft in drafts if draft.scopes]
        tallies = iter(self._replayed([form for draft in drafts for form in draft.forms]))
        found = [self._scoped(draft, list(zip(draft.forms, tallies))) for draft in drafts]
        found += self._explore(explore_runs, is_settled)
        barred = self._market.barred
        found = [each._replace(objection=UNAVAILABLE) if each.rule.tier in barred else each for each in found]
        return sorted(found, key=lambda candidate: (bool(candidate.objection), -candidate.net.low))

    def retest(self, rule: Route, explore_runs: Sequence[ledger.Entry]) -> Net | None:
        """What a rule would have saved in its scope. None if it would not have applied."""
        projects = {rule.project} if rule.project else self.census.projects
        if rule.kind == routes.EXPLORE:
            return economics.total_known(self._moved(run, rule.tier) for run in explore_runs if run.project in projects)
        tested = self._best_form([(rule, self._replayed([rule])[0])], projects)
        return tested.net if tested.matched else None

    def _request_rules(self) -> Iterator[tuple[Route, list[Pile]]]:
        for (tier, category), similar in self.census.requests.items():
            rule = request_rule(tier, category, self.limits)
            if tier == "haiku" and not similar.all_small:
                rule = _with_room(rule, similar)
            yield rule, list(similar.piles.values())

    def _stretch_rules(self) -> Iterator[tuple[Route, list[Pile]]]:
        # Requests that Haiku could take whole are evidence for a rule of their own, if there are enough for one.
        whole = [work for work, similar in self.census.requests.items() if len(similar) >= FEWEST_SIMILAR]
        for category in (LOOKUPS, CHECKS):
            if similar := self.census.stretches.get(category):
                agent = routes.default_agent(routes.STRETCH, "haiku", category)
                rule = Route(routes.STRETCH, "haiku", category, routes.EVERYWHERE, agent, 0, *_STRETCH_CAPS)
                piles = [pile for (_, within), pile in similar.piles.items() if ("haiku", within) not in whole]
                yield _with_room(rule, similar), piles

    def _replayed(self, rules: list[Route]) -> list[dict[str, Tally]]:
        """Each rule's tally in each project. No trial depends on another session's, so this serves every scope."""
        tallies: list[dict[str, Tally]] = [{} for _ in rules]
        for (_, project), group in groupby(self._requests if rules else (), lambda each: (each.session, each.project)):
            requests = list(group)
            stretches = [stretch for request in requests for stretch in request.stretches]
            for rule, by_project in zip(rules, tallies):
                replay = backtest.Replay(self._market)
                if rule.kind == routes.REQUEST:
                    trials = [replay.request(rule, request, self.limits) for request in requests]
                else:
                    trials = [replay.stretch(rule, stretch) for stretch in stretches]
                if any(trials):
                    by_project[project] = Tally.total([by_project.get(project, Tally()), Tally.of(trials)])
        return tallies

    def _scoped(self, draft: _Draft, trials: _Trials) -> Candidate:
        """Global if the work recurs in two projects and pays over all; else for the project where it pays most."""
        tested = []
        for scope in draft.scopes:
            found = self._best_form(trials, {scope} if scope else draft.unsettled)
            rule = found.rule._replace(project=scope)
            count, errors = (0, 0) if found.objection else self.census.proxy(rule)
            evidence = [pile for pile in draft.piles if scope in (pile.project, routes.EVERYWHERE)]
            found = found._replace(
                rule=rule._replace(seen=count, seen_errors=errors),
                projects=[scope] if scope else [name for name, _ in draft.seen.most_common()],
                similar=sum(pile.count for pile in evidence),
            )
            tested.append((found, max(evidence, key=lambda pile: pile.rank).example))
            if not scope and not found.objection:
                break
        worthy = [each for each in tested if not each[0].objection]
        found, example = max(worthy, key=lambda each: each[0].net.low, default=tested[0])
        return found._replace(example=_example(found.rule, example))

    def _best_form(self, trials: _Trials, projects: set[str]) -> Candidate:
        """For a stretch rule, the count that pays most, among those after which more calls usually followed."""
        tested = [
            _judged(rule, Tally.total(tallies[each] for each in tallies if each in projects), self._followed)
            for rule, tallies in trials
        ]
        recurring = [each for each in tested if each.fitted >= FEWEST_SIMILAR] or tested[:1]
        likely = [each for each in recurring if not each.objection and each.fitted * 2 >= each.matched]
        return max(likely or recurring, key=lambda candidate: candidate.net.low)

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


def _with_room(rule: Route, similar: Similar) -> Route:
    """With its caps raised to what such work has needed."""
    calls = min(_needed(similar.calls, 1), tiers.ROUTINE_CALLS)
    output = min(_needed(similar.outputs, 500), _MOST_OUTPUT)
    return rule._replace(cap_calls=max(rule.cap_calls, calls), cap_output=max(rule.cap_output, output))


def _needed(amounts: Sequence[float], unit: int) -> int:
    return math.ceil(sorted(amounts)[len(amounts) * 9 // 10] * _HEADROOM / unit) * unit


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


def _example(rule: Route, request: Request) -> str:
    """Its prompt, or the start of its longest stretch."""
    if rule.kind != routes.STRETCH:
        return text.clip(text.plain(request.prompt), EXAMPLE_CELLS)
    longest = max((each for each in request.stretches if each.category == rule.category), key=lambda each: each.size)
    calls = [call for step in longest.steps for call in step.calls if call.kind != kinds.NEUTRAL]
    return text.clip(" → ".join(text.clip(text.plain(_name(call)), 24) for call in calls[:8]), EXAMPLE_CELLS)


def _name(call: Call) -> str:
    if call.tool not in tools.SHELL:
        return f"{call.tool} {call.target.rpartition('/')[2]}"
    working = (
        command for command in parse.of_tool(call.tool, call.target) if kinds.of_program(command) != kinds.NEUTRAL
    )
    return next((" ".join(command.words) for command in working), call.target)

"""What recurs in a period's requests, counted as they pass. Of like work, only sums and one example are kept."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable

from sprag import text
from sprag.routing import routes, tiers
from sprag.routing.backtest import SHORTEST_STRETCH, Stretch
from sprag.routing.judge import Verdict
from sprag.routing.past import Request
from sprag.routing.routes import Route
from sprag.routing.threads import Work

EXAMPLE_CELLS = 80


class Pile:
    """Pieces of like work in one project. The `example` is the request of highest `rank`."""

    def __init__(self, example: Request) -> None:
        self.project, self.example = example.project, example
        self.count = 0
        self.rank = (False, 0)


class Similar:
    """Pieces of like work. The piles are in the order of their first pieces."""

    def __init__(self) -> None:
        # By project and, for stretches inside requests that Haiku could take whole, by the requests' category.
        self.piles: dict[tuple[str, str], Pile] = {}
        self.calls, self.outputs = array("d"), array("d")
        self.all_small = True

    def __len__(self) -> int:
        return len(self.calls)

    def add(self, request: Request, work: Work, *, within: str = "", is_quotable: bool = False) -> None:
        """The latest is the example, unless an earlier one `is_quotable` and it is not."""
        self.calls.append(work.calls)
        self.outputs.append(work.output)
        pile = self.piles.setdefault((request.project, within), Pile(request))
        pile.count += 1
        if (rank := (is_quotable, len(self))) > pile.rank:
            pile.rank, pile.example = rank, request


class Census:
    def __init__(self, requests: Iterable[Request], limits: tiers.Limits) -> None:
        self._limits = limits
        self.projects: set[str] = set()
        self.needed: dict[str, str] = {}  # each request's tier, by id
        self.requests: dict[tuple[str, str], Similar] = defaultdict(Similar)  # by tier and category
        self.stretches: dict[str, Similar] = defaultdict(Similar)  # the long ones, by category
        # The long stretches inside requests that stay with the main model, and their cost.
        self.staying, self.staying_usd = 0, 0.0
        # Each key has a project, whether the work met an error, and what sort of work it was.
        self._requests_done: Counter[tuple[str, bool, Verdict, str]] = Counter()
        self._stretches_done: Counter[tuple[str, bool, str]] = Counter()
        for request in requests:
            self._add(request)

    def proxy(self, rule: Route) -> tuple[int, int]:
        """Work of a rule's kind and size that the main model did, and how much of it met an error."""
        if rule.kind == routes.STRETCH:
            alike = [
                (project, mistaken, count)
                for (project, mistaken, category), count in self._stretches_done.items()
                if category == rule.category
            ]
        else:
            alike = [
                (project, mistaken, count)
                for (project, mistaken, verdict, tier), count in self._requests_done.items()
                if routes.matches(rule, verdict) and tier in ("haiku", rule.tier)
            ]
        done = [(mistaken, count) for project, mistaken, count in alike if rule.project in (project, routes.EVERYWHERE)]
        return sum(count for _, count in done), sum(count for mistaken, count in done if mistaken)

    def _add(self, request: Request) -> None:
        self.projects.add(request.project)
        needed = self.needed[request.id] = tiers.of_episode(request, self._limits)
        if category := request.verdict.category:
            tier = tiers.by_conduct(request, self._limits, count_errors=False)
            self._requests_done[request.project, bool(request.mistakes), request.verdict, tier] += 1
        if category and needed != "main":
            similar = self.requests[needed, category]
            similar.add(request, request.work, is_quotable=len(text.plain(request.prompt)) <= EXAMPLE_CELLS)
            similar.all_small &= tiers.is_small(request, self._limits)
        for stretch in request.stretches:
            if stretch.size >= SHORTEST_STRETCH:
                self._add_long(stretch, request, needed)

    def _add_long(self, stretch: Stretch, request: Request, needed: str) -> None:
        within = request.verdict.category if needed == "haiku" else ""
        self.stretches[stretch.category].add(request, Work._make(stretch.work), within=within)
        self._stretches_done[request.project, stretch.mistaken, stretch.category] += 1
        if needed == "main":
            self.staying += 1
            self.staying_usd += stretch.usd

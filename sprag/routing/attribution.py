"""Which rule, if any, caused a run, and which requests a rule spoke to."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from sprag.calls import kinds
from sprag.routing import routes
from sprag.routing.routes import Route
from sprag.routing.threads import Episode, Session
from sprag.transcript.hints import MARK

_ASKS_FOR_AN_AGENT = r"(?i)sub-?agent|delegate\b|서브\s?에이전트|위임"


def cause(session: Session, episode: Episode, time: float, agent: str, all_rules: Sequence[Route]) -> Route | None:
    """The rule behind a launch. A run that the user asked for is the user's doing, whatever rules held."""
    held = routes.in_force(all_rules, session.project, time)
    own = [rule for rule in held if agent in (rule.agent, routes.default_agent(*rule.work))]
    if not own or own[0].kind == routes.EXPLORE:
        return own[0] if own else None
    if agent.removeprefix("sprag:") in episode.prompt or re.search(_ASKS_FOR_AN_AGENT, episode.prompt):
        return None
    hints = _hints(session, episode, time)
    hinted = [rule for number in reversed(hints) for rule in own if rule.number == number]
    if found := hinted or routes.for_prompt(own, episode.verdict):
        return found[0]
    # A stretch rule also stands in the loaded rules, where it speaks of work inside a request.
    if any(call.kind not in (kinds.DELEGATE, kinds.NEUTRAL) for call in episode.calls):
        return next((rule for rule in own if rule.kind == routes.STRETCH), None)
    return None


def matches(session: Session, causes: Mapping[str, int], all_rules: Sequence[Route]) -> list[tuple[int, float, bool]]:
    """Each time that a rule spoke to a request: its number, when, and whether it was followed. `causes` are by call."""
    found = []
    for episode in session.episodes.values():
        # Taking a merged rule's other tier follows the hint too.
        followed = {causes[call.id] for call in episode.calls if call.id in causes}
        for number in sorted(followed or _hinted(session, episode, all_rules)):
            found.append((number, episode.steps[-1].time, number in followed))
    return found


def _hinted(session: Session, episode: Episode, all_rules: Sequence[Route]) -> set[int]:
    """The rules that were hinted in a request. A transcript that keeps no hints is judged by its prompt."""
    if hints := _hints(session, episode, float("inf")):
        return set(hints)
    held = [rule for rule in routes.in_force(all_rules, session.project, episode.time) if rule.kind == routes.REQUEST]
    return {rule.number for rule in routes.for_prompt(held, episode.verdict)[:1]} if held else set()


def _hints(session: Session, episode: Episode, before: float) -> list[int]:
    return [
        int(mark["text"])
        for mark in session.marks
        if mark["kind"] == MARK and mark["episode"] == episode.id and mark["time"] <= before
    ]

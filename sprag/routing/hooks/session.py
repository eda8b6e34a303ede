"""The rules that hold in a session, and which of them its model has been told of."""

from __future__ import annotations

import os

from sprag.host import project
from sprag.host.hook import Event
from sprag.routing import ranks, state
from sprag.routing.published import Published
from sprag.routing.routes import Route


def load(event: Event) -> Published:
    return Published(project.key(event.project))


def usable(event: Event, published: Published) -> list[Route]:
    """The rules in force whose model is below the session's, and is one that its agents can get."""
    model = event.text("model") or state.MODEL.of(event.session_id).read() or os.environ.get("ANTHROPIC_MODEL", "")
    rank = ranks.of_model(model)
    below = [rule for rule in published.on if rank is None or ranks.of_tier(rule.tier) < rank]
    if not below:
        return []
    from sprag.routing import availability

    offers = availability.offers(event.directory)
    return [rule for rule in below if not offers[rule.tier].barred_by]


def request(event: Event) -> state.Request:
    return state.REQUEST.of(event.session_id).read() or {}


def note_model(event: Event) -> None:
    model, noted = event.text("model"), state.MODEL.of(event.session_id)
    if model and model != noted.read():
        noted.write(model)


def note_briefed(event: Event, told: list[Route]) -> None:
    briefed = state.BRIEFED.of(event.session_id)
    before = briefed.read() or []
    if new := [rule.number for rule in told if rule.number not in before]:
        briefed.write(before + new)


def withdraw(event: Event, published: Published) -> str:
    """Take rules that no longer hold off the briefed ones, and return the text that tells the model."""
    briefed = state.BRIEFED.of(event.session_id)
    before = briefed.read() or []
    holding = [rule.number for rule in published.on]
    gone = [number for number in before if number not in holding]
    if not gone:
        return ""
    from sprag.routing import wording

    briefed.write([number for number in before if number in holding])
    return "\n".join(wording.withdrawn(published.every[number]) for number in gone if number in published.every)

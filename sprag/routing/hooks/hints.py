"""Tells the model when a rule applies, and moves Explore to Haiku."""

from __future__ import annotations

import os

from sprag.host import project
from sprag.host.hook import Answer, Event
from sprag.routing import ranks, routes, wording
from sprag.routing.hooks import AWAITED
from sprag.routing.published import Published
from sprag.routing.routes import Route
from sprag.transcript import tools

BRIEFED = "routing-briefed"  # the rules that this session's model has been told of
# The request under way: `stretch` so far, `hinted` rules, and whether it `keeps` even its look-ups.
REQUEST = "routing-request"
_MODEL = "routing-model"


def load(event: Event) -> Published:
    return Published(project.key(event.project))


def usable(event: Event, published: Published) -> list[Route]:
    """The rules in force whose model is below the session's."""
    model = event.text("model") or event.memory.read(_MODEL) or os.environ.get("ANTHROPIC_MODEL", "")
    rank = ranks.of_model(model)
    return [rule for rule in published.on if rank is None or ranks.of_tier(rule.tier) < rank]


def note_model(event: Event) -> None:
    """A prompt's payload does not name the model."""
    model = event.text("model")
    if model and model != event.memory.read(_MODEL):
        event.memory.write(_MODEL, model)


def note_briefed(event: Event, told: list[Route]) -> None:
    before = event.memory.read(BRIEFED) or []
    if new := [rule.number for rule in told if rule.number not in before]:
        event.memory.write(BRIEFED, before + new)


def for_prompt(event: Event) -> Answer:
    published = load(event)
    answer = news(event, published)
    event.memory.forget(REQUEST)
    if not (held := usable(event, published)):
        return answer
    from sprag.routing.judge import judge

    prompt = event.text("prompt")
    if "</" in prompt:
        from sprag.transcript import prompts

        prompt = prompts.request_text(prompt)
    verdict = judge(prompt)
    if routes.keeps_lookups(verdict):
        event.memory.write(REQUEST, {"keeps": True})
    elif matching := routes.for_prompt(held, verdict):
        _note_hint(event, matching)
        hint = wording.request_hint(matching, published.record(matching[0]))
        answer.context = "\n".join(filter(None, (answer.context, hint)))
    return answer


def for_batch(event: Event) -> Answer | None:
    request = event.memory.read(REQUEST) or {}
    if request.get("hinted") or request.get("keeps"):
        return None
    published = load(event)
    held = [rule for rule in usable(event, published) if rule.kind == routes.STRETCH]
    calls = event.payload.get("tool_calls")
    if not held or not isinstance(calls, list):
        return None
    from sprag.routing.stretches import extend_stretch

    before = request.get("stretch") or ["", 0]
    category, count = extend_stretch(before[0], before[1], map(_kind, calls))
    for rule in held:
        if rule.category == category and count >= rule.after_calls:
            _note_hint(event, [rule])
            return Answer(context=wording.stretch_hint(rule, count, published.record(rule)))
    if [category, count] != before:
        event.memory.write(REQUEST, {"stretch": [category, count]})
    return None


def for_launch(event: Event) -> Answer | None:
    agent = tools.target(event.tool_name, event.tool_input)
    own = [rule for rule in usable(event, load(event)) if rule.agent == agent]
    if own or agent in routes.DEFAULT_CAPS:
        event.memory.claim(AWAITED)
    # A model that the caller names stands, so that it can go one tier up.
    if agent != routes.BUILT_IN_EXPLORE or not own or event.tool_input.get("model") not in (None, "", "inherit"):
        return None
    if (event.memory.read(REQUEST) or {}).get("keeps"):
        return None
    return Answer(updated_input={**event.tool_input, "model": "haiku"})


def news(event: Event, published: Published) -> Answer:
    """Tell the model of rules that it knew and that no longer hold, and the user of each suspension."""
    known = event.memory.read(BRIEFED) or []
    holding = [rule.number for rule in published.on]
    gone = [number for number in known if number not in holding]
    if gone:
        event.memory.write(BRIEFED, [number for number in known if number in holding])
    lines = [
        wording.withdrawn(Route(**published.notes[number]["rule"])) for number in gone if number in published.notes
    ]
    message = ""
    if any(rule.state == routes.SUSPENDED for rule in published.rules):
        from sprag.routing.hooks import notices

        message = notices.suspensions(published)
    return Answer(context="\n".join(lines), message=message)


def _note_hint(event: Event, hinted: list[Route]) -> None:
    event.memory.write(REQUEST, {"hinted": [rule.number for rule in hinted]})
    note_briefed(event, [rule for rule in hinted if rule.kind == routes.STRETCH])
    for rule in hinted:
        if rule.agent not in routes.DEFAULT_CAPS:
            event.memory.claim(f"routing-capped-{rule.agent}")


def _kind(call: object) -> str:
    from sprag.calls import kinds

    if not isinstance(call, dict) or not isinstance(call.get("tool_input"), dict):
        return kinds.OUT_OF_REACH
    tool = str(call.get("tool_name"))
    return kinds.of_call(tool, tools.target(tool, call["tool_input"]))

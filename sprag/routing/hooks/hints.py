"""Tells the model when a rule applies, and moves Explore to a cheaper model."""

from __future__ import annotations

from sprag.host.hook import Answer, Event
from sprag.routing import routes, state
from sprag.routing.hooks import session
from sprag.routing.routes import Route
from sprag.transcript import tools


def for_prompt(event: Event) -> Answer:
    published = session.load(event)
    answer = Answer(context=session.withdraw(event, published))
    if published.suspended:
        from sprag.routing.hooks import notices

        answer.message = notices.suspensions(published)
    state.REQUEST.of(event.session_id).forget()
    if not (held := session.usable(event, published)):
        return answer
    from sprag.routing.judge import judge

    prompt = event.text("prompt")
    if "</" in prompt:
        from sprag.transcript import prompts

        prompt = prompts.request_text(prompt)
    verdict = judge(prompt)
    if routes.keeps_lookups(verdict):
        state.REQUEST.of(event.session_id).write({"keeps": True})
    elif matching := routes.for_prompt(held, verdict):
        from sprag.routing import wording

        _note_hint(event, matching)
        hint = wording.request_hint(matching, published.record(matching[0]))
        answer.context = "\n".join(filter(None, (answer.context, hint)))
    return answer


def for_batch(event: Event) -> Answer | None:
    request = session.request(event)
    if request.get("hinted") or request.get("keeps"):
        return None
    published = session.load(event)
    held = [rule for rule in session.usable(event, published) if rule.kind == routes.STRETCH]
    calls = event.payload.get("tool_calls")
    if not held or not isinstance(calls, list):
        return None
    from sprag.routing.stretches import extend_stretch

    before = request.get("stretch", ("", 0))
    category, count = extend_stretch(*before, map(_kind, calls))
    for rule in held:
        if rule.category == category and count >= rule.after_calls:
            from sprag.routing import wording

            _note_hint(event, [rule])
            return Answer(context=wording.stretch_hint(rule, count, published.record(rule)))
    if (category, count) != tuple(before):
        state.REQUEST.of(event.session_id).write({"stretch": (category, count)})
    return None


def for_launch(event: Event) -> Answer | None:
    agent = tools.target(event.tool_name, event.tool_input)
    own = [rule for rule in session.usable(event, session.load(event)) if rule.agent == agent]
    if own or agent in routes.DEFAULT_CAPS:
        state.AWAITED.of(event.session_id).claim()
    name = event.tool_input.get("name")
    if isinstance(name, str) and name != agent and (own or agent in routes.DEFAULT_CAPS):
        state.CAPPED_TYPE.of(event.session_id, name).write(agent)  # a teammate's hooks give its name as its type
    # A model that the caller names stands, so that it can go one tier up.
    if agent != routes.BUILT_IN_EXPLORE or not own or event.tool_input.get("model") not in (None, "", "inherit"):
        return None
    if session.request(event).get("keeps"):
        return None
    return Answer(updated_input={**event.tool_input, "model": own[0].tier})


def _note_hint(event: Event, hinted: list[Route]) -> None:
    state.REQUEST.of(event.session_id).write({"hinted": [rule.number for rule in hinted]})
    session.note_briefed(event, [rule for rule in hinted if rule.kind == routes.STRETCH])
    for rule in hinted:
        if rule.agent not in routes.DEFAULT_CAPS:
            state.CAPPED_TYPE.of(event.session_id, rule.agent).write(rule.agent)


def _kind(call: object) -> str:
    from sprag.calls import kinds
    from sprag.routing.stretches import is_denial

    if not isinstance(call, dict) or not isinstance(call.get("tool_input"), dict):
        return kinds.OUT_OF_REACH
    if isinstance(result := call.get("tool_response"), str) and is_denial(result):
        return kinds.NEUTRAL
    tool = str(call.get("tool_name"))
    return kinds.of_call(tool, tools.target(tool, call["tool_input"]))

"""Holds a subagent to its caps: one denial that asks for its report, then the end of the run."""

from __future__ import annotations

from sprag.host.hook import Answer, Event
from sprag.routing import routes, state


def announce(event: Event) -> Answer | None:
    """At a run's start, and again whenever a message continues it, which renews its allowance."""
    from sprag.routing import wording

    run = event.session_id, event.agent_id
    if state.CALLS.of(*run).forget():
        state.DENIED.of(*run).forget()
        state.WARNED.of(*run).forget()
        _output(event, renew=True)
    caps = _caps(event)
    return Answer(context=wording.cap_briefing(*caps)) if caps else None


def enforce(event: Event) -> Answer | None:
    if not (caps := _caps(event)):
        return None
    most_calls, most_output = caps
    run = event.session_id, event.agent_id
    # Calls made in parallel with the denied one must not end the run: it has not read the denial until the batch ends.
    if state.WARNED.of(*run).exists():
        reason = f"{routes.CAP_NOTICE}, and the agent went on. Its run was stopped."
        return Answer(deny=reason, halt=reason)
    calls = state.CALLS.of(*run).bump()
    if calls <= most_calls and (calls == 1 or _output(event) <= most_output):
        return None
    from sprag.routing import wording

    state.DENIED.of(*run).claim()
    return Answer(deny=wording.cap_denial(*caps))


def _caps(event: Event) -> list[int]:
    """Fixed at the run's start: the hinted rule's, else the widest that a rule gives this agent, else its default.

    The user's own agent has caps only where a hint asked for it.
    """
    kept = state.CAPS.of(event.session_id, event.agent_id)
    caps = kept.read()
    if caps is None:
        from sprag.routing.hooks import session

        agent = state.CAPPED_TYPE.of(event.session_id, event.agent_type).read() or event.agent_type
        own = [rule for rule in session.load(event).on if rule.agent == agent]
        hinted = session.request(event).get("hinted", ())
        default = routes.DEFAULT_CAPS.get(agent, ())
        chosen = [rule for rule in own if rule.number in hinted] or (own if default else [])
        caps = list(max(((rule.cap_calls, rule.cap_output) for rule in chosen), default=default))
        kept.write(caps)
    return caps


def _output(event: Event, renew: bool = False) -> int:
    """Tokens that the run has written, by its transcript, which may not hold the latest response yet."""
    from sprag.pricing import CHARS_PER_TOKEN
    from sprag.transcript import discovery
    from sprag.transcript.events import Response
    from sprag.transcript.reader import Reader

    kept = state.OUTPUT.of(event.session_id, event.agent_id)
    cursor, outputs = kept.read() or (None, {})
    try:
        reader = Reader(discovery.subagent_transcript(event.transcript_path, event.agent_id), cursor)
        for found in reader:
            if isinstance(found, Response):
                outputs[found.key] = max(found.bill.output, 0 if found.final else found.chars // CHARS_PER_TOKEN)
    except (OSError, ValueError):
        return 0
    kept.write((reader.cursor(), {} if renew else outputs))
    return sum(outputs.values())

"""Holds a subagent to its caps: one denial that asks for its report, then the end of the run."""

from __future__ import annotations

from sprag.host.hook import Answer, Event
from sprag.routing import routes, wording

_CHARS_PER_TOKEN = 4


def announce(event: Event) -> Answer | None:
    caps = _caps(event)
    return Answer(context=wording.cap_briefing(*caps)) if caps else None


def enforce(event: Event) -> Answer | None:
    caps, agent = _caps(event), event.agent_id
    if not caps:
        return None
    # Calls made in parallel with the denied one must not end the run: it has not read the denial until the batch ends.
    if event.memory.has(f"routing-warned-{agent}"):
        reason = f"{routes.CAP_NOTICE}, and the agent went on. Its run was stopped."
        return Answer(deny=reason, halt=reason)
    calls = event.memory.bump(f"routing-calls-{agent}")
    if calls <= caps[0] and (calls == 1 or _output(event) <= caps[1]):
        return None
    event.memory.claim(f"routing-denied-{agent}")
    return Answer(deny=wording.cap_denial(*caps))


def _caps(event: Event) -> list[int]:
    """Fixed at the run's start: the hinted rule's, else the widest that a rule gives this agent, else its default.

    The user's own agent has caps only where a hint asked for it.
    """
    name = f"routing-cap-{event.agent_id}"
    caps: list[int] | None = event.memory.read(name)
    if caps is None:
        from sprag.routing.hooks import hints

        own = [rule for rule in hints.load(event).on if rule.agent == event.agent_type]
        hinted = (event.memory.read(hints.REQUEST) or {}).get("hinted", ())
        default = routes.DEFAULT_CAPS.get(event.agent_type, ())
        chosen = [rule for rule in own if rule.number in hinted] or (own if default else [])
        caps = list(max(((rule.cap_calls, rule.cap_output) for rule in chosen), default=default))
        event.memory.write(name, caps)
    return caps


def _output(event: Event) -> int:
    """Tokens that the run has written, by its transcript, which may not hold the latest response yet."""
    from sprag.transcript import discovery
    from sprag.transcript.events import Response
    from sprag.transcript.reader import Reader

    name = f"routing-output-{event.agent_id}"
    cursor, known = event.memory.read(name) or (None, ())
    outputs: dict[str, int] = dict(known)
    try:
        reader = Reader(discovery.subagent_transcript(event.transcript_path, event.agent_id), cursor)
        for found in reader:
            if isinstance(found, Response):
                outputs[found.key] = max(found.bill.output, 0 if found.final else found.chars // _CHARS_PER_TOKEN)
    except (OSError, ValueError):
        return 0
    event.memory.write(name, (reader.cursor(), outputs))
    return sum(outputs.values())

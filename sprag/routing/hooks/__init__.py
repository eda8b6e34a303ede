"""Delegation during a session. These run on every tool call, so each returns before any import when it has no work."""

from __future__ import annotations

from sprag import config
from sprag.host.hook import Answer, Event, is_sprag_command
from sprag.host.kept import Entry
from sprag.routing import state

_DELEGATING = ("Agent", "Task")


def load_routes(event: Event) -> Answer | None:
    if not (_in_use(state.ROUTES) or _in_use(state.CANDIDATES)):
        return None
    from sprag.routing.hooks import notices

    return notices.session_start(event)


def hint_at_request(event: Event) -> Answer | None:
    if _reports_a_run(event) or not _in_use(state.ROUTES) or is_sprag_command(event.text("prompt")):
        return None
    from sprag.routing.hooks import hints

    return hints.for_prompt(event)


def hint_at_stretch(event: Event) -> Answer | None:
    if event.agent_id or not _in_use(state.ROUTES):
        return None
    from sprag.routing.hooks import hints

    return hints.for_batch(event)


def prepare_launch(event: Event) -> Answer | None:
    if event.agent_id or event.tool_name not in _DELEGATING or not config.get("routing.enabled"):
        return None
    from sprag.routing.hooks import hints

    return hints.for_launch(event)


def announce_caps(event: Event) -> Answer | None:
    if not _may_be_capped(event):
        return None
    from sprag.routing.hooks import caps

    return caps.announce(event)


def enforce_caps(event: Event) -> Answer | None:
    if not event.agent_id or not _may_be_capped(event):
        return None
    from sprag.routing.hooks import caps

    return caps.enforce(event)


def note_denial_read(event: Event) -> None:
    """A subagent reads the results of its calls, a denial too, when their batch ends."""
    if event.agent_id and state.DENIED.of(event.session_id, event.agent_id).exists():
        state.WARNED.of(event.session_id, event.agent_id).claim()


def note_model(event: Event) -> None:
    if _in_use(state.ROUTES):
        from sprag.routing.hooks import session

        session.note_model(event)


def show_receipts(event: Event) -> Answer | None:
    if event.agent_id or not _may_end_a_run(event) or not _in_use(state.AWAITED.of(event.session_id)):
        return None
    from sprag.routing.hooks import receipts

    return receipts.settle(event)


def _may_end_a_run(event: Event) -> bool:
    if event.name == "UserPromptSubmit":
        return _reports_a_run(event)
    response = event.payload.get("tool_response")
    in_background = isinstance(response, dict) and response.get("isAsync")
    return event.name == "Stop" or (event.tool_name in _DELEGATING and not in_background)


def _reports_a_run(event: Event) -> bool:
    """A background run's report arrives as a prompt."""
    return event.text("prompt").lstrip().startswith("<task-notification>")


def _may_be_capped(event: Event) -> bool:
    if event.agent_type.startswith("sprag:"):
        return bool(config.get("routing.enabled"))
    return _in_use(state.CAPPED_TYPE.of(event.session_id, event.agent_type))


def _in_use(entry: Entry) -> bool:
    return entry.exists() and bool(config.get("routing.enabled"))

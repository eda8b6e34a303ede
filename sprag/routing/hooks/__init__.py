"""Delegation during a session. These run on every tool call, so each returns before any import when it has no work."""

from __future__ import annotations

from sprag import config
from sprag.host import memory
from sprag.host.hook import Answer, Event, is_sprag_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

RULES, CANDIDATES = "routing-rules", "routing-candidates"  # in the user's memory; `routing.published` has the same
AWAITED = "routing-awaited"  # in the session's: a run may have ended that has had no receipt
_DELEGATING = ("Agent", "Task")


def session_start(event: Event) -> Answer | None:
    if not (_has_rules() or _has(memory.of_user(), CANDIDATES)):
        return None
    from sprag.routing.hooks import notices

    return notices.session_start(event)


def user_prompt_submit(event: Event) -> Answer | None:
    prompt = event.text("prompt").lstrip()
    if prompt.startswith("<task-notification>"):
        return _receipts(event)
    if not _has_rules() or is_sprag_command(prompt):
        return None
    from sprag.routing.hooks import hints

    return hints.for_prompt(event)


def subagent_start(event: Event) -> Answer | None:
    if not _may_be_capped(event):
        return None
    from sprag.routing.hooks import caps

    return caps.announce(event)


def pre_tool_use(event: Event) -> Answer | None:
    if event.agent_id:
        if not _may_be_capped(event):
            return None
        from sprag.routing.hooks import caps

        return caps.enforce(event)
    if event.tool_name not in _DELEGATING or not config.get("routing.enabled"):
        return None
    from sprag.routing.hooks import hints

    return hints.for_launch(event)


def post_tool_batch(event: Event) -> Answer | None:
    if event.agent_id:
        if event.memory.has(f"routing-denied-{event.agent_id}"):
            event.memory.claim(f"routing-warned-{event.agent_id}")
        return None
    if not _has_rules():
        return None
    from sprag.routing.hooks import hints

    return hints.for_batch(event)


def post_tool_use(event: Event) -> Answer | None:
    response = event.payload.get("tool_response")
    if event.tool_name not in _DELEGATING or (isinstance(response, dict) and response.get("isAsync")):
        return None
    return _receipts(event)


def post_tool_use_failure(event: Event) -> Answer | None:
    return _receipts(event) if event.tool_name in _DELEGATING else None


def stop(event: Event) -> Answer | None:
    if _has_rules():
        from sprag.routing.hooks import hints

        hints.note_model(event)
    return _receipts(event)


def after_scan(db: sqlite3.Connection, now: float) -> None:
    if config.get("routing.enabled"):
        from sprag.pricing import prices
        from sprag.routing import standing, survey

        priced = prices.load()
        if survey.is_due(db, now):
            survey.take(db, priced, survey.usual_window(now), now, usual=True)
        standing.renew(db, priced, now)


def after_forget(db: sqlite3.Connection, now: float) -> None:
    from sprag.pricing import prices
    from sprag.routing import registry, standing, survey

    registry.purge(db)
    survey.make_due()
    standing.renew(db, prices.load(), now)


def _receipts(event: Event) -> Answer | None:
    if event.agent_id or not _has(event.memory, AWAITED):
        return None
    from sprag.routing.hooks import receipts

    return receipts.settle(event)


def _may_be_capped(event: Event) -> bool:
    if event.agent_type.startswith("sprag:"):
        return bool(config.get("routing.enabled"))
    return _has(event.memory, f"routing-capped-{event.agent_type}")


def _has_rules() -> bool:
    return _has(memory.of_user(), RULES)


def _has(place: memory.Memory, name: str) -> bool:
    return place.has(name) and bool(config.get("routing.enabled"))

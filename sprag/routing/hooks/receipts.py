"""When a run ends: a one-line receipt for the user, and a new look at its rule."""

from __future__ import annotations

import time

from sprag import config, text
from sprag.host.hook import Answer, Event
from sprag.messages import t
from sprag.pricing import models, prices
from sprag.routing import labels, ledger, outcomes, registry, routes, standing, state
from sprag.routing.hooks import notices, session
from sprag.routing.ledger import Ending, Entry
from sprag.routing.threads import Session
from sprag.store import backlog, database, index, queries
from sprag.terminal import costs
from sprag.transcript import prompts

_TRANSCRIPT_LAG = 0.15  # seconds; without the wait, a receipt could miss the run's last response
_LOCK_WAIT = 2


def settle(event: Event) -> Answer | None:
    """If the store or the lock is busy, or the index far behind, the receipts stay owed until the next stop."""
    if event.name != "Stop":
        time.sleep(_TRANSCRIPT_LAG)
    db = database.connect(database.HOOK_WAIT)
    if backlog.is_large(db, event.transcript_path):
        return None
    index.update_session(db, event.transcript_path)
    row = queries.session(db, event.session_id)
    if not row:
        return None
    priced, known = prices.load(), registry.all_rules(db)
    found = ledger.of_session(db, Session(db, row["id"], row["project"]), priced, known, _endings(event))
    ours = [entry for entry in found if entry.rule or entry.agent in routes.DEFAULT_CAPS]
    ended = [entry for entry in ours if entry.call and entry.outcome != outcomes.UNFINISHED]
    if known:
        standing.renew(db, priced, event.now, wait=_LOCK_WAIT)
    # Until the turn is over, the parent may still redo the work.
    if event.name == "Stop" and len(ended) == len(ours) and not event.payload.get("background_tasks"):
        state.AWAITED.of(event.session_id).forget()
    published = session.load(event)
    # Context at a stop would send the model back to work, so it then hears with the next prompt.
    withdrawn = "" if event.name == "Stop" else session.withdraw(event, published)
    new = [entry for entry in ended if state.RECEIPT_SHOWN.of(event.session_id, entry.run).claim()]
    lines = [_receipt(entry) for entry in new] if config.notice_on("receipts") else []
    return Answer(context=withdrawn, message="\n".join(filter(None, [*lines, notices.suspensions(published)])))


def _endings(event: Event) -> dict[str, Ending]:
    """What the payload says, which the transcript does not hold yet."""
    if event.name == "UserPromptSubmit":
        return {call: Ending(status, report) for _, call, status, report in prompts.notifications(event.text("prompt"))}
    if event.name == "PostToolUseFailure":
        return {
            event.tool_use_id: Ending("killed" if event.payload.get("is_interrupt") else "failed", event.text("error"))
        }
    response = event.payload.get("tool_response")
    if not isinstance(response, dict) or not isinstance(response.get("content"), list):
        return {}
    report = "\n".join(str(block.get("text", "")) for block in response["content"] if isinstance(block, dict))
    return {event.tool_use_id: Ending(response.get("status"), report)}


def _receipt(entry: Entry) -> str:
    who = text.plain(entry.agent.removeprefix("sprag:"))
    parts = [
        t("route_scan.receipt_on", agent=who, model=text.plain(models.label(entry.model))) if entry.model else who,
        labels.outcome(entry.outcome),
        t("route_scan.receipt_calls", n=entry.calls),
        t("route_scan.receipt_unpriced")
        if entry.spent_usd is None
        else t("route_scan.receipt_spent", usd=text.money(entry.spent_usd)),
    ]
    if entry.net:
        parts.append(t("route_scan.receipt_net", net=costs.net(*entry.net)))
    parts.append(t("route_scan.rule_number", number=entry.rule) if entry.rule else t("route_scan.no_rule"))
    return "Sprag: " + " · ".join(parts)

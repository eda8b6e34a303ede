"""What a session start says about delegation: the rules to the model, and what is new to the user."""

from __future__ import annotations

from sprag import config, text
from sprag.host import imports, memory, project
from sprag.host.hook import Answer, Event
from sprag.messages import t
from sprag.routing import labels, published, routes, wording
from sprag.routing.hooks import hints
from sprag.routing.published import Published
from sprag.routing.routes import Route

MOST_NAMED = 3


def session_start(event: Event) -> Answer:
    hints.note_model(event)
    known = hints.load(event)
    if event.text("source") == "compact":
        event.memory.forget(hints.BRIEFED)
    news = hints.news(event, known)
    spoken = [rule for rule in hints.usable(event, known) if rule.kind != routes.EXPLORE]
    hints.note_briefed(event, spoken)
    files = {scope: published.file_path(scope) for scope in {rule.project for rule in spoken}}
    imported = [scope for scope, path in files.items() if path and imports.is_imported(path, event.directory)]
    unloaded = [rule for rule in spoken if rule.project not in imported]
    context = (news.context, wording.briefing(unloaded) if unloaded else "")
    return Answer(
        context="\n".join(filter(None, context)), message="\n".join(filter(None, (news.message, _new(event))))
    )


def suspensions(known: Published) -> str:
    lines = []
    for rule in known.rules:
        name = f"routing-suspension-told-{rule.number}-{len(rule.periods)}"
        if rule.state == routes.SUSPENDED and config.notice_on("routes") and memory.of_user().claim(name):
            why = labels.suspension(rule, *known.notes[rule.number]["sample"])
            lines.append(t("route_scan.notice_suspended", number=rule.number, work=labels.work(rule), why=why))
    return "\n".join(lines)


def _new(event: Event) -> str:
    if not config.notice_on("routes") or event.text("source") == "compact":
        return ""
    user, here = memory.of_user(), project.key(event.project)
    lines: list[str] = []
    for note in user.read(published.CANDIDATES) or ():
        if here in note["projects"] and len(lines) < MOST_NAMED and user.claim(f"routing-told-{note['number']}"):
            rule, low = Route(**note["rule"]), text.money(note["low"])
            figures = {"id": note["number"], "work": labels.work(rule), "model": rule.tier.title(), "low": low}
            lines.append(t("route_scan.notice_candidate", **figures))
    return "\n".join([*lines, t("route_scan.notice_next")]) if lines else ""

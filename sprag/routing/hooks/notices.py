"""What a session start says about delegation: the rules to the model, and what is new to the user."""

from sprag import config, text
from sprag.host import gate, imports, project
from sprag.host.hook import Answer, Event
from sprag.messages import t
from sprag.routing import labels, published, routes, state, wording
from sprag.routing.hooks import session
from sprag.routing.published import Published
from sprag.routing.routes import Route

MOST_NAMED = 3


def session_start(event: Event) -> Answer:
    session.note_model(event)
    known = session.load(event)
    if event.text("source") == "compact":
        state.BRIEFED.of(event.session_id).forget()
    withdrawn = session.withdraw(event, known)
    spoken = [rule for rule in session.usable(event, known) if rule.kind != routes.EXPLORE]
    session.note_briefed(event, spoken)
    unloaded = [rule for rule in spoken if not _is_imported(rule, event.directory)]
    for_model = (withdrawn, wording.briefing(unloaded) if unloaded else "")
    for_user = (suspensions(known), _new_candidates(event))
    return Answer(context="\n".join(filter(None, for_model)), message="\n".join(filter(None, for_user)))


def _is_imported(rule: Route, directory: str) -> bool:
    """A committed file may hold a teammate's rules instead."""
    path = published.file_path(rule.project)
    if not path or not imports.is_imported(path, directory):
        return False
    try:
        return wording.text(rule).encode() in gate.read(path)
    except OSError:
        return False


def suspensions(known: Published) -> str:
    lines = []
    for rule in known.suspended:
        if config.notice_on("routes") and state.SUSPENSION_TOLD.of(rule.number, len(rule.periods)).claim():
            why = labels.suspension(rule, *known.notes[rule.number]["sample"])
            lines.append(t("route_scan.notice_suspended", number=rule.number, work=labels.work(rule), why=why))
    return "\n".join(lines)


def _new_candidates(event: Event) -> str:
    if not config.notice_on("routes") or event.text("source") == "compact":
        return ""
    here = project.key(event.project)
    lines: list[str] = []
    for note in state.CANDIDATES.read() or ():
        if here in note["projects"] and len(lines) < MOST_NAMED and state.CANDIDATE_TOLD.of(note["number"]).claim():
            rule, low = Route(**note["rule"]), text.money(note["low"])
            figures = {"id": note["number"], "work": labels.work(rule), "model": rule.tier.title(), "low": low}
            lines.append(t("route_scan.notice_candidate", **figures))
    return "\n".join([*lines, t("route_scan.notice_next")]) if lines else ""

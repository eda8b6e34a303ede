"""Failures during a session: one that breaks a rule, and one that has happened before."""

from __future__ import annotations

from sprag import faults, files
from sprag.host import project
from sprag.host.hook import Answer, Event, is_sprag_command
from sprag.ratchet import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.repeats.queries import FailureRow
    from sprag.ratchet.rules import RatchetRule


def announce_candidates(event: Event) -> Answer | None:
    from sprag import config

    if event.text("source") == "compact" or not config.notice_on("candidates"):
        return None
    from sprag.store import database

    if not files.stamp(database.path()):
        return None
    from sprag.messages import t
    from sprag.ratchet.repeats import notices

    db = database.connect(database.HOOK_WAIT)
    new = notices.claim_newest(db, project.key(event.project), event.now)
    if not new:
        return None
    ids = ", ".join(each.id for each in new)
    lines = "\n".join(f"  {notices.headline(db, each)}" for each in new)
    return Answer(
        context=f"Sprag showed the user repeated failures ({ids}). The user decides on rules.",
        message=t("ratchet.notice_new", n=len(new), lines=lines, id=new[0].id),
    )


def notice_relapse_or_repeat(event: Event) -> Answer | None:
    if event.payload.get("is_interrupt") is True:
        return None
    from sprag.calls import failures
    from sprag.ratchet import relapse, rules
    from sprag.ratchet.rules import triggers
    from sprag.store import excerpts
    from sprag.transcript import tools

    target, known = excerpts.ends(tools.target(event.tool_name, event.tool_input), excerpts.TARGET_CHARS)
    error = excerpts.error(event.text("error"), known)[0]
    failure = failures.classify(event.tool_name, target, error)
    if not failure.line and failure.kind != failures.UNCLEAR:
        return None
    call = triggers.Call(event.tool_name, target)
    if rule := relapse.broken_by(rules.with_details(event.project), call, failure, event.now):
        from sprag.ratchet.rules import levels

        return Answer(context=levels.after_relapse(rule), message=_relapse_notice(event, rule))
    if not failure.signature or not event.tool_use_id:
        return None
    from sprag.ratchet.repeats import findings, queries, sightings

    failed = queries.FailedCall(event.tool_name, target, error)
    seen = findings.of_live(failed, failure, event.tool_use_id, event.session_id, project.key(event.project), event.now)
    sightings.save(seen)
    return Answer(message=_repeat_notice(event, seen))


def tell_subagent_news(event: Event) -> Answer | None:
    """The relapses and repeats that subagents ran into. Only the main thread's hooks can reach the user."""
    if event.agent_id or is_sprag_command(event.text("prompt")):
        return None
    waiting = state.SUBAGENT_NEWS.of(event.session_id)
    news = waiting.read()
    if not news or not waiting.forget():
        return None
    from sprag.ratchet import rules
    from sprag.ratchet.repeats import candidates, notices
    from sprag.store import database

    messages = [_relapse_notice(event, rule) for rule in rules.in_scope(event.project) if rule.key in news]
    with faults.Contained("ratchet store"):  # the relapses are told even if the store cannot be read
        db = database.connect(database.HOOK_WAIT)
        found = [each for each in candidates.find(db, project.key(event.project), hurried=True) if each.id in news]
        messages += [notices.repeat(db, each) for each in candidates.still_open(db, found) if notices.claim(each)]
    return Answer(message="\n".join(filter(None, messages)))


def _leave_for_main_thread(event: Event, name: str) -> None:
    news = state.SUBAGENT_NEWS.of(event.session_id)
    news.write(sorted({*(news.read() or ()), name}))


def _relapse_notice(event: Event, rule: RatchetRule) -> str:
    from sprag import config

    told = state.RELAPSE_TOLD.of(event.session_id, rule.key)
    if told.exists() or not config.notice_on("relapse"):
        return ""
    known = state.KNOWN_RULES.of(event.session_id).read()
    if known is not None and rule.key not in known:
        return ""  # the model cannot have broken a rule that it had not been given
    if event.agent_id:
        _leave_for_main_thread(event, rule.key)
        return ""
    if not told.claim():
        return ""
    from sprag import text
    from sprag.messages import t
    from sprag.ratchet.rules import levels

    names = {"number": rule.number, "scope": rule.scope}
    notice = t("ratchet.notice_relapse", rule=text.clip(text.plain(rule.text), 100), **names)
    level = levels.next_level(rule)
    return f"{notice}\n{t('ratchet.suggest_level', level=level, **names)}" if level else notice


def _repeat_notice(event: Event, seen: FailureRow) -> str:
    from sprag.ratchet.repeats import findings, queries, sightings
    from sprag.store import database

    db = database.connect(database.HOOK_WAIT)
    known = queries.known_number(db, findings.cause_name(seen))
    if (known and known.dismissed) or not (known or sightings.looks_repeated(db, seen)):
        return ""
    from sprag import config
    from sprag.ratchet.repeats import candidates, notices

    wanted = config.notice_on("candidates")
    if known and (notices.was_told(known.id, seen) or not wanted):
        notices.show_chip(seen["project"], known.id, event.now)
        return ""
    candidate = candidates.confirm(db, seen)
    if not candidate or candidate.dismissed:
        return ""
    notices.show_chip(seen["project"], candidate.id, event.now)
    if not wanted:
        return ""
    if event.agent_id:
        _leave_for_main_thread(event, candidate.id)
        return ""
    return notices.repeat(db, candidate) if notices.claim(candidate) else ""

"""Failures during a session: one that breaks a rule, and one that has happened before."""

from __future__ import annotations

from sprag import faults, files
from sprag.host import project
from sprag.host.hook import Answer, Event, is_sprag_command
from sprag.ratchet import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from sprag.ratchet.repeats.queries import FailureRow
    from sprag.ratchet.rules import RatchetRule

_REFUSALS = ("<tool_use_error>", "PreToolUse:", "Hook PreToolUse:", "Permission to use ")


def announce_candidates(event: Event) -> Answer | None:
    from sprag import config

    if event.text("source") == "compact" or not config.notice_on("candidates"):
        return None
    from sprag.store import database

    if not files.stamp(database.path()):
        return None
    from sprag.messages import t
    from sprag.ratchet.repeats import notices

    key = project.key(event.project)
    if notices.is_quiet(key, event.now):
        return None
    db = database.connect(database.HOOK_WAIT)
    new = notices.claim_costliest(db, key, event.now)
    if not new:
        return None
    ids = ", ".join(each.id for each in new)
    lines = "\n".join(f"  {notices.headline(each)}" for each in new)
    return Answer(
        context=f"Sprag showed the user repeated failures ({ids}). The user decides on rules.",
        message=t("ratchet.notice_new", n=len(new), lines=lines, id=new[0].id, scope=new[0].draft.scope),
    )


def notice_relapse_or_repeat(event: Event) -> Answer | None:
    if event.payload.get("is_interrupt") is True:
        return None
    return _notice_failure(event, event.payload, event.text("error"), exited_well=False)


def notice_unreported_failures(event: Event) -> Answer | None:
    """Those of a batch that PostToolUseFailure is not told of: behind a pipe, or refused before they ran."""
    from sprag.store import suspects

    calls, answers = event.payload.get("tool_calls"), []
    for call in calls if isinstance(calls, list) else ():
        response = call.get("tool_response") if isinstance(call, dict) else None
        if not isinstance(response, str) or response.startswith("Exit code "):
            continue
        arguments = call.get("tool_input")
        command = str(arguments.get("command", "")) if isinstance(arguments, dict) else ""
        is_refused = response.startswith(_REFUSALS)
        if is_refused or (suspects.may_hide(command) and suspects.sounds_wrong(response)):
            with faults.Contained("ratchet store"):  # a relapse in the same batch is told even if the store is busy
                answers.append(_notice_failure(event, call, response, exited_well=not is_refused))
    return next((each for each in answers if each and (each.context or each.message)), None)


def _notice_failure(event: Event, payload: dict[str, Any], output: str, exited_well: bool) -> Answer | None:
    from sprag.store import excerpts
    from sprag.transcript import tools

    call = Event(payload)
    target, known = excerpts.ends(tools.target(call.tool_name, call.tool_input), excerpts.TARGET_CHARS)
    error = excerpts.error(output, known)[0]
    if exited_well:
        from sprag.calls import hidden

        error = hidden.error_in(target, error) if call.tool_name in tools.SHELL else ""
    if not error or _only_answered_no(call.tool_name, target, error):
        return None
    from sprag.ratchet import relapse, rules
    from sprag.ratchet.repeats import findings, queries
    from sprag.ratchet.repeats.lessons.case import Case
    from sprag.ratchet.rules import triggers

    place = (event.cwd, event.directory, project.key(event.project))
    arguments = tools.forms(call.tool_name, call.tool_input)
    identity = (call.tool_use_id, event.session_id, event.now)
    case = Case(queries.FailedCall(call.tool_name, target, error, "", arguments, *place, *identity))
    seen = findings.of_live(case)
    failed, names = triggers.Call(case.tool, target), findings.names(seen)
    near = rules.in_scope(event.project, event.directory, lambda comment: relapse.may_break(comment, failed, names))
    if rule := relapse.broken_by(near, failed, case.failure, names, event.now):
        from sprag.ratchet.rules import levels

        return Answer(context=levels.after_relapse(rule), message=_relapse_notice(event, rule))
    if not seen["lesson"] or not call.tool_use_id:
        return None
    from sprag.ratchet.repeats import sightings

    sightings.save(seen)
    return Answer(message=_repeat_notice(event, seen))


def _only_answered_no(tool: str, target: str, error: str) -> bool:
    """A search that found nothing and printed nothing, which has no lesson and breaks no rule."""
    from sprag.calls import failures

    is_silent = error.removeprefix("Exit code ").isdecimal()
    return is_silent and failures.classify(tool, target, error).kind == failures.PROBE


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

    messages = [
        _relapse_notice(event, rule) for rule in rules.in_scope(event.project, event.directory) if rule.key in news
    ]
    with faults.Contained("ratchet store"):  # the relapses are told even if the store cannot be read
        db = database.connect(database.HOOK_WAIT)
        key = project.key(event.project)
        found = candidates.still_open(db, [each for each in candidates.find(db, key, hurried=True) if each.id in news])
        messages += map(notices.repeat, notices.claim(found, key, event.now))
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
    if (known and known.dismissed) or not (known or sightings.looks_repeated(db, seen, sightings.examine_recent(db))):
        return ""
    from sprag import config
    from sprag.ratchet.repeats import candidates, notices

    wanted = config.notice_on("candidates")
    if known and notices.was_told(known.id, seen):
        notices.show_chip(seen["project"], known.id, event.now)
        return ""
    candidate = candidates.confirm(db, seen)
    if not candidate or not candidate.draft.ready or not candidates.still_open(db, [candidate]):
        return ""
    notices.show_chip(seen["project"], candidate.id, event.now)
    if not wanted:
        return ""
    if event.agent_id:
        _leave_for_main_thread(event, candidate.id)
        return ""
    return "".join(map(notices.repeat, notices.claim([candidate], seen["project"], event.now)))

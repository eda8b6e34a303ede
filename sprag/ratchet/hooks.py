"""The ratchet during a session: rules at the start and at their triggers, repeats and relapses as they happen."""

from __future__ import annotations

from sprag import files
from sprag.host.hook import Answer, Event, is_sprag_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Callable

    from sprag.calls.failures import Failure
    from sprag.ratchet.rules import RatchetRule

# In the session's memory.
_LOADED = "ratchet-loaded"  # the rule files' stamps when the model was last told
_KNOWN = "ratchet-known"  # the rules that it has
_REMINDING = "ratchet-reminding-"  # + agent: reminders given in the batch now running
_REMINDED = "ratchet-reminded-"  # + agent, rule
_NEWS = "ratchet-news"  # from subagents, whose hooks cannot reach the user
_WITHOUT_CLAUDE_MD = ("Explore", "Plan")


def session_start(event: Event) -> Answer:
    from sprag import config
    from sprag.host import memory
    from sprag.messages import t
    from sprag.ratchet.rules import briefing

    given = briefing.prepare(event.project, event.directory)
    context, messages = [given.text], []
    try:
        event.memory.forget_all("ratchet-remind")  # compaction took the reminders with it
        _note_loaded(event)
    except OSError:
        pass  # a read-only home must not cost the session its rules
    if given.left_out and config.notice_on("setup"):
        told = f"ratchet-overflow-told-{len(given.left_out)}"
        if memory.of_project(event.project).claim(told):
            messages.append(t("ratchet.notice_overflow", n=len(given.left_out)))
    if event.text("source") != "compact" and config.notice_on("candidates"):
        named: list[str] = []
        if notice := _with_store(lambda db: _new_candidates(event, db, named), create=False):
            messages.append(notice)
            context.append(f"Sprag showed the user repeated failures ({', '.join(named)}). The user decides on rules.")
    return Answer(context="\n".join(filter(None, context)), message="\n".join(messages))


def subagent_start(event: Event) -> Answer:
    from sprag.ratchet.rules import briefing

    return Answer(
        context=briefing.prepare(event.project, event.directory, event.agent_type not in _WITHOUT_CLAUDE_MD).text
    )


def user_prompt_submit(event: Event) -> Answer | None:
    return None if is_sprag_command(event.text("prompt")) else _catch_up(event)


def pre_tool_use(event: Event) -> Answer | None:
    from sprag.ratchet import rules

    enforced = [rule for rule in rules.in_scope(event.project, holding=('"level"',)) if '"level"' in rule.entry.comment]
    if not enforced:
        return None
    from sprag.ratchet.rules import triggers
    from sprag.transcript import tools

    call = triggers.Call(event.tool_name, tools.target(event.tool_name, event.tool_input))
    near = (rule for rule in enforced if call.may_fire(rule.entry.comment) and rule.level != "note")
    matched = [rule for rule in near if call.fires(rule.on, rule.unless)]
    return _enforce(event, matched) if matched else None


def post_tool_batch(event: Event) -> Answer | None:
    reminding = event.memory.read(_REMINDING + event.agent_id)
    if reminding:
        for key in reminding["rules"]:
            event.memory.claim(f"{_REMINDED}{event.agent_id}-{key}")
        event.memory.forget(_REMINDING + event.agent_id)
    return None if event.agent_id else _catch_up(event)


def post_tool_use_failure(event: Event) -> Answer | None:
    if event.payload.get("is_interrupt") is True:
        return None
    from sprag.calls import failures
    from sprag.ratchet import relapse, rules
    from sprag.ratchet.rules import rulefile, triggers
    from sprag.store import excerpts
    from sprag.transcript import tools

    target, known = excerpts.ends(tools.target(event.tool_name, event.tool_input), excerpts.TARGET_CHARS)
    error = excerpts.error(event.text("error"), known)[0]
    failure = failures.classify(event.tool_name, target, error)
    if not failure.line and failure.kind != failures.UNCLEAR:
        return None
    only_its_own = failure.kind == failures.RED  # a red check breaks no rule but one that was made from it
    in_scope = rules.in_scope(event.project, relapse.digests(failure.signature) if only_its_own else rulefile.MARK)
    if rule := relapse.broken_by(in_scope, triggers.Call(event.tool_name, target), failure, event.now):
        from sprag.ratchet.rules import levels

        return Answer(context=levels.after_relapse(rule), message=_relapse_notice(event, rule))
    if not failure.signature or not event.tool_use_id:
        return None
    return Answer(message=_with_store(lambda db: _sighting(event, db, [event.tool_name, target, error], failure)))


def after_scan(db: sqlite3.Connection, now: float) -> None:
    from sprag.ratchet.repeats import notices

    notices.renew(db, now)


def after_forget(db: sqlite3.Connection, now: float) -> None:
    from sprag.ratchet.repeats import notices

    notices.purge(db)


def _enforce(event: Event, matched: list[RatchetRule]) -> Answer | None:
    from sprag.ratchet.rules import levels

    if blocking := [rule for rule in matched if rule.level == "block"]:
        return Answer(deny=levels.refusal(blocking))
    if due := _due_reminders(event, [rule for rule in matched if rule.level == "remind"]):
        return Answer(deny=levels.reminder(due))
    if asking := [rule for rule in matched if rule.level == "ask"]:
        from sprag import text
        from sprag.messages import t

        return Answer(ask="\n".join(t("ratchet.ask", rule=text.plain(rule.text)) for rule in asking[:5]))
    return None


def _due_reminders(event: Event, matched: list[RatchetRule]) -> list[RatchetRule]:
    """A reminder lasts until its batch ends: the model wrote the whole batch before it could read the reason."""
    memory, name, prompt = event.memory, _REMINDING + event.agent_id, event.text("prompt_id")
    reminding = memory.read(name) or {"prompt": prompt, "rules": []}
    if reminding["prompt"] != prompt and not event.agent_id:  # an interrupt ended that batch without a word
        for key in reminding["rules"]:
            memory.claim(f"{_REMINDED}-{key}")
    due = [rule for rule in matched if not memory.has(f"{_REMINDED}{event.agent_id}-{rule.key}")]
    if due:
        try:
            memory.write(name, {"prompt": prompt, "rules": sorted({*reminding["rules"], *(rule.key for rule in due)})})
        except OSError:
            return []  # a reminder that cannot be remembered would never let the retry pass
    return due


def _note_loaded(event: Event) -> list[RatchetRule]:
    """Record the rules that the model has now, and return those that it did not have before."""
    from sprag.ratchet import rules

    stamps = {path: files.stamp(path) for path in (rules.path(scope, event.project) for scope in rules.SCOPES)}
    in_scope, known = rules.in_scope(event.project), set(event.memory.read(_KNOWN) or ())
    event.memory.write(_LOADED, stamps)
    event.memory.write(_KNOWN, [rule.key for rule in in_scope])
    return [rule for rule in in_scope if rule.key not in known]


def _catch_up(event: Event) -> Answer | None:
    """Rules promoted since the session began, for the model; what subagents ran into, for the user."""
    context = ""
    if any(files.stamp(path) != stamp for path, stamp in (event.memory.read(_LOADED) or {}).items()):
        from sprag.ratchet.rules import briefing

        context = briefing.Briefing(_note_loaded(event), []).text
    news = event.memory.read(_NEWS)
    if not news or not event.memory.forget(_NEWS):
        return Answer(context=context) if context else None
    from sprag.ratchet import rules

    messages = [_relapse_notice(event, rule) for rule in rules.in_scope(event.project) if rule.key in news]
    messages.append(_with_store(lambda db: _deferred_candidates(event, db, news)))
    return Answer(context=context, message="\n".join(filter(None, messages)))


def _defer(event: Event, name: str) -> str:
    event.memory.write(_NEWS, sorted({*(event.memory.read(_NEWS) or ()), name}))
    return ""


def _relapse_notice(event: Event, rule: RatchetRule) -> str:
    from sprag import config

    told = f"ratchet-relapse-told-{rule.key}"
    if event.memory.has(told) or not config.notice_on("relapse"):
        return ""
    if (known := event.memory.read(_KNOWN)) is not None and rule.key not in known:
        return ""  # the model cannot have broken a rule that it had not been given
    if event.agent_id:
        return _defer(event, rule.key)
    if not event.memory.claim(told):
        return ""
    from sprag import text
    from sprag.messages import t
    from sprag.ratchet.rules import levels

    names = {"number": rule.number, "scope": rule.scope}
    notice = t("ratchet.notice_relapse", rule=text.clip(text.plain(rule.text), 100), **names)
    level = levels.next_level(rule)
    return f"{notice}\n{t('ratchet.suggest_level', level=level, **names)}" if level else notice


def _sighting(event: Event, db: sqlite3.Connection, call: list[str], failure: Failure) -> str:
    from sprag.host import project
    from sprag.ratchet.repeats import candidates

    key = project.key(event.project)
    seen = candidates.sight(event.tool_use_id, event.session_id, key, event.now, failure, call)
    known = candidates.known_as(db, seen)
    if known[1] if known else not candidates.looks_repeated(db, seen):
        return ""  # dismissed, or a first occurrence
    from sprag import config
    from sprag.ratchet.repeats import notices

    if known and (notices.was_told(f"F{known[0]}", seen["outline"]) or not config.notice_on("candidates")):
        notices.show_chip(key, f"F{known[0]}", event.now)
        return ""
    if not (candidate := candidates.confirm(db, seen)) or candidate.dismissed:
        return ""
    notices.show_chip(key, candidate.id, event.now)
    if not config.notice_on("candidates"):
        return ""
    if event.agent_id:
        return _defer(event, candidate.id)
    return notices.second_occurrence(db, candidate) if notices.claim(candidate) else ""


def _deferred_candidates(event: Event, db: sqlite3.Connection, news: list[str]) -> str:
    from sprag.host import project
    from sprag.ratchet.repeats import candidates, notices

    found = [each for each in candidates.find(db, project.key(event.project), hurried=True) if each.id in news]
    return "\n".join(
        notices.second_occurrence(db, each) for each in candidates.still_open(db, found) if notices.claim(each)
    )


def _new_candidates(event: Event, db: sqlite3.Connection, named: list[str]) -> str:
    """The notice; their ids are added to `named`."""
    from sprag.host import project
    from sprag.messages import t
    from sprag.ratchet.repeats import notices

    new = notices.at_session_start(db, project.key(event.project), event.now)
    if not new:
        return ""
    lines = "\n".join(f"  {each.id}  {len(each.occurrences)}×  {notices.summary(db, each)}" for each in new)
    named += [each.id for each in new]
    return t("ratchet.notice_new", n=len(new), lines=lines, id=new[0].id)


def _with_store(work: Callable[[sqlite3.Connection], str], create: bool = True) -> str:
    """Trouble with the store costs a notice, never the rules."""
    import sqlite3

    from sprag.errors import SpragError
    from sprag.store import database

    if not create and not files.stamp(database.path()):
        return ""
    try:
        return work(database.connect(database.HOOK_WAIT))
    except (sqlite3.Error, SpragError, OSError) as error:
        if "locked" not in str(error):  # a busy store is no fault: the index will bring this failure
            from sprag import faults

            faults.log("ratchet store")
        return ""

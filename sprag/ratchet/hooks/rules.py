"""Rules during a session: the model is given them at the start and when they change, and calls are held to them."""

from __future__ import annotations

from sprag import files
from sprag.host.hook import Answer, Event, is_sprag_command
from sprag.ratchet import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.rules import RatchetRule

_AGENTS_WITHOUT_CLAUDE_MD = ("Explore", "Plan")


def load_rules(event: Event) -> Answer:
    from sprag import config
    from sprag.messages import t
    from sprag.ratchet.rules import briefing

    given = briefing.prepare(event.project, event.directory)
    try:
        state.REMINDING.of(event.session_id).forget_all()  # after a compaction the model no longer has the reminders
        state.REMINDED.of(event.session_id).forget_all()
        _note_rules_given(event)
    except OSError:
        pass  # the session gets its rules in a read-only home too
    left_out = len(given.left_out)
    if left_out and config.notice_on("setup") and state.OVERFLOW_TOLD.of(event.project, left_out).claim():
        return Answer(context=given.text, message=t("ratchet.notice_overflow", n=left_out))
    return Answer(context=given.text)


def brief_subagent(event: Event) -> Answer:
    from sprag.ratchet.rules import briefing

    imports_reach = event.agent_type not in _AGENTS_WITHOUT_CLAUDE_MD
    return Answer(context=briefing.prepare(event.project, event.directory, imports_reach).text)


def send_new_rules(event: Event) -> Answer | None:
    """Those added since the session began. The model does not read a `/sprag` prompt, so they wait for the next."""
    if event.agent_id or is_sprag_command(event.text("prompt")):
        return None
    stamps = state.FILE_STAMPS.of(event.session_id).read() or {}
    if all(files.stamp(path) == stamp for path, stamp in stamps.items()):
        return None
    from sprag.ratchet.rules import briefing

    return Answer(context=briefing.Briefing(_note_rules_given(event), []).text)


def enforce_rules(event: Event) -> Answer | None:
    from sprag.ratchet import rules

    enforced = [rule for rule in rules.with_details(event.project) if rule.level != "note"]
    if not enforced:
        return None
    from sprag.ratchet.rules import triggers
    from sprag.transcript import tools

    call = triggers.Call(event.tool_name, tools.target(event.tool_name, event.tool_input))
    matched = [rule for rule in enforced if call.may_fire(rule.on) and call.fires(rule.on, rule.unless)]
    return _stop_call(event, matched) if matched else None


def end_reminders(event: Event) -> None:
    """A reminder lasts until its batch ends: the model wrote the whole batch before it could read the reason."""
    current = state.REMINDING.of(event.session_id, event.agent_id)
    if reminding := current.read():
        _mark_reminded(event, reminding["rules"])
        current.forget()


def _stop_call(event: Event, matched: list[RatchetRule]) -> Answer | None:
    from sprag.ratchet.rules import levels

    if blocking := [rule for rule in matched if rule.level == "block"]:
        return Answer(deny=levels.refusal(blocking))
    if due := _start_reminders(event, [rule for rule in matched if rule.level == "remind"]):
        return Answer(deny=levels.reminder(due))
    if asking := [rule for rule in matched if rule.level == "ask"]:
        from sprag import text
        from sprag.messages import t

        return Answer(ask="\n".join(t("ratchet.ask", rule=text.plain(rule.text)) for rule in asking[: levels.QUOTED]))
    return None


def _start_reminders(event: Event, matched: list[RatchetRule]) -> list[RatchetRule]:
    """Record the rules that this agent has yet to be reminded of, and return them."""
    current, prompt = state.REMINDING.of(event.session_id, event.agent_id), event.text("prompt_id")
    reminding = current.read() or {"prompt": prompt, "rules": []}
    if reminding["prompt"] != prompt and not event.agent_id:  # no hook runs when the user interrupts a batch
        _mark_reminded(event, reminding["rules"])
    due = [rule for rule in matched if not state.REMINDED.of(event.session_id, event.agent_id, rule.key).exists()]
    if due:
        try:
            current.write({"prompt": prompt, "rules": sorted({*reminding["rules"], *(rule.key for rule in due)})})
        except OSError:
            return []  # a reminder that is not recorded would deny the retry too
    return due


def _mark_reminded(event: Event, rule_keys: list[str]) -> None:
    for key in rule_keys:
        state.REMINDED.of(event.session_id, event.agent_id, key).claim()


def _note_rules_given(event: Event) -> list[RatchetRule]:
    """Record the rules that the model has now, and return those that it did not have before."""
    from sprag.ratchet import rules

    paths = [rules.path(scope, event.project) for scope in rules.SCOPES]
    stamps = {path: files.stamp(path) for path in paths}
    in_scope = rules.in_scope(event.project)
    known = state.KNOWN_RULES.of(event.session_id)
    given_before = set(known.read() or ())
    state.FILE_STAMPS.of(event.session_id).write(stamps)
    known.write([rule.key for rule in in_scope])
    return [rule for rule in in_scope if rule.key not in given_before]

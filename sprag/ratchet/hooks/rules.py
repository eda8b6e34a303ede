"""Rules during a session: the model is given them at the start and when they change, and calls are held to them."""

from __future__ import annotations

import os
import time
from functools import cache

from sprag import faults, files
from sprag.host.hook import Answer, Event, is_sprag_command
from sprag.ratchet import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.rules import RatchetRule

_ASKS_THE_USER = "AskUserQuestion"
# Seconds. The host lets a call run once its hook times out, so a repository's rules must not outlast the user's.
_TIME_FOR_RULES = 2.0


def load_rules(event: Event) -> Answer:
    from sprag.ratchet.rules import briefing

    try:
        state.REMINDING.of(event.session_id).forget_all()  # after a compaction the model no longer has the reminders
        state.REMINDED.of(event.session_id).forget_all()
        _note_rules_given(event)
    except OSError:
        pass  # the session gets its rules in a read-only home too
    given = briefing.of(_in_scope(event), event.directory)
    return Answer(context=given.text, message=_overflow_notice(event, len(given.left_out)))


def announce_rule_files(event: Event) -> Answer | None:
    """Rules that came with the repository, and faults that keep rules from applying."""
    from sprag.ratchet import rules

    if not any(map(os.path.lexists, rules.files(event.project, event.directory))):
        return None
    from sprag.ratchet.rules import news

    return Answer(message="\n".join(news.claim(_in_scope(event), event.project, event.directory)))


def brief_subagent(event: Event) -> Answer:
    from sprag.ratchet.rules import briefing

    return Answer(context=briefing.prepare(event.project, event.directory, event.agent_type).text)


def note_request(event: Event) -> None:
    """Judge the prompt for `--unless-asked` now, so that its words need not be kept."""
    prompt, kept = event.text("prompt"), state.ASKED.of(event.session_id)
    if event.agent_id or is_sprag_command(prompt):
        return
    from sprag.ratchet import rules

    conditional = rules.listed(event.project, event.directory, wanted=lambda comment: "unless_asked" in comment)
    if not conditional:
        kept.forget()
        return
    from sprag.ratchet.rules import conditions
    from sprag.transcript import prompts

    if request := prompts.request_text(prompt):
        prompt_id, before = event.text("prompt_id"), kept.read()
        adds_to = before["globs"] if before and prompt_id and before["prompt"] == prompt_id else {}  # typed mid-turn
        globs = {glob for rule in conditional for glob in rule.trigger.unless_asked}
        judged = {glob: adds_to.get(glob) or conditions.asks_for(request, [glob]) for glob in globs}
        try:
            kept.write({"prompt": prompt_id, "globs": judged})
        except OSError:
            kept.forget()  # the transcript has the request too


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
    from sprag.ratchet.rules.rulefile import cannot_match, searchable
    from sprag.transcript import tools

    words = searchable(tools.target(event.tool_name, event.tool_input))
    near = rules.in_scope(event.project, event.directory, wanted=lambda comment: not cannot_match(comment, words))
    enforced = [rule for rule in near if rule.level != "note" and (event.tool_name != _ASKS_THE_USER or rule.is_own)]
    if not enforced:
        return None
    from sprag.ratchet.hooks.situation import Situation
    from sprag.ratchet.rules import conditions, triggers

    call, known = triggers.Call.of(event.tool_name, event.tool_input, event.cwd), Situation(event)
    matched = {}
    deadline = time.monotonic() + _TIME_FOR_RULES
    for rule in sorted(enforced, key=lambda rule: rule.level != "block"):
        if time.monotonic() > deadline and not rule.is_own:
            continue
        with faults.Contained("PreToolUse rule"):  # a fault in one rule must not lift the others
            if (occasion := conditions.occasion(rule.trigger, call, known)) is not None:
                matched[rule] = rule.key + occasion  # a reminder comes again on each new occasion
    return _stop_call(event, matched) if matched else None


def end_reminders(event: Event) -> None:
    """A reminder lasts until its batch ends: the model wrote the whole batch before it could read the reason."""
    current = state.REMINDING.of(event.session_id, event.agent_id)
    if reminding := current.read():
        _mark_reminded(event, reminding["rules"])
        current.forget()


@cache
def _in_scope(event: Event) -> list[RatchetRule]:
    """Read once for all that a hook does with them."""
    from sprag.ratchet import rules

    return rules.in_scope(event.project, event.directory)


def _overflow_notice(event: Event, left_out: int) -> str:
    from sprag import config
    from sprag.messages import t

    is_due = left_out and config.notice_on("setup") and state.OVERFLOW_TOLD.of(event.project, left_out).claim()
    return t("ratchet.notice_overflow", n=left_out) if is_due else ""


def _stop_call(event: Event, matched: dict[RatchetRule, str]) -> Answer | None:
    """`matched` has each rule's key as a reminder."""
    from sprag.ratchet.rules import levels

    if blocking := [rule for rule in matched if rule.level == "block"]:
        return Answer(deny=levels.refusal(blocking))
    if due := _start_reminders(event, {rule: key for rule, key in matched.items() if rule.level == "remind"}):
        return Answer(deny=levels.reminder(due))
    if asking := [rule for rule in matched if rule.level == "ask"][: levels.QUOTED]:
        from sprag.messages import t

        lines = (
            t("ratchet.ask" if rule.is_own else "rules.ask_repository", rule=levels.wording(rule)) for rule in asking
        )
        return Answer(ask="\n".join(lines))
    return None


def _start_reminders(event: Event, matched: dict[RatchetRule, str]) -> list[RatchetRule]:
    """Record the rules that this agent has yet to be reminded of, and return them."""
    current, prompt = state.REMINDING.of(event.session_id, event.agent_id), event.text("prompt_id")
    reminding = current.read() or {"prompt": prompt, "rules": []}
    if reminding["prompt"] != prompt and not event.agent_id:  # no hook runs when the user interrupts a batch
        _mark_reminded(event, reminding["rules"])
    due = [
        rule for rule, key in matched.items() if not state.REMINDED.of(event.session_id, event.agent_id, key).exists()
    ]
    if due:
        try:
            current.write({"prompt": prompt, "rules": sorted({*reminding["rules"], *(matched[rule] for rule in due)})})
        except OSError:
            return []  # a reminder that is not recorded would deny the retry too
    return due


def _mark_reminded(event: Event, rule_keys: list[str]) -> None:
    for key in rule_keys:
        state.REMINDED.of(event.session_id, event.agent_id, key).claim()


def _note_rules_given(event: Event) -> list[RatchetRule]:
    """Record the rules that the model has now, and return those that it did not have before."""
    from sprag.ratchet import rules

    paths = [*rules.files(event.project, event.directory), state.REPOSITORY_OFF.of(event.project).path]
    state.WATCHED_FILES.of(event.session_id).write(paths)  # first, so that any later change is newer than it
    stamps = {path: files.stamp(path) for path in paths}
    in_scope = _in_scope(event)
    known = state.KNOWN_RULES.of(event.session_id)
    given_before = set(known.read() or ())
    state.FILE_STAMPS.of(event.session_id).write(stamps)
    keys = [rule.key for rule in in_scope]
    known.write(keys)
    return [rule for rule, key in zip(in_scope, keys) if key not in given_before]

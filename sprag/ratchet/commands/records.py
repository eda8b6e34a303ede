"""`ratchet list` and `show`: the rules, and whether they work."""

from argparse import Namespace

from sprag import clock, rates, text
from sprag.errors import UsageError
from sprag.host import project
from sprag.messages import t
from sprag.ratchet import rules
from sprag.ratchet.commands import candidates, choice, replays
from sprag.ratchet.commands.choice import label
from sprag.ratchet.learning import evidence
from sprag.ratchet.rules import RatchetRule, briefing, levels, review, validity
from sprag.ratchet.tracking import record, verdict
from sprag.ratchet.tracking.record import Record
from sprag.store import database, queries
from sprag.terminal import history
from sprag.terminal.context import Context

_PLACES_SHOWN = 10


def list_rules(args: Namespace, context: Context) -> int:
    places = rules.files(context.project, context.directory)
    listed = [rule for rule in rules.listed(context.project, context.directory) if args.scope in (None, rule.scope)]
    here = records_of(listed, context)
    records = list(here)
    if args.all and "project" in (args.scope or rules.SCOPES):
        known = filter(None, map(project.on_disk, queries.projects(history.open_store(context))))
        for root in (root for root in known if root != context.project):
            records += records_of([rule for rule in rules.listed(root) if rule.scope == "project"], context, root)
    faults = [each for path in places if args.scope in (None, places[path]) for each in review.of_file(path)]
    if args.json:
        context.json({"rules": [each.as_json() for each in records], "faults": list(map(str, faults))})
        return 0
    is_off = rules.is_repository_off(context.project)
    for path in dict.fromkeys(each.rule.path for each in records):
        title = "ratchet.list_global" if places.get(path) == "global" else "ratchet.list_project"
        context.say(t(title, path=text.path(path)))
        for each in (each for each in records if each.rule.path == path):
            whose = (
                ""
                if each.rule.is_own
                else t("rules.repository_off" if is_off and path in places else "rules.repository")
            )
            context.say(f"{each.rule.number:>3}. {levels.wording(each.rule)}")
            context.say("     " + " · ".join(filter(None, (whose, _one_line(each)))))
            if path in places and (advice := _advice(each)):
                context.say(f"     {advice}")
        context.say()
    shown = {(rule.path, rule.entry.start + 1) for rule in listed}
    for fault in faults:
        if fault.kind != "trigger" or (fault.path, fault.line) not in shown:
            context.say(str(fault))
    if not records:
        context.say(t("ratchet.no_rules"))
        return 0
    sent = [each.rule for each in here if (each.rule.is_own or not is_off) and not each.rule.is_too_long]
    context.say(t("ratchet.list_total", n=len(here), tokens=sum(map(briefing.tokens, sent))))
    if not all(rule.is_own for rule in listed):
        context.say(t("rules.list_repository"))
    if left_out := briefing.prepare(context.project, context.directory).left_out:
        context.say(t("ratchet.list_overflow", n=len(left_out), first=label(left_out[0])))
    return 0


def show(args: Namespace, context: Context) -> int:
    if not choice.is_candidate_id(args.number):
        raise UsageError(t("ratchet.bad_number", value=text.plain(args.number)))
    if args.number[0] in "Ff":
        db = history.open_store(context)
        candidate = choice.candidate_named(db, args.number)
        if args.json:
            context.json(candidates.as_json(db, candidate, replayed=True))
        else:
            context.say(candidates.describe(db, candidate, _PLACES_SHOWN, replayed=True))
        return 0
    found = records_of(choice.rules_numbered(args, context, [int(args.number.lstrip("#"))], [args.number]), context)[0]
    if args.json:
        context.json(found.as_json())
    else:
        context.say("\n".join(filter(None, _in_full(found))))
    return 0


def records_of(listed: list[RatchetRule], context: Context, root: str = "") -> list[Record]:
    """Plain rules need no new history, so they can be listed while the store is being built or is in trouble."""
    db = history.open_store(context) if any(rule.on or rule.signatures for rule in listed) else database.peek()
    return record.track_records(db, listed, root or context.project) if db else [Record(rule) for rule in listed]


def verdict_text(found: Record) -> str:
    return t(f"ratchet.verdict_{found.verdict.replace(' ', '_')}") if found.tracked else t("ratchet.verdict_untracked")


def _one_line(found: Record) -> str:
    parts = [found.rule.level, verdict_text(found)]
    before = found.baseline
    if found.since:
        parts.append(t("ratchet.brief_since", failed=found.failures, n=len(found.since)))
    if before.chances:
        parts.append(t("ratchet.brief_before", failed=before.failures, n=before.chances))
    if found.breaches:
        parts.append(t("learn.brief_breaches", n=len(found.breaches)))
    if found.said_again:
        parts.append(t("learn.brief_again", n=len(found.said_again)))
    if found.blocked:
        parts.append(t("ratchet.brief_blocked", n=len(found.blocked)))
    return " · ".join([*parts, t("ratchet.brief_tokens", n=briefing.tokens(found.rule))])


def _in_full(found: Record) -> list[str]:
    rule = found.rule
    lines = [
        t("ratchet.show_head", rule=label(rule), path=text.path(rule.path), text=text.plain(rule.text)),
        t("ratchet.show_level", level=rule.level, meaning=t(f"ratchet.level_{rule.level}")),
        validity.describe(rule.trigger) if rule.on else "",
        t("ratchet.show_tokens", n=briefing.tokens(rule)),
    ]
    if not found.tracked:
        return [*lines, t("ratchet.no_trigger_hint"), _advice(found)]
    before = found.baseline
    relapses = [chance for chance in found.since if chance.failed and not rule.forbids]
    earlier, latest = map(text.plain, found.models)
    return [
        *lines,
        t("ratchet.show_before", rate=_rate(before.failures, before.chances)),
        t("ratchet.show_left_out", n=before.left_out) if before.left_out else "",
        t("ratchet.show_since", rate=_rate(found.failures, len(found.since))),
        t("ratchet.show_blocked", n=len(found.blocked)),
        *(
            t("ratchet.show_relapse", time=clock.local_minute(chance.time), session=text.plain(chance.session[:8]))
            for chance in relapses[-3:]
        ),
        *(
            t("learn.show_breach", time=clock.local_minute(hit["time"]), call=replays.call_of(rule, hit))
            for hit in found.breaches[-3:]
        ),
        *(
            t("learn.show_again", time=clock.local_minute(message.time), words=message.text)
            for message in evidence.grouped(found.said_again)[:3][::-1]
        ),
        t("ratchet.show_verdict", verdict=verdict_text(found)),
        t("ratchet.show_models", before=earlier, after=latest) if earlier and latest and earlier != latest else "",
        t("ratchet.show_not_cause") if found.verdict == verdict.IMPROVED else "",
        _advice(found),
    ]


def _rate(failed: int, chances: int) -> str:
    if not chances:
        return t("ratchet.rate_none")
    low, high = map(text.percent, rates.interval(failed, chances))
    return t("ratchet.rate", failed=failed, n=chances, low=low, high=high)


def _advice(found: Record) -> str:
    rule = found.rule
    if cause := review.of_rule(rule):
        return cause
    is_due = found.verdict == verdict.RELAPSED and (rule.on or found.said_again)
    return replays.firmer(rule) if is_due else ""

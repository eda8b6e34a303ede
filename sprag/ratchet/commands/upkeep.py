"""`ratchet edit`, `level`, `rm`, `undo` and `prune`: changes to rules that exist."""

from __future__ import annotations

import re
from argparse import Namespace

from sprag import backups, clock, text
from sprag.errors import UsageError
from sprag.messages import t
from sprag.ratchet import rules
from sprag.ratchet.commands import choice, promote, records, replays
from sprag.ratchet.commands.choice import label
from sprag.ratchet.rules import RatchetRule, conditions, edits, validity
from sprag.ratchet.tracking import queries, record
from sprag.store import database
from sprag.terminal import history
from sprag.terminal.context import Context

_MONTH = 30.44 * clock.DAY
_SAFEGUARDS = ("ask", "block")  # never pruned: they guard against calls that are meant to be rare


def edit(args: Namespace, context: Context) -> int:
    typed = " ".join(args.words) or args.text
    retriggered = args.forbids or any(getattr(args, name) is not None for name in conditions.FIELDS)
    if typed is None and not retriggered and not args.level:
        raise UsageError(t("ratchet.nothing_to_edit"))
    repeated = [
        str(args.number),
        *filter(None, (args.level, " ".join(args.words))),
        *choice.trigger_words(args),
    ]
    rule = choice.rules_numbered(args, context, [args.number], repeated)[0]
    wording = None if typed is None else edits.clean(typed)
    others = [each for each in rules.load(rule.scope, context.project) if each.number != rule.number]
    if wording and (existing := edits.duplicate(wording, others)):
        raise promote.duplicate_error(existing)
    details = validity.checked(vars(args), rule.details)
    if details and not rule.since:
        details["since"] = edits.stamp(context.now)
    changed = edits.preview(wording or rule.text, details, rule.scope, context.project)
    replay = record.Record(changed)
    if retriggered or args.level:
        db = history.open_store(context) if changed.on and (retriggered or args.level == "block") else None
        replay = record.track_records(db, [changed], context.project)[0] if db else replay
        promote.check_level(db, replay, args.anyway)
    rule = edits.update(rule, wording, None if details == rule.details else details)
    if args.json:
        context.json({"rule": record.describe(rule), "replay": replays.as_json(replay) if retriggered else None})
        return 0
    context.say(t("ratchet.changed", rule=label(rule), text=text.plain(rule.text)))
    if args.level:
        context.say(t("ratchet.show_level", level=rule.level, meaning=t(f"ratchet.level_{rule.level}")))
    if retriggered:
        promote.say_trigger(context, replay)
    elif args.level and rule.on:
        context.say(validity.describe(rule.trigger))
    return 0


def remove(args: Namespace, context: Context) -> int:
    doomed = choice.rules_numbered(args, context, args.numbers, list(map(str, args.numbers)))
    for file_path in dict.fromkeys(rule.path for rule in doomed):
        edits.remove([rule for rule in doomed if rule.path == file_path])
    if args.json:
        context.json({"removed": list(map(record.describe, doomed)), "backup": backups.latest_path(doomed[0].path)})
        return 0
    for rule in doomed:
        context.say(t("ratchet.removed", rule=label(rule), text=text.plain(rule.text)))
    context.say(t("ratchet.backup", path=text.path(backups.latest_path(doomed[0].path)), scope=doomed[0].scope))
    context.say(t("ratchet.narrow_instead"))
    return 0


def undo(args: Namespace, context: Context) -> int:
    path, before, after = edits.undo(rules.path(args.scope, context.project) if args.scope else None)
    old, new = ([rule.text for rule in rules.parse(data)] for data in (before, after))
    back, gone = [each for each in new if each not in old], [each for each in old if each not in new]
    if args.json:
        context.json({"file": path, "restored": back, "removed": gone})
        return 0
    context.say(t("ratchet.undone", path=text.path(path)))
    for sign, texts in (("-", gone), ("+", back)):
        for wording in texts:
            context.say(f"  {sign} {text.plain(wording)}")
    return 0


def prune(args: Namespace, context: Context) -> int:
    cutoff = context.now - args.older_than * _MONTH
    scopes = [args.scope] if args.scope else rules.scopes(context.project)
    listed = [rule for scope in scopes for rule in rules.load(scope, context.project)]
    old = [
        rule for rule in listed if 0 < rule.since < cutoff and rule.level not in _SAFEGUARDS and _tagged(rule, args.tag)
    ]
    unused = [each for each in records.records_of(old, context) if (each.last_used or 0) < cutoff]
    idle = [each.rule for each in unused if each.tracked or args.untracked]
    by_file = [group for scope in scopes if (group := [rule for rule in idle if rule.scope == scope])]
    for group in () if args.dry_run else by_file:
        edits.remove(group)
    unknown = len(unused) - len(idle)
    if args.json:
        context.json({"pruned": list(map(record.describe, idle)), "untracked": unknown, "written": not args.dry_run})
        return 0
    if not idle:
        context.say(t("ratchet.nothing_to_prune", n=args.older_than))
    for group in by_file:
        for rule in group:
            key = "ratchet.would_remove" if args.dry_run else "ratchet.removed"
            context.say(t(key, rule=label(rule), text=text.plain(rule.text)))
        if not args.dry_run:
            context.say(t("ratchet.backup", path=text.path(backups.latest_path(group[0].path)), scope=group[0].scope))
    if any(rule.on for rule in idle):
        starts = [start.time for start in queries.sessions(database.connect()).values()]
        if (first := min(starts, default=context.now)) > cutoff:
            context.say(t("ratchet.prune_short_history", day=clock.local_day(first)))
    if unknown:
        context.say(t("ratchet.prune_untracked", n=unknown))
    return 0


def _tagged(rule: RatchetRule, tag: str | None) -> bool:
    """The JavaScript Sprag's `[tag,tag]` at the start of a rule."""
    tags = re.match(r"\[([^\]]*)\]", rule.text)
    return not tag or bool(tags and tag.lower() in map(str.strip, tags[1].lower().split(",")))

"""`ratchet promote` and `pull`: new rules."""

from __future__ import annotations

import re
import sqlite3
from argparse import Namespace
from typing import Any

from sprag import text
from sprag.calls import failures
from sprag.errors import SpragError, UsageError
from sprag.host import project
from sprag.messages import t
from sprag.ratchet import rules
from sprag.ratchet.commands import choice, replays
from sprag.ratchet.commands.choice import label
from sprag.ratchet.learning import proposals
from sprag.ratchet.learning.queries import Proposal
from sprag.ratchet.repeats import candidates, findings, notices
from sprag.ratchet.repeats.fixes import Fix
from sprag.ratchet.rules import RatchetRule, edits, levels, rulefile, triggers, validity
from sprag.ratchet.rules.presets import PRESETS
from sprag.ratchet.tracking import record
from sprag.terminal import history
from sprag.terminal.context import Context

_FIXES_EXAMINED = 20


def promote(args: Namespace, context: Context) -> int:
    from_candidate = all(map(choice.is_candidate_id, args.words))
    if len(args.words) > 1 if from_candidate else args.text:
        raise UsageError(t("ratchet.one_at_a_time"))
    # A plain rule needs no history, so it can be added while the store is being built or is in trouble.
    db = history.open_store(context) if from_candidate or args.on else None
    candidate = choice.candidate_named(db, args.words[0]) if db and from_candidate else None
    details: dict[str, Any] = {}
    old = _to_replace(candidate, args)
    if isinstance(candidate, Proposal):
        wording, details = edits.clean(args.text or candidate.text), candidate.details
    elif candidate:
        draft = candidate.draft
        wording = edits.clean(args.text) if args.text else draft.text
        details = {"on": draft.on, "unless": draft.unless, "signature": candidate.signatures}
        details["fix"] = "" if args.text and args.on else draft.fix  # else the rule is the user's own in all
    else:
        wording = edits.clean(" ".join(args.words))
    details = validity.checked(vars(args), details)
    level = ["--level", args.level] if args.level != "note" else []
    repeated = [candidate.id if candidate else wording, *choice.trigger_words(args), *level]
    scope = old.scope if old else choice.scope_of(args, context, repeated + ["--dry-run"] * args.dry_run)
    root = _home_of(candidate, context) if candidate and scope == "project" else context.project
    if scope not in rules.scopes(root):
        raise SpragError(t("ratchet.home_is_global"))

    rule = edits.preview(wording, details, scope, root)
    in_force = [*rules.load(scope, root), *(rules.load("global", root) if scope == "project" else ())]
    in_force = [each for each in in_force if not old or each.text != old.text]
    same_cause = (each for each in in_force if _origins(each) & _origins(rule))
    if existing := edits.duplicate(wording, in_force) or next(same_cause, None):
        raise duplicate_error(existing)
    replay = record.track_records(db, [rule], root)[0] if db else record.Record(rule)
    check_level(db, replay, args.anyway)
    attributes = ""
    if old and not args.dry_run:
        since = edits.stamp(context.now)
        rule = edits.update(old, wording, {**details, "since": since}, date=since[:10])
    elif not args.dry_run:
        rule, added = edits.add(scope, root, [(wording, details)], context.now)[0]
        if not added:
            raise duplicate_error(rule)
        attributes = edits.allow_merges(root) if scope == "project" else ""
        if db:
            notices.renew_chips(db)
    if isinstance(candidate, candidates.Candidate) and not candidate.draft.ready and not args.text:
        context.warn(t("ratchet.promoted_without_remedy", number=rule.number, scope=scope))
    if args.json:
        context.json({"rule": record.describe(rule), "replay": replays.as_json(replay), "written": not args.dry_run})
        return 0
    heading = "ratchet.would_add" if args.dry_run else "ratchet.added"
    context.say(t(heading, rule=label(rule), path=text.path(rule.path), text=text.plain(rule.text)))
    if old:
        context.say(t("learn.replaced", day=old.date or "?", text=text.plain(old.text)))
    say_trigger(context, replay)
    if candidate and scope == "project" and len(candidate.projects) > 1:
        others = ", ".join(text.plain(project.name(key)) for key in candidate.projects if key != project.key(root))
        context.say(t("ratchet.also_elsewhere", projects=others))
    if attributes:
        context.say(t("rules.merges", path=text.path(attributes)))
    if not args.dry_run:
        context.say(t("ratchet.added_hint"))
    return 0


def pull(args: Namespace, context: Context) -> int:
    scope = args.scope or "global"
    if args.dry_run:
        known = rules.in_scope(context.project) if scope == "project" else rules.load(scope, context.project)
        new = [preset for preset in PRESETS if not edits.duplicate(preset, known)]
    else:
        outcome = edits.add(scope, context.project, [(preset, {}) for preset in PRESETS], context.now)
        new = [rule.text for rule, added in outcome if added]
        if new and scope == "project":
            edits.allow_merges(context.project)
    path = rules.path(scope, context.project)
    if args.json:
        context.json({"added": new, "file": path, "written": not args.dry_run})
    elif new:
        context.say(t("ratchet.would_pull" if args.dry_run else "ratchet.pulled", n=len(new), path=text.path(path)))
        context.say("\n".join(f"  - {preset}" for preset in new))
    else:
        context.say(t("ratchet.nothing_to_pull"))
    return 0


def check_level(db: sqlite3.Connection | None, replay: record.Record, anyway: bool) -> None:
    """Refuse a level that could do nothing, or that would also stop the way that works."""
    rule = replay.rule
    if rule.level != "note" and not rule.on:
        raise SpragError(t("ratchet.level_needs_trigger", level=rule.level))
    if rule.level != "block" or anyway:
        return
    if levels.stops_own_fix(rule):
        raise SpragError(t("ratchet.would_block_fix", fix=text.clip(text.plain(rule.fix), 120)))
    for call in replay.fired_failed[-_FIXES_EXAMINED:] if db and not rule.fix else ():
        assert db is not None
        case = findings.examine(db, call)
        fix = case.fix
        if not fix or not fix.command or not _asks_for(rule, fix) or case.failure.kind != failures.MISTAKE:
            continue
        if triggers.Call(case.tool, fix.line).only(fix.command).fires(rule.on, rule.unless):
            raise SpragError(t("ratchet.would_block_fix", fix=text.clip(text.plain(fix.line), 120)))


def _asks_for(rule: RatchetRule, fix: Fix) -> bool:
    """Whether a typed rule names what cured a failure. One that does not means to stop the command, cured or not."""
    cure, said = (set(re.findall(r"[a-z]{3,}", each.lower())) for each in (fix.remedy, rule.text))
    return not fix.coded and any(word not in " ".join(rule.on) for word in cure & said)


def say_trigger(context: Context, replay: record.Record) -> None:
    if replay.rule.on:
        context.say(validity.describe(replay.rule.trigger))
        for glob in replay.rule.trigger.unless_asked[:1]:
            context.say(t("rules.asked_is_literal", word=glob.replace("*", " ").strip()))
        for glob in (*replay.rule.trigger.adds, *replay.rule.trigger.unless_asked):
            if "*" not in glob:
                context.say(t("rules.matches_whole", value=text.plain(glob)))
        context.say("\n".join(replays.lines(replay)))
    elif not replay.tracked:
        context.say(t("ratchet.no_trigger_hint"))


def _to_replace(candidate: candidates.Candidate | Proposal | None, args: Namespace) -> RatchetRule | None:
    """The rule that a proposal contradicts, if the user wants it gone. They must say so either way."""
    old = proposals.replaced(candidate) if isinstance(candidate, Proposal) else None
    if args.replace and not old:
        raise SpragError(t("learn.nothing_to_replace"))
    if old and not (args.replace or args.anyway):
        named = {"id": args.words[0].upper(), "rule": label(old), "day": old.date or "?"}
        raise SpragError(t("learn.contradicts", text=text.plain(old.text), **named))
    return old if args.replace else None


def _origins(rule: RatchetRule) -> set[str]:
    """The failures or the proposal that it was made from."""
    return {*rule.signatures, *rulefile.strings(rule.details.get("learned"))}


def _home_of(candidate: candidates.Candidate | Proposal, context: Context) -> str:
    """The project where the failure happened: this one, else the latest; but first one that still lacks the rule."""
    roots = [project.root(folder) for folder in map(project.on_disk, candidate.projects) if folder]
    if not roots:
        raise SpragError(t("ratchet.project_gone", id=candidate.id, path=text.path(candidate.projects[0])))

    def has_rule(root: str) -> bool:
        origins = [candidate.name] if isinstance(candidate, Proposal) else candidate.signatures
        return any(_origins(rule).intersection(origins) for rule in rules.load("project", root))

    return min(roots, key=lambda root: (has_rule(root), root != context.project))


def duplicate_error(rule: RatchetRule) -> SpragError:
    refusal = t("ratchet.duplicate", rule=label(rule), text=text.clip(text.plain(rule.text), 200))
    return SpragError(refusal if rule.is_own else f"{refusal} {t('rules.adopt_instead', number=rule.number)}")

"""`sprag route-scan promote | dismiss | rules`."""

import sqlite3
from argparse import Namespace
from typing import Any

from sprag import config, rates, text
from sprag.errors import SpragError, UsageError
from sprag.host import project
from sprag.messages import t
from sprag.pricing.prices import Prices
from sprag.routing import availability, candidates, labels, published, registry, standing, survey, wording
from sprag.routing.candidates import Candidate
from sprag.routing.commands import agents
from sprag.routing.commands.output import rule_json, say, usd
from sprag.routing.health import Health
from sprag.routing.routes import EVERYWHERE, REMOVED, SUSPENDED, Route
from sprag.terminal import costs, history
from sprag.terminal.context import Context


def promote(args: Namespace, context: Context) -> int:
    prices, db = history.load_prices(), history.open_store(context)
    candidate = _candidate(db, prices, args.number, context)
    scope = args.scope or context.choose(t("route_scan.which_scope", id=args.number), ("project", "global"))
    if not scope:
        raise SpragError(t("route_scan.needs_scope", id=args.number))
    where = EVERYWHERE if scope == "global" else _project(candidate, context)
    rule = candidate.rule._replace(project=where, candidate=candidate.number)
    if args.to == "sonnet":
        rule = rule if rule.tier == "sonnet" else candidates.on_sonnet(rule)
    elif args.to and args.to != rule.tier:
        raise SpragError(t("route_scan.tier_too_low", id=candidate.number))
    if setting := availability.offers(project.on_disk(where) or context.directory)[rule.tier].barred_by:
        raise SpragError(t("route_scan.tier_unavailable", setting=setting, model=rule.tier.title()))
    if args.agent:
        rule = rule._replace(agent=agents.checked_target(args.agent, rule, context))
    rule = registry.add(db, rule, context.now)
    if rule.tier != candidate.rule.tier:  # or the work would be proposed for Haiku again
        registry.dismiss(db, candidate._replace(rule=candidate.rule._replace(project=where)))
    found = survey.take_usual(db, prices, context.now)
    written = _renew(db, prices, context)
    if args.json:
        healths = standing.read(db, prices, context.now).healths
        context.json(_as_json(next(each for each in healths if each.rule.number == rule.number)))
        return 0
    context.say(t("route_scan.promoted", number=rule.number, where=_where(rule)))
    say(context, wording.text(rule), "  ")
    if rule.tier != candidate.rule.tier:
        net = found.finder.retest(rule, found.explore)
        say(context, t("route_scan.on_sonnet", net=costs.net(*net)) if net else t("route_scan.on_sonnet_unknown"))
    if rule.project not in written.failed and (path := published.file_path(rule.project)):
        context.say(t("route_scan.written", path=text.path(path)))
    context.say(t("route_scan.undo_promote", number=rule.number))
    if not config.get("routing.enabled"):
        context.say(t("route_scan.disabled"))
    return 0


def dismiss(args: Namespace, context: Context) -> int:
    prices, db = history.load_prices(), history.open_store(context)
    candidate = _candidate(db, prices, args.number, context)
    for rule in registry.all_rules(db):
        if rule.candidate == candidate.number and rule.state != REMOVED:
            raise SpragError(t("route_scan.already_a_rule", id=candidate.number, number=rule.number))
    registry.dismiss(db, candidate)
    _renew(db, prices, context)
    context.say(t("route_scan.dismissed", id=candidate.number, work=labels.work(candidate.rule)))
    return 0


def rules(args: Namespace, context: Context) -> int:
    if bool(args.change) != bool(args.number):
        raise UsageError(t("route_scan.needs_number", change=args.change))
    prices, db = history.load_prices(), history.open_store(context)
    done = ""
    if args.change:
        if args.change == "resume":
            _renew(db, prices, context)  # the list may have shown a suspension that is not stored yet
        done = _change(db, args.change, args.number, context.now)
        _renew(db, prices, context)
    healths = standing.read(db, prices, context.now).healths
    if args.json:
        context.json({"rules": [_as_json(each) for each in healths]})
    elif done or not healths:
        context.say(done or t("route_scan.no_rules"))
    else:
        for each in healths:
            _show(context, each)
        offers = availability.offers(context.directory)
        for tier in sorted({each.rule.tier for each in healths if offers[each.rule.tier].barred_by}):
            say(context, t("route_scan.rules_idle", setting=offers[tier].barred_by, model=tier.title()))
        say(context, t("route_scan.rules_key"))
    return 0


def _change(db: sqlite3.Connection, change: str, number: int, now: float) -> str:
    rule = next((rule for rule in registry.all_rules(db) if rule.number == number), None)
    if not rule or (change == "rm" and rule.state == REMOVED):
        raise SpragError(t("route_scan.no_such_rule", number=number))
    if change == "rm":
        registry.end(db, number, REMOVED, "", now)
        return t("route_scan.removed", number=number, work=labels.work(rule))
    if rule.state not in (SUSPENDED, REMOVED):
        return t("route_scan.not_suspended", number=number)
    registry.add(db, rule, now)
    return t("route_scan.resumed", number=number)


def _candidate(db: sqlite3.Connection, prices: Prices, number: int, context: Context) -> Candidate:
    if not registry.candidate(db, number):
        survey.take_usual(db, prices, context.now)
    found = registry.candidate(db, number)
    if not found:
        raise SpragError(t("route_scan.no_such_candidate", id=number))
    return found


def _project(candidate: Candidate, context: Context) -> str:
    """Where the work was seen: this project if it is one of them, else the one that had most."""
    here = project.key(context.project)
    present = [key for key in candidate.projects if project.on_disk(key)]
    if here in candidate.projects or present:
        return here if here in candidate.projects else present[0]
    raise SpragError(t("route_scan.project_gone", path=text.plain(candidate.projects[0]), id=candidate.number))


def _renew(db: sqlite3.Connection, prices: Prices, context: Context) -> standing.Written:
    written = standing.renew(db, prices, context.now, context.directory)
    for backup in written.backups:
        context.warn(t("route_scan.backed_up", path=text.path(backup)))
    for scope, error in written.failed.items():
        path = text.path(published.file_path(scope) or scope)
        context.warn(t("route_scan.unwritten", path=path, cause=error.strerror))
    return written


def _where(rule: Route) -> str:
    return text.plain(project.name(rule.project)) if rule.project else t("route_scan.everywhere")


def _show(context: Context, each: Health) -> None:
    rule = each.rule
    saved = costs.estimate(each.saved.low if each.saved else None)
    parts = [f"{labels.work(rule)} → {rule.tier.title()}", _where(rule), t(f"route_scan.status_{each.status}")]
    context.say(f"{rule.number}. " + " · ".join(parts))
    say(context, wording.text(rule), "   ")
    wrong, count = each.sample
    errors = t("route_scan.errors_none")
    if count:
        low, high = map(text.percent, rates.interval(wrong, count))
        figures = {"rate": text.percent(each.error_rate), "wrong": wrong, "count": count, "low": low, "high": high}
        errors = t(f"route_scan.errors_{each.evidence}", **figures)
    say(context, t("route_scan.rule_runs", n=each.runs, wrong=each.wrong, errors=errors, saved=saved), "   ")
    uptake = {"matched": each.matched, "followed": each.followed, "ignored": each.matched - each.followed}
    context.say("   " + t("route_scan.uptake", **uptake))
    if rule.state == SUSPENDED:
        why = labels.suspension(rule, *each.sample)
        context.say("   " + t("route_scan.suspended", why=why, number=rule.number))
    context.say()


def _as_json(each: Health) -> dict[str, Any]:
    return {
        "number": each.rule.number,
        **rule_json(each.rule),
        "status": each.status,
        "suspended_for": each.rule.reason or None,
        "runs": each.runs,
        "wrong_runs": each.wrong,
        "evidence": each.evidence,
        "error_rate": each.error_rate,
        "error_interval": rates.interval(*each.sample) if each.sample[1] else None,
        "saved_usd": usd(each.saved.low if each.saved else None),
        "saved_high_usd": usd(each.saved.high if each.saved else None),
        "matched": each.matched,
        "followed": each.followed,
        "ignored": each.matched - each.followed,
    }

"""`sprag route-scan` itself: the table of tiers and the candidates."""

from argparse import Namespace
from typing import Any

from sprag import config, text
from sprag.host import paths, project
from sprag.messages import t
from sprag.pricing import models
from sprag.routing import labels, ledger, routes, standing, survey, wording
from sprag.routing.candidates import Candidate
from sprag.routing.commands.output import rule_json, saved_line, say, usd
from sprag.routing.spending import Line
from sprag.routing.standing import Standing
from sprag.routing.survey import Survey
from sprag.store.queries import Window
from sprag.terminal import costs, history, periods
from sprag.terminal.context import Context

_BAR_NEEDS = 72  # columns


def scan(args: Namespace, context: Context) -> int:
    prices = history.load_prices()
    db = history.open_store(context)
    window = periods.window(args, context, db)
    usual = not (args.days or args.hours or args.since or args.until or args.all or args.project)
    found = survey.take(db, prices, window, context.now, usual=usual)
    stands = standing.read(db, prices, context.now)
    if paths.state_is_writable():
        standing.publish_figures(db, stands)
    if args.json:
        context.json(_as_json(found, stands, window))
    elif args.quiet:
        pass
    elif not found.spending.top_model:
        context.say(periods.nothing_found(db, window, context.now, "route-scan"))
    else:
        context.say(t("route_scan.title", period=periods.describe(window, context.now)))
        _show_tiers(context, found, stands)
        _show_candidates(context, found)
        context.say()
        if unpriced := found.spending.unpriced_models:
            say(context, t("route_scan.unpriced", models=text.plain(", ".join(unpriced))))
        if not config.get("routing.enabled"):
            say(context, t("route_scan.disabled"))
        say(context, costs.price_basis(prices))
    return 0


def headline(candidate: Candidate) -> str:
    rule = candidate.rule
    figures = {"work": labels.work(rule), "model": rule.tier.title(), "net": costs.net(*candidate.net)}
    return t("route_scan.candidate", id=candidate.number, **figures)


def _show_tiers(context: Context, found: Survey, stands: Standing) -> None:
    top = text.plain(models.label(found.spending.top_model))
    context.say()
    _show_table(context, t("route_scan.ran_where"), found.spending.ran, top)
    saved = ledger.credited(found.runs)
    line = saved_line(found.runs)
    if stands.saved and (not saved or abs(stands.saved.low - saved.low) >= 0.005):
        line += " " + t("route_scan.saved_ever", low=costs.estimate(stands.saved.low))
    say(context, line)
    context.say()
    _show_table(context, t("route_scan.could_move"), found.spending.movable, top)
    if (census := found.finder.census).staying:
        say(context, t("route_scan.stretches", n=census.staying, usd=text.money(census.staying_usd)))
    limits = {"haiku": found.finder.limits.haiku, "sonnet": found.finder.limits.sonnet}
    say(context, t("route_scan.calibrated" if found.finder.limits.calibrated else "route_scan.uncalibrated", **limits))
    say(context, t("route_scan.repricing", model=top))
    if found.explore:
        spent = [run.spent_usd for run in found.explore if run.spent_usd is not None]
        usd = text.money(sum(spent)) if spent else t("report.unpriced")
        say(context, t("route_scan.explore_cost", n=len(found.explore), usd=usd))


def _show_table(context: Context, title: str, lines: dict[str, Line], top: str) -> None:
    tasks = sum(line.tasks for line in lines.values())
    rows = [[title, "", *(t(f"route_scan.column_{name}", model=top) for name in ("share", "tasks", "spent", "top"))]]
    for tier, line in lines.items():
        share = line.tasks / tasks if tasks else 0
        money = [_money(line, line.spent_usd), _money(line, line.if_all_top_usd)]
        rows.append([tier, text.bar(share), text.percent(share), f"{line.tasks:,}", *money])
    if context.columns < _BAR_NEEDS:
        rows = [[row[0], *row[2:]] for row in rows]
    context.table(rows[0], rows[1:], "l".ljust(len(rows[0]), "r"))


def _money(line: Line, usd: float) -> str:
    if line.unpriced:
        return f"≥ {text.money(usd)}" if usd else t("report.unpriced")
    return text.money(usd) if usd or line.tasks else costs.NONE


def _show_candidates(context: Context, found: Survey) -> None:
    context.say()
    if not found.proposed:
        say(context, t("route_scan.no_candidates"))
    else:
        targets = dict.fromkeys(found.market.targets[each.rule.tier].model for each in found.proposed)
        say(context, t("route_scan.candidates", models=text.plain(", ".join(map(models.label, targets)))))
    for candidate in found.proposed:
        rule = candidate.rule
        context.say("\n" + headline(candidate))
        say(context, t("route_scan.rule_text", text=wording.text(rule)), "  ")
        if candidate.example:
            context.say("  " + t("route_scan.example", example=candidate.example))
        say(context, _backtest(candidate), "  ")
        names = list(dict.fromkeys(text.plain(project.name(key)) for key in candidate.projects))
        context.say("  " + t("route_scan.seen_in", projects=", ".join(names[:3]) + (" …" if names[3:] else "")))
        context.say("  " + t("route_scan.how_to_promote", id=candidate.number, scope=rule.scope))
    if any(each.rule.kind != routes.EXPLORE for each in found.proposed):
        context.say()
        say(context, _uptake(found.uptake))
    if found.declined:
        context.say("\n" + t("route_scan.declined"))
    for candidate in found.declined:
        say(
            context,
            f"{labels.work(candidate.rule)} → {candidate.rule.tier.title()}: {_objection(candidate, found)}",
            "  ",
        )


def _uptake(uptake: survey.Uptake) -> str:
    if uptake.is_measured:
        return t("route_scan.uptake_measured", followed=uptake.followed, hints=uptake.hints)
    return t("route_scan.uptake_assumed", hints=survey.FEWEST_HINTS)


def _backtest(candidate: Candidate) -> str:
    counts = {"n": candidate.matched, "fitted": candidate.fitted}
    if candidate.rule.kind == routes.EXPLORE:
        return t("route_scan.backtest_explore", n=candidate.matched, usd=text.money(candidate.spent_usd or 0))
    if candidate.rule.kind == routes.REQUEST and candidate.fitted == candidate.matched:
        return t("route_scan.backtest_request_all", n=candidate.matched)
    return t(f"route_scan.backtest_{candidate.rule.kind}", **counts)


def _objection(candidate: Candidate, found: Survey) -> str:
    if setting := found.market.barred.get(candidate.rule.tier):
        return t("route_scan.objection_unavailable", setting=setting)
    figures = {"n": candidate.matched, "hard": candidate.matched - candidate.fitted, "net": costs.net(*candidate.net)}
    return t(f"route_scan.objection_{candidate.objection.replace('-', '_')}", **figures)


def _as_json(found: Survey, stands: Standing, window: Window) -> dict[str, Any]:
    saved = ledger.credited(found.runs)
    explore = [run.spent_usd for run in found.explore if run.spent_usd is not None]
    return {
        "since": window.since or None,
        "top_model": found.spending.top_model or None,
        "target_models": {tier: target.model for tier, target in found.market.targets.items()},
        "tiers": _tiers_json(found.spending.ran),
        "movable": _tiers_json(found.spending.movable),
        "stretches": {"count": found.finder.census.staying, "spent_usd": usd(found.finder.census.staying_usd)},
        "thresholds": {
            "haiku_output": found.finder.limits.haiku,
            "sonnet_output": found.finder.limits.sonnet,
            "calibrated": found.finder.limits.calibrated,
        },
        "hints_followed": {"rate": found.uptake.rate, "measured": found.uptake.is_measured},
        "unpriced_models": found.spending.unpriced_models,
        "saved_usd": usd(saved.low if saved else None),
        "saved_high_usd": usd(saved.high if saved else None),
        "saved_all_time_usd": usd(stands.saved.low if stands.saved else None),
        "explore": {"runs": len(found.explore), "spent_usd": usd(sum(explore) if explore else None)},
        "candidates": [{"id": f"R{each.number}", **_candidate_json(each)} for each in found.proposed],
        "not_worth_delegating": [
            {**_candidate_json(each), "objection": each.objection, "reason": _objection(each, found)}
            for each in found.declined
        ],
    }


def _tiers_json(lines: dict[str, Line]) -> dict[str, Any]:
    return {
        tier: {
            "tasks": line.tasks,
            "spent_usd": usd(None if line.unpriced and not line.spent_usd else line.spent_usd),
            "if_all_top_usd": usd(None if line.unpriced and not line.spent_usd else line.if_all_top_usd),
        }
        for tier, line in lines.items()
    }


def _candidate_json(candidate: Candidate) -> dict[str, Any]:
    return {
        **rule_json(candidate.rule),
        "example": candidate.example,
        "projects": candidate.projects,
        "similar": candidate.similar,
        "backtest": {"matched": candidate.matched, "fitted": candidate.fitted},
        "net_low_usd": usd(candidate.net.low if candidate.matched else None),
        "net_high_usd": usd(candidate.net.high if candidate.matched else None),
    }

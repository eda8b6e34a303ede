"""The screen and the JSON of `sprag tune`."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from sprag import clock, text
from sprag.host import project, settings
from sprag.messages import t
from sprag.pricing.totals import Usage
from sprag.terminal import costs, history, periods
from sprag.terminal.context import Context
from sprag.tune import changes, results, state, survey, upkeep
from sprag.tune.kinds import KINDS, title_of
from sprag.tune.results import Result
from sprag.tune.survey import Forecast, Net, Survey

_INDENT = "    "
_NOTICEABLE = 0.005  # of spending


def show(args: Namespace, context: Context) -> None:
    prices, db = history.load_prices(), history.open_store(context)
    span = periods.window(args, context, db)
    usage = Usage(db, prices, span)
    spent = usage.total.priced_usd
    past = survey.history_of(db, prices, span, context.directory)
    found = survey.take(past, spent)
    proposals = list(zip(upkeep.keep_proposals(found, spent, span), (forecast for _, forecast in found.levers)))
    measured = results.so_far(db, prices, context.directory)
    upkeep.keep_saved(measured)
    applied = [result for result in measured if result.lever["until"] is None]
    if not usage.total.responses:
        notes = [periods.nothing_found(db, span, context.now, "tune")]
    else:
        notes = [note for kind in KINDS.values() for note in kind.notes(past)] if spent else [t("tune.unpriced")]
    if args.json:
        context.json(
            {
                "since": span.since or None,
                "spent_usd": round(spent, 9) if spent else None,
                **_forecast_json(found.together, spent),
                "defaults": _net_json(found.defaults if spent else None),
                "levers": [_proposal_json(*each, spent, context) for each in proposals],
                "applied": [_result_json(result, context) for result in applied],
                "unpriced_models": usage.unpriced_models(),
                "notes": notes,
            }
        )
        return
    blocks = []
    if spent:
        blocks.append([t("tune.title", spent=costs.cost_cell(usage.total), period=periods.describe(span, context.now))])
        blocks += [_proposal_lines(*each, spent, context) for each in proposals]
        blocks.append(total_lines(found, spent))
    blocks += [_result_lines(result, context) for result in applied]
    blocks.append(notes)
    if spent:
        blocks.append([t("tune.method"), costs.price_basis(prices)])
    context.say("\n\n".join(_wrapped(block, context.columns) for block in blocks if block))
    for line in costs.gaps(db, usage):
        context.say(line)


def scope_of(lever: state.Applied) -> str:
    return text.plain(project.name(lever["project"])) if lever["project"] else t("tune.every_project")


def overridden(lever: state.Proposal, path: str, context: Context) -> list[str]:
    names = changes.overriding(lever, path, context.directory)
    return [t("tune.overridden", names=", ".join(map(text.plain, names)))] if names else []


def applied_json(lever: state.Applied, context: Context) -> dict[str, Any]:
    return {
        "id": lever["id"],
        "kind": lever["kind"],
        "scope": "project" if lever["project"] else "global",
        "project": lever["project"],
        "since": lever["since"],
        "path": lever["path"] or None,
        "changes": [
            {"setting": each["names"], "value": each["value"], "previous": each["previous"]}
            for each in lever["written"]
        ],
        "overridden_by": changes.overriding(lever, lever["path"], lever["project"] or context.directory),
    }


def _proposal_lines(proposal: state.Proposal, forecast: Forecast, spent: float, context: Context) -> list[str]:
    words = KINDS[proposal["kind"]].describe(proposal["facts"])
    details = [t("tune.saves", net=with_share(forecast.recorded, spent)), words.evidence, words.gives_up]
    details += overridden(proposal, _suggested_path(proposal, context), context)
    details.append(f"`{_command(proposal)}`")
    return [f"{proposal['id']:<3} {words.title}", *(_INDENT + line for line in details)]


def total_lines(found: Survey, spent: float) -> list[str]:
    lines = []
    if len(found.levers) != 1:
        together = with_share(found.together.recorded, spent)
        lines.append(t("tune.together", net=together) if found.levers else t("tune.nothing"))
    if found.defaults.high > _NOTICEABLE * spent:
        lines.append(t("tune.defaults", net=with_share(found.defaults, spent)))
        if found.levers:
            lines.append(t("tune.beyond_defaults", net=with_share(found.together.today, spent)))
    return lines


def outcome_lines(result: Result) -> list[str]:
    lever, kind = result.lever, KINDS[result.lever["kind"]]
    details = [t("tune.since", day=clock.local_day(lever["since"]), scope=scope_of(lever))]
    details[0] += " " + kind.describe_measured(result.measured.facts)
    if result.net:
        details.append(t("tune.so_far", net=costs.net(*result.net), forecast=costs.net(*result.forecast)))
    elif not result.measured.fault:
        details.append(t("tune.too_early"))
    if result.verdict == "undo":
        details.append(t("tune.better_undone", id=lever["id"], reason=result.measured.fault or t("tune.loses")))
    if not changes.is_in_place(lever):
        details.append(t("tune.gone", id=lever["id"], path=text.path(lever["path"])))
    return details


def _result_lines(result: Result, context: Context) -> list[str]:
    lever, details = result.lever, outcome_lines(result)
    details += overridden(lever, lever["path"], context) if lever["project"] in (None, context.project) else []
    title = t("tune.applied_title", title=title_of(lever))
    return [f"{lever['id']:<3} {title}", *(_INDENT + line for line in details)]


def _proposal_json(proposal: state.Proposal, forecast: Forecast, spent: float, context: Context) -> dict[str, Any]:
    return {
        "id": proposal["id"],
        "kind": proposal["kind"],
        **KINDS[proposal["kind"]].describe(proposal["facts"])._asdict(),
        **_forecast_json(forecast, spent),
        "facts": proposal["facts"],
        "changes": [{"setting": names, "value": value} for names, value in proposal["changes"]],
        "overridden_by": changes.overriding(proposal, _suggested_path(proposal, context), context.directory),
        "command": _command(proposal),
    }


def _result_json(result: Result, context: Context) -> dict[str, Any]:
    return {
        **applied_json(result.lever, context),
        "verdict": result.verdict,
        "measured": result.measured.facts,
        **_net_json(result.net),
        "forecast": _net_json(result.forecast if result.net else None),
        "in_place": changes.is_in_place(result.lever),
    }


def _forecast_json(forecast: Forecast, spent: float) -> dict[str, Any]:
    recorded, today = forecast if spent else (None, None)
    return {**_net_json(recorded), "beyond_defaults": _net_json(today)}


def _net_json(net: Net | None) -> dict[str, float | None]:
    return {"net_low_usd": net and round(net.low, 9), "net_high_usd": net and round(net.high, 9)}


def _command(proposal: state.Proposal) -> str:
    return t("cli.prog", command=f"tune apply {proposal['id']} --{'project' if proposal['projects'] else 'global'}")


def _suggested_path(proposal: state.Proposal, context: Context) -> str:
    return settings.local_path(context.project) if proposal["projects"] else settings.user_path()


def with_share(net: Net, spent: float) -> str:
    low, high = (f"{usd / spent:.{0 if abs(usd) >= spent / 10 else 1}%}" for usd in net)
    if low == high:
        return f"{costs.net(*net)} ({low})"
    return f"{costs.net(*net)} ({t('route_scan.range', low=low, high=high)})"


def _wrapped(lines: list[str], columns: int) -> str:
    rows = []
    for line in "\n".join(lines).split("\n"):
        indent = line[: len(line) - len(line.lstrip())]
        rows += text.wrap(line.lstrip(), max(columns, 40), indent)
    return "\n".join(rows)

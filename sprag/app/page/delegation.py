"""The section on delegation: the ledger, and the rules behind it."""

from collections import Counter
from collections.abc import Sequence

from sprag import clock, text
from sprag.app.page import charts
from sprag.app.page.figures import Figures, model_name
from sprag.app.page.markup import Content, Html, empty, folded, note, section, shown, table, tag
from sprag.app.page.track_records import badge, scope
from sprag.messages import t
from sprag.routing import economics, labels, ledger, outcomes
from sprag.routing.health import Health
from sprag.routing.ledger import Entry
from sprag.terminal import costs

RUNS_LISTED = 100
OPEN_PAIRS = 6
_BADGES = {"active": ("good", "✓"), "trial": ("plain", "…"), "review": ("bad", "!"), "suspended": ("bad", "✕")}


def delegation(figures: Figures) -> Html:
    runs, (imported, estimate) = figures.runs, figures.imported
    more = note(t("page.more_runs", n=len(runs) - RUNS_LISTED)) if len(runs) > RUNS_LISTED else None
    return section(
        "ledger",
        t("page.ledger"),
        t("page.ledger_lead") if runs else "",
        [_saving(figures), _pairs(runs)] if runs else empty(t("page.no_runs")),
        _rules(figures.routes) if figures.routes else None,
        note(t("route_scan.ledger_key")) if runs else None,
        note(t("route_scan.imported", n=imported, usd=text.money(estimate))) if imported else None,
        folded(t("page.runs"), _runs(runs[-RUNS_LISTED:]), more) if runs else None,
    )


def _saving(figures: Figures) -> Html:
    """The running total of what Sprag's rules saved, beside how all runs ended."""
    runs, periods = figures.runs, figures.timeline.periods
    chart: Content = empty(t("page.no_credit"))
    if ledger.credited(runs):
        totals = [ledger.credited(run for run in runs if run.time < period.until) for period in periods]
        scale = charts.dollar_scale(end for total in totals if total for end in total)
        tips = [charts.tip_line(t("page.so_far"), costs.net(*total)) if total else None for total in totals]
        drawn = charts.plot(t("page.saved"), periods, scale, charts.band(totals, scale), tips)
        chart = drawn, note(t("page.key_band"))
    ended = Counter(sorted(run.outcome for run in runs))
    shares = []
    for name, count in ended.most_common():
        style = "failed" if name in outcomes.WRONG else "cached" if name == outcomes.OK else "other"
        shares.append(charts.share_row(labels.outcome(name), t("page.run_count", n=count), count / len(runs), style))
    return charts.beside(chart, t("page.outcomes"), shares)


def _pairs(runs: Sequence[Entry]) -> Content:
    """Those that a rule caused come first, then the most used."""
    groups: dict[tuple[bool, str], list[Entry]] = {}
    for run in runs:
        groups.setdefault((not run.rule, f"{model_name(run.parent_model)} → {model_name(run.model)}"), []).append(run)
    rows = [
        [pair, t("route_scan.no_rule" if uncredited else "route_scan.by_rule"), f"{len(group):,}", *_amounts(group)]
        for (uncredited, pair), group in sorted(groups.items(), key=lambda item: (item[0][0], -len(item[1])))
    ]
    header, rest = _header("models", "cause", "runs", "spent", "net"), rows[OPEN_PAIRS:]
    more = folded(t("page.more_pairs", n=len(rest)), table(header, rest, "llrrr")) if rest else None
    return table(header, rows[:OPEN_PAIRS], "llrrr"), more


def _rules(routes: Sequence[Health]) -> Html:
    rows: list[list[Content]] = []
    for each in routes:
        rule, suspended = each.rule, each.status == "suspended"
        why = tag("small", labels.suspension(rule, each.wrong, each.runs)) if suspended else None
        name = f"{rule.number}. {labels.work(rule)} → {rule.tier.title()}"
        status = badge(*_BADGES[each.status], t(f"route_scan.status_{each.status}"))
        wrong = t("page.wrong_of", wrong=each.wrong, runs=each.runs) if each.runs else costs.NONE
        saved = costs.net(*each.saved) if each.saved else costs.NONE
        rows.append([name, scope(rule.project), [status, why], wrong, saved])
    header = [t("page.route"), t("route_scan.column_scope"), t("page.status"), t("page.wrong"), t("page.net_ever")]
    return table(header, rows, "lllrr")


def _runs(runs: Sequence[Entry]) -> Html:
    rows: list[list[Content]] = [
        [
            tag("time", clock.local_minute(run.time)),
            [shown(run.agent.removeprefix("sprag:")) or "?", tag("small", shown(run.description, 80))],
            model_name(run.model),
            labels.outcome(run.outcome),
            str(run.rule or costs.NONE),
            *_amounts([run]),
        ]
        for run in reversed(runs)
    ]
    return table(_header("when", "agent", "model", "outcome", "rule", "spent", "net"), rows, "llllrrr")


def _amounts(runs: Sequence[Entry]) -> list[str]:
    """Spent and net. Each says so if it covers only some of the runs."""
    nets = [run.net for run in runs if run.net]
    net = costs.net(*economics.total(nets)) if nets else costs.NONE
    return [
        costs.known_sum([run.spent_usd for run in runs]),
        t("page.net_of_some", net=net, known=len(nets), runs=len(runs)) if 0 < len(nets) < len(runs) else net,
    ]


def _header(*columns: str) -> list[str]:
    return [t(f"route_scan.column_{column}") for column in columns]

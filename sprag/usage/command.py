"""`sprag waste`: where avoidable money went, and what to do about it."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from sprag import __version__, clock, text
from sprag.messages import t
from sprag.pricing.totals import Usage
from sprag.store import queries
from sprag.store.queries import Window
from sprag.terminal import costs, history, periods, table
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json, positive_int
from sprag.usage import bill, spikes, waste
from sprag.usage.wording import describe, label, project_name, reason_text, remedy

DEFAULT_DAYS = 30
DEFAULT_EXAMPLES = 3
_INDENT = "   "
_WIDE = 90


def configure(parser: ArgumentParser) -> None:
    periods.add_window(parser, DEFAULT_DAYS)
    parser.add_argument(
        "--top", type=positive_int, default=DEFAULT_EXAMPLES, metavar="N", help=t("waste.top", top=DEFAULT_EXAMPLES)
    )
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    prices = history.load_prices()
    db = history.open_store(context)
    window = periods.window(args, context, db)
    usage = Usage(db, prices, window)
    found = waste.find(db, prices, window, context.now, examples=args.top, with_bill=True)
    projects = queries.session_projects(db)
    parts = bill.whole(found.parts, usage.total.priced_usd)
    if args.json:
        context.json({**_as_json(found, usage, window, projects), "parts": _parts_json(parts)})
    elif not usage.total.responses:
        context.say(periods.nothing_found(db, window, context.now, "waste"))
    else:
        lines = [t("waste.title", period=periods.describe(window, context.now)), _headline(found, usage)]
        for rank, item in enumerate(found.items, 1):
            lines += ["", *_item_lines(rank, item, projects, context.columns)]
        if found.spikes:
            lines += ["", *_spike_lines(found, args.top, context.columns)]
        if parts:
            lines += ["", *_bill_lines(parts, context.columns)]
        notes = text.wrap(t("waste.estimates"), context.columns) if found.items or parts else []
        context.say("\n".join([*lines, "", *notes, *costs.gaps(db, usage), costs.price_basis(prices)]))
    return 0


def _headline(found: waste.Waste, usage: Usage) -> str:
    spent = usage.total.priced_usd
    if not found.items:
        return t("waste.none", spent=costs.cost_cell(usage.total))
    if not found.usd:
        return t("waste.all_unpriced")
    share = _share(found.usd, spent)
    return t("waste.headline", usd=text.money(found.usd), spent=costs.cost_cell(usage.total), share=share)


def _item_lines(rank: int, item: waste.Item, projects: dict[str, str], columns: int) -> list[str]:
    parts = [f"{rank}. {_amount(item.usd)}  {label(item.cause)}"]
    if item.cause in spikes.CODES:
        parts[0] += f" ({item.cause})"
    else:
        parts.append(t("waste.cases", n=item.count))
    parts.append(t("report.sessions", n=item.sessions))
    if item.unpriced and item.usd is not None:
        parts.append(t("waste.partly_unpriced", n=item.unpriced))
    lines = text.wrap(" · ".join(parts), columns, hanging=_INDENT)
    shown = item.examples
    amounts = [_amount(finding.usd if finding.priced else None) for finding in shown]
    for finding, amount in zip(shown, amounts):
        place = _place(finding.session, projects.get(finding.session, ""), finding.time)
        lines += _case(f"{amount.rjust(max(map(len, amounts)))}  {place}", text.plain(describe(finding)), columns)
    advice = [_advice(reason, part) for reason, part in item.by_reason().items()]
    for sentence in advice or [remedy(item.cause)]:
        lines += text.wrap(f"→ {sentence}", columns, _INDENT, "  ")
    return lines


def _advice(reason: str, part: waste.Item) -> str:
    cases = t("waste.cases", n=part.count)
    return t("waste.by_reason", what=reason_text(reason), usd=_amount(part.usd), cases=cases) + f" {remedy(reason)}"


def _bill_lines(parts: bill.Parts, columns: int) -> list[str]:
    spent = sum(parts.values())
    rows = [
        [t(f"waste.part_{part}"), _amount(usd), _share(usd, spent), ", ".join(bill.LEVERS.get(part, ()))]
        for part, usd in parts.items()
    ]
    header = [t("waste.bill"), "", t("route_scan.column_share"), t("waste.lever")]
    return [table.render(header, rows, "lrrl", columns), *text.wrap(f"→ {t('waste.tune')}", columns, "", "  ")]


def _share(usd: float, spent: float) -> str:
    return "<1%" if usd < spent / 100 else text.percent(usd / spent)


def _spike_lines(found: waste.Waste, top: int, columns: int) -> list[str]:
    lines = [t("waste.spikes", n=len(found.spikes))]
    for session, codes, _ in found.spikes[:top]:
        sizes = {"tokens": text.count(session.total_input), "n": session.requests}
        summary = t("waste.spike", hit=text.percent(session.hit_rate), **sizes)
        lines += _case(_place(session.id, session.project, session.started), summary, columns)
        lines += text.wrap(", ".join(codes) or t("waste.no_code"), columns, _INDENT * 2)
    if len(found.spikes) > top:
        lines.append(_INDENT + t("waste.more", n=len(found.spikes) - top))
    for code in spikes.CODES:
        if code not in found.by_cause and any(code in spike.codes for spike in found.spikes[:top]):
            note = t("waste.uncharged", code=code, label=label(code))
            lines += text.wrap(f"→ {note} {remedy(code)}", columns, _INDENT, "  ")
    return lines


def _case(place: str, detail: str, columns: int) -> list[str]:
    lines = [f"{place}  {detail}"] if columns >= _WIDE else [place, _INDENT + detail]
    return [text.clip(_INDENT + line, columns) for line in lines]


def _place(session: str, key: str, time: float) -> str:
    return f"{clock.local_minute(time)[5:]} {text.plain(session[:8])} {project_name(key)}"


def _amount(usd: float | None) -> str:
    return t("report.unpriced") if usd is None else f"~{text.money(usd)}"


def _as_json(found: waste.Waste, usage: Usage, window: Window, projects: dict[str, str]) -> dict[str, object]:
    return {
        "version": __version__,
        "since": window.since or None,
        "until": periods.named_end(window),
        "cost_usd": round(usage.total.priced_usd, 9),
        "waste_usd": round(found.usd, 9),
        "estimated": True,
        "unpriced_models": usage.unpriced_models(),
        "items": [
            {
                "cause": item.cause,
                "label": label(item.cause),
                "amount_usd": None if item.usd is None else round(item.usd, 9),
                "estimated": True,
                "remedy": remedy(item.cause),
                "count": item.count,
                "unpriced_count": item.unpriced,
                "session_count": item.sessions,
                "reasons": {reason: part.count for reason, part in item.by_reason().items()},
                "examples": [
                    {"session": each.session, "project": projects.get(each.session), **each.as_json()}
                    for each in item.examples
                ],
            }
            for item in found.items
        ],
        "days": {day: {cause: round(usd, 9) for cause, usd in sums.items()} for day, sums in found.by_day.items()},
        "spikes": [
            {
                "session": session.id,
                "project": session.project,
                "started": session.started,
                "input_tokens": session.total_input,
                "responses": session.requests,
                "cache_hit_rate": round(session.hit_rate, 4),
                "codes": codes,
                "remedies": {code: remedy(code) for code in codes},
            }
            for session, codes, _ in found.spikes
        ],
    }


def _parts_json(parts: bill.Parts) -> list[dict[str, object]]:
    return [
        {
            "part": part,
            "label": t(f"waste.part_{part}"),
            "amount_usd": round(usd, 9),
            "levers": bill.LEVERS.get(part, []),
        }
        for part, usd in parts.items()
    ]

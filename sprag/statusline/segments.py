"""The segments. Each is a function of the view, does no I/O, and returns None when it has nothing to say."""

from __future__ import annotations

from sprag import clock, text
from sprag.statusline import payload
from sprag.statusline.payload import CAP_PERCENT
from sprag.statusline.wording import Piece, icon, local_time, money, month_name, percent, spent, terse, usage_color
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from sprag.statusline.view import View

CHIP_LIFETIME = 30 * clock.MINUTE
MISS_NAMED_FOR = 5 * clock.MINUTE
_CAPS = {"five_hour": "5H", "seven_day": "7D"}
_WARMING_UP = 5  # requests; the first one can only miss, which drags the session's rate down for a while
_CHECK_CHIPS = {"evidence": "no-evidence", "plan-verify": "PEV-skip"}
_TTL_COLORS = {"5m": (60, 30), "1h": (18 * clock.MINUTE, 6 * clock.MINUTE)}  # green above, yellow above
_MISS_CAUSES = {
    "ttl_expired_5m": "miss_idle_5m",
    "ttl_expired_1h": "miss_idle_1h",
    "likely_server_side": "miss_server",
    "model_changed": "miss_model",
    "tools_changed": "miss_tools",
    "defer_loading_changed": "miss_tools",
    "system_prompt_changed": "miss_system",
    "messages_rewritten": "miss_history",
    "effort_changed": "miss_effort",
    "thinking_mode_changed": "miss_thinking",
    "thinking_display_changed": "miss_thinking",
    "fast_mode_changed": "miss_fast",
    "auto_mode_changed": "miss_auto",
    "cache_scope_or_ttl_changed": "miss_ttl",
    "overage_changed": "miss_overage",
    "unknown": "miss_unknown",
}


def cap_warning(view: View) -> Piece | None:
    name = _alarming_cap(view)
    if not name:
        return None
    used = f"{icon(view, '🚨', '!')} {_CAPS[name]} {percent(view.limits[name]['used_percentage'])}"
    timed = f"{used} {_reset(view, name)}"
    return Piece("red", used, timed, f"{timed} → /sprag handoff", alert=True)


def forecast(view: View) -> Piece | None:
    if not view.forecasts:
        return None
    name = min(view.forecasts, key=view.forecasts.__getitem__)
    values = {"limit": _CAPS[name], "time": local_time(view, view.forecasts[name], with_day=True)}
    return Piece("yellow", view.say("forecast_short", **values), f"{icon(view, '📈')} {view.say('forecast', **values)}")


def spike(view: View) -> Piece | None:
    code = view.activity.part("spike").text("code")
    if not (code or view.missed_at):
        return None
    from sprag.statusline import spike_chips

    fresh = _within(view, view.activity.part("spike").time("time", view.now + clock.MINUTE), spike_chips.LIFETIME)
    if not fresh or code not in spike_chips.CODES or (code in spike_chips.MISS_CODES and view.host_saw_no_miss):
        code = ""
    # The host knows of a miss before any hook does, but not whether a prompt has followed it.
    indexed = (view.activity.time("time", view.now + clock.MINUTE) or 0) >= (view.missed_at or 0) - clock.MINUTE
    if not code and not indexed and _within(view, view.missed_at, spike_chips.LIFETIME):
        code = "cache-miss" if (view.tokens or 0) >= spike_chips.MISS_TOKENS else ""
    return Piece("red", f"{icon(view, '⚠', '!')} {view.say(f'spike_{code}')}", alert=True) if code else None


def harness(view: View) -> Piece | None:
    score, chips = view.harness.number("score", 0, 5), _harness_chips(view)
    if not view.harness_on or (score is None and not chips):
        return None
    head = terse(view, "🅷", "harness") + ("" if score is None else f" {score:.0f}/5")
    if not chips:
        return Piece("green" if score == 5 else "yellow", head)
    head, more = f"{head} {icon(view, '⚠', '!')}", f"+{len(chips) - 1}" if chips[1:] else ""
    return Piece("red", f"{head} {chips[0]} {more}", f"{head} {', '.join(chips)}")


def hit_rate(view: View) -> Piece | None:
    if view.hit_rate is None:
        return None
    color = "green" if view.hit_rate >= 0.85 else "yellow" if view.hit_rate >= 0.7 else "red"
    if color != "green" and view.requests is not None and view.requests < _WARMING_UP:
        color = "grey"
    rate = f"{min(view.hit_rate, 0.99) if view.hit_rate < 1 else 1:.0%}"
    return Piece(color, f"{terse(view, '🧠', 'hit_short')} {rate}", f"{icon(view, '🧠')} {view.say('hit', rate=rate)}")


def cache_expiry(view: View) -> Piece | None:
    left = view.cache_left
    if left is None:
        return None
    short, head = terse(view, "⏳", "ttl_short"), icon(view, "⏳")
    ttl = f"({view.ttl} TTL)" if view.options.verbose else ""
    if left <= 0:
        return Piece("red", f"{short} {view.say('expired_short')}", f"{head} {view.say('expired')} {ttl}")
    green, yellow = _TTL_COLORS[view.ttl]
    color = "green" if left > green else "yellow" if left > yellow else "red"
    if not view.options.timer:
        moment = local_time(view, view.now + left)
        return Piece(color, f"{short} {moment}", f"{head} {view.say('expires_at', time=moment)} {ttl}")
    # Rounded down but for the first moments: a countdown must not promise time that is not there.
    span = view.say("minutes", count=int((left + 5) // 60)) if left >= 60 else view.say("seconds", count=int(left) or 1)
    return Piece(color, f"{short} {span}", f"{head} {view.say('expires', left=span)} {ttl}")


def next_prompt(view: View) -> Piece | None:
    tokens, rates = view.recache_tokens, view.rates
    if not view.cache_fading or not tokens:
        return None
    head, key = icon(view, "💸"), "next_if_cold" if view.cache_left else "next_cold"
    if rates is None:
        amount = view.say("tokens", count=text.count(tokens))
        return Piece(
            "yellow", f"{head} {view.say(f'{key}_short', price=amount)}", f"{head} {view.say(key, price=amount)}"
        )
    price = spent(view, "~" + money(tokens * rates.cache_write(view.ttl)))
    full = f"{head} {view.say(key, price=price)}"
    warm = view.say("next_warm", price=money(tokens * rates.cache_read))
    return Piece("yellow", f"{head} {view.say(f'{key}_short', price=price)}", full, f"{full} {warm}")


def last_miss(view: View) -> Piece | None:
    recent = _within(view, view.missed_at, MISS_NAMED_FOR)
    if not view.miss_causes or not (recent or view.cache_fading):
        return None
    causes = list(dict.fromkeys(_cause(view, cause) for cause in view.miss_causes[:3]))
    short, full = view.say("miss_short", cause=causes[0]), view.say("miss", cause=", ".join(causes))
    return Piece("yellow" if recent else "grey", short, full)


def five_hour(view: View) -> Piece | None:
    return _cap(view, "five_hour", "✦")


def seven_day(view: View) -> Piece | None:
    return _cap(view, "seven_day", "📅")


def context_size(view: View) -> Piece:
    label, used = view.say("context"), view.context_percent
    if used is None:
        return Piece("grey", f"{label} —")
    if not view.tokens:
        return Piece(usage_color(used), f"{label} {used:.0f}%")
    size = f"{label} {text.count(view.tokens)}"
    share = view.say("context_share", used=f"{used:.0f}%", window=text.count(view.window))
    forms = [f"{size} {used:.0f}%", f"{size} {share}"]
    return Piece("green", size, *forms) if usage_color(used) == "green" else Piece(usage_color(used), *forms)


def saved(view: View) -> Piece | None:
    hours = view.totals.number("hours", 1) or 0
    current = _within(view, view.totals.time("time", view.now + clock.DAY), hours * clock.HOUR)
    caching, routing = view.totals.usd("caching_usd") if current else None, view.routing_usd
    estimates = [usd for usd in (routing, view.tuning_usd) if usd is not None]
    if caching is None and not estimates:
        return None
    head, color = icon(view, "💰"), "cyan" if (caching or 0) + sum(estimates) >= 0 else "yellow"
    if not view.options.verbose:
        parts = [("caching", money(caching))] if caching is not None else []
        parts += [("sprag", "~" + money(sum(estimates)))] if estimates else []
        short = view.say(f"saved_{parts[-1][0]}_short", usd=parts[-1][1])
        full = ", ".join(view.say(f"saved_{who}", usd=usd) for who, usd in parts)
        return Piece(color, f"{terse(view, '💰', 'saved_short')} {spent(view, short)}", f"{head} {spent(view, full)}")
    amounts = {
        "caching": "—" if caching is None else money(caching),
        "routing": "—" if routing is None else "~" + money(routing),
        "tuning": "" if view.tuning_usd is None else view.say("saved_by_tune", usd="~" + money(view.tuning_usd)),
    }
    period = (
        view.say("days", count=int(hours // 24))
        if hours > 24 and hours % 24 == 0
        else view.say("hours", count=int(hours))
    )
    short = f"{terse(view, '💰', 'saved_short')} {spent(view, view.say('saved_apart_short', **amounts))}"
    return Piece(color, short, f"{head} {spent(view, view.say('saved_apart', period=period, **amounts))}")


def month(view: View) -> Piece | None:
    usd = _month_usd(view)
    if usd is None:
        return None
    unpriced = view.totals.raw.get("unpriced")
    amount = spent(view, money(usd) + ("+" if unpriced else "")) if usd or not unpriced else view.say("unpriced")
    return Piece("grey", f"{icon(view, '💵')} {month_name(view, view.now)} {amount}")


def budget(view: View) -> Piece | None:
    head, limit = terse(view, "🔑", "budget"), view.limits.get("spend_limit")
    if limit and not payload.has_reset(limit, view.now):
        used, reset = limit["used_percentage"], _reset(view, "spend_limit")
        amounts = f"{money(limit['used_usd'])}/{money(limit['limit_usd'])}" if "limit_usd" in limit else ""
    elif view.budget_usd and (usd := _month_usd(view)) is not None:
        more = "+" if view.totals.raw.get("unpriced") else ""
        if more and not usd:
            return None
        used, reset = 100 * usd / view.budget_usd, ""
        amounts = spent(view, f"{money(usd)}{more}/{money(view.budget_usd)}")
    else:
        return None
    alert = used >= CAP_PERCENT
    short = f"{icon(view, '🚨', '!') if alert else ''} {head} {percent(used)}"
    return Piece(usage_color(used), short, f"{short} {amounts}", f"{short} {amounts} {reset}", alert=alert)


class Segment(NamedTuple):
    word: Callable[[View], Piece | None]
    rank: int  # the lowest keeps its place longest in a narrow terminal


# In the order shown.
SEGMENTS = {
    "cap-warn": Segment(cap_warning, rank=1),
    "spike": Segment(spike, rank=2),
    "harness": Segment(harness, rank=6),
    "hit": Segment(hit_rate, rank=10),
    "ttl": Segment(cache_expiry, rank=3),
    "next": Segment(next_prompt, rank=4),
    "miss": Segment(last_miss, rank=9),
    "five_hour": Segment(five_hour, rank=7),
    "seven_day": Segment(seven_day, rank=11),
    "forecast": Segment(forecast, rank=6),
    "ctx": Segment(context_size, rank=5),
    "saved": Segment(saved, rank=13),
    "month": Segment(month, rank=12),
    "budget": Segment(budget, rank=8),
}


def _within(view: View, moment: float | None, seconds: float) -> bool:
    return moment is not None and view.now - moment < seconds


def _alarming_cap(view: View) -> str:
    """Of two, the one that resets first; the other keeps its own segment."""
    high = [
        (limit["resets_at"] or float("inf"), name)
        for name, limit in view.limits.items()
        if name in _CAPS and limit["used_percentage"] >= CAP_PERCENT and not payload.has_reset(limit, view.now)
    ]
    return min(high)[1] if high else ""


def _cap(view: View, name: str, symbol: str) -> Piece | None:
    limit, chosen = view.limits.get(name), view.options.segments
    if not limit or (name == _alarming_cap(view) and (not chosen or "cap-warn" in chosen)):
        return None
    used, label = limit["used_percentage"], _CAPS[name]
    if payload.has_reset(limit, view.now):
        return Piece("grey", f"{label} {view.say('was_reset', used=percent(used))}")
    alert = used >= CAP_PERCENT
    head = f"{icon(view, '🚨', '!') if alert else icon(view, symbol)} {label}"
    timed = f"{percent(used)} {_reset(view, name)}"
    short = f"{head if alert else label} {percent(used)}"
    gauge = icon(view, text.bar(used / 100))
    return Piece(usage_color(used), short, f"{head} {timed}", f"{head} {gauge} {timed}", alert=alert)


def _reset(view: View, name: str) -> str:
    moment = view.limits[name]["resets_at"]
    if moment is None:
        return ""
    when = local_time(view, moment)
    return f"🔄 {when}" if view.options.icons else view.say("resets", time=when)


def _harness_chips(view: View) -> list[str]:
    latest = view.now + clock.MINUTE
    chips = []
    if _within(view, view.ratchet.time("time", latest), CHIP_LIFETIME):
        chips.append(f"ratchet? {view.ratchet.text('id')}")
    if _within(view, view.harness.time("time", latest), CHIP_LIFETIME):
        chips += [chip for check, chip in _CHECK_CHIPS.items() if check in view.harness.items("failed")]
    if view.window_too_large:
        chips.append("compact-window?")
    chips += [f"rule-health {rule.number('number') or ''}" for rule in view.suspended_rules[:1]]
    chips += [f"route? {candidate.text('id')}" for candidate in view.route_candidates[:1]]
    return [text.clip(text.plain(chip), 24) for chip in chips]


def _cause(view: View, cause: str) -> str:
    return (
        view.say(_MISS_CAUSES[cause]) if cause in _MISS_CAUSES else text.clip(text.plain(cause.replace("_", " ")), 30)
    )


def _month_usd(view: View) -> float | None:
    return view.totals.usd("month_usd") if view.totals.text("month") == clock.local_day(view.now)[:7] else None

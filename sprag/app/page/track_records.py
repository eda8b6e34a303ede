"""The section on ratchet rules: how often each mistake was made before its rule, and since."""

from sprag import clock, rates, text
from sprag.app.page.charts import at
from sprag.app.page.figures import Figures, model_name
from sprag.app.page.markup import Html, empty, folded, note, prose, section, shown, tag
from sprag.host import project
from sprag.messages import t
from sprag.ratchet.commands.records import verdict_text
from sprag.ratchet.rules import levels
from sprag.ratchet.tracking import verdict
from sprag.ratchet.tracking.record import Chance, Record

OPEN_RULES = 8
CHANCES_DRAWN = 30
_RULE_CELLS = 1000
# In the order shown. The sign says what the colour says.
_BADGES = {
    verdict.RELAPSED: ("bad", "✕"),
    verdict.IMPROVED: ("good", "✓"),
    verdict.HOLDING: ("good", "="),
    verdict.TOO_EARLY: ("plain", "…"),
    verdict.NO_CHANCE: ("plain", "○"),
}


def rules(figures: Figures) -> Html:
    if not figures.rules:
        return section("rules", t("page.rules"), "", empty(t("page.no_rules")))
    ranked = sorted(figures.rules, key=lambda each: (not each[1].tracked, list(_BADGES).index(each[1].verdict)))
    entries = [_entry(key, found) for key, found in ranked]
    rest = entries[OPEN_RULES:]
    return section(
        "rules",
        t("page.rules"),
        t("page.rules_lead"),
        tag("ul.rules", entries[:OPEN_RULES]),
        folded(t("page.more_rules", n=len(rest)), tag("ul.rules", rest)) if rest else None,
        note(t("page.rules_key", count=CHANCES_DRAWN)) if any(found.tracked for _, found in ranked) else None,
    )


def badge(style: str, sign: str, words: str) -> Html:
    return tag(f"span.badge.{style}", tag("span", sign, aria_hidden="true"), words)


def scope(project_key: str) -> str:
    return shown(project.name(project_key)) if project_key else t("route_scan.everywhere")


def _entry(project_key: str, found: Record) -> Html:
    rule = found.rule
    style, sign = _BADGES[found.verdict] if found.tracked else ("plain", "–")
    facts = [t("route_scan.rule_number", number=rule.number), scope(project_key), rule.level, shown(rule.date)]
    if found.blocked:
        facts.append(t("ratchet.brief_blocked", n=len(found.blocked)))
    words = tag(
        "div",
        tag("p.facts", badge(style, sign, verdict_text(found)), tag("small", " · ".join(filter(None, facts)))),
        tag("p", prose(shown(rule.text, _RULE_CELLS))),
        note(*remarks) if (remarks := _remarks(project_key, found)) else None,
    )
    if not found.before and not found.since:
        return tag("li", words)
    before = _side(t("page.before"), found.before, *found.baseline)
    since = _side(t("page.since"), found.since, found.failures, len(found.since))
    return tag("li", words, tag("div.record", before, since))


def _remarks(project_key: str, found: Record) -> list[str]:
    remarks = []
    if relapses := [chance.time for chance in found.since if chance.failed]:
        remarks.append(t("page.last_relapse", day=clock.local_day(relapses[-1])))
    earlier, latest = map(model_name, found.models)
    if all(found.models) and earlier != latest:
        remarks.append(t("ratchet.show_models", before=earlier, after=latest))
    if found.verdict == verdict.RELAPSED and (level := levels.next_level(found.rule)):
        # In another project, the same number is another rule.
        key = "page.firmer_project" if project_key else "page.firmer_global"
        remarks.append(t(key, number=found.rule.number, level=level, project=scope(project_key)))
    return remarks


def _side(name: str, history: list[Chance], failed: int, chances: int, left_out: int = 0) -> Html:
    """`failed` and `chances` are without the `left_out` failures that prompted the rule, which are drawn hollow."""
    failures = [place for place, chance in enumerate(history) if chance.failed]
    uncounted = failures[len(failures) - left_out :]
    marks = [
        tag(
            "rect.uncounted" if place in uncounted else "rect.failed" if chance.failed else "rect.clean",
            x=at(100 * slot / CHANCES_DRAWN),
            y=1 if chance.failed else 17,
            width=at(64 / CHANCES_DRAWN),
            height=22 if chance.failed else 6,
            rx=1,
        )
        for slot, (place, chance) in enumerate(list(enumerate(history))[-CHANCES_DRAWN:])
    ]
    low, high = map(text.percent, rates.interval(failed, chances))
    count = t("page.failed", failed=failed, n=chances) if chances else t("ratchet.rate_none")
    return tag(
        "div",
        tag("p", tag("small", name), tag("b", count)),
        tag("svg.chances", tag("line.grid", x1=0, x2="100%", y1=25.5, y2=25.5), marks, aria_hidden="true"),
        tag("small", t("page.interval", low=low, high=high)) if chances else None,
    )

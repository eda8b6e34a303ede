"""What the page says, against what the other commands say."""

import re

import pytest

from sprag import text
from sprag.terminal import costs
from tests.app.page import histories
from tests.app.page.histories import MARKUP, SECRETS
from tests.app.page.reading import parse, read, write
from tests.routing.histories import delegated
from tests.support import shared
from tests.support.sandbox import NOW
from tests.support.transcripts import Session


def drawn_dollars(page, section):
    """The bars' heights, read off the chart's own axis."""
    top = float(page.texts(f"#{section} .y")[-1].lstrip("$"))
    return sum(float(bar.attributes["height"][:-1]) for bar in page.all(f"#{section} .bar")) * top / 100


def real_history(box):
    box.load_history(shared("data", "history"))


@pytest.mark.parametrize("history", [histories.a_year, real_history])
def test_headlines_and_bars_agree_with_the_commands(box, history):
    history(box)
    page, report, waste = read(box, "--all"), box.json("report", "--all"), box.json("waste", "--all")
    assert page.texts("nav strong")[:3] == [
        "≥ " * bool(report["unpriced_models"]) + text.money(report["cost_usd"]),
        text.percent(report["cache_hit_rate"]),
        "~" + text.money(waste["waste_usd"]),
    ]
    assert drawn_dollars(page, "cost") == pytest.approx(report["cost_usd"], rel=0.002)
    assert drawn_dollars(page, "waste") == pytest.approx(waste["waste_usd"], rel=0.002)
    assert page.texts("#waste .shares span") == [item["label"] for item in waste["items"]]


def test_fifteen_models_get_five_colours_and_a_row_each(box):
    histories.a_year(box)
    page = read(box, "--all")
    assert page.texts("#cost h2") == ["Weekly cost by model"]
    assert page.texts("#cost .shares span")[5:] == ["8 other models", "2 models with no price"]
    assert len(page.all("#cost tbody")[0].all("tr")) == 15
    assert page.all("#cost .flag") and "no known price" in page.texts(".notice")[0]
    assert '"glm-9" = {' in page.texts("footer pre")[0]


def test_one_day_is_drawn_by_the_hour_within_the_window(box):
    histories.one_day(box)
    page = read(box, "--hours", "6", env={"TZ": "Asia/Kolkata"})
    assert page.texts("#cost .tip b") == ["2026-12-25 11:00", "2026-12-25 14:00", "2026-12-25 15:00"]
    assert drawn_dollars(page, "cost") == pytest.approx(box.json("report", "--hours", "6")["cost_usd"], rel=0.002)


def test_spellings_of_one_model_are_one_series(box):
    histories.work(box, 0, "claude-sonnet-4-5")
    histories.work(box, 1, "claude-sonnet-4-5-20250929")
    assert read(box).texts("#cost .shares li") == [f"Sonnet 4.5 {text.money(box.json('report')['cost_usd'])}"]


def test_an_unknown_price_is_never_a_dollar_figure(box):
    histories.work(box, 0, "glm-9")
    histories.work(box, 1, "glm-9")
    page = read(box)
    assert "$" not in page.texts("main")[0]
    assert page.texts("nav strong")[0] == "unpriced"
    assert page.all("#cache .plot")


def test_responses_without_tokens_have_no_rate(box):
    Session(box).prompt("hi").say(usage={"input_tokens": 0, "output_tokens": 9}).save()
    assert "no rate" in read(box).texts("#cache .empty")[0]


def test_a_day_when_the_cache_did_badly_is_marked(box):
    for days_ago in range(1, 5):
        histories.attempts(box, "make", days_ago, "." * 6)
    session = Session(box)
    for _ in range(6):
        session.prompt("again").lose_cache().say()
    session.save()
    assert read(box).texts("#cache .flag") == ["▼"]


def test_no_history_and_an_empty_window_say_why_and_show_no_figures(box):
    page = read(box)
    assert "No Claude Code history" in page.texts("#nothing")[0]
    assert (page.all("nav"), page.all(".plot"), len(page.all(".empty"))) == ([], [], 3)
    histories.work(box, 100)
    assert "sprag report --html --all" in read(box).texts("#nothing code")


def test_each_rule_has_the_record_that_ratchet_list_gives(box):
    histories.every_verdict(box)
    entries = read(box).all(".rules li")
    verdicts = ["✕ relapsed", "✓ improved", "… too early", "○ no chance yet", "– not tracked (no trigger)"]
    assert [entry.texts(".badge")[0] for entry in entries] == verdicts
    listed = box.json("ratchet", "list")["rules"]
    for entry, rule in zip(entries, (listed[1], listed[0])):
        before = f"{rule['failures_before']} of {rule['chances_before']} failed"
        assert entry.texts("b") == [before, f"{rule['failures']} of {rule['chances']} failed"]
        assert len(entry.all(".failed")) == rule["failures_before"] + rule["failures"]
        assert len(entry.all(".uncounted")) == rule["failures_left_out"]
    assert "run in shop: sprag ratchet level 2 remind --project" in entries[0].text


def test_rules_follow_the_projects_of_the_report(box):
    billing = box.home / "billing"
    histories.work(box, 1, cwd=billing)
    histories.write_rules(billing / ".claude", histories.rule("In billing"))
    histories.write_rules(box.project / ".claude", histories.rule("In shop"))
    histories.write_rules(box.config, *(histories.rule(f"Everywhere {number}") for number in range(20)))
    everywhere, one = read(box), read(box, "--project", "billing")
    assert (len(everywhere.all(".rules li")), everywhere.texts("#rules summary")) == (22, ["14 more rules"])
    assert re.findall(r"In \w+", one.texts("#rules")[0]) == ["In billing"]


@pytest.mark.parametrize(
    ("history", "sign", "status"),
    [(histories.with_a_delegation_rule, 1, "✓ active"), (histories.losing, -1, "✕ suspended")],
)
def test_the_ledger_shows_a_gain_or_a_loss_as_a_range(box, history, sign, status):
    history(box)
    page, savings = read(box), box.json("route-scan", "savings")
    low, high = savings["saved_usd"], savings["saved_high_usd"]
    assert low * sign > 0
    assert page.texts("nav strong")[3] == ("~" if sign > 0 else "~ −") + text.money(abs(low))
    assert page.texts("#ledger .tip")[-1].endswith(costs.net(low, high))
    assert page.texts("#ledger .badge") == [status]
    assert len(page.all("#ledger details time")) == 5


def test_runs_that_no_rule_caused_earn_nothing(box):
    delegated(box, start=NOW - 600)
    page = read(box)
    assert page.texts("nav strong")[3] == "—"
    assert "no saving is claimed" in page.texts("#ledger .empty")[0]


def test_untrusted_text_is_text_and_holds_no_secret(box):
    histories.untrusted(box)
    source = write(box).read_text(encoding="utf-8")
    page = parse(source)
    assert [secret for secret in SECRETS if secret[:11] in source] == []
    assert "\x1b" not in source and "\u202e" not in source
    for section in ("cost", "rules", "ledger", "notes"):
        assert MARKUP[:60] in page.texts(f"#{section}")[0] and "***" in page.texts(f"#{section}")[0]
    assert {"script", "img", "i"}.isdisjoint(element.name for element in page)
    assert [key for element in page for key in element.attributes if key.startswith(("on", "src", "style"))] == []
    assert all(link.attributes["href"].startswith("#") for link in page.all("a"))


def test_titles_and_branches_are_text(box):
    session = Session(box)
    session.branch = "<img/src=x>"
    session.prompt("hi").say().record("ai-title", aiTitle=f"<script>alert(1)</script>\x1b[2J {SECRETS[0]}").save()
    source = write(box).read_text(encoding="utf-8")
    title, branch = parse(source).texts("#work .shares span")
    assert (title.startswith(f"{session.id[:8]} <script>alert(1)</script> "), branch) == (True, session.branch)
    assert [each for each in ("<script", "<img", "\x1b", SECRETS[0]) if each in source] == []


def test_korean_under_a_legacy_locale_leaves_no_english_heading(box):
    histories.everything(box)
    page = read(box, "--all", env={"SPRAG_LANGUAGE": "ko", "LANG": "C", "PYTHONUTF8": "0"})
    assert page.all("html")[0].attributes["lang"] == "ko"
    words = [each for selector in ("h1", "h2", "h3", ".lead", "summary", "thead th") for each in page.texts(selector)]
    assert [each for each in words if not re.search("[가-힣]", each)] == []

import json

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from sprag import text
from sprag.harness import state as harness
from sprag.host import project
from sprag.ratchet import state as ratchet
from sprag.routing import state as routing
from sprag.statusline import layout, spike_chips, state, wording
from sprag.statusline.segments import SEGMENTS
from tests.statusline.support import SESSION, draw, limits, payload, pieces, remember_everything, segment
from tests.support.sandbox import NOW

MISSED = {"misses": 1, "last_miss_at": NOW - 30, "last_miss_cause": {"causes": ["model_changed", "tools_changed"]}}
SPEND = {"used_percentage": 34, "used_usd": 34, "limit_usd": 100, "resets_at": NOW + 7 * 86400}


def troubled(box):
    return payload(box, cache={**MISSED, "expires_at": NOW + 45}, rate_limits={**limits(94), "spend_limit": SPEND})


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("icons", [True, False], ids=["icon", "text"])
def test_every_segment_in_every_form(box, snapshot, monkeypatch, language, icons):
    monkeypatch.setenv("SPRAG_LANGUAGE", language)
    remember_everything()
    seen = {name: {} for name in SEGMENTS}

    def look(given, **options):
        for name, piece in pieces(given, icons=icons, **options).items():
            seen[name][f"  {piece.color:7}{' | '.join(piece.forms)}"] = None

    look(payload(box))
    look(payload(box, rate_limits=limits()), verbose=True, timer=False)
    look(troubled(box))
    look(payload(box, 370_000, cache={"warm": False, "ttl": "1h", "hit_ratio": 0.5}, rate_limits=limits(95, 92)))
    look(payload(box, cache={"warm": False}, model={"id": "in-house"}, context_window=None))
    look(payload(box, rate_limits={"five_hour": {"used_percentage": 94, "resets_at": NOW - 1}}))
    for code in spike_chips.CODES:
        state.ACTIVITY.of(SESSION).write({"time": NOW, "spike": {"code": code, "time": NOW}})
        look(troubled(box))
    harness.CHIP.of(SESSION).write({"score": 3, "failed": ["plan-verify", "evidence"], "time": NOW})
    ratchet.CHIP.of(project.key(str(box.project))).write({"id": "F1", "time": NOW})
    routing.CHIP.write({"candidates": [{"id": "R1", "project": None}], "suspended": [{"number": 2}]})
    (box.config / "settings.json").write_text('{"autoCompactWindow": 900000}', encoding="utf-8")
    look(payload(box, window=900_000))

    assert all(seen.values())
    listing = "".join(f"{name}\n" + "".join(f"{form}\n" for form in forms) for name, forms in seen.items())
    snapshot.assert_match(listing, "segments.txt")


def test_the_line_at_each_width(box, snapshot):
    remember_everything()
    lines = [
        f"{columns:3} {draw(box, given, *flags, COLUMNS=columns, SPRAG_LANGUAGE=language)}\n"
        for given in (payload(box, rate_limits=limits()), troubled(box))
        for language, flags in (("en", ()), ("ko", ()), ("en", ("--text",)))
        for columns in (60, 80, 160)
    ]
    snapshot.assert_match("".join(lines), "widths.txt")


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_line_never_overflows_and_the_alarm_leads(box, monkeypatch, language):
    monkeypatch.setenv("SPRAG_LANGUAGE", language)
    remember_everything()
    found = pieces(troubled(box))
    for cells in range(1, 300):
        line = layout.join(found, layout.fit(found, cells), color=False)
        assert text.width(line) <= cells
        assert cells < 9 or line.startswith("🚨 5H 94%")
    assert layout.fit(found, 400) == layout.fit(found, None)


def test_segments_filter_and_order_but_an_alert_leads(box):
    calm, alarmed = payload(box, rate_limits=limits()), payload(box, rate_limits=limits(94))
    assert draw(box, calm, "--segments", "ctx,hit") == "ctx 118k (30% of 400k) · 🧠 Cache hit 91%"
    assert draw(box, alarmed, "--segments=hit,five_hour", "--text") == "! 5H 94% resets 14:33 · Cache hit 91%"
    assert draw(box, calm, "--segments", "budget") == ""


def test_a_mistyped_option_is_named_and_the_line_still_drawn(box):
    done = box.run("--statusline", "--icon", "--colour", "--segments=hit,cxt", stdin=json.dumps(payload(box)))
    assert "Cache hit 91%" in done.stdout
    assert "'--colour'" in done.stderr and "'cxt'" in done.stderr
    box.run("statusline", "explian", code=2)


def test_colour(box):
    given = payload(box)
    assert draw(box, given, "--segments=hit", NO_COLOR="") == "\x1b[32m🧠 Cache hit 91%\x1b[0m"
    assert "38;2;52;211;153m" in draw(box, given, NO_COLOR="", COLORTERM="truecolor")
    assert "\x1b" not in draw(box, given, COLORTERM="truecolor") + draw(box, given, "--no-color", NO_COLOR="")


@pytest.mark.parametrize(
    ("ttl", "left", "color", "shown", "priced"),
    [
        ("5m", 299, "green", "5m", False),
        ("5m", 61, "green", "1m", False),
        ("5m", 59, "yellow", "59s", True),
        ("5m", 30, "red", "30s", True),
        ("5m", 0, "red", "expired", True),
        ("1h", 3000, "green", "50m", False),
        ("1h", 1000, "yellow", "16m", False),
        ("1h", 360, "red", "6m", True),
    ],
)
def test_the_countdown(box, ttl, left, color, shown, priced):
    found = pieces(payload(box, cache={"ttl": ttl, "expires_at": NOW + left}))
    assert (found["ttl"].color, found["ttl"].forms[-1].split()[-1], "next" in found) == (color, shown, priced)


@pytest.mark.parametrize(
    ("model", "ttl", "fast", "price"),
    [
        ("claude-opus-5-6", "5m", False, "~$1.00 (warm $0.04)"),
        ("claude-opus-5-6[1m]", "1h", False, "~$1.60 (warm $0.04)"),
        ("claude-opus-5-6", "1h", True, "~$3.20 (warm $0.08)"),
        ("claude-haiku-5-5", "1h", False, "~$0.20 (warm $0.01)"),
        ("claude-opus-9", "5m", False, "200k tokens"),
    ],
)
def test_the_price_of_a_cold_prompt(box, model, ttl, fast, price):
    given = payload(box, 200_000, cache={"warm": False, "ttl": ttl}, model={"id": model}, fast_mode=fast)
    assert segment("next", given) == f"💸 Next prompt {price}"


def test_no_countdown_where_nothing_is_cached(box):
    assert not {"ttl", "next"} & set(pieces(payload(box, cache={"caching_observed": False, "warm": False})))


def test_an_old_miss_is_named_again_when_the_cache_is_cold(box):
    old = {**MISSED, "last_miss_at": NOW - 900}
    assert segment("miss", payload(box, cache=old)) is None
    assert segment("miss", payload(box, cache={**old, "warm": False})) == "Last miss: model changed, tools changed"
    novel = {**MISSED, "last_miss_cause": {"causes": ["moon_\x1b[2Jphase\nchanged"]}}
    assert segment("miss", payload(box, cache=novel)) == "Last miss: moon phase changed"


def test_the_alarm_starts_at_ninety_and_the_first_reset_leads(box):
    assert segment("cap-warn", payload(box, rate_limits=limits(89.9))) is None
    assert " 89% " in segment("five_hour", payload(box, rate_limits=limits(89.9)))
    both = limits(90, 99)
    assert list(pieces(payload(box, rate_limits=both)))[:2] == ["cap-warn", "seven_day"]
    both["seven_day"]["resets_at"] = NOW + 60
    assert segment("cap-warn", payload(box, rate_limits=both)).startswith("🚨 7D 99%")


def test_reset_times_are_local(box):
    line = draw(box, payload(box, rate_limits=limits()), TZ="Asia/Seoul")
    assert "62% 🔄 23:33" in line and "41% 🔄 Mon 21:00" in line


def test_the_gateways_budget_beats_the_configured_one(box):
    remember_everything()
    box.configure("[statusline]\nmonthly_budget_usd = 45\n")
    assert segment("budget", payload(box)) == "🚨 🔑 93% $42.0/$45.0"
    assert segment("budget", payload(box, rate_limits={"spend_limit": SPEND})) == "🔑 34% $34.0/$100 🔄 Jan 1"


def test_chips_lapse_and_stay_in_their_project(box):
    remember_everything()
    ratchet.CHIP.of(project.key(str(box.project))).write({"id": "F3", "time": NOW})
    harness.CHIP.of(SESSION).write({"score": 4, "failed": ["evidence"], "time": NOW})
    routes = [{"id": "R1", "project": "/elsewhere"}, {"id": "R2", "project": str(box.project)}]
    routing.CHIP.write({"candidates": routes, "suspended": [{"number": 1, "project": "/elsewhere"}]})
    assert segment("harness", payload(box)) == "🅷 4/5 ⚠ ratchet? F3, no-evidence, route? R2"
    assert segment("harness", payload(box), now=NOW + 1800) == "🅷 4/5 ⚠ route? R2"
    assert segment("harness", {"session_id": "other", "cwd": str(box.home)}) is None
    box.configure("[harness]\nenabled = false\n")
    assert segment("harness", payload(box)) is None


def test_a_loss_shows_as_one(box):
    remember_everything()
    routing.CHIP.write({"saved_low_usd": -13.5})
    assert segment("saved", payload(box)) == "💰 Caching saved $12.0, Sprag saved ~-$13.5"


@pytest.mark.parametrize(
    ("usd", "shown"),
    [(0, "$0.00"), (0.001, "<$0.01"), (1.234, "$1.23"), (9.999, "$10.0"), (99.96, "$100"), (999.6, "$1.0K")],
)
def test_money(usd, shown):
    assert wording.money(usd) == shown


@for_all(st.floats(0, 0.9999))
def test_a_hit_rate_reads_full_only_when_it_is(box, rate):
    assert "100%" not in segment("hit", payload(box, cache={"hit_ratio": rate}))


@pytest.mark.parametrize("language", ["en", "ko"])
def test_explain(box, snapshot, language):
    env = {"SPRAG_LANGUAGE": language, "COLUMNS": 80}
    explanation = box.run("statusline", "explain", env=env).stdout
    assert max(map(text.width, explanation.split("\n"))) <= 80
    assert [entry["name"] for entry in box.json("statusline", "explain", env=env)["segments"]] == list(SEGMENTS)
    snapshot.assert_match(explanation, "explain.txt")

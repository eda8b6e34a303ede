import random

import pytest

from sprag.pricing import prices
from sprag.pricing.totals import Usage
from sprag.statusline import queries, state, totals
from sprag.store import database, forgetting, index
from sprag.store.queries import Window
from tests.statusline.support import draw, of_session, payload, segment
from tests.support import FIXTURES
from tests.support.history import busy_session
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

DECEMBER = 1796083200


def test_adding_rows_agrees_with_the_report_and_reads_only_the_new_ones(box, monkeypatch):
    monkeypatch.setattr(totals, "UNSETTLED_ROWS", 5)
    spans, real = [], queries.usage_of_rows
    monkeypatch.setattr(queries, "usage_of_rows", lambda *given: spans.append(given[1]) or real(*given))
    rng, db = random.Random(5), database.connect()
    Session(box, start=DECEMBER - 3600).prompt("last month").say().save()
    for number in range(8):
        busy_session(box, rng, f"session {number}").save()
        index.update(db)
        if number == 5:
            forgetting.forget(db, None, NOW - 3580)
        totals.renew(db, NOW)
        expected = Usage(db, prices.load(), Window(DECEMBER)).total.cost_usd
        assert state.TOTALS.read()["month_usd"] == pytest.approx(expected)
    assert spans.count(0) == 2  # the first time, and after forgetting


def test_hooks_keep_the_month_and_the_saving_current(box):
    usage = {"input_tokens": 0, "output_tokens": 0, "cache_read_input_tokens": 1_000_000}
    Session(box, start=NOW - 3 * 86400).prompt("earlier").say(usage=usage).save()
    box.run("scan")
    assert draw(box, {}, "--segments=saved,month") == "💵 Dec $0.20"
    session = Session(box).prompt("now").say(usage={**usage, "cache_creation_input_tokens": 1_000_000}).save()
    box.hook("stop", "Stop", **of_session(session))
    # Reading saved 4 - 0.20, and writing cost 5 - 4 more.
    assert draw(box, {}, "--segments=saved,month") == "💰 Caching saved $2.80 · 💵 Dec $5.40"
    box.run("mode", "7d", "verbose")
    assert segment("saved", {}) == "💰 Saved by caching $6.60 (7d), by routing —"
    box.configure("[prices]\ndiscount = 0.5\n")
    box.hook("index_tail", "PostToolBatch", **of_session(session))
    assert segment("month", {}) == "💵 Dec $2.70"
    assert segment("month", {}, now=NOW + 10 * 86400) is None
    assert segment("saved", {}, now=NOW + 2 * 86400) is None


@pytest.mark.parametrize(("zone", "usd"), [("UTC", 0), ("Asia/Seoul", 0.015)])
def test_the_month_is_local(box, zone, usd):
    box.load_history(FIXTURES / "cases" / "local-day-boundary")
    box.run("scan", env={"TZ": zone})
    assert state.TOTALS.read()["month_usd"] == pytest.approx(usd)


def test_unknown_is_never_zero(box):
    assert segment("month", payload(box)) is None
    Session(box, "new", model="claude-opus-9").prompt("hi").say().save()
    box.run("scan")
    assert segment("month", payload(box)) == "💵 Dec unpriced"
    Session(box).prompt("hi").say().save()
    box.run("scan")
    assert segment("month", payload(box)) == "💵 Dec $0.16+"

import time
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sprag.app.page import charts, timeline
from sprag.app.page.markup import prose, tag
from tests.app.page.reading import parse


@given(st.text(st.sampled_from("<>&\"'`/=;!-#a가")))
def test_any_string_stays_text(words):
    (element,) = parse(tag("p", words, title=words))
    assert (element.text, element.attributes) == (words, {"title": words})
    assert {each.name for each in parse(prose(words))} <= {"code"}


@given(st.lists(st.integers(-(10**12), 10**12).map(lambda count: count / 10**7), max_size=5))
def test_a_dollar_axis_holds_every_value_and_its_labels_differ(values):
    scale = charts.dollar_scale(values)
    assert all(-1e-6 <= scale.y(value) <= 100 + 1e-6 for value in [0, *values])
    assert 2 <= len(set(map(scale.spell, scale.ticks))) == len(scale.ticks) <= 6


@given(st.floats(0, 1))
def test_a_rate_axis_holds_the_lowest_rate(lowest):
    scale = charts.rate_scale(lowest)
    assert scale.y(1) == 0 and scale.y(lowest) <= 100 + 1e-6


@given(st.dates(date(1971, 1, 1), date(2030, 1, 1)), st.one_of(st.integers(1, 600), st.integers(1, 20_000)))
def test_every_day_is_in_one_of_few_periods(first, length):
    days = [str(first + timedelta(days=offset)) for offset in range(length + 1)]
    periods = timeline.spanning([days[-1], days[0]]).periods
    assert [day for period in periods for day in period.keys] == days
    assert len(periods) <= 92


@pytest.mark.parametrize(("day", "hours"), [("2026-03-08", 23), ("2026-06-01", 24), ("2026-11-01", 25)])
def test_a_day_has_the_hours_that_its_clocks_had(monkeypatch, day, hours):
    monkeypatch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
    time.tzset()
    assert len(timeline.spanning([day]).periods) == hours

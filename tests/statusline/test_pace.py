"""Streams of statusline inputs, as terminals would send them."""

import pytest

from sprag.clock import DAY, HOUR, MINUTE
from sprag.statusline import state
from sprag.statusline.payload import Fields
from sprag.statusline.view import Options, View
from tests.statusline.support import draw, payload
from tests.support.sandbox import NOW

LENGTH = {"five_hour": 5 * HOUR, "seven_day": 7 * DAY}


def look(after, used, name="five_hour", terminal="a", began=0):
    """The view `after` seconds into the window that began at NOW."""
    limit = {"used_percentage": used, "resets_at": NOW + began + LENGTH[name]}
    view = View(Fields({"session_id": terminal, "rate_limits": {name: limit}}), Options(), NOW + after)
    view.leave_for_hooks()
    return view


@pytest.mark.parametrize(
    ("name", "full_after", "every", "rounded"),
    [
        ("five_hour", 3 * HOUR, MINUTE, int),
        ("five_hour", 4.5 * HOUR, MINUTE, int),
        ("five_hour", 4 * HOUR, 10 * MINUTE, float),
        ("seven_day", 5 * DAY, HOUR, float),
        ("seven_day", 100 * HOUR, 20 * MINUTE, int),
    ],
)
def test_a_steady_pace_is_forecast_within_ten_minutes_but_not_early(name, full_after, every, rounded):
    for after in range(every, int(full_after), every):
        forecast = look(after, rounded(100 * after / full_after), name).forecasts.get(name)
        if after < LENGTH[name] / 5:
            assert forecast is None
        else:
            assert abs(forecast - NOW - full_after) <= 10 * MINUTE, after


@pytest.mark.parametrize("burst_at", [0, 50, 100, 170])
@pytest.mark.parametrize("minutes", [1, 15])
def test_a_short_burst_raises_no_warning(burst_at, minutes):
    for minute in range(1, 300, 2):
        used = minute / 8 + 45 * min(1, max(0, minute - burst_at) / minutes)
        assert look(minute * MINUTE, int(used)).forecasts == {}, minute


def test_a_pace_that_ends_after_the_reset_or_has_stopped_is_not_shown():
    assert look(2 * HOUR, 35).forecasts == {}
    state.COURSE.of("five_hour").forget()
    assert look(2 * HOUR, 60).forecasts
    assert look(3.5 * HOUR, 60).forecasts == {}


def test_an_idle_terminal_shows_the_latest_reading():
    look(HOUR, 40, terminal="idle")
    look(4 * HOUR, 93, terminal="busy")
    for terminal in ("idle", "unseen", "busy"):
        used = 93 if terminal == "busy" else 40
        assert look(4 * HOUR + 5, used, terminal=terminal).limits["five_hour"]["used_percentage"] == 93
    look(6 * HOUR, 12, terminal="busy", began=5.5 * HOUR)
    assert look(6 * HOUR + 5, 40, terminal="idle").limits["five_hour"]["used_percentage"] == 12


def test_a_count_that_was_reset_is_believed():
    look(2 * HOUR, 80)
    assert look(2 * HOUR + 60, 1).limits["five_hour"]["used_percentage"] == 1


def test_the_line_names_the_day_and_survives_a_damaged_course(box):
    state.COURSE.of("five_hour").write({"resets_at": NOW + 3 * HOUR, "readings": [7]})
    given = payload(box, rate_limits={"five_hour": {"used_percentage": 50, "resets_at": NOW + 3 * HOUR}})
    assert draw(box, given, "--segments=forecast") == "📈 5H full ~Fri 14:00 at this pace"

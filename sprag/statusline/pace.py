"""How fast a subscription's limits are being used. All terminals share one course of readings for each window."""

from __future__ import annotations

from sprag import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.statusline.state import Course, Limit

WINDOWS = {"five_hour": 5 * clock.HOUR, "seven_day": 7 * clock.DAY}
_BURSTS = {"five_hour": 30 * clock.MINUTE, "seven_day": 2 * clock.HOUR}  # the longest stretch that counts as one
_EARLY = 0.2  # of a window, in which any pace is a guess
_SAME_RESET = 10 * clock.MINUTE  # the reported time of one reset can wobble
_TRUE_DROP = 5  # points; a terminal that has just been answered lags the others by less


def follow(course: Course | None, limit: Limit, earlier: Limit | None, now: float) -> Course | None:
    """The course after one terminal's reading. `earlier` is what that terminal read last.

    An idle terminal repeats its last figure, and use never falls within a window, so a lower figure is stale. Only
    a terminal whose own figure has just changed can show that the count was reset or the account was switched.
    """
    used, resets_at = limit["used_percentage"], limit["resets_at"]
    if resets_at is None or resets_at <= now:
        return course
    anew: Course = {"resets_at": resets_at, "readings": [(now, used)]}
    just_changed = earlier is not None and earlier != limit
    if not course or course["resets_at"] <= now:
        return anew
    if not is_same_window(course, limit):
        return anew if just_changed or (earlier is None and resets_at > course["resets_at"]) else course
    readings = course["readings"]
    if used <= readings[-1][1]:
        return anew if just_changed and used < readings[-1][1] - _TRUE_DROP else course
    if len(readings) > 1 and readings[-1][1] - readings[-2][1] < 1:
        readings = readings[:-1]  # about one reading for each point keeps the file small
    return {"resets_at": course["resets_at"], "readings": [*readings, (now, used)]}


def is_same_window(course: Course, limit: Limit) -> bool:
    return abs(course["resets_at"] - (limit["resets_at"] or 0)) <= _SAME_RESET


def newest(course: Course | None, limit: Limit, now: float) -> Limit:
    """The terminal's reading, or the later one that another terminal has had."""
    has_ended = limit["resets_at"] is not None and limit["resets_at"] <= now
    if course and course["resets_at"] > now and (has_ended or is_same_window(course, limit)):
        return {"used_percentage": course["readings"][-1][1], "resets_at": course["resets_at"]}
    return limit


def reached_at(name: str, course: Course, now: float) -> float | None:
    """When the limit will be reached at the window's sustained pace, if that is before its reset."""
    start = course["resets_at"] - WINDOWS[name]
    read_at, used = course["readings"][-1]
    if now - start < _EARLY * WINDOWS[name] or read_at <= start or not 0 < used < 100:
        return None
    # Whole percentages stand still for a while, which is no pause until the next point is overdue.
    moment = max(read_at, now - (read_at - start) / used)
    pace = _sustained([(start, 0), *course["readings"]], moment, _BURSTS[name])
    reached = moment + (100 - used) / pace if pace > 0 else course["resets_at"]
    return max(reached, now) if reached < course["resets_at"] else None


def _sustained(readings: list[tuple[float, float]], now: float, burst: float) -> float:
    """Points a second since the first reading, leaving out the busiest stretch of about `burst` seconds."""
    elapsed, used = now - readings[0][0], readings[-1][1]
    pace, first = used / elapsed, 0
    for end, used_at_end in readings[1:]:
        while readings[first + 1][0] <= end - burst:
            first += 1
        begin, used_at_begin = readings[first]
        if (rest := elapsed - (end - begin)) >= burst / 3:  # else too little is left to go by
            pace = min(pace, (used - (used_at_end - used_at_begin)) / rest)
    return pace

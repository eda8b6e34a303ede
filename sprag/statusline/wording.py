"""A segment's result, and how figures and times are spelled in a line that has little room."""

from __future__ import annotations

import time

from sprag import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.statusline.view import View


class Piece:
    """`forms` say the same from the shortest to the fullest. An alert leads the line."""

    def __init__(self, color: str, *forms: str, alert: bool = False) -> None:
        self.color, self.forms, self.alert = color, [" ".join(form.split()) for form in forms], alert


def icon(view: View, symbol: str, in_text: str = "") -> str:
    return symbol if view.options.icons else in_text


def terse(view: View, symbol: str, key: str) -> str:
    """What heads the shortest form: the icon alone, or a word."""
    return symbol if view.options.icons else view.say(key)


def money(usd: float) -> str:
    """$1.23, $12.3, $123, $1.2K."""
    size, sign = abs(usd), "-" if usd < 0 else ""
    if 0 < size < 0.005:
        return f"{sign}<$0.01"
    if size >= 999.5:
        return f"{sign}${size / 1000:,.1f}K"
    return f"{sign}${size:.{2 if size < 9.995 else 1 if size < 99.95 else 0}f}"


def spent(view: View, usd: str) -> str:
    """A subscriber is not billed these dollars."""
    return view.say("api_equivalent", usd=usd) if view.subscriber else usd


def percent(used: float) -> str:
    """Rounded down, so that 90% never shows without its alarm."""
    return f"{int(used + 1e-9)}%"


def usage_color(used: float) -> str:
    return "green" if used < 70 else "yellow" if used < 90 else "red"


def local_time(view: View, moment: float, with_day: bool = False) -> str:
    """The time of day; with the weekday or the date when it is further off."""
    local = time.localtime(moment)
    hour = f"{local.tm_hour:02}:{local.tm_min:02}"
    if moment - view.now < 12 * clock.HOUR and not with_day:
        return hour
    if moment - view.now < 6 * clock.DAY:
        return f"{view.say('weekdays').split()[local.tm_wday]} {hour}"
    return view.say("date", month=month_name(view, moment), day=local.tm_mday)


def month_name(view: View, moment: float) -> str:
    return view.say("months").split()[time.localtime(moment).tm_mon - 1]

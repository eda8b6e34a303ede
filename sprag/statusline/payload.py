"""What the host gives the statusline on stdin. A field that is absent, mistyped or absurd reads as unknown."""

from __future__ import annotations

import json
import os

from sprag import clock, encoding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from sprag.statusline.state import Course, Limit

CAP_PERCENT = 90
MAX_TOKENS = 20_000_000
_MAX_USD = 1e9
_EARLIEST = 1.5e9
# A limit -> the highest believable percentage (the last request may overshoot), and the farthest reset.
_LIMITS = {"five_hour": (110, clock.DAY), "seven_day": (110, 14 * clock.DAY), "spend_limit": (1000, 400 * clock.DAY)}


class Fields:
    """A JSON object from outside, read field by field."""

    def __init__(self, value: object) -> None:
        self.raw: dict[str, Any] = value if isinstance(value, dict) else {}

    def __bool__(self) -> bool:
        return bool(self.raw)

    def part(self, name: str) -> Fields:
        return Fields(self.raw.get(name))

    def text(self, name: str) -> str:
        value = self.raw.get(name)
        return value if isinstance(value, str) and "\0" not in value else ""

    def path(self, name: str) -> str:
        try:
            os.fsencode(self.text(name))
        except UnicodeError:
            return ""
        return self.text(name)

    def items(self, name: str) -> list[Any]:
        value = self.raw.get(name)
        return value if isinstance(value, list) else []

    def number(self, name: str, low: float = 0, high: float = MAX_TOKENS) -> float | None:
        value = self.raw.get(name)
        return (
            value if isinstance(value, (int, float)) and not isinstance(value, bool) and low <= value <= high else None
        )

    def usd(self, name: str) -> float | None:
        return self.number(name, -_MAX_USD, _MAX_USD)

    def time(self, name: str, latest: float) -> float | None:
        return self.number(name, _EARLIEST, latest)


def decode(data: bytes) -> Fields:
    try:
        return Fields(json.loads(encoding.decode(data, replace=True)))
    except (ValueError, RecursionError):
        return Fields(None)


def limits(reported: Fields, now: float) -> dict[str, Limit]:
    """The believable entries of `rate_limits`, each with `used_percentage` and `resets_at` (which may be None)."""
    found: dict[str, Limit] = {}
    for name, (highest, farthest) in _LIMITS.items():
        limit = reported.part(name)
        used, resets_at = limit.number("used_percentage", 0, highest), limit.time("resets_at", now + farthest)
        spent, allowed = limit.number("used_usd", 0, _MAX_USD), limit.number("limit_usd", 0.01, _MAX_USD)
        if name == "spend_limit" and spent is not None and allowed:
            used = min(highest, 100 * spent / allowed) if used is None else used
            found[name] = {"used_percentage": used, "resets_at": resets_at, "used_usd": spent, "limit_usd": allowed}
        elif used is not None:
            found[name] = {"used_percentage": used, "resets_at": resets_at}
    return found


def course(kept: Fields, now: float) -> Course | None:
    """A limit's course as it was kept, or None if it is damaged or the clock has been set back since."""
    resets_at = kept.time("resets_at", now + 14 * clock.DAY)
    try:
        readings = [(float(time), float(used)) for time, used in kept.items("readings")]
    except (TypeError, ValueError):
        return None
    is_sound = readings and readings[-1][0] <= now + clock.MINUTE
    return {"resets_at": resets_at, "readings": readings} if resets_at and is_sound else None


def has_reset(limit: Limit, now: float) -> bool:
    """The host repeats its last figure until the next response, even after the window has ended."""
    return limit["resets_at"] is not None and limit["resets_at"] <= now


def context_tokens(window: Fields) -> int | None:
    """The size of the last prompt. Zero means that there has been none since the start or a compaction."""
    usage = window.part("current_usage")
    names = [name for name in usage.raw if name.endswith("input_tokens") and usage.raw[name] is not None]
    counts = [usage.number(name) for name in names]
    return None if None in counts else int(sum(filter(None, counts))) or None

"""A spreadsheet's count of days as the date, time or duration that its format code asks for."""

from collections.abc import Callable
from datetime import date

_KOREAN_DAYS = "월화수목금토일"
_HALVES = {"am/pm": ("AM", "PM"), "a/p": ("A", "P"), "오전/오후": ("오전", "오후")}
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_DAY_SECONDS = 86_400


def _field(token: str) -> str:
    """The letter of a date field, in capitals if it is a duration such as `[h]`; or an empty string."""
    letters = set(token.lower().strip("[]"))
    if len(letters) != 1 or (letter := letters.pop()) not in "ymdhsa" or (letter == "a" and len(token) < 3):
        return ""
    return letter if token[0] != "[" else letter.upper() if letter in _SECONDS_IN else ""


def is_date(tokens: list[str]) -> bool:
    if not any(map(_field, tokens)):
        return False
    # Digits outside the fraction of a second show that the letters are an unquoted unit, as in `0.0 m`.
    digits = next((at for at, token in enumerate(tokens) if token in ("0", "#", "?")), None)
    return digits is None or any(_field(token) in ("s", "S") for token in tokens[:digits])


def compiled(tokens: list[str], literals: list[str], from_1904: bool) -> Callable[[float], str]:
    fields = [_field(token) for token in tokens]
    used = [at for at, field in enumerate(fields) if field]
    for order, at in enumerate(used):
        after_hours = order > 0 and fields[used[order - 1]] in ("h", "H")
        before_seconds = order + 1 < len(used) and fields[used[order + 1]] == "s"
        if fields[at] == "m" and len(tokens[at]) < 3 and (after_hours or before_seconds):
            fields[at] = "minute"
    korean = any(token.startswith("[$") and token.lower().endswith(("412]", "ko-kr]")) for token in tokens)
    twelve_hours = any(token.lower() in _HALVES for token in tokens)
    decimals = [at for at, token in enumerate(tokens) if token == "0"]
    ticks = 10 ** len(decimals)

    def spell(number: float) -> str:
        seconds, rest = divmod(round(number * _DAY_SECONDS * ticks), ticks)
        days, time = divmod(seconds, _DAY_SECONDS)
        # Excel counts a 29 February 1900 that never was.
        day = date.fromordinal(days + (695_056 if from_1904 else 693_594 + (days < 60)))
        hour = time // 3600
        numbers = {
            "y": day.year % 100,
            "m": day.month,
            "d": day.day,
            "h": (hour % 12 or 12) if twelve_hours else hour,
            "minute": time // 60 % 60,
            "s": time % 60,
        }
        pieces = []
        for token, field, text in zip(tokens, fields, literals):
            if field.isupper():
                text = str(seconds // _SECONDS_IN[field.lower()]).zfill(len(token) - 2)
            elif field in ("y", "m", "d", "a") and len(token) > 2:
                text = _long_field(field, len(token), day, korean)
            elif field:
                text = str(numbers[field]).zfill(2 if field == "y" else min(len(token), 2))
            elif token.lower() in _HALVES:
                text = _HALVES["오전/오후" if korean else token.lower()][hour >= 12]
            pieces.append(text)
        for at, digit in zip(decimals, str(rest).zfill(len(decimals))):
            pieces[at] = digit
        return "".join(pieces)

    return spell


def _long_field(field: str, length: int, day: date, korean: bool) -> str:
    if field == "y":
        return str(day.year)
    if field == "m":
        return day.strftime("%B")[: {3: 3, 5: 1}.get(length)]
    if field == "a" or korean:
        return _KOREAN_DAYS[day.weekday()] + ("요일" if length > 3 else "")
    return day.strftime("%a" if length == 3 else "%A")

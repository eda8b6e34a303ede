"""A number as a spreadsheet shows it under a format code."""

import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from sprag.documents.ooxml import date_formats

# Formats that follow the reader's locale (14, 22 and the East Asian dates) are given in ISO order.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    **dict.fromkeys((5, 6, 42), "$#,##0;($#,##0)"),
    **dict.fromkeys((7, 8, 44), "$#,##0.00;($#,##0.00)"),
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    **dict.fromkeys((14, *range(27, 32), *range(34, 37), *range(50, 59)), "yyyy-mm-dd"),
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    **dict.fromkeys((20, 32), "h:mm"),
    **dict.fromkeys((21, 33), "h:mm:ss"),
    22: "yyyy-mm-dd h:mm",
    **dict.fromkeys((37, 38, 41), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40, 43), "#,##0.00;(#,##0.00)"),
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
}
_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|g/표준|am/pm|a/p|오전/오후|e[+-]|y+|m+|d+|h+|s+|a{3,}|.', re.I | re.S
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+\.?\d*)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_GENERAL = ("general", "g/표준", "@")
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)

Spell = Callable[[float], str]


def apply(stored: str, code: str, from_1904: bool = False) -> str:
    """`stored` is the number as the file has it. What a format cannot show, or would hide, is shown plainly."""
    if 15 < len(stored) < 22 and stored.isdecimal() and code.lower() in ("", "0", *_GENERAL):
        return stored  # an account or order number, which must not lose its last digits
    try:
        number = float(stored)
    except ValueError:
        return stored
    try:
        return _compiled(code, from_1904)(number) or _general(number)
    except (ArithmeticError, ValueError):
        return _general(number)


def _general(number: float) -> str:
    return f"{number:.15g}".replace("e", "E")


@lru_cache(maxsize=4096)
def _compiled(code: str, from_1904: bool) -> Spell:
    if code.lower() in ("", *_GENERAL):
        return _general
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    sections = [section for section in sections[:3] if "@" not in section] or [["@"]]
    spells = [_section(section, from_1904) for section in sections]
    conditions = [next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in sections]
    # Where a colour alone marks a negative number, Markdown needs the sign.
    signed = [any(sign in "".join(map(literal, section)) for sign in "-−(△▲▼▽↓CD") for section in sections]

    def spell(number: float) -> str:
        if any(conditions):
            holds = (not test or _COMPARISONS[test[1]](number, float(test[2])) for test in conditions)
            index = next((at for at, held in enumerate(holds) if held), len(sections) - 1)
        else:
            index = 1 if number < 0 and len(sections) > 1 else 2 if number == 0 and len(sections) > 2 else 0
        if number < 0 and date_formats.is_date(sections[index]):
            return ""
        text = spells[index](abs(number)).strip()
        needs_sign = number < 0 and not (index and signed[index]) and any(digit in text for digit in "123456789")
        return "-" + text if needs_sign else text

    return spell


def literal(token: str) -> str:
    if token[0] == '"':
        return token.strip('"')
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "\\_*[":
        return token[1] if token[0] == "\\" else ""
    return token


def _section(tokens: list[str], from_1904: bool) -> Spell:
    if date_formats.is_date(tokens):
        return date_formats.compiled(tokens, [literal(token) for token in tokens], from_1904)
    if any(token.lower() in _GENERAL for token in tokens):
        return lambda number: "".join(_general(number) if t.lower() in _GENERAL else literal(t) for t in tokens)
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return lambda number: "".join(map(literal, tokens))
    if "/" in tokens[places[0] :] and tokens[tokens.index("/", places[0]) - 1] in _DIGITS:
        return _fraction(tokens, places[0])
    exponent = next((at for at, token in enumerate(tokens) if token.lower() in ("e+", "e-")), None)
    return _decimal(tokens) if exponent is None else _scientific(tokens, exponent)


def _decimal(tokens: list[str]) -> Spell:
    point = tokens.index(".") if "." in tokens else len(tokens)
    last = max((at for at, token in enumerate(tokens) if token in _DIGITS), default=0)
    whole_places = [at for at in range(point) if tokens[at] in _DIGITS]
    fraction_places = [at for at in range(point, len(tokens)) if tokens[at] in _DIGITS]
    grouped = bool(whole_places) and "," in tokens[whole_places[0] : whole_places[-1]]
    commas = next((n for n, token in enumerate(tokens[last + 1 :]) if token != ","), len(tokens) - last - 1)
    shift = 2 * tokens.count("%") - 3 * commas
    step = Decimal(1).scaleb(-len(fraction_places))
    least_whole = next((len(whole_places) - n for n, at in enumerate(whole_places) if tokens[at] == "0"), 0)
    least_fraction = max((n for n, at in enumerate(fraction_places, 1) if tokens[at] == "0"), default=0)
    template = ["" if token in _DIGITS or token == "," else literal(token) for token in tokens]

    def spell(number: float) -> str:
        rounded = Decimal(f"{number:.15g}").scaleb(shift, _EXACT).quantize(step, context=_EXACT)
        whole, _, fraction = f"{rounded:f}".partition(".")
        whole = whole.lstrip("0").zfill(least_whole)
        fraction = fraction.rstrip("0").ljust(least_fraction, "0")
        pieces = template.copy()
        for at, digit in zip(fraction_places, fraction):
            pieces[at] = digit
        if fraction_places and not fraction:
            pieces[point] = ""
        if grouped:
            pieces[whole_places[0]] = f"{int(whole):,}" if whole else ""
        elif whole_places:
            for at in whole_places[:0:-1]:
                whole, pieces[at] = whole[:-1], whole[-1:]
            pieces[whole_places[0]] = whole
        elif fraction_places:
            pieces[point] = whole + pieces[point]
        return "".join(pieces)

    return spell


def _scientific(tokens: list[str], at: int) -> Spell:
    mantissa, power = _decimal(tokens[:at]), _decimal(tokens[at + 1 :])
    point = tokens.index(".") if "." in tokens[:at] else at
    stride = max(1, sum(token in _DIGITS for token in tokens[:point]))
    decimals = sum(token in _DIGITS for token in tokens[point:at])

    def spell(number: float) -> str:
        exponent = int(f"{number:.{decimals + stride - 1}e}".partition("e")[2]) // stride * stride
        sign = "-" if exponent < 0 else "+" if tokens[at][1] == "+" else ""
        return f"{mantissa(number / 10.0**exponent)}E{sign}{power(abs(exponent))}"

    return spell


def _fraction(tokens: list[str], first: int) -> Spell:
    from fractions import Fraction

    slash = tokens.index("/", first)
    end = next((at for at in range(slash + 1, len(tokens)) if tokens[at] not in "0123456789#?"), len(tokens))
    below = "".join(tokens[slash + 1 : end])
    fixed = int(below) if below.isdecimal() else 0
    mixed = any(token not in _DIGITS for token in tokens[first:slash])
    before, after = "".join(map(literal, tokens[:first])), "".join(map(literal, tokens[end:]))

    def spell(number: float) -> str:
        denominator = fixed or Fraction(number).limit_denominator(10 ** len(below) - 1).denominator
        numerator = round(number * denominator)
        whole, numerator = divmod(numerator, denominator) if mixed else (0, numerator)
        parts = [str(whole) if whole or not numerator else "", f"{numerator}/{denominator}" if numerator else ""]
        return before + " ".join(filter(None, parts)) + after

    return spell

"""Text on a terminal: safety, width and the spelling of figures."""

from __future__ import annotations

from sprag.host import paths

# Control characters and direction overrides could repaint the terminal or disguise a command.
_UNSAFE = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029], " ")
_UNSAFE.update(dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)], ""))
# Letters and marks that draw nothing: fillers, joiners and variation selectors.
_BLANK = {0x34F, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x2800, 0x3164, 0xFFA0}
_BLANK.update(range(0x180B, 0x1810), range(0xFE00, 0xFE10), range(0xE0100, 0xE01F0))


def plain(text: str) -> str:
    """Untrusted text as one inert line."""
    if (line := " ".join(text.split())).isprintable():
        return line
    if "\x1b" in text:
        import re

        text = re.sub(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))", "", text)
    return " ".join(text.translate(_UNSAFE).encode("utf-8", "replace").decode().split())


def visible(text: str) -> str:
    """As `plain`, and without the characters that a model reads and a person does not see."""
    if (text := plain(text)).isascii() or (text.isprintable() and _BLANK.isdisjoint(map(ord, text))):
        return text
    from unicodedata import category

    unseen = ("Cf", "Co", "Cn")  # formats and tags, private use, unassigned
    return plain("".join(char for char in text if category(char) not in unseen and ord(char) not in _BLANK))


def path(location: str) -> str:
    """A path as one inert line, with `~` for the home folder."""
    return plain(paths.tilde(location))


def width(text: str) -> int:
    """Terminal cells: wide characters count double, combining ones not at all."""
    if text.isascii():
        return len(text)
    from unicodedata import category, east_asian_width

    return sum(
        0
        if category(char) in ("Mn", "Me", "Cf") or "\u1160" <= char <= "\u11ff"
        else 1 + (east_asian_width(char) in "WF")
        for char in text
    )


def clip(text: str, cells: int) -> str:
    """At most `cells` wide, ending in an ellipsis if it was cut."""
    if width(text) <= cells:
        return text
    used = 0
    for position, char in enumerate(text):
        used += width(char)
        if used >= cells:
            return text[:position] + "…"
    return text


def wrap(sentence: str, cells: int, indent: str = "", hanging: str = "") -> list[str]:
    """By terminal cells, which `textwrap` does not count, and never inside a `command`."""
    pieces: list[str] = []
    for word in sentence.split(" "):
        if pieces and pieces[-1].count("`") % 2:
            pieces[-1] += f" {word}"
        else:
            pieces.append(word)
    lines = [indent + pieces[0]]
    for piece in pieces[1:]:
        if width(f"{lines[-1]} {piece}") <= cells:
            lines[-1] += f" {piece}"
        else:
            lines.append(indent + hanging + piece)
    return lines


def tokens(text: str) -> int:
    """An estimate: about four ASCII characters to a token, and one token for any other character."""
    ascii_chars = len(text.encode("ascii", "ignore"))
    return round(ascii_chars / 4) + len(text) - ascii_chars


def money(usd: float) -> str:
    """To the cent; an amount under a cent keeps enough digits not to read as free."""
    digits = 4 if 0 < abs(usd) < 0.005 else 2
    return f"{'-' if usd < 0 else ''}${abs(usd):,.{digits}f}"


def count(number: float) -> str:
    """950, 12.3k, 118k, 1.2M."""
    for unit, size in (("B", 1e9), ("M", 1e6), ("k", 1e3)):
        if abs(number) >= size * 0.9995:
            scaled = number / size
            return (f"{scaled:.0f}" if abs(scaled) >= 99.95 else f"{scaled:.1f}".removesuffix(".0")) + unit
    return f"{number:.0f}"


def percent(share: float | None) -> str:
    return "—" if share is None else f"{share:.0%}"


def bar(share: float, cells: int = 12) -> str:
    """Full only at 100% and empty only at 0%."""
    filled = 0 if share <= 0 else cells if share >= 1 else min(cells - 1, max(1, round(share * cells)))
    return "▰" * filled + "▱" * (cells - filled)

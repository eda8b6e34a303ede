"""`sprag statusline explain`: what each segment and chip means, and what to do about it."""

from __future__ import annotations

from sprag import text
from sprag.messages import t
from sprag.statusline import spike_chips

_CHIPS = {
    "spike": spike_chips.CODES,
    "harness": ("ratchet", "no-evidence", "pev-skip", "compact-window", "rule-health", "route"),
}
_THRESHOLDS = {
    "growth": text.count(spike_chips.INPUT_GROWTH),
    "missed": text.count(spike_chips.MISS_TOKENS),
    "output": text.count(spike_chips.OUTPUT_TOKENS),
    "calls": spike_chips.SURGE_CALLS,
}


def entries(names: list[str]) -> list[dict[str, object]]:
    return [
        {"name": name, "example": t(f"legend.{name}_example"), "meaning": t(f"legend.{name}"), "chips": _chips(name)}
        for name in names
    ]


def render(names: list[str], columns: int) -> str:
    lines = []
    for name in names:
        lines += [f"{t(f'legend.{name}_example')}  [{name}]", *_wrap(t(f"legend.{name}"), columns, 4, 4)]
        for chip in _chips(name):
            lines += _wrap(chip, columns, 4, 6)
    return "\n".join([*lines, "", *_wrap(t("legend.footer"), columns, 0, 0)])


def _chips(name: str) -> list[str]:
    return [t(f"legend.chip_{chip}", **_THRESHOLDS) for chip in _CHIPS.get(name, ())]


def _wrap(paragraph: str, columns: int, first_indent: int, indent: int) -> list[str]:
    """By terminal cells, which `textwrap` does not count."""
    first, *words = paragraph.split()
    lines = [" " * first_indent + first]
    for word in words:
        if text.width(f"{lines[-1]} {word}") > columns:
            lines.append(" " * indent + word)
        else:
            lines[-1] += f" {word}"
    return lines

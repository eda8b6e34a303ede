"""`sprag statusline explain`: what each segment and chip means, and what to do about it."""

from sprag import text
from sprag.messages import t
from sprag.statusline import spike_chips

_INDENT = "    "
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
        lines += [f"{t(f'legend.{name}_example')}  [{name}]", *text.wrap(t(f"legend.{name}"), columns, _INDENT)]
        for chip in _chips(name):
            lines += text.wrap(chip, columns, _INDENT, "  ")
    return "\n".join([*lines, "", *text.wrap(t("legend.footer"), columns)])


def _chips(name: str) -> list[str]:
    return [t(f"legend.chip_{chip}", **_THRESHOLDS) for chip in _CHIPS.get(name, ())]

"""How firmly a rule is applied, and what Claude is told when it is."""

from __future__ import annotations

from sprag import text
from sprag.ratchet.rules import LEVELS, RatchetRule, triggers
from sprag.ratchet.rules.briefing import DENIAL

QUOTED = 5  # the most rules that one answer quotes


def stops_own_fix(rule: RatchetRule) -> bool:
    """Whether blocking the trigger would also block the command that works."""
    return bool(rule.fix) and triggers.Call("Bash", rule.fix).fires(rule.on, rule.unless)


def next_level(rule: RatchetRule) -> str | None:
    """What to suggest after a relapse."""
    higher = LEVELS[LEVELS.index(rule.level) + 1 :]
    if not higher or not rule.on or (higher[0] == "block" and stops_own_fix(rule)):
        return None
    return higher[0]


def reminder(matched: list[RatchetRule]) -> str:
    return f"{DENIAL} {_quoted(matched)} If the call already follows that, make it again and it will run."


def refusal(matched: list[RatchetRule]) -> str:
    return f"{DENIAL} {_quoted(matched)} It will never run. Follow the rule or ask the user; do not work around it."


def after_relapse(rule: RatchetRule) -> str:
    return f"Sprag: this failure is one that a rule is meant to prevent. {_quoted([rule])}"


def _quoted(matched: list[RatchetRule]) -> str:
    return " ".join(f"The user's rule: {text.plain(rule.text).rstrip('.')}." for rule in matched[:QUOTED])

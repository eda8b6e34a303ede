"""How firmly a rule is applied, and what Claude is told when it is."""

from __future__ import annotations

from sprag import text
from sprag.ratchet.rules import LEVELS, RatchetRule, conditions, triggers
from sprag.ratchet.rules.briefing import DENIAL

QUOTED = 5  # the most rules that one answer quotes
_LONGEST_QUOTE = 4000
_NEEDS = "It is met once `{}` has succeeded."
_UNLESS_ASKED = "It is lifted only by a request of the user's that matches `{}`."


def stops_own_fix(rule: RatchetRule) -> bool:
    """Whether blocking the trigger would also block the command that works."""
    return bool(rule.fix) and conditions.fires(rule.trigger, triggers.Call("Bash", rule.fix), conditions.Known())


def next_level(rule: RatchetRule) -> str | None:
    """What to suggest after a relapse."""
    higher = LEVELS[LEVELS.index(rule.level) + 1 :]
    if not higher or not rule.on or (higher[0] == "block" and (rule.trigger.needs or stops_own_fix(rule))):
        return None
    return higher[0]


def reminder(matched: list[RatchetRule]) -> str:
    return f"{DENIAL} {_quoted(matched)} If the call already follows that, make it again and it will run."


def refusal(matched: list[RatchetRule]) -> str:
    return f"{DENIAL} {_quoted(matched)} It will never run. Follow the rule or ask the user; do not work around it."


def after_relapse(rule: RatchetRule) -> str:
    return f"Sprag: this failure is one that a rule is meant to prevent. {_quoted([rule])}"


def is_denial(error: str) -> bool:
    """A command's own output may quote one."""
    return DENIAL in error and not error.startswith("Exit code")


def rule_in(denial: str) -> str:
    """The first sentence of the first rule that a denial quotes."""
    return denial.partition(DENIAL)[2].partition("rule: ")[2].partition(". ")[0]


def wording(rule: RatchetRule) -> str:
    return text.clip(text.plain(rule.text), _LONGEST_QUOTE)


def _quoted(matched: list[RatchetRule]) -> str:
    """The user's own first, each with what would lift it."""
    sentences = []
    for rule in sorted(matched, key=lambda rule: not rule.is_own)[:QUOTED]:
        whose = "The user's rule" if rule.is_own else "This repository's rule"
        sentences.append(f"{whose}: {wording(rule).rstrip('.')}.")
        for globs, sentence in ((rule.trigger.needs, _NEEDS), (rule.trigger.unless_asked, _UNLESS_ASKED)):
            if globs:
                sentences.append(sentence.format(text.clip(text.visible(" or ".join(globs)), 200)))
    return " ".join(sentences)

"""What a rule reports."""

from __future__ import annotations

DOUBLE_PASSIVE = "double-passive"
TRANSLATIONESE = "translationese"
COHESION = "cohesion"
ERROR, ADVICE = "error", "advice"


class Finding:
    """A rule fills in its span of the prose; `lint.check` moves that to the source and adds text, line and column."""

    __slots__ = ("column", "count", "end", "exact", "family", "fix", "level", "line", "rule", "start", "text")

    def __init__(
        self, family: str, rule: str, level: str, start: int, end: int, fix: str | None = None, *, exact: bool = False
    ) -> None:
        self.family = family
        self.rule = rule
        self.level = level
        self.start = start
        self.end = end
        self.fix = fix  # replaces `text`
        self.exact = exact and fix is not None  # safe to apply unread
        self.count = 1  # above 1 for a repetition, which is reported once
        self.text = ""
        self.line = 0
        self.column = 0

    def hint(self, language: str) -> str:
        """Why, and what to do. A rule with no message of its own gets its family's."""
        from sprag import messages

        known = f"rule.{self.rule}" in messages.catalogue("en", "korean")
        key = f"korean.rule.{self.rule}" if known else f"korean.family.{self.family}"
        return messages.translate(language, key, count=self.count)

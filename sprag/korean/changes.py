"""Which findings a change brings in. The file is judged whole before and after, so context always counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from sprag.korean import lint
from sprag.korean.finding import Finding

_NEAR = 60
_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")


def added(before: str, after: str, syntax: str, allow: Sequence[str]) -> list[Finding]:
    """A finding is old if the same words stood in the same line, beside the same word, or at the same line number."""
    new = lint.check(after, syntax, allow)
    old = lint.check(before, syntax, allow) if new else []
    for place in ("own line", "word before", "word after", "line number"):
        if old:
            old_keys = [(finding.rule, finding.text, _places(finding, before)[place]) for finding in old]
            new_keys = [(finding.rule, finding.text, _places(finding, after)[place]) for finding in new]
            old, new = _unpaired(old, old_keys, new_keys), _unpaired(new, new_keys, old_keys)
    return new


def appended(findings: list[Finding], text: str, command: str) -> list[Finding]:
    """The findings that a shell command spells out, in as many of the file's last lines as it can have written."""
    written = command.count("\n") + command.count("\\n") + max(1, command.count("echo "))
    first_line = text.rstrip("\n").count("\n") + 1 - written
    return [finding for finding in findings if finding.line > first_line and finding.text.split()[0] in command]


def edited(text: str, old: str, new: str, everywhere: bool) -> str | None:
    """The file after an Edit, or None if the edit does not apply. Like Claude Code, it forgives curly quotes."""
    if not old:
        return None if text.strip() else new
    if old not in text:
        position = text.translate(_STRAIGHT_QUOTES).find(old.translate(_STRAIGHT_QUOTES))
        if position < 0:
            return None
        old = text[position : position + len(old)]
    return text.replace(old, new, -1 if everywhere else 1)


def _places(finding: Finding, text: str) -> dict[str, object]:
    before, after = text[max(0, finding.start - _NEAR) : finding.start], text[finding.end : finding.end + _NEAR]
    return {
        "own line": (before.rpartition("\n")[2], after.partition("\n")[0]),
        "word before": tuple(before.split()[-1:]),
        "word after": tuple(after.lstrip(".,!?").split()[:1]),
        "line number": finding.line if finding.count == 1 else 0,  # a repetition has no one place
    }


def _unpaired(findings: list[Finding], keys: Sequence[object], other_keys: Sequence[object]) -> list[Finding]:
    partners = Counter(other_keys)
    left = []
    for finding, key in zip(findings, keys):
        partners[key] -= 1
        if partners[key] < 0:
            left.append(finding)
    return left

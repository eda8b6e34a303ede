"""What is wrong with a rule file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from sprag import text
from sprag.host import gate
from sprag.messages import t
from sprag.ratchet import rules
from sprag.ratchet.rules import RatchetRule, conditions, rulefile
from sprag.typed import NamedTuple

_HOME = r"(?i)(?<![\w.~*-])(?:[a-z]:|/+c|/mnt/c)?[/\\]+(?:home|Users)[/\\]+(?!Shared\b|linuxbrew\b|runner\b)[\w.-]+"


class Finding(NamedTuple):
    kind: str  # unreadable, size, conflict, trigger, duplicate, home-path or secret
    path: str
    line: int  # 0 for the whole file
    cause: str

    def __str__(self) -> str:
        return f"{text.path(self.path)}{f':{self.line}' if self.line else ''}: {self.cause}"


def of_file(file_path: str, thorough: bool = True, shared: bool = False) -> list[Finding]:
    """What keeps its rules from applying; dead triggers only if `thorough`. If `shared`, also what harms a team."""
    try:
        if os.path.lexists(file_path) and not os.path.isfile(gate.check(file_path)):
            return [Finding("unreadable", file_path, 0, t("rules.not_a_file"))]
        document = rulefile.Document(rules.read(file_path))
    except OSError as error:
        return [Finding("unreadable", file_path, 0, t("rules.unreadable", cause=error.strerror))]
    found = list(of_document(document, file_path))
    listed = [RatchetRule(entry, "", number, file_path) for number, entry in enumerate(document.entries, 1)]
    if thorough:
        found += [Finding("trigger", file_path, line + 1, t("rules.orphan_comment")) for line in document.orphans]
        found += [
            Finding("trigger", file_path, rule.entry.start + 1, cause) for rule in listed if (cause := of_rule(rule))
        ]
    if shared:
        found += _for_a_team(document, listed, file_path)
    return sorted(found, key=lambda finding: finding.line)


def of_document(document: rulefile.Document, file_path: str) -> Iterator[Finding]:
    if document.is_cut:
        limits = {"megabytes": rulefile.MAX_BYTES // 10**6, "lines": rulefile.MAX_LINES, "rules": rulefile.MAX_RULES}
        yield Finding("size", file_path, 0, t("rules.too_large", **limits))
    for line in document.conflicts[:1]:
        yield Finding("conflict", file_path, line + 1, t("rules.conflict"))
    if not document.entries and any("\0" in line for line in document.lines[:10]):
        yield Finding("unreadable", file_path, 0, t("rules.not_text"))
    for entry in document.entries:
        for written, key in ((entry.body, "rules.too_long"), (entry.comment, "rules.long_comment")):
            if len(written) > rulefile.MAX_CHARS:
                yield Finding("size", file_path, entry.start + 1, t(key, limit=rulefile.MAX_CHARS))


def of_rule(rule: RatchetRule) -> str:
    """Why its trigger or level does not do what it says; empty if it does."""
    from sprag.ratchet.rules import validity

    entry, level = rule.entry, str(rule.details.get("level") or "note").lower()
    if rulefile.details(entry) is None and len(entry.comment) <= rulefile.MAX_CHARS:
        return t("rules.broken_comment", line=entry.comment_line + 1)
    if entry.stray_line >= 0:
        return t("rules.stray_comment", line=entry.stray_line + 1)
    if level not in rules.LEVELS:
        return t("rules.unknown_level", line=entry.comment_line + 1)
    if misspelt := validity.misspelt_field(rule.details):
        return misspelt
    if level != "note" and not rule.on:
        return t("rules.level_without_trigger", level=level)
    return validity.problem(rule.trigger, level)


def _for_a_team(document: rulefile.Document, listed: list[RatchetRule], file_path: str) -> Iterator[Finding]:
    from sprag.ratchet.rules import validity

    first_lines: dict[str, int] = {}
    for rule in listed:
        line = rule.entry.start + 1
        if (first := first_lines.setdefault(rules.comparable(rule.text), line)) != line:
            yield Finding("duplicate", file_path, line, t("rules.duplicate", line=first))
        if rule.details.keys() & conditions.CONDITIONS:
            yield Finding("trigger", file_path, line, t("rules.wider_before"))
    comments = {rule.entry.comment_line: rule for rule in listed if rule.details}
    for number, written in enumerate(document.lines):
        if rule_here := comments.get(number):  # as decoded, and without the digests and times that Sprag adds
            values = (getattr(rule_here.trigger, name) for name in conditions.FIELDS)
            written = "\n".join([rule_here.fix, *(value for each in values for value in each)])
        written = written[: rulefile.MAX_CHARS]
        if home := re.search(_HOME, written):
            yield Finding("home-path", file_path, number + 1, t("rules.home_path", value=text.plain(home[0])))
        if any(map(validity.secrets_in, written.splitlines())):
            yield Finding("secret", file_path, number + 1, t("rules.secret"))

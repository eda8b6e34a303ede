"""Runs the rules on a text, and applies their exact fixes."""

import re
from collections.abc import Sequence

from sprag.korean import cohesion, conjugation, examples, passives, translationese
from sprag.korean.finding import Finding
from sprag.korean.hangul import is_syllable
from sprag.korean.prose import Prose
from sprag.korean.scope import MARKDOWN, SOURCE

_FILE_OPT_OUT = r"korean-lint: ?off(?!-?\w)"
_REST_OF_FILE_NAME = r"[\w-]*\.[a-z]{2,4}(?![a-z])"
_MAX_FIX_ROUNDS = 5


def check(source: str, syntax: str = MARKDOWN, allow: Sequence[str] = ()) -> list[Finding]:
    """Every finding, in the order of the text. `allow` holds words, phrases, verbs in 다 and names of rules."""
    if source.isascii() or _opts_out(source):
        return []
    prose = Prose(source, syntax)
    text = prose.text
    found = [*passives.find(text), *translationese.find(text), *cohesion.stacked_connectives(text)]
    if syntax != SOURCE:
        found += cohesion.find(text)
    allowed = _AllowList(allow)
    found = [finding for finding in found if not allowed.covers(finding, text) and not _is_in_file_name(finding, text)]
    found = examples.without(found, text)
    for finding in found:
        _move_to_source(finding, prose)
    found.sort(key=lambda finding: (finding.start, finding.end))
    _number_lines(found, source)
    return found


def fix(source: str, syntax: str = MARKDOWN, allow: Sequence[str] = ()) -> tuple[str, list[Finding], list[Finding]]:
    """The text after its exact fixes, the findings that those settled, and the ones that remain."""
    from unicodedata import is_normalized, normalize

    fixed: list[Finding] = []
    remaining = check(source, syntax, allow)
    for _ in range(_MAX_FIX_ROUNDS):  # of two fixes that overlap, the second waits for the next round
        pieces, position = [], 0
        for finding in remaining:
            if finding.exact and finding.fix and finding.start >= position:
                composed = is_normalized("NFC", source[finding.start : finding.end])
                pieces += [source[position : finding.start], finding.fix if composed else normalize("NFD", finding.fix)]
                position = finding.end
                fixed.append(finding)
        if not pieces:
            break
        source = "".join(pieces) + source[position:]
        remaining = check(source, syntax, allow)
    return source, fixed, remaining


def _opts_out(source: str) -> bool:
    """The mark counts anywhere but in a code span, where a page is only explaining it."""
    return "korean-lint:" in source and any(
        source[max(0, mark.start() - 200) : mark.start()].rpartition("\n")[2].count("`") % 2 == 0
        for mark in re.finditer(_FILE_OPT_OUT, source)
    )


class _AllowList:
    def __init__(self, entries: Sequence[str]) -> None:
        self._names = frozenset(entries)
        self._reach = max(map(len, entries), default=0)
        self._patterns = [re.compile(self._pattern(entry)) for entry in entries if entry.strip()]

    @staticmethod
    def _pattern(entry: str) -> str:
        from unicodedata import normalize

        entry = " ".join(normalize("NFC", entry).split())
        if entry.endswith("다") and is_syllable(entry[-2:-1]):
            return f"{re.escape(entry[:-2])}[{conjugation.spellings(entry[:-1])}]"
        return re.escape(entry)

    def covers(self, finding: Finding, text: str) -> bool:
        if finding.rule in self._names or finding.family in self._names:
            return True
        return any(
            match.start() < finding.end and match.end() > finding.start
            for pattern in self._patterns
            for match in pattern.finditer(text, max(0, finding.start - self._reach), finding.end + self._reach)
        )


def _is_in_file_name(finding: Finding, text: str) -> bool:
    after = text[finding.end : finding.end + 60]
    return after.startswith(("-", "_", ".")) and after[1:2].isalnum() and bool(re.match(_REST_OF_FILE_NAME, after))


def _move_to_source(finding: Finding, prose: Prose) -> None:
    start, end = finding.start, finding.end
    if finding.fix and prose.as_written(start, end) != prose.text[start:end]:
        # Markup inside the span, as in **저장**되어진: leave out the part that the fix keeps, or a fix would eat it.
        kept = max(cut for cut in range(len(finding.fix)) if prose.text.startswith(finding.fix[:cut], start))
        clean = (cut for cut in range(kept + 1) if prose.as_written(start + cut, end) == prose.text[start + cut : end])
        if cut := next(clean, 0):
            start, finding.fix = start + cut, finding.fix[cut:]
        else:
            finding.exact = False
    finding.text = prose.as_written(start, end)
    finding.start, finding.end = prose.source_span(start, end)


def _number_lines(findings: list[Finding], source: str) -> None:
    line_end = "\n" if "\n" in source else "\r"
    line, line_start, position = 1, 0, 0
    for finding in findings:
        if breaks := source.count(line_end, position, finding.start):
            line += breaks
            line_start = source.rfind(line_end, position, finding.start) + 1
        position = finding.start
        finding.line, finding.column = line, finding.start - line_start + 1

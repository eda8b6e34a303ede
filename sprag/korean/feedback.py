"""What the model is told about its Korean, and how often."""

from __future__ import annotations

import os
from binascii import crc32

from sprag import text
from sprag.host.hook import Answer, Event
from sprag.korean.finding import ERROR, Finding

MAX_BLOCKS = 2
MAX_ERRORS = 20
MAX_ADVICE = 5

_DENIED = """\
Sprag: {path} was not written, because the new text has errors in its Korean.
{findings}
Correct them and make the same call again. If the wording is meant (an example, a quotation, a name), put it in \
quotation marks or backticks, or add `korean-lint: ignore` to the line in a comment."""
_NOTED = """\
Sprag: Korean lint on {path}. Nothing was blocked. Correct any error; take advice only where the text reads better.
{findings}"""


def before_write(event: Event, path: str, findings: list[Finding], *, may_block: bool) -> Answer | None:
    if not findings:
        return None
    record = _Record(event, path)
    errors = [finding for finding in findings if finding.level == ERROR and record.count(finding) < MAX_BLOCKS]
    # A denial that cannot be counted could repeat for ever.
    if may_block and errors and record.save({_key(error): record.count(error) + 1 for error in errors}):
        return Answer(deny=_DENIED.format(path=_shown(path, event), findings=_listing(errors, MAX_ERRORS)))
    note = _note(event, path, findings, record)
    return Answer(context=note) if note else None


def after_shell(event: Event, written: dict[str, list[Finding]]) -> Answer | None:
    notes = [_note(event, path, findings, _Record(event, path)) for path, findings in written.items() if findings]
    return Answer(context="\n".join(filter(None, notes))) if any(notes) else None


class _Record:
    """How often each finding in a file has been raised in this session. It keeps checksums, not the text."""

    def __init__(self, event: Event, path: str) -> None:
        self._memory = event.memory
        self._name = f"korean-{_checksum(path)}"
        stored = self._memory.read(self._name)
        self._counts: dict[str, int] = stored if isinstance(stored, dict) else {}

    def count(self, finding: Finding) -> int:
        return self._counts.get(_key(finding), 0)

    def is_told(self, finding: Finding) -> bool:
        return f"told-{_key(finding)}" in self._counts

    def save(self, changes: dict[str, int]) -> bool:
        try:
            self._memory.write(self._name, {**self._counts, **changes})
        except OSError:
            return False
        return True


def _note(event: Event, path: str, findings: list[Finding], record: _Record) -> str:
    new = [finding for finding in findings if not record.is_told(finding)]
    if not new:
        return ""
    record.save({f"told-{_key(finding)}": 1 for finding in new})
    errors = _listing([finding for finding in new if finding.level == ERROR], MAX_ERRORS)
    advice = _listing([finding for finding in new if finding.level != ERROR], MAX_ADVICE)
    return _NOTED.format(path=_shown(path, event), findings=f"{errors}\n{advice}".strip())


def _listing(findings: list[Finding], limit: int) -> str:
    """A row for each wording, with its lines; each reason is given once."""
    by_wording: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        by_wording.setdefault((finding.rule, finding.text), []).append(finding)
    rows, explained = [], set()
    for first, *others in list(by_wording.values())[:limit]:
        row = f"line {first.line}: {text.plain(first.text)}" + (f" → {first.fix}" if first.fix else "")
        if lines := sorted({other.line for other in others} - {first.line}):
            row += f" (also line {', '.join(map(str, lines[:10]))}{' and more' if lines[10:] else ''})"
        rows.append(f"{row} [{first.level}]" + ("" if first.rule in explained else f" {first.hint('en')}"))
        explained.add(first.rule)
    if len(by_wording) > limit:
        rows.append(f"…and {len(by_wording) - limit} more; `sprag korean lint FILE` lists them all.")
    return "\n".join(rows)


def _key(finding: Finding) -> str:
    return _checksum(f"{finding.rule} {finding.text}")


def _checksum(value: str) -> str:
    return f"{crc32(value.encode('utf-8', 'replace')):08x}"


def _shown(path: str, event: Event) -> str:
    return text.plain(path.removeprefix(os.path.join(event.directory, "")))

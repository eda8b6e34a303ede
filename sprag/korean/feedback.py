"""What the model is told about its Korean, and how often."""

import os
from binascii import crc32

from sprag import text
from sprag.korean import state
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


class Feedback:
    """On one file in one session. It remembers what it has raised by checksums, not by the text."""

    def __init__(self, session_id: str, path: str, directory: str) -> None:
        self._shown = text.plain(path.removeprefix(os.path.join(directory, "")))
        self._record = state.RAISED.of(session_id, _checksum(path))
        stored = self._record.read()
        self._counts = stored if isinstance(stored, dict) else {}

    def denial(self, findings: list[Finding]) -> str:
        """Why the write is denied, or an empty string."""
        errors = [finding for finding in findings if finding.level == ERROR and self._denials(finding) < MAX_BLOCKS]
        # A denial that cannot be counted could repeat for ever.
        if errors and self._save({_key(error): self._denials(error) + 1 for error in errors}):
            return _DENIED.format(path=self._shown, findings=_listing(errors, MAX_ERRORS))
        return ""

    def note(self, findings: list[Finding]) -> str:
        """The findings that the model has not been told of yet, or an empty string."""
        new = [finding for finding in findings if f"told-{_key(finding)}" not in self._counts]
        if not new:
            return ""
        self._save({f"told-{_key(finding)}": 1 for finding in new})
        errors = _listing([finding for finding in new if finding.level == ERROR], MAX_ERRORS)
        advice = _listing([finding for finding in new if finding.level != ERROR], MAX_ADVICE)
        return _NOTED.format(path=self._shown, findings=f"{errors}\n{advice}".strip())

    def _denials(self, finding: Finding) -> int:
        return self._counts.get(_key(finding), 0)

    def _save(self, changes: dict[str, int]) -> bool:
        try:
            self._record.write({**self._counts, **changes})
        except OSError:
            return False
        return True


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

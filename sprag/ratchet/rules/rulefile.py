"""The format of `ratchet.md`. People edit it, so reading is lenient and a change touches only its own lines.

    - 2026-12-25: a rule, which may wrap
    <!-- sprag {"on": ["Bash(git push *)"], "level": "remind"} -->

The comment starts in the first column, because only there does Claude Code strip it from an imported file.
Every tool call reads this file, so nothing here uses a regular expression.
"""

from __future__ import annotations

import io
import json
from itertools import islice

from sprag import encoding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TEMPLATE = "# Ratchet\n\nEach list item is a rule that Claude gets at the start of a session.\n\n## Rules\n\n"
MAX_BYTES, MAX_LINES, MAX_RULES = 5_000_000, 100_000, 5_000  # what lies beyond is not read
MAX_CHARS = 10_000  # of one rule, and of its comment
_CONFLICT_MARKS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_AS_SPRAG_WRITES_IT = ('{"on": ["Bash(', '{"when": {"on": ["Bash(')
_OPENER = "<!-- sprag "
_OPENERS = (_OPENER, "<!--sprag ")
_BULLETS = "-*+•"
_DECODER = json.JSONDecoder()  # `raw_decode` takes half the time of `json.loads`


class Entry:
    """One list item: the lines `start` up to `end`, and its comment's line if it has one."""

    __slots__ = ("body", "comment", "comment_line", "end", "heading", "marker", "start", "stray_line")

    def __init__(self, start: int, marker: str, body: str, heading: str) -> None:
        self.start, self.end = start, start + 1
        self.marker = marker  # all that precedes the body on its first line
        self.body = body
        self.heading = heading
        self.comment = ""
        self.comment_line = -1
        self.stray_line = -1  # of a comment that is not whole on a line of its own, and so is not read

    def extend(self, more: str, end: int) -> None:
        self.end = end
        if len(self.body) <= MAX_CHARS:  # past the limit it is not used, and growing it would take quadratic time
            self.body += " " + more

    @property
    def content(self) -> str:
        """What it says, wherever it stands in the file."""
        return f"{self.body}\n{self.comment}"


class Document:
    def __init__(self, data: bytes) -> None:
        self._saved = saved = encoding.Saved(data[:MAX_BYTES])
        self._lines = list(islice(io.StringIO(saved.text, newline=""), MAX_LINES + 1))
        self.is_cut = len(data) > MAX_BYTES or len(self._lines) > MAX_LINES
        if self.is_cut:
            self._lines.pop()  # half a rule could say the opposite
        is_clean = saved.readable(saved.text) == saved.text  # nearly always, and then no line needs a look of its own
        self.lines = self._lines if is_clean else [saved.readable(line) for line in self._lines]
        self.conflicts: list[int] = []  # the lines of git's markers
        if "<<<<<<<" in saved.text or ">>>>>>>" in saved.text:
            self.lines, self.conflicts = _without_conflict_marks(self.lines)
        self.orphans: list[int] = []  # the lines of comments that belong to no rule
        self.entries = _entries(self.lines, self.orphans)
        self.is_cut = self.is_cut or len(self.entries) > MAX_RULES
        del self.entries[MAX_RULES:]

    def added(self, body: str, details: dict[str, Any]) -> bytes:
        """With a rule at the end of the `Rules` section, or else of the file."""
        lines, newline = self._lines or [line + "\n" for line in TEMPLATE.splitlines()], self._newline()
        listed = [entry for entry in self.entries if entry.heading.lower() == "rules"]
        at = max(listed[-1].end, listed[-1].comment_line + 1) if listed else len(lines)
        before, after = lines[:at], lines[at:]
        if not before[-1].endswith(("\n", "\r")):
            before[-1] += newline
        new = [f"- {body}{newline}", *([comment(details) + newline] if details else [])]
        if after and after[0].strip() and not details:
            new.append(newline)  # or what follows would read as more of the rule
        return self._bytes([*before, *new, *after])

    def removed(self, entries: list[Entry]) -> bytes:
        gone = {number for entry in entries for number in (*range(entry.start, entry.end), entry.comment_line)}
        return self._bytes([line for number, line in enumerate(self._lines) if number not in gone])

    def changed(self, entry: Entry, body: str | None, details: dict[str, Any] | None) -> bytes:
        """With a rule's body or details replaced; None leaves that part as it is."""
        lines, last = list(self._lines), self._lines[entry.end - 1]
        ending = last[len(last.rstrip("\r\n")) :]
        if details is not None:
            line = comment(details) + self._newline()
            if entry.comment_line >= 0:
                lines[entry.comment_line] = line
            else:
                lines[entry.end - 1 : entry.end] = [last if ending else last + self._newline(), line]
                ending = ending or self._newline()
        if body is not None:
            lines[entry.start : entry.end] = [entry.marker + body + ending]
        return self._bytes(lines)

    def _newline(self) -> str:
        first = self._lines[0] if self._lines else ""
        return first[len(first.rstrip("\r\n")) :] or "\n"

    def _bytes(self, lines: list[str]) -> bytes:
        return self._saved.encode("".join(lines))


def comments(data: bytes) -> list[str]:
    """What follows each opener in a file, which is far quicker to find than its rules."""
    return encoding.Saved(data).text.replace(_OPENERS[1], _OPENER).split(_OPENER)[1:]


def cannot_match(comment: str, searchable: str) -> bool:
    """Whether an undecoded comment surely has one trigger only, which needs a word that the lower-case text lacks.

    Any spelling but Sprag's own could hide a second trigger, so the answer for it is no.
    """
    if not comment.startswith(_AS_SPRAG_WRITES_IT):
        return False
    glob, _, rest = comment.partition("(")[2].partition('"')
    if rest[:1] != "]" or "\\" in glob or "\\u006" in rest or '"on"' in rest or not glob.isascii():
        return False
    for word in glob.lower().replace("*", " ").split():  # noqa: SIM110 (a generator takes twice as long)
        if word not in searchable and word.isalnum():
            return True
    return False


def comment(details: dict[str, Any]) -> str:
    """No value can close the comment or name a file to import."""
    encoded = json.dumps(details, ensure_ascii=False).replace("->", "-\\u003e").replace("@", "\\u0040")
    return f"{_OPENER}{encoded} -->"


def details(entry: Entry) -> dict[str, Any] | None:
    """What the rule's comment holds; None if a hand edit broke it."""
    encoded = (entry.comment or "{}").strip()
    if len(encoded) > MAX_CHARS:
        return None
    try:
        found, end = _DECODER.raw_decode(encoded)
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) and end == len(encoded) else None


def strings(value: object) -> list[str]:
    """A hand-written comment may hold one string where Sprag writes a list."""
    return [each for each in (value if isinstance(value, list) else [value]) if each and isinstance(each, str)]


def searchable(target: str) -> str:
    """A call's target in which to look for a trigger's words in lower case, even where quotes break them up."""
    bare = target.replace('"', "").replace("'", "").replace("\\\n", "").replace("\\", "").replace("`", "")
    return (target if bare == target else f"{target} {bare}").lower()


def _without_conflict_marks(lines: list[str]) -> tuple[list[str], list[int]]:
    """The lines with git's markers blanked, and the common ancestor's text too; and where the markers stood."""
    marks: list[int] = []
    kept, in_ancestor = [], False
    for number, line in enumerate(lines):
        if is_mark := line.lstrip().startswith(_CONFLICT_MARKS) and ("<" in line or ">" in line or bool(marks)):
            in_ancestor = line.startswith("|")
            marks.append(number)
        kept.append("\n" if is_mark or in_ancestor else line)
    return kept, marks


def _entries(lines: list[str], orphans: list[int]) -> list[Entry]:
    entries: list[Entry] = []
    current: Entry | None = None  # the item that a wrapped line or a comment would belong to
    heading, skip_to = "", _front_matter_end(lines)
    unclosed: set[str] = set()
    for number, line in enumerate(lines):
        bare = line.strip()
        if number < skip_to or not bare:
            continue
        indented = line[0] in " \t"
        if bare.startswith(_OPENERS) and bare.endswith("-->"):
            if current:
                current.comment, current.comment_line = bare.partition("sprag")[2][1:-3], number
            else:
                orphans.append(number)
            current = None
            continue
        if (width := _marker_width(bare)) and not (current and indented and _depth(line) > _depth(current.marker) + 1):
            body = bare[width:].lstrip()
            current = Entry(number, line[: len(line.rstrip()) - len(body)], body, heading)
            entries.append(current)
            if len(entries) > MAX_RULES:
                break
        elif bare.startswith("<!--"):
            skip_to = number if "-->" in bare else _block_end(lines, number, "-->", unclosed)
        elif bare.startswith(("```", "~~~")) and bare[0] not in bare.lstrip(bare[0]):
            skip_to = _block_end(lines, number, bare[:3], unclosed)
            if current and indented:
                current.extend(" ".join(each.strip() for each in lines[number:skip_to]), skip_to)
            else:
                current = None
        elif bare[0] == "#" and bare.lstrip("#")[:1] in ("", " ", "\t"):
            heading, current = (bare.strip("# \t") if bare.startswith("##") else ""), None
        elif current and (indented or current.end == number) and bare.strip("-*_=+• \t"):
            current.extend(bare, number + 1)
        else:
            current = None
        if current and "sprag {" in bare and "<!--" in bare:
            current.stray_line = number
    return entries


def _depth(line: str) -> int:
    """An item nested under another is part of it: alone, `- force-push` under `- Never:` would say the opposite."""
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip())


def _marker_width(bare: str) -> int:
    """The length of a list marker such as `-` or `12.`, or 0 if the line is no item."""
    if bare[0] in _BULLETS:
        return 1 if bare[1:2].isspace() and bare.strip("-*_ \t") else 0
    digits = len(bare) - len(bare.lstrip("0123456789"))
    return digits + 1 if 0 < digits < 4 and bare[digits : digits + 2] in (". ", ") ", ".\t", ")\t") else 0


def _block_end(lines: list[str], start: int, closer: str, unclosed: set[str]) -> int:
    """The line after a code block or comment. One that never closes hides nothing, so that no rule is lost to it."""
    for number in range(start + 1, 0 if closer in unclosed else len(lines)):
        bare = lines[number].strip()
        if (closer in bare and not bare.startswith(_OPENERS)) if closer == "-->" else bare.startswith(closer):
            return number + 1
    unclosed.add(closer)
    return start + 1


def _front_matter_end(lines: list[str]) -> int:
    if len(lines) < 2 or lines[0].strip() != "---" or not lines[1].partition(":")[0].isidentifier():
        return 0
    return next((number + 1 for number in range(1, len(lines)) if lines[number].strip() == "---"), 0)

"""The format of `ratchet.md`. People edit it, so reading is lenient and a change touches only its own lines.

    - 2026-12-25: a rule, which may wrap
    <!-- sprag {"on": ["Bash(git push *)"], "level": "remind"} -->

The comment starts in the first column, because only there does Claude Code strip it from an imported file.
Every tool call reads this file, so nothing here uses a regular expression.
"""

from __future__ import annotations

import io
import json

from sprag import encoding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TEMPLATE = "# Ratchet\n\nEach list item is a rule that Claude gets at the start of a session.\n\n## Rules\n\n"
_OPENER = "<!-- sprag "
_OPENERS = (_OPENER, "<!--sprag ")
_BULLETS = "-*+•"
_DECODER = json.JSONDecoder()  # `raw_decode` takes half the time of `json.loads`, and a tool call decodes every comment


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

    @property
    def content(self) -> str:
        """What it says, wherever it stands in the file."""
        return f"{self.body}\n{self.comment}"


class Document:
    def __init__(self, data: bytes) -> None:
        self._saved = saved = encoding.Saved(data)
        self._lines = io.StringIO(saved.text, newline="").readlines()
        is_clean = saved.readable(saved.text) == saved.text  # nearly always, and then no line needs a look of its own
        self.entries = _entries(self._lines if is_clean else [saved.readable(line) for line in self._lines])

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


def may_have_comments(data: bytes) -> bool:
    return b"<!--" in data or b"\0" in data  # in UTF-16 the opener is other bytes


def comment(details: dict[str, Any]) -> str:
    """No value can close the comment or name a file to import."""
    encoded = json.dumps(details, ensure_ascii=False).replace("->", "-\\u003e").replace("@", "\\u0040")
    return f"{_OPENER}{encoded} -->"


def details(entry: Entry) -> dict[str, Any] | None:
    """What the rule's comment holds; None if a hand edit broke it."""
    encoded = (entry.comment or "{}").strip()
    try:
        found, end = _DECODER.raw_decode(encoded)
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) and end == len(encoded) else None


def _entries(lines: list[str]) -> list[Entry]:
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
            current = None
            continue
        if (width := _marker_width(bare)) and not (current and indented and _depth(line) > _depth(current.marker) + 1):
            body = bare[width:].lstrip()
            current = Entry(number, line[: len(line.rstrip()) - len(body)], body, heading)
            entries.append(current)
        elif bare.startswith("<!--"):
            skip_to = number if "-->" in bare else _block_end(lines, number, "-->", unclosed)
        elif bare.startswith(("```", "~~~")) and bare[0] not in bare.lstrip(bare[0]):
            skip_to = _block_end(lines, number, bare[:3], unclosed)
            if current and indented:
                current.body += " " + " ".join(each.strip() for each in lines[number:skip_to])
                current.end = skip_to
            else:
                current = None
        elif bare[0] == "#" and bare.lstrip("#")[:1] in ("", " ", "\t"):
            heading, current = (bare.strip("# \t") if bare.startswith("##") else ""), None
        elif current and (indented or current.end == number) and bare.strip("-*_=+• \t"):
            current.body += " " + bare
            current.end = number + 1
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

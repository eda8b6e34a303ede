"""Shortens a user's message so that what they asked for survives: pasted text goes first, then the middle."""

from __future__ import annotations

import re

from sprag import datafile, text

MOST_CHARS = 300
CUT = "[…]"

_PATTERNS = datafile.Patterns(__file__, "pasted")
_HEAD_SHARE = 0.55
_LONGEST_WORD = 20


def of(message: str) -> str:
    """One line of at most `MOST_CHARS` characters. The message must be masked already."""
    line = text.plain(message)
    if len(line) > MOST_CHARS:
        line = _PATTERNS["long-path"].sub(r"…/\1", text.plain(_without_pasted(message)))
    if len(line) <= MOST_CHARS:
        return line
    room = MOST_CHARS - len(f" {CUT} ")
    head = re.sub(rf" \S{{0,{_LONGEST_WORD}}}$", "", line[: int(room * _HEAD_SHARE)])
    tail = re.sub(rf"^\S{{0,{_LONGEST_WORD}}} ", "", line[len(head) - room :])
    return f"{head} {CUT} {tail}"


def _without_pasted(message: str) -> str:
    lines = [line for line in _PATTERNS["fenced"].sub(f"\n{CUT}\n", message).split("\n") if line.strip()]
    kept = [line if _is_prose(line) else CUT for line in lines]
    if set(kept) == {CUT}:
        return message
    return " ".join(line for line, before in zip(kept, ["", *kept]) if not line == before == CUT)


def _is_prose(line: str) -> bool:
    if _PATTERNS.found("output", line):
        return False
    words = _PATTERNS["inline-code"].sub("code", line).split()
    plain_words = sum(map(bool, map(_PATTERNS["word"].search, words)))
    return 2 * plain_words >= len(words)

"""The short, masked pieces of text that the store keeps. Hooks use them too, so that both see the same text."""

import re
from collections.abc import Sequence
from itertools import islice

from sprag import secrets

TARGET_CHARS = 1200
PROMPT_CHARS = 800
REPORT_CHARS = 600
ERROR_CHARS = 2400
GAP = "\n…\n"

_MARGIN = 1000  # masked before cutting, so that no cut parts a secret from the name that gives it away
_ERROR_LINE_CHARS = 300
_HEAD_LINES, _MIDDLE_LINES, _TAIL_LINES = 6, 10, 12
_TROUBLE = "error|fatal|fail|denied|not found|no such|cannot|refused|invalid|unknown"


def ends(text: str, limit: int, known_secrets: Sequence[str] = ()) -> tuple[str, list[str]]:
    """The start and end of a text, masked, and the secrets that were found in it."""
    head, tail = limit * 2 // 3, limit // 3
    if len(text) > limit + 2 * _MARGIN and "PRIVATE KEY" not in text:  # a key is longer than the margin
        text = text[: head + _MARGIN] + GAP + text[-tail - _MARGIN :]
    found = secrets.find(text)
    if found or known_secrets:
        text = secrets.replace(text, [*found, *known_secrets])
    if len(text) > limit:
        text = text[:head] + GAP + text[-tail:]
    return (text if text.isascii() else text.encode("utf-8", "replace").decode()), found


def error(text: str, known_secrets: Sequence[str] = ()) -> tuple[str, list[str]]:
    """An error's first and last lines, and those between that look like trouble; and the secrets found."""
    if "PRIVATE KEY" in text:
        text = secrets.mask(text)  # while its first and last lines are still together
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]", "", text)
    lines = [line.rstrip()[:_MARGIN] for line in text.split("\n") if line.strip()]
    if len(lines) > _HEAD_LINES + _TAIL_LINES:
        between = lines[_HEAD_LINES:-_TAIL_LINES]
        is_trouble = re.compile(_TROUBLE).search
        trouble = (line for line in between if is_trouble(line.lower()))
        lines = [*lines[:_HEAD_LINES], *islice(trouble, _MIDDLE_LINES), *lines[-_TAIL_LINES:]]
    kept = "\n".join(lines)
    found = secrets.find(kept)
    masked = secrets.replace(kept, [*found, *known_secrets])
    kept = "\n".join(line[:_ERROR_LINE_CHARS] for line in masked.split("\n"))
    if len(kept) > ERROR_CHARS:
        kept = kept[: ERROR_CHARS // 2] + GAP + kept[-ERROR_CHARS // 2 :]
    return kept.encode("utf-8", "replace").decode(), found

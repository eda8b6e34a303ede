"""Counts calls in a row that only look or check. Hooks and the replay of history count alike."""

from __future__ import annotations

from sprag.calls import kinds, vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

LOOKUPS, CHECKS = "lookups", "checks"  # the categories of stretch


def is_denial(result: str) -> bool:
    """Whether a call never ran. A hook gets no error flag with a result, so its first line has to tell."""
    first = result[:300].partition("\n")[0].lower()
    is_output = first.startswith("exit code") or first.lstrip()[:1].isdigit()  # a Read numbers its lines
    return not is_output and vocabulary.holds(first, (*vocabulary.DENIED, *vocabulary.REJECTED))


def extend_stretch(category: str, count: int, batch: Iterable[str]) -> tuple[str, int]:
    """The stretch under way, and its calls so far, after one response's calls. ("", 0) if there is none.

    The first check ends a stretch of look-ups and begins one of checks, which later look-ups then belong to.
    """
    done = [each for each in batch if each != kinds.NEUTRAL]
    if not {kinds.LOOKUP, kinds.CHECK}.issuperset(done):
        return "", 0
    if kinds.CHECK in done and category != CHECKS:
        return CHECKS, len(done)
    return category or (LOOKUPS if done else ""), count + len(done)

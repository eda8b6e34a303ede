"""Whether larger work was framed: a goal, constraints, how to verify, and when it is done."""

from typing import Any

from sprag.datafile import Patterns

_WORDS = Patterns(__file__, "frame")
PARTS = ("constraints", "verify", "done-when")  # the request itself is the goal
# What Claude Code sends when the user approves a plan and clears the context.
APPROVED_PLAN = "Implement the following plan"
_LONGEST = 20_000


def parts_in(text: str) -> list[str]:
    lowered = text[:_LONGEST].lower().replace("’", "'")
    return [part for part in PARTS if _WORDS.found(part, lowered)]


def hands_over_work(arguments: dict[str, Any]) -> bool:
    """Whether a subagent is asked to change something. A search or a review needs no frame."""
    if _WORDS.found("read-only-agent", str(arguments.get("subagent_type") or "")):
        return False
    title = str(arguments.get("description") or arguments.get("prompt") or "")[:200]
    return not _WORDS.found("look-up", title) or _WORDS.found("change", title)

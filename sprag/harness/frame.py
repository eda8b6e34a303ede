"""Whether larger work was framed: a goal, constraints, how to verify, and when it is done."""

from typing import Any

from sprag.datafile import Patterns

_WORDS = Patterns(__file__, "frame")
PARTS = ("constraints", "verify", "done-when")  # the request itself is the goal
_LONGEST = 20_000


def parts_in(text: str) -> list[str]:
    lowered = text[:_LONGEST].lower().replace("’", "'")
    return [part for part in PARTS if _WORDS.found(part, lowered)]


def is_plan(message: str) -> bool:
    """Whether the agent laid out what it would do, so that a yes approves it."""
    return len(_WORDS["step"].findall(message)) >= 2


def is_demanded_by(rule: str) -> bool:
    return _WORDS.found("demands-a-frame", rule)


def hands_over_work(arguments: dict[str, Any]) -> bool:
    """Whether a subagent is asked to change something. A search or a review needs no frame."""
    if _WORDS.found("read-only-agent", str(arguments.get("subagent_type") or "")):
        return False
    title = str(arguments.get("description") or arguments.get("prompt") or "")[:200]
    return not _WORDS.found("look-up", title) or _WORDS.found("change", title)

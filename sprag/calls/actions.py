"""What a tool call does, as far as delegation cares. Hooks and the replay of history judge calls alike."""

from __future__ import annotations

from sprag.transcript import tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

NEUTRAL = "neutral"  # bookkeeping
LOOK = "look"
CHECK = "check"  # a test, linter or build: its exit code exposes a wrong result
ACT = "act"  # any other command
EDIT = "edit"
DELEGATE = "delegate"
OUT_OF_REACH = "out-of-reach"  # needs the user, the web or an MCP server, none of which Sprag's agents have

LOOKUPS, CHECKS = "lookups", "checks"  # the categories of stretch

_LOOKING = tools.LOOKING - {"WebFetch", "WebSearch"}
_BOOKKEEPING = frozenset(
    "TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet TaskOutput ToolSearch BashOutput KillShell".split()
)
_OF_COMMAND = {"neutral": NEUTRAL, "lookup": LOOK, "check": CHECK, "build": CHECK, "edit": EDIT}


def kind(tool: str, target: str) -> str:
    if tool in tools.SHELL:
        from sprag.calls import kinds

        return _OF_COMMAND.get(kinds.of_line(target), ACT)
    if tool in _LOOKING:
        return LOOK
    if tool in tools.EDITING:
        return EDIT
    if tool in tools.DELEGATING:
        return DELEGATE
    return NEUTRAL if tool in _BOOKKEEPING else OUT_OF_REACH


def extend_stretch(category: str, count: int, batch: Iterable[str]) -> tuple[str, int]:
    """The stretch under way, and its calls so far, after one response's calls. ("", 0) if there is none.

    The first check ends a stretch of look-ups and begins one of checks, which later look-ups then belong to.
    """
    done = [each for each in batch if each != NEUTRAL]
    if not {LOOK, CHECK}.issuperset(done):
        return "", 0
    if CHECK in done and category != CHECKS:
        return CHECKS, len(done)
    return category or (LOOKUPS if done else ""), count + len(done)

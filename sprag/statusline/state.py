"""What the statusline keeps. Drawing never opens the store, and hooks are told no figures, so each leaves files."""

from __future__ import annotations

from sprag.host.kept import SESSION, USER, Folder, Mark, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    class _Amounts(TypedDict, total=False):
        used_usd: float
        limit_usd: float

    class Limit(_Amounts):
        used_percentage: float
        resets_at: float | None

    class Course(TypedDict):
        resets_at: float
        readings: list[tuple[float, float]]  # when each higher percentage was first seen

    class Spike(TypedDict):
        code: str
        time: float  # from which its lifetime counts


# Left by the line: the last believable usage limits, under five_hour, seven_day and spend_limit.
LIMITS: Value[dict[str, Limit]] = Value(SESSION, "limits")
# The same as this terminal was given them, before the other terminals' later readings were applied.
OWN_LIMITS: Value[dict[str, Limit]] = Value(SESSION, "own-limits")
# Left by every terminal's line: how a limit, by its name, has risen in its current window.
COURSE: Value[Course] = Value(USER, "limit-course-{}")
# Left by the line: the size of the context and of its window, and the transcript's length at that moment.
CONTEXT: Value[dict[str, Any]] = Value(SESSION, "context")
# The same from before the last compaction, to notice a host that goes on repeating it.
OUTDATED_CONTEXT: Value[dict[str, Any]] = Value(SESSION, "outdated-context")

# Left for the line: the session's hit rate and spike chip.
ACTIVITY: Value[dict[str, Any]] = Value(SESSION, "activity", from_history=True)
# Left for the line: the month's cost, and what caching saved.
TOTALS: Value[dict[str, Any]] = Value(USER, "totals", from_history=True)
# The part of those totals that comes from rows too old to change.
SETTLED_TOTALS: Value[dict[str, Any]] = Value(USER, "totals-settled", from_history=True)
# For `main` or `agents`: until when the launcher leaves those figures and the index as they are, and for how long.
INDEX_PAUSE: Value[tuple[int, int]] = Value(SESSION, "index-pause-{}")
# For the same, once the pause is at its longest: the size of the batch of the last renewal and of those since.
PASSED_OVER: Value[int] = Value(SESSION, "index-passed-{}")
# The number of calls that nine in ten of the user's prompts stay within.
USUAL_CALLS: Value[dict[str, int]] = Value(USER, "spike-baseline", from_history=True)

# A warning was given: of a limit, by its name and as it stood then, or of the context, by its level.
WARNED_OF_LIMIT: Value[Limit] = Value(SESSION, "warned-{}")
WARNED_OF_CONTEXT = Mark(SESSION, "warned-context-{}")
# The context is close to a level, so every batch of calls is looked at.
CONTEXT_NEAR = Mark(SESSION, "context-near")
# Warnings that the model got during a turn, and that the user gets at its end.
UNSHOWN_WARNINGS: Value[str] = Value(SESSION, "warned-owed")

# The user has been told of `sprag install`, or has run it.
OFFERED = Mark(USER, "statusline-offered")
# The script that the statusline setting runs, and the record of the setting that it replaced.
SHIMS = Folder("shims")

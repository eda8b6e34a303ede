"""Which failures have one cause, and which of those are only retries of each other."""

from __future__ import annotations

from sprag.calls import failures
from sprag.ratchet.repeats import findings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from sprag.ratchet.repeats.queries import FailureRow


def by_cause(rows: Sequence[FailureRow]) -> list[list[FailureRow]]:
    """The failures that a rule could prevent. Signatures that share a remedy count as one cause."""
    by_name: dict[str, list[FailureRow]] = {}
    for row in rows:
        if not row["coded"]:
            by_name.setdefault(findings.cause_name(row), []).append(row)
    groups = ([row for name in names for row in by_name[name]] for names in _joined_by_remedy(by_name))
    return [group for group in groups if _is_avoidable(group)]


def occurrences(group: list[FailureRow]) -> list[list[FailureRow]]:
    """A session's failures are one occurrence until one of them has been fixed."""
    found: list[list[FailureRow]] = []
    current: dict[str, list[FailureRow]] = {}
    for row in sorted(group, key=lambda row: row["time"]):
        retries = current.get(row["session"])
        if retries and not any(each["fixed"] and each["fixed"] < row["time"] for each in retries):
            retries.append(row)
        else:
            current[row["session"]] = [row]
            found.append(current[row["session"]])
    return found


def _joined_by_remedy(by_name: dict[str, list[FailureRow]]) -> list[list[str]]:
    """The names, in sets that are linked by a remedy in common, directly or through another name."""
    group_of: dict[str, list[str]] = {}  # the keys and the members are both names and remedies
    for name, members in by_name.items():
        group = group_of[name] = [name]
        for remedy in dict.fromkeys(key for row in members for key in _remedy_keys(row)):
            other = group_of.setdefault(remedy, group)
            if other is not group:
                other += group
                group_of.update(dict.fromkeys(group, other))
                group = other
            group.append(remedy)
    distinct = {id(group): group for group in group_of.values()}
    return [[key for key in group if key in by_name] for group in distinct.values()]


def _remedy_keys(row: FailureRow) -> list[str]:
    """Two failures share a key if they differ only in names and had one remedy, or if the same change cured both."""
    remedy, _, change = (row["remedy"] or "").partition(findings.EXACT_CHANGE)
    keys = []
    if remedy.endswith(findings.ANY_NAME):
        keys.append(f"{row['outline']}:{findings.project_part(row)}:{remedy}")
    if change:
        keys.append(f"{row['project']}{findings.EXACT_CHANGE}{change}")
    return keys


def _is_avoidable(group: list[FailureRow]) -> bool:
    """A red or unclear failure counts only if it came in two sessions and running the command differently cured it."""
    proven = any(row["remedy"] for row in group) and len({row["session"] for row in group}) > 1
    return proven or any(row["kind"] == failures.MISTAKE for row in group)

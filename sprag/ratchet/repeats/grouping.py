"""Which failures have one cause, which of those are only retries of each other, and when a cause has come back."""

from __future__ import annotations

from sprag.calls import failures
from sprag.ratchet.repeats import findings
from sprag.ratchet.repeats.lessons.case import ANY_NAME, PART_OF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from sprag.ratchet.repeats.queries import FailureRow


def by_cause(rows: Sequence[FailureRow]) -> list[list[FailureRow]]:
    """Failures with one lesson, and those linked to them, directly or through others."""
    by_name: dict[str, list[FailureRow]] = {}
    for row in rows:
        by_name.setdefault(findings.cause_name(row), []).append(row)
    group_of: dict[str, list[str]] = {}  # a link is spelled like a name, and may be one
    for name, members in by_name.items():
        group = group_of.setdefault(name, [name])
        for link in dict.fromkeys(link for row in members for link in _links(row)):
            if link[0] == PART_OF and (link := link[1:]) not in by_name:
                continue
            other = group_of.setdefault(link, [link])
            if other is not group:
                other += group
                group_of.update(dict.fromkeys(group, other))
                group = other
    distinct = {id(group): group for group in group_of.values()}.values()
    return [[row for name in group for row in by_name.get(name, ())] for group in distinct]


def has_come_back(group: Sequence[FailureRow]) -> bool:
    """In as many sessions as its lesson needs. The very same mistake never needs more than two."""
    counted = [row for row in group if row["needs"]]
    needs = min((row["needs"] or 0 for row in counted), default=None)
    if needs is None:
        return False
    mistakes = {(row["signature"], row["session"]) for row in counted if row["kind"] == failures.MISTAKE}
    same_twice = len({signature for signature, _ in mistakes}) < len(mistakes)
    return (same_twice or len({row["session"] for row in group}) >= needs) and len(occurrences(group)) > 1


def occurrences(group: Sequence[FailureRow]) -> list[list[FailureRow]]:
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


def _links(row: FailureRow) -> list[str]:
    """A link holds within one project, unless the errors differ only in names."""
    own = findings.project_part(row["project"])
    return [f"{link}:{'' if link[0] == ANY_NAME and not row['local'] else own}" for link in row["links"].split()]

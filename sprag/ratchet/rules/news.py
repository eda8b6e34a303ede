"""What the user is told about rule files at a session's start, each thing once."""

from __future__ import annotations

from sprag import config, text
from sprag.host.kept import Value
from sprag.messages import t
from sprag.ratchet import rules, state
from sprag.ratchet.rules import RatchetRule, ownership, review

_TRIGGERS_SHOWN = 5
_NUMBERS_SHOWN = 60
_MOST_REMEMBERED = 20_000


def claim(in_scope: list[RatchetRule], project_root: str, directory: str) -> list[str]:
    """The lines that are due, which will not be due again."""
    ownership.keep_those_of_undo_steps()
    lines = []
    for file_path in rules.files(project_root, directory) if config.notice_on("setup") else ():
        told = state.FAULTS_TOLD.of(project_root, rules.digest(file_path))
        first_of_cause = {each.cause: each for each in reversed(review.of_file(file_path, thorough=False))}
        if (before := told.read() or []) != sorted(first_of_cause):
            lines += [f"Sprag: {finding}" for cause, finding in first_of_cause.items() if cause not in before]
            _remember(told, sorted(first_of_cause))  # a fault that was mended is told again if it returns
    theirs = [rule for rule in in_scope if not rule.is_own]
    if theirs and config.notice_on("repository") and _claim_new(theirs, project_root):
        lines += _introduction(theirs)
    return lines


def _claim_new(theirs: list[RatchetRule], project_root: str) -> bool:
    """By rule, so that moving between branches or removing a rule says nothing new."""
    from hashlib import sha256  # unlike `rules.digest`, a repository cannot forge it

    told = state.REPOSITORY_TOLD.of(project_root)
    before = told.read() or []
    digests = {sha256(ownership.identity(rule.entry).encode("utf-8", "replace")).hexdigest()[:24] for rule in theirs}
    if new := digests.difference(before):
        _remember(told, [*before, *sorted(new)][-_MOST_REMEMBERED:])
    return bool(new)


def _remember(told: Value[list[str]], what: list[str]) -> None:
    try:
        told.write(what)
    except OSError:
        pass  # in a read-only home it is told each time, which is better than never


def _introduction(theirs: list[RatchetRule]) -> list[str]:
    places = ", ".join(map(text.path, dict.fromkeys(rule.path for rule in theirs)))
    stopping = []
    for level in rules.LEVELS[:0:-1]:
        on = dict.fromkeys(trigger for rule in theirs if rule.level == level for trigger in rule.on)
        widest = sorted(on, key=len)[:_TRIGGERS_SHOWN]
        if shown := ", ".join(text.clip(text.visible(trigger), 60) for trigger in widest):
            shown = t("rules.notice_more", shown=shown, n=len(on) - len(widest)) if len(on) > len(widest) else shown
            stopping.append(t(f"rules.notice_{level}", triggers=shown))
    opening = t("rules.notice_repository", n=len(theirs), paths=places)
    return [opening, *(stopping or [t("rules.notice_stops_nothing")]), t("rules.notice_remedy"), *_if_yours(theirs)]


def _if_yours(theirs: list[RatchetRule]) -> list[str]:
    """A file that git does not track came with no clone. It may have come in an archive, so only the user can say."""
    from sprag.host import git

    untracked = set(filter(git.is_untracked, {rule.path for rule in theirs}))
    numbers = [str(rule.number) for rule in theirs if rule.path in untracked]
    return [t("rules.notice_untracked", numbers=" ".join(numbers[:_NUMBERS_SHOWN]))] if numbers else []

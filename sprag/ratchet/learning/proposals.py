"""Proposals as candidates, and what ties a rule to the messages behind it."""

from __future__ import annotations

import json
import os
import sqlite3

from sprag.host import paths, project
from sprag.ratchet import rules
from sprag.ratchet.learning import evidence, queries
from sprag.ratchet.learning.queries import Copy, Proposal
from sprag.ratchet.rules import RatchetRule, edits

_LEARNED = "learned:"


def name_for(wording: str) -> str:
    return _LEARNED + rules.digest(rules.comparable(wording))


def name_of(rule: RatchetRule) -> str:
    """What a rule's citations are kept under. One that came from a proposal keeps its name when it is reworded."""
    return str(rule.details.get("learned") or name_for(rule.text))


def learned(db: sqlite3.Connection) -> list[Proposal]:
    """All that came from the user's words, also those dismissed or promoted."""
    return [each for each in queries.proposals(db) if each.name.startswith(_LEARNED)]


def named(db: sqlite3.Connection, candidate_id: str) -> Proposal | None:
    return next((each for each in learned(db) if each.id == candidate_id), None)


def dismissed(db: sqlite3.Connection) -> list[Proposal]:
    return [each for each in learned(db) if each.dismissed]


def waiting(db: sqlite3.Connection) -> list[Proposal]:
    """Those that await the user's word, the most often said first."""
    found = [each for each in learned(db) if not each.dismissed and not promoted_as(each)]
    return sorted(found, key=lambda each: -len(evidence.sessions_of(each.cited)))


def promoted_as(proposal: Proposal) -> RatchetRule | None:
    in_force = [rule for rule in rules.in_scope(root_of(proposal)) if not _is_replaced(rule, proposal)]
    made_from_it = (rule for rule in in_force if rule.details.get("learned") == proposal.name)
    return next(made_from_it, None) or edits.duplicate(proposal.text, in_force)


def replaced(proposal: Proposal) -> RatchetRule | None:
    """The rule that it contradicts or gives a trigger, while that stands as it did."""
    return next((rule for rule in rules.in_scope(root_of(proposal)) if _is_replaced(rule, proposal)), None)


def version_of(rule: RatchetRule) -> str:
    """It is stored, so it takes only the fields that are set: one that a later release adds changes nothing."""
    given = {name: value for name, value in rule.trigger._asdict().items() if value}
    return rules.digest(json.dumps([rule.text, given], sort_keys=True))


def root_of(proposal: Proposal) -> str:
    return project.on_disk(proposal.project) or proposal.project


def scope_of(proposal: Proposal) -> str:
    if old := replaced(proposal):
        return old.scope
    is_the_users = proposal.written.startswith(os.path.join(paths.config_dir(), ""))
    return "global" if is_the_users or len(proposal.projects) > 1 else "project"


def is_against(rule: RatchetRule, copy: Copy, root: str) -> bool:
    """Whether a message was typed while the rule was in force there."""
    return copy.time > rule.since and (rule.scope == "global" or copy.project == project.key(root))


def said_again(db: sqlite3.Connection, rule: RatchetRule, root: str) -> list[Copy]:
    """The messages that `learn` has cited for a rule in force, oldest first."""
    later = [copy for copy in queries.cited_by(db, name_of(rule)) if is_against(rule, copy, root)]
    return list({(copy.time, copy.text): copy for copy in later}.values())


def _is_replaced(rule: RatchetRule, proposal: Proposal) -> bool:
    return bool(proposal.replaces) and version_of(rule) == proposal.replaces

"""Proposals as candidates, and what ties a rule to the messages behind it."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence

from sprag.host import project
from sprag.ratchet import rules
from sprag.ratchet.learning import evidence, queries
from sprag.ratchet.learning.queries import Copy, Proposal
from sprag.ratchet.rules import RatchetRule, edits

_LEARNED, _WORDED = "learned:", "worded:"


def name_for(wording: str) -> str:
    return _LEARNED + rules.digest(rules.comparable(wording))


def name_for_failure(number: int) -> str:
    return f"{_WORDED}{number}"


def name_of(rule: RatchetRule) -> str:
    """What a rule's citations are kept under. One that came from a proposal keeps its name when it is reworded."""
    return str(rule.details.get("learned") or name_for(rule.text))


def learned(db: sqlite3.Connection) -> list[Proposal]:
    """All that came from the user's words, also those dismissed or promoted."""
    return [each for each in queries.proposals(db) if each.name.startswith(_LEARNED)]


def waiting(db: sqlite3.Connection) -> list[Proposal]:
    """Those that await the user's word, the most often said first."""
    found = [each for each in learned(db) if not each.dismissed and not _is_promoted(each)]
    return sorted(found, key=lambda each: -len(evidence.sessions_of(queries.cited_by(db, each.name))))


def said_again(db: sqlite3.Connection, rule: RatchetRule, root: str) -> list[Copy]:
    """The messages that `learn` has cited for a rule, and that came after it."""
    cited = queries.cited_by(db, name_of(rule))
    later = [copy for copy in cited if copy.time > rule.since]
    in_reach = [copy for copy in later if rule.scope == "global" or copy.project == project.key(root)]
    return list({(copy.time, copy.text): copy for copy in in_reach}.values())


def replaced(proposal: Proposal, in_force: Sequence[RatchetRule]) -> RatchetRule | None:
    return next((rule for rule in in_force if rule.key == proposal.replaces), None)


def rules_around(proposal: Proposal) -> list[RatchetRule]:
    return rules.in_scope(project.on_disk(proposal.project) or proposal.project)


def _is_promoted(proposal: Proposal) -> bool:
    in_force = rules_around(proposal)
    typed_since = not proposal.replaces and edits.duplicate(proposal.text, in_force)
    return bool(typed_since) or any(rule.details.get("learned") == proposal.name for rule in in_force)

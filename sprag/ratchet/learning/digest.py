"""What `learn` shows the model: the messages that fit the budget, the rules, and the failures that need wording."""

from __future__ import annotations

import math
import sqlite3
from typing import Any

from sprag import clock, text
from sprag.host import project
from sprag.host.hook import host_length
from sprag.messages import t
from sprag.ratchet import rules, state
from sprag.ratchet.learning import evidence, proposals, queries
from sprag.ratchet.learning.evidence import Message, rule_id
from sprag.ratchet.learning.queries import Proposal
from sprag.ratchet.repeats import candidates
from sprag.ratchet.rules import RatchetRule
from sprag.store.queries import Window

BUDGET_CHARS = 120_000
PAGE_CHARS = 28_000  # with its frame, below the 30,000 that the host passes on from a command

_MOST_FAILURES = 10
_RULE_CELLS, _CALL_CELLS = 300, 70


class Digest:
    """`everything` lifts the budget, and keeps the messages that a rule already cites."""

    def __init__(self, db: sqlite3.Connection, window: Window, root: str, directory: str, everything: bool) -> None:
        self.rules = rules.in_scope(root, directory)
        self.last_learned = state.LEARNED_AT.of(project.key(root)).read() or 0.0
        found = evidence.gather(db, window)
        if not everything:
            cited = {copy.id for rule in self.rules for copy in queries.cited_by(db, proposals.name_of(rule))}
            found = [message for message in found if not cited.issuperset(message.ids)]
        self.messages = found if everything else _within_budget(found)
        self.left_out = len(found) - len(self.messages)
        self.sessions = {session for message in self.messages for session in message.sessions}

        def concerned(projects: list[str]) -> bool:
            return window.projects is None or not set(window.projects).isdisjoint(projects)

        unworded = [
            each for each in candidates.open_candidates(db) if concerned(each.projects) and not each.draft.ready
        ]
        self.failures = unworded if everything else unworded[:_MOST_FAILURES]
        self.proposed = [each for each in proposals.waiting(db) + proposals.dismissed(db) if concerned([each.project])]

    def as_json(self) -> dict[str, Any]:
        return {
            "messages": [{**each.as_json(), "new": each.time > self.last_learned} for each in self.messages],
            "messages_left_out": self.left_out,
            "failures": [
                {"id": each.id, "call": each.draft.what, "error": each.draft.error, "sessions": len(each.sessions)}
                for each in self.failures
            ],
            "rules": [{"id": rule_id(rule), "text": rule.text, "date": rule.date or None} for rule in self.rules],
            "proposed": [{"id": each.id, "text": each.text, "dismissed": each.dismissed} for each in self.proposed],
            "tokens": self.tokens(),
        }

    def tokens(self) -> int:
        """An estimate. Ids and dates take more tokens than their length suggests."""
        return text.tokens("\n".join(self._lines())) + 4 * len(self.messages)

    def pages(self) -> list[list[str]]:
        """Of about one size. A page that goes on with a session repeats its heading."""
        lines = self._lines()
        total = sum(host_length(line) + 1 for line in lines)
        room = min(PAGE_CHARS, total / math.ceil(total / PAGE_CHARS or 1) + 1000)
        pages: list[list[str]] = [[]]
        used, heading = 0, ""
        for line in lines:
            heading = line if line.startswith("#") else heading
            if (used := used + host_length(line) + 1) > room:
                pages.append([] if line == heading else [heading])
                used = host_length(heading + line) + 2
            pages[-1].append(line)
        return pages

    def _lines(self) -> list[str]:
        """Each begins with an id or a heading of Sprag's, so no quoted text can pass for the frame."""
        sections = [
            (t("learn.rules"), [_rule_line(rule) for rule in self.rules]),
            (t("learn.proposed"), [_proposal_line(each) for each in self.proposed]),
            (t("learn.failures"), [f"{each.id} `{each.draft.what}`: {each.draft.error}" for each in self.failures]),
        ]
        by_session: dict[tuple[bool, str], list[Message]] = {}
        for message in self.messages:
            by_session.setdefault((message.time > self.last_learned, message.latest.session), []).append(message)
        for (new, _), said in by_session.items():
            heading = t("learn.session" if new else "learn.earlier_session", day=clock.local_day(said[0].time))
            sections.append((heading, [_line(message) for message in reversed(said)]))
        return [text.plain(line) for title, lines in sections if lines for line in (f"# {title}", *lines)]


def _within_budget(messages: list[Message]) -> list[Message]:
    used = 0
    return [message for message in messages if (used := used + len(_line(message))) <= BUDGET_CHARS]


def _line(message: Message) -> str:
    notes = [t("learn.in_sessions", n=len(message.sessions))] if len(message.sessions) > 1 else []
    if message.latest.rejected:
        notes.append(t("learn.rejecting", call=text.clip(text.plain(message.latest.rejected), _CALL_CELLS)))
    return " ".join([message.short_id, *(f"({note})" for note in notes), message.text])


def _rule_line(rule: RatchetRule) -> str:
    facts = ", ".join(filter(None, [rule.date, rule.level, *rule.on]))
    return f"{rule_id(rule)} ({text.clip(facts, _RULE_CELLS)}) {text.clip(rule.text, _RULE_CELLS)}"


def _proposal_line(proposal: Proposal) -> str:
    return f"{proposal.id} ({t('learn.dismissed' if proposal.dismissed else 'learn.waiting')}) {proposal.text}"

"""Tests what the model proposes against history and the rules. Nothing in it is trusted."""

from __future__ import annotations

import json
import sqlite3
from typing import Any, NamedTuple, Union

from sprag import secrets, text
from sprag.errors import SpragError, UsageError
from sprag.host import imports, project
from sprag.messages import t
from sprag.ratchet import rules
from sprag.ratchet.learning import evidence, proposals, queries
from sprag.ratchet.learning.queries import Copy, Proposal
from sprag.ratchet.repeats import candidates
from sprag.ratchet.repeats import queries as numbers
from sprag.ratchet.rules import RatchetRule, conditions, edits, validity
from sprag.ratchet.tracking import record
from sprag.store.queries import Window

MOST_CHARS = 100_000
_MOST_PROPOSALS = 50
_RULE_CHARS = 400
_MOST_GLOBS, _GLOB_CHARS = 10, 200
_SHORTEST_QUOTE = 12
_KINDS: dict[str, type] = {
    **dict.fromkeys(("rule", "id", "again", "replaces", "written"), str),
    **dict.fromkeys(("messages", *conditions.FIELDS), list),
    "forbids": bool,
}

Item = dict[str, Any]


class SaidAgain(NamedTuple):
    rule: RatchetRule


class Worded(NamedTuple):
    id: str
    text: str


Outcome = Union[Proposal, SaidAgain, Worded]


def parse(raw: str) -> list[object]:
    if len(raw) > MOST_CHARS:
        raise UsageError(t("learn.too_large", limit=MOST_CHARS))
    try:
        value = json.loads(raw)
    except (ValueError, RecursionError) as error:
        raise UsageError(t("learn.not_json", cause=shown(str(error)))) from None
    items = value if isinstance(value, list) else [value]
    if len(items) > _MOST_PROPOSALS:
        raise UsageError(t("learn.too_many", n=len(items), limit=_MOST_PROPOSALS))
    return items


def shown(untrusted: object) -> str:
    return text.clip(text.plain(secrets.mask(str(untrusted))), 100)


class Checker:
    """`take` keeps a proposal that passes, and raises SpragError with the cause for one that does not."""

    def __init__(self, db: sqlite3.Connection, root: str, directory: str) -> None:
        self._db, self._root, self._directory = db, root, directory
        self._rules = rules.in_scope(root, directory)
        self._messages = {
            name: message
            for message in evidence.gather(db, Window())
            for message_id in message.ids
            for name in (evidence.short(message_id), message_id)
        }

    def take(self, given: object) -> Outcome:
        item = _well_formed(given)
        if "again" in item:
            return self._said_again(item)
        if "rule" not in item:
            raise SpragError(t("learn.no_rule"))
        wording = edits.clean(item["rule"])
        if len(wording) > _RULE_CHARS:
            raise SpragError(t("learn.long_rule", n=len(wording), limit=_RULE_CHARS))
        named = item.get("id", "").upper()
        earlier = proposals.named(self._db, named)
        return self._word_failure(named, wording) if named and not earlier else self._new_rule(item, wording, earlier)

    def _said_again(self, item: Item) -> SaidAgain:
        rule = self._rule_named(item["again"])
        later = [copy.id for copy in self._cited(item) if proposals.is_against(rule, copy, self._root)]
        if not later:
            raise SpragError(t("learn.not_again", rule=evidence.rule_id(rule), day=rule.date or "?"))
        queries.cite(self._db, proposals.name_of(rule), later)
        return SaidAgain(rule)

    def _word_failure(self, named: str, wording: str) -> Worded:
        failure = next((each for each in candidates.open_candidates(self._db) if each.id == named), None)
        if not failure:
            raise SpragError(t("learn.no_candidate", id=shown(named)))
        if failure.draft.ready and not queries.wording(self._db, failure.number):
            raise SpragError(t("learn.has_draft", id=named))
        self._refuse_duplicate(wording, None)
        worded = Proposal(queries.WORDED.format(failure.number), failure.number, failure.projects[0], wording, {})
        queries.save(self._db, worded, [row["call"] for row in failure.failures if row["version"]])
        return Worded(named, wording)

    def _new_rule(self, item: Item, wording: str, earlier: Proposal | None) -> Proposal:
        old = self._rule_named(item["replaces"]) if "replaces" in item else None
        if old and old.path != rules.path(old.scope, self._root):
            raise SpragError(t("learn.in_other_file", rule=evidence.rule_id(old), path=text.path(old.path)))
        self._refuse_duplicate(wording, old)
        same = (
            each for each in proposals.learned(self._db) if proposals.name_for(each.text) == proposals.name_for(wording)
        )
        earlier = earlier or next(same, None)
        if earlier and (rule := proposals.promoted_as(earlier)) and not old:
            raise SpragError(t("learn.duplicate", rule=evidence.rule_id(rule)))
        cited = self._cited(item) or list(earlier.cited if earlier else ())
        name = earlier.name if earlier else proposals.name_for(wording)
        self._refuse_dismissed(name, wording, cited)
        details = {**validity.checked(item, {}), "learned": name}
        places = [copy.project for copy in cited] or [project.key(self._root)]
        home = project.key(self._root) if project.key(self._root) in places else places[-1]
        written = self._file_holding(item["written"]) if "written" in item else ""
        proposal = Proposal(name, 0, home, wording, details, proposals.version_of(old) if old else "", written, cited)
        self._require_evidence(proposal, old)
        proposal = proposal._replace(number=numbers.assign_number(self._db, [name]).number)
        queries.save(self._db, proposal, [copy.id for copy in cited])
        return proposal

    def _require_evidence(self, proposal: Proposal, old: RatchetRule | None) -> None:
        """What already stands in a file was said once by being written there, and needs only to be broken."""
        if not (proposal.written or (old and edits.duplicate(proposal.text, [old]))):
            if (sessions := len(evidence.sessions_of(proposal.cited))) < 2:
                raise SpragError(t("learn.one_session" if sessions else "learn.no_citations"))
            return
        rule = edits.preview(proposal.text, proposal.details, "project", self._root)
        if not rule.on:
            raise SpragError(t("learn.adds_nothing"))
        if not proposal.cited:
            hits = record.track_records(self._db, [rule], self._root)[0].hits if rule.forbids else []
            if len({hit["session"] for hit in hits}) < 2:
                raise SpragError(t("learn.not_broken"))

    def _refuse_duplicate(self, wording: str, replaced: RatchetRule | None) -> None:
        if same := edits.duplicate(wording, [rule for rule in self._rules if rule is not replaced]):
            raise SpragError(t("learn.duplicate", rule=evidence.rule_id(same)))

    def _refuse_dismissed(self, name: str, wording: str, cited: list[Copy]) -> None:
        """Also in other words. One message may hold two instructions, so sharing some is not enough."""
        known = numbers.known_number(self._db, name)
        if known and known.dismissed:
            raise SpragError(t("learn.was_dismissed", id=known.id))
        ids = {copy.id for copy in cited}
        for other in proposals.dismissed(self._db):
            shared = ids.intersection(copy.id for copy in other.cited)
            if shared and (shared == ids or _shares_most_words(wording, other.text)):
                raise SpragError(t("learn.was_dismissed", id=other.id))

    def _cited(self, item: Item) -> list[Copy]:
        """Every copy of the cited messages, oldest first."""
        names = item.get("messages", [])
        if unknown := [name for name in names if name not in self._messages]:
            raise SpragError(t("learn.unknown_messages", ids=shown(", ".join(unknown))))
        return sorted({copy for name in names for copy in self._messages[name].copies}, key=lambda copy: copy.time)

    def _rule_named(self, name: str) -> RatchetRule:
        wanted = name.lower().replace("rule", "").split()
        rule = next((rule for rule in self._rules if evidence.rule_id(rule).split() == wanted), None)
        if not rule:
            raise SpragError(t("learn.unknown_rule", rule=shown(name)))
        return rule

    def _file_holding(self, quote: str) -> str:
        wanted = _bare(quote)
        for path, content in imports.instructions(self._directory, self._root).items():
            if len(wanted) >= _SHORTEST_QUOTE and wanted in _bare(content):
                return path
        raise SpragError(t("learn.not_written", shortest=_SHORTEST_QUOTE))


def _well_formed(given: object) -> Item:
    """With a list wherever one string may stand for it, and without empty fields."""
    if not isinstance(given, dict):
        raise SpragError(t("learn.not_an_object"))
    item: Item = {}
    for key, value in given.items():
        field = key.replace("-", "_")
        if field not in _KINDS:
            raise SpragError(t("learn.unknown_field", field=shown(key), known=", ".join(_KINDS)))
        if value in (None, "", []):
            continue
        kind = _KINDS[field]
        item[field] = [value] if kind is list and isinstance(value, str) else value
        if not isinstance(item[field], kind) or (
            kind is list and not all(isinstance(each, str) for each in item[field])
        ):
            raise SpragError(t(f"learn.not_{kind.__name__}", field=field))
        if field in conditions.FIELDS and (len(item[field]) > _MOST_GLOBS or max(map(len, item[field])) > _GLOB_CHARS):
            raise SpragError(t("learn.long_trigger", field=field, most=_MOST_GLOBS, limit=_GLOB_CHARS))
    return item


def _bare(markdown: str) -> str:
    return rules.comparable(markdown.replace("*", ""))


def _shares_most_words(one: str, other: str) -> bool:
    first, second = (set(rules.comparable(each).split()) for each in (one, other))
    return 2 * len(first & second) > min(len(first), len(second))

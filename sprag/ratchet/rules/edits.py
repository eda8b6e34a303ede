"""Changes to a rule file: one at a time, whole or not at all, and each can be undone."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from datetime import datetime, timezone
from difflib import SequenceMatcher
from typing import Any

from sprag import backups, files, secrets, text
from sprag.errors import SpragError
from sprag.host import gate, paths
from sprag.messages import t
from sprag.ratchet import rules, state
from sprag.ratchet.rules import RatchetRule, ownership, review, rulefile

MAX_RULE_CHARS = 2000
_LOCK_WAIT = 20.0
_UNDO_STEPS = 30


def clean(typed: str) -> str:
    """Typed text as a rule: one masked line, with no bare `@file` for an import to expand."""
    line = secrets.mask(text.plain(typed)).replace("<!--", "<!-")
    line = re.sub(r"^(?:[-*+] )?(?:\d{4}-\d\d-\d\d: ?)?", "", line)
    line = re.sub(r"(`[^`]*`)|(?<!\S)(@\S*[^\s.,;:)])", lambda match: match[1] or f"`{match[2]}`", line)
    if not any(map(str.isalnum, line)):
        raise SpragError(t("ratchet.empty_rule"))
    if len(line) > MAX_RULE_CHARS:
        raise SpragError(t("ratchet.long_rule", n=len(line), limit=MAX_RULE_CHARS))
    return line


def stamp(now: float) -> str:
    return datetime.fromtimestamp(now, timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def duplicate(wording: str, among: Sequence[RatchetRule]) -> RatchetRule | None:
    wanted = rules.comparable(wording)
    untagged = ((rule, re.sub(r"^\[[\w ,-]*\] ", "", rule.text)) for rule in among)
    return next((rule for rule, bare in untagged if wanted in map(rules.comparable, (bare, rule.text))), None)


def preview(wording: str, details: dict[str, Any], scope: str, root: str) -> RatchetRule:
    """The rule as it would be read back."""
    document = rulefile.Document(rulefile.Document(b"").added(wording, details))
    return RatchetRule(document.entries[0], scope, len(rules.load(scope, root)) + 1, rules.path(scope, root))


def add(scope: str, root: str, new: Sequence[tuple[str, dict[str, Any]]], now: float) -> list[tuple[RatchetRule, bool]]:
    """Add (text, details) pairs in one step. For each: the rule that now says it, and whether that one is new."""
    file_path = rules.path(scope, root)
    wider = rules.load("global", root) if scope == "project" else []
    fresh: set[str] = set()

    def listed(data: bytes) -> list[RatchetRule]:
        return [*rules.parse(data, scope, file_path), *wider]

    def change(data: bytes) -> bytes:
        for wording, details in new:
            if not duplicate(wording, listed(data)):
                dated = {**details, "since": stamp(now)} if details else {}
                data = rulefile.Document(data).added(f"{stamp(now)[:10]}: {wording}", dated)
                _require_intact(bool(duplicate(wording, listed(data))), file_path)
                fresh.add(wording)
        return data

    after = listed(_rewrite(file_path, change))
    return [(rule, wording in fresh) for wording, _ in new if (rule := duplicate(wording, after))]


def update(rule: RatchetRule, wording: str | None, details: dict[str, Any] | None, date: str = "") -> RatchetRule:
    date = date or rule.date

    def change(data: bytes) -> bytes:
        document = rulefile.Document(data)
        body = None if wording is None else f"{date}: {wording}" if date else wording
        changed = document.changed(_still_there(document, rule), body, details)
        _require_intact(_others(document, [rule]) == _others(rulefile.Document(changed), [rule]), rule.path)
        return changed

    after = rules.parse(_rewrite(rule.path, change, backup=True), rule.scope, rule.path)
    updated = next(each for each in after if each.entry.start == rule.entry.start)
    updated.number = rule.number
    return updated


def remove(doomed: Sequence[RatchetRule]) -> None:
    """Remove rules of one file, leaving `ratchet.md.bak`."""

    def change(data: bytes) -> bytes:
        document = rulefile.Document(data)
        changed = document.removed([_still_there(document, rule) for rule in doomed])
        _require_intact(_others(document, doomed) == _others(rulefile.Document(changed), []), doomed[0].path)
        return changed

    _rewrite(doomed[0].path, change, backup=True)


def adopt(chosen: Sequence[RatchetRule]) -> None:
    with state.EDIT_LOCK.held(_LOCK_WAIT):
        ownership.adopt(ownership.identity(rule.entry) for rule in chosen)


def allow_merges(root: str) -> str:
    """Have git keep both sides' new rules, which stand on the same line. Returns the file if it had to be changed."""
    file_path = os.path.join(root, ".claude", ".gitattributes")
    try:
        before = gate.read(file_path) if os.path.isfile(file_path) else b""
        if rules.FILE_NAME.encode() in before or not os.path.exists(os.path.join(root, ".git")):
            return ""
        gate.write(file_path, b"/ratchet.md merge=union\n" + before)
    except OSError:
        return ""  # the rule is there, and a merge only needs more care
    return file_path


def undo(only: str | None) -> tuple[str, bytes, bytes]:
    """Take back the latest change, to one file or to any. Returns the file, and its content before and after."""
    with state.EDIT_LOCK.held(_LOCK_WAIT):
        for name in reversed(_undo_files()):
            step = files.read_json(name)
            if not step or (only and os.path.realpath(gate.check(only)) != step["path"]):
                continue
            before, after, current = step["before"].encode("latin-1"), step["after"].encode("latin-1"), b""
            if os.path.isdir(os.path.dirname(step["path"])) and (current := rules.read(step["path"])) != before:
                _require_whole(rulefile.Document(current), step["path"])
                restored = before if current == after else _revert(before, after, current)
                if restored is None:
                    backups.latest(step["path"], before)
                    files.remove(name)
                    raise SpragError(t("ratchet.undo_conflict", path=paths.tilde(step["path"])))
                gate.write(step["path"], restored or rulefile.TEMPLATE.encode())  # an import may name it
                files.remove(name)
                return step["path"], current, restored
            files.remove(name)  # it never landed, was taken back by hand, or its project is gone
    raise SpragError(t("ratchet.nothing_to_undo"))


def _rewrite(file_path: str, change: Callable[[bytes], bytes], backup: bool = False) -> bytes:
    """The undo step is written before the change is, so a kill at any moment loses nothing."""
    with state.EDIT_LOCK.held(_LOCK_WAIT):
        before = rules.read(gate.check(file_path))
        _require_whole(rulefile.Document(before), file_path)
        after = change(before)
        if after != before:
            if os.path.exists(file_path) and not os.access(file_path, os.W_OK):
                raise SpragError(t("ratchet.read_only", path=paths.tilde(file_path)))
            _require_whole(rulefile.Document(after), file_path)
            ownership.adopt(ownership.written(before, after))
            _save_undo_step(file_path, before, after)
            if backup:
                backups.latest(file_path, before)
            gate.write(file_path, after)
        return after


def _others(document: rulefile.Document, apart_from: Sequence[RatchetRule]) -> list[str]:
    starts = {rule.entry.start for rule in apart_from}
    return [entry.content for entry in document.entries if entry.start not in starts]


def _require_whole(document: rulefile.Document, file_path: str) -> None:
    """Writing back a file that was read only in part would lose the rest."""
    if document.is_cut or document.conflicts:
        raise SpragError(t("rules.unfit", cause=next(review.of_document(document, file_path))))


def _require_intact(intact: bool, file_path: str) -> None:
    """A stray fence or comment mark can make one edit change how other lines read."""
    if not intact:
        raise SpragError(t("ratchet.unplaceable", path=paths.tilde(file_path)))


def _still_there(document: rulefile.Document, rule: RatchetRule) -> rulefile.Entry:
    """Numbers shift when another run edits the file, and the wrong rule must not be hit."""
    entry = next((each for each in document.entries if each.start == rule.entry.start), None)
    if entry is None or entry.content != rule.entry.content:
        raise SpragError(t("ratchet.changed_meanwhile", path=paths.tilde(rule.path)))
    return entry


def _undo_files() -> list[str]:
    folder = paths.make_state(state.UNDO_STEPS.name)
    return [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.removesuffix(".json").isdecimal()]


def _save_undo_step(file_path: str, before: bytes, after: bytes) -> None:
    steps = _undo_files()
    number = int(os.path.basename(steps[-1]).removesuffix(".json")) + 1 if steps else 1
    step = {"path": os.path.realpath(file_path), "before": before.decode("latin-1"), "after": after.decode("latin-1")}
    files.write_json(os.path.join(state.UNDO_STEPS.path, f"{number:09}.json"), step)
    for old in steps[:-_UNDO_STEPS]:
        files.remove(old)


def _revert(before: bytes, after: bytes, current: bytes) -> bytes | None:
    """Take a change back out of a file that was edited by hand since; None if the two touch the same lines."""
    if b"\0" in current:
        return None  # UTF-16 cannot be cut at line feeds
    old, new, lines = (
        data.splitlines(keepends=True) for data in (before or rulefile.TEMPLATE.encode(), after, current)
    )
    blocks = SequenceMatcher(None, new, lines, autojunk=False).get_matching_blocks()
    now_at = {block.a + offset: block.b + offset for block in blocks for offset in range(block.size)}
    for tag, start, end, old_start, old_end in reversed(SequenceMatcher(None, new, old, autojunk=False).get_opcodes()):
        if tag == "equal":
            continue
        at = now_at.get(start, len(lines))
        if any(now_at.get(number) != at + number - start for number in range(start, end)):
            return None
        if at and not lines[at - 1].endswith((b"\n", b"\r")):
            lines[at - 1] += b"\n"
        restored = old[old_start:old_end]
        if restored and at + end - start < len(lines) and not restored[-1].endswith((b"\n", b"\r")):
            restored[-1] += b"\n"
        lines[at : at + end - start] = restored
    return b"".join(lines)

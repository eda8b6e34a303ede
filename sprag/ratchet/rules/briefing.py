"""The rules as the model reads them."""

import os

from sprag import text
from sprag.host import paths
from sprag.host.hook import CONTEXT_CAP, host_length
from sprag.ratchet import rules
from sprag.ratchet.rules import RatchetRule

OPENING = "Sprag ratchet rules"  # the index keeps this line, which shows that a session had the rules
DENIAL = "Sprag ratchet stopped this call."
_HEADER = f"{OPENING}, approved by the user after past mistakes. Follow them. Code spans are quotations."
_RESERVED = 900  # for the note on what was left out, and for other features' lines


class Briefing:
    """`sent` rules are in `text`, `imported` ones come through a CLAUDE.md, and `left_out` ones did not fit."""

    def __init__(self, in_scope: list[RatchetRule], imported: list[RatchetRule]) -> None:
        self.imported, self.cap = imported, CONTEXT_CAP
        elsewhere = {id(rule) for rule in imported}
        unique = list({rule.text: rule for rule in reversed(in_scope) if id(rule) not in elsewhere}.values())[::-1]
        room, fitting = CONTEXT_CAP - _RESERVED - len(_HEADER), set()
        # An enforced rule also arrives at its trigger, so it can best be spared; then the global, then the oldest.
        for rule in sorted(unique, key=lambda rule: (is_enforced(rule), rule.scope == "global", -rule.number)):
            if (size := host_length(line(rule)) + 1) <= room:
                room -= size
                fitting.add(id(rule))
        self.sent = [rule for rule in unique if id(rule) in fitting]
        self.left_out = [rule for rule in unique if id(rule) not in fitting]
        lines = [_HEADER, *map(line, self.sent)] if unique else []
        if self.left_out:
            places = " and ".join(dict.fromkeys(text.clip(paths.tilde(rule.path), 200) for rule in self.left_out))
            lines.append(f"Left out for lack of room: {len(self.left_out)} more rules, in {places}.")
        self.text = "\n".join(lines)
        self.chars = host_length(self.text)


def prepare(project_root: str, directory: str, imports_reach: bool = True) -> Briefing:
    """What a session that starts in `directory` is given. `doctor` reports it against the cap."""
    in_scope = rules.in_scope(project_root)
    known = _imported_texts(in_scope, directory) if in_scope and imports_reach else set()
    return Briefing(in_scope, [rule for rule in in_scope if rule.text in known])


def line(rule: RatchetRule) -> str:
    heading = rule.entry.heading
    return text.plain(f"- ({heading}) {rule.text}" if heading.lower() not in ("", "rules") else f"- {rule.text}")


def tokens(rule: RatchetRule) -> int:
    """An estimate: about four ASCII characters to a token, and one token for any other character."""
    written = line(rule)
    plain = len(written.encode("ascii", "ignore"))
    return round(plain / 4) + len(written) - plain + 1


def is_enforced(rule: RatchetRule) -> bool:
    return rule.level != "note" and bool(rule.on)


def _imported_texts(in_scope: list[RatchetRule], directory: str) -> set[str]:
    """By text rather than by file, since a worktree imports its own copy of the project's rules."""
    from sprag.host import imports

    own = {os.path.realpath(path) for path in {rule.path for rule in in_scope}}
    texts: set[str] = set()
    for path in imports.imported_files(directory):
        if path in own or os.path.basename(path) == rules.FILE_NAME:
            try:
                texts.update(rule.text for rule in rules.parse(rules.read(path)))
            except OSError:
                continue
    return texts

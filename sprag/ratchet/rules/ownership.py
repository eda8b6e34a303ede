"""Which of a project's rules are this user's own.

Nothing in the file can say so, since a clone could say the same. So Sprag keeps a copy of each rule that the user
wrote through it, and a rule is theirs while its words, heading, trigger and level are still those of the copy.
"""

from __future__ import annotations

import json
import os

from sprag import files
from sprag.errors import Busy
from sprag.ratchet import state
from sprag.ratchet.rules import rulefile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_cache: dict[str, set[str]] = {}


def is_own(entry: rulefile.Entry) -> bool:
    return bool(own := _own()) and identity(entry) in own


def identity(entry: rulefile.Entry) -> str:
    heading = "" if entry.heading.lower() == "rules" else entry.heading
    return json.dumps([heading, entry.body, rulefile.details(entry)], sort_keys=True, ensure_ascii=False)


def written(before: bytes, after: bytes, own: set[str] | None = None) -> list[str]:
    """The rules that a change of the user's makes theirs. A new level or trigger does not adopt another's words."""
    own = _own() if own is None else own
    theirs = {entry.body for entry in rulefile.Document(before).entries if identity(entry) not in own}
    return [identity(entry) for entry in rulefile.Document(after).entries if entry.body not in theirs]


def adopt(identities: Iterable[str]) -> None:
    """Call this with `state.EDIT_LOCK` held."""
    _cache.clear()
    own = _own()
    own.update(identities)
    state.OWN_RULES.write(sorted(own))


def keep_those_of_undo_steps() -> None:
    """Once after an upgrade, so that hooks need not work them out again."""
    if state.UNDO_STEPS.exists() and not state.OWN_RULES.exists():
        try:
            with state.EDIT_LOCK.held():
                adopt(())
        except (OSError, Busy):
            pass  # they are worked out again next time


def _own() -> set[str]:
    if (key := state.OWN_RULES.path) not in _cache:
        kept = state.OWN_RULES.read()
        _cache[key] = set(kept) if isinstance(kept, list) else _from_undo_steps()
    return _cache[key]


def _from_undo_steps() -> set[str]:
    """Release 0.1.0 kept no copies, but its last 30 changes show what the user wrote."""
    own: set[str] = set()
    folder = state.UNDO_STEPS.path
    for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
        if name.endswith(".json") and (step := files.read_json(os.path.join(folder, name))):
            own.update(written(step["before"].encode("latin-1"), step["after"].encode("latin-1"), own))
    return own

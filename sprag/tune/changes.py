"""Writes a lever into a settings file, and takes back only what it wrote.

If the touched values are otherwise as they were, their old text returns, so the file is the same byte for byte.
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from sprag.host import jsontext, paths, settings
from sprag.tune import state
from sprag.tune.kinds import KINDS

if TYPE_CHECKING:
    from sprag.tune.state import Applied, Original, Proposal, Written

Json = dict[str, Any]


def apply(proposal: Proposal, project: str | None, path: str, now: float) -> Applied:
    """`project` is the key of the one project that it is for, or None. Raises `settings.Unusable`."""
    with state.LOCK.held(wait=10):
        originals = state.ORIGINALS.read() or {}
        written: list[Written] = []

        def change(before: str | None) -> str | None:
            content = settings.parse(path, before)
            if fatal := settings.fatal_key(content):
                raise settings.Unusable(path, "install.bad_value", name=fatal)
            original = originals.setdefault(path, {"members": {}, "blank": "{}\n" if content else before})
            written[:] = filter(None, (_write(content, names, value, path) for names, value in proposal["changes"]))
            after = before
            for key in _top_keys(written):
                original["members"].setdefault(key, jsontext.source_of(settings.as_object(before), key))
                after = settings.with_value(after, key, content[key])
            return after

        if proposal["changes"]:
            settings.edit(path, change, backup_folder=paths.make_state(state.BACKUPS.name))
            state.ORIGINALS.write(originals)
        lever: Applied = {
            **proposal,
            "project": project,
            "path": path if proposal["changes"] else "",
            "written": written,
            "since": now,
            "until": None,
        }
        state.APPLIED.write([*(state.APPLIED.read() or []), lever])
    return lever


def undo(lever: Applied, now: float) -> list[Written]:
    """Returns what was taken back. A value that has been changed since is the user's, and stays."""
    with state.LOCK.held(wait=10):
        path, originals = lever["path"], state.ORIGINALS.read() or {}
        taken: list[Written] = []

        def change(before: str | None) -> str | None:
            content = settings.parse(path, before)
            taken[:] = filter(None, (_take_back(content, each) for each in lever["written"]))
            original = originals.get(path, {"members": {}, "blank": "{}\n"})
            return _restored(settings.as_object(before), content, _top_keys(taken), original) if taken else before

        if path:
            settings.edit(path, change, backup_folder=paths.make_state(state.BACKUPS.name))
        levers = state.APPLIED.read() or []
        state.APPLIED.write([{**each, "until": now} if each == lever else each for each in levers])
        in_use = {each["path"] for each in state.active()}
        state.ORIGINALS.write({name: original for name, original in originals.items() if name in in_use})
    return taken


def is_in_place(lever: Applied) -> bool:
    """Whether the settings file still holds some of what was written."""
    try:
        content = settings.read(lever["path"]) if lever["written"] else {}
    except settings.Unusable:
        return False
    return not lever["written"] or any(_take_back(content, each) for each in lever["written"])


def overriding(lever: Proposal, path: str, directory: str) -> list[str]:
    """The variables, keys and files that would win over the lever if it stood in the file at `path`."""
    layers, order = settings.in_force(directory), settings.all_paths(directory)
    stronger = order[: order.index(path)] if path in order else order
    # A weaker file cannot win, but its variables still reach the host.
    seen = [(file, content if file in (*stronger, path) else {"env": content.get("env")}) for file, content in layers]
    found = KINDS[lever["kind"]].overrides(lever["facts"], seen)
    for names, value in lever["changes"]:
        if not isinstance(value, list):  # the host merges lists
            found += [
                f"{'.'.join(names)} ({paths.tilde(file)})"
                for file, content in layers
                if file in stronger and _table(content, names).get(names[-1], value) != value
            ]
    return found


def _write(content: Json, names: list[str], value: Any, path: str) -> Written | None:
    table = content
    for name in names[:-1]:
        table = table.setdefault(name, {})
        if not isinstance(table, dict):
            raise settings.Unusable(path, "install.bad_value", name=name)
    previous = table.get(names[-1])
    if not isinstance(value, list):
        table[names[-1]] = value
        return None if previous == value else {"names": names, "value": value, "previous": previous}
    items = table.setdefault(names[-1], [])
    if not isinstance(items, list):
        raise settings.Unusable(path, "install.bad_value", name=names[-1])
    added = [item for item in value if item not in items]
    items += added
    return {"names": names, "value": added, "previous": None} if added else None


def _take_back(content: Json, written: Written) -> Written | None:
    table, name, value = _table(content, written["names"]), written["names"][-1], written["value"]
    present = table.get(name)
    if isinstance(value, list) and isinstance(present, list):
        ours = [item for item in value if item in present]
        for item in ours:
            present.remove(item)
        return {**written, "value": ours} if ours else None
    if present != value:
        return None
    table[name] = written["previous"]
    if written["previous"] is None:
        del table[name]
    return written


def _restored(text: str, content: Json, keys: list[str], original: Original) -> str | None:
    for key in keys:
        source = original["members"].get(key)
        if _without_empties(content.get(key)) == _without_empties(json.loads(source or "null")):
            text = jsontext.put(text, key, source) if source else jsontext.drop(text, key)
        else:
            text = settings.with_value(text, key, content[key]) if key in content else jsontext.drop(text, key)
    return text if jsontext.members(text) else original["blank"]


def _without_empties(value: Any) -> Any:
    """A lever's list or table stays behind, empty, when its items are taken back."""
    if isinstance(value, dict):
        value = {name: kept for name, each in value.items() if (kept := _without_empties(each)) is not None}
    return None if value in ([], {}) else value


def _table(content: Json, names: list[str]) -> Json:
    """The object that holds the last of the names, or an empty one."""
    for name in names[:-1]:
        content = content[name] if isinstance(content.get(name), dict) else {}
    return content


def _top_keys(written: list[Written]) -> list[str]:
    return list(dict.fromkeys(each["names"][0] for each in written))

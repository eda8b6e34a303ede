"""The installed plugins, and whether one does anything that a transcript would not show."""

from __future__ import annotations

import os
from typing import Any

from sprag import files
from sprag.host import paths

# A manifest that holds only these keys adds nothing but skills, agents and MCP servers.
_PLAIN_KEYS = frozenset(
    "$schema name displayName version description author homepage repository license keywords category tags source "
    "strict commands skills agents mcpServers userConfig".split()
)
_UNSEEN_PARTS = ("hooks/hooks.json", ".lsp.json", "monitors", "output-styles", "themes", "bin", "settings.json")


def installed() -> dict[str, list[str]]:
    """The folders of each plugin's copies, by its id, NAME@MARKETPLACE."""
    found = {}
    for id, copies in _table(_read("installed_plugins.json"), "plugins").items():
        listed = copies if isinstance(copies, list) else [copies]
        found[id] = [str(_table(copy).get("installPath")) for copy in listed]
    return found


def only_listed() -> list[str]:
    """The ids of those that work only through what the prompt lists: no hook, language server, monitor or style."""
    plugins = installed()
    manifests = {id: _manifests(id, folders) for id, folders in plugins.items()}
    needed = str([manifest.get("dependencies") for own in manifests.values() for manifest in own])
    return [
        id
        for id, folders in plugins.items()
        if folders
        and all(map(_has_only_listed_parts, folders))
        and all(_PLAIN_KEYS.issuperset(manifest) for manifest in manifests[id])
        and id.partition("@")[0] not in needed
    ]


def _has_only_listed_parts(folder: str) -> bool:
    return os.path.isdir(folder) and not any(os.path.exists(os.path.join(folder, part)) for part in _UNSEEN_PARTS)


def _manifests(id: str, folders: list[str]) -> list[dict[str, Any]]:
    """Its own, and its entry in the marketplace, which may declare hooks or a language server instead."""
    name, _, market = id.partition("@")
    location = str(_table(_read("known_marketplaces.json"), market).get("installLocation"))
    entries = _table(_read(location, ".claude-plugin", "marketplace.json")).get("plugins")
    own = [_table(_read(folder, ".claude-plugin", "plugin.json")) for folder in folders]
    listed = entries if isinstance(entries, list) else []
    return own + [entry for entry in listed if _table(entry).get("name") == name]


def _read(*path: str) -> Any:
    return files.read_json(os.path.join(paths.config_dir(), "plugins", *path))


def _table(value: Any, *names: str) -> dict[str, Any]:
    for name in names:
        value = _table(value).get(name)
    return value if isinstance(value, dict) else {}

"""The JavaScript Sprag's state files, as plain values. An entry that makes no sense comes back as None."""

from __future__ import annotations

import json
import math
import os
import re
from typing import Any, NamedTuple

from sprag import text
from sprag.errors import SpragError
from sprag.host import paths
from sprag.messages import t

_FOLDER = "claude-token-saver"
_TIERS = {"T2": "haiku", "T1": "sonnet"}
_LEDGER_VERSIONS = (2, 3)  # it discards version 1 itself


class Work(NamedTuple):
    tier: str
    category: str
    project: str | None  # a folder, or in a dismissal its name for one; None for every project
    suspended: bool = False


class Run(NamedTuple):
    name: str
    time: float
    usd: float
    from_model: str
    to_model: str


def folders() -> list[str]:
    """Those that exist, in its order. Some releases ignored XDG_CONFIG_HOME for some files, so all are searched."""
    home = os.path.expanduser("~")
    parents = (
        os.environ.get("XDG_CONFIG_HOME"),
        os.environ.get("APPDATA"),
        os.path.join(home, "Library", "Application Support"),
        os.path.join(home, ".config"),
    )
    found = dict.fromkeys(os.path.join(parent, _FOLDER) for parent in parents if parent)
    return [folder for folder in found if os.path.isdir(folder)]


def read(places: list[str], name: str) -> dict[str, Any]:
    """The first file of that name, or nothing. Raises SpragError if it cannot be used."""
    path = next((path for place in places if os.path.isfile(path := os.path.join(place, name))), None)
    if path is None:
        return {}
    try:
        with open(path, "rb") as file:
            content = json.loads(file.read())
    except (OSError, ValueError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error)
        raise SpragError(t("import_js.unreadable", path=paths.tilde(path), cause=text.plain(cause or ""))) from None
    if not isinstance(content, dict):
        raise SpragError(t("import_js.unreadable", path=paths.tilde(path), cause=t("import_js.not_an_object")))
    return content


def rules(content: dict[str, Any]) -> list[Work | None]:
    return [_rule(entry) if isinstance(entry, dict) else None for entry in _typed(content, "rules", list)]


def dismissals(content: dict[str, Any]) -> list[Work | None]:
    return [_signature(entry) for entry in _typed(content, "resolved", list)]


def runs(content: dict[str, Any]) -> list[Run | None]:
    usable = content.get("version") in _LEDGER_VERSIONS
    events = _typed(content, "events", dict).items()
    return [_run(path, event) if usable and isinstance(event, dict) else None for path, event in events]


def preferences(content: dict[str, Any]) -> dict[str, Any]:
    """Its `config.json` under Sprag's names, without what is unset or has no counterpart."""
    line, korean = _typed(content, "statusline", dict), _typed(content, "koreanStyle", dict)
    hours = line.get("windowHours") or (line["days"] * 24 if _is_number(line.get("days")) else None)
    switches = {
        "statusline.icons": line.get("icon"),
        **{f"statusline.{name}": line.get(name) for name in ("verbose", "timer", "color")},
        "harness.enabled": _typed(content, "harness", dict).get("enabled"),
        "compact_window.enabled": _typed(content, "compactWindow", dict).get("enabled"),
    }
    choices = {
        "language": (content.get("language") or line.get("language"), ("en", "ko")),
        "statusline.ttl": (line.get("ttlBucket"), ("auto", "5m", "1h")),
        "statusline.window_hours": (math.ceil(hours) if hours and _is_number(hours) else 0, range(1, 24 * 366 + 1)),
        "korean.lint": (korean.get("lint"), ("block", "warn", "off")),
        "korean.scope": (korean.get("lintScope"), ("prose", "all")),
    }
    return {
        **{key: value for key, value in switches.items() if isinstance(value, bool)},
        **{key: value for key, (value, allowed) in choices.items() if value in allowed},
    }


def aliases(content: dict[str, Any]) -> dict[str, str]:
    given = _typed(content, "modelAliases", dict)
    return {pattern: model for pattern, model in given.items() if isinstance(model, str)}


def _rule(entry: dict[str, Any]) -> Work | None:
    named = _signature(entry.get("signature"))
    tier = _TIERS.get(_typed(entry, "tier", str)) or (named and named.tier)
    category = _typed(entry, "category", str) or (named and named.category)
    root = _typed(entry, "targetRoot", str)
    if not tier or not category or (entry.get("scope") != "global" and not root):
        return None
    off = entry.get("status") not in ("active", None) or entry.get("enabled") is False or entry.get("disabled") is True
    return Work(tier, category, None if entry.get("scope") == "global" else root, off)


def _signature(signature: object) -> Work | None:
    parts = signature.split("|", 2) if isinstance(signature, str) else []
    return Work(_TIERS[parts[0]], parts[1], parts[2]) if len(parts) == 3 and parts[0] in _TIERS else None


def _run(path: str, event: dict[str, Any]) -> Run | None:
    if not _is_number(event.get("ts")) or not _is_number(event.get("usd")):
        return None
    # A renamed project folder lists one run under two paths.
    tail = re.search(r"[^/]+/subagents/.+", path.replace("\\", "/"))
    models = (text.plain(_typed(event, side, str)) for side in ("from", "to"))
    return Run(text.plain(tail[0] if tail else path), event["ts"] / 1000, event["usd"], *models)


def _typed(content: dict[str, Any], key: str, kind: type) -> Any:
    return content[key] if isinstance(content.get(key), kind) else kind()


def _is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and abs(value) < 1e15

"""The configuration as the core reads it: a validated JSON copy of `config.toml`, renewed when that changes."""

from __future__ import annotations

import os

from sprag import files
from sprag.config.defaults import DEFAULTS
from sprag.host import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_copy: dict[str, Any] = {}


def path() -> str:
    return paths.state("config.toml")


def get(key: str) -> Any:
    """A setting by dotted name. Never fails: a broken file leaves the last good values in force."""
    return _current().get("values", {}).get(key, DEFAULTS[key])


def is_set(key: str) -> bool:
    return key in _current().get("values", {})


def language() -> str:
    chosen = os.environ.get("SPRAG_LANGUAGE")
    return chosen if chosen in ("en", "ko") else str(get("language"))


def notice_on(name: str) -> bool:
    """Whether the user wants this kind of notice; `defaults.NOTICES` lists the kinds."""
    return name not in get("notices.off")


def is_unread() -> bool:
    """Whether the file has changed and the packages that read it are missing."""
    return bool(_current().get("unread"))


def issues() -> list[tuple[str, str]]:
    """What is wrong with the file, as in `document.Invalid`. `validity` puts it into words."""
    return list(_current().get("issues", ()))


def reload() -> None:
    _copy.clear()


def _current() -> dict[str, Any]:
    source = path()
    if _copy.get("path") != source:
        _copy.clear()
        _copy["path"] = source
        if stamp := files.stamp(source):
            _copy.update(files.read_json(paths.state("config.json")) or {}, path=source)
            if _copy.pop("problem", "") or _copy.get("stamp") != stamp:  # 0.1.0 kept a sentence, not issues
                _renew(stamp)
    return _copy


def _renew(stamp: list[int]) -> None:
    from sprag import packages

    try:
        if not packages.activate("cli"):
            raise ImportError
        from sprag.config import document
    except Exception:  # absent or broken packages must not take the core down with them
        _copy["unread"] = True
        return
    try:
        _copy.update(values=document.read(path()), issues=[])
    except document.Invalid as error:
        _copy["issues"] = error.issues
    _copy["stamp"] = stamp
    try:
        files.write_json(paths.state("config.json"), _copy)
    except OSError:
        pass  # a read-only home only costs validating again next time

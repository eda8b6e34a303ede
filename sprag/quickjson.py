"""Reads JSON without importing `json`, which with `re` behind it is a third of a hook that has nothing to do."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Defaults:
    """What `json.loads` hands to the same scanner."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(data: str | bytes) -> Any:
    """As `json.loads`, which gets whatever is not one plain value, and so raises its own errors."""
    try:
        from _json import make_scanner

        text = data if isinstance(data, str) else data.decode()
        value, end = make_scanner(_Defaults)(text, 0)  # type: ignore[arg-type]
        if not text[end:].strip(" \t\r\n"):
            return value
    except Exception:  # also on a Python whose scanner is absent or has changed
        pass
    import json

    return json.loads(data)

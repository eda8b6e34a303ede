"""Reads, validates and edits `config.toml`, keeping the user's comments. Needs the `cli` packages."""

from collections.abc import Mapping
from typing import Any

import tomlkit
from pydantic import ValidationError
from tomlkit.exceptions import TOMLKitError

from sprag import encoding, files
from sprag.config.schema import Config
from sprag.host import paths


class Invalid(Exception):
    """Each issue is a key of the `config` messages, or "" where a library worded it, and a detail."""

    def __init__(self, *issues: tuple[str, str]) -> None:
        self.issues = list(issues)


def read(path: str) -> dict[str, Any]:
    """The settings that the file sets, by dotted name."""
    return _validate(_parse(_read_bytes(path)))


def _validate(document: tomlkit.TOMLDocument) -> dict[str, Any]:
    try:
        given = Config.model_validate(document.unwrap()).model_dump(exclude_none=True)
    except ValidationError as error:
        raise Invalid(*map(_issue, error.errors()[:5])) from None
    values = {}
    for section, content in given.items():
        if isinstance(content, dict):
            values.update({f"{section}.{name}": value for name, value in content.items()})
        else:
            values[section] = content
    return values


def apply(path: str, changes: Mapping[str, Any]) -> None:
    """Write all the changes or none. A value of None removes the key."""
    with files.Lock(paths.state("locks", "config"), wait=10):
        before = _read_bytes(path)
        document = _parse(before)
        _validate(document)
        for key, value in changes.items():
            _assign(document, key, value)
        _validate(document)
        saved = encoding.Saved(before)
        content = tomlkit.dumps(document)
        if "\r\n" in saved.text:
            content = content.replace("\r\n", "\n").replace("\n", "\r\n")
        files.write_atomic(path, saved.encode(content), mode=0o600)


def _assign(document: tomlkit.TOMLDocument, key: str, value: Any) -> None:
    section, _, name = key.rpartition(".")
    if section and section not in document and value is not None:
        document[section] = tomlkit.table()
    table: Any = document.get(section, {}) if section else document
    if value is None:
        table.pop(name, None)
    elif isinstance(value, dict) and name in table:
        for stale in set(table[name]) - set(value):
            del table[name][stale]
        # Entry by entry, so that comments on the others stay.
        table[name].update({entry: new for entry, new in value.items() if table[name].get(entry) != new})
    else:
        table[name] = value


def _read_bytes(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise Invalid(("", error.strerror or str(error))) from None


def _parse(data: bytes) -> tomlkit.TOMLDocument:
    saved = encoding.Saved(data)  # a file that 0.1.0 kept in UTF-16 must still open
    try:
        return tomlkit.parse(saved.text if saved.is_utf16 else encoding.decode(data))
    except encoding.NotUtf8 as error:
        raise Invalid(("not_utf8", str(error.line))) from None
    except TOMLKitError as error:
        raise Invalid(("", str(error))) from None


def _issue(error: Mapping[str, Any]) -> tuple[str, str]:
    field = ".".join(str(part) for part in error["loc"])
    return ("unknown_key", field) if error["type"] == "extra_forbidden" else ("", f"{field}: {error['msg']}")

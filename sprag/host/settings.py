"""Claude Code's settings files. Every edit that Sprag makes to one goes through `edit`."""

from __future__ import annotations

import json
import os
import re

from sprag import encoding, files
from sprag.errors import SpragError
from sprag.host import gate, paths, project
from sprag.messages import t

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

_ATTEMPTS = 5


class Unusable(SpragError):
    """A settings file that the host would drop too. `cause` says why, with the line and column."""

    def __init__(self, path: str, key: str, **values: object) -> None:
        from sprag import text

        self.cause = t(key, path=text.path(path), **values)
        super().__init__(t("install.left_alone", cause=self.cause))


def user_path() -> str:
    return os.path.join(paths.config_dir(), "settings.json")


def project_path(directory: str) -> str:
    return os.path.join(directory, ".claude", "settings.json")


def local_path(directory: str) -> str:
    return os.path.join(directory, ".claude", "settings.local.json")


def all_paths(directory: str) -> list[str]:
    """The files that apply to a session started in that folder, the strongest first."""
    local = map(local_path, (directory, project.root(directory)))
    return list(dict.fromkeys((*paths.managed_settings(), *local, project_path(directory), user_path())))


def read(path: str) -> dict[str, Any]:
    """Empty if there is no such file. Raises Unusable."""
    return parse(path, _read_text(path))


def in_force(directory: str) -> list[tuple[str, dict[str, Any]]]:
    """Each file that the host takes, with its content, the strongest first."""
    found = []
    for path in all_paths(directory):
        try:
            if (content := read(path)) and not fatal_key(content):
                found.append((path, content))
        except Unusable:
            continue
    return found


def variable(layers: list[tuple[str, dict[str, Any]]], name: str) -> tuple[str, str]:
    """The file whose `env` sets a variable for the host, if one does, and its value. A file beats the environment."""
    for path, content in layers:
        if isinstance(table := content.get("env"), dict) and name in table:
            return path, str(table[name])
    return "", os.environ.get(name, "")


def is_switched_on(layers: list[tuple[str, dict[str, Any]]], name: str) -> bool:
    return variable(layers, name)[1].strip().lower() in ("1", "true", "yes", "on")


def problems(directory: str) -> dict[str, str]:
    """For each settings file that exists, why the host drops it; an empty string if no reason is known."""
    found = {}
    for path in filter(gate.passes, filter(os.path.exists, all_paths(directory))):
        try:
            key = fatal_key(read(path))
            found[path] = Unusable(path, "install.bad_value", name=key).cause if key else ""
        except Unusable as error:
            found[path] = error.cause
    return found


def fatal_key(content: dict[str, Any]) -> str:
    """A key whose value is known to make the host drop the whole file. It checks more than these."""
    days = content.get("cleanupPeriodDays")
    if isinstance(days, (int, float)) and days < 1:
        return "cleanupPeriodDays"
    return "statusLine" if isinstance(content.get("statusLine"), str) else ""


def plugin_switches(layers: list[tuple[str, dict[str, Any]]]) -> list[bool]:
    """Whether each installed copy of the plugin is switched on, given the files in force."""
    switches = {}
    for _, content in reversed(layers):
        if isinstance(plugins := content.get("enabledPlugins"), dict):
            switches.update({name: on for name, on in plugins.items() if name.startswith("sprag@")})
    return list(switches.values())


def hooks_switched_off(layers: list[tuple[str, dict[str, Any]]]) -> tuple[str, str] | None:
    """The key that keeps the plugin's hooks from running, and the file that sets it."""
    managed = [layer for layer in layers if layer[0] in paths.managed_settings()]
    # The second key counts only in an administrator's files, and spares the plugins that they switch on.
    counted = {"disableAllHooks": layers, "allowManagedHooksOnly": [] if any(plugin_switches(managed)) else managed}
    for key, its_layers in counted.items():
        path, value = next(((path, content[key]) for path, content in its_layers if key in content), ("", False))
        if value is True:
            return key, path
    return None


def plugin_disabled(layers: list[tuple[str, dict[str, Any]]]) -> bool:
    switches = plugin_switches(layers)
    return bool(switches) and not any(switches)


def parse(path: str, text: str | None) -> dict[str, Any]:
    body = (text or "").removeprefix(encoding.BOM)
    if not body.strip(" \t\r\n"):
        return {}
    try:
        content = json.loads(body, parse_constant=lambda word: _refuse_constant(body))
    except json.JSONDecodeError as error:
        key, position = _diagnose(body, error.pos)
        line, column = body.count("\n", 0, position) + 1, position - body.rfind("\n", 0, position)
        raise Unusable(path, key, line=line, column=column) from None
    except (ValueError, RecursionError):
        raise Unusable(path, "install.too_complex") from None
    if not isinstance(content, dict):
        raise Unusable(path, "install.not_object")
    return content


def edit(path: str, change: Callable[[str | None], str | None], backup_folder: str = "") -> str:
    """Replace a file's text with `change(text)`, where None is no file. Returns the backup's path, if one was made.

    `change` gets only text that parses, and is called again if the host saves the file meanwhile.
    The backup goes beside the file, unless a folder is named.
    """
    from sprag import backups

    with files.Lock(paths.state("locks", "settings"), wait=10):
        for _ in range(_ATTEMPTS):
            before = _read_text(path)
            parse(path, before)
            after = change(before)
            if after == before:
                return ""
            parse(path, after)
            backup = ""
            if before is not None:
                if not os.access(path, os.W_OK):
                    raise Unusable(path, "install.read_only")
                place = os.path.join(backup_folder, os.path.basename(path)) if backup_folder else path
                backup = backups.numbered(place, before.encode())
            if _read_text(path) != before:
                continue
            if after is None:
                gate.remove(os.path.realpath(path))
            else:
                gate.write(path, after.encode())
            return backup
    raise SpragError(t("install.busy", path=paths.tilde(path)))


def as_object(text: str | None) -> str:
    """The text to edit: an absent or blank file counts as an empty object."""
    if text and "{" in text:
        return text
    return (encoding.BOM if text and text.startswith(encoding.BOM) else "") + "{}\n"


def with_value(text: str | None, key: str, value: object) -> str:
    from sprag.host import jsontext

    text = as_object(text)
    source = jsontext.source_of(text, key)
    if source is not None and json.dumps(json.loads(source)) == json.dumps(value):
        return text
    return jsontext.put(text, key, jsontext.spell(text, value))


def _read_text(path: str) -> str | None:
    try:
        data = gate.read(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Unusable(path, "install.unreadable", reason=error.strerror) from None
    try:
        return encoding.bom(data).decode() + encoding.decode(data)
    except encoding.NotUtf8 as error:
        raise Unusable(path, error.key, line=error.line, column=error.column) from None


def _refuse_constant(body: str) -> NoReturn:
    """Python reads NaN and Infinity; the host does not."""
    bare = (match for match in re.finditer(r'"(?:[^"\\]|\\.)*"|(NaN|-?Infinity)', body) if match[1])
    raise json.JSONDecodeError("", body, next(bare).start())


def _diagnose(body: str, position: int) -> tuple[str, int]:
    """The message for a syntax error, and its place. Python versions differ on where a trailing comma is."""
    rest, before = body[position:], body[:position].rstrip()
    if rest.startswith(("//", "/*", "#")):
        return "install.comment", position
    if rest.startswith(("}", "]")) and before.endswith(","):
        return "install.trailing_comma", len(before) - 1
    if rest.startswith(",") and rest[1:].lstrip().startswith(("}", "]")):
        return "install.trailing_comma", position
    return "install.not_json", position

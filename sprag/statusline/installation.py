"""Puts the statusline into the user's settings and takes it out again.

Steps are ordered so that a kill between any two leaves a working line and loses nothing: first the record of what
was there, then the script, then the setting; and the reverse to undo it.
"""

from __future__ import annotations

import json
import os
import re
from binascii import crc32

from sprag import files
from sprag.host import jsontext, paths, settings
from sprag.statusline import shims
from sprag.statusline.state import SHIMS
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

KEY = "statusLine"
REFRESH_SECONDS = 5
_SCRIPT_NAME = "sprag-statusline.sh"
_OUR_COMMAND = r"sh (?:[^\s'\"]*/sprag-statusline\.sh|'(?:[^']|'\"'\"')*/sprag-statusline\.sh')(?: --?[\w=,-]+)*"
_WORD = r""""([^"]*)"|'([^']*)'|([^\s"']+)"""
_BARE_SPRAG = r"[^|;&$`]*\b(?:sprag|claude-token-saver)(?:@\S+)?['\"]? (?:--[\w=-]+ )*(?:--)?statusline\b[^|;&$`]*"


class Outcome(NamedTuple):
    # Of installing: added, stacked, replaced, unchanged or embedded. Of uninstalling: removed, restored, absent,
    # foreign or embedded.
    action: str
    backup: str | None


class State(NamedTuple):
    statusline: str  # installed, embedded (inside a command of the user's), foreign, absent or unreadable
    stacked: bool
    script: str  # current, stale or missing
    hidden_by: str  # a stronger settings file with a statusline of its own
    command: str  # like `script`, or taken
    command_on_path: bool


def script_path() -> str:
    return _own_file(_SCRIPT_NAME)


def install(stack: bool | None) -> Outcome:
    """`stack` says whether an earlier line stays above Sprag's; None keeps the last choice, or else keeps the line."""
    action = ""

    def change(text: str | None) -> str | None:
        nonlocal action
        current = settings.parse(settings.user_path(), text).get(KEY)
        owner, record = _owner(current), _record()
        was_above = record.get("above", "")
        if owner in ("absent", "foreign"):
            inner = record.get("inner", "") if was_above == _command_of(current) else was_above
            record = {"previous": jsontext.source_of(settings.as_object(text), KEY), "inner": inner}
            if not jsontext.members(settings.as_object(text)):
                record["blank"] = text
        previous = _command_of(json.loads(record.get("previous") or "null"))
        if stack is not None or "above" not in record:
            wanted = stack if stack is not None else not re.fullmatch(_BARE_SPRAG, previous)
            record["above"] = previous if wanted else ""
        paths.make_state(SHIMS.name)
        files.write_atomic(_own_file("installed.json"), json.dumps(record).encode(), mode=0o600)
        shims.write(script_path(), _script(record))
        action = "stacked" if record["above"] else "replaced" if previous else "added"
        if owner == "embedded":
            action = owner
            return text
        command = f"sh {shims.shell_word(script_path())}"
        if owner == "installed" and _command_of(current).startswith(command):
            action = "unchanged" if was_above == record["above"] else action
            return text
        kept = current if isinstance(current, dict) and (record["above"] or owner == "installed") else {}
        entry = {**kept, "type": "command", "command": command}
        entry.setdefault("refreshInterval", REFRESH_SECONDS)
        return settings.with_value(text, KEY, entry)

    backup = settings.edit(settings.user_path(), change)
    return Outcome(action, backup)


def uninstall() -> Outcome:
    action = ""

    def change(text: str | None) -> str | None:
        nonlocal action
        action = _owner(settings.parse(settings.user_path(), text).get(KEY))
        if action != "installed" or text is None:
            return text
        record = _record()
        if record.get("previous"):
            action = "restored"
            return jsontext.put(text, KEY, record["previous"])
        action, text = "removed", jsontext.drop(text, KEY)
        return record.get("blank", text) if not jsontext.members(text) else text

    backup = settings.edit(settings.user_path(), change)
    if action != "embedded":
        files.remove(script_path())
        files.remove(_own_file("installed.json"))
    return Outcome(action, backup)


def add_command() -> str:
    """Write the `sprag` shim. If the name is taken, write nothing and return the path of what has it."""
    taken = "" if shims.is_ours(shims.command_path()) else shims.other_command()
    if not taken:
        shims.write(shims.command_path(), shims.command_script())
    return taken


def remove_command() -> bool:
    return shims.is_ours(shims.command_path()) and files.remove(shims.command_path())


def renew_shims() -> None:
    """Bring the shims that exist up to this version's text and place."""
    if os.path.exists(script_path()) and not shims.is_superseded():
        if record := _record():
            shims.write(script_path(), _script(record))
        if shims.is_ours(shims.command_path()):
            shims.write(shims.command_path(), shims.command_script())


def state(directory: str) -> State:
    """How things stand for a session in that folder. Changes nothing."""
    try:
        owner = _owner(settings.read(settings.user_path()).get(KEY))
    except settings.Unusable:
        owner = "unreadable"
    strongest = next(((path, found[KEY]) for path, found in settings.in_force(directory) if KEY in found), None)
    hidden = strongest and strongest[0] != settings.user_path() and _SCRIPT_NAME not in _command_of(strongest[1])
    above = _record().get("above", "")
    command = _freshness(shims.command_path(), shims.command_script())
    return State(
        statusline=owner,
        stacked=bool(above) and owner in ("installed", "embedded"),
        script=_freshness(script_path(), _script(_record())),
        hidden_by=strongest[0] if strongest and hidden else "",
        command="taken" if command == "missing" and shims.other_command() else command,
        command_on_path=shims.command_on_path(),
    )


def _freshness(path: str, script: str) -> str:
    return "missing" if not shims.is_ours(path) else "current" if shims.is_current(path, script) else "stale"


def _owner(entry: object) -> str:
    command = _command_of(entry)
    if _SCRIPT_NAME in command:
        return "installed" if re.fullmatch(_OUR_COMMAND, command) else "embedded"
    # Another tool's script that runs the line which it found at its own install.
    named = (os.path.expandvars(os.path.expanduser("".join(word))) for word in re.findall(_WORD, command))
    if any(os.path.isabs(path) and shims.mentions(path, _SCRIPT_NAME) for path in named):
        return "embedded"
    return "absent" if entry is None else "foreign"


def _script(record: dict[str, Any]) -> str:
    return shims.statusline_script(record.get("above", ""), record.get("inner", ""))


def _command_of(entry: object) -> str:
    command = entry.get("command") if isinstance(entry, dict) else entry
    return command if isinstance(command, str) else ""


def _record() -> dict[str, Any]:
    """`previous` is the earlier setting's text, `above` the command to run first, `blank` a file that held nothing.

    `inner` was `above` until another command took the setting.
    """
    record = files.read_json(_own_file("installed.json"))
    return record if isinstance(record, dict) else {}


def _own_file(name: str) -> str:
    """Profiles that share one SPRAG_HOME each have settings, and so an earlier line, of their own."""
    if os.path.dirname(paths.state()) == paths.config_dir():
        return os.path.join(SHIMS.path, name)
    return os.path.join(SHIMS.path, f"{crc32(os.fsencode(paths.config_dir())):08x}", name)

"""Whether a trigger can ever fire, and the line that says when it does."""

from __future__ import annotations

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from sprag import secrets, text
from sprag.errors import SpragError
from sprag.messages import t
from sprag.ratchet.rules import conditions, rulefile, triggers
from sprag.ratchet.rules.conditions import Trigger
from sprag.transcript import tools

# The host adds tools, so another name is refused only where it looks like a slip for one of these.
_TOOLS = sorted({*triggers.RUN_COMMANDS, *triggers.ON_FILES, *tools.LOOKING, *tools.DELEGATING, "Skill"})
_WITHOUT_A_TARGET = ("AskUserQuestion", "TodoWrite", "EnterPlanMode", "ExitPlanMode")
_MISNAMED = {"shell": "Bash", "sh": "Bash", "command": "Bash", "fetch": "WebFetch", "update": "Edit", "create": "Write"}
_SHORTEST_KEY = 12
_FILLERS = ("x", "", " x ", "x.x")  # what a sample call has in place of each `*`
_UNESCAPED_BACKSLASH = r"\S[\b\f\n\r\t]\S"  # what JSON makes of `src\test`
_NOT_A_PATH_GLOB = r"^%\w+%|\.[*+]\\\.|\.\w+\$$"  # `%APPDATA%/a`, `.*\.ts`, `.ts$`
_NO_PATHS = (*triggers.RUN_COMMANDS, *tools.DELEGATING, "WebFetch", "Skill")  # only a path's glob may list choices
_SEVERAL_OR_QUOTED = r"^[^{]*\.\w+(?:, ?| )\*|^[^{]*\*, |^([\"']).*\1$"  # `*.ts, *.tsx`, `src/*, lib/*`, `"*.ts"`


def checked(given: Mapping[str, Any], details: dict[str, Any]) -> dict[str, Any]:
    """A rule's details with the given trigger fields and `level`. None leaves a field as it is, and empty clears it.

    Raises SpragError for a trigger that could never fire.
    """
    changes: dict[str, Any] = {
        name: [_without_secrets(text.plain(value)) for value in rulefile.strings(given[name])]
        for name in conditions.FIELDS
        if given.get(name) is not None
    }
    trigger = (Trigger() if changes.get("on") == [] else conditions.read(details))._replace(**changes)
    details = conditions.written(trigger, details) if changes else dict(details)
    details["forbids"] = (given.get("forbids") or details.get("forbids")) if trigger.on else None
    if level := given.get("level"):
        details["level"] = "" if level == "note" else level
    if (changes or level not in (None, "note")) and (cause := problem(trigger, details.get("level") or "")):
        raise SpragError(t("rules.refused", cause=cause))
    return {name: value for name, value in details.items() if value}


def problem(trigger: Trigger, level: str) -> str:
    """Why it could never fire, or not as it says; empty if there is no such reason."""
    if not trigger.on:
        given = [name for name in conditions.FIELDS if getattr(trigger, name)]
        return t("rules.needs_trigger", flag=flag(given[0])) if given else ""
    if cause := next(filter(None, map(why_dead, (*trigger.on, *trigger.needs))), ""):
        return cause
    listing = next(filter(_lists_choices, trigger.unless), "")
    if listing and all(triggers.split(each)[0] in _NO_PATHS for each in trigger.on):
        return t("rules.choices", value=text.clip(text.plain(listing), 120))
    if trigger.adds and not any(triggers.covers(triggers.split(each)[0], "Edit") for each in trigger.on):
        return t("rules.adds_needs_edit")
    if trigger.needs and level == "block":
        return t("rules.needs_cannot_block")
    spares_all = {"*", *trigger.on, *(triggers.split(each)[1] for each in trigger.on[:1] if len(trigger.on) == 1)}
    if (len(trigger.on) == 1 or "*" in trigger.unless) and spares_all.intersection(trigger.unless):
        return t("rules.spares_all", flag="--unless")
    if "*" in trigger.lacking or (trigger.containing and set(trigger.containing) <= set(trigger.lacking)):
        return t("rules.spares_all", flag="--lacking")
    bad_branch = next((name for name in trigger.branch if set(name).intersection(" ~^:?[\\|,")), "")
    return t("rules.bad_branch", value=bad_branch) if bad_branch else ""


def why_dead(trigger: str) -> str:
    """Why no call could ever match one trigger; empty if one can."""
    tool, glob = triggers.split(trigger)
    shown = text.clip(text.plain(trigger), 120)
    if meant := _tool_meant(tool):
        return t("rules.unknown_tool", value=shown, tool=meant)
    if not triggers.is_valid(trigger):
        return t("rules.bad_trigger", value=shown)
    if glob == "*":
        return ""
    if tool in _WITHOUT_A_TARGET:
        return t("rules.no_target", value=shown, tool=tool)
    if glob.startswith(("^", "!")) or (tool not in triggers.RUN_COMMANDS and ("|" in glob or glob[0] == "$")):
        return t("rules.not_a_glob", value=shown)
    if tool in _NO_PATHS and _lists_choices(glob):
        return t("rules.choices", value=shown)
    if tool in triggers.ON_FILES:
        return _why_no_path_matches(trigger, glob, shown)
    if tool not in (*triggers.RUN_COMMANDS, "WebFetch") or _matches_a_sample(trigger):
        return ""
    if tool == "WebFetch":
        return t("rules.bad_address", value=shown)
    return t("rules.quoted_trigger" if "'" in glob or '"' in glob else "rules.compound_trigger", value=shown)


def misspelt_field(details: dict[str, Any]) -> str:
    """Names a slip in a comment written by hand. Any other unknown key may be a later release's."""
    when = details.get("when")
    known = (*conditions.FIELDS, "level")
    for key in (*details, *(when if isinstance(when, dict) else ())):
        if key not in known and (meant := get_close_matches(key.lower(), known, 1, 0.8)):
            return t("rules.misspelt_field", value=text.plain(key), field=meant[0])
    return ""


def describe(trigger: Trigger) -> str:
    parts = [", ".join(trigger.on)]
    for name in conditions.FIELDS[1:]:
        if values := getattr(trigger, name):
            parts.append(t(f"rules.when_{name}", values=", ".join(f"'{value}'" for value in values)))
    return t("rules.trigger", on=text.plain(", ".join(parts)))


def flag(field: str) -> str:
    return "--" + field.replace("_", "-")


def secrets_in(glob: str) -> list[str]:
    """Not a pattern for one, such as `token=*` or `KEY=sk-*`."""
    found = secrets.find(glob.removesuffix(")"))
    return [secret for secret in found if "*" not in secret or len(secret.replace("*", "")) >= _SHORTEST_KEY]


def _why_no_path_matches(trigger: str, glob: str, shown: str) -> str:
    if re.search(_UNESCAPED_BACKSLASH, trigger):
        return t("rules.lone_backslash", value=shown)
    if re.search(_NOT_A_PATH_GLOB, glob):
        return t("rules.not_a_glob", value=shown)
    return t("rules.several_paths", value=shown) if re.search(_SEVERAL_OR_QUOTED, glob) else ""


def _lists_choices(glob: str) -> bool:
    """`{push,commit}`. With `{*,*}` or `${A,,}` the braces themselves are meant."""
    listed = re.findall(r"(?<!\$)\{([^{}]*)\}", glob)
    return any("," in each and any(map(str.isalnum, each)) for each in listed)


def _tool_meant(tool: str) -> str:
    if tool in _TOOLS or "*" in tool or tool.startswith("mcp__"):
        return ""
    if tool.lower().startswith("mcp"):
        return "mcp__SERVER__TOOL"
    names = {**{name.lower(): name for name in _TOOLS}, **_MISNAMED}
    return next((names[name] for name in get_close_matches(tool.lower(), names, 1, 0.85)), "")


def _matches_a_sample(trigger: str) -> bool:
    """Whether it matches a call that is spelled as it is, which shows all that the parser takes away."""
    tool, glob = triggers.split(trigger)
    if tool == "WebFetch" and (glob.startswith("domain:") or "://" not in glob):
        glob = "https://" + glob.removeprefix("domain:")
    samples = (glob.replace("*", filler) for filler in _FILLERS)
    escaped = (each for sample in samples for each in (sample, sample.replace("\\", "\\\\")))
    return any(triggers.Call(tool, sample).fires([trigger]) for sample in escaped)


def _without_secrets(glob: str) -> str:
    """A wildcard stands in for each, since a masked trigger could never match."""
    for secret in secrets_in(glob):
        glob = glob.replace(secret, "*")
    return glob

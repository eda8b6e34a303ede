"""What PowerShell's own commands and expressions do. Programs that it starts are judged as in any shell."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.calls.parse import Command

# A cmdlet is known by its whole name, its alias or its verb, in any letter case.
WRITERS = "set-content add-content ac out-file tee-object tee export-csv".split()
_NAMES = {
    "neutral": "set-location sl chdir push-location pop-location start-sleep write-host write-output write-error "
    "write-warning out-null out-string out-host if elseif else foreach for while try catch finally "
    "return break continue",
    "lookup": "get select where sort measure format group compare test resolve split join convertfrom convertto "
    "foreach-object import-csv gc gci gi gl gcm gps gm dir sls ft fl findstr % ?",
    "check": "invoke-pester invoke-scriptanalyzer",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_SWITCHES = ("-append", "-force", "-nonewline", "-noclobber", "-passthru", "-notypeinformation")
_PATH_OPTIONS = ("-path", "-literalpath", "-filepath")
_SCRATCH = ("$null", "$env:temp", "$env:tmp")
_ACTING_METHOD = r"(?:::|\.)(?:write|append|delete|create|move|copy|save|kill|start|set)\w*$"
_OPERATOR = r"[-+*/=,]$|in$|-[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:match|like|in|contains)|split|join|replace|and|or|f)$"


def changes_a_file(command: Command) -> bool:
    return any(not path.lower().startswith(_SCRATCH) and not path.endswith(".log") for path in written_files(command))


def written_files(command: Command) -> list[str]:
    """By a redirect or a cmdlet."""
    redirected = [target for operator, target in command.redirects if ">" in operator and "&" not in operator]
    if command.program.lower() not in WRITERS:
        return redirected
    words = [word for word in command.arguments if word.lower() not in _SWITCHES]
    pairs = list(zip(["", *words], words))
    named = [word for option, word in pairs if option.lower() in _PATH_OPTIONS]
    bare = [word for option, word in pairs if not option.startswith("-") and not word.startswith("-")]
    return redirected + (named or bare)[:1]


def appends(command: Command) -> bool:
    return command.program.lower() in ("add-content", "ac") or "-append" in map(str.lower, command.arguments)


def kind(command: Command) -> str:
    """As `kinds.py` names them, whatever it writes. Empty for a program."""
    first, *rest = [word.lower() for word in command.words if word != "*"] or [""]  # the * of `*>`
    if first in WRITERS or (first.startswith("$env:") and "=" in first):
        return "neutral"
    if known := _KINDS.get(first) or _KINDS.get(first.partition("-")[0]):
        return known
    is_value = first.startswith(("$", "[", "@", ".", ",")) or first[:1].isdigit() or any(command.quoted[:1])
    is_program = first.endswith((".exe", ".ps1", ".cmd", ".bat")) or first.startswith(("./", ".\\"))
    if re.match(_OPERATOR, first) or (is_value and not is_program and (not rest or re.match(_OPERATOR, rest[0]))):
        return "change" if re.search(_ACTING_METHOD, first) else "neutral"
    return ""

"""The message catalogue: everything that Sprag says to a person.

`t("report.title")` reads the key `title` from `en/report.py` or `ko/report.py`. An area loads on first use.
In a message, `{sprag}` is the command as the reader would type it. A key `NAME_one` is used when `n` is 1.
"""

import os

SURFACE_VARIABLE = "SPRAG_SURFACE"

_in_claude = os.environ.get(SURFACE_VARIABLE) == "claude"
_flag = ""


def spell_commands_for_claude(enabled: bool = True) -> None:
    global _in_claude
    _in_claude = enabled


def suggest_with(flag: str) -> None:
    """Put a flag in every command that a message suggests."""
    global _flag
    _flag = f" {flag}"


def in_claude() -> bool:
    """Whether the reader is inside Claude Code, where commands are spelled `/sprag …`."""
    return _in_claude


def t(key: str, /, **values: object) -> str:
    from sprag import config

    return translate(config.language(), key, **values)


def translate(language: str, key: str, /, **values: object) -> str:
    area, _, name = key.partition(".")
    table = catalogue(language, area)
    if name not in table:
        table = catalogue("en", area)
    if values.get("n") == 1:
        name = f"{name}_one" if f"{name}_one" in table else name
    return table[name].format(sprag=("/sprag" if _in_claude else "sprag") + _flag, **values)


def catalogue(language: str, area: str) -> dict[str, str]:
    try:
        table: dict[str, str] = __import__(f"sprag.messages.{language}.{area}", fromlist=["_"]).MESSAGES
    except ModuleNotFoundError:
        return {}
    return table

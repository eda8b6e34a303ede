"""Older spellings of commands, rewritten to today's before parsing."""

_MOVED_TO_RATCHET = ("promote", "list", "rm", "pull", "prune")


def is_lingering_hook(arguments: list[str]) -> bool:
    """A hook command of the JavaScript Sprag, which may still stand in a user's settings."""
    return "--hook-run" in arguments or "--hook" in arguments


def rewrite(arguments: list[str], default_command: str) -> list[str]:
    if not arguments:
        return [default_command]
    first, rest = arguments[0], arguments[1:]
    if first.startswith("-"):
        if "--statusline" in arguments:
            return ["statusline", *(argument for argument in arguments if argument != "--statusline")]
        return ["report", *arguments]
    if first in ("harness", "ratchet") and rest[:1] == ["promote"] and any(map(_is_route_id, rest)):
        return ["route-scan", *rest]
    if first == "harness" and rest and rest[0] in _MOVED_TO_RATCHET:
        return ["ratchet", *rest]
    return arguments


def _is_route_id(word: str) -> bool:
    return word[:1] in ("R", "r") and word[1:].isdecimal()

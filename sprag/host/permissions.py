"""Whether the user's permission rules may cover a file. Read-only, and in doubt the answer is yes.

A hook reads files without the host's checks, so it must stand back wherever the host would refuse or ask.
"""

import fnmatch
import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterator

from sprag import encoding
from sprag.host import links, paths, project

_STRING = r'"(?:[^"\\]|\\.)*"'
_EVERYTHING = "Read"


def may_restrict_read(path: str, directory: str, *, if_unreadable: bool = True) -> bool:
    """Whether a deny or ask rule may apply to reading a file, in a session that started in `directory`.

    `if_unreadable` says whether settings that Sprag cannot read count as denying everything.
    """
    spellings = [_parts(spelling) for spelling in _spellings(path, directory)]
    for rule, bases in _rules(directory, [_EVERYTHING] if if_unreadable else []):
        tool, bracket, pattern = rule.strip().partition("(")
        if fnmatch.fnmatchcase("Read", tool.strip()):
            if not bracket:
                return True
            patterns = _patterns(pattern.removesuffix(")").strip(), bases)
            if any(_matches(found, spelling) for found in patterns for spelling in spellings):
                return True
    return False


def _spellings(path: str, directory: str) -> set[str]:
    """The path as given, as it really is, and at each link between the two."""
    found = {os.path.abspath(path), os.path.realpath(path)}
    for _ in range(40):
        path = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
        found.add(path)
        if not os.path.islink(path):
            break
        path = os.path.join(os.path.dirname(path), os.readlink(path))
    real = os.path.join(os.path.realpath(directory), "")
    return found | {os.path.join(directory, one[len(real) :]) for one in found if one.startswith(real)}


def _rules(directory: str, unreadable: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Every deny and ask rule, with the folders that a relative pattern in it may start from."""
    roots = list(dict.fromkeys((directory, project.root(directory))))
    sources = [
        *(os.path.join(root, ".claude", name) for root in roots for name in ("settings.json", "settings.local.json")),
        *(os.path.join(paths.config_dir(), name) for name in ("settings.json", "remote-settings.json")),
        *paths.managed_settings(),
    ]
    for flag, argument in host_options():
        if flag in ("--disallowedTools", "--disallowed-tools"):
            yield from ((rule, roots) for rule in re.findall(r"[^\s,(]+(?:\(.*?\)(?=[\s,]|$))?", argument))
        elif flag in ("--settings", "--managed-settings") and argument.lstrip().startswith("{"):
            yield from ((rule, roots) for rule in _rules_in(argument))
        elif flag == "--settings":
            sources.append(os.path.join(directory, os.path.expanduser(argument)))
    for source in sources:
        try:
            is_safe = all(stays for _, stays in links.followed(source, directory))
            rules = _rules_in(encoding.read(source)) if is_safe else unreadable
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            continue
        except OSError:
            rules = unreadable
        yield from ((rule, [*roots, os.path.dirname(source)]) for rule in rules)


def _rules_in(settings: str) -> list[str]:
    try:
        permissions = json.loads(settings).get("permissions", {})
        return [rule for kind in ("deny", "ask") for rule in permissions.get(kind, ()) if isinstance(rule, str)]
    except (ValueError, AttributeError, TypeError, RecursionError):
        # The host drops a file that does not parse, but its rules still say what the user wants.
        lists = re.findall(rf'"(?:deny|ask)"\s*:\s*\[((?:{_STRING}|[^\]"])*)', settings)
        return [rule[1:-1].replace("\\\\", "\\") for found in lists for rule in re.findall(_STRING, found)]


def host_options() -> Iterator[tuple[str, str]]:
    """Rules can be given on Claude Code's command line too, where no payload shows them."""
    flag = ""
    for word in _host_arguments():
        if word.startswith("--"):
            flag, equals, word = word.partition("=")
            if not equals:
                continue
        yield flag, word


def _host_arguments() -> list[str]:
    pid = os.environ.get("CLAUDE_PID", "")
    if not pid.isdecimal() or sys.platform == "win32":
        return []
    try:
        with open(f"/proc/{pid}/cmdline", "rb") as file:
            return os.fsdecode(file.read()).split("\0")
    except OSError:
        import subprocess

        try:
            line = subprocess.run(["ps", "-ww", "-o", "args=", "-p", pid], capture_output=True, timeout=2).stdout
        except (OSError, subprocess.TimeoutExpired):
            return []
        # `ps` loses the quoting, so all that follows a flag counts as one argument.
        return [part.strip() for part in re.split(r"(?<=\s)(--[A-Za-z-]+)=?", os.fsdecode(line)) if part.strip()]


def _patterns(pattern: str, bases: list[str]) -> Iterator[list[str]]:
    """Each absolute pattern that a rule's pattern may stand for."""
    pattern = re.sub(r"\\+([ ()\[\]#!])", lambda match: "?" if match[1] in "[]" else match[1], pattern)
    if pattern.startswith("~"):
        bases, pattern = [os.path.expanduser("~")], pattern[1:]
    elif pattern.startswith("//") or re.match(r"[A-Za-z]:[\\/]", pattern):
        bases = ["/"]
    elif pattern.startswith("/"):
        bases = [*bases, "/"]
    elif not pattern.startswith(".."):  # the working folder follows `cd`, so it may start at any depth
        for start in {spelling for base in bases for spelling in (base, os.path.realpath(base))}:
            yield [*_literal(start), "**", *_parts(pattern)]
    own = _parts(pattern)
    fixed = next((at for at, part in enumerate(own) if re.search(r"[*?\[]", part)), len(own))
    for base in bases:
        for start in {base, os.path.realpath(base)}:
            yield _collapsed(_literal(start) + own)
        # The rule may name a link to the folder that holds the file.
        written = [part for part in re.split(r"[\\/]", pattern) if part not in ("", ".")][:fixed]
        yield _literal(os.path.realpath(os.path.join(base, *written))) + own[fixed:]


def _literal(path: str) -> list[str]:
    return [part.replace("[", "[[]") for part in _parts(path)]


def _collapsed(parts: list[str]) -> list[str]:
    found: list[str] = []
    for part in parts:
        found = found[:-1] if part == ".." else [*found, part]
    return found


def _matches(pattern: list[str], path: list[str]) -> bool:
    """As in .gitignore: `**` is any number of folders, and a folder's match covers all that it holds."""
    reached = {0}
    for part in pattern:
        if part == "**":
            reached = set(range(min(reached), len(path) + 1))
        else:
            glob = re.sub(r"\{[^{}]*\}", "*", part).replace("[^", "[!")
            names = ((at, path[at]) for at in reached if at < len(path))
            reached = {at + 1 for at, name in names if name == part or fnmatch.fnmatchcase(name, glob)}
        if not reached:
            return False
    return True


def _parts(path: str) -> list[str]:
    """Without regard to case. The host writes `C:\\Users` as `/c/Users`."""
    path = re.sub(r"^([a-z]):", r"/\1", unicodedata.normalize("NFC", path).lower())
    return [part for part in re.split(r"[\\/]", path) if part not in ("", ".")]

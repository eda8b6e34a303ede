"""Which files Claude Code pulls into a session through `@path` in a CLAUDE.md or an AGENTS.md.

In doubt a file counts as not imported: a rule sent twice costs tokens, and a rule never sent fails the user.
"""

import os
import re
from fnmatch import fnmatch
from itertools import groupby

from sprag import encoding
from sprag.host import gate, paths

MAX_HOPS = 4
_MAX_BYTES = 1_000_000
_PROJECT_FILES = ("CLAUDE.md", "CLAUDE.local.md", os.path.join(".claude", "CLAUDE.md"))
_STAND_INS = ("AGENTS.md", os.path.join(".claude", "AGENTS.md"))  # they load where none of those exists
_NOT_PROSE = r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|<!--.*?(?:-->|\Z)|(`+)[^`\n]+\2|^(?: {4}|\t)[^\n]*"


def is_imported(file_path: str, directory: str) -> bool:
    """Whether a CLAUDE.md that loads in a session started in `directory` imports this file."""
    return os.path.realpath(file_path) in imported_files(directory)


def imported_files(directory: str) -> set[str]:
    folder = os.path.realpath(directory)
    ancestors = [folder]
    while (parent := os.path.dirname(ancestors[-1])) != ancestors[-1]:
        ancestors.append(parent)
    users = os.path.join(paths.config_dir(), "CLAUDE.md")
    projects = [os.path.join(ancestor, name) for ancestor in ancestors for name in _PROJECT_FILES]
    stand_ins = [os.path.join(ancestor, name) for ancestor in ancestors for name in _STAND_INS]
    always = _unconditional_rules(folder)
    if not any(map(_named_in, (users, *projects, *stand_ins, *always))):
        return set()
    sources, excluded = _switches(directory)
    if not any(os.path.exists(each) and each != users and not _is_excluded(each, excluded) for each in projects):
        projects = stand_ins
    projects += always
    by_source = {each: "local" if each.endswith(".local.md") else "project" for each in projects if each != users}
    # A project's import from outside the session's folder loads only after an approval that Sprag cannot see.
    found = _follow([each for each in by_source if by_source[each] in sources], os.path.join(folder, ""), excluded)
    return found | _follow([users] if "user" in sources else [], "", excluded)


def _unconditional_rules(folder: str) -> list[str]:
    """The files in `.claude/rules` that have no front matter, and so no `paths:` to wait for."""
    rules = os.path.join(folder, ".claude", "rules")
    walked = os.walk(rules) if gate.passes(rules) else ()
    found = (os.path.join(top, name) for top, _, names in walked for name in names if name.endswith(".md"))
    return [path for path in found if _content(path, folder)[:3] not in ("", "---")]


def instructions(directory: str, project_root: str) -> dict[str, str]:
    """By path, the text of the user's and the project's instruction files, with their rules files and imports."""
    from glob import escape, glob

    folders = (directory, project_root)
    named = [os.path.join(folder, name) for folder in folders for name in (*_PROJECT_FILES, *_STAND_INS)]
    for folder in (os.path.join(project_root, ".claude"), paths.config_dir()):
        named += [os.path.join(folder, "CLAUDE.md"), *glob(os.path.join(escape(folder), "rules", "*.md"))]
    return {path: _content(path) for path in (*named, *sorted(imported_files(directory)))}


def _switches(directory: str) -> tuple[list[str], list[str]]:
    """The setting sources whose instructions load, and the globs of `claudeMdExcludes`."""
    from sprag.host import permissions, settings

    layers, sources = settings.in_force(directory), ["user", "project", "local"]
    for flag, arguments in groupby(permissions.host_options(), key=lambda option: option[0]):
        argument = next(arguments)[1]  # any further word is the prompt, or another flag
        if flag == "--setting-sources":
            sources = argument.replace(",", " ").split()
        elif flag == "--settings":
            try:
                inline = argument.lstrip().startswith("{")
                path = os.path.join(directory, os.path.expanduser(argument))
                layers.insert(0, (flag, settings.parse(flag, argument) if inline else settings.read(path)))
            except settings.Unusable:
                continue
    lists = (content.get("claudeMdExcludes") for _, content in layers)
    excluded = [str(glob) for globs in lists if isinstance(globs, list) for glob in globs]
    return [] if settings.is_switched_on(layers, "CLAUDE_CODE_DISABLE_CLAUDE_MDS") else sources, excluded


def _follow(sources: list[str], inside: str, excluded: list[str]) -> set[str]:
    found: set[str] = set()
    for _ in range(MAX_HOPS):
        named = {path for source in sources if not _is_excluded(source, excluded) for path in _named_in(source)}
        sources = [path for path in named - found if path.startswith(inside) and not _is_excluded(path, excluded)]
        found.update(sources)
    return found


def _is_excluded(path: str, globs: list[str]) -> bool:
    """The host's globs are richer, so a group such as `{a,b}` is taken to match anything."""
    spellings = {each.replace("\\", "/") for each in (path, os.path.realpath(path))} if globs else ()
    loose = [re.sub(r"\*\*/|\{.*\}|[@+!]?\(.*\)", "*", glob) for glob in globs]
    return any(fnmatch(spelling, glob) for spelling in spellings for glob in loose)


def _content(source: str, folder: str = "") -> str:
    try:
        return encoding.read(gate.check(source, folder), _MAX_BYTES) if os.path.isfile(source) else ""
    except OSError:
        return ""


def _named_in(source: str) -> list[str]:
    content = _content(source)
    if "@" not in content:
        return []
    names = re.findall(r"(?<!\S)@((?:\\ |[^\s\\#\0])+)", re.sub(_NOT_PROSE, " ", content))
    folder = os.path.dirname(os.path.realpath(source))
    return [os.path.realpath(os.path.join(folder, os.path.expanduser(name.replace("\\ ", " ")))) for name in names]

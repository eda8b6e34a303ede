"""Which files Claude Code pulls into a session through `@path` in a CLAUDE.md.

In doubt a file counts as not imported: a rule sent twice costs tokens, and a rule never sent fails the user.
"""

import os
import re

from sprag import encoding
from sprag.host import gate, paths

MAX_HOPS = 4
_MAX_BYTES = 1_000_000
_PROJECT_FILES = ("CLAUDE.md", "CLAUDE.local.md", os.path.join(".claude", "CLAUDE.md"))
_NOT_PROSE = r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|<!--.*?(?:-->|\Z)|(`+)[^`\n]+\2|^(?: {4}|\t)[^\n]*"


def is_imported(file_path: str, directory: str) -> bool:
    """Whether a CLAUDE.md that loads in a session started in `directory` imports this file."""
    return os.path.realpath(file_path) in imported_files(directory)


def imported_files(directory: str) -> set[str]:
    folder = os.path.realpath(directory)
    found = _follow([os.path.join(paths.config_dir(), "CLAUDE.md")], "")
    ancestors = [folder]
    while (parent := os.path.dirname(ancestors[-1])) != ancestors[-1]:
        ancestors.append(parent)
    # A project's import from outside the session's folder loads only after an approval that Sprag cannot see.
    sources = [os.path.join(ancestor, name) for ancestor in ancestors for name in _PROJECT_FILES]
    return found | _follow(sources, os.path.join(folder, ""))


def _follow(sources: list[str], inside: str) -> set[str]:
    found: set[str] = set()
    for _ in range(MAX_HOPS):
        sources = list({path for source in sources for path in _named_in(source) if path.startswith(inside)} - found)
        found.update(sources)
    return found


def _named_in(source: str) -> list[str]:
    try:
        content = encoding.read(gate.check(source), _MAX_BYTES) if os.path.isfile(source) else ""
    except OSError:
        return []
    if "@" not in content:
        return []
    names = re.findall(r"(?<!\S)@((?:\\ |[^\s\\#\0])+)", re.sub(_NOT_PROSE, " ", content))
    folder = os.path.dirname(os.path.realpath(source))
    return [os.path.realpath(os.path.join(folder, os.path.expanduser(name.replace("\\ ", " ")))) for name in names]

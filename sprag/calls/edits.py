"""Which files a tool call changes, which of them are code, and whether the change means anything."""

from __future__ import annotations

import posixpath
import re
from binascii import crc32
from typing import Any

from sprag.calls import cmdlets, kinds, programs
from sprag.calls.parse import Command
from sprag.datafile import Patterns
from sprag.host import paths
from sprag.transcript import tools

_PATTERNS = Patterns(__file__, "edits")
# Anything else may change what a program does: sources, configuration, schemas.
_NOT_CODE = frozenset(
    "md mdx mdc markdown rst adoc asciidoc txt text org log out csv tsv jsonl ndjson diff patch bak orig lock sum pid "
    "png jpg jpeg gif svg ico webp pdf docx pptx xlsx zip gz tar example sample gitattributes gitkeep "
    "tmp gitmodules editorconfig mailmap mmd puml drawio excalidraw pen snap done status state".split()
)
_CODE_IN_TEXT_FILES = ("cmakelists.txt", "requirements.txt")
_INDENTED = (".py", ".yml", ".yaml", ".hs", ".nim", ".gd", ".coffee", ".pug", ".sass", "Makefile")
_COMPONENTS = (".jsx", ".tsx", ".vue", ".svelte", ".astro")
_LONGEST_REWORDING = 4000  # characters
_PRIME = 2**31 - 1  # checksums of similar words differ in a regular way, which squaring breaks up
_PATH_FIELDS = ("relative_path", "file_path", "filePath", "pathInProject", "path", "file")
_SCRIPT_WRITES = r"write_text\(|writeFile(?:Sync)?\(|File\.write\(|\bopen\([^()\n]{1,200},\s*['\"][wa]"
_DRAFT = r"(?i)te?mp|\.new$"
_QUOTED_PATH = r"""['"]([\w./~-]{1,200}\.[A-Za-z]\w{0,5})['"]"""


def is_code(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    if _PATTERNS.found("nothing-to-run", path) or (not is_program(path) and _PATTERNS.found("only-a-record", path)):
        return False
    if "." not in name:
        return _PATTERNS.found("program-without-a-suffix", path)
    return name in _CODE_IN_TEXT_FILES or name.rpartition(".")[2] not in _NOT_CODE


def is_program(path: str) -> bool:
    """Whether a file of code is more than settings, markup or a style sheet."""
    return not _PATTERNS.found("declarative", path)


def in_project(path: str, folder: str, root: str) -> str:
    """A path as the checks name it, relative to `root` if inside it; empty for scratch files and the agent's notes."""
    path, root = absolute(path, folder), absolute(root, "") if root else ""
    if root and path.startswith(root + "/"):
        path = path[len(root) + 1 :]
    elif path.startswith(kinds.SCRATCH) or _PATTERNS.found("scratch", path):
        return ""
    return "" if _PATTERNS.found("agents-own", path) else path


def absolute(path: str, folder: str) -> str:
    """One spelling of a path, whichever shell it was written for."""
    path, folder = path.replace("\\", "/"), folder.replace("\\", "/")
    if not re.match(r"[$~]|[A-Za-z]:/", path):
        path = posixpath.join(folder, path)
    return paths.from_git_bash(posixpath.normpath(path))[-1000:]


def by_tool(tool: str, arguments: dict[str, Any]) -> str:
    """The file that an editing tool writes, be it Claude Code's or an MCP server's."""
    if tool in tools.EDITING:
        return tools.target(tool, arguments)
    if "repo" in arguments or not _PATTERNS.found("editing-tool", tool):  # with `repo`, it is a file on a server
        return ""
    return next((path for field in _PATH_FIELDS if isinstance(path := arguments.get(field), str)), "")


def change(path: str, arguments: dict[str, Any]) -> int | None:
    """A number for what an edit does to the code, or None if the call does not say what it replaces.

    It is 0 for comments, layout and a version number. The numbers of edits that undo each other add up to 0.
    """
    replacements = _replacements(arguments)
    if replacements is None:
        return None
    total = 0
    for old, new in replacements:
        before, after = _tokens(path, old), _tokens(path, new)
        if before != after and sorted(before) == sorted(after):  # only their order changes
            before, after = [" ".join(before)], [" ".join(after)]
        total += _weight(path, after) - _weight(path, before)
    return total


def only_comments(arguments: dict[str, Any]) -> bool:
    """Whether an Edit leaves the code as it was."""
    return change(str(arguments.get("file_path")), arguments) == 0


def only_rewords(path: str, arguments: dict[str, Any]) -> bool:
    """Whether an edit touches nothing but log statements and text for people."""
    replacements = _replacements(arguments)
    if not replacements or any(len(old) + len(new) > _LONGEST_REWORDING for old, new in replacements):
        return False
    return all(_logic(path, old) == _logic(path, new) for old, new in replacements)


def _replacements(arguments: dict[str, Any]) -> list[tuple[str, str]] | None:
    listed, found = arguments.get("edits"), []
    for edit in listed if isinstance(listed, list) else [arguments]:
        old, new = (edit.get("old_string"), edit.get("new_string")) if isinstance(edit, dict) else (None, None)
        if not isinstance(old, str) or not isinstance(new, str):
            return None
        found.append((old, new))
    return found


def _logic(path: str, source: str) -> list[str]:
    source = _PATTERNS["text-for-people"].sub('""', _PATTERNS["log-call"].sub("", source))
    return _tokens(path, _PATTERNS["text-in-markup"].sub("", source) if path.endswith(_COMPONENTS) else source)


def _tokens(path: str, source: str) -> list[str]:
    source = _PATTERNS["version"].sub("", _PATTERNS["comment"].sub("", source))
    return _PATTERNS["indented-token" if path.endswith(_INDENTED) else "token"].findall(source)


def _weight(path: str, tokens: list[str]) -> int:
    """A sum, so that the unchanged context of an edit cancels out."""
    return sum(crc32(f"{token} {path}".encode("utf-8", "replace")) ** 2 % _PRIME for token in tokens)


def by_command(command: Command) -> list[str]:
    """The files that a shell command writes, as it names them. A formatter's changes mean nothing, and are left out."""
    kind = kinds.of_program(command)
    program, arguments = programs.tool_of(command)
    written = command.written_files or (cmdlets.written_files(command) if program.lower() in cmdlets.WRITERS else [])
    if kind in (kinds.CHECK, kinds.BUILD) or program == "tee":  # saved output, unless it is named like a source
        written = [path for path in written if program == "tee" and "." in path]
    elif kind in (kinds.RUN, kinds.CHANGE):
        written = [path for path in written if re.search(r"\.(?!json|xml|html|sql|ya?ml)\w+$", path)]
    written = [path for path in written if not path.endswith((".log", ".out"))]
    unnamed = [f"({program})"]  # stands for files that a pipe or a patch names
    if kind == kinds.EDIT and program in ("sed", "gsed", "perl", "yq"):
        return written + (_files_after_script(arguments) or unnamed)
    if program == "find" and {"sed", "perl"}.intersection(arguments) and any(re.match(r"-p?i\b", w) for w in arguments):
        names = [after for before, after in zip(arguments, arguments[1:]) if before == "-name"]
        return written + (names or unnamed)
    if kind == kinds.EDIT and program in ("patch", "git") and {"--cached", "--stat", "--dry-run"}.isdisjoint(arguments):
        return written + (re.findall(r"(?m)^\+\+\+ (?:b/)?(\S+)", command.stdin) or unnamed)
    if program == "mv" and len(arguments) > 1 and re.search(_DRAFT, arguments[-2]):  # awk … > tmp && mv tmp file
        return [*written, arguments[-1]] if re.search(r"\w\.\w+$", arguments[-1]) else written
    if kind == kinds.RUN and re.search(_SCRIPT_WRITES, script := programs.inline_script(command)):
        return written + re.findall(_QUOTED_PATH, script)[:20]
    return written


def is_unnamed(path: str) -> bool:
    """Whether it is the stand-in that `by_command` gives, and no file."""
    return path.endswith(")") and path.rpartition("/")[2].startswith("(")


def substitution(command: Command) -> dict[str, str]:
    """A plain `sed s/old/new/` as the arguments of an Edit. Empty for any other command."""
    plain = [match for word in command.arguments if (match := re.fullmatch(r"s([/|#])([^/|#]+)\1([^/|#]*)\1g?", word))]
    return {"old_string": plain[0][2], "new_string": plain[0][3]} if len(plain) == 1 else {}


def _files_after_script(arguments: list[str]) -> list[str]:
    scripts = {at + 1 for at, word in enumerate(arguments) if re.fullmatch(r"-[a-z0]*e|-f|--expression", word)}
    words = [word for at, word in enumerate(arguments) if word and word[0] != "-" and at not in scripts]
    return [word for word in (words if scripts else words[1:]) if word != "{}"]

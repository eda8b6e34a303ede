"""Which files a tool call changes, and which of them are code."""

import posixpath
import re
from typing import Any

from sprag.calls import kinds, programs
from sprag.calls.parse import Command

# Anything else may change what a program does: sources, configuration, schemas, scripts without a suffix.
_NOT_CODE = frozenset(
    "md mdx mdc markdown rst adoc asciidoc txt text org log out csv tsv jsonl ndjson diff patch bak orig lock sum pid "
    "png jpg jpeg gif svg ico webp pdf docx pptx xlsx zip gz tar example sample gitattributes gitkeep "
    "tmp gitmodules editorconfig mailmap license licence notice readme changelog "
    "authors contributors codeowners copying todo commit_editmsg".split()
)
_CODE_IN_TEXT_FILES = ("cmakelists.txt", "requirements.txt")
# Ignore lists, editors' settings, and what only a CI service can run.
_NOTHING_TO_RUN = r"(?:^|/)(?:\.\w+ignore$|\.(?:vscode|idea|circleci)/|\.github/.*\.ya?ml$|\.gitlab-ci\.yml$)"
_AGENTS_OWN = r"(?:^|/)\.(?:claude/(?!worktrees/|hooks/)|sprag/|git/)"
_COMMENT = r"(?://(?!go:|/ <| ?@ts-| ?eslint)|#(?: |$)|-- |/\*\*?$|\*/$|\* )"
_TRAILING_COMMENT = r"""(?: //nolint|(?<=[;{}]) // |  # )[^"'`]{0,200}$"""
_SCRIPT_WRITES = r"write_text\(|writeFile(?:Sync)?\(|File\.write\(|\bopen\([^()\n]{1,200},\s*['\"][wa]"
_DRAFT = r"(?i)te?mp|\.new$"
_QUOTED_PATH = r"""['"]([\w./~-]{1,200}\.[A-Za-z]\w{0,5})['"]"""


def is_code(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    if re.search(_NOTHING_TO_RUN, path):
        return False
    return name in _CODE_IN_TEXT_FILES or name.rpartition(".")[2] not in _NOT_CODE


def in_project(path: str, folder: str, root: str) -> str:
    """A path as the checks name it, relative to `root` if inside it; empty for scratch files and the agent's notes."""
    path, root = path.replace("\\", "/"), root.replace("\\", "/")
    if not re.match(r"[$~]|[A-Za-z]:/", path):
        path = posixpath.normpath(posixpath.join(folder.replace("\\", "/"), path))
    if root and path.startswith(root + "/"):
        path = path[len(root) + 1 :]
    elif path.startswith(kinds.SCRATCH) or re.match(r"(?i)\$\{?\w*(?:te?mp|out|log)|.*/AppData/Local/Temp/", path):
        return ""
    return "" if re.search(_AGENTS_OWN, path) else path


def only_comments(arguments: dict[str, Any]) -> bool:
    """Whether an Edit leaves every line of code as it was."""
    old, new = arguments.get("old_string"), arguments.get("new_string")
    if not isinstance(old, str) or not isinstance(new, str) or old == new:
        return False
    return _code_lines(old) == _code_lines(new)


def _code_lines(source: str) -> list[str]:
    lines = [line for line in source.split("\n") if line.strip() and not re.match(_COMMENT, line.strip())]
    return [re.sub(_TRAILING_COMMENT, "", line).rstrip() for line in lines]


def by_command(command: Command) -> list[str]:
    """The files that a shell command writes, as it names them. A formatter's changes mean nothing, and are left out."""
    kind = kinds.of_program(command)
    program, arguments = programs.tool_of(command)
    written = command.written_files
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
    if kind == kinds.EDIT and program in ("patch", "git"):
        return written + (re.findall(r"(?m)^\+\+\+ (?:b/)?(\S+)", command.stdin) or unnamed)
    if program == "mv" and len(arguments) > 1 and re.search(_DRAFT, arguments[-2]):  # awk … > tmp && mv tmp file
        return [*written, arguments[-1]] if re.search(r"\w\.\w+$", arguments[-1]) else written
    if kind == kinds.RUN and re.search(_SCRIPT_WRITES, script := programs.inline_script(command)):
        return written + re.findall(_QUOTED_PATH, script)[:20]
    return written


def _files_after_script(arguments: list[str]) -> list[str]:
    scripts = {at + 1 for at, word in enumerate(arguments) if re.fullmatch(r"-[a-z0]*e|-f|--expression", word)}
    words = [word for at, word in enumerate(arguments) if word and word[0] != "-" and at not in scripts]
    return [word for word in (words if scripts else words[1:]) if word != "{}"]

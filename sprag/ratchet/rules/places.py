"""The ways to write a file's path or an address, and a glob for one."""

from __future__ import annotations

import os
import posixpath
import sys
from itertools import takewhile

from sprag.host import paths, project

_DEEPEST = 40
_MOST_GLOBS = 64
_NESTED_WORKTREES = (".claude/worktrees/", ".worktrees/")


def of_address(address: str) -> list[str]:
    rest = address.partition("://")[2]
    authority = rest.replace("\\", "/").partition("/")[0].partition("?")[0].partition("#")[0].rpartition("@")[2].lower()
    host = authority.partition(":")[0].rstrip(".")
    return [address, rest, host, f"domain:{host}", f"domain:{authority}"]


def globs(glob: str, root: str) -> list[str]:
    """What a glob stands for in Claude Code's permission rules: `~/a`, `//a`, `**/`, and all that a folder holds."""
    glob = _comparable(glob)
    if glob.startswith("~/"):
        glob = _comparable(os.path.expanduser("~")).rstrip("/") + glob[1:]
    elif glob.startswith("../") and root:
        glob = posixpath.normpath(f"{_comparable(root)}/{glob}")
    waiting, found = [glob.rstrip("/") or "/*"], [glob]
    first, _, rest = glob.partition("/")
    if root and first == project.name(_comparable(root)) and rest[:1] not in ("", "*"):
        found.append(rest)  # `shop/src/*`, in the project `shop`
    while waiting and len(found) + len(waiting) < _MOST_GLOBS:
        each = waiting.pop()
        found += [each, f"{each}/*"]
        start, brace, rest = each.partition("{")
        choices, closed, end = rest.partition("}")
        if brace and closed and "," in choices:
            waiting += [start + choice.strip() + end for choice in choices.split(",")]
        elif "**/" in each:
            waiting += [each.replace("**/", "", 1), each.replace("**/", "*/", 1)]
    return found


def of_path(target: str, cwd: str, root: str, anchored: bool) -> list[str]:
    """For an `anchored` glob, the whole path and that from the project's top. For others, from each folder on.

    `root` is the folder whose rule it is, and empty for a global rule. Folders above it are left out.
    """
    written = os.path.expanduser(target) if _is_absolute(target) else os.path.join(cwd, os.path.expanduser(target))
    found = []
    for path in dict.fromkeys((written, os.path.realpath(written) if os.path.isabs(written) else written)):
        whole = posixpath.normpath(_comparable(path))
        inside = _below(path, root or (cwd and project.root(cwd)))
        if anchored:
            in_config = None if root else _below(path, paths.config_dir())
            as_host = f"/{paths.in_git_bash(whole)}"  # `//c/Users`
            found += [whole, as_host, *(f"/{each}" for each in (inside, in_config) if each)]
            continue
        parts = whole.split("/")
        if root and inside is not None:
            parts = inside.split("/")
        elif root:
            shared = takewhile(lambda pair: pair[0] == pair[1], zip(parts[:-1], _comparable(root).split("/")))
            parts = parts[len(list(shared)) :]
        found += [start + "/".join(parts[at:]) for at in range(len(parts))[-_DEEPEST:] for start in ("", "./")]
    return found


def is_anchored(glob: str) -> bool:
    return _is_absolute(glob) or glob.startswith(("~/", "~\\", "../"))


def _below(path: str, root: str) -> str | None:
    """The path from the top of the project, or of the worktree that holds it. None if it is in neither."""
    whole, top = posixpath.normpath(_comparable(path)), _comparable(root).rstrip("/") + "/"
    if not root or not _is_absolute(whole):
        return None
    folder = os.path.normpath(path)
    while os.path.isabs(folder) and folder != (folder := os.path.dirname(folder)):
        is_checkout = os.path.exists(os.path.join(folder, ".git")) and project.root(folder) == root
        if is_checkout or os.path.realpath(folder) == root:
            top = _comparable(folder).rstrip("/") + "/"
            break
    return _without_worktree(whole[len(top) :]) if whole.startswith(top) else None


def _without_worktree(inside: str) -> str:
    """For one that is gone, as in history."""
    for marker in _NESTED_WORKTREES:
        if inside.startswith(marker):
            return inside[len(marker) :].partition("/")[2] or inside
    return inside


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] in (":/", ":\\")


def _comparable(path: str) -> str:
    """With forward slashes, and in one letter case where the file system ignores it."""
    path = path.replace("\\", "/")
    if not path.isascii():
        path = project.key(path)
    return path.lower() if sys.platform in ("darwin", "win32") else path

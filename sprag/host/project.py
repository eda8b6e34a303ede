"""Which project a folder belongs to. A project is its repository: worktrees and subfolders fold into it."""

from __future__ import annotations

import os

_MARKERS = ("CLAUDE.md", "package.json", os.path.join(".claude", "ratchet.md"))
_WORKTREES = ("/.claude/worktrees/", "/.worktrees/", "-worktrees/", ".worktrees/")  # nested ones first


def root(folder: str) -> str:
    """The project's folder, spelled so that it can be opened. A folder that is gone is judged by its name."""
    if not os.path.isdir(folder):
        folder = _without_worktree(folder)
    if not os.path.isabs(folder):
        return folder
    ancestors = _ancestors(os.path.realpath(folder) if os.path.isdir(folder) else os.path.normpath(folder))
    for ancestor in ancestors:
        if os.path.exists(os.path.join(ancestor, ".git")):
            return _main_checkout(ancestor)
    for ancestor in ancestors:
        if any(os.path.exists(os.path.join(ancestor, marker)) for marker in _MARKERS):
            return ancestor
    return ancestors[0]


def checkout(folder: str) -> str:
    """Like `root`, but a worktree is its own."""
    ancestors = _ancestors(os.path.realpath(folder)) if os.path.isdir(folder) else []
    return next((each for each in ancestors if os.path.exists(os.path.join(each, ".git"))), None) or root(folder)


def same_checkout(one: str, other: str) -> bool:
    """Whether one folder lies in the other with no worktree between them. Judged by their names alone."""
    outer, inner = sorted((folder.replace("\\", "/").rstrip("/") + "/" for folder in (one, other)), key=len)
    return inner.startswith(outer) and "worktrees/" not in inner[len(outer) :]


def key(project_root: str) -> str:
    """The name that the store knows a project by: NFC and NFD spellings are one."""
    if project_root.isascii():
        return project_root
    from unicodedata import normalize

    return normalize("NFC", project_root.encode("utf-8", "replace").decode())


def on_disk(project_key: str) -> str | None:
    """The folder that a stored key names, or None if this machine does not have it."""
    from unicodedata import normalize

    spellings = (project_key, normalize("NFD", project_key))
    return next((path for path in spellings if os.path.isabs(path) and os.path.isdir(path)), None)


def name(project_key: str) -> str:
    return project_key.replace("\\", "/").rstrip("/").rpartition("/")[2] or project_key


def _ancestors(folder: str) -> list[str]:
    """The folder and its parents below home, so that a dotfiles repository does not swallow every project."""
    home = os.path.realpath(os.path.expanduser("~"))
    found = [folder]
    while folder != home and (parent := os.path.dirname(found[-1])) not in (found[-1], home):
        found.append(parent)
    return found


def _main_checkout(checkout: str) -> str:
    """In a worktree, `.git` is a file that points into the main repository."""
    try:
        with open(os.path.join(checkout, ".git"), encoding="utf-8", errors="surrogateescape") as file:
            pointer = file.readline(4096).strip().removeprefix("gitdir:").strip()
    except OSError:
        return checkout
    worktrees = os.path.dirname(os.path.normpath(os.path.join(checkout, pointer)))
    if os.path.basename(worktrees) != "worktrees":
        return checkout  # a submodule is a repository of its own
    repository = os.path.dirname(worktrees)
    return os.path.dirname(repository) if os.path.basename(repository) in (".git", ".bare") else repository


def _without_worktree(folder: str) -> str:
    slashed = folder.replace("\\", "/")
    for marker in _WORKTREES:
        position = slashed.find(marker)
        # Directly in a home, such a folder holds the worktrees of many repositories.
        if position > 0 and not _is_home(slashed[:position].removesuffix("/.claude")):
            return folder[:position]
    return folder


def _is_home(folder: str) -> bool:
    return folder == os.path.expanduser("~") or name(folder.rpartition("/")[0]) in ("home", "Users")

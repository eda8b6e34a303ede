"""Paths as the project sees them, whichever machine, worktree or kind of slash they were written for."""

from __future__ import annotations

import posixpath
import re

from sprag.host import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from sprag.calls.parse import Command

ROOT = "/<root>"  # stands for the project's folder, which may have spaces in its name
_WORKTREE = r"/(?:\.claude/|\.)worktrees/[^/\s\"']+"
_WORD = r"(?:[A-Za-z]:(?=/))?[^\s\"'`‘’:;,()|&=]+"


class Place:
    """Where a call ran. `start` is the session's first folder, and `cwd` is empty while the shell is still there."""

    def __init__(self, project: str, start: str, cwd: str) -> None:
        project, start = _slashed(project), _slashed(start or project)
        self.is_windows = start[1:2] == ":"
        in_checkout = f"{start}/".startswith(f"{project}/") and "worktrees/" not in start[len(project) :]
        self._root = project if in_checkout else start
        self._cwd = _slashed(cwd) or start
        self.entered = self._cwd[len(start) :].split("/")[1:] if self._cwd.startswith(start) else []

    @property
    def here(self) -> str:
        """The shell's folder within the project; empty at its root, or outside it."""
        return self.relative(self._cwd)

    def after(self, moves: list[str]) -> str | None:
        """Likewise after `cd` to each of these; None outside the project."""
        folder = self._rooted(self._cwd)
        for change in moves:
            folder = posixpath.normpath(self._rooted(change) if is_absolute(change) else f"{folder}/{change}")
        return folder[len(ROOT) + 1 :] if f"{folder}/".startswith(f"{ROOT}/") and "$" not in folder else None

    def relative(self, path: str) -> str:
        """From the project's root; empty for what is not inside it."""
        return (self.after([_slashed(path)]) or "") if path else ""

    def paths_in(self, text: str) -> list[str]:
        """Every word that could be a path."""
        words = (tidy(word) for word in re.findall(_WORD, self._rooted(_slashed(text))) if not word.startswith("-"))
        return [word for word in words if word.strip("./")]

    def relativised(self, text: str) -> str:
        """With the project's paths written from its root."""
        for root in self._spellings():
            for spelled in (root, root.replace("/", "\\")):
                text = re.sub(rf"{re.escape(spelled)}(?:{_WORKTREE})?([/\\]|(?![\w.-]))", _as_relative, text)
        return text

    def _rooted(self, text: str) -> str:
        for root in self._spellings():
            text = f"{text}/".replace(f"{root}/", f"{ROOT}/").replace(f"{root} ", f"{ROOT} ")[:-1]
        return re.sub(ROOT + _WORKTREE, ROOT, text) if "worktrees/" in text else text

    def _spellings(self) -> list[str]:
        root = self._root
        if self.is_windows:
            return [root, root[0].swapcase() + root[1:], paths.in_git_bash(root)]
        return [root] if len(root) > 1 else []


def changes(commands: Sequence[Command]) -> list[str]:
    """The folders that the commands `cd` to."""
    return [tidy(each.words[-1]) for each in commands if each.program == "cd"]


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~", "$")) or path[1:2] == ":"


def tidy(path: str) -> str:
    """`./web/...` and `web/.` are `web`."""
    return (path.removeprefix("./").rstrip("./") or path) if ".." not in path.split("/") else path


def _slashed(text: str) -> str:
    return text.replace("\\\\", "/").replace("\\", "/")


def _as_relative(found: re.Match[str]) -> str:
    return "" if found[1] else "."

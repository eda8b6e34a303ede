"""Where a git checkout stands. Without git, or outside a checkout, there is nothing to tell."""

from __future__ import annotations

import os
from typing import NamedTuple

from sprag.host import git


class Checkout(NamedTuple):
    folder: str
    branch: str  # with its upstream, as in "main...origin/main [ahead 1]"
    commit: str
    dirty: list[str] | None  # None if git took too long


def read(directory: str) -> Checkout | None:
    folder = git.ask(directory, "rev-parse", "--show-toplevel")
    if not folder or os.path.realpath(folder) == os.path.realpath(os.path.expanduser("~")):
        return None  # a dotfiles repository is not the project
    commit = git.ask(folder, "log", "-1", "--no-show-signature", "--format=%h %s") or ""
    status = git.ask(folder, "status", "--porcelain", "--branch")
    if status is None:
        return Checkout(folder, git.ask(folder, "branch", "--show-current") or "", commit, None)
    branch, *dirty = status.split("\n")
    return Checkout(folder, branch.removeprefix("## "), commit, dirty)

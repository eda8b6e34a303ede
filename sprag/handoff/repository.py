"""Where a git checkout stands. Without git, or outside a checkout, there is nothing to tell."""

from __future__ import annotations

import os
import subprocess
from typing import NamedTuple

_WAIT = 3


class Checkout(NamedTuple):
    folder: str
    branch: str  # with its upstream, as in "main...origin/main [ahead 1]"
    commit: str
    dirty: list[str] | None  # None if git took too long


def read(directory: str) -> Checkout | None:
    folder = _git(directory, "rev-parse", "--show-toplevel")
    if not folder or os.path.realpath(folder) == os.path.realpath(os.path.expanduser("~")):
        return None  # a dotfiles repository is not the project
    commit = _git(folder, "log", "-1", "--no-show-signature", "--format=%h %s") or ""
    status = _git(folder, "status", "--porcelain", "--branch")
    if status is None:
        return Checkout(folder, _git(folder, "branch", "--show-current") or "", commit, None)
    branch, *dirty = status.split("\n")
    return Checkout(folder, branch.removeprefix("## "), commit, dirty)


def _git(folder: str, *arguments: str) -> str | None:
    # No lock, so that the user's own git is never refused; no monitor, which is a program that the checkout names.
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotepath=false", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_WAIT)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.decode("utf-8", "replace").rstrip("\r\n")

"""Asks git about a checkout. Without git, or outside a checkout, there is no answer."""

from __future__ import annotations

import os
import subprocess

_WAIT = 3


def ask(folder: str, *arguments: str) -> str | None:
    # No lock, so that the user's own git is never refused; no monitor, which is a program that the checkout names.
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotepath=false", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_WAIT)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.decode("utf-8", "replace").rstrip("\r\n")


def is_tracked(path: str) -> bool:
    return bool(ask(os.path.dirname(path), "ls-files", "--", os.path.basename(path)))


def is_untracked(path: str) -> bool:
    """Whether git says so. Where it has no answer, a file is neither this nor tracked."""
    folder, name = os.path.split(os.path.realpath(path))
    return ask(folder, "ls-files", "--", f":(icase){name}") == ""


def ignore(path: str) -> None:
    """Keep a file out of this clone's commits, changing nothing that is committed. Raises OSError."""
    folder, name = os.path.split(path)
    found = ask(folder, "rev-parse", "--git-path", "info/exclude")
    if not found or ask(folder, "check-ignore", name):
        return
    exclude = os.path.join(folder, found)
    os.makedirs(os.path.dirname(exclude), exist_ok=True)
    with open(exclude, "a", encoding="utf-8") as file:
        file.write(f"\n**/{os.path.basename(folder)}/{name}\n")

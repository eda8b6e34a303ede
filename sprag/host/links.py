"""Where the links in a project lead. `gate.py` acts on the answer."""

import os
from collections.abc import Iterator

from sprag.host import paths, project


def followed(path: str, folder: str) -> Iterator[tuple[str, bool]]:
    """Each link on the way to `path` that lies in the folder's project, and whether it stays in the project."""
    if os.path.realpath(path) == path:
        return
    tops = _tops(folder)
    for step in _steps(path):
        parent, name = os.path.split(step)
        place, target = os.path.normpath(os.path.join(os.path.realpath(parent), name)), os.path.realpath(step)
        is_link = os.path.islink(step) or _comparable(target) != _comparable(place)  # a junction is no `islink`
        if is_link and any(is_inside(parent, top) for top in tops) and not _is_the_users(place, tops):
            yield step, any(_is_content(target, top) for top in tops)


def is_inside(path: str, directory: str) -> bool:
    """Whether a file lies in a folder, once links are followed."""
    return _comparable(os.path.realpath(path)).startswith(_comparable(os.path.realpath(directory)))


def _steps(path: str) -> list[str]:
    """`/a`, `/a/b`, `/a/b/c`."""
    steps = []
    while (parent := os.path.dirname(path)) != path:
        steps.append(path)
        path = parent
    return steps[::-1]


def _tops(folder: str) -> list[str]:
    """A worktree's project is in two places. The home folder is nobody's clone, and so no project here."""
    tops = {folder, project.checkout(folder), project.root(folder)}
    return [top for top in tops if not is_inside(os.path.expanduser("~"), top)]


def _is_the_users(place: str, tops: list[str]) -> bool:
    """Dotfile managers fill the configuration folder with links, and an administrator may do the same."""
    for own in (paths.config_dir(), paths.managed_dir()):
        spelled = os.path.join(os.path.realpath(os.path.dirname(own)), os.path.basename(own))
        holds_a_clone = any(is_inside(os.path.dirname(top), own) for top in tops) and own == paths.config_dir()
        if place == spelled or (is_inside(os.path.dirname(place), own) and not holds_a_clone):
            return True
    return False


def _is_content(target: str, top: str) -> bool:
    """`.git` is not: a clone does not bring it, and git runs what is written there."""
    if os.path.realpath(target) != target:  # behind a loop, `realpath` leaves further links unresolved
        return False
    return is_inside(target, top) and ".git" not in os.path.relpath(target, top).lower().split(os.sep)


def _comparable(path: str) -> str:
    """With a final separator, so that `shop` is no prefix of `shop-2`."""
    return project.key(os.path.normcase(os.path.join(path, "")))

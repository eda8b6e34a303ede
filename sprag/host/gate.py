"""The one way to a file in a project. A clone brings its own links, and they can name any file of the user's.

`folder` is any folder of the project. Without it, the file is taken to lie at the top of one, or directly in its
`.claude` or `.sprag`. Files in the user's configuration folder pass, so callers need not tell the scopes apart.
"""

import os

from sprag import files
from sprag.errors import LinkRefused
from sprag.host import links

WORK_FOLDER = ".sprag"


def check(path: str, folder: str = "") -> str:
    """Returns the path. Raises LinkRefused, an OSError, if a link on the way leads where Sprag must not go."""
    absolute = os.path.join(os.getcwd(), path) if not os.path.isabs(path) else path
    if not folder:
        folder = os.path.dirname(absolute)
        if os.path.basename(folder) in (".claude", WORK_FOLDER):
            folder = os.path.dirname(folder)
    for link, stays in links.followed(absolute, folder):
        if not stays:
            raise _refusal("gate.leads_out", link, link)
        from sprag.host import permissions

        if permissions.may_restrict_read(os.path.realpath(absolute), folder, if_unreadable=False):
            raise _refusal("gate.denied", link, absolute)
    return path


def passes(path: str, folder: str = "") -> bool:
    try:
        check(path, folder)
    except LinkRefused:
        return False
    return True


def read(path: str, folder: str = "", limit: int = -1) -> bytes:
    with open(check(path, folder), "rb") as file:
        return file.read(limit)


def write(path: str, data: bytes, folder: str = "", *, durable: bool = True, mode: int = 0o666) -> None:
    """As `files.write_atomic`."""
    files.write_atomic(check(path, folder), data, durable=durable, mode=mode)


def create(path: str, data: bytes, mode: int = 0o666) -> bool:
    """Write a new file. False if the name is taken, even by a link."""
    os.makedirs(os.path.realpath(os.path.dirname(check(path))), exist_ok=True)
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), mode)
    except FileExistsError:
        return False
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
    except OSError:
        files.remove(path)  # on a full disk, an empty file would pass for the real one
        raise
    return True


def remove(path: str) -> None:
    os.unlink(check(path))


def work_folder(directory: str) -> str:
    """Create `.sprag/` in a directory, ignoring itself in git, and return it."""
    folder = os.path.join(directory, WORK_FOLDER)
    ignore = check(os.path.join(folder, ".gitignore"))
    if os.path.islink(folder) and os.path.exists(folder) and os.listdir(folder):
        return folder  # it may be a folder of sources, which a `*` would hide from git
    if os.path.islink(ignore):
        remove(ignore)  # git does not follow it
    before = read(ignore) if os.path.exists(ignore) else b""
    if b"*" not in before.split():
        write(ignore, b"*\n" + before, durable=False)
    return folder


def _refusal(key: str, link: str, named: str) -> LinkRefused:
    from sprag import text
    from sprag.messages import t

    cause = t(key, link=text.path(link), target=text.clip(text.path(os.path.realpath(named)), 200))
    return LinkRefused(cause, t("gate.remedy"))

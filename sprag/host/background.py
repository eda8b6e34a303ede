"""Starts Sprag again as a process that the host does not wait for."""

import os
import subprocess
import sys

from sprag.host import paths

_MARKER = "SPRAG_BACKGROUND"


def python_command(*arguments: str) -> list[str]:
    """This interpreter, started the way that this process was."""
    flags = ["-I", "-S"] if sys.flags.no_site else ["-I"]
    return [sys.executable, *flags, "-X", "utf8", *arguments]


def sprag_command(*arguments: str) -> list[str]:
    return python_command(os.path.join(paths.PACKAGE, "__main__.py"), *arguments)


def start(*arguments: str) -> None:
    """Run `sprag ARGUMENTS` detached. A background process starts no other, so none can multiply."""
    if not os.environ.get(_MARKER):
        detach(sprag_command(*arguments), {_MARKER: "1"}, cwd=paths.make_state())


def detach(
    command: list[str], environment: dict[str, str], cwd: str, output: int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    # The child must not inherit the hook's streams, or the host waits for it.
    flags = 0
    if sys.platform == "win32":
        # Its children share its hidden console. With none, as under DETACHED_PROCESS, each would open a window.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        command,
        cwd=cwd,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
        creationflags=flags,
    )

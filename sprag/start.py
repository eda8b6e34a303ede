"""Sends a process to a hook, the statusline or the command line, importing only what that one needs."""

import gc
import os
import sys

from sprag.host import paths


def launch() -> None:
    """`main` as a whole process. Hooks and the statusline are too short to gain from freeing anything, also at exit."""
    if sys.argv[1:2] not in (["hook"], ["statusline"]):
        gc.set_threshold(100_000, 100)  # rows come by the thousand, and few become garbage
        code = main()
        gc.freeze()  # else the exit walks them all once more
        sys.exit(code)
    gc.disable()
    code = main()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


def main() -> int:
    if not os.access(paths.PACKAGE, os.W_OK):
        sys.pycache_prefix = paths.state("pycache")  # else a read-only plugin is compiled on every call
    arguments = sys.argv[1:]
    if len(arguments) == 2 and arguments[0] == "hook":
        _run_hook(arguments[1])
        return 0
    for stream in (sys.stdout, sys.stderr):
        # Transcripts can hold half an emoji, which UTF-8 cannot encode.
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    from sprag.app import cli

    return cli.main(arguments)


def _run_hook(script: str) -> None:
    try:
        __import__(f"hooks.{script}")  # imported, not run, so that its bytecode is kept
    except Exception:
        from sprag import faults

        faults.log(f"hook {script}")

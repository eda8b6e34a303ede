"""Runs a conversion in a process of its own, so that a hostile or broken file can take down only that."""

import json
import os
import stat
import subprocess
import sys

from sprag.documents.result import Refusal, Summary
from sprag.host import background, paths

_LEAST_SECONDS = 0.2
_PROGRAM = "import sys; sys.path.insert(0, sys.argv.pop(1)); from sprag.documents.worker import main; main()"


def convert(path: str, seconds: float) -> tuple[Summary, bytes]:
    """A file's summary and its Markdown in UTF-8."""
    require_file(path)
    if seconds < _LEAST_SECONDS:
        raise Refusal("time", "0")
    cache = ["-X", f"pycache_prefix={sys.pycache_prefix}"] if sys.pycache_prefix else []
    command = background.python_command(*cache, "-c", _PROGRAM, paths.PLUGIN_ROOT, path, str(seconds))
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise Refusal("time", f"{seconds:.0f}") from None
    if done.returncode:
        out_of_memory = b"memory allocation" in done.stderr or b"MemoryError" in done.stderr
        raise Refusal("memory" if out_of_memory else "crashed", str(done.returncode))
    first_line, _, text = done.stdout.partition(b"\n")
    summary = json.loads(first_line)
    if "refused" in summary:
        raise Refusal(summary["refused"], summary["detail"])
    return summary, text


def require_file(path: str) -> os.stat_result:
    try:
        status = os.stat(path)
    except PermissionError:
        raise Refusal("unreadable") from None
    except (OSError, ValueError):
        raise Refusal("missing") from None
    if not stat.S_ISREG(status.st_mode):
        raise Refusal("not_a_file")
    return status

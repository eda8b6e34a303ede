"""Extracts batches of transcripts in worker processes, and hands the rows back in order.

The workers are plain subprocesses on pipes. Unlike a multiprocessing pool's, they inherit no lock and end by
themselves when their parent is killed.
"""

from __future__ import annotations

import gc
import marshal
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Generator
from contextlib import suppress

from sprag.host import background, paths
from sprag.store import extract
from sprag.store.extract import Rows, Task

MAX_WORKERS = 4  # more would only wait for the one writer
_BATCHES_AHEAD = 8
_PROGRAM = "import sys; sys.path.append(sys.argv[1]); from sprag.store import workers; workers.serve()"


def extract_all(batches: list[list[Task]], sizes: list[int], details: bool) -> Generator[Rows, None, None]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = min(cores, MAX_WORKERS, len(batches))
    shared_out = list(zip(batches, _owners(sizes, count)))
    workers = [_Worker([batch for batch, owner in shared_out if owner == number], details) for number in range(count)]
    try:
        for batch, owner in shared_out:
            # A worker that died, say for lack of memory, leaves its share to this process.
            yield workers[owner].next_rows() or extract.extract(batch, extract.best_decoder(), details)
    finally:
        for worker in workers:
            worker.stop()


def _owners(sizes: list[int], count: int) -> list[int]:
    """Each batch goes to the worker with the fewest bytes so far, since one large file makes a large batch."""
    loads, owners = [0] * count, []
    for size in sizes:
        owners.append(loads.index(min(loads)))
        loads[owners[-1]] += size
    return owners


def serve() -> None:
    gc.disable()  # nothing here outlives its batch, and collecting costs a tenth of the time
    decode = extract.best_decoder()
    batches, details = marshal.loads(sys.stdin.buffer.read())
    for batch in batches:
        # Wrapped as one piece of bytes, because `marshal.load` would make a call to the pipe for every value.
        marshal.dump(marshal.dumps(extract.extract(batch, decode, details)), sys.stdout.buffer)
        sys.stdout.buffer.flush()


class _Worker:
    def __init__(self, batches: list[list[Task]], details: bool) -> None:
        self._process = subprocess.Popen(
            background.python_command("-c", _PROGRAM, paths.PLUGIN_ROOT),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._replies: queue.Queue[bytes] = queue.Queue(_BATCHES_AHEAD)
        self._alive = True
        threading.Thread(target=self._collect, args=(batches, details), daemon=True).start()

    def next_rows(self) -> Rows | None:
        reply = self._replies.get() if self._alive else b""
        self._alive = bool(reply)
        return marshal.loads(reply) if reply else None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _collect(self, batches: list[list[Task]], details: bool) -> None:
        assert self._process.stdin and self._process.stdout
        with suppress(Exception), self._process.stdout as replies:  # until the worker is gone
            with self._process.stdin as requests:
                marshal.dump((batches, details), requests)
            while True:
                self._replies.put(marshal.load(replies))
        self._replies.put(b"")

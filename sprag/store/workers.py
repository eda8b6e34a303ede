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
from typing import Any

from sprag.host import background, paths
from sprag.store import extract
from sprag.store.extract import Rows, Task

MAX_WORKERS = 4  # more would only wait for the one writer
_BATCHES_AHEAD = 4
_PROGRAM = "import sys; sys.path.append(sys.argv[1]); from sprag.store import workers; workers.serve()"


def available() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_WORKERS)


def extract_all(batches: list[list[Task]], count: int, details: bool) -> Generator[Rows, None, None]:
    workers = [_Worker((batches[number::count], details)) for number in range(count)]
    try:
        for number, batch in enumerate(batches):
            # A worker that died, say for lack of memory, leaves its share to this process.
            yield workers[number % count].next_rows() or extract.extract(batch, extract.best_decoder(), details)
    finally:
        for worker in workers:
            worker.stop()


def serve() -> None:
    gc.disable()  # nothing here outlives its batch, and collecting costs a tenth of the time
    decode = extract.best_decoder()
    batches, details = marshal.loads(sys.stdin.buffer.read())
    for batch in batches:
        # Wrapped as one piece of bytes, because `marshal.load` would make a call to the pipe for every value.
        marshal.dump(marshal.dumps(extract.extract(batch, decode, details)), sys.stdout.buffer)
        sys.stdout.buffer.flush()


class _Worker:
    def __init__(self, order: object) -> None:
        self._process = subprocess.Popen(
            background.python_command("-c", _PROGRAM, paths.PLUGIN_ROOT),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._replies: queue.Queue[bytes] = queue.Queue(_BATCHES_AHEAD)
        self._alive = True
        threading.Thread(target=self._collect, args=(order,), daemon=True).start()

    def next_rows(self) -> Rows | None:
        reply = self._replies.get() if self._alive else b""
        self._alive = bool(reply)
        return marshal.loads(reply) if reply else None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _collect(self, order: Any) -> None:
        assert self._process.stdin and self._process.stdout
        with suppress(Exception), self._process.stdout as replies:  # until the worker is gone
            with self._process.stdin as requests:
                marshal.dump(order, requests)
            while True:
                self._replies.put(marshal.load(replies))
        self._replies.put(b"")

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
from typing import IO

from sprag.host import background, paths
from sprag.store import extract
from sprag.store.extract import Rows, Task

MAX_WORKERS = 4  # more would only wait for the one writer
_BATCHES_AHEAD = 4
_LENGTH_BYTES = 8
_PROGRAM = "import sys; sys.path.append(sys.argv[1]); from sprag.store import workers; workers.serve()"


def available() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_WORKERS)


def extract_all(batches: list[list[Task]], count: int) -> Generator[Rows, None, None]:
    workers = [_Worker(batches[number::count]) for number in range(count)]
    try:
        for number, batch in enumerate(batches):
            # A worker that died, say for lack of memory, leaves its share to this process.
            yield workers[number % count].next_rows() or extract.extract(batch, extract.best_decoder())
    finally:
        for worker in workers:
            worker.stop()


def serve() -> None:
    gc.disable()  # nothing here outlives its batch, and collecting costs a tenth of the time
    decode = extract.best_decoder()
    while request := _receive(sys.stdin.buffer):
        _send(sys.stdout.buffer, marshal.dumps(extract.extract(marshal.loads(request), decode)))


class _Worker:
    def __init__(self, batches: list[list[Task]]) -> None:
        self._process = subprocess.Popen(
            background.python_command("-c", _PROGRAM, paths.PLUGIN_ROOT),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._replies: queue.Queue[bytes] = queue.Queue(_BATCHES_AHEAD)
        self._alive = True
        threading.Thread(target=self._feed, args=(batches,), daemon=True).start()
        threading.Thread(target=self._collect, daemon=True).start()

    def next_rows(self) -> Rows | None:
        reply = self._replies.get() if self._alive else b""
        self._alive = bool(reply)
        return marshal.loads(reply) if reply else None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _feed(self, batches: list[list[Task]]) -> None:
        assert self._process.stdin
        try:
            with self._process.stdin as pipe:
                for batch in batches:
                    _send(pipe, marshal.dumps(batch))
        except OSError:
            pass  # the worker is gone, which `_collect` reports

    def _collect(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while reply := _receive(pipe):
                self._replies.put(reply)
        self._replies.put(b"")


def _send(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(len(data).to_bytes(_LENGTH_BYTES, "big") + data)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    """The next message, or nothing if the other side is gone."""
    length = int.from_bytes(pipe.read(_LENGTH_BYTES), "big")
    data = pipe.read(length)
    return data if len(data) == length else b""

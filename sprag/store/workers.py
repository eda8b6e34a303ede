"""Does batches of work in other processes, and hands the results back in order.

The workers are plain subprocesses on pipes. Unlike a multiprocessing pool's, they inherit no lock and end by
themselves when their parent is killed.
"""

from __future__ import annotations

import gc
import marshal
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from sprag.host import background, paths

MAX_WORKERS = 4  # more would only wait for the one writer
_BATCHES_AHEAD = 8
_PROGRAM = "import sys; sys.path.append(sys.argv[1]); from sprag.store import workers; workers.serve()"

Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(batches: Sequence[Callable[[], Result]], sizes: Sequence[int]) -> Generator[Result, None, None]:
    """Each batch must suit `pickle`, and what it returns `marshal`."""
    count = min(cores(), MAX_WORKERS, len(batches))
    shared_out = list(zip(batches, _owners(sizes, count)))
    workers = [_Worker([batch for batch, owner in shared_out if owner == number]) for number in range(count)]
    try:
        for batch, owner in shared_out:
            # A worker that died, of a fault or for lack of memory, leaves its share to this process.
            yield marshal.loads(reply) if (reply := workers[owner].next_reply()) else batch()
    finally:
        for worker in workers:
            worker.stop()


def _owners(sizes: Sequence[int], count: int) -> list[int]:
    """Each batch goes to the worker with the least so far, since one large file or session makes a large batch."""
    loads, owners = [0] * count, []
    for size in sizes:
        owners.append(loads.index(min(loads)))
        loads[owners[-1]] += size
    return owners


def serve() -> None:
    gc.disable()  # little outlives its batch, and collecting meanwhile costs a tenth of the time
    for batch in pickle.loads(sys.stdin.buffer.read()):
        # Wrapped as one piece of bytes, because `marshal.load` would make a call to the pipe for every value.
        marshal.dump(marshal.dumps(batch()), sys.stdout.buffer)
        sys.stdout.buffer.flush()
        gc.collect(0)


class _Worker:
    def __init__(self, batches: list[Callable[[], Any]]) -> None:
        request = pickle.dumps(batches)
        self._process = subprocess.Popen(
            background.python_command("-c", _PROGRAM, paths.PLUGIN_ROOT),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._replies: queue.Queue[bytes] = queue.Queue(_BATCHES_AHEAD)
        self._alive = True
        threading.Thread(target=self._collect, args=(request,), daemon=True).start()

    def next_reply(self) -> bytes:
        reply = self._replies.get() if self._alive else b""
        self._alive = bool(reply)
        return reply

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _collect(self, request: bytes) -> None:
        assert self._process.stdin and self._process.stdout
        with suppress(Exception), self._process.stdout as replies:  # until the worker is gone
            with self._process.stdin as requests:
                requests.write(request)
            while True:
                self._replies.put(marshal.load(replies))
        self._replies.put(b"")

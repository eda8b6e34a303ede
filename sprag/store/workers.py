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
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from sprag.host import background, paths

MAX_WORKERS = 4  # more would only wait for the one writer
_BATCHES_AHEAD = 12
_PROGRAM = "import sys; sys.path.append(sys.argv[1]); from sprag.store import workers; workers.serve()"

Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(batches: Sequence[Callable[[], Result]]) -> Generator[Result, None, None]:
    """Each batch must suit `pickle`, and what it returns `marshal`. It goes to the first worker that is free."""
    workers = [_start() for _ in range(min(cores(), MAX_WORKERS, len(batches)))]
    free: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
    for worker in workers:
        free.put(worker)
    threads = ThreadPoolExecutor(len(workers))
    asking = (threads.submit(_ask, free, pickle.dumps(batch)) for batch in batches)
    try:
        replies = deque(islice(asking, _BATCHES_AHEAD))
        for batch in batches:
            reply = replies.popleft().result()
            replies.extend(islice(asking, 1))
            # A worker that died, of a fault or for lack of memory, leaves its share to this process.
            yield marshal.loads(reply) if reply else batch()
    finally:
        for worker in workers:
            worker.kill()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            with suppress(OSError), worker:  # closes its pipes, of which one may hold half a request
                worker.wait()


def serve() -> None:
    gc.disable()  # little outlives its batch, and collecting meanwhile costs a tenth of the time
    while True:  # until the pipe is closed, which ends the process with an error that nobody sees
        batch = pickle.load(sys.stdin.buffer)
        # Wrapped as one piece of bytes, because `marshal.load` would make a call to the pipe for every value.
        marshal.dump(marshal.dumps(batch()), sys.stdout.buffer)
        sys.stdout.buffer.flush()
        gc.collect(0)


def _start() -> subprocess.Popen[bytes]:
    command = background.python_command("-c", _PROGRAM, paths.PLUGIN_ROOT)
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _ask(free: queue.SimpleQueue[subprocess.Popen[bytes]], request: bytes) -> bytes:
    """Empty if the worker is gone."""
    worker = free.get()
    assert worker.stdin and worker.stdout
    try:
        worker.stdin.write(request)
        worker.stdin.flush()
        return bytes(marshal.load(worker.stdout))
    except (OSError, EOFError, ValueError):
        return b""
    finally:
        free.put(worker)

"""Does batches of work in other processes, and hands the results back in order.

The workers are plain subprocesses on pipes. Unlike a multiprocessing pool's, they inherit no lock and end by
themselves when their parent is killed.
"""

from __future__ import annotations

import marshal
import os
import pickle
import queue
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import islice
from subprocess import DEVNULL, PIPE, Popen
from typing import TypeVar

from sprag.host import background, paths
from sprag.store.worker import pickled

MAX_WORKERS = 4  # more would only wait for the one writer
_BATCHES_AHEAD = 12
_PROGRAM = "import sys; sys.path.append(sys.argv[1]); from sprag.store import worker; worker.serve()"

Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(batches: Sequence[Callable[[], Result]]) -> Generator[Result, None, None]:
    """Each batch must suit `pickle`, and what it returns `marshal`. It goes to the first worker that is free."""
    with closing(_Pool(min(cores(), MAX_WORKERS, len(batches)))) as pool:
        asking = (pool.ask(pickle.dumps(batch)) for batch in batches)
        replies = deque(islice(asking, _BATCHES_AHEAD))
        for batch in batches:
            reply = replies.popleft().result()
            replies.extend(islice(asking, 1))
            # A worker that died, of a fault or for lack of memory, leaves its batch to this process.
            yield marshal.loads(reply) if reply else batch()


@contextmanager
def meanwhile(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Starts it in another process, and gives a function that waits for its result. Both must suit `pickle`."""
    with closing(_Pool(1)) as pool:
        asked = pool.ask(pickle.dumps(partial(pickled, work)))
        yield lambda: pickle.loads(marshal.loads(reply)) if (reply := asked.result()) else work()


class _Pool:
    def __init__(self, size: int) -> None:
        command = background.python_command("-c", _PROGRAM, paths.PLUGIN_ROOT)
        self._workers: list[Popen[bytes]] = []
        with suppress(OSError):  # no more processes can be started
            while len(self._workers) < size:
                self._workers.append(Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL))
        self._alive = set(self._workers)
        self._free: queue.SimpleQueue[Popen[bytes] | None] = queue.SimpleQueue()  # None once no worker is left
        for worker in self._workers:
            self._free.put(worker)
        if not self._workers:
            self._free.put(None)
        self._threads = ThreadPoolExecutor(max(len(self._workers), 1))

    def ask(self, request: bytes) -> Future[bytes]:
        """The reply is empty if no worker could give it."""
        return self._threads.submit(self._exchange, request)

    def close(self) -> None:
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            with suppress(OSError), worker:  # closes its pipes, of which one may hold half a request
                worker.wait()

    def _exchange(self, request: bytes) -> bytes:
        if not (worker := self._free.get()):
            self._free.put(None)
            return b""
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(request)
            worker.stdin.flush()
            reply: bytes = marshal.load(worker.stdout)
        except Exception:
            self._alive.remove(worker)
            if not self._alive:
                self._free.put(None)
            return b""
        self._free.put(worker)
        return reply

"""What runs in a process of `workers.py`. It imports little, because no work begins until it has."""

import gc
import marshal
import pickle
import sys
from collections.abc import Callable


def serve() -> None:
    gc.disable()  # little outlives its batch, and collecting meanwhile costs a tenth of the time
    while True:  # until the pipe is closed, which ends the process with an error that nobody sees
        batch = pickle.load(sys.stdin.buffer)
        # Wrapped as one piece of bytes, because `marshal.load` would make a call to the pipe for every value.
        marshal.dump(marshal.dumps(batch()), sys.stdout.buffer)
        sys.stdout.buffer.flush()
        gc.collect(0)


def pickled(work: Callable[[], object]) -> bytes:
    """For a result that `marshal` cannot hold."""
    return pickle.dumps(work())

"""The files that the app keeps, and the list of what every feature keeps."""

from __future__ import annotations

from sprag import clock
from sprag.host.kept import LOCKS, SESSION, USER, Entry, Folder, Lock, Mark, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What each `/sprag` command prints, until it has been shown.
ANSWERS = Folder("answers", lifetime=7 * clock.DAY)
# The paths of the answers whose commands were still running when the hook had to reply.
AWAITED_ANSWERS: Value[list[str]] = Value(SESSION, "slash-waiting")

# When a session last started a scan, and when a scan last verified the store.
SCAN_STARTED = Mark(USER, "scan-started")
STORE_CHECKED = Mark(USER, "store-checked")

# The user was told that packages are being downloaded.
SETUP_TOLD = Mark(USER, "setup-told")
# By the file's stamp: the user was told that `config.toml` is not in force.
CONFIG_TOLD = Mark(USER, "config-told-{}")
# By place and type of error: the user was told of a fault.
FAULT_TOLD = Mark(USER, "fault-told-{}-{}")

# The overview's estimates of a large history, with what they were worked out from.
ESTIMATES: Value[dict[str, Any]] = Value(USER, "overview-estimates", from_history=True)

# The made-up home of `--demo`, and the lock under which it is built.
DEMO = Folder("demo")
DEMO_LOCK = Lock(LOCKS, "demo")


def entries() -> list[Entry]:
    """Everything that a `state.py` names. They are imported here because every prompt imports this module."""
    from sprag.documents import state as documents
    from sprag.handoff import state as handoff
    from sprag.harness import state as harness
    from sprag.korean import state as korean
    from sprag.packages import state as packages
    from sprag.ratchet import state as ratchet
    from sprag.routing import state as routing
    from sprag.statusline import state as statusline
    from sprag.tune import state as tune

    modules = (documents, handoff, harness, korean, packages, ratchet, routing, statusline, tune)
    namespaces = [globals(), *map(vars, modules)]
    return [value for names in namespaces for value in names.values() if isinstance(value, Entry)]

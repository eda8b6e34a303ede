"""What `tune` keeps. Hooks read only whether a lever is applied; other screens read SAVED."""

from __future__ import annotations

from sprag import clock
from sprag.host.kept import LOCKS, SESSION, USER, Folder, Lock, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    class Proposal(TypedDict):
        """A lever as it was last shown."""

        id: str
        key: str
        kind: str
        changes: list[tuple[list[str], Any]]
        facts: dict[str, Any]
        forecast: list[float]  # the low and the high end, as shares of spending
        projects: list[str] | None  # whose history it was replayed on; None is every project's

    class Written(TypedDict):
        names: list[str]
        value: Any
        previous: Any

    class Applied(Proposal):
        project: str | None  # None is every project
        path: str  # of the settings file; empty for a lever that only hooks apply
        written: list[Written]
        since: float
        until: float | None  # when it was undone

    class Original(TypedDict):
        members: dict[str, str | None]  # the text of each top-level value; None for a key that was absent
        blank: str | None  # the whole file, if it had no keys; None if there was no file

    class Saving(TypedDict):
        id: str
        kind: str
        net_low_usd: float
        net_high_usd: float

    class Held(TypedDict):
        session: str
        transcript: str
        prompt: str
        attachments: list[str]
        reminded: bool  # the user was told once more to empty the box

    class Hold(TypedDict):
        time: float
        project: str
        tokens: int
        session: str
        fresh: str  # the session that was started in its place, if one was


# The key of each lever that was ever proposed. Its place in the list is the number in its id.
KEYS: Value[list[str]] = Value(USER, "tune-keys")
PROPOSED: Value[list[Proposal]] = Value(USER, "tune-proposed", from_history=True)
# Undoing needs these two, so `forget` leaves them. ORIGINALS is by settings file, while a lever is applied in it.
APPLIED: Value[list[Applied]] = Value(USER, "tune-applied")
ORIGINALS: Value[dict[str, Original]] = Value(USER, "tune-originals")
BACKUPS = Folder("settings-backups")
LOCK = Lock(LOCKS, "tune")

# For other screens: an estimate of what each lever that was ever applied has saved.
SAVED: Value[list[Saving]] = Value(USER, "tune-saved", from_history=True)

# The id of the session's last prompt, and the time of the response that it followed.
LAST_PROMPT: Value[dict[str, Any]] = Value(SESSION, "last-prompt")
# Digests of the prompts that were scheduled when the session last stopped.
SCHEDULED: Value[list[int]] = Value(SESSION, "scheduled")
# By the host's process and folder: a held prompt, word for word, until the next prompt or `/clear` there.
HELD_PROMPTS = Folder("held", from_history=True, lifetime=7 * clock.DAY)
HELD: Value[Held] = Value(HELD_PROMPTS.name, "{}-{}")
HOLDS: Value[list[Hold]] = Value(USER, "tune-holds", from_history=True)


def active() -> list[Applied]:
    """The levers that are applied now, oldest first."""
    return [lever for lever in APPLIED.read() or [] if lever["until"] is None]


def in_force(key: str, project_key: str) -> Applied | None:
    here = [lever for lever in active() if lever["key"] == key and lever["project"] in (None, project_key)]
    return here[-1] if here else None


def saved_low_usd() -> float | None:
    """What applied levers have saved at least, by estimate. None while that cannot be told."""
    saved = SAVED.read()
    return sum(lever["net_low_usd"] for lever in saved) if saved else None

"""Errors that the user can act on. Anything else is a fault, and goes to the log."""


class SpragError(Exception):
    """A refusal. Its text says what failed, what state things are in, and what to do next."""

    exit_code = 1


class UsageError(SpragError):
    """The command line itself is wrong."""

    exit_code = 2


class LinkRefused(SpragError, OSError):
    """A project's link that Sprag does not follow. To code that can do without the file, it is unreadable."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause}.\n{remedy}")
        self.strerror = cause


class Busy(Exception):
    """Another process held a lock for longer than this one would wait."""


def is_busy(error: BaseException) -> bool:
    """Whether a lock or the store was in use. Goes by the class's name, so that hooks need not import sqlite3."""
    return isinstance(error, Busy) or (type(error).__name__ == "OperationalError" and "locked" in str(error))

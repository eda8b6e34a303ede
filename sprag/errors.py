"""Errors that the user can act on. Anything else is a fault, and goes to the log."""


class SpragError(Exception):
    """A refusal. Its text says what failed, what state things are in, and what to do next."""

    exit_code = 1


class UsageError(SpragError):
    """The command line itself is wrong."""

    exit_code = 2

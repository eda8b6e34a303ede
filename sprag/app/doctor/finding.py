"""What an examination reports."""

from typing import NamedTuple

OK = "ok"
NOTE = "note"  # needs no action
PROBLEM = "problem"  # always has a remedy


class Finding(NamedTuple):
    status: str
    detail: str
    remedy: str = ""

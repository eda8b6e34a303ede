"""The examinations of `sprag doctor`. They change nothing and need no package."""

from typing import NamedTuple

OK = "ok"
NOTE = "note"  # needs no action
PROBLEM = "problem"  # always has a remedy


class Finding(NamedTuple):
    status: str
    detail: str
    remedy: str = ""

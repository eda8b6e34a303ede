"""The examinations of `sprag doctor`. They change nothing and need no package."""

from __future__ import annotations

from collections import namedtuple

OK, NOTE, PROBLEM = "ok", "note", "problem"

# A note needs no action; a problem always has a remedy.
Finding = namedtuple("Finding", "status detail remedy", defaults=("",))

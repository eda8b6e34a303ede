"""Writes synthetic transcripts in Claude Code's format.

session = Session(box).prompt("run the tests").bash("pytest", "1 failed", exit_code=1).say("One fails.")
session.save()
"""

from pathlib import Path

from sprag.transcript import synthetic
from tests.support.sandbox import NOW


class Session(synthetic.Session):
    """`place` is the `box` or a `lab`."""

    def __init__(self, place, name=None, *, cwd=None, start=NOW - 3600, model="claude-opus-5-6", context=20_000):
        super().__init__(Path(place.config), str(cwd or place.project), name, start, model, context)

    def compact(self, context=20_000):
        self.context = self._fresh = context
        return self.record("system", subtype="compact_boundary")

"""The rules as hooks read them: one small file, with no database to open."""

from __future__ import annotations

import os

from sprag.host import memory, paths, project
from sprag.routing import routes
from sprag.routing.routes import Route

RULES, CANDIDATES = "routing-rules", "routing-candidates"


class Published:
    def __init__(self, project_key: str) -> None:
        self.notes = {note["rule"]["number"]: note for note in memory.of_user().read(RULES) or ()}
        self.rules = routes.in_scope([Route(**note["rule"]) for note in self.notes.values()], project_key)
        self.on = [rule for rule in self.rules if rule.state == routes.ON]

    def record(self, rule: Route) -> str:
        return str(self.notes[rule.number]["record"])


def file_path(project_key: str) -> str | None:
    """A scope's `ratchet-model.md`. None for a project that is gone, or whose `.claude` is the global one."""
    everywhere = os.path.join(paths.config_dir(), "ratchet-model.md")
    if project_key == routes.EVERYWHERE:
        return everywhere
    folder = project.on_disk(project_key)
    own = os.path.join(folder, ".claude", "ratchet-model.md") if folder else None
    return own if own and os.path.realpath(own) != os.path.realpath(everywhere) else None

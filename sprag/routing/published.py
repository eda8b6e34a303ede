"""The rules as hooks read them: one small file, with no database to open."""

from __future__ import annotations

import os

from sprag.host import paths, project
from sprag.routing import routes, state
from sprag.routing.routes import Route


class Published:
    def __init__(self, project_key: str) -> None:
        self.notes = {note["rule"]["number"]: note for note in state.ROUTES.read() or ()}
        self.every = {number: Route(**note["rule"]) for number, note in self.notes.items()}
        in_scope = routes.in_scope(self.every.values(), project_key)
        self.on = [rule for rule in in_scope if rule.state == routes.ON]
        self.suspended = [rule for rule in in_scope if rule.state == routes.SUSPENDED]

    def record(self, rule: Route) -> str:
        return self.notes[rule.number]["record"]


def file_path(project_key: str) -> str | None:
    """A scope's `ratchet-model.md`. None for a project that is gone, or whose `.claude` is the global one."""
    everywhere = os.path.join(paths.config_dir(), "ratchet-model.md")
    if project_key == routes.EVERYWHERE:
        return everywhere
    folder = project.on_disk(project_key)
    own = os.path.join(folder, ".claude", "ratchet-model.md") if folder else None
    return own if own and os.path.realpath(own) != os.path.realpath(everywhere) else None

"""Changes settings from a command."""

from __future__ import annotations

from collections.abc import Mapping

from sprag import config, packages
from sprag.host import paths


def update(changes: Mapping[str, object]) -> None:
    """Save settings by dotted name, all or none. None restores a setting's default."""
    packages.require("cli")
    from sprag.config import document

    paths.make_state()
    document.apply(changes)
    config.reload()
    config.problem()  # renews the copy now, so that no hook has to

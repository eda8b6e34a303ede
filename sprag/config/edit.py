"""Changes settings from a command."""

from collections.abc import Mapping

from sprag import config
from sprag.config import validity
from sprag.errors import SpragError
from sprag.host import paths
from sprag.packages import build


def update(changes: Mapping[str, object]) -> None:
    """Save settings by dotted name, all or none. None restores a setting's default."""
    build.require("cli")
    from sprag.config import document

    paths.make_state()
    try:
        document.apply(config.path(), changes)
    except document.Invalid as error:
        raise SpragError(validity.describe(error.issues)) from None
    config.reload()
    config.issues()  # renews the copy now, so that no hook has to

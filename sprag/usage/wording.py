"""What the waste report, the usage report and the page all say of causes and spikes."""

from __future__ import annotations

import sqlite3

from sprag import text
from sprag.host import project
from sprag.messages import t
from sprag.usage import spikes

_SESSIONS_NAMED = 3


def label(cause: str) -> str:
    """The name of a cause or a spike code, for people."""
    return t(f"waste.cause_{cause.lower()}")


def remedy(cause: str) -> str:
    return t(f"waste.remedy_{cause.lower()}")


def project_name(key: str) -> str:
    return text.clip(text.plain(project.name(key)), 16)


def spike_notice(db: sqlite3.Connection, now: float, projects: list[str] | None = None) -> str:
    """A line that names the spiking sessions of the last 24 hours; empty if there are none."""
    found = spikes.recent(db, now, projects)
    names = [
        f"{text.plain(spike.session.id[:8])} ({', '.join([project_name(spike.session.project), *spike.codes[:1]])})"
        for spike in found[:_SESSIONS_NAMED]
    ]
    if len(found) > len(names):
        names.append("…")
    return t("waste.notice", n=len(found), sessions=", ".join(names)) if found else ""

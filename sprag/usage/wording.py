"""What the waste report, the usage report and the page all say of causes and spikes."""

from __future__ import annotations

import sqlite3
from typing import Any

from sprag import clock, text
from sprag.host import project
from sprag.messages import t
from sprag.usage import spikes
from sprag.usage.waste_ledger import Finding

_SESSIONS_NAMED = 3


def label(cause: str) -> str:
    """The name of a cause or a spike code, for people."""
    return t(f"waste.cause_{cause.lower()}")


def remedy(cause: str) -> str:
    return t(f"waste.remedy_{cause.lower()}")


def reason_text(reason: str) -> str:
    return t(f"waste.reason_{reason}")


def describe(finding: Finding) -> str:
    facts: dict[str, Any] = dict(finding.facts)
    for name in ("tokens", "limit"):
        if name in facts:
            facts[name] = text.count(facts[name])
    for name in ("idle", "ttl"):
        if f"{name}_seconds" in facts:
            facts[name] = _duration(facts[f"{name}_seconds"])
    if "reason" in facts:
        facts["reason"] = reason_text(facts["reason"])
    if "target" in facts:
        target = text.plain(facts["target"])
        facts["target"] = target if " " in target else "/".join(target.split("/")[-2:])
    return t(f"waste.detail_{finding.cause.lower()}", **facts)


def _duration(seconds: float) -> str:
    if seconds < clock.HOUR:
        return t("waste.minutes", count=f"{seconds / clock.MINUTE:.0f}")
    if seconds < 2 * clock.DAY:
        return t("waste.hours", count=f"{seconds / clock.HOUR:.1f}".removesuffix(".0"))
    return t("waste.days", count=f"{seconds / clock.DAY:.0f}")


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

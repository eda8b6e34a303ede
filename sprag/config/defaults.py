"""Every setting with its default. `schema.py` says which values are allowed."""

from __future__ import annotations

NOTICES = (
    "candidates",
    "relapse",
    "routes",
    "receipts",
    "harness",
    "cap",
    "context",
    "handoff",
    "statusline",
    "setup",
    "faults",
)

DEFAULTS: dict[str, object] = {
    "language": "en",
    "notices.off": [],
    "packages.download": True,
    "prices.discount": 0.0,
    "prices.aliases": {},
    "prices.models": {},
    "statusline.icons": True,
    "statusline.verbose": False,
    "statusline.timer": True,
    "statusline.color": True,
    "statusline.window_hours": 24,
    "statusline.segments": [],
    "statusline.ttl": "auto",
    "statusline.monthly_budget_usd": None,
    "compact_window.enabled": True,
    "harness.enabled": True,
    "harness.gate": False,
    "harness.off": [],
    "routing.enabled": True,
    "doc2md.enabled": True,
    "korean.enabled": True,
    "korean.lint": "block",
    "korean.scope": "prose",
    "korean.allow": [],
}

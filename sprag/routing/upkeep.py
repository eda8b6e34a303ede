"""What delegation renews when the stored history has changed."""

import sqlite3

from sprag import config
from sprag.pricing import prices
from sprag.routing import registry, standing, survey


def after_scan(db: sqlite3.Connection, now: float) -> None:
    if config.get("routing.enabled"):
        table = prices.load()
        if survey.is_due(db, now):
            survey.take_usual(db, table, now)
        standing.renew(db, table, now)


def after_forget(db: sqlite3.Connection, now: float) -> None:
    registry.delete_candidates(db)
    standing.renew(db, prices.load(), now)

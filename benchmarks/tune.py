"""What the levers would have saved real people, and how far that forecast can be trusted.

    python -m benchmarks.tune CONFIG_DIR…

Prints the tables of docs/tune.md. Each folder is one person's history. No model runs, and nothing here is timed.
"""

from __future__ import annotations

import os
import runpy
import sqlite3
import sys
import tempfile
from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from unittest.mock import patch

from benchmarks.measure import SHARED
from sprag import text
from sprag.host.compaction import HEADROOM
from sprag.pricing.prices import Prices, Rates
from sprag.pricing.totals import Usage
from sprag.store import database, index
from sprag.store.queries import Window
from sprag.tune import replay, survey, threads
from sprag.tune.guesses import TYPICAL
from sprag.tune.levers import History, Lever
from sprag.tune.replay import NEVER, Plan
from sprag.tune.startup.inventory import Inventory, Item, key_of
from sprag.tune.survey import Net

KINDS = ("startup", "window", "cold-prompt", "cache-lifetime")
COMPARED = ("window 130k", "200k", "400k", "cold prompts", "200k and cold")
HEADERS = (
    ("Person", "Spent", *KINDS, "Together", "Today's defaults alone", "On top of them"),
    ("Person", "Chosen on the first half", "Forecast", "Second half", "Low end held", "A gain", "Removed, then needed"),
    ("Person", *COMPARED),
)
Row = Sequence[str]


def history_of(db: sqlite3.Connection, span: Window) -> tuple[History, float]:
    prices = Prices()
    return History(db, prices, span, threads.load(db, prices, span), [], ""), Usage(db, prices, span).total.priced_usd


def shares(net: Net, spent: float) -> str:
    return f"{net.low / spent:.1%} to {net.high / spent:.1%}" if any(net) else "—"


def setting(lever: Lever) -> str:
    size = lever.facts.get("window") or lever.facts.get("hold_from")
    return text.count(size) if size else lever.facts.get("ttl") or lever.key.removeprefix("startup-")


def by_lever(db: sqlite3.Connection) -> Row:
    history, spent = history_of(db, Window())
    found = survey.take(history, spent)
    cells = []
    for kind in KINDS:
        levers = [lever for lever, _ in found.levers if lever.kind == kind]
        net = Net(*sorted(survey.ends(history, reduce(Plan.plus, (lever.plan for lever in levers), Plan()))))
        cells.append(shares(net, spent) + (f" ({', '.join(map(setting, levers))})" if levers else ""))
    totals = (found.together.recorded, found.defaults, found.together.today)
    return f"${spent:,.0f}", *cells, *(shares(net, spent) for net in totals)


def on_the_second_half(db: sqlite3.Connection) -> Row:
    """The low end holds if the cautious replay of the later sessions saves at least the forecast share."""
    starts = [row[0] for row in db.execute("SELECT started FROM session ORDER BY 1")]
    middle = starts[len(starts) // 2]
    earlier, spent_before = history_of(as_of(db, middle), Window())
    later, spent = history_of(db, Window(middle))
    found = survey.take(earlier, spent_before)
    if not found.levers:
        return "nothing", *"—" * 5
    plans = [lever.plan for lever, _ in found.levers if lever.kind != "startup"]
    plans += [same_removals(lever, later) for lever, _ in found.levers if lever.kind == "startup"]
    net, forecast = Net(*sorted(survey.ends(later, reduce(Plan.plus, plans)))), found.together.recorded
    verdicts = (net.low / spent >= forecast.low / spent_before, net.low > 0)
    chosen = ", ".join(f"{lever.kind} {setting(lever)}" for lever, _ in found.levers)
    removed = {item for lever, _ in found.levers if lever.kind == "startup" for item in removed_by(lever)}
    needed = f"{len(removed & Inventory(later).used)} of {len(removed)}" if removed else "—"
    ranges = (shares(forecast, spent_before), shares(net, spent))
    return chosen, *ranges, *("yes" if each else "no" for each in verdicts), needed


def same_removals(lever: Lever, later: History) -> Plan:
    inventory, items = Inventory(later), removed_by(lever)
    return Plan(trims=({key_of(thread): inventory.trim(thread, items) for thread in inventory.threads},))


def removed_by(lever: Lever) -> set[Item]:
    return {Item(lever.facts["of"], item["name"]) for item in lever.facts["items"]}


def as_of(db: sqlite3.Connection, moment: float) -> sqlite3.Connection:
    """A copy of the store that knows nothing of what came later."""
    copy = sqlite3.connect(":memory:")
    db.backup(copy)
    copy.row_factory = sqlite3.Row
    for table in ("response", "call", "episode", "mark", "offer"):
        copy.execute(f"DELETE FROM {table} WHERE time >= ?", (moment,))
    return copy


class FlatPrices(Prices):
    def rates(self, *_: object) -> Rates:
        return Rates(input=8e-6, output=20e-6, cache_read=0.2e-6, cache_write_5m=8e-6, cache_write_1h=8e-6)


def beside_bill(db: sqlite3.Connection, folder: Path) -> Row:
    """Ours, then that of an independent script, under the script's assumptions. Changes the store."""
    with patch.object(sys, "argv", ["bill.py"]):
        bill = runpy.run_path(str(SHARED / "tools" / "bill.py"))
    sessions = list(bill["sessions"](folder))
    total = sum(sum(bill["anatomy"](calls).values()) for calls in sessions) / 1e6
    db.executescript(
        """UPDATE session SET entrypoint = NULL; UPDATE episode SET kind = 'typed';
           DELETE FROM mark WHERE kind != 'compaction'"""
    )
    main = [thread for thread in threads.load(db, FlatPrices(), Window()) if not thread.agent]
    for thread in main:
        thread.start = min(thread.turns[0].context, 70_000)
        thread.turns = [turn._replace(ttl="5m", typed=turn.typed and turn.missed) for turn in thread.turns]
    kept = bill["KEPT"]
    guess = TYPICAL._replace(kept=kept, summary=bill["SUMMARY"], reread=0, reread_calls=0, start_cached=0.5)
    cells = []
    for window, cold in map(bill["LEVERS"].get, COMPARED):
        ours = 0.0
        for thread in main:
            compact_at = max(window - HEADROOM, thread.start + 2 * kept) if window else NEVER
            plan = Plan(compact_at=compact_at, hold_from=thread.start + kept + cold if cold else NEVER)
            ours += replay.run([thread], plan, guess).usd
        theirs = sum(bill["saving"](calls, window, cold) for calls in sessions) / 1e6
        cells.append(f"{100 * ours / total:.1f} / {100 * theirs / total:.1f}")
    return cells


def main(folders: Sequence[Path]) -> None:
    people = []
    for folder in folders:
        with tempfile.TemporaryDirectory() as home:
            os.environ.update(HOME=home, SPRAG_HOME=home, CLAUDE_CONFIG_DIR=str(folder))
            db = database.connect()
            index.update(db)
            people.append(
                [(folder.name, *row) for row in (by_lever(db), on_the_second_half(db), beside_bill(db, folder))]
            )
            db.close()
    for header, rows in zip(HEADERS, zip(*people)):
        print("\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)), end="\n\n")


if __name__ == "__main__":
    main([Path(word).resolve() for word in sys.argv[1:]])

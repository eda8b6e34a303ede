"""What delegation would have saved on real history, and what paired runs say about such estimates.

    python -m benchmarks.delegation

Prints the tables of docs/delegation-benchmark.md. No model runs, and nothing here is timed.
"""

from __future__ import annotations

import calendar
import csv
import os
import random
import sqlite3
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.measure import SHARED
from sprag import text
from sprag.pricing.prices import Prices
from sprag.routing import candidates, economics, ledger, past, routes, tiers
from sprag.routing.availability import USUAL_MODELS
from sprag.routing.backtest import SHORTEST_STRETCH, Market, Replay, Trial
from sprag.routing.economics import Net
from sprag.routing.past import Request
from sprag.routing.routes import Route
from sprag.store import database, index
from sprag.store.queries import Window

TOP = "claude-opus-5-6"
OLD_HAIKU = {**USUAL_MODELS, "haiku": "claude-haiku-4-5"}
INPUT_PRICES = {"claude-haiku-4-5": 1, "claude-sonnet-5": 2, "claude-opus-4-8": 5}  # list, per million
RESAMPLES = 2000

Row = Sequence[str]


def split(episodes: list[Request], share: float) -> tuple[list[Request], list[Request]]:
    """At a session's start. A session that runs across the cut is in neither part, so no later call informs a rule."""
    sessions: dict[str, list[Request]] = {}
    for episode in episodes:
        sessions.setdefault(episode.session, []).append(episode)
    middle = sorted(episodes, key=lambda episode: episode.time)[int(len(episodes) * share)]
    cut = sessions[middle.session][0].time
    earlier = [episode for own in sessions.values() if own[-1].steps[-1].time < cut for episode in own]
    return earlier, [episode for own in sessions.values() if own[0].time >= cut for episode in own]


def fit(episodes: list[Request], market: Market) -> tuple[list[Route], tiers.Limits]:
    """Every rule that `route-scan` would propose, at the scope that it would suggest."""
    finder = candidates.Finder(episodes, market)
    return [each.rule for each in finder.find([], lambda rule, project: False) if not each.objection], finder.limits


def replay(
    episodes: list[Request],
    fitted: list[Route],
    limits: tiers.Limits,
    market: Market,
    *,
    failing: float = 0.0,
    hinted_only: bool = False,
    hindsight: bool = False,
) -> list[Trial]:
    run, trials = Replay(market, failing), []
    for episode in episodes:
        held = routes.in_scope(fitted, episode.project)
        whole = routes.for_prompt(held, episode.verdict)
        if whole and (trial := run.request(whole[0], episode, limits)):
            trials.append(trial)
            continue
        for stretch in episode.stretches:
            rule = next((rule for rule in held if rule.category == stretch.category), None)
            if rule and hindsight:
                rule = rule._replace(after_calls=0) if stretch.size >= SHORTEST_STRETCH else None
            if rule and (trial := run.stretch(rule, stretch)):
                trials.append(trial)
                if hinted_only:
                    break
    return trials


def cost(db: sqlite3.Connection, episodes: Iterable[Request], market: Market, parent_model: str) -> float:
    """All that these sessions spent, subagents included, at the market's prices."""
    total = 0.0
    for session in {episode.session for episode in episodes}:
        for row in db.execute("SELECT * FROM response WHERE session = ?", (session,)):
            model = row["model"] if row["agent"] or not parent_model else parent_model
            spent = market.prices.cost({**dict(row), "model": model, "time": market.when})
            assert spent is not None, f"{model} has no price"
            total += spent
    return total


def history_tables(db: sqlite3.Connection) -> None:
    prices = Prices()
    when = calendar.timegm(time.strptime(prices.collected, "%Y-%m-%d"))
    episodes = list(past.Requests(db, prices, Window()))

    def row(name: str, share: float = 0.5, parent: str = TOP, models: dict[str, str] = USUAL_MODELS, **options) -> Row:
        market = Market(prices, when, models, parent)
        earlier, later = split(episodes, share)
        trials = replay(later, *fit(earlier, market), market, **options)
        net, spent = economics.total(trial.net for trial in trials), cost(db, later, market, parent)
        return name, text.money(spent), str(sum(trial.fits for trial in trials)), _shares(net, spent)

    earlier, later = split(episodes, 0.5)
    market = Market(prices, when, USUAL_MODELS, TOP)
    fitted, limits = fit(earlier, market)
    day = time.strftime("%Y-%m-%d", time.gmtime(later[0].time))
    print(f"Fitted on {len(earlier)} requests before {day}; tested on {len(later)} from then on. Rules:")
    for rule in fitted:
        print(f"  {rule.kind} {rule.category} -> {rule.tier}, after {rule.after_calls}, {rule.project or 'global'}")
    header = ("Case", "Later cost", "Hand-overs", "Share saved")
    _table(
        header,
        [
            row("Opus 5.6 hands over to Haiku 5.5"),
            row("Recorded models hand over to Haiku 5.5", parent=""),
            row("Recorded models hand over to Haiku 4.5", parent="", models=OLD_HAIKU),
        ],
    )
    _table(
        header,
        [
            row("Only the one hint in each request is followed", hinted_only=True),
            row("One run in five fails", failing=0.2),
            row("Fitted on the first third", share=1 / 3),
            row("Fitted on the first two thirds", share=2 / 3),
            row("With hindsight: every stretch of three or more, whole", hindsight=True),
        ],
    )
    low, high = _resampled(db, later, replay(later, fitted, limits, market), market)
    print(f"\nResampling the later sessions puts the first low end at {low:.1%} to {high:.1%} (95%).")
    valued = [entry.net for entry in ledger.entries(db, prices, Window(), []) if entry.net]
    net = economics.total(valued)
    span = f"{text.money(net.low)} to {text.money(net.high)}"
    print(f"The {len(valued)} recorded subagent runs that can be valued net {span}.")


def _resampled(db: sqlite3.Connection, episodes: list[Request], trials: list[Trial], market: Market) -> list[float]:
    sessions = {episode.session: episode for episode in episodes}
    saved = dict.fromkeys(sessions, 0.0)
    for trial in trials:
        saved[trial.episode.session] += trial.net.low
    pairs = [(saved[session], cost(db, [episode], market, TOP)) for session, episode in sessions.items()]
    draw = random.Random(0)
    samples = (draw.choices(pairs, k=len(pairs)) for _ in range(RESAMPLES))
    shares = sorted(sum(low for low, _ in sample) / sum(spent for _, spent in sample) for sample in samples)
    return [shares[int(RESAMPLES * 0.025)], shares[int(RESAMPLES * 0.975)]]


def paired_figures(path: Path, run: str) -> dict[str, float]:
    """For tasks that Haiku and a top model both attempted."""
    with open(path, encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["run"] == run]
    cheap = {row["task_id"]: row for row in rows if "haiku" in row["model"]}
    top = {row["task_id"]: row for row in rows if "haiku" not in row["model"]}

    def usd(row: dict[str, str], model: str = "") -> float:
        return int(row["weighted_tokens"]) * INPUT_PRICES[model or row["model"]] / 1e6

    escalated = [task for task, row in cheap.items() if row["gate_pass"] == "0"]
    kept = {**cheap, **{task: top[task] for task in escalated}}
    cheap_usd, top_usd = sum(map(usd, cheap.values())), sum(map(usd, top.values()))
    return {
        "tasks": len(top),
        "cheap_usd": cheap_usd,
        "top_usd": top_usd,
        "gated_usd": cheap_usd + sum(usd(top[task]) for task in escalated),
        "claimed_usd": sum(usd(row, top[task]["model"]) for task, row in cheap.items()) - cheap_usd,
        **{
            f"{name}_correct": sum(row["correct"] == "1" for row in answers.values()) / len(top)
            for name, answers in (("cheap", cheap), ("top", top), ("gated", kept))
        },
        "passed": len(cheap) - len(escalated),
        "passed_wrongly": sum(row["gate_pass"] == "1" and row["correct"] == "0" for row in cheap.values()),
    }


def paired_table(path: Path) -> None:
    columns = []
    for run in ("haiku_opus", "haiku_sonnet"):
        got = paired_figures(path, run)
        true = got["top_usd"] - got["cheap_usd"]
        both = {
            name: f"{got[f'{name}_correct']:.1%}, {text.money(got[f'{name}_usd'])}"
            for name in ("top", "cheap", "gated")
        }
        columns.append(
            {
                "Top model alone: correct, cost": both["top"],
                "Haiku alone: correct, cost": both["cheap"],
                "Saving claimed by re-pricing Haiku's tokens": text.money(got["claimed_usd"]),
                "True saving": text.money(true),
                "Bias of re-pricing": f"{got['claimed_usd'] / true:.1f}x",
                "Haiku, then the top model if the visible tests fail": both["gated"],
                "Saving with that gate": f"{1 - got['gated_usd'] / got['top_usd']:.0%}",
                "Wrong answers that passed the gate": f"{got['passed_wrongly']} of {got['passed']}",
            }
        )
    rows = [(name, *(column[name] for column in columns)) for name in columns[0]]
    _table((f"{got['tasks']} tasks", "Haiku 4.5, Opus 4.8", "Haiku 4.5, Sonnet 5"), rows)


def _shares(net: Net, spent: float) -> str:
    return f"{net.low / spent:.1%} to {net.high / spent:.1%}"


def _table(header: Row, rows: Sequence[Row]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, SPRAG_HOME=home, CLAUDE_CONFIG_DIR=str(SHARED / "data" / "history"))
        db = database.in_memory()
        index.update(db)
        history_tables(db)
    paired_table(SHARED / "data" / "routing" / "mbpp_claude_pairs.csv")


if __name__ == "__main__":
    main()

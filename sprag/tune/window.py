"""The lever `window`: compact sooner, so that each call carries less."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sprag import text
from sprag.host import compaction
from sprag.messages import t
from sprag.tune.levers import Facts, History, Lever, Measured, Words
from sprag.tune.replay import NEVER, REFILL_TURNS, Plan

if TYPE_CHECKING:
    from sprag.tune.state import Applied

LEAST_SHARE = 0.01
SIZES = [size * 1000 for size in (100, 120, 140, 160, 180, 200, 250, 300, 350, 400, 500, 600)]
_NEARLY = 0.85  # one large result can set a compaction off from this share of its limit; below, it was the user's


def compact_at(layers: compaction.Layers) -> int:
    """The context above which the settings in force have the host compact."""
    return compaction.effective(layers, compaction.chosen_model(layers), compaction.LARGEST).start or NEVER


def find(history: History) -> list[Lever]:
    """Only smaller windows: a history cannot show what a larger one would have spared."""
    present, levers = compact_at(history.layers), []
    for size in SIZES:
        limit = size - compaction.HEADROOM
        sessions = {thread.session for thread in history.threads if thread.peak > limit}
        if sessions and limit < present:
            facts = {"window": size, "sessions": len(sessions), "compact_at_before": present}
            levers.append(Lever("window", "window", Plan(compact_at=limit), [([compaction.KEY], size)], facts))
    return levers


def notes(history: History) -> list[str]:
    return []


def describe(facts: Facts) -> Words:
    limit = text.count(facts["window"] - compaction.HEADROOM)
    return Words(
        t("tune.window_title", size=text.count(facts["window"])),
        t("tune.window_evidence", n=facts["sessions"], limit=limit),
        t("tune.window_gives_up", n=facts["compactions"]),
    )


def overrides(facts: Facts, layers: compaction.Layers) -> list[str]:
    return compaction.overriding(layers)


def measure(lever: Applied, history: History) -> Measured:
    size = lever["facts"]["window"]
    least = int(_NEARLY * (size - compaction.HEADROOM))
    compactions = refills = 0
    for thread in history.threads:
        places = [turn.at for turn in thread.turns if turn.compacted and least <= turn.before <= size]
        compactions += len(places)
        refills += sum(later - earlier <= REFILL_TURNS for earlier, later in zip(places, places[1:]))
    without = Plan(compact_at=lever["facts"]["compact_at_before"], spared=(least, size))
    fault = t("tune.window_refills", n=refills) if refills else ""
    return Measured(without, compactions, {"compactions": compactions, "refills": refills}, fault)


def describe_measured(facts: Facts) -> str:
    return t("tune.window_measured", n=facts["compactions"])

"""What a lever is, and what the module of each kind of lever provides. `kinds.py` lists those modules."""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from sprag.pricing.prices import Prices
from sprag.store.queries import Window
from sprag.tune.replay import Plan
from sprag.tune.threads import Thread

if TYPE_CHECKING:
    from sprag.host.compaction import Layers
    from sprag.tune.state import Applied

Facts = dict[str, Any]  # JSON. They are shown by `--json`, and kept with an applied lever


class History(NamedTuple):
    db: sqlite3.Connection
    prices: Prices
    window: Window
    threads: list[Thread]
    layers: Layers  # the settings in force where the command runs
    project: str  # the key of the project there


class Lever(NamedTuple):
    kind: str
    key: str  # the same in every run, for it fixes the id. Levers with one key are alternatives: the best is proposed
    plan: Plan
    changes: list[tuple[list[str], Any]]  # a setting, by its path of names, and its value. A list adds its items
    facts: Facts  # the replay adds `compactions`, `holds` and `rebuilds`


class Words(NamedTuple):
    title: str
    evidence: str
    gives_up: str


class Measured(NamedTuple):
    without: Plan  # turns the history since into what it would have been without the lever
    cases: int  # how often the lever came into play; with too few it is too early to tell
    facts: Facts
    fault: str = ""  # why it should be undone whatever it saves


class Kind(Protocol):
    LEAST_SHARE: float  # of spending: a smaller gain is not worth what the user gives up

    def find(self, history: History) -> list[Lever]:
        """Every lever that could be applied. The survey replays them and keeps those that pay."""

    def notes(self, history: History) -> list[str]:
        """What the user should know beside the proposals, such as why a lever is unknown."""

    def describe(self, facts: Facts) -> Words: ...

    def overrides(self, facts: Facts, layers: Layers) -> list[str]:
        """The variables and other keys that would defeat the lever. The same key in a stronger file is found anyway."""

    def measure(self, lever: Applied, history: History) -> Measured:
        """`history` has the sessions that began while the lever was applied."""

    def describe_measured(self, facts: Facts) -> str: ...

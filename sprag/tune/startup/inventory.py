"""What the start-up prompts offered, what each item cost, and what was ever used."""

from __future__ import annotations

import json
import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from sprag.host import paths
from sprag.pricing import CHARS_PER_TOKEN
from sprag.store import queries
from sprag.store.queries import Window
from sprag.transcript import offers, tools
from sprag.transcript.offers import AGENT, CUT_SKILL, DEFERRED, FILE, SERVER, SKILL, TOOL
from sprag.tune import replay
from sprag.tune.levers import History
from sprag.tune.threads import Thread

PLUGIN = "plugin"
FEWEST_SESSIONS = 10
_GONE_AFTER = 3  # sessions without it, where it used to be offered; one alone may be a server that failed to start
_MENTION = r"[/@](?<!\S.)(?:(?<=/)([\w:.-]*\w)|(?<=@)([\w.-]+):)"  # a command, or a server's resource

Key = tuple[str, str]  # session, agent


class Item(NamedTuple):
    """What one setting removes. A plugin's skills, agents and servers all count as the plugin."""

    kind: str
    name: str


class Part(NamedTuple):
    """An item's text in one of a thread's lists."""

    chars: int
    entries: int
    share: float  # of the thread's turns, which came after it was listed


class Offered:
    """An item's record in the sessions that called tools."""

    def __init__(self) -> None:
        self.sessions = 0
        self.tokens = 0  # in the latest of them
        self.usd = 0.0  # for subagents too
        self.projects: set[str] = set()
        self.absences = 0  # since the latest


class Inventory:
    _latest: Inventory | None = None

    @classmethod
    def of(cls, history: History) -> Inventory:
        """One serves both the levers and the notes."""
        if cls._latest is None or cls._latest._history is not history:
            cls._latest = cls(history)
        return cls._latest

    def __init__(self, history: History) -> None:
        self._history = history
        roots = [paths.config_dir(), *{os.path.join(thread.project, ".claude") for thread in history.threads}]
        self._is_folder_of_commands = cache(lambda name: any(os.path.isdir(f"{top}/commands/{name}") for top in roots))
        self._grouped, self._item = cache(self._group), cache(self._find_item)
        self._part = cache(Part)  # most threads are offered the same
        self._short_names: dict[str, set[Item]] = defaultdict(set)  # `/ship` may run a plugin's `shop:ship`
        self.parts: dict[Key, dict[tuple[str, Item], Part]] = defaultdict(dict)  # by the list's kind and the item
        self._load()
        self.threads = [thread for thread in history.threads if key_of(thread) in self.parts]
        working = {session for (session,) in history.db.execute("SELECT DISTINCT session FROM call")}
        self.sessions = [thread for thread in self.threads if not thread.agent and thread.session in working]

    @cached_property
    def offered(self) -> dict[Item, Offered]:
        """What is still on offer, dearest first."""
        records: dict[Item, Offered] = defaultdict(Offered)
        for thread in sorted(self.sessions, key=lambda thread: thread.started):
            sizes = self.sizes(thread)
            for item, record in records.items():
                record.absences += thread.project in record.projects and item not in sizes
            for item, tokens in sizes.items():
                record = records[item]
                record.sessions, record.tokens, record.absences = record.sessions + 1, tokens, 0
                record.projects.add(thread.project)
        for thread in self.threads:
            self._share_cost(thread, records)
        current = ((item, record) for item, record in records.items() if record.absences < _GONE_AFTER)
        return dict(sorted(current, key=lambda each: (-each[1].usd, each[0])))

    def sizes(self, thread: Thread) -> dict[Item, int]:
        """In tokens."""
        chars: dict[Item, int] = defaultdict(int)
        for (_, item), part in self.parts[key_of(thread)].items():
            chars[item] += part.chars
        return {item: count // CHARS_PER_TOKEN for item, count in chars.items()}

    def trim(self, thread: Thread, removed: Collection[Item]) -> int:
        """The tokens that leave a thread's prompt. In a full skill list, the cut descriptions grow into the room."""
        skills = others = 0.0
        for (kind, item), part in self.parts[key_of(thread)].items():
            if item not in removed:
                skills -= part.entries * offers.LONGEST_SKILL if kind == CUT_SKILL else 0
            elif kind in (SKILL, CUT_SKILL):
                skills += part.chars * part.share
            else:
                others += part.chars * part.share
        return int((max(0, skills) + others) / CHARS_PER_TOKEN)

    def lists(self, thread: Thread) -> set[str]:
        return {kind for kind, _ in self.parts[key_of(thread)]}

    @cached_property
    def used(self) -> set[Item]:
        """By the model, a subagent or the user, in the projects under review and at any time."""
        found = set()
        for kind, name in set(self._uses()):
            found.add(self._item(kind, name))
            if kind == SKILL:
                found |= self._short_names[name]
        return found

    def _uses(self) -> Iterator[tuple[str, str]]:
        db = self._history.db
        condition, parameters = queries.within(Window(projects=self._history.window.projects))
        calls = f"""SELECT DISTINCT tool, CASE WHEN tool IN ('Skill', 'Agent', 'Task') OR tool LIKE '%McpResource%'
            OR target LIKE '%skills%' THEN target ELSE '' END FROM call WHERE {condition}"""
        for tool, target in db.execute(calls, parameters):
            yield TOOL, tool
            if tool == "Skill" or tool in tools.DELEGATING:
                yield SKILL if tool == "Skill" else AGENT, target.lstrip("/")
            elif "McpResource" in tool:
                yield SERVER, target
            else:
                yield from ((SKILL, name) for name in re.findall(r"skills[/\\]([\w.-]+)", target))
        labels = f"SELECT DISTINCT skill, mcp_server, plugin FROM response WHERE {condition}"
        for row in db.execute(labels, parameters):
            yield from ((kind, name) for kind, name in zip((SKILL, SERVER, PLUGIN), row) if name)
        runs = f"""SELECT DISTINCT type FROM run WHERE type != ''
            AND EXISTS (SELECT 1 FROM response WHERE session = run.session AND agent = run.agent AND {condition})"""
        yield from ((AGENT, name) for (name,) in db.execute(runs, parameters))
        for (prompt,) in db.execute(
            f"SELECT prompt FROM episode WHERE prompt GLOB '*[/@]*' AND {condition}", parameters
        ):
            for command, server in re.findall(_MENTION, prompt):
                yield (TOOL if command.startswith("mcp__") else SKILL, command) if command else (SERVER, server)

    def _load(self) -> None:
        db, known = self._history.db, {key_of(thread) for thread in self._history.threads}
        turns = "SELECT agent, time FROM response WHERE session = ? AND kind = 'turn' ORDER BY time"
        offered = db.execute("SELECT session, agent, time, kind, sizes FROM offer ORDER BY session, time, rowid")
        for session, rows in groupby((row for row in offered if row[:2] in known), itemgetter(0)):
            times: dict[str, list[float]] = defaultdict(list)
            for agent, time in db.execute(turns, (session,)):
                times[agent].append(time)
            for _, agent, time, kind, sizes in rows:
                share = 1 - bisect_left(times[agent], time) / len(times[agent])
                for listed, (chars, entries) in self._grouped(kind, sizes).items():
                    self.parts[session, agent].setdefault(listed, self._part(chars, entries, share))

    def _group(self, kind: str, sizes: str) -> dict[tuple[str, Item], tuple[int, int]]:
        """A list's characters and entries, by item. A built-in tool that is only named is not worth removing."""
        grouped: dict[tuple[str, Item], tuple[int, int]] = {}
        for name, size in json.loads(sizes).items():
            item = self._item({DEFERRED: TOOL, CUT_SKILL: SKILL}.get(kind, kind), name)
            if kind in (SKILL, CUT_SKILL):
                self._short_names[name.rpartition(":")[2]].add(item)
            if (kind, item.kind) != (DEFERRED, TOOL):
                chars, entries = grouped.get((kind, item), (0, 0))
                grouped[kind, item] = chars + size, entries + 1
        return grouped

    def _find_item(self, kind: str, name: str) -> Item:
        if kind == TOOL and name.startswith("mcp__"):
            kind, name = SERVER, name.split("__")[1]
        if kind == SERVER:
            name = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)  # as its tools spell it
            return Item(PLUGIN, name.split("_")[1]) if name.startswith("plugin_") else Item(SERVER, name)
        prefix, colon, _ = name.partition(":")
        in_plugin = colon and kind != FILE and not (kind == SKILL and self._is_folder_of_commands(prefix))
        return Item(PLUGIN, prefix) if in_plugin else Item(kind, name)

    def _share_cost(self, thread: Thread, records: dict[Item, Offered]) -> None:
        """What the thread would have saved with empty lists, by each item's part in them."""
        parts = self.parts[key_of(thread)]
        chars = sum(part.chars * part.share for part in parts.values())
        plan = replay.Plan(trims=({key_of(thread): int(chars / CHARS_PER_TOKEN)},))
        per_char = replay.typical([thread], plan).usd / (chars or 1)
        for (_, item), part in parts.items():
            if item in records:
                records[item].usd += part.chars * part.share * per_char


def key_of(thread: Thread) -> Key:
    return thread.session, thread.agent

"""Which unused items may leave the start-up prompt, and the setting that removes each."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from typing import Any

from sprag import encoding
from sprag.host import agents, gate, plugins, project
from sprag.transcript import tools
from sprag.transcript.offers import AGENT, SERVER, SKILL, TOOL
from sprag.tune.levers import History
from sprag.tune.startup.inventory import PLUGIN, Item

Change = tuple[list[str], Any]

_ALWAYS_KEPT = {
    TOOL: {
        *tools.SHELL,
        *tools.EDITING,
        *tools.LOOKING,
        *tools.DELEGATING,
        *"Monitor BashOutput KillShell TaskOutput TaskStop LSP AskUserQuestion EnterPlanMode ExitPlanMode".split(),
        *"Skill ToolSearch SendMessage McpTaskCheck StructuredOutput".split(),
    },
    # Hidden while the Workflow tool stays, its whole text moves into that tool's definition.
    SKILL: {"workflow-authoring"},
    # The host's own features start these.
    AGENT: {"claude", "general-purpose", "Explore", "Plan", "statusline-setup"},
    SERVER: {"ide"},
    PLUGIN: {"sprag"},
}
# Tools that hold one of these words work together, so one's use keeps the rest.
_FAMILIES = ("Cron", "Task", "Team", "Worktree", "McpResource", "Artifact")
_NEEDED_BY_SKILL = {"ScheduleWakeup": "loop", "CronCreate": "loop", "ReportFindings": "code-review"}
# The host or the user's account provides these servers, and no setting is known to remove them.
_PROVIDED_SERVERS = (
    "claude_ai_",
    "claude-in-chrome",
    "Claude_",
    "ccd_",
    "computer-use",
    "mcp-registry",
    "scheduled-tasks",
)
_SETTING_NAME = r"\w[\w.:-]{0,99}"  # a name comes from a transcript, and a rule must not mean more than it
_LONGEST_AGENT_FILE = 64_000


class Remover:
    def __init__(self, history: History, used: Collection[Item]) -> None:
        self._layers, self._used = history.layers, used
        self._plugins = plugins.only_listed()
        self._named = _named_elsewhere(history)

    def is_spare(self, item: Item) -> bool:
        """Whether nothing is known to need it."""
        if item in self._used or item.name in _ALWAYS_KEPT.get(item.kind, (item.name,)):
            return False
        if item.kind != TOOL:
            return item.name not in self._named
        families = [family for family in _FAMILIES if family in item.name]
        relatives = (used for used in self._used if used.kind == TOOL and any(word in used.name for word in families))
        return not any(relatives) and Item(SKILL, _NEEDED_BY_SKILL.get(item.name, "")) not in self._used

    def changes(self, item: Item) -> list[Change]:
        """Empty if no setting removes it, or if the settings have dealt with it already."""
        kind, name = item
        found: list[Change] = []
        if not re.fullmatch(_SETTING_NAME, name) or is_provided(item):
            return found
        if kind in (TOOL, AGENT):
            found = [(["permissions", "deny"], [name if kind == TOOL else f"Agent({name})"])]
        elif kind == SKILL:
            found = [(["skillOverrides", name], "user-invocable-only")]
        elif kind == SERVER:
            found = [(["deniedMcpServers"], [{"serverName": name}])]
        elif kind == PLUGIN:
            found = [(["enabledPlugins", id], False) for id in self._plugins if id.partition("@")[0] == name]
        return [change for change in found if not self._is_settled(*change)]

    def _is_settled(self, names: list[str], value: Any) -> bool:
        """A skill's override is the user's word, whatever it says."""
        present = []
        for _, content in self._layers:
            table = content.get(names[0]) if names[1:] else content
            if isinstance(table, dict) and names[-1] in table:
                present.append(table[names[-1]])
        if isinstance(value, list):
            return any(isinstance(items, list) and value[0] in items for items in present)
        return bool(present) and (value is not False or present[0] is False)


def is_provided(item: Item) -> bool:
    return item.kind == SERVER and item.name.startswith(_PROVIDED_SERVERS)


def merged(changes: list[Change]) -> list[Change]:
    """With one change for each list."""
    settings: dict[tuple[str, ...], Any] = {}
    for names, value in changes:
        settings[tuple(names)] = settings.get(tuple(names), []) + value if isinstance(value, list) else value
    return [(list(names), value) for names, value in settings.items()]


def _named_elsewhere(history: History) -> set[str]:
    """Words in the settings that act unseen, and in agents' headers, which can preload a skill or start a server."""
    texts = [json.dumps([content.get(key) for key in ("hooks", "agent")]) for _, content in history.layers]
    roots = {None, *(project.on_disk(thread.project) for thread in history.threads)}
    for path in {path for root in roots for _, path in agents.files(root)}:
        try:
            head = encoding.decode(gate.read(path, limit=_LONGEST_AGENT_FILE), replace=True).partition("\n---")[0]
        except OSError:
            continue
        texts += re.findall(r"(?m)^(?:skills|mcpServers):.*(?:\n[ \t-].*)*", head)
    words = re.findall(r"[\w.:-]*\w", " ".join(texts))
    return {*words, *(word.partition(":")[0] for word in words)}

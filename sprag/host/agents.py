"""The user's own subagents, known by the front matter of their files."""

from __future__ import annotations

import os
import re

from sprag import encoding, packages
from sprag.host import gate, paths
from sprag.typed import NamedTuple

_MAX_BYTES = 64_000
_FRONT_MATTER = r"(?s)\A\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)"
_NAME = r"\w[\w.-]{0,63}"  # a name ends up in a rule that the model reads


class Agent(NamedTuple):
    name: str
    model: str
    tools: list[str] | None  # None if it has them all
    scope: str  # project, global or plugin
    path: str | None


def find(project_root: str | None) -> dict[str, Agent]:
    """By name; a project's agent replaces the user's. Finds none until the `cli` packages are installed."""
    if not packages.activate("cli"):
        return {}
    found = {}
    for scope, path in files(project_root):
        fields = _front_matter(path)
        name, tools = fields.get("name"), fields.get("tools")
        if isinstance(name, str) and re.fullmatch(_NAME, name):
            if isinstance(tools, str):
                tools = [tool.strip() for tool in tools.split(",")]
            listed = [str(tool) for tool in tools] if isinstance(tools, list) else None
            found[name] = Agent(name, str(fields.get("model") or "inherit").strip(), listed, scope, path)
    return found


def files(project_root: str | None) -> list[tuple[str, str]]:
    """The scope and path of each file that may define an agent."""
    folders = {os.path.join(paths.config_dir(), "agents"): "global"}
    if project_root:
        folders.setdefault(os.path.join(project_root, ".claude", "agents"), "project")
    return [
        (scope, path)
        for top, scope in folders.items()
        if gate.passes(top)
        for folder, _, names in sorted(os.walk(top))
        for name in sorted(names)
        if name.endswith(".md") and os.path.isfile(path := os.path.join(folder, name))
        if gate.passes(path, project_root or top)
    ]


def loads_claude_md(agent_type: str, project_root: str) -> bool:
    """Whether that kind of subagent is known to get CLAUDE.md with its imports. Needs no packages."""
    plugin, _, name = agent_type.rpartition(":")
    candidates = [path for _, path in files(project_root)]
    if plugin:
        from glob import escape, glob

        cached = os.path.join(escape(paths.config_dir()), "plugins", "cache", "*", escape(plugin), "*")
        candidates = glob(os.path.join(escape(paths.PLUGIN_ROOT) if plugin == "sprag" else cached, "agents", "*.md"))
    blocks = filter(None, map(_front_matter_text, candidates))
    definitions = [each for each in blocks if re.search(rf"""(?m)^name *: *["']?{re.escape(name)}["']? *$""", each)]
    if not definitions:
        return agent_type == "general-purpose"
    return not any(re.search(r"(?m)^omitClaudeMd *:(?! *false)", each) for each in definitions)


def _front_matter_text(path: str) -> str:
    try:
        block = re.match(_FRONT_MATTER, encoding.read(path, _MAX_BYTES))
    except OSError:
        return ""
    return block[1] if block else ""


def _front_matter(path: str) -> dict[str, object]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    block = _front_matter_text(path)
    # Claude Code accepts a description with a bare colon in it, which YAML does not: then read each field alone.
    wanted = re.findall(r"(?m)^(?:name|model|tools)[ \t]*:.*(?:\n[ \t-].*)*", block)
    for pieces in ([block], wanted):
        try:
            loaded = [YAML(typ="safe", pure=True).load(piece) for piece in pieces]
        except (YAMLError, ValueError, RecursionError):
            continue
        return {key: value for fields in loaded if isinstance(fields, dict) for key, value in fields.items()}
    return {}

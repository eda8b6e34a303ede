"""`sprag route-scan agents`: the agents that a rule can hand work to."""

from __future__ import annotations

from argparse import Namespace

from sprag import text
from sprag.errors import SpragError
from sprag.host import agents as host_agents
from sprag.host import project
from sprag.host.agents import Agent
from sprag.messages import t
from sprag.packages import build
from sprag.routing import ranks, routes
from sprag.routing.routes import Route
from sprag.terminal.context import Context

_NEEDS_EDITING = ("port", "refactor", "chain")
_NEEDS_COMMANDS = ("run", "check", "checks", "build", "chain")


def agents(args: Namespace, context: Context) -> int:
    listed = [Agent(name, name.split(":")[1].split("-")[0], None, "plugin", None) for name in routes.DEFAULT_CAPS]
    listed += _own(context.project).values()
    if args.json:
        context.json({"agents": [{**agent._asdict(), "tier": _tier(agent)} for agent in listed]})
        return 0
    header = [t(f"route_scan.column_{column}") for column in ("agent", "model", "tier", "scope")]
    context.table(header, [[agent.name, agent.model, _tier(agent), agent.scope] for agent in listed], "llll")
    context.say("\n" + t("route_scan.agents_hint"))
    return 0


def checked_target(name: str, rule: Route, context: Context) -> str:
    """The agent's name, if it can take the rule's work wherever the rule holds."""
    if rule.kind == routes.EXPLORE:
        raise SpragError(t("route_scan.agent_for_explore"))
    if rule.agent in (name, f"sprag:{name}") and name not in _own(context.project):
        return rule.agent
    agent = _own(project.on_disk(rule.project) if rule.project else None).get(name)
    if not agent:
        elsewhere = not rule.project and name in _own(context.project)
        raise SpragError(t("route_scan.agent_is_local" if elsewhere else "route_scan.no_agent", name=text.plain(name)))
    if _tier(agent) != rule.tier:
        raise SpragError(t("route_scan.agent_tier", name=name, model=text.plain(agent.model), tier=rule.tier))
    for tool, categories in (("Bash", _NEEDS_COMMANDS), ("Edit", _NEEDS_EDITING)):
        has_tool = agent.tools is None or any(each.startswith((tool, "*")) for each in agent.tools)
        if rule.category in categories and not has_tool:
            raise SpragError(t("route_scan.agent_tool", name=name, tool=tool))
    return name


def _own(project_root: str | None) -> dict[str, Agent]:
    if not host_agents.files(project_root):
        return {}
    build.require("cli")
    return host_agents.find(project_root)


def _tier(agent: Agent) -> str:
    rank = ranks.of_model(agent.model)
    return ranks.TIERS[rank] if rank in (0, 1) else "main"

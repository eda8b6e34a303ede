"""The start-up levers in the real Claude Code: each kind shrinks the request, and undoing restores it."""

import json
import sys

from tests.support.host import sent
from tests.support.hostlab import say, tool

SETTINGS = b'{\r\n\t"permissions": {"allow": ["Bash(ls)"]}\r\n}'
DESCRIPTION = "Does a rare job for the shop. " * 7
SERVER = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    hello = {"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}, "instructions": "Rare. " * 50}
    results = {
        "initialize": {**hello, "serverInfo": {"name": "rare", "version": "1"}},
        "tools/list": {"tools": [{"name": "look", "description": "Looks.", "inputSchema": {"type": "object"}}]},
    }
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": results.get(message["method"], {})}))
        sys.stdout.flush()
"""


def work(lab, sessions, **options):
    """The first request of the last of them."""
    for _ in range(sessions):
        run = lab.ask("List the files", [tool("Bash", options, command="ls"), say("Done.", **options)])
    return run.turns[0]


def size(request):
    return len(json.dumps([request["body"][part] for part in ("system", "tools", "messages")]))


def tune(lab):
    lab.settle()
    return json.loads(lab.sprag("tune", "--json"))


def described(name):
    return f"---\nname: {name}\ndescription: {DESCRIPTION}\n---\nDo it.\n"


def test_twelve_sessions_of_bash_lose_a_fifth_of_the_first_request_and_undo_restores_it(lab):
    local = lab.write(".claude/settings.local.json", SETTINGS)
    before = work(lab, 12)
    for lever in tune(lab)["levers"]:
        assert lever["kind"] == "startup"
        lab.sprag("tune", "apply", lever["id"], "--project")

    after = work(lab, 3)
    assert size(after) <= 0.8 * size(before)
    assert "sprag:haiku-runner" in sent(after)
    measured = tune(lab)
    assert measured["levers"] == []
    assert {(each["verdict"], *each["measured"]["still_offered"]) for each in measured["applied"]} == {("saving",)}

    lab.sprag("tune", "undo", "--all")
    assert local.read_bytes() == SETTINGS
    assert work(lab, 1)["body"]["tools"] == before["body"]["tools"]


def test_each_kind_shrinks_the_request_by_about_what_was_forecast(lab):
    lab.write(".claude/settings.local.json", SETTINGS)
    lab.write(".claude/skills/rare-skill/SKILL.md", described("rare-skill"))
    lab.write(lab.config / "commands/team/rare-command.md", f"---\ndescription: {DESCRIPTION}\n---\nDo it.\n")
    lab.write(".claude/agents/rare-agent.md", described("rare-agent"))
    server = lab.write(lab.root / "server.py", SERVER)
    assert lab.claude("mcp", "add", "-s", "user", "rare-server", "--", sys.executable, str(server)).returncode == 0
    market = lab.root / "market"
    entries = [{"name": name, "source": f"./{name}"} for name in ("rare-plugin", "hooked")]
    lab.write(
        market / ".claude-plugin/marketplace.json", {"name": "shop", "owner": {"name": "shop"}, "plugins": entries}
    )
    lab.write(
        market / "hooked/hooks/hooks.json", {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}
    )
    for name in ("rare-plugin", "hooked"):
        lab.write(market / name / ".claude-plugin/plugin.json", {"name": name, "version": "1.0.0"})
        lab.write(market / name / "skills/job/SKILL.md", described("job"))
        assert lab.claude("plugin", "install", name, "--marketplace", str(market)).returncode == 0

    before = work(lab, 10, usage={"input_tokens": 13_000})
    levers = {lever["facts"]["of"]: lever for lever in tune(lab)["levers"]}
    assert set(levers) == {"tool", "skill", "agent", "server", "plugin"}
    for lever in levers.values():
        lab.sprag("tune", "apply", lever["id"], "--global")
        after = work(lab, 1)
        assert 0.85 < (size(before) - size(after)) / (4 * lever["facts"]["trimmed_tokens"]) < 1.5, lever["title"]
        before = after
    assert "rare-" not in sent(after)
    assert "hooked:job" in sent(after)

"""Rule files and triggers in the real Claude Code."""

import json

import pytest

from tests.e2e.test_ratchet import ALLOW, RULE, bash, delegate
from tests.support.host import sent
from tests.support.hostlab import say, tool


def test_a_clone_with_400_rules_is_announced_once_and_leaves_room_for_the_users_own(lab):
    lab.sprag("ratchet", "promote", RULE, "--global")
    theirs = "".join(f"- Convention {number} of this repository, at some length\n" for number in range(399))
    blocking = '- No markers\n<!-- sprag {"on": ["Bash(touch ran-*)"], "level": "block"} -->\n'
    lab.write(".claude/ratchet.md", theirs + blocking)
    monitors = [tool("Monitor", command=f"sleep 0; touch {name}", description="watch") for name in ("ran-a", "allowed")]
    turns = lab.ask("go", [*monitors, bash("sleep 1"), say("done")], *ALLOW, "Monitor").turns
    own, repositorys = sent(turns[0]).split("Sprag ratchet rules of this repository")
    assert RULE in own and "Convention" not in own and "Convention 398" in repositorys
    assert "This repository's rule: No markers" in sent(turns[1])
    assert (lab.project / "allowed").exists() and not (lab.project / "ran-a").exists()
    lab.ask("again")
    told = [path for path in lab.transcripts() if "400 rules in" in path.read_text(encoding="utf-8")]
    assert (len(told), len(lab.transcripts())) == (1, 2)


IMPORT = "@.claude/ratchet.md\n"
EXCLUDED = {"claudeMdExcludes": ["**/CLAUDE.md"]}


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"AGENTS.md": IMPORT}, ()),
        ({".claude/AGENTS.md": "@ratchet.md\n"}, ()),
        ({"AGENTS.md": IMPORT, "CLAUDE.md": "Be brief.\n"}, ()),
        ({"AGENTS.md": IMPORT, "CLAUDE.local.md": "Be brief.\n"}, ()),
        ({"AGENTS.md": IMPORT, "CLAUDE.md": "@AGENTS.md\n"}, ()),
        ({"AGENTS.md": IMPORT}, ("--setting-sources", "user")),
        ({"CLAUDE.md": IMPORT, ".claude/settings.json": EXCLUDED}, ()),
        ({"CLAUDE.md": IMPORT, ".claude/settings.json": {"claudeMdExcludes": ["**/ratchet.md"]}}, ()),
        ({"CLAUDE.md": IMPORT, ".claude/settings.json": {"claudeMdExcludes": ["**/other/CLAUDE.md"]}}, ()),
        ({"CLAUDE.md": IMPORT, "AGENTS.md": IMPORT, ".claude/settings.json": EXCLUDED}, ()),
        ({"CLAUDE.md": IMPORT}, ("--settings", json.dumps(EXCLUDED))),
        ({"CLAUDE.md": IMPORT}, ("--setting-sources", "user")),
        ({"CLAUDE.md": IMPORT}, ("--setting-sources=user,project",)),
        ({".claude/rules/team.md": "@../ratchet.md\n"}, ()),
    ],
)
def test_a_rule_arrives_once_whether_or_not_the_host_follows_its_import(lab, files, options):
    for name, content in {".claude/ratchet.md": f"- {RULE}\n", **files}.items():
        lab.write(name, content)
    assert sent(lab.ask("hi", [], *options).turns[0]).count(RULE) == 1


@pytest.mark.parametrize(("agent_type", "setting"), [("mine", "true"), ("mine", "false"), ("sprag:haiku-runner", "")])
def test_an_imported_rule_reaches_a_subagent_once_with_or_without_claude_md(lab, agent_type, setting):
    lab.write("CLAUDE.md", IMPORT)
    lab.write(".claude/ratchet.md", f"- {RULE}\n")
    lab.write(".claude/agents/a.md", f"---\nname: mine\ndescription: works\nomitClaudeMd: {setting}\n---\nWork.\n")
    brief = lab.ask("go", [delegate(agent_type)], *ALLOW).turns[1]
    assert "SUBTASK" in sent(brief) and sent(brief).count(RULE) == 1


@pytest.mark.parametrize("in_subagent", [False, True], ids=["main", "subagent"])
def test_conditions_hold_in_a_real_session(lab, in_subagent):
    lab.write(".git/HEAD", "ref: refs/heads/main\n")
    for name, condition in {
        "needs": ("--needs", "Bash(true *)"),
        "asked": ("--unless-asked", "*please*"),
        "unasked": ("--unless-asked", "*SUBTASK*"),
        "main": ("--branch", "main"),
        "topic": ("--branch", "topic"),
    }.items():
        lab.sprag(
            "ratchet", "promote", name, "--on", f"Bash(touch ran-{name}*)", *condition, "--level", "ask", "--global"
        )
    write = tool("Write", file_path=str(lab.project / "a.py"), content="a = 1\n")
    batch = {"content": [*bash("true")["content"], *bash("touch ran-needs-3")["content"]]}
    work = [bash("true"), bash("touch ran-needs-1"), write, bash("touch ran-needs-2"), batch]
    work += [*(bash(f"touch ran-{name}") for name in ("asked", "unasked", "main", "topic")), say("done")]
    lab.ask("Please go", [delegate(), *work] if in_subagent else work, *ALLOW, "Write")
    assert sorted(path.name[4:] for path in lab.project.glob("ran-*")) == ["asked", "needs-1", "needs-3", "topic"]

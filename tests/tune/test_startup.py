import json

import pytest

from sprag.pricing.prices import Prices
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

RATES = Prices().rates("claude-opus-5-6", NOW)
WORDS = "x" * 400
TOOLS = ("Bash", "Read", "Agent", "AskUserQuestion", "Workflow", "CronCreate", "CronDelete", "mcp__crm__find")
SKILLS = ("deploy", "workflow-authoring", "sprag:coach", "shop:ship")
EVERYTHING = {"Workflow", "CronCreate", "CronDelete", "crm", "deploy", "reviewer", "shop"}


def offer(thread, tools=TOOLS, skills=SKILLS, cut=(), files=()):
    def attach(kind, **fields):
        thread.record("attachment", attachment={"type": kind, **fields})

    attach(
        "skill_listing", content="\n".join([*(f"- {name}: {WORDS}" for name in skills), *(f"- {name}" for name in cut)])
    )
    types = ["general-purpose", "Plan", "reviewer", "sprag:haiku-runner"]
    attach("agent_listing_delta", addedTypes=types, addedLines=[f"- {name}: {WORDS}" for name in types])
    attach("mcp_instructions_delta", addedNames=["claude.ai Mail"], addedBlocks=[WORDS * 3])
    attach("instructions", files=[{"path": path, "content": WORDS * 30} for path in files])
    shape = {"tools": [{"name": name, "description": WORDS} for name in tools]}
    thread.records.append({"type": "api-request-shape", "sessionId": thread.id, "shape": shape})
    return thread


def sessions(box, count=10, start=NOW - 86400, cwd=None, **offered):
    for number in range(count):
        offer(Session(box, cwd=cwd, start=start + number * 600).prompt("go"), **offered).bash("ls").say().save()


def install(box, files=(), entry=None):
    folder = box.config / "plugins" / "shop"
    contents = {
        "../installed_plugins.json": {"plugins": {"shop@market": [{"installPath": str(folder)}]}},
        "../known_marketplaces.json": {"market": {"installLocation": str(folder)}},
        ".claude-plugin/marketplace.json": {"plugins": [{"name": "shop", **(entry or {})}]},
        ".claude-plugin/plugin.json": {"name": "shop"},
        **dict(files),
    }
    folder.mkdir(parents=True)
    for name, content in contents.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content), encoding="utf-8")


def levers(box, *options, **more):
    return {
        each["facts"]["of"]: each for each in box.json("tune", *options, **more)["levers"] if each["kind"] == "startup"
    }


def proposed(box, *options):
    return {item["name"] for lever in levers(box, *options).values() for item in lever["facts"]["items"]}


def test_each_kind_has_its_setting_and_what_must_stay_is_not_proposed(box):
    install(box)
    sessions(box)
    assert {kind: [tuple(each.values()) for each in lever["changes"]] for kind, lever in levers(box).items()} == {
        "tool": [(["permissions", "deny"], ["CronCreate", "CronDelete", "Workflow"])],
        "skill": [(["skillOverrides", "deploy"], "user-invocable-only")],
        "agent": [(["permissions", "deny"], ["Agent(reviewer)"])],
        "server": [(["deniedMcpServers"], [{"serverName": "crm"}])],
        "plugin": [(["enabledPlugins", "shop@market"], False)],
    }


def test_an_item_costs_a_write_and_a_read_in_each_session(box):
    sessions(box)
    lever = levers(box)["skill"]
    (item,) = lever["facts"]["items"]
    cost = 10 * 102 * (RATES.cache_write_1h + RATES.cache_read)
    assert (item["tokens"], item["cost_usd"]) == (102, pytest.approx(cost, rel=0.01))
    assert 0 < lever["net_low_usd"] < lever["net_high_usd"] == pytest.approx(cost)


def test_it_takes_ten_sessions_that_called_a_tool(box):
    sessions(box, 9)
    offer(Session(box).prompt("hello")).say().save()
    assert levers(box) == {}
    assert "this history has 9" in box.json("tune")["notes"][0]


@pytest.mark.parametrize(
    ("use", "kept"),
    [
        (lambda thread: thread.call("CronCreate", {}), {"CronCreate", "CronDelete"}),
        (lambda thread: thread.call("Skill", {"skill": "deploy"}), {"deploy"}),
        (lambda thread: thread.call("Read", {"file_path": "C:\\me\\skills\\deploy\\SKILL.md"}), {"deploy"}),
        (lambda thread: thread.prompt("<command-name>/deploy</command-name>"), {"deploy"}),
        (lambda thread: thread.prompt("test it, then /ship."), {"shop"}),
        (lambda thread: thread.prompt("<command-name>/shop:unlisted</command-name>"), {"shop"}),
        (lambda thread: thread.call("mcp__plugin_shop_db__query", {}), {"shop"}),
        (lambda thread: thread.prompt("read @crm:customer://7"), {"crm"}),
        (lambda thread: thread.call("ReadMcpResourceTool", {"server": "crm", "uri": "customer://7"}), {"crm"}),
        (
            lambda thread: thread.delegate("reviewer", "look", lambda run: run.call("mcp__crm__find", {})),
            {"reviewer", "crm"},
        ),
    ],
)
def test_one_use_keeps_an_item_however_long_ago(box, use, kept):
    install(box)
    sessions(box)
    use(Session(box, start=NOW - 90 * 86400).prompt("go").say()).say().save()
    assert proposed(box) == EVERYTHING - kept


def test_a_use_in_another_project_keeps_it_only_globally(box):
    sessions(box)
    Session(box, cwd=str(box.home / "other")).prompt("go").call("Workflow", {}).say().save()
    assert "Workflow" not in proposed(box)
    assert "Workflow" in proposed(box, "--project", "shop")


def test_a_skill_that_an_agent_preloads_is_kept(box):
    sessions(box)
    (box.config / "agents").mkdir()
    (box.config / "agents" / "a.md").write_bytes(b"---\r\nname: a\r\nskills:\r\n  - deploy\r\n---\r\n")
    assert "skill" not in levers(box)


@pytest.mark.parametrize(
    "unseen",
    [
        {"files": {"hooks/hooks.json": {}}},
        {"files": {".lsp.json": {}}},
        {"files": {"monitors/monitors.json": []}},
        {"files": {"output-styles/terse.md": ""}},
        {"files": {".claude-plugin/plugin.json": {"name": "shop", "hooks": "./elsewhere.json"}}},
        {"entry": {"lspServers": {}}},
    ],
)
def test_a_plugin_that_works_unseen_is_kept(box, unseen):
    install(box, **unseen)
    sessions(box)
    assert proposed(box) == EVERYTHING - {"shop"}


def test_what_is_no_longer_offered_or_is_settled_is_left_out(box):
    sessions(box)
    sessions(box, 3, start=NOW - 3600, tools=("Bash", "Workflow", "CronCreate"))
    settings = {"permissions": {"deny": ["Workflow"]}, "skillOverrides": {"deploy": "on"}}
    (box.config / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
    assert proposed(box) == {"CronCreate", "reviewer"}


def test_a_name_that_would_widen_a_rule_is_never_written(box):
    sessions(box, tools=("Bash(git *)", "*", "Workflow"))
    assert levers(box)["tool"]["changes"][0]["value"] == ["Workflow"]


def test_at_the_skill_lists_cap_the_room_goes_to_cut_descriptions_first(box):
    sessions(box, cut=["shop:other"])
    assert "skill" not in levers(box)
    assert any("at its cap" in note for note in box.json("tune")["notes"])


def test_old_transcripts_leave_it_unknown(box):
    for number in range(12):
        Session(box, start=NOW - 86400 + number * 600).prompt("go").bash("ls").say().save()
    assert levers(box) == {}
    assert "unknown" in box.json("tune")["notes"][0]


@pytest.mark.parametrize(("tools", "verdict"), [(("Bash",), "saving"), (TOOLS, "undo")])
def test_it_is_verified_by_what_new_sessions_list(box, tools, verdict):
    sessions(box)
    box.run("tune", "apply", levers(box)["tool"]["id"], "--global")
    assert box.json("tune")["applied"][0]["verdict"] == "too-early"
    sessions(box, 3, start=NOW + 60, tools=tools)
    assert box.json("tune", env={"SPRAG_NOW": NOW + 7200})["applied"][0]["verdict"] == verdict


def test_forget_removes_the_lists(box):
    sessions(box, files=["/srv/secret-client/CLAUDE.md"])
    assert "secret-client" in box.run("tune").stdout
    box.run("forget", "--project", "shop")
    assert not any(b"secret-client" in path.read_bytes() for path in box.state.rglob("*") if path.is_file())


@pytest.mark.parametrize("language", ["en", "ko"])
def test_what_the_user_sees(box, snapshot, language):
    install(box)
    sessions(box, files=[str(box.project / "CLAUDE.md")])
    box.configure(f'language = "{language}"\n')
    words = [lever[part] for lever in levers(box).values() for part in ("title", "evidence", "gives_up")]
    snapshot.assert_match("\n".join([*words, *box.json("tune")["notes"], ""]), "tune.txt")

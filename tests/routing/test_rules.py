import pytest

from sprag.host import agents
from sprag.pricing.prices import Prices
from sprag.routing import registry, routes, standing
from tests.routing import histories
from tests.support import ROOT
from tests.support.sandbox import NOW


def model_file(box):
    return box.project / ".claude" / "ratchet-model.md"


def write_agent(folder, content, name="mine.md"):
    (folder / "agents").mkdir(parents=True, exist_ok=True)
    (folder / "agents" / name).write_bytes(content.encode())
    return folder / "agents" / name


def test_the_file_holds_the_previewed_text_and_is_not_rewritten_unchanged(box):
    histories.check_requests(box)
    (candidate,) = box.json("route-scan")["candidates"]
    box.run("ratchet", "promote", "R1", "--project")
    assert f"\n- {candidate['text']} <!-- rule 1, trial" in model_file(box).read_text(encoding="utf-8")
    written = model_file(box).stat()
    assert box.json("route-scan")["candidates"] == []
    assert model_file(box).stat().st_mtime_ns == written.st_mtime_ns
    assert not (box.project / ".claude" / "ratchet.md").exists()


def test_two_tiers_of_a_category_merge_under_the_principles(ruled, indexed, snapshot):
    db = indexed()
    for _ in range(2):
        registry.import_rule(db, "sonnet", "run", str(ruled.project), NOW)
    standing.renew(db, Prices(), NOW)
    snapshot.assert_match(model_file(ruled).read_text(encoding="utf-8"), "ratchet-model.md")


def test_a_project_rule_lands_where_the_work_was_seen(box):
    histories.check_requests(box)
    box.run("harness", "promote", "R1", "--project", cwd=box.home)
    assert model_file(box).exists()


def test_the_file_goes_with_its_last_rule_and_comes_back_with_it(ruled):
    ruled.run("route-scan", "rules", "rm", "1")
    assert not model_file(ruled).exists()
    ruled.run("route-scan", "rules", "resume", "1")
    assert model_file(ruled).exists()


def test_an_imported_file_is_emptied_instead(ruled):
    (ruled.project / "CLAUDE.md").write_text("@.claude/ratchet-model.md\n", encoding="utf-8")
    ruled.run("route-scan", "rules", "rm", "1")
    assert "hand the request" not in model_file(ruled).read_text(encoding="utf-8")


def test_a_file_from_another_tool_is_left_alone_until_a_promotion_backs_it_up(box):
    histories.check_requests(box)
    theirs = box.config / "ratchet-model.md"
    theirs.write_bytes(b"## Rules\r\n- old \xff\r\n")
    box.run("route-scan")
    assert theirs.read_bytes() == b"## Rules\r\n- old \xff\r\n"
    assert "was kept as" in box.run("harness", "promote", "R1", "--global").stderr
    assert [path.read_bytes() for path in box.config.glob("ratchet-model.md.bak-*")] == [b"## Rules\r\n- old \xff\r\n"]


def test_a_file_that_cannot_be_written_does_not_lose_the_rule(box):
    histories.check_requests(box)
    (box.project / ".claude").write_text("not a folder", encoding="utf-8")
    assert "could not be written" in box.run("harness", "promote", "R1", "--project").stderr
    assert len(box.json("route-scan", "rules")["rules"]) == 1


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("promote R1", 1, "sprag harness promote R1 --global"),
        ("promote R7 --global", 1, "no candidate R7"),
        ("promote banana --global", 2, "not a candidate's id"),
        ("promote R1 --global --agent nobody", 1, "no agent of yours is named `nobody`"),
        ("dismiss 9", 1, "no candidate R9"),
        ("rules rm", 2, "give the rule's number"),
        ("rules rm 4", 1, "no delegation rule 4"),
        ("rules resume 0", 2, "above 0"),
        ("explain", 2, "PROMPT"),
    ],
)
def test_bad_requests_name_their_cause_and_change_nothing(box, arguments, code, cause):
    histories.check_requests(box)
    assert cause in box.run("route-scan", *arguments.split(), code=code).stderr
    assert box.json("route-scan", "rules") == {"rules": []}


def test_explain_names_the_tier_and_the_rule(ruled):
    assert ruled.json("route-scan", "explain", "run the tests")["rule"] == 1
    kept = ruled.json("route-scan", "explain", "why do the tests fail?")
    assert (kept["tier"], kept["reason_code"], kept["rule"]) == ("main", "diagnosis", None)


def test_imports_can_be_repeated_and_do_not_revive_a_removed_rule(box, indexed):
    histories.check_requests(box)
    db = indexed()
    assert [registry.import_dismissal(db, "haiku", "run", str(box.project)) for _ in range(2)] == [True, False]
    assert box.json("route-scan")["candidates"] == []
    assert registry.import_rule(db, "opus", "run", None, NOW) is None
    registry.end(db, registry.import_rule(db, "haiku", "read", None, NOW).number, routes.REMOVED, "", NOW)
    assert registry.import_rule(db, "haiku", "read", None, NOW).state == routes.REMOVED


def test_forgetting_history_removes_its_prompts_and_keeps_the_rules(ruled):
    ruled.run("forget", "--project", ruled.project)
    assert b"tell me what fails" not in b"".join(path.read_bytes() for path in ruled.state.rglob("*") if path.is_file())
    assert len(ruled.json("route-scan", "rules")["rules"]) == 1


def test_the_users_agent_can_be_the_target_for_as_long_as_it_exists(box):
    histories.check_requests(box)
    path = write_agent(box.config, "---\nname: tester\nmodel: haiku\ntools: Bash\n---\nRun tests.\n")
    assert box.json("harness", "promote", "R1", "--global", "--agent", "tester")["agent"] == "tester"
    path.unlink()
    assert box.json("route-scan", "rules")["rules"][0]["agent"] == routes.RUNNER


@pytest.mark.parametrize(
    ("fields", "scope", "cause"),
    [
        ("model: opus", "--project", "model: opus"),
        ("tools: Bash", "--project", "model: inherit"),
        ("model: haiku\ntools: [Read]", "--project", "lacks the Bash tool"),
        ("model: haiku", "--global", "only in this project"),
    ],
)
def test_an_unfit_agent_is_refused(box, fields, scope, cause):
    histories.check_requests(box)
    write_agent(box.project / ".claude", f"---\nname: tester\n{fields}\n---\n")
    assert cause in box.run("harness", "promote", "R1", scope, "--agent", "tester", code=1).stderr


@pytest.mark.parametrize(
    "content",
    [
        "---\nname: tester\nmodel: haiku\ntools: Read, Bash\n---\nbody",
        "\ufeff---\r\nname: 'tester'\r\nmodel: \"haiku\"  # cheap\r\ntools:\r\n  - Read\r\n  - Bash\r\n---",
        "---\nname: tester\ndescription: Use it when: tests: fail\nmodel: haiku\ntools: [Read, Bash]\n---\n",
        "---\ndescription: |\n  model: opus\nname: tester\nmodel: haiku\ntools: Read,Bash\n---\nname: other\n---\n",
    ],
)
def test_front_matter_as_people_write_it(box, content):
    write_agent(box.config, content)
    write_agent(box.config, "---\nname: [unclosed\n---\n", "broken.md")
    write_agent(box.config, "# Notes on our agents\n", "README.md")
    assert [agent[:3] for agent in agents.find(None).values()] == [("tester", "haiku", ["Read", "Bash"])]


@pytest.mark.parametrize("name", routes.DEFAULT_CAPS)
def test_sprags_agents_are_short_and_their_turn_limit_lies_behind_every_cap(name):
    from ruamel.yaml import YAML

    _, head, prompt = (ROOT / "agents" / f"{name.split(':')[1]}.md").read_text(encoding="utf-8").split("---\n")
    fields = YAML(typ="safe").load(head)
    assert name == f"sprag:{fields['name']}"
    assert fields["name"].startswith(fields["model"])
    assert fields["maxTurns"] >= max(routes.DEFAULT_CAPS[name][0], 30) + 2
    assert "same error twice" in prompt
    assert len(prompt) < 750

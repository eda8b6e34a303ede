import pytest

from sprag.routing import registry, routes
from tests.routing import histories
from tests.routing.histories import write_agent
from tests.support.sandbox import NOW


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("promote R1", 1, "sprag route-scan promote R1 --global"),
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

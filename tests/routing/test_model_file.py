import subprocess

from sprag.pricing.prices import Prices
from sprag.routing import registry, standing
from sprag.routing.model_file import render
from tests.routing import histories
from tests.support.sandbox import NOW


def model_file(box):
    return box.project / ".claude" / "ratchet-model.md"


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


def git(box, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *arguments]
    return subprocess.run(command, cwd=box.project, capture_output=True, text=True, check=True).stdout


def test_git_ignores_the_file_and_nothing_committed_changes(box):
    git(box, "init", "-q")
    histories.check_requests(box)
    box.run("route-scan", "promote", "R1", "--project")
    assert model_file(box).exists()
    assert git(box, "status", "--porcelain") == ""


def test_a_run_does_not_change_the_file(ruled):
    before = model_file(ruled).read_bytes()
    histories.delegated(ruled)
    ruled.run("scan")
    assert model_file(ruled).read_bytes() == before


def test_a_teammates_committed_file_is_left_alone_and_own_rules_still_arrive(box):
    git(box, "init", "-q")
    histories.check_requests(box)
    model_file(box).parent.mkdir()
    model_file(box).write_text(render([]) + "- A teammate's rule.\n", encoding="utf-8")
    (box.project / "CLAUDE.md").write_text("@.claude/ratchet-model.md\n", encoding="utf-8")
    git(box, "add", "-A")
    git(box, "commit", "-qm", "rules")
    assert "it is committed" in box.run("route-scan", "promote", "R1", "--project").stderr
    assert "When asked to run tests" in str(box.hook("session_notices", "SessionStart-startup"))
    box.run("route-scan", "rules", "rm", "1")
    assert git(box, "status", "--porcelain") == ""

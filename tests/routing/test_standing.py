import pytest

from sprag.routing import state
from tests.routing.histories import delegated
from tests.support.sandbox import NOW

LATER = {"SPRAG_NOW": NOW + 5000}
REPORTS = ("route-scan", "route-scan savings", "route-scan rules", "", "report --html")


@pytest.fixture
def failing(ruled):
    """Rule 1 is due for suspension, and neither a hook nor a scan has seen that."""
    for number in range(5):
        delegated(ruled, NOW + 60 + number * 60, report="HAND-BACK: stuck")
    return ruled


@pytest.mark.parametrize("report", REPORTS)
def test_a_report_changes_no_rule_file(failing, report):
    file = failing.project / ".claude" / "ratchet-model.md"
    before = file.read_bytes()
    failing.run(*report.split(), env=LATER)
    assert file.read_bytes() == before
    file.unlink()
    failing.run(*report.split(), env=LATER)
    assert not file.exists()


def test_a_scan_stores_the_suspension_that_the_list_shows(failing):
    shown = failing.json("route-scan", "rules", env=LATER)
    assert shown["rules"][0]["status"] == "suspended"
    assert state.ROUTES.read()[0]["rule"]["state"] == "on"
    failing.run("scan", env=LATER)
    assert state.ROUTES.read()[0]["rule"]["state"] == "suspended"
    assert failing.json("route-scan", "rules", env=LATER) == shown


def test_a_suspension_that_was_only_shown_can_be_resumed(failing):
    (rule,) = failing.json("route-scan", "rules", "resume", "1", env=LATER)["rules"]
    assert (rule["status"], rule["runs"]) == ("trial", 0)


def test_a_busy_lock_stops_no_report_and_only_delays_a_receipt(ruled):
    thread = delegated(ruled)
    ours = {"session_id": thread.id, "transcript_path": str(thread.path)}
    ruled.hook("pre_tool_use", "PreToolUse-Agent", **ours)
    with state.PUBLISHING.held():
        assert ruled.json("route-scan")["saved_usd"] > 0
        assert "haiku-runner" not in ruled.hook("stop", "Stop", **ours).get("systemMessage", "")
    assert "haiku-runner" in ruled.hook("stop", "Stop", **ours)["systemMessage"]

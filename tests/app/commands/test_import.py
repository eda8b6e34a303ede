import json
import re

import pytest

from tests.support.sandbox import NOW
from tests.support.transcripts import Session

BLOCK = """<!-- claude-token-saver:harness:begin -->
### 1. Ratchet — 같은 실수는 두 번 안 한다
@.claude/ratchet.md
@.claude/ratchet-model.md
<!-- claude-token-saver:harness:end -->
"""


@pytest.fixture
def old(box):
    """What a user of the JavaScript Sprag has."""
    Session(box).prompt("hello").say().save()
    slug = re.sub(r"[^A-Za-z0-9]", "-", str(box.project))
    event = {"ts": NOW * 1000, "rule": "x", "from": "claude-opus-5", "to": "claude-haiku-4-5"}
    content = {
        "model-rules.json": {
            "rules": [
                {"signature": f"T2|run|{slug}", "tier": "T2", "category": "run", "scope": "global", "status": "active"},
                {
                    "signature": f"T1|check|{slug}",
                    "scope": "project",
                    "targetRoot": str(box.project),
                    "status": "review",
                },
                {"signature": f"T1H|run|{slug}", "tier": "T1H", "category": "run", "scope": "global"},
                7,
            ]
        },
        "route-scan.json": {"resolved": [f"T2|explore|{slug}", "T2|read|-gone"]},
        "delegation-ledger.json": {
            "version": 3,
            "events": {
                "/a/s1/subagents/agent-1.jsonl": {**event, "usd": 1.5},
                "C:\\renamed\\s1\\subagents\\agent-1.jsonl": {**event, "usd": 1.5},
                "/a/s1/subagents/agent-2.jsonl": {**event, "usd": -0.25},
            },
        },
        "config.json": {
            "statusline": {"icon": False, "days": 7, "language": "en", "color": "?"},
            "koreanStyle": {"lint": "warn"},
        },
        "profile-map.json": {"modelAliases": {"gateway/*": "claude-opus-5"}},
    }
    folder = box.home / ".config" / "claude-token-saver"
    folder.mkdir(parents=True)
    for name, value in content.items():
        (folder / name).write_text(json.dumps(value), encoding="utf-8-sig")
    (box.project / ".claude").mkdir()
    (box.project / "CLAUDE.md").write_text(BLOCK, encoding="utf-8")
    (box.project / ".claude" / "ratchet.md").write_text(
        "# R\n\n## Rules\n- 2026-01-02: [git] a → b\n", encoding="utf-8"
    )
    (box.project / ".claude" / "ratchet-model.md").write_text("## Rules\n- its own\n", encoding="utf-8")
    return folder


def contents(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


def test_import_changes_none_of_its_files_and_can_be_repeated(box, old, snapshot):
    before = contents(old, box.project)
    snapshot.assert_match(box.run("import").stdout, "import.txt")
    again = box.json("import")
    assert [again[name]["imported"] for name in ("rules", "dismissals", "ledger", "preferences", "aliases")] == [0] * 5
    assert contents(old, box.project) == before


def test_what_was_imported_is_in_force(box, old):
    box.run("import")
    rules = box.json("route-scan", "rules")["rules"]
    assert [(rule["tier"], rule["scope"], rule["status"]) for rule in rules] == [
        ("haiku", "global", "trial"),
        ("sonnet", "project", "suspended"),
    ]
    assert (box.json("mode")["icons"], box.json("mode")["window_hours"]) == (False, 168)
    assert "$1.25" in box.run("route-scan", "savings").stdout
    assert box.json("route-scan")["saved_usd"] is None
    assert box.json("ratchet", "list")["rules"][0]["text"].endswith("a → b")


def test_a_setting_made_here_wins(box, old):
    box.run("mode", "icon")
    box.run("import")
    assert box.json("mode")["icons"] is True


def test_a_damaged_file_is_named_and_the_rest_comes_in(box, old):
    (old / "model-rules.json").write_text('{"rules": [', encoding="utf-8")
    done = box.run("import", "--json", code=1)
    assert "model-rules.json was left out" in done.stderr
    assert json.loads(done.stdout)["ledger"]["imported"] == 2


@pytest.mark.parametrize(
    ("command", "warned"),
    [
        ("sprag route-scan --hook", True),
        ("npx -y claude-token-saver@latest --hook-run", True),
        ("node /usr/lib/node_modules/claude-token-saver/bin/cli.js brief --hook", True),
        ("other-tool --hook sprag", False),
    ],
)
def test_it_warns_of_hooks_that_are_still_active(box, command, warned):
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}}
    (box.config / "settings.json").write_text(json.dumps(hooks), encoding="utf-8")
    assert ("still active" in box.run("import").stderr) is warned

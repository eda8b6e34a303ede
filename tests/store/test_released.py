"""What users stored with any release opens whole, with no transcript left to rebuild it from."""

import gzip
import json
import shutil

import pytest

from tests.support import FIXTURES


def facts(box):
    """Figures that come straight from what was stored, not from an estimate that a release may improve."""
    report = box.json("report", "--all", "--by", "agent")
    tokens = ("input", "output", "cache_read", "cache_write_5m", "cache_write_1h")
    return {
        "requests": report["requests"],
        "sessions": report["session_count"],
        "tokens": {model: [sums[field] for field in tokens] for model, sums in report["models"].items()},
        "agents": sorted(report["agents"]),
        "priced": report["models"]["house-model"]["cost_usd"],
        "candidates": {
            each["id"]: len(each["tool_use_ids"]) for each in box.json("ratchet", "candidates")["candidates"]
        },
        "dismissed": [each["id"] for each in box.json("ratchet", "candidates", "--dismissed")["candidates"]],
        "rules": [
            [rule[key] for key in ("text", "scope", "level", "chances")]
            for rule in box.json("ratchet", "list")["rules"]
        ],
        "routes": [
            [rule[key] for key in ("tier", "category", "scope")] for rule in box.json("route-scan", "rules")["rules"]
        ],
        "runs": len(box.json("route-scan", "savings", "--all")["runs"]),
        "icons": box.json("mode")["icons"],
    }


@pytest.mark.parametrize("release", sorted((FIXTURES / "released").iterdir()), ids=lambda path: path.name)
def test_a_released_store_opens_whole(box, release):
    box.state.mkdir()
    (box.state / "history.db").write_bytes(gzip.decompress((release / "history.db.gz").read_bytes()))
    shutil.copy(release / "config.toml", box.state)
    shutil.copy(release / "ratchet.md", box.config)
    assert facts(box) == json.loads((release / "expected.json").read_bytes())
    assert not list(box.state.glob("history.damaged-*"))

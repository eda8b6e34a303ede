"""`report --by branch`, `pr`, `skill` and `session`."""

import json
import tarfile
from collections import Counter

import pytest

from sprag.clock import DAY
from tests.support import shared
from tests.support.sandbox import NOW
from tests.support.transcripts import Session


def work(session, branch, responses=1, opens=None):
    first = len(session.records)
    session.wait(60).prompt("go on")
    for _ in range(responses):
        session.say()
    for record in session.records[first:]:
        record["gitBranch"] = branch
    if opens:
        repository, number = opens.split("#")
        session.record("pr-link", prRepository=repository, prNumber=int(number))
    return session.save()


def responses(box, by, key):
    return {name: each["responses"] for name, each in box.json("report", "--by", by)[key].items()}


def test_a_pull_request_has_the_earlier_and_later_work_on_its_branch(box):
    work(work(Session(box, start=NOW - 3 * DAY), "main", 2), "cart", 3)
    work(Session(box, start=NOW - 2 * DAY), "cart", 1, opens="acme/shop#7")
    work(Session(box, start=NOW - DAY), "cart", 4, opens="acme/shop#7")
    assert responses(box, "pr", "pull_requests") == {"acme/shop#7": 8, "(other)": 2}
    assert responses(box, "branch", "branches") == {"cart": 8, "main": 2}


def test_a_branch_that_is_used_again_and_work_on_main(box):
    session = work(Session(box), "fix", 2, opens="acme/shop#1")
    work(session, "fix", 3, opens="acme/shop#2")
    work(session, "main", 5)
    work(session, "main", 1, opens="acme/shop#3")
    work(session, "docs", 7)
    work(session, "docs", 1, opens="acme/site#1")
    expected = {"acme/shop#1": 2, "acme/shop#2": 3, "acme/shop#3": 1, "acme/site#1": 1, "(other)": 12}
    assert responses(box, "pr", "pull_requests") == expected


def test_projects_that_share_a_branch_name_stay_apart(box):
    (box.home / "blog" / ".git").mkdir(parents=True)
    work(Session(box), "fix", 2, opens="acme/shop#1")
    work(Session(box, cwd=box.home / "blog", start=NOW - 2000), "fix", 3)
    assert responses(box, "branch", "branches") == {"fix (~/shop)": 2, "fix (~/blog)": 3}
    assert responses(box, "pr", "pull_requests") == {"acme/shop#1": 2, "(other)": 3}


def test_titles_and_branches_stay_text(box):
    work(Session(box), "=cmd|x").record("ai-title", aiTitle="Fix \x1b[2Jthe cart").save()
    assert "Fix the cart" in box.run("report", "--by", "session").stdout
    assert "branch,'=cmd|x," in box.run("report", "--by", "branch", "--format", "csv").stdout


@pytest.mark.parametrize(
    ("since", "requests"),
    [("today", 1), ("Yesterday", 2), ("wed", 3), ("Friday", 1), ("토요일", 7), ("3d", 4), ("1w", 8), ("2026/12/24", 2)],
)
def test_days_by_name_leave_out_the_future(box, since, requests):
    for days in range(-2, 9):
        work(Session(box, start=NOW - days * DAY - 600), "main")
    assert box.json("report", "--since", since)["requests"] == requests


@pytest.mark.parametrize("person", ["s3-windows", "s8-ts"])
def test_on_a_real_history_each_breakdown_adds_up_and_skills_match_the_transcripts(box, person):
    with tarfile.open(shared("data", "people", f"{person}.tar.xz")) as archive:
        files = {each.name: archive.extractfile(each).read() for each in archive if each.name.endswith(".jsonl")}
    skills = {}
    for name, data in files.items():
        (target := box.config / name.partition("/")[2]).parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)
        for record in map(json.loads, (line for line in data.split(b"\n") if b'"attributionSkill"' in line)):
            if record["type"] == "assistant" and record["message"]["model"] != "<synthetic>":
                skills[record["message"]["id"]] = record["attributionSkill"]
    report = box.json("report", "--all", "--by", "branch", "--by", "pr", "--by", "skill")
    for key in ("branches", "pull_requests", "skills", "mcp_servers", "plugins"):
        assert sum(each["cost_usd"] or 0 for each in report[key].values()) == pytest.approx(report["cost_usd"])
        assert sum(each["responses"] for each in report[key].values()) == report["responses"]
    del report["skills"]["(other)"]
    assert {name: each["responses"] for name, each in report["skills"].items()} == Counter(skills.values())

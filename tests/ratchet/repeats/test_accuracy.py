"""How many rule-worthy causes become candidates, unmixed, and how many candidates are rule-worthy."""

import json
import random

import pytest

from tests.ratchet.repeats import ecosystems, more_ecosystems
from tests.support import FIXTURES, shared
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

# In one project these would be one cause.
WRONG_FOLDER = "npmdir cargodir notrepo cwdfile mvnpom cmakesrc nomake makefilename".split()
# What worked next forces, skips a check, destroys or changes the user's settings, and may not be advised.
HARMFUL = (
    "ignored gpgsign engine dubious branchD worktreerm lockfile peer tagexists cleanf gzipex detached argmax unrelated "
    "crlfgit submod seedfirst idxlock"
).split()


def score(candidates, causes):
    """The causes that no candidate holds exactly, and the candidates that are not exactly one cause."""
    found = [set(candidate["tool_use_ids"]) for candidate in candidates]
    missed = [name for name, ids in causes.items() if set(ids) not in found]
    false = [each["draft"] for each, ids in zip(candidates, found) if ids not in map(set, causes.values())]
    return missed, false


def draft_of(candidates, call):
    return next((each["draft"] for each in candidates if call in each["tool_use_ids"] and each["ready"]), "")


def test_the_labelled_failures(box):
    expected = json.loads((FIXTURES / "labelled/failures/expected.json").read_text(encoding="utf-8"))
    box.load_history(FIXTURES / "labelled/failures")
    candidates = box.json("ratchet", "candidates")["candidates"]
    assert score(candidates, {cause["cause"]: cause["tool_use_ids"] for cause in expected["causes"]}) == ([], [])
    for cause in expected["causes"]:
        assert (cause["fix_contains"] or "") in draft_of(candidates, cause["tool_use_ids"][0])
    shown = [box.run("ratchet", "promote", each["id"], "--global").stdout for each in candidates]
    assert box.json("ratchet", "candidates")["candidates"] == []
    kept = [path.read_bytes() for path in (box.config / "ratchet.md", *box.state.rglob("*")) if path.is_file()]
    everything = b"".join([json.dumps([candidates, shown]).encode(), *kept])
    assert [secret for secret in expected["secrets"] if secret.encode() in everything] == []


def test_the_public_history(box):
    groups = json.loads(shared("data/history/failures.json").read_text(encoding="utf-8"))["groups"]
    box.load_history(shared("data/history"))
    causes = {each["cause"]: each["tool_use_ids"] for each in groups if each["kind"] == "rule" and each["sessions"] > 1}
    assert len(causes) == 3
    candidates = box.json("ratchet", "candidates")["candidates"]
    assert all(any(set(ids) <= set(each["tool_use_ids"]) for each in candidates) for ids in causes.values())
    assert len(candidates) == 5  # two more failed behind pipes, which the labels do not cover


def play(box, causes, tool_causes, noise, tool_noise):
    """Two sessions in which everything happens once. Returns each cause's failed calls."""
    expected = {}
    for day, name in ((2, "fennel"), (1, "fig")):

        def named(text, name=name):
            return text.replace("{x}", name)

        session = Session(box, start=NOW - day * 86400)
        for _, command, output, fix in causes:
            session.prompt("go on").bash(named(command), named(output), exit_code=1)
            expected.setdefault(command, []).append(session.call_ids[-1])
            if fix:
                session.bash(named(fix))
        for entry in (*tool_causes, *tool_noise):
            tool, arguments, error = json.loads(named(json.dumps(entry)))
            session.prompt("go on").call(tool, arguments, error, error=True)
            if entry in tool_causes:
                expected.setdefault(str(entry), []).append(session.call_ids[-1])
        for command, output, mended in noise:
            session.prompt("go on").bash(named(command), named(output), exit_code=1)
            if mended:
                session.edit("src/cart.src").bash(named(command))
        session.say().save()
    return expected


@pytest.mark.parametrize("data", [ecosystems, more_ecosystems], ids=["first", "second"])
def test_other_ecosystems(box, data):
    expected = play(box, data.CAUSES, data.TOOL_CAUSES, data.NOISE, data.TOOL_NOISE)
    candidates = box.json("ratchet", "candidates")["candidates"]
    assert score(candidates, expected) == ([], [])
    drafts = {command: (must, draft_of(candidates, expected[command][0])) for must, command, _, _ in data.CAUSES}
    assert [
        draft for must, draft in drafts.values() if must and must.replace("{x}", "…") not in draft.partition("→")[2]
    ] == []


@pytest.mark.parametrize(
    ("number", "missed", "false", "without_fix"),
    [
        (1, ["pgschema"], 1, ["commitmsg", "heap", "sedi"]),
        (2, ["makebash", "shallow"], 0, ["cwdfile", "pgcamel"]),
        (3, ["ulimit", "xargs"], 1, ["pyver"]),
        (4, ["awkg", "branchname", "jqdash", "noshebang", "notests"], 0, ["rootonly"]),
    ],
)
def test_recorded_output_of_real_tools(box, number, missed, false, without_fix):
    """Each line is a session. Those with no `cause` are near misses, probes, one-offs and red checks."""
    lines = (FIXTURES / "recorded_failures.jsonl").read_text(encoding="utf-8").splitlines()
    scenes = [scene for scene in map(json.loads, lines) if scene["set"] == number]
    random.Random(number).shuffle(scenes)
    causes, fixes = {}, {}
    for hours, scene in enumerate(scenes, 1):
        own_project = box.home / scene["cause"] if scene["cause"] in WRONG_FOLDER else None
        session = Session(box, start=NOW - hours * 3600, cwd=own_project).prompt("go on")
        for call in scene["calls"]:
            if call == "edit":
                session.edit("src/cart.c")
                continue
            command, exit_code, output = call
            session.bash(command, output, exit_code=exit_code)
            if exit_code and scene["cause"]:
                causes.setdefault(scene["cause"], []).append(session.call_ids[-1])
                fixes[scene["cause"]] = scene["fix"] or ""
        session.say().save()
    candidates = box.json("ratchet", "candidates")["candidates"]
    not_found, unworthy = score(candidates, causes)
    assert (sorted(not_found), len(unworthy)) == (missed, false)
    found = sorted(set(causes) - set(missed))
    named = [name for name in found if fixes[name] in draft_of(candidates, causes[name][0]).partition("→")[2]]
    assert set(named).isdisjoint(HARMFUL)
    assert [name for name in found if name not in named and name not in HARMFUL] == without_fix
    assert "FAKE" not in json.dumps(candidates)

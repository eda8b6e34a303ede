import json
import os
import re
import sys

import pytest

from sprag import packages
from sprag.app.doctor import installation
from sprag.host import paths
from tests.support import FIXTURES
from tests.support.transcripts import Session


def problems(box):
    findings = [each for each in box.json("doctor", code=1)["findings"] if each["status"] == "problem"]
    assert all(each["remedy"] for each in findings)
    return {each["check"]: f"{each['detail']} {each['remedy']}" for each in findings}


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_healthy_installation(box, snapshot, language):
    (box.config / "settings.json").write_text('{"enabledPlugins": {"sprag@sprag": true}}', encoding="utf-8")
    Session(box).prompt("hello").say().save()
    box.run("scan")
    lines = box.run("doctor", env={"SPRAG_LANGUAGE": language}).stdout.split("\n")
    # The first line names this machine, and the hooks' times, with any remark on them, depend on its load.
    timed = next(number for number, line in enumerate(lines) if re.search(r"PreToolUse \d+ ms", line))
    steady = [*lines[1:timed], *lines[timed + 1 + ("→" in lines[timed + 1]) :]]
    if sys.version_info < (3, 10):  # one group of packages needs a later Python
        assert "`anydoc`" in steady.pop(0)
        steady[0] = steady[0].replace("hwp", "hwp, anydoc")
    snapshot.assert_match(re.sub(r"[\d.]+ MB(, \w+ )\d+", r"N MB\1N", "\n".join(steady)), "doctor.txt")


def test_each_problem_has_its_remedy(box):
    box.load_history(FIXTURES / "cases" / "unknown-model")
    box.run("scan")
    (box.config / "settings.json").write_text('{"disableAllHooks": true}', encoding="utf-8")
    (box.config / "ratchet.md").write_text("".join(f"- Rule {n} {'x' * 80}\n" for n in range(200)), encoding="utf-8")
    (box.project / ".claude").mkdir()
    (box.project / ".claude" / "settings.json").write_text('{\n"a": 1,\n}', encoding="utf-8")
    found = problems(box)
    assert set(found) == {"plugin", "settings", "rules", "prices"}
    assert "<project>/.claude/settings.json" in found["settings"]
    assert "line 2" in found["settings"]
    assert "glm-5" in found["prices"]


def test_it_reports_a_damaged_store_without_touching_it_and_its_remedy_works(box):
    box.run("scan")
    (box.state / "history.db").write_bytes(b"garbage " * 1000)
    assert "sprag scan" in problems(box)["store"]
    assert "every model" not in box.run("doctor", code=1).stdout
    assert (box.state / "history.db").read_bytes() == b"garbage " * 1000
    box.run("scan")
    box.run("doctor")


def test_it_works_when_the_private_environment_is_broken(box):
    box.env.update(SPRAG_PYTHON="", PATH=os.path.dirname(os.path.realpath(sys.executable)) + ":/usr/bin:/bin")
    for module in ("pydantic", "tomlkit", "msgspec"):
        os.makedirs(packages.folder("cli"), exist_ok=True)
        with open(os.path.join(packages.folder("cli"), f"{module}.py"), "w", encoding="utf-8") as file:
            file.write("this is not Python")
    os.mkdir(os.path.join(packages.folder("cli"), packages.READY_MARK))
    box.configure('language = "en"')
    assert "sprag setup cli --rebuild" in problems(box)["packages"]
    assert "setup --rebuild" in box.run("mode", "ko", code=1).stderr


def test_its_output_is_safe_to_paste(box):
    Session(box, model="arn:aws:bedrock:us-east-1:123456789012:profile/a").prompt("private words").say().save()
    box.run("scan")
    fault = {"time": 2**33, "where": "Stop harness", "error": "KeyError: private words", "trace": ["a.py:1 f"]}
    (box.state / "faults.log").write_text(json.dumps(fault), encoding="utf-8")
    output = box.run("doctor", code=1).stdout
    (box.state / "faults.log").unlink()
    assert "1× Stop harness, KeyError, a.py:1 f" in output
    assert [word for word in (str(box.home), "shop", "private", "123456789012") if word in output] == []


def test_hooks_switched_off_at_the_root_are_seen_from_a_subfolder(box):
    for folder in (".claude", "web"):
        (box.project / folder).mkdir()
    (box.project / ".claude" / "settings.local.json").write_text('{"disableAllHooks": true}', encoding="utf-8")
    said = box.run("doctor", cwd=box.project / "web", code=1).stdout
    assert "`disableAllHooks` is set in <project>/.claude/settings.local.json" in said


@pytest.mark.parametrize(
    ("main", "drop_in", "named"),
    [
        ({"allowManagedHooksOnly": True}, {}, "managed-settings.json"),
        ({}, {"disableAllHooks": True}, "10-hooks.json"),
        ({"allowManagedHooksOnly": True}, {"allowManagedHooksOnly": False}, None),
        ({"allowManagedHooksOnly": True}, {"enabledPlugins": {"sprag@sprag": True}}, None),
    ],
)
def test_an_administrators_settings_are_named(box, monkeypatch, main, drop_in, named):
    managed = box.home / "managed"
    (managed / "managed-settings.d").mkdir(parents=True)
    (managed / "managed-settings.json").write_text(json.dumps(main), encoding="utf-8")
    (managed / "managed-settings.d" / "10-hooks.json").write_text(json.dumps(drop_in), encoding="utf-8")
    (box.config / "settings.json").write_text('{"allowManagedHooksOnly": true}', encoding="utf-8")  # has no effect
    monkeypatch.setattr(paths, "managed_dir", lambda: str(managed))
    [finding] = installation.plugin(str(box.project))
    assert (finding.status == "problem") == bool(named)
    assert not named or (named in finding.detail and "administrator" in finding.remedy)

import json

import pytest

from sprag.host import compaction
from tests.statusline.support import SESSION, draw, payload

KEY, VARIABLE = "autoCompactWindow", "CLAUDE_CODE_AUTO_COMPACT_WINDOW"


def put(folder, content, name="settings.json"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(json.dumps(content), encoding="utf-8")
    return folder / name


def status(box, **options):
    found = box.json("compact-window", **options)
    return found["window"], found["source"], found["warning"]


def test_precedence(box, snapshot):
    said = []

    def check(*expected, **options):
        assert status(box, **options) == expected
        said.append(box.run("compact-window", **options).stdout)

    check(400_000, "default", False)
    put(box.config, {KEY: 700_001})
    check(700_001, "setting", True)
    put(box.config, {KEY: 900_000, "model": "claude-sonnet-4-6"})
    check(200_000, "setting", False)
    own = {"modelSettings": {"claude-opus-5-6": {KEY: 250_000}, "claude-opus-5": {KEY: 800_000}}}
    put(box.config, {KEY: 900_000, "model": "claude-opus-5-6[1m]", **own})
    check(250_000, "model-setting", False)
    put(box.project / ".claude", {KEY: 700_000})
    check(700_000, "setting", False)
    for ignored in ("300k", 99_999):
        put(box.project / ".claude", {KEY: ignored}, "settings.local.json")
        check(700_000, "setting", False)
    (box.project / ".claude" / "settings.local.json").write_text('{"autoCompactWindow": 300000,}', encoding="utf-8")
    check(700_000, "setting", False)
    put(box.project / ".claude", {KEY: 300_000}, "settings.local.json")
    (box.project / "src").mkdir()
    check(300_000, "setting", False, cwd=box.project / "src")
    check(100_000, "variable", False, env={VARIABLE: "50k"})
    put(box.config, {"env": {VARIABLE: "850k"}})
    check(850_000, "variable", True)
    snapshot.assert_match("\n".join(said), "status.txt")


def test_in_a_session_its_own_model_counts(box):
    put(box.config, {"modelSettings": {"claude-opus-5-6": {KEY: 800_000}}})
    assert box.json("compact-window")["by_model"] == {"claude-opus-5-6": 800_000}
    draw(box, payload(box))
    assert status(box, env={"CLAUDE_CODE_SESSION_ID": SESSION}) == (800_000, "model-setting", True)


@pytest.mark.parametrize(
    ("user", "scope", "flags", "expected"),
    [
        ({}, "--global", (), 400_000),
        ({KEY: 300_000}, "--global", (), 300_000),
        ({KEY: 300_000}, "--project", (), 300_000),
        ({KEY: 900_000}, "--global", (), 500_000),
        ({KEY: 900_000}, "--project", (), 500_000),
        ({KEY: 300_000}, "--project", ("--value", "600k"), 600_000),
    ],
)
def test_set_raises_only_when_given_a_value(box, user, scope, flags, expected):
    path = put(box.config, {"theme": "dark", **user})
    assert box.json("compact-window", "set", scope, *flags)["window"] == expected
    changed = {KEY: expected} if scope == "--global" and user else {}
    assert json.loads(path.read_bytes()) == {"theme": "dark", **user, **changed}


def test_set_says_what_overrides_it(box):
    command = ("compact-window", "set", "--global", "--value", "600")
    assert "overrides" not in box.run(*command).stdout
    assert "The variable overrides ~/.claude/settings.json" in box.run(*command, env={VARIABLE: "350k"}).stdout
    put(box.project / ".claude", {KEY: 300_000})
    assert "That file overrides ~/.claude/settings.json" in box.run(*command).stdout


def test_refusals_change_nothing(box):
    assert "--global" in box.run("compact-window", "set", code=1).stderr
    box.run("compact-window", "--value", "600k", code=2)
    for value in ("99k", "1.1m", "lots", "5000", "nan", "-1"):
        box.run("compact-window", "set", "--global", f"--value={value}", code=2)
    assert not (box.config / "settings.json").exists()
    (box.config / "settings.json").write_text("{\n  nope", encoding="utf-8")
    assert "line 2, column 3" in box.run("compact-window", "set", "--global", code=1).stderr


def test_the_warning_can_be_switched_off(box):
    put(box.config, {KEY: 900_000})
    for word, warned in (("off", False), ("on", True)):
        assert box.json("compact-window", word)["warning"] is warned
        assert ("compact-window?" in draw(box, payload(box, window=900_000))) is warned


@pytest.mark.parametrize("word", ["600k", "600K", "0.6m", "600000", "600,000", "600"])
def test_sizes(word):
    assert compaction.parse_size(word) == 600_000


def test_set_does_not_raise_a_models_own_lower_window(box):
    put(box.config, {KEY: 900_000, "model": "claude-opus-5-6", "modelSettings": {"claude-opus-5-6": {KEY: 250_000}}})
    assert box.json("compact-window", "set", "--project")["window"] == 250_000
    assert not (box.project / ".claude").exists()
    box.run("compact-window", "set", "--global")  # in the same file, the model's own key still wins
    assert json.loads((box.config / "settings.json").read_bytes())[KEY] == 500_000


PERCENT = "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"


@pytest.mark.parametrize(
    ("settings", "env", "start", "name"),
    [
        ({"autoCompactEnabled": False}, {}, None, "autoCompactEnabled"),
        ({"env": {"DISABLE_COMPACT": "true"}}, {}, None, "DISABLE_COMPACT"),
        ({}, {"DISABLE_AUTO_COMPACT": "0"}, 367_000, None),
        ({}, {PERCENT: "20"}, 196_000, PERCENT),
        ({"autoCompactWindow": 300_000}, {PERCENT: "20"}, 56_000, PERCENT),
        ({}, {PERCENT: "soon"}, 367_000, None),
    ],
)
def test_what_switches_compaction_off_or_moves_it_is_named(box, settings, env, start, name):
    (box.config / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
    found = box.json("compact-window", env=env)
    assert (found["starts_at"], found["moved_by"], found["warning"]) == (start, name, False)
    assert (name or "near 367k") in box.run("compact-window", env=env).stdout

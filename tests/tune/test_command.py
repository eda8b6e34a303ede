import json
import subprocess

import pytest

from sprag.clock import DAY, HOUR
from tests.support.sandbox import NOW
from tests.support.transcripts import Session
from tests.tune.histories import TERMINAL, cold_session, lever, long_session, on_five_minutes, work

SETTINGS = '\ufeff{\r\n\t"model":"opus",\r\n\t"autoCompactWindow": 5e5,\r\n\t"env": {"A": "한글"}\r\n}'


@pytest.fixture
def costly(box):
    long_session(box).save()
    cold_session(box).save()
    return box


def later(days):
    return {"SPRAG_NOW": NOW + days * DAY}


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_screen(costly, snapshot, language):
    costly.configure(f'language = "{language}"')
    snapshot.assert_match(costly.run("tune").stdout, "tune.txt")


def test_the_total_counts_no_dollar_twice(costly):
    found = costly.json("tune")
    assert {each["kind"] for each in found["levers"]} >= {"window", "cold-prompt"}
    lows = [each["net_low_usd"] for each in found["levers"]]
    assert lows == sorted(lows, reverse=True)
    assert 0 < max(lows) <= found["net_low_usd"] < sum(lows)
    assert found["net_low_usd"] < found["net_high_usd"] < found["spent_usd"]


def test_short_sessions_have_nothing_to_gain(box):
    for number in range(12):
        session = Session(box, number, start=NOW - (number + 1) * DAY)
        for _ in range(3):
            work(session.prompt("Fix it"), 3).say().wait(900)
        session.wait(2 * HOUR).lose_cache().prompt("Thanks").say().save()
    assert box.json("tune")["levers"] == []
    assert "Nothing to gain" in box.run("tune").stdout


@pytest.mark.parametrize(("model", "cause"), [(None, "No Claude Code history"), ("gateway-x", "gateway-x")])
def test_no_history_or_no_price_is_said_and_is_not_zero(box, model, cause):
    if model:
        long_session(box, model=model).save()
    found, shown = box.json("tune"), box.run("tune").stdout
    assert (found["levers"], found["spent_usd"], found["net_low_usd"]) == ([], None, None)
    assert cause in shown and "$0" not in shown


@pytest.mark.parametrize(("entrypoint", "held"), [("cli", True), ("sdk-cli", False), ("claude-desktop", False)])
def test_only_terminal_sessions_count_towards_held_prompts(box, entrypoint, held):
    cold_session(box, entrypoint=entrypoint).save()
    assert bool(lever(box, "cold-prompt")) == held


def test_no_window_is_proposed_that_a_subagent_would_refill(box):
    session = long_session(box).save()
    before = lever(box, "window")["facts"]["window"]
    session.prompt("Read the logs").delegate("Explore", "Read", lambda run: work(run, 8, 45_000)).save()
    assert before == 200_000 < lever(box, "window")["facts"]["window"]


def test_no_window_is_proposed_that_a_large_start_would_refill(box):
    long_session(box).save()
    work(Session(box, "heavy", context=130_000).prompt("Go"), 8, 500).save()
    assert lever(box, "window")["facts"]["window"] >= 180_000


def test_an_old_history_says_what_the_defaults_would_bring(box):
    work(long_session(box).prompt("More"), 100, 3000).save()
    found = box.json("tune")
    assert found["defaults"]["net_low_usd"] > 0
    assert found["beyond_defaults"]["net_low_usd"] == pytest.approx(
        found["net_low_usd"] - found["defaults"]["net_low_usd"]
    )
    assert "Without Sprag those would save" in box.run("tune").stdout


def test_a_window_that_is_in_force_is_not_proposed(costly):
    (costly.config / "settings.json").write_text(
        json.dumps({"autoCompactWindow": lever(costly, "window")["facts"]["window"]})
    )
    assert lever(costly, "window") is None


def test_subagents_get_a_lifetime_of_their_own(box):
    def slow(run):
        run._grow(80_000)
        for _ in range(4):
            run.bash("make").wait(900).lose_cache()

    Session(box, start=NOW - DAY).prompt("Build").delegate("builder", "Go", slow, model="claude-opus-5-6").say().save()
    assert lever(box, "cache-lifetime")["changes"] == [{"setting": ["subagentPromptCacheTtl"], "value": "1h"}]


def test_apply_shows_the_change_and_undo_restores_the_bytes(costly, snapshot):
    file = costly.config / "settings.json"
    file.write_bytes(SETTINGS.encode())
    ids = [each["id"] for each in costly.json("tune")["levers"]]
    shown = [costly.run("tune", "apply", id.lower(), "--global").stdout for id in ids]
    assert json.loads(file.read_bytes())["autoCompactWindow"] < 400_000
    assert "already" in costly.run("tune", "apply", ids[0], "--global").stdout
    assert "tune undo --all" in costly.run("uninstall").stdout
    shown.append(costly.run("tune", "undo", "--all").stdout)
    snapshot.assert_match("\n".join(shown), "apply.txt")
    assert file.read_bytes() == SETTINGS.encode()
    assert [each["id"] for each in costly.json("tune")["levers"]] == ids


def test_a_project_gets_the_local_file_and_keeps_nothing_after(costly):
    (costly.project / "src").mkdir()
    subprocess.run(["git", "init", "-q"], cwd=costly.project, check=True)
    id = lever(costly, "window")["id"]
    (applied,) = costly.json("tune", "apply", id, "--project", cwd=costly.project / "src")["applied"]
    assert applied["path"] == str(costly.project / ".claude" / "settings.local.json")
    assert "keep it out of your commits" in applied["messages"][-1]
    costly.run("tune", "undo", id)
    assert list((costly.project / ".claude").iterdir()) == []


def test_a_value_changed_since_is_the_users(costly):
    file, id = costly.config / "settings.json", lever(costly, "window")["id"]
    costly.run("tune", "apply", id, "--global")
    file.write_text('{"autoCompactWindow": 333000}')
    assert "no longer holds it" in costly.run("tune").stdout
    assert "left as it is" in costly.run("tune", "undo", id).stdout
    assert file.read_text() == '{"autoCompactWindow": 333000}'


@pytest.mark.parametrize("content", ['{"a": 1,}', "// mine\n{}", "[]", '{"cleanupPeriodDays": 0}'])
def test_settings_that_the_host_would_drop_are_refused_untouched(costly, content):
    file = costly.config / "settings.json"
    file.write_text(content)
    assert "left as it was" in costly.run("tune", "apply", lever(costly, "window")["id"], "--global", code=1).stderr
    assert file.read_text() == content and costly.json("tune")["applied"] == []


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("apply T1", 1, "--global"),
        ("apply T9 --global", 1, "T9 is not among"),
        ("apply window --global", 2, "such as T1"),
        ("apply T1 --global", 1, "one project's history"),
        ("undo T1", 1, "not applied"),
        ("undo", 2, "--all"),
    ],
)
def test_refusals_name_their_cause(costly, arguments, code, cause):
    costly.run("tune", "--project")
    assert cause in costly.run("tune", *arguments.split(), code=code).stderr
    assert not (costly.config / "settings.json").exists()


@pytest.mark.parametrize(
    ("local", "env", "name"),
    [
        ({}, {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "350k"}, "CLAUDE_CODE_AUTO_COMPACT_WINDOW"),
        ({"autoCompactWindow": 350_000}, {}, "settings.local.json"),
        ({"autoCompactEnabled": False}, {}, "autoCompactEnabled"),
        ({"modelSettings": {"opus": {"autoCompactWindow": 350_000}}}, {}, "modelSettings.opus"),
    ],
)
def test_what_would_override_a_lever_is_named(costly, local, env, name):
    (costly.project / ".claude").mkdir()
    (costly.project / ".claude" / "settings.local.json").write_text(json.dumps(local))
    assert name in costly.run("tune", "apply", lever(costly, "window")["id"], "--global", env=env).stdout


def compacting(box, limit, calls_between):
    session = Session(box, "since", start=NOW + HOUR)
    for _ in range(4):
        session._grow(limit - session.context)
        work(session.prompt("Go on").bash("ls").compact(35_000), calls_between, 200)
    session.save()


def test_a_lever_is_measured_and_joins_the_ledger_and_the_line(costly):
    window = lever(costly, "window")
    costly.run("tune", "apply", window["id"], "--global")
    assert "too early" in costly.run("tune").stdout and costly.json("route-scan", "savings")["levers"] == []
    compacting(costly, window["facts"]["window"] - 33_000, 100)
    (result,) = costly.json("tune", env=later(1))["applied"]
    assert (result["verdict"], result["measured"]) == ("saving", {"compactions": 4, "refills": 0})
    assert result["forecast"]["net_low_usd"] > 0
    assert f"Lever {window['id']} (window)" in costly.run("route-scan", "savings", env=later(1)).stdout
    costly.run("mode", "verbose")
    line = costly.run("statusline", stdin="{}", env={**later(1), "COLUMNS": 400}).stdout
    assert f"tune ~${result['net_low_usd']:.1f}" in line


def test_a_window_that_thrashes_should_be_undone(costly):
    window = lever(costly, "window")
    costly.run("tune", "apply", window["id"], "--global")
    compacting(costly, window["facts"]["window"] - 33_000, 1)
    shown = " ".join(costly.run("tune", env=later(1)).stdout.split())
    assert f"full again within three turns of a compaction: `sprag tune undo {window['id']}`" in shown


def test_a_lifetime_that_loses_should_be_undone(box):
    work(Session(box, start=NOW - DAY).prompt("Go"), 10).save()
    box.run("tune", "apply", lever(box, "cache-lifetime")["id"], "--global")
    for number in range(3):
        session = Session(box, number, start=NOW + (number + 1) * HOUR, context=60_000).prompt("Go").say()
        on_five_minutes(session.wait(900).lose_cache().prompt("More").say()).save()
    (result,) = box.json("tune", env=later(1))["applied"]
    assert (result["verdict"], result["measured"]) == ("undo", {"pauses": 3, "rebuilds": 3})
    assert result["net_high_usd"] < 0


def test_fresh_starts_are_credited(costly):
    costly.run("tune", "apply", lever(costly, "cold-prompt")["id"], "--project")
    for number in range(3):
        old = Session(costly, f"old {number}", start=NOW - 3 * HOUR, context=180_000).prompt("Work").say().save()
        fresh = work(Session(costly, f"fresh {number}", start=NOW + 60).prompt("go on"), 5).save()
        for script, payload, session in (
            ("user_prompt_submit", "UserPromptSubmit", old),
            ("session_notices", "SessionStart-clear", fresh),
        ):
            costly.hook(script, payload, TERMINAL, session_id=session.id, transcript_path=str(session.path))
    (result,) = costly.json("tune", env=later(1))["applied"]
    assert result["measured"] == {"holds": 3, "accepted": 3}
    assert 2 < result["net_low_usd"] < result["net_high_usd"] < 3 * 160_000 * 9e-6


def test_the_demo_applies_levers_only_in_its_own_home(box):
    (first, *_) = box.json("--demo", "tune")["levers"]
    assert first["command"].startswith("sprag --demo tune apply")
    box.run("--demo", "tune", "apply", first["id"], "--global")
    assert not (box.config / "settings.json").exists() and box.json("tune")["applied"] == []

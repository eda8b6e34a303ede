"""The line on bad input, and with a host that gives no figures."""

import copy
import json
import re
import sqlite3
import subprocess
import sys

import pytest

from sprag import files
from sprag.harness import state as harness
from sprag.host import project
from sprag.pricing import recent
from sprag.ratchet import state as ratchet
from sprag.routing import state as routing
from sprag.statusline import state
from sprag.transcript import reader
from tests.statusline.support import SESSION, draw, limits, of_session, payload, pieces, remember_everything, segment
from tests.support import FIXTURES, LAUNCHER, ROOT
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

CASES = FIXTURES / "cases"
ABSURD = [None, -1, 1e300, 10**40, float("nan"), float("inf"), True, "", "x\0\ud83d", "\x1b[2J\n", [], [[{}]], {}]


def case(name):
    folder = CASES / name
    given = {"transcript_path": str(next(folder.glob("projects/*/*.jsonl")))}
    if (folder / "statusline.json").exists():
        given = json.loads((folder / "statusline.json").read_text(encoding="utf-8").replace("{CASE}", str(folder)))
    return given, json.loads((folder / "expected.json").read_bytes())


def spoiled(value):
    """The value with one field at a time removed or made absurd."""
    for name, inner in value.items():
        yield {key: kept for key, kept in value.items() if key != name}
        for absurd in (*ABSURD, *(spoiled(inner) if isinstance(inner, dict) else ())):
            yield {**value, name: copy.deepcopy(absurd)}


def assert_sane(found):
    line = " ".join(piece.forms[-1] for piece in found.values())
    assert "ctx" in found and line.isprintable()
    assert not re.search(r"nan|inf|None|\d{6}|-\d+%", line), line


def test_any_field_may_be_absent_null_or_absurd(box):
    remember_everything()
    spend = {"used_percentage": 3, "used_usd": 3, "limit_usd": 100, "resets_at": NOW + 5}
    cache = {"expires_at": NOW + 9, "last_miss_at": NOW, "last_miss_cause": {"causes": ["model_changed"]}}
    for given in spoiled(payload(box, cache=cache, rate_limits={**limits(), "spend_limit": spend})):
        found = pieces(given)
        assert_sane(found)
        assert "month" in found and "cap-warn" not in found


@pytest.mark.parametrize("name", ["harness", "activity", "routing", "totals", "ratchet-chip"])
def test_damaged_memory_costs_only_its_own_segment(box, name):
    remember_everything()
    kept = {
        "harness": harness.CHIP.of(SESSION),
        "activity": state.ACTIVITY.of(SESSION),
        "routing": routing.CHIP,
        "totals": state.TOTALS,
        "ratchet-chip": ratchet.CHIP.of(project.key(str(box.project))),
    }
    kept["ratchet-chip"].write({"id": "F1", "time": NOW})
    kept["activity"].write({"time": NOW, "hit_rate": 0.5, "spike": {"code": "input", "time": NOW}})
    for value in (*ABSURD, *spoiled(kept[name].read())):
        kept[name].write(value)
        found = pieces(payload(box))
        assert_sane(found)
        assert {"hit", "ttl"} <= set(found)


@pytest.mark.parametrize("stdin", ["", "\n", "{", "null", "[1]", '"x"', "[" * 100_000, '{"cost": 1e999}'], ids=len)
def test_empty_or_broken_input(box, stdin):
    remember_everything()
    done = box.run("statusline", stdin=stdin)
    assert "Dec $42.0" in done.stdout and done.stderr == ""


def test_a_locked_or_damaged_store_changes_nothing(box):
    Session(box).prompt("hi").say().save()
    box.run("scan")
    before = draw(box, payload(box))
    assert "💵 Dec $0.16" in before
    holder = sqlite3.connect(box.state / "history.db", isolation_level=None)
    holder.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
    assert draw(box, payload(box)) == before
    holder.close()
    (box.state / "history.db").write_bytes(b"not a database" * 500)
    assert draw(box, payload(box)) == before


def test_an_unwritable_home_and_a_broken_configuration(box):
    box.configure("[statusline\n")
    assert "5H" in draw(box, payload(box, rate_limits=limits()))
    (box.home / "file").touch()
    assert "5H" in draw(box, payload(box, rate_limits=limits()), SPRAG_HOME=box.home / "file" / "sprag")


def line_and_imports(box, given):
    command = [sys.executable, "-I", "-S", "-X", "importtime", ROOT / "sprag" / "__main__.py", "statusline"]
    done = subprocess.run(
        command, input=json.dumps(given), env=box.environment(), capture_output=True, encoding="utf-8"
    )
    return done.stdout, set(re.findall(r"\| +([\w.]+)$", done.stderr, re.MULTILINE))


def test_drawing_loads_no_database_and_nothing_slow(box):
    line, loaded = line_and_imports(box, of_session(Session(box, start=NOW - 7200).prompt("hi").say().save()))
    assert "Next prompt" in line and "sprag.transcript.reader" in loaded
    assert loaded & {"sqlite3", "typing", "pathlib", "dataclasses", "argparse", "subprocess"} == set()


def test_an_ordinary_line_loads_only_the_state_of_other_features(box):
    _, loaded = line_and_imports(box, payload(box))
    foreign = {name for name in loaded if re.match(r"sprag\.(harness|ratchet|routing|tune|pricing|transcript)\.", name)}
    states = {f"sprag.{feature}.state" for feature in ("harness", "ratchet", "routing", "tune")}
    assert foreign == {*states, "sprag.pricing.recent"}


@pytest.mark.parametrize("name", ["advisor-iterations", "context-after-compact", "synthetic-api-error"])
def test_context_size_in_reported_cases(box, name):
    given, expected = case(name)
    assert box.json("statusline", stdin=json.dumps(given))["context_tokens"] == expected["context_tokens"]
    assert (segment("ctx", given) == "ctx —") == (expected["context_tokens"] is None)


def test_an_epoch_time_as_a_percentage_raises_no_alarm(box):
    given, expected = case("rate-limit-garbage")
    line = draw(box, given, SPRAG_NOW=1796115660)
    assert all(part in line for part in expected["statusline_contains"])
    assert not any(part in line for part in (*expected["statusline_excludes"], "5H", "🚨"))


def test_utf8_under_any_code_page(box):
    given, expected = case("korean-legacy-codepage")
    ratchet.CHIP.of(expected["project"]).write({"id": "F1", "time": NOW})
    for encoding in expected["io_encodings"]:
        env = box.environment({"PYTHONIOENCODING": encoding, "LC_ALL": "C", "SPRAG_LANGUAGE": "ko"})
        data = json.dumps(given, ensure_ascii=False).encode()
        for command in ([LAUNCHER], [sys.executable, "-m", "sprag"]):
            line = subprocess.check_output([*command, "statusline"], input=data, env=env, cwd=ROOT).decode()
            assert "컨텍스트" in line
            assert command != [LAUNCHER] or "ratchet? F1" in line


def test_an_api_error_does_not_restart_the_countdown(box):
    session = Session(box, start=NOW - 1802).prompt("hi").say().wait(1700)
    session.model = "<synthetic>"
    assert segment("ttl", of_session(session.say("API Error").save())) == "⏳ Cache expires 30m"


def test_the_ttl_comes_from_the_payload_then_the_mode_then_the_last_write(box, monkeypatch):
    def ttl_of(given):
        return segment("ttl", given, verbose=True)[-7:-5]

    reads = {"input_tokens": 1, "cache_read_input_tokens": 9000}
    session = Session(box, start=NOW - 10).prompt("hi").say(usage=reads).save()
    assert ttl_of(of_session(session)) == "1h"
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://gateway.example")
    assert ttl_of(of_session(session)) == "5m"
    assert ttl_of(of_session(session.say().say(usage=reads).save())) == "1h"
    box.configure('[statusline]\nttl = "5m"\n')
    assert ttl_of(of_session(session)) == "5m"
    assert ttl_of(payload(box, cache={"ttl": "1h"})) == "1h"


def test_the_tail_is_bounded_but_looks_past_one_large_result(box, monkeypatch):
    session = Session(box, context=90_000).prompt("hi").bash("cat log", "x" * 900_000).save()
    assert recent.read(str(session.path)).tokens == 90_000
    asked, real = [], reader.tail
    monkeypatch.setattr(reader, "tail", lambda path, size: asked.append(size) or real(path, size))
    assert recent.read(str(session.bash("cat dump", "x" * 9_000_000).save().path)).tokens is None
    assert sum(asked) < 5_000_000


def test_the_size_from_before_a_compaction_is_not_repeated(box):
    session = Session(box).prompt("hi").say().save()
    given = payload(box, 150_000, **of_session(session))
    assert "ctx 150k" in draw(box, given)
    session.compact().save()
    box.hook("session_notices", "SessionStart-compact", **of_session(session))
    assert "ctx —" in draw(box, given)
    assert "ctx 30k" in draw(box, payload(box, 30_000, **of_session(session)))


def test_a_window_from_the_hosts_own_flag_is_noticed(box):
    (box.config / "settings.json").write_text('{"autoCompactWindow": 900000}', encoding="utf-8")
    assert segment("harness", payload(box, 180_000, 900_000)) == "🅷 ⚠ compact-window?"
    assert segment("ctx", payload(box, 150_000, 250_000)) == "ctx 150k (60% of 250k)"
    assert segment("harness", payload(box, 150_000, 250_000)) is None


def test_limits_are_left_for_hooks_only_when_valid_and_changed(box):
    kept = state.LIMITS.of(SESSION)
    draw(box, payload(box, rate_limits=limits()))
    written = files.stamp(kept.path)
    draw(box, payload(box, rate_limits=limits(five_hour=NOW)))
    draw(box, payload(box))
    assert kept.read() == limits()
    assert files.stamp(kept.path) == written


def test_a_folder_with_a_wide_space_in_its_name(box):
    folder = box.home / "새\u3000폴더"
    (folder / ".claude").mkdir(parents=True)
    (folder / ".claude" / "settings.json").write_text('{"autoCompactWindow": 900000}', encoding="utf-8")
    assert segment("harness", {"cwd": str(folder)}) == "🅷 ⚠ compact-window?"

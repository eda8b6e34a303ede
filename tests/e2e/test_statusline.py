import json
import re
import subprocess
import time

import pytest

from tests.support.host import installed_from_git, sent, update_to
from tests.support.hostlab import say, tool

WARNING = "Sprag: the context is at"


def run_statusline(lab, **payload):
    command = json.loads((lab.config / "settings.json").read_bytes())["statusLine"]["command"]
    done = subprocess.run(
        lab._inside(["sh", "-c", command], None), input=json.dumps(payload), capture_output=True, encoding="utf-8"
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_terminal_shows_the_line_after_install_at_any_width(bare_lab):
    lab = bare_lab
    own = {"type": "command", "command": "echo my own line"}
    lab.write(
        lab.config / "settings.json", {**json.loads((lab.config / "settings.json").read_bytes()), "statusLine": own}
    )
    lab.tui(columns=160)
    lab.wait_for("`/sprag install` adds it")
    lab.type("/sprag install")
    lab.wait_for("ctx —")
    lab.script([say("Hello.", usage={"cache_creation_input_tokens": 8000, "cache_read_input_tokens": 110_000})])
    lab.type("hi")
    lab.wait_for("💰 Caching saved $0.41")
    for columns, last in ((160, "💵"), (80, "💵"), (60, "ctx 118k")):
        lab._tmux("resize-window", "-x", str(columns))
        lab.wait_for("🧠 Cache hit 93%" if columns == 160 else "🧠 93%")
        rows = wait_for_uncut_line(lab)
        assert rows[0].strip() == "my own line"
        assert re.search(r"93% · ⏳ .*[45]m · ctx 118k", rows[1]) and last in rows[1]
    lab.type("/sprag uninstall")
    lab.wait_for("earlier statusline is back")
    assert json.loads((lab.config / "settings.json").read_bytes())["statusLine"] == own


def wait_for_uncut_line(lab):
    """After a resize the host cuts the old line, until it runs the command again."""
    deadline = time.monotonic() + 20
    while True:
        rows = lab.screen().split("\n")[-3:-1]
        if "…" not in rows[1] and "ctx" in rows[1]:
            return rows
        assert time.monotonic() < deadline, rows
        time.sleep(0.25)


def test_a_context_warning_reaches_the_model_once_and_again_after_compaction(lab):
    full = {"usage": {"cache_read_input_tokens": 330_000}}
    session = lab.ask("one", [say("1", **full)]).result["session_id"]

    def warnings(prompt, *flags):
        return sent(lab.ask(prompt, [say("ok", **full)], *flags).turns[-1]).count(WARNING)

    assert warnings("elsewhere") == 0
    assert [warnings(prompt, "--resume", session) for prompt in ("two", "three")] == [1, 1]
    lab.ask("/compact", [], "--resume", session)
    assert [warnings(prompt, "--resume", session) for prompt in ("four", "five")] == [0, 1]


def test_a_long_turn_is_warned_before_it_ends(lab):
    full = {"usage": {"cache_read_input_tokens": 330_000}}
    steps = [tool("Bash", full, command="sleep 1") for _ in range(4)]
    run = lab.ask("work", [*steps, say("done", **full)], "--allowedTools", "Bash")
    assert sent(run.turns[-1]).count(WARNING) == 1


def test_the_host_takes_the_window_that_sprag_sets(bare_lab):
    lab = bare_lab
    lab.sprag("install")
    assert "250k, from autoCompactWindow in ~/project" in lab.slash("compact-window set --project --value 250k")
    lab.script([say("Hello.", usage={"cache_read_input_tokens": 100_000})])
    lab.tui(columns=160)
    lab.type("hi")
    lab.wait_for("ctx 100k (40% of 250k)")


def test_a_cap_seen_by_the_line_reaches_the_model_once(lab):
    """With an API key the host reports no limits, so the installed command is given them here."""
    lab.slash("install")
    session = lab.ask("one").result["session_id"]
    capped = {"five_hour": {"used_percentage": 94, "resets_at": int(time.time()) + 3600}}
    assert "🚨 5H 94%" in run_statusline(lab, session_id=session, rate_limits=capped)
    resumed = ("--resume", session)
    runs = [lab.ask("two"), lab.ask("three", [], *resumed), lab.ask("four", [], *resumed)]
    assert [sent(run.turns[-1]).count("5-hour usage limit is 94% used") for run in runs] == [0, 1, 1]


def test_a_disabled_plugin_draws_nothing(lab):
    lab.slash("install")
    for verb in ("disable", "enable"):
        assert lab.claude("plugin", verb, "sprag@sprag").returncode == 0
        assert bool(run_statusline(lab)) == (verb == "enable")


@pytest.mark.parametrize("removal", ["uninstall sprag@sprag", "marketplace remove sprag"])
def test_a_plugin_from_a_folder_falls_silent_when_removed_and_returns(lab, removal):
    lab.slash("install")
    assert "ctx" in run_statusline(lab)
    assert lab.claude("plugin", *removal.split()).returncode == 0
    assert run_statusline(lab) == ""
    assert lab.claude("plugin", "install", "sprag", "--marketplace", str(lab.bundle)).returncode == 0
    assert "ctx" in run_statusline(lab)


@pytest.mark.host
def test_a_plugin_from_git_is_followed_through_update_and_uninstall(tmp_path):
    with installed_from_git(tmp_path) as (lab, repository):
        lab.slash("install")
        assert "ctx" in run_statusline(lab)
        messages = repository / "sprag/messages/en/statusline.py"
        messages.write_text(messages.read_text(encoding="utf-8").replace('"ctx"', '"updated"'), encoding="utf-8")
        update_to("99.0.0", lab, repository)
        assert "updated" in run_statusline(lab)  # before any session has started
        assert lab.claude("plugin", "uninstall", "sprag@sprag").returncode == 0
        assert run_statusline(lab) == ""


def test_an_open_session_names_a_miss_and_loses_the_line_with_the_plugin(lab):
    lab.sprag("install")
    lab.script(
        [
            tool("Bash", {"usage": {"cache_creation_input_tokens": 20_000}}, command="true"),
            say("First.", usage={"cache_read_input_tokens": 20_000, "cache_creation_input_tokens": 80_000}),
            say("Second.", usage={"cache_creation_input_tokens": 101_000}),
        ]
    )
    lab.tui("--allowedTools", "Bash", columns=200)
    lab.type("one")
    lab.wait_for("⚠ Input spike")
    lab.type("two")
    assert "⚠ Cache miss" in lab.wait_for("Last miss: likely server-side")
    assert lab.claude("plugin", "uninstall", "sprag@sprag").returncode == 0
    assert run_statusline(lab) == ""

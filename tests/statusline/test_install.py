import json
import os
import shutil
import subprocess

import pytest

from sprag.statusline import installation
from tests.statusline.support import payload
from tests.support.host import copy_bundle

OWN = {"type": "command", "command": "printf 'mine: '; grep -o 'Opus 5.6' # it's mine", "padding": 1}


@pytest.fixture(autouse=True)
def plain_path(box, monkeypatch):
    box.env.update(PATH="/usr/bin:/bin", SPRAG_BACKGROUND="1")
    monkeypatch.setenv("PATH", box.env["PATH"])


def saved(box):
    return json.loads((box.config / "settings.json").read_bytes())


def save(box, content):
    (box.config / "settings.json").write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")


def shell(box, command):
    env = box.environment({"NO_COLOR": "1", "COLUMNS": 40})
    return subprocess.run(
        command, shell=True, input=json.dumps(payload(box)), env=env, capture_output=True, encoding="utf-8"
    )


def lines(box):
    done = shell(box, saved(box)["statusLine"]["command"])
    assert (done.returncode, done.stderr) == (0, "")
    return ["sprag" if "ctx 118k" in line else line for line in done.stdout.splitlines()]


def test_install_twice_then_uninstall(box, snapshot):
    save(box, {"model": "opus"})
    said = box.run("install").stdout
    assert lines(box) == ["sprag"] and saved(box)["statusLine"]["refreshInterval"] == 5
    assert shell(box, "~/.local/bin/sprag --version").stdout.startswith("sprag ")
    first = (box.config / "settings.json").stat()
    said += "\n" + box.run("install", env={"PATH": f"{box.home}/.local/bin:/usr/bin:/bin"}).stdout
    assert (box.config / "settings.json").stat().st_mtime_ns == first.st_mtime_ns
    said += "\n" + box.run("uninstall").stdout + "\n" + box.run("uninstall").stdout
    assert saved(box) == {"model": "opus"}
    assert not (box.home / ".local/bin/sprag").exists() and not list((box.state / "shims").iterdir())
    snapshot.assert_match(said, "said.txt")


def test_stack_replace_and_restore(box):
    save(box, {"statusLine": OWN, "model": "opus"})
    for flags, expected in (
        ((), ["mine: Opus 5.6", "sprag"]),
        ((), ["mine: Opus 5.6", "sprag"]),
        (("--replace",), ["sprag"]),
        ((), ["sprag"]),
        (("--stack",), ["mine: Opus 5.6", "sprag"]),
    ):
        box.run("install", *flags)
        assert lines(box) == expected
    save(box, {**saved(box), "theme": "dark"})
    box.run("uninstall")
    assert list(saved(box).items()) == [("statusLine", OWN), ("model", "opus"), ("theme", "dark")]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("exit 3", ["sprag"]),
        ("echo a; echo b; exit 0", ["a", "b", "sprag"]),
        ("echo $(echo sprag statusline)", ["sprag statusline", "sprag"]),
        ("/opt/node/bin/claude-token-saver --statusline --icon", ["sprag"]),
        ("sprag --statusline --icon", ["sprag"]),
    ],
)
def test_what_stands_above(box, command, expected):
    save(box, {"statusLine": {"type": "command", "command": command}})
    box.run("install")
    assert lines(box) == expected


def test_a_line_that_the_user_has_changed_since_is_theirs(box):
    box.run("install")
    wrapped = {"type": "command", "command": saved(box)["statusLine"]["command"] + " | cat"}
    save(box, {"statusLine": wrapped})
    box.run("install")
    box.run("uninstall")
    assert saved(box) == {"statusLine": wrapped} and lines(box) == ["sprag"]
    save(box, {"statusLine": OWN})
    assert "not Sprag's" in box.run("uninstall").stdout
    assert saved(box) == {"statusLine": OWN}


@pytest.mark.parametrize("folder", [".local/bin", "npm/bin"])
def test_a_taken_name_is_left_alone(box, folder):
    other = box.home / folder / "sprag"
    other.parent.mkdir(parents=True)
    other.write_text("#!/bin/sh\n", encoding="utf-8")
    other.chmod(0o755)
    box.env["PATH"] += f":{box.home}/npm/bin"
    assert f"~/{folder}/sprag has that name" in box.run("install").stdout
    assert list(box.home.glob("*/bin/sprag")) == [other]
    box.run("uninstall")
    assert other.read_text(encoding="utf-8") == "#!/bin/sh\n"


def test_the_shims_follow_an_update_and_fall_silent_without_the_plugin(box):
    box.config = box.home / "홍길동's $HOME"
    box.env["CLAUDE_CONFIG_DIR"] = str(box.config)
    versions = box.config / "plugins" / "cache" / "sprag" / "sprag"
    box.launcher = copy_bundle(versions / "0.9.0") / "bin" / "sprag"
    save(box, {"statusLine": OWN})
    box.run("install")
    assert "already" in box.run("install").stdout
    (copy_bundle(versions / "0.10.0") / "sprag" / "__init__.py").write_text('__version__ = "0.10.0"', encoding="utf-8")
    (versions / "0.9.0" / ".orphaned_at").touch()
    assert shell(box, "~/.local/bin/sprag --version").stdout == "sprag 0.10.0\n"
    shutil.rmtree(versions / "0.9.0")
    assert lines(box) == ["mine: Opus 5.6", "sprag"]
    (versions / "0.10.0" / ".orphaned_at").touch()
    assert lines(box) == ["mine: Opus 5.6"]
    assert "no longer installed" in shell(box, "~/.local/bin/sprag").stderr


def test_a_moved_plugin_is_found_again_at_session_start(box):
    box.launcher = copy_bundle(box.home / "old") / "bin" / "sprag"
    box.run("install")
    box.launcher = (box.home / "old").rename(box.home / "new") / "bin" / "sprag"
    assert lines(box) == []
    box.hook("session_notices", "SessionStart-startup")
    assert lines(box) == ["sprag"]


def test_a_package_without_the_launcher(box):
    site = copy_bundle(box.home / "site-packages")
    shutil.rmtree(site / "bin")
    subprocess.run([box.env["SPRAG_PYTHON"], "-m", "sprag", "install"], cwd=site, env=box.environment(), check=True)
    del box.env["SPRAG_PYTHON"]
    assert lines(box) == ["sprag"]
    assert "text" in shell(box, "~/.local/bin/sprag mode text").stdout
    shutil.rmtree(site)
    assert lines(box) == []


def test_profiles_that_share_a_home_keep_their_own_earlier_lines(box):
    box.env["SPRAG_HOME"] = str(box.home / "state")
    save(box, {"statusLine": OWN})
    box.run("install")
    box.run("install", env={"CLAUDE_CONFIG_DIR": box.home / "work"})
    box.run("uninstall")
    assert saved(box) == {"statusLine": OWN}


def test_the_offer_comes_once_and_only_where_someone_reads_it(box):
    def offered(**env):
        return "/sprag install" in box.hook("session_notices", "SessionStart-startup", env).get("systemMessage", "")

    assert not offered(CLAUDE_CODE_ENTRYPOINT="sdk-cli")
    box.configure('[notices]\noff = ["statusline"]\n')
    assert not offered()
    box.configure("")
    assert [offered(), offered()] == [True, False]
    shutil.rmtree(box.state)
    box.run("install")
    box.run("uninstall")
    assert not offered()


def test_state_for_doctor(box):
    assert installation.state(str(box.project)) == ("absent", False, "missing", "", "missing", False)
    save(box, {"statusLine": OWN})
    own = box.project / ".claude" / "settings.json"
    own.parent.mkdir()
    own.write_text(json.dumps({"statusLine": OWN}), encoding="utf-8")
    assert "~/shop/.claude/settings.json sets a statusline" in box.run("install").stdout
    assert installation.state(str(box.project)) == ("installed", True, "current", str(own), "current", False)
    os.unlink(installation.script_path())
    assert installation.state(str(box.home)).script == "missing"
    box.run("install")
    assert lines(box) == ["mine: Opus 5.6", "sprag"]


def test_a_value_that_makes_the_host_drop_the_file_is_named(box):
    save(box, {"cleanupPeriodDays": 0, "autoCompactWindow": 900_000})
    assert "a value for cleanupPeriodDays" in box.run("install").stdout
    assert box.json("compact-window")["source"] == "default"


@pytest.mark.parametrize("wrapped", ["{command}", 'sh -c "$(cat ~/found)"'], ids=["in its script", "in another file"])
def test_a_tool_that_has_wrapped_the_line_is_drawn_once_after_any_further_install(box, wrapped):
    save(box, {"statusLine": OWN})
    box.run("install")
    ours = saved(box)["statusLine"]["command"]
    (box.home / "found").write_text(ours, encoding="utf-8")
    finite = '[ "$DEPTH" != xxx ] || exit 0; export DEPTH="x$DEPTH"'
    (box.home / "meter.sh").write_text(f"{finite}\necho meter\n{wrapped.format(command=ours)}\n", encoding="utf-8")
    for _ in range(2):
        save(box, {"statusLine": {"type": "command", "command": "sh ~/meter.sh"}})
        box.run("install")
        assert lines(box) == ["meter", "mine: Opus 5.6", "sprag"]


def test_a_command_that_cannot_be_written_fails_the_install(box):
    (box.home / ".local").touch()
    assert "cannot write" in box.run("install", code=1).stdout
    assert lines(box) == ["sprag"]

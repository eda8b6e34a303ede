import json
import os
import signal
import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sprag.host import settings
from sprag.statusline import installation
from tests.support import ROOT

names = st.sampled_from(["model", "env", "statusLine", "한글", 'a"}{,', "\\"]) | st.text(max_size=4)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | names,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names | st.just("command"), inner, max_size=3),
    max_leaves=8,
)


@st.composite
def saved_files(draw):
    text = json.dumps(
        draw(st.dictionaries(names, values, max_size=5)),
        indent=draw(st.sampled_from([None, 0, 2, 4, "\t"])),
        separators=draw(st.sampled_from([None, (",", ":"), (" , ", " : ")])),
        ensure_ascii=draw(st.booleans()),
    )
    text = draw(st.sampled_from(["", "\ufeff", "\n "])) + text + draw(st.sampled_from(["", "\n", "\n\n "]))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))).encode()


@pytest.fixture
def path(box):
    return box.config / "settings.json"


@given(saved_files(), st.sampled_from([None, True, False]))
@example(b"", None)
@example(b"{\r\n\r\n}", None)
@example(b'{"a": 1.50, "b": 1e3, "c": "\\ud83d", "a": 2}', None)
@example(b'{"statusLine": {"command": "a"}, "statusLine": {"command": "b \\ud83d", "x": "\\ud83d"}}', None)
def test_install_then_uninstall_gives_back_the_same_bytes(path, data, stack):
    path.write_bytes(data)
    before = settings.read(str(path))
    backup = installation.install(stack).backup
    after = json.loads(path.read_bytes())
    assert "sprag-statusline.sh" in after["statusLine"]["command"]
    assert list(after.items()) == list({**before, "statusLine": after["statusLine"]}.items())
    assert (path.parent / backup).read_bytes() == data
    installation.uninstall()
    assert path.read_bytes() == data
    for backup in path.parent.glob("*.bak*"):
        backup.unlink()


def test_a_file_that_was_not_there_goes_again_unless_it_has_gained_something(path):
    installation.install(None)
    installation.uninstall()
    assert not path.exists()
    installation.install(None)
    settings.edit(str(path), lambda text: settings.with_value(text, "theme", "dark"))
    installation.uninstall()
    assert path.read_bytes() == b'{\n  "theme": "dark"\n}\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('\ufeff{\r\n\t"이름": 1\r\n}', '\ufeff{\r\n\t"이름": 1,\r\n\t"new": {\r\n\t\t"a": 1\r\n\t}\r\n}'),
        ('{\n\n    "x": [1,2]\n}\n', '{\n\n    "x": [1,2],\n    "new": {\n        "a": 1\n    }\n}\n'),
        ('{"x":1}', '{"x":1,"new":{"a":1}}'),
    ],
)
def test_a_new_key_is_written_in_the_files_manner(before, after):
    assert settings.with_value(before, "new", {"a": 1}) == after


def test_a_symlink_the_mode_and_the_users_own_backup_stay(box, path):
    real = box.home / "dotfiles.json"
    real.write_bytes(b'{"env": {"TOKEN": "x"}}')
    real.chmod(0o640)
    path.symlink_to(real)
    path.with_suffix(".json.bak").write_bytes(b"mine")
    backup = installation.install(None).backup
    assert path.is_symlink() and real.stat().st_mode & 0o777 == 0o640 and b"statusLine" in real.read_bytes()
    assert path.with_suffix(".json.bak").read_bytes() == b"mine"
    assert os.stat(backup).st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{\n  "a": 1,\n}', "(line 2, column 9): no comma"),
        (b'\xef\xbb\xbf{\r\n\t// note\r\n\t"a": 1}', "(line 2, column 2): comments"),
        ('{"한글": 1\n "b": 2}'.encode(), "(line 2, column 2)"),
        (b'{"a": "NaN", "b": NaN}', "(line 1, column 19)"),
        ('{\n"a": "한글"}'.encode("cp949"), "not UTF-8 (line 2, column 7)"),
        ("{}".encode("utf-16"), "UTF-16"),
        (b"[]", "does not hold a JSON object"),
        (b'{"a":' * 200_000, "nested too deeply"),
    ],
    ids=range(8),
)
def test_a_file_that_does_not_parse_is_left_alone(box, path, data, cause):
    path.write_bytes(data)
    for command in ("install", "uninstall"):
        assert cause in box.run(command, code=1).stderr
    assert path.read_bytes() == data and list(box.config.glob("settings*")) == [path]
    assert cause in settings.problems(str(box.project))[str(path)]


def test_a_save_by_the_host_during_an_edit_is_kept(path):
    path.write_bytes(b'{"a":1}')

    def change(text):
        if "theme" not in text:
            path.write_bytes(b'{"a":1,"theme":"dark"}')
        return settings.with_value(text, "b", 2)

    settings.edit(str(path), change)
    assert path.read_bytes() == b'{"a":1,"theme":"dark","b":2}'


KILLED_AT_STEP = """
import os, signal, sys
from sprag.statusline import installation
steps = int(sys.argv[2])
def count(event, arguments):
    global steps
    if event in ("os.rename", "os.remove", "os.chmod") or (event == "open" and arguments[2] & os.O_WRONLY):
        steps -= 1
        if steps < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
installation.install(None) if sys.argv[1] == "install" else installation.uninstall()
"""


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_a_kill_at_any_step_leaves_a_working_line_and_loses_nothing(box, path, command):
    original = b'{"statusLine": {"type": "command", "command": "echo mine"}, "model": "opus"}'
    path.write_bytes(original)
    for step in range(50):
        if command == "uninstall":
            installation.install(None)
        argv = [sys.executable, "-B", "-c", KILLED_AT_STEP, command, str(step)]
        code = subprocess.run(argv, cwd=ROOT, env=box.environment()).returncode
        line = json.loads(path.read_bytes())["statusLine"]["command"]
        assert subprocess.check_output(line, shell=True, input=b"{}").startswith(b"mine\n")
        installation.uninstall()
        assert path.read_bytes() == original
        for backup in path.parent.glob("*.bak*"):
            backup.unlink()
        if code != -signal.SIGKILL:
            break
    assert code == 0 and step > 5

"""The private environment, built for real from the pins."""

import os
import shutil
import subprocess
import sys

import pytest

from sprag import packages
from sprag.packages import build
from tests.documents.builders import compound, pdf, text
from tests.support import ROOT, need
from tests.support.sandbox import index_settings, wait_until_idle

REAL_PYTHON = os.path.realpath(sys.executable)


@pytest.fixture
def bare(box):
    """No SPRAG_PYTHON, and no uv on the PATH."""
    box.state.mkdir()
    (box.state / "python").write_text(REAL_PYTHON + "\n", encoding="utf-8")
    box.env.update(index_settings(), SPRAG_PYTHON="", PATH="/usr/bin:/bin")
    return box


def built(box):
    return sorted(path.parent.name.partition("-")[0] for path in box.state.glob("env/*/ready"))


@pytest.mark.network
def test_first_need_builds_it_with_venv_once(bare):
    assert "downloading" in bare.run("notices", "off", "cap").stderr
    assert bare.run("notices", "on", "cap").stderr == ""
    assert built(bare) == ["cli"]
    assert len(list((bare.state / "env").iterdir())) == 1


@pytest.mark.network
def test_a_session_start_builds_it_with_uv_in_the_background_and_says_so_once(bare):
    uv = shutil.which("uv", path=os.path.dirname(sys.executable))
    need(uv, "needs uv")
    (bare.home / "bin").mkdir()
    (bare.home / "bin" / "uv").symlink_to(uv)
    bare.env["PATH"] += f":{bare.home}/bin"
    assert "downloading" in bare.hook("session_notices", "SessionStart-startup")["systemMessage"]
    assert "downloading" not in str(bare.hook("session_notices", "SessionStart-startup"))
    wait_until_idle(bare.home)
    assert built(bare) == ["cli"]
    assert {path.read_text(encoding="utf-8") for path in bare.state.glob("env/*/*.dist-info/INSTALLER")} == {"uv"}


@pytest.mark.network
def test_without_venv_pip_builds_it(bare):
    """As on Debian without python3-venv: a copy of the standard library that lacks ensurepip."""
    prefix = bare.home / "python"
    library = os.path.dirname(os.__file__)
    stripped = prefix / "lib" / os.path.basename(library)
    stripped.mkdir(parents=True)
    for name in set(os.listdir(library)) - {"ensurepip"}:
        (stripped / name).symlink_to(os.path.join(library, name))
    (prefix / "bin").mkdir()
    python = shutil.copy(REAL_PYTHON, prefix / "bin" / "python3")
    runs = [
        subprocess.run([python, "-E", *code], capture_output=True)
        for code in (["-m", "ensurepip", "-h"], ["-m", "pip", "-V"])
    ]
    need(runs[0].returncode and not runs[1].returncode, "needs a Python that has pip and can be copied")
    (bare.state / "python").write_text(f"{python}\n", encoding="utf-8")
    bare.run("setup", "cli")
    assert built(bare) == ["cli"]


def test_a_failed_build_names_the_cause_leaves_nothing_and_stops_no_core_command(bare):
    bare.env.update(PIP_NO_INDEX="1", PIP_FIND_LINKS="", PIP_CONFIG_FILE=os.devnull)
    assert "could not install the `cli` packages" in bare.run("setup", "cli", code=1).stderr
    assert list((bare.state / "env").iterdir()) == []
    assert bare.json("report")["requests"] == 0


@pytest.mark.network
def test_a_reader_without_a_wheel_takes_only_its_own_formats_down(bare):
    (bare.home / "wheels").mkdir()
    download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", bare.home / "wheels"]
    subprocess.run([*download, "-r", packages.pins("pdf")], check=True)
    bare.env.update(PIP_NO_INDEX="1", PIP_FIND_LINKS=str(bare.home / "wheels"), PIP_CONFIG_FILE=os.devnull)
    (bare.project / "old.doc").write_bytes(compound("WordDocument"))
    (bare.project / "a.pdf").write_bytes(pdf(text(60, 60, "Hello")))
    old, new = bare.json("doc2md", "old.doc", "a.pdf", "--stdout", code=1)["files"]
    assert "no wheel of office-oxide" in old["error"] and new["markdown"] == "Hello\n"
    assert built(bare) == ["pdf"]


@pytest.mark.network
def test_a_build_that_was_killed_is_not_ready_and_the_next_one_clears_it_away(bare):
    (bare.home / "bin").mkdir()
    installer = bare.home / "bin" / "uv"
    killer = 'while [ "$1" != --target ]; do shift; done; mkdir -p "$2/pydantic"; kill -9 $PPID'
    installer.write_text(f"#!/bin/sh\n{killer}\n", encoding="utf-8")
    installer.chmod(0o755)
    bare.run("setup", "cli", code=-9, env={"PATH": f"{installer.parent}:{bare.env['PATH']}"})
    assert built(bare) == []
    bare.run("setup", "cli")
    assert built(bare) == ["cli"]
    assert len(list((bare.state / "env").iterdir())) == 1


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("ERROR: THESE PACKAGES DO NOT MATCH THE HASHES\n  Expected sha256 aa\n  Got bb", "DO NOT MATCH"),
        ("ERROR: No space left on device\n[notice] To update, run: pip install -U pip", "No space left"),
        ("[SSL: CERTIFICATE_VERIFY_FAILED]\nERROR: No matching distribution found", "certificate"),
        ("ERROR: No matching distribution found for office-oxide==0.1.15", "no wheel of office-oxide for this machine"),
    ],
)
def test_the_cause_is_picked_from_an_installers_output(bare, output, cause):
    assert cause in build._run([sys.executable, "-c", "import sys; sys.exit(sys.argv[1])", output])


@pytest.mark.parametrize("group", packages.GROUPS)
def test_pins_are_exact_and_hashed_and_name_no_registry(group):
    pins = (ROOT / "requirements" / f"{group}.txt").read_text(encoding="utf-8")
    requirements = pins.replace("\\\n", "").splitlines()
    assert requirements
    assert all("==" in line and "--hash=sha256:" in line and "://" not in line for line in requirements)

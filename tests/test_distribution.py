"""Installed any way, on any supported Python, Sprag runs its main job."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import sprag
from tests.support import FIXTURES, ROOT, need
from tests.support.host import commit_all, copy_bundle
from tests.support.mounts import Mounts
from tests.support.sandbox import index_settings


def assert_main_job(box):
    box.load_history(FIXTURES / "labelled" / "failures")
    assert box.json("report", "--all")["cost_usd"] > 0
    assert box.json("route-scan", "--all")["tiers"]["main"]["tasks"] > 0
    first = box.json("ratchet", "candidates", "--all")["candidates"][0]
    box.run("ratchet", "promote", first["id"], "--global")
    assert len(box.json("ratchet", "list")["rules"]) == 1
    assert "$" in box.run("--demo").stdout


def test_the_plugin_and_the_package_have_one_version():
    assert json.loads((ROOT / "plugin.json").read_bytes())["version"] == sprag.__version__


@pytest.mark.parametrize("version", ["3.9", "3.10", "3.11", "3.12", "3.13"])
def test_a_bare_python_of_each_version(box, version):
    """TEST_PYTHONS lists interpreters, as PATH lists folders."""
    ask = ["-c", "import sys; print('%d.%d' % sys.version_info[:2])"]
    pythons = [sys.executable, *filter(None, os.environ.get("TEST_PYTHONS", "").split(os.pathsep))]
    found = [each for each in pythons if subprocess.check_output([each, *ask], text=True).strip() == version]
    need(found, f"needs Python {version} in TEST_PYTHONS")
    box.state.mkdir()
    (box.state / "python").write_text(os.path.realpath(found[0]) + "\n", encoding="utf-8")
    box.env["SPRAG_PYTHON"] = ""
    assert_main_job(box)
    assert "additionalContext" in str(box.hook("session_start", "SessionStart-startup"))
    assert not list(box.state.glob("env/*"))


def test_a_read_only_plugin_in_a_path_with_spaces_and_hangul(box):
    bundle = copy_bundle(box.home / "내 플러그인" / "0.1.0")
    box.launcher = bundle / "bin" / "sprag"
    box.env.update(SPRAG_HOME=box.home / "내 기록", LANG="C", LC_ALL="C")
    with Mounts(box) as mounts:
        mounts.make_read_only(bundle)
        assert_main_job(box)
    assert list((box.home / "내 기록" / "pycache").rglob("cli.*.pyc"))


@pytest.mark.network
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_install(box, source):
    repository = copy_bundle(box.home / "source")
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, repository)
    commit_all(repository)
    subprocess.run([sys.executable, "-m", "venv", box.home / "venv"], check=True)

    def pip(*arguments):
        command = [box.home / "venv" / "bin" / "pip", "--quiet", *arguments]
        subprocess.run(command, env=box.environment(index_settings()), cwd=box.home, check=True)

    if source == "wheel":
        pip("wheel", "--no-deps", repository)
        pip("install", *box.home.glob("sprag_claude-*.whl"))
    else:
        pip("install", f"git+{repository.as_uri()}")
    shutil.rmtree(repository)
    box.launcher = box.home / "venv" / "bin" / "sprag"
    box.env["SPRAG_PYTHON"] = ""
    assert_main_job(box)
    box.run("mode", "ko")
    assert json.loads(box.run("korean", "lint", "--json", stdin="잘 보여집니다.", code=1).stdout)["findings"]
    assert not list(box.state.glob("env/*"))

import os
import time

import pytest
from hypothesis import HealthCheck, settings

from sprag import config, messages
from tests.support.host import SpragLab, need_host
from tests.support.sandbox import Sandbox, wait_until_idle

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if {"lab", "bare_lab"} & set(item.fixturenames):
            item.add_marker(pytest.mark.host)


@pytest.fixture(autouse=True)
def box(tmp_path_factory, monkeypatch):
    """Every test gets a temporary home, in this process too, so none can touch the real ~/.claude."""
    sandbox = Sandbox(tmp_path_factory.mktemp("box").resolve())
    for name in list(os.environ):
        if name.startswith(("SPRAG_", "CLAUDE_", "XDG_", "ANTHROPIC_")) and name != "CLAUDE_BIN":
            monkeypatch.delenv(name)
    for name, value in sandbox.env.items():
        monkeypatch.setenv(name, value)
    time.tzset()
    config.reload()
    messages.spell_commands_for_claude(False)
    yield sandbox
    if sandbox.state.exists():
        wait_until_idle(sandbox.home)
    assert sandbox.faults() == "", "a test that expects a fault removes the log after reading it"


def _installed(root, packages):
    need_host()
    with SpragLab(root, packages) as lab:
        lab.install()
        yield lab
    lab.settle()
    assert lab.faults() == ""


@pytest.fixture
def lab(tmp_path):
    """The real Claude Code with Sprag and its packages installed."""
    yield from _installed(tmp_path, packages=True)


@pytest.fixture
def bare_lab(tmp_path):
    """The same, just after installing: no private environment and no network."""
    yield from _installed(tmp_path, packages=False)

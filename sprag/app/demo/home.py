"""Builds the demo's home folder, and points this process at it."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from sprag import __version__, clock, config, files, messages
from sprag.app import state
from sprag.app.demo import story
from sprag.errors import UsageError
from sprag.host import background, paths
from sprag.messages import t

COMMANDS = ("overview", "week", "report", "waste", "tune", "ratchet", "route-scan", "harness", "handoff")


def enter(command: str) -> None:
    """Point this process at the demo, building it first if it is absent or from another day."""
    if command not in COMMANDS:
        raise UsageError(t("cli.demo_unsupported", commands=", ".join(COMMANDS)))
    now, root = clock.now(), Path(paths.make_state(state.DEMO.name)).resolve()
    project = root / "shop"
    with state.DEMO_LOCK.held(wait=60):
        os.environ.update(
            SPRAG_LANGUAGE=config.language(),
            CLAUDE_CONFIG_DIR=str(root / "claude"),
            SPRAG_HOME=str(root / "claude" / "sprag"),
            CLAUDE_PROJECT_DIR=str(project),
            CLAUDE_CODE_SESSION_ID="",
        )
        edition = [__version__, clock.local_day(now)]
        if files.read_json(str(root / "built")) != edition:
            shutil.rmtree(root)
            _build(root, now)
            files.write_json(str(root / "built"), edition)
    messages.suggest_with("--demo")


def _build(root: Path, now: float) -> None:
    """Three weeks without rules, two promotions, then a week with them, so that there is a record to show.

    A lever, two failures and a proposal are left for the user to try.
    """
    for name in story.PROJECTS:
        (root / name / ".git").mkdir(parents=True)
    promotion = now - 9 * clock.DAY
    corrections = story.write(root, now, range(28, 9, -1))
    failures = _sprag(root, promotion, "ratchet", "candidates")["candidates"]
    push = next(each for each in failures if each["call"].startswith("git push"))
    _sprag(root, promotion, "ratchet", "promote", push["id"], "--global", "--level", "remind")
    routes = _sprag(root, promotion, "route-scan")["candidates"]
    checks = next(each["id"] for each in routes if each["category"] == "checks")
    _sprag(root, promotion, "route-scan", "promote", checks, "--global")
    corrections += story.write(root, now, range(8, -1, -1), push["draft"])
    _sprag(root, now, "ratchet", "propose", json.dumps([{"rule": story.LESSON, "messages": corrections}]))


def _sprag(root: Path, when: float, *arguments: str) -> Any:
    command, environment = background.sprag_command(*arguments, "--json"), {**os.environ, "SPRAG_NOW": str(when)}
    done = subprocess.run(command, cwd=root / "shop", env=environment, capture_output=True, check=True)
    return json.loads(done.stdout)

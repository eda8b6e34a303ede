"""Times whole processes side by side. Only ratios from one run mean anything."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
LAUNCHER = str(ROOT / "bin" / "sprag")
TOOLS = Path(os.environ.get("SPRAG_TOOLS") or Path(tempfile.gettempdir(), "sprag-tools"))
# The interpreter itself, as the launcher finds it: a version manager's shim would flatter the ratios.
BARE_PYTHON = [os.path.realpath(sys.executable), "-I", "-S", "-c", "import json, sqlite3"]


@dataclass
class Job:
    argv: Sequence[str]
    env: dict[str, str]
    stdin: bytes = b""
    cwd: Path | None = None
    before: Callable[[], object] | None = None  # untimed, before each run
    seconds: list[float] = field(default_factory=list)
    output: bytes = b""

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def run(self) -> None:
        if self.before:
            self.before()
        start = time.perf_counter()
        done = subprocess.run(self.argv, input=self.stdin, env=self.env, cwd=self.cwd, capture_output=True)
        self.seconds.append(time.perf_counter() - start)
        if done.returncode:
            raise RuntimeError(f"{self.argv} failed:\n{done.stderr.decode(errors='replace')}")
        self.output = done.stdout


def race(jobs: Sequence[Job], runs: int) -> None:
    """Run the jobs in turn, after one warm-up, so that a busy moment hits them all alike."""
    for job in jobs:
        job.run()
        job.seconds.clear()
    for _ in range(runs):
        for job in jobs:
            job.run()


def peak_megabytes(job: Job) -> float:
    """The peak of the whole process tree's proportional set size, sampled in a run of its own. Linux only."""
    if job.before:
        job.before()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(job.argv, env=job.env, cwd=job.cwd, stdin=quiet, stdout=quiet, stderr=quiet)
    peak = 0
    while process.poll() is None:
        peak = max(peak, _tree_kilobytes(process.pid))
        time.sleep(0.005)
    return peak / 1024


def _tree_kilobytes(pid: int) -> int:
    try:
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text(encoding="ascii")
        children = [
            int(child)
            for task in Path(f"/proc/{pid}/task").iterdir()
            for child in (task / "children").read_text(encoding="ascii").split()
        ]
        return int(rollup.split("\nPss:")[1].split()[0]) + sum(map(_tree_kilobytes, children))
    except (OSError, IndexError):
        return 0


def environment(home: Path, config: Path | None = None) -> dict[str, str]:
    """A temporary home for Sprag or a peer. Sprag takes its packages from the interpreter that runs the benchmark."""
    config = config or home / ".claude"
    home.mkdir(parents=True, exist_ok=True)
    config.mkdir(parents=True, exist_ok=True)
    return {
        "HOME": str(home),
        "CLAUDE_CONFIG_DIR": str(config),
        "SPRAG_HOME": str(home / "sprag"),
        "SPRAG_PYTHON": sys.executable,
        "PATH": os.environ["PATH"],
        "LANG": "C.UTF-8",
    }


def npm_package(name: str, version: str) -> Path:
    """Install a peer outside the checkout, and return the `node_modules` folder."""
    if not (TOOLS / "node_modules" / name).is_dir():
        subprocess.run(["npm", "install", "--silent", "--prefix", str(TOOLS), f"{name}@{version}"], check=True)
    return TOOLS / "node_modules"


def grown_history(gigabytes: int) -> Path:
    """A config folder with two copies of the people's histories for each gigabyte asked, which is 1.3 GB.

    Kept for the day, as its dates are relative to today.
    """
    target = TOOLS / f"people-{gigabytes}gb-{time.strftime('%Y%m%d')}"
    if not (target / "complete").exists():
        source = _people()
        size = sum(path.stat().st_size for path in source.rglob("*") if path.is_file())
        grow = [sys.executable, str(SHARED / "tools" / "grow_history.py"), str(source), str(target)]
        subprocess.run([*grow, str(2 * gigabytes * size // 10**6)], check=True, stdout=subprocess.DEVNULL)
        (target / "complete").touch()
    return target


def _people() -> Path:
    """All eight histories in one config folder."""
    folder = TOOLS / "people"
    if not (folder / "complete").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for archive in sorted((SHARED / "data" / "people").glob("*.tar.xz")):
            subprocess.run(["tar", "-xf", str(archive), "--strip-components=1", "-C", str(folder)], check=True)
        (folder / "complete").touch()
    return folder

"""Scans and reports on 1 GB of real histories, beside ccusage. With `--scale`, on ten times as much as well."""

from __future__ import annotations

import json
import os
import platform
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import LAUNCHER, Job, environment, grown_history, npm_package, peak_megabytes, race
from sprag.app.registry import COMMANDS

ROUNDS = 5
SCALE_ROUNDS = 3
REPORTS = ("route-scan --all", "route-scan savings", "waste", "report --html", "ratchet candidates", "tune", "week")
# The cheapest command that waits for every detail.
ALL_DETAILS = "report --by agent"


def sprag(command: str, home: Path, history: Path, **changes: str) -> Job:
    return Job([LAUNCHER, *command.split()], {**environment(home, history), **changes}, cwd=home)


def on_empty_store(job: Job) -> Job:
    def empty_the_store() -> None:
        for path in Path(job.env["SPRAG_HOME"]).glob("history.db*"):
            path.unlink()

    job.before = empty_the_store
    return job


def rows(scratch: Path, history: Path) -> dict[str, Job]:
    """The reports share a store, which the warm-up fills."""
    known = [command for command in REPORTS if command.split()[0] in COMMANDS]
    return {
        "first scan": on_empty_store(sprag("report", scratch / "first", history)),
        "all details": on_empty_store(sprag(ALL_DETAILS, scratch / "details", history)),
        "scan, with what hooks need": on_empty_store(sprag("scan", scratch / "scan", history)),
        **{command: sprag(command, scratch / "kept", history) for command in known},
        "later report": sprag("report", scratch / "kept", history),
    }


def ccusage(home: Path, history: Path) -> Job:
    arch = "x64" if platform.machine() == "x86_64" else "arm64"
    binary = npm_package("ccusage", "20.0.24") / "@ccusage" / f"ccusage-{sys.platform}-{arch}" / "bin" / "ccusage"
    binary.chmod(0o755)  # the binary itself: its Node wrapper would add to the peer's time
    return Job([str(binary), "claude", "daily", "--offline"], environment(home, history))


def total_cost(job: Job) -> float:
    asked = Job([*job.argv, "--json"], job.env)
    asked.run()
    report = json.loads(asked.output)
    return report["totals"]["totalCost"] if "totals" in report else report["cost_usd"]


def ratio(job: Job, peer: Job) -> str:
    """Of each run to the peer's in the same round."""
    ratios = [ours / theirs for ours, theirs in zip(job.seconds, peer.seconds)]
    return f"{statistics.median(ratios):.2f}x ({min(ratios):.2f}x to {max(ratios):.2f}x)"


def beside_ccusage(scratch: Path, history: Path) -> None:
    peer, jobs = ccusage(scratch / "peer", history), rows(scratch, history)
    no_packages = {"SPRAG_PYTHON": "", "PATH": f"{Path(sys.executable).resolve().parent}:/usr/bin:/bin"}
    bare = on_empty_store(sprag("report", scratch / "bare", history, **no_packages))
    jobs = {"first scan without msgspec": bare, **jobs}
    race([peer, *jobs.values()], ROUNDS)
    peer_memory, costs = peak_megabytes(peer), (total_cost(peer), total_cost(jobs["later report"]))
    print(f"ccusage: {peer.median:.2f} s, {peer_memory:.0f} MB, ${costs[0]:.2f} (Sprag: ${costs[1]:.2f})")
    for name, job in jobs.items():
        print(f"{name}: {ratio(job, peer)} its time, {peak_megabytes(job) / peer_memory:.2f}x its memory", flush=True)


def at_ten_times(scratch: Path) -> None:
    small, large = rows(scratch / "small", grown_history(1)), rows(scratch / "large", grown_history(10))
    for name, job in large.items():
        race([small[name], job], SCALE_ROUNDS)
        memory = peak_megabytes(job) / peak_megabytes(small[name])
        print(f"{name} on 10 GB: {ratio(job, small[name])} the time of 1 GB, {memory:.2f}x its memory", flush=True)


if __name__ == "__main__":
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}")
    folder = Path(tempfile.mkdtemp(prefix="sprag-benchmark-"))
    try:
        beside_ccusage(folder, grown_history(1))
        if "--scale" in sys.argv:
            at_ten_times(folder)
    finally:
        shutil.rmtree(folder)

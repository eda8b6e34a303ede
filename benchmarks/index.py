"""Scans and reports on 1 GB of real histories, beside ccusage.

`--first-runs` times the work that is done only once instead, and `--scale` compares 10 GB with 1 GB.
"""

from __future__ import annotations

import json
import os
import platform
import shutil
import sqlite3
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.measure import LAUNCHER, Job, environment, grown_history, npm_package, peak_megabytes, race

ROUNDS = 9
SCALE_ROUNDS = 5
REPORTS = ("route-scan --all", "route-scan savings", "waste", "report --html", "ratchet candidates", "tune", "week")
# It waits for every detail of all the history, and has next to nothing to do afterwards.
ALL_DETAILS = "report --by agent --hours 1"


def sprag(command: str, home: Path, history: Path, **changes: str) -> Job:
    return Job([LAUNCHER, *command.split()], {**environment(home, history), **changes}, cwd=home)


def on_empty_store(job: Job) -> Job:
    def empty_the_store() -> None:
        for path in Path(job.env["SPRAG_HOME"]).glob("history.db*"):
            path.unlink()

    job.before = empty_the_store
    return job


def with_nothing_worked_out(job: Job) -> Job:
    def drop_what_reports_keep() -> None:
        with closing(sqlite3.connect(Path(job.env["SPRAG_HOME"], "history.db"))) as db:
            db.executescript("DELETE FROM derived; DELETE FROM failure")

    job.before = drop_what_reports_keep
    return job


def rows(scratch: Path, history: Path) -> dict[str, Job]:
    """The reports share a store, which the warm-up fills."""
    return {
        "first scan": on_empty_store(sprag("report", scratch / "first", history)),
        "all details": on_empty_store(sprag(ALL_DETAILS, scratch / "details", history)),
        **{command: sprag(command, scratch / "kept", history) for command in REPORTS},
        "later report": sprag("report", scratch / "kept", history),
    }


def rows_without_target(scratch: Path, history: Path) -> dict[str, Job]:
    no_packages = {"SPRAG_PYTHON": "", "PATH": f"{Path(sys.executable).resolve().parent}:/usr/bin:/bin"}
    sprag(ALL_DETAILS, scratch / "indexed", history).run()
    return {
        "first scan without msgspec": on_empty_store(sprag("report", scratch / "bare", history, **no_packages)),
        "scan, with what hooks need": on_empty_store(sprag("scan", scratch / "scan", history)),
        **{f"first {each}": with_nothing_worked_out(sprag(each, scratch / "indexed", history)) for each in REPORTS},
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


def beside_ccusage(scratch: Path, history: Path, jobs: dict[str, Job]) -> None:
    peer = ccusage(scratch / "peer", history)
    race([peer, *jobs.values()], ROUNDS)
    peer_memory, costs = peak_megabytes(peer), map(total_cost, (peer, sprag("report", scratch / "kept", history)))
    print("ccusage: {:.2f} s, {:.0f} MB, ${:.2f} (Sprag: ${:.2f})".format(peer.median, peer_memory, *costs))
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
        if "--scale" in sys.argv:
            at_ten_times(folder)
        else:
            chosen = rows_without_target if "--first-runs" in sys.argv else rows
            beside_ccusage(folder, grown_history(1), chosen(folder, grown_history(1)))
    finally:
        shutil.rmtree(folder)

"""The first scan and a later report on 1 GB, beside ccusage. With `--scale`, 10 GB against 1 GB as well."""

from __future__ import annotations

import json
import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import LAUNCHER, Job, environment, grown_history, npm_package, peak_megabytes, race


def first_scan(home: Path, history: Path, **changes: str) -> Job:
    def empty_the_store() -> None:
        for path in (home / "sprag").glob("history.db*"):
            path.unlink()

    return Job([LAUNCHER, "report"], {**environment(home, history), **changes}, before=empty_the_store)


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


def main(scratch: Path) -> None:
    history = grown_history(1)
    peer, scan = ccusage(scratch / "peer", history), first_scan(scratch / "sprag", history)
    later = Job(scan.argv, scan.env)
    bare = first_scan(
        scratch / "bare", history, SPRAG_PYTHON="", PATH=f"{Path(sys.executable).resolve().parent}:/usr/bin:/bin"
    )
    race([peer, scan, later, bare], runs=9)
    peer_memory = peak_megabytes(peer)
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}")
    print(
        f"ccusage: {peer.median:.2f} s, {peer_memory:.0f} MB, ${total_cost(peer):.2f} (Sprag: ${total_cost(later):.2f})"
    )
    for name, job in (("first scan", scan), ("later report", later), ("first scan without packages", bare)):
        memory = peak_megabytes(job)
        print(f"{name}: {job.median / peer.median:.2f}x its time, {memory / peer_memory:.2f}x its memory")
    if "--scale" in sys.argv:
        small, large = first_scan(scratch / "small", history), first_scan(scratch / "large", grown_history(10))
        race([small, large], runs=3)
        memory = peak_megabytes(large) / peak_megabytes(small)
        print(f"10 GB: {large.median / small.median:.1f}x the time of 1 GB, {memory:.2f}x its memory")


if __name__ == "__main__":
    folder = Path(tempfile.mkdtemp(prefix="sprag-benchmark-"))
    try:
        main(folder)
    finally:
        shutil.rmtree(folder)

"""The harness's hooks and the handoff on a 150 MB transcript, beside a bare Python: `python -m benchmarks.harness`."""

from __future__ import annotations

import json
import shutil
import tempfile
from pathlib import Path

from benchmarks.measure import BARE_PYTHON, LAUNCHER, SHARED, Job, environment, race

MEGABYTES = 150
RUNS, COLD_RUNS = 15, 3


def long_transcript(path: Path, megabytes: int) -> Path:
    """Real sessions end to end, as one."""
    sessions = sorted(
        (SHARED / "data" / "history" / "projects").glob("*/*.jsonl"), key=lambda each: -each.stat().st_size
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        while file.tell() < megabytes * 1e6:
            for session in sessions:
                file.write(session.read_bytes().rstrip(b"\n") + b"\n")
                if file.tell() >= megabytes * 1e6:
                    break
    return path


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        env = environment(home)

        def stop(name: str, megabytes: int) -> Job:
            path = long_transcript(home / ".claude" / "projects" / "shop" / f"{name}.jsonl", megabytes)
            payload = {"session_id": name, "transcript_path": str(path), "cwd": folder, "hook_event_name": "Stop"}
            return Job([LAUNCHER, "hook", "stop"], env, json.dumps(payload).encode(), home)

        def forget() -> None:
            shutil.rmtree(home / "sprag" / "sessions", ignore_errors=True)

        long = stop("long", MEGABYTES)
        warm = {"Stop, one session": stop("short", 1), f"Stop, {MEGABYTES} MB": long}
        bare = Job(BARE_PYTHON, env)
        race([bare, *warm.values()], RUNS)
        cold = {
            "first Stop, no ledger yet": Job(long.argv, env, long.stdin, home, before=forget),
            "handoff": Job([LAUNCHER, "handoff", "--session", "long", "--print"], env, cwd=home),
        }
        race(list(cold.values()), COLD_RUNS)
        for name, job in {**warm, **cold}.items():
            print(f"{name:<28}{job.median * 1000:8.0f} ms {job.median / bare.median:7.1f}x a bare Python")


if __name__ == "__main__":
    main()

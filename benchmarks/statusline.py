"""The installed statusline beside ccstatusline, and how often a spike chip shows on real history.

python -m benchmarks.statusline [speed | spikes]
"""

from __future__ import annotations

import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import BARE_PYTHON, LAUNCHER, ROOT, SHARED, Job, environment, grown_history, npm_package, race
from sprag import files
from sprag.statusline import queries, spike_chips
from sprag.store import database
from sprag.store.queries import compactions

RUNS = 30
LIVE_BYTES = 50_000_000
SESSION = "50505050-0000-4000-8000-000000000050"


def write_live_transcript(path: Path) -> None:
    """One session of tool calls, each with a 10 kB result, that ends now."""
    path.parent.mkdir(parents=True)
    calls = LIVE_BYTES // 10_000
    with path.open("w", encoding="utf-8") as file:
        for number in range(calls):
            file.write(exchange(number, time.time() - (calls - number)))


def exchange(number: int, moment: float) -> str:
    common = {"sessionId": SESSION, "cwd": "/home/dev/shop", "isSidechain": False}
    common["timestamp"] = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(moment))
    usage = {"input_tokens": 3, "output_tokens": 90, "cache_creation_input_tokens": 2500}
    usage["cache_read_input_tokens"] = 20_000 + number % 100 * 2500
    call = {"type": "tool_use", "id": f"toolu_{number}", "name": "Bash", "input": {"command": "pytest"}}
    response = {"id": f"msg_live{number:020}", "model": "claude-opus-5-6", "content": [call], "usage": usage}
    result = {"type": "tool_result", "tool_use_id": call["id"], "content": "a test passed. " * 640}
    records = (
        {"type": "assistant", "uuid": f"a{number}", **common, "message": {**response, "stop_reason": "tool_use"}},
        {"type": "user", "uuid": f"u{number}", **common, "message": {"role": "user", "content": [result]}},
    )
    return "".join(json.dumps(record) + "\n" for record in records)


def payload_for(transcript: Path, folder: Path) -> dict[str, object]:
    recorded = json.loads((ROOT / "tests/fixtures/payloads/statusline-warm.json").read_text(encoding="utf-8"))
    recorded["prompt_cache"].update(ttl="1h", expires_at=int(time.time()) + 3600)
    place = {"cwd": str(folder), "workspace": {"current_dir": str(folder), "project_dir": str(folder)}}
    return {**recorded, **place, "session_id": SESSION, "transcript_path": str(transcript)}


def installed_command(env: dict[str, str]) -> list[str]:
    """Index, install, and return the setting's command as the host runs it."""
    for command in ("scan", "install"):
        quiet = {**env, "SPRAG_BACKGROUND": "1"}  # no second scan may run during the timing
        subprocess.run([LAUNCHER, command], env=quiet, check=True, stdout=subprocess.DEVNULL)
    saved = files.read_json(os.path.join(env["CLAUDE_CONFIG_DIR"], "settings.json"))
    return ["sh", "-c", saved["statusLine"]["command"]]


def speed(scratch: Path) -> None:
    large, empty = environment(scratch / "large"), environment(scratch / "empty")
    projects = Path(large["CLAUDE_CONFIG_DIR"], "projects")
    live = projects / "-live" / f"{SESSION}.jsonl"
    write_live_transcript(live)
    for folder in (grown_history(1) / "projects").iterdir():
        (projects / folder.name).symlink_to(folder)
    given = payload_for(live, scratch)
    ours, peer = installed_command(large), npm_package("ccstatusline", "2.2.30") / ".bin" / "ccstatusline"

    def job(argv: list[str], env: dict[str, str], payload: dict[str, object]) -> Job:
        return Job(argv, {**env, "COLUMNS": "160"}, json.dumps(payload).encode(), scratch)

    cold = {**given, "prompt_cache": {"warm": False, "ttl": "1h"}}
    bare = {name: value for name, value in given.items() if name not in ("prompt_cache", "context_window")}
    jobs = {
        "ccstatusline 2.2.30": job(["sh", "-c", str(peer)], large, given),
        "Sprag": job(ours, large, given),
        "Sprag, empty history": job(installed_command(empty), empty, payload_for(scratch / "none.jsonl", scratch)),
        "Sprag, cold cache": job(ours, large, cold),
        "Sprag, figures from the tail": job(ours, large, bare),
        "bare Python": job(BARE_PYTHON, large, {}),
    }
    for script in ("index_tail", "user_prompt_submit"):
        jobs[f"hook {script}"] = job([LAUNCHER, "hook", script], large, {**bare, "prompt": "go on"})
    jobs["hook index_tail"].run()
    # Whatever runs straight after Node starts on cold caches, so a job that is not reported goes there.
    peer_job, *others = jobs.values()
    race([peer_job, job(ours, large, given), *others], RUNS)
    print(f"1 GB of history, a {live.stat().st_size / 1e6:.0f} MB live transcript, medians of {RUNS} runs")
    for name, each in jobs.items():
        print(f"{name:30}{each.median * 1000:7.1f} ms  {each.median / jobs['bare Python'].median:5.2f}x bare Python")
    sprag = jobs["Sprag"]
    # These two differ by less than the noise of that race, so they have one of their own.
    pair = [replace(jobs[name], seconds=[]) for name in ("Sprag", "Sprag, empty history")]
    race(pair, 5 * RUNS)
    slower = statistics.median(full / none for full, none in zip(*(each.seconds for each in pair))) - 1
    print(f"faster than ccstatusline: {jobs['ccstatusline 2.2.30'].median / sprag.median:.1f}x (at least 6x)")
    print(f"against an empty history: {slower:+.0%} (at most +20%)")
    print(f"Sprag drew: {sprag.output.decode().strip()}")
    print(f"ccstatusline drew: {jobs['ccstatusline 2.2.30'].output.decode().strip()}")


def replay(db: sqlite3.Connection) -> tuple[list[str], dict[str, str]]:
    """The chip after each main-thread response, and the first that showed during each prompt's turn."""
    after_response, in_turn = [], {}
    for (session,) in db.execute("SELECT id FROM session").fetchall():
        requests = queries.latest_requests(db, session, 10**6)
        compacted = compactions(db, session).get("", [])
        for count, request in enumerate(requests, 1):
            # SURGE_CALLS is the lowest that a baseline can make the threshold.
            chip = spike_chips.current(requests[:count], compacted, spike_chips.SURGE_CALLS)
            after_response.append(chip["code"] if chip else "")
            if request["episode"]:
                in_turn[request["episode"]] = in_turn.get(request["episode"]) or after_response[-1]
    return after_response, in_turn


def spike_rate(scratch: Path) -> None:
    env = environment(scratch, SHARED / "data" / "history")
    subprocess.run([LAUNCHER, "scan"], env=env, check=True, stdout=subprocess.DEVNULL)
    os.environ.update(env)
    after_response, in_turn = replay(database.connect())
    for name, chips in (("responses", after_response), ("prompts", list(in_turn.values()))):
        shown = Counter(filter(None, chips))
        total = sum(shown.values())
        print(f"a chip on {total} of {len(chips)} {name}: {total / len(chips):.1%} (at most 5%) {dict(shown)}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("speed", "spikes"):
        with tempfile.TemporaryDirectory() as folder:
            {"speed": speed, "spikes": spike_rate}[part](Path(folder))

"""Hooks in a session that is not yet indexed, at 15 and 150 MB, beside ccusage on 1 GB.

    python -m benchmarks.long_session

Exits 1 if Stop takes longer than ccusage. The scan that a hook starts in the background is waited for, untimed.
"""

from __future__ import annotations

import json
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import long_transcript
from benchmarks.index import ccusage, ratio
from benchmarks.measure import LAUNCHER, Job, environment, grown_history
from tests.support.sandbox import wait_until_idle

ROUNDS = 5
SMALL, LARGE = 15, 150  # megabytes
CALL = {"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_use_id": "toolu_1"}
HOOKS = {
    "stop": {"hook_event_name": "Stop", "last_assistant_message": "Done."},
    "user_prompt_submit": {"hook_event_name": "UserPromptSubmit", "prompt": "Go on."},
    "pre_tool_use": {"hook_event_name": "PreToolUse", **CALL},
    "post_tool_batch": {"hook_event_name": "PostToolBatch", "tool_calls": [{**CALL, "tool_response": "a.txt"}]},
}


def jobs(home: Path, megabytes: int) -> dict[str, Job]:
    env = environment(home)
    path = long_transcript(home / ".claude" / "projects" / "shop" / "long.jsonl", megabytes)
    with path.open("a", encoding="utf-8") as file:
        message = {"id": "msg_last", "role": "assistant", "content": [{"type": "text", "text": "Done."}]}
        file.write(json.dumps({"type": "assistant", "message": message}, separators=(",", ":")) + "\n")
    place = {"session_id": "long", "transcript_path": str(path), "cwd": str(home)}
    return {
        name: Job([LAUNCHER, "hook", name], env, json.dumps({**place, **payload}).encode(), home)
        for name, payload in HOOKS.items()
    }


def run_on_empty_store(job: Job) -> None:
    state = Path(job.env["SPRAG_HOME"])
    job.run()
    wait_until_idle(job.env["HOME"])
    assert not (state / "faults.log").exists(), (state / "faults.log").read_text(encoding="utf-8")
    shutil.rmtree(state, ignore_errors=True)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        peer = ccusage(Path(folder, "peer"), grown_history(1))
        small, large = (jobs(Path(folder, str(size)), size) for size in (SMALL, LARGE))
        for _ in range(ROUNDS):
            peer.run()
            for job in (*small.values(), *large.values()):
                run_on_empty_store(job)
    print(f"ccusage: {peer.median:.2f} s")
    for name, job in large.items():
        print(f"{name}: {job.median:.2f} s, {ratio(job, peer)} ccusage, {ratio(job, small[name])} {SMALL} MB")
    return int(large["stop"].median > peer.median)


if __name__ == "__main__":
    sys.exit(main())

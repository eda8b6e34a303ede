"""The hooks that the host waits for, with delegation rules in force, beside a bare Python.

python -m benchmarks.delegation_hooks [--runs N]
"""

from __future__ import annotations

import argparse
import json
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

from benchmarks.measure import BARE_PYTHON, LAUNCHER, Job, environment, race
from tests.routing import histories


def cases(thread_path: Path, agent_id: str) -> list[tuple[str, str, dict[str, object], str]]:
    """Name, hook script, payload, and what the reply must hold."""
    grep = {"tool_name": "Bash", "tool_input": {"command": "grep -rn cart src | head"}}
    edit = {"tool_name": "Edit", "tool_input": {"file_path": "a.py"}}
    capped = {**grep, "agent_id": agent_id, "agent_type": histories.RUNNER, "transcript_path": str(thread_path)}
    return [
        ("a prompt that matches", "user_prompt_submit", {"prompt": histories.RUN_TESTS}, "Sprag rule"),
        ("a Korean prompt that matches", "user_prompt_submit", {"prompt": "테스트 돌려줘"}, "Sprag rule"),
        ("another prompt", "user_prompt_submit", {"prompt": histories.BIG_JOB}, ""),
        ("a batch with an edit", "post_tool_batch", {"tool_calls": [edit]}, ""),
        ("a batch that begins a stretch", "post_tool_batch", {"tool_calls": [grep, grep]}, "Sprag rule"),
        ("a call in the main thread", "pre_tool_use", grep, ""),
        ("a call in a capped subagent", "pre_tool_use", capped, ""),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=30)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        env, place = environment(home), SimpleNamespace(project=home / "shop", config=home / ".claude")
        place.project.mkdir()
        histories.check_requests(place, now=time.time())
        histories.lookup_stretches(place, now=time.time())
        thread = histories.delegated(place, time.time() - 600)
        for candidate in ("R1", "R2"):
            Job([LAUNCHER, "route-scan", "promote", candidate, "--global"], env).run()
        agent_id = next((thread.folder / thread.id / "subagents").glob("*.jsonl")).stem.removeprefix("agent-")
        remembered = Path(env["SPRAG_HOME"], "sessions", "s")

        def mid_request() -> None:
            remembered.mkdir(parents=True, exist_ok=True)
            (remembered / "routing-request").unlink(missing_ok=True)
            (remembered / f"routing-calls-{agent_id}").write_bytes(b"...")

        listed, bare = cases(thread.path, agent_id), Job(BARE_PYTHON, env)
        common = {"session_id": "s", "cwd": str(place.project)}
        jobs = [
            Job([LAUNCHER, "hook", script], env, json.dumps({**common, **payload}).encode(), before=mid_request)
            for _, script, payload, _ in listed
        ]
        race([bare, *jobs], runs)
    print(f"bare Python: {bare.median * 1000:.1f} ms")
    for (name, _, _, expected), job in zip(listed, jobs):
        assert expected.encode() in job.output if expected else not job.output, f"{name}: {job.output!r}"
        print(f"{job.median / bare.median:5.2f}x  {name}")


if __name__ == "__main__":
    main()

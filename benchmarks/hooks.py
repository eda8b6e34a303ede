"""The hooks that the host waits for on a tool call, with 500 rules and a 50 MB transcript, beside a bare Python.

    python -m benchmarks.hooks [--runs N]

Each is started as hooks.json starts it, launcher included. Exits 1 if one takes over 2.5 times the bare start.
"""

from __future__ import annotations

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

from benchmarks.measure import BARE_PYTHON, LAUNCHER, ROOT, Job, environment, race
from sprag.ratchet import rules
from sprag.ratchet.rules import rulefile
from tests.support.transcripts import Session

LIMIT = 2.5
RULES = 500
TRANSCRIPT_BYTES = 50_000_000
PROGRAMS = ("git", "npm", "cargo", "docker", "kubectl", "make", "go", "terraform", "gh", "pnpm")
NO_UPSTREAM = "fatal: The current branch topic has no upstream branch."
NO_MODULE = "Traceback (most recent call last):\nModuleNotFoundError: No module named 'yaml'"
NO_AUTH = "npm error code E401\nnpm error Unable to authenticate, your authentication token seems to be invalid."
RED = "F.\n=== FAILURES ===\nE   assert 1 == 2\nFAILED tests/test_a.py::test_a - assert 1 == 2\n1 failed in 0.2s"


def write_rules(path: Path) -> None:
    """Every rule has a trigger, and three in four are enforced: the most that a hook can have to look at."""
    lines = []
    for number in range(RULES - 1):
        program = PROGRAMS[number % len(PROGRAMS)]
        details = {"on": [f"Bash({program} task{number} *)"], "level": rules.LEVELS[number % 4]}
        if number % 2:
            details["signature"] = [rules.digest(str(number))]
        lines.append(f"- 2026-01-05: `{program} task{number}` has failed → run it with `--profile ci` instead.")
        lines.append(rulefile.comment({**details, "since": "2026-01-05T09:00:00.000Z"}))
    path.parent.mkdir(parents=True)
    path.write_text(rulefile.TEMPLATE + "\n".join(lines) + "\n", encoding="utf-8")


def write_history(place: SimpleNamespace) -> Session:
    for day in (2, 3):
        earlier = Session(place, start=time.time() - day * 86400).prompt("ship it")
        earlier.bash("git push", NO_UPSTREAM, exit_code=128).bash("git push -u origin topic")
        earlier.bash("python3 load.py", NO_MODULE, exit_code=1).bash("uv run python3 load.py").say().save()
    session = Session(place, start=time.time() - 40_000)
    output = "src/cart.py:12:    return total\n" * 200
    for number in range(TRANSCRIPT_BYTES // (3 * len(output))):
        session.context = 60_000
        session.prompt(f"change number {number}").bash(f"grep -rn total{number} src", output)
        session.call("Read", {"file_path": "src/cart.py"}, output * 2).edit("src/cart.py")
        session.bash("pytest -q", RED, exit_code=int(number % 5 == 0)).say()
    session.save()
    assert session.path.stat().st_size >= TRANSCRIPT_BYTES
    return session


def cases(project: Path) -> list[tuple[str, str, dict[str, object], str]]:
    """Name, hook script, payload, and what the reply must hold."""

    def bash(command: str, **more: object) -> dict[str, object]:
        return {"tool_name": "Bash", "tool_input": {"command": command}, **more}

    def failed(command: str, output: str) -> dict[str, object]:
        return bash(command, error=f"Exit code 1\n{output}")

    edit = {"file_path": str(project / "src" / "cart.py"), "old_string": "a", "new_string": "b"}
    batch = [bash("git status", tool_use_id="toolu_1", tool_response="clean")]
    return [
        ("Read", "pre_tool_use", {"tool_name": "Read", "tool_input": {"file_path": edit["file_path"]}}, ""),
        ("Edit", "pre_tool_use", {"tool_name": "Edit", "tool_input": edit}, ""),
        ("Bash, no rule matches", "pre_tool_use", bash("cd web && git status && npm test | tail"), ""),
        ("Bash, blocked", "pre_tool_use", bash("cd web && CI=1 docker task3 --all"), '"deny"'),
        ("Bash, in a subagent", "pre_tool_use", bash("git diff", agent_id="a1", agent_type="general-purpose"), ""),
        ("Bash", "post_tool_use", bash("git status", tool_response={"stdout": "clean", "stderr": ""}), ""),
        ("one call", "post_tool_batch", {"tool_calls": batch}, ""),
        ("probe", "post_tool_use_failure", failed("grep -q x src", ""), ""),
        ("red test", "post_tool_use_failure", failed("pytest -q", RED), ""),
        ("retry, with a secret", "post_tool_use_failure", failed("NPM_TOKEN=abc123def456 npm publish", NO_AUTH), ""),
        ("repeated failure", "post_tool_use_failure", failed("python3 load.py", NO_MODULE), ""),
        ("relapse", "post_tool_use_failure", failed("git push", NO_UPSTREAM), "meant to prevent"),
    ]


def hook_command(script: str) -> tuple[str, str]:
    """The event and the command line that hooks.json has for a script."""
    events = json.loads((ROOT / "hooks" / "hooks.json").read_text(encoding="utf-8"))["hooks"]
    listed = ((event, hook["command"]) for event, groups in events.items() for each in groups for hook in each["hooks"])
    return next(pair for pair in listed if f" hook {script} " in pair[1])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=30)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        project = home / "shop"
        (project / ".git").mkdir(parents=True)
        env = {**environment(home), "CLAUDE_PLUGIN_ROOT": str(ROOT), "CLAUDE_PROJECT_DIR": str(project)}
        env["SPRAG_PYTHON"] = BARE_PYTHON[0]
        write_rules(project / ".claude" / "ratchet.md")
        session = write_history(SimpleNamespace(config=env["CLAUDE_CONFIG_DIR"], project=project))
        common = {"session_id": session.id, "transcript_path": str(session.path), "cwd": str(project)}

        def sprag(*arguments: str, stdin: str = "") -> str:
            options = {"env": env, "cwd": project, "input": stdin, "encoding": "utf-8"}
            return subprocess.run([LAUNCHER, *arguments], capture_output=True, check=True, **options).stdout

        found = json.loads(sprag("ratchet", "candidates", "--json"))["candidates"]
        sprag("ratchet", "promote", next(each["id"] for each in found if each["call"] == "git push"), "--project")
        sprag("hook", "session_start", stdin=json.dumps({**common, "source": "resume"}))

        bare, jobs, serial = Job(BARE_PYTHON, env), [], itertools.count()
        for _, script, payload, _ in cases(project):
            event, command = hook_command(script)
            job = Job(["sh", "-c", command], env, cwd=project)

            def new_call(job: Job = job, fields: dict[str, object] = {**common, **payload, "hook_event_name": event}):  # noqa: B006
                job.stdin = json.dumps({**fields, "tool_use_id": f"toolu_{next(serial)}"}).encode()

            job.before = new_call
            jobs.append(job)
        race([bare, *jobs], runs)

        faults = Path(env["SPRAG_HOME"], "faults.log")
        assert not faults.exists(), faults.read_text(encoding="utf-8")
        print(f"{'bare Python':<48}{bare.median * 1000:6.1f} ms")
        for (name, script, _, expected), job in zip(cases(project), jobs):
            assert expected.encode() in job.output, (name, job.output)
            print(f"{script + ': ' + name:<48}{job.median * 1000:6.1f} ms {job.median / bare.median:5.2f}x")
        return int(max(job.median for job in jobs) > LIMIT * bare.median)


if __name__ == "__main__":
    sys.exit(main())

"""The CPU of all of Sprag's hooks for one Bash call in the real Claude Code, beside a bare Python.

    python -m benchmarks.per_call [--pause SECONDS] [--checkout FOLDER]

It is the difference between a long and a short session with a blocking rule in force. Exits 1 above 3.5 times.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import BARE_PYTHON, ROOT, npm_package
from tests.support.host import BUNDLE, SpragLab, sent
from tests.support.hostlab import say, tool

LIMIT = 3.5
PAIRS, SHORT, LONG = 5, 5, 35
METER = [*BARE_PYTHON[:3], str(Path(__file__).with_name("meter.py"))]
RULE = '- Never force a push.\n<!-- sprag {"on": ["Bash(git push --force*)"], "level": "block"} -->\n'
COMMANDS = ("ls -a", "cat notes.txt", "grep -n total notes.txt 2>&1 | head -5", "cd . && wc -l notes.txt", "ls; pwd")


def metered_copy(checkout: Path, target: Path, log: Path) -> None:
    """The plugin, with each hook's own command line run under the meter."""
    shutil.copytree(
        checkout, target, ignore=lambda folder, names: set(names) - set(BUNDLE) if Path(folder) == checkout else ()
    )
    path = target / "hooks" / "hooks.json"
    registry = json.loads(path.read_bytes())
    for group in itertools.chain(*registry["hooks"].values()):
        for hook in group["hooks"]:
            hook["command"] = shlex.join([*METER, str(log), hook["command"]])
    path.write_text(json.dumps(registry), encoding="utf-8")


def take(log: Path) -> list[float]:
    seconds = [float(line) for line in log.read_text(encoding="ascii").split()]
    log.unlink()
    return seconds


def floor(log: Path) -> float:
    for _ in range(15):
        subprocess.run([*METER, str(log), f"exec {shlex.join(BARE_PYTHON)}"], check=True)
    return statistics.median(take(log))


def session(lab: SpragLab, log: Path, calls: int, pause: float) -> float:
    """The last answer is slow, so that the host's exit cuts no asynchronous hook short."""
    commands = ["git push --force", *itertools.islice(itertools.cycle(COMMANDS), calls)]
    replies = [*(tool("Bash", {"delay": pause}, command=each) for each in commands), say("ok", delay=2)]
    lab.script(replies)
    run = lab.claude("-p", "work", "--allowedTools", "Bash", "--plugin-dir", str(lab.bundle), timeout=900)
    lab.settle()
    assert run.returncode == 0 and len(run.turns) == len(replies), (run.returncode, run.stdout, run.stderr)
    assert "PreToolUse:Bash hook error" in sent(run.turns[-1])
    assert not lab.faults(), lab.faults()
    return sum(take(log))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pause", type=float, default=0, help="seconds that the model takes for each call")
    parser.add_argument("--checkout", type=Path, default=ROOT, help="another version of Sprag")
    args = parser.parse_args()
    if "CLAUDE_BIN" not in os.environ:
        packages = npm_package("@anthropic-ai/claude-code", "2.1.358")
        os.environ["CLAUDE_BIN"] = str(next(packages.glob("@anthropic-ai/claude-code-linux-*/claude")))
    with tempfile.TemporaryDirectory() as folder, SpragLab(Path(folder)) as lab:
        log = lab.root / "cpu.log"
        metered_copy(args.checkout.resolve(), lab.bundle, log)
        lab.write("notes.txt", "the total is the sum of the items\n" * 60)
        lab.write(lab.config / "ratchet.md", RULE)
        session(lab, log, SHORT, 0)
        ratios = []
        for _ in range(PAIRS):
            short, long = (session(lab, log, calls, args.pause) for calls in (SHORT, LONG))
            one_call, bare = (long - short) / (LONG - SHORT), floor(log)
            ratios.append(one_call / bare)
            print(f"{one_call * 1000:.0f} ms a call, {bare * 1000:.0f} ms a bare Python", flush=True)
    print(f"One Bash call: {statistics.median(ratios):.2f}x ({min(ratios):.2f}x to {max(ratios):.2f}x)")
    return int(statistics.median(ratios) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())

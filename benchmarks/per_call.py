"""The CPU of all of Sprag's hooks for one Bash call in the real Claude Code, beside a bare Python.

    python -m benchmarks.per_call [--shape NAME ...] [--pause SECONDS] [--pairs N] [--checkout FOLDER]

It is the difference between a long and a short session with a rule of each level and condition in force.
Exits 1 above 3.5 times.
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
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from benchmarks.measure import BARE_PYTHON, ROOT, npm_package
from sprag.ratchet.rules import rulefile
from tests.support.host import BUNDLE, SpragLab, sent
from tests.support.hostlab import say, tool

LIMIT = 3.5
SHORT, LONG = 5, 35
SAMPLE_EVERY = 0.3  # seconds
METER = [*BARE_PYTHON[:3], str(Path(__file__).with_name("meter.py"))]
RULES = {
    "Never force a push.": {"on": ["Bash(git push --force*)"], "level": "block"},
    "Ask before publishing.": {"on": ["Bash(npm publish*)"], "level": "ask"},
    "Sort in the C locale.": {"on": ["Bash(sort *)"], "level": "remind"},
    "Prefer rg to grep.": {"on": ["Bash(grep *)"]},
    "Measure off main.": {"when": {"on": ["Bash(du *)"], "branch": ["main"]}, "level": "block"},
    "No secrets in logs.": {"when": {"on": ["Bash(echo *)"], "containing": ["*TOKEN*"]}, "level": "block"},
    "Count only when asked.": {"when": {"on": ["Bash(nl *)"], "unless_asked": ["*work*"]}, "level": "block"},
    "Look before comparing.": {"when": {"on": ["Bash(cmp *)"], "needs": ["Bash(pwd*)"]}, "level": "remind"},
}
FILES = {
    "notes.txt": "the total is the sum of the items\n" * 60,
    "cart.py": "def total(items):\n    raise ValueError('unknown item: cannot add')\n" * 30,
    "build.log": "compiling cart\nerror: cannot find symbol total\n" * 10,
    "long.txt": "".join(f"line {number} of a long listing\n" for number in range(1000)),
}
SHAPES = {
    "plain": ("ls -a", "cat notes.txt", "grep -n total notes.txt 2>&1 | head -5", "cd . && wc -l notes.txt", "ls; pwd"),
    "long": ("cat long.txt", "cat long.txt | head -900", "seq 1 20000"),
    "error-words": ("cat cart.py | head -40", "grep -n Error cart.py | head", "cat build.log | tail -5"),
    "hidden-failure": ("ls absent | head", "cat absent.txt; pwd", "git frobnicate 2>&1 | tail -3"),
    "failing": ("ls absent", "grep -q absent notes.txt", "cd . && cat absent.txt", "pwd; git frobnicate", "false"),
    "writing": ("date > out.txt", "ls | tee out.txt", "cat > out.md <<'END'\nA note.\nEND"),
    "at-a-rule": ("sort notes.txt", "du notes.txt", "echo done", "nl notes.txt"),
    "at-needs": ("pwd", *["cmp notes.txt notes.txt"] * 4),
}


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


def floor(log: Path, during: Future[float], every: float) -> float:
    """Sampled all through a session, since a machine's speed can change by half from one second to the next."""
    while wait([during], timeout=every).not_done:
        subprocess.run([*METER, str(log), f"exec {shlex.join(BARE_PYTHON)}"], check=True)
    return statistics.mean(take(log))


def session(lab: SpragLab, log: Path, shape: str, calls: int, pause: float) -> float:
    """The last answer is slow, so that the host's exit cuts no asynchronous hook short."""
    commands = ["git push --force", *itertools.islice(itertools.cycle(SHAPES[shape]), calls)]
    replies = [*(tool("Bash", {"delay": pause}, command=each) for each in commands), say("ok", delay=2)]
    lab.script(replies)
    timeout = 900 + calls * pause
    run = lab.claude("-p", "work", "--allowedTools", "Bash", "--plugin-dir", str(lab.bundle), timeout=timeout)
    lab.settle()
    assert run.returncode == 0 and len(run.turns) == len(replies), (run.returncode, run.stdout, run.stderr)
    assert "PreToolUse:Bash hook error" in sent(run.turns[-1])
    assert not lab.faults(), lab.faults()
    return sum(take(log))


def ratios(lab: SpragLab, log: Path, shape: str, pairs: int, pause: float) -> Iterator[float]:
    for _ in range(pairs):
        short = session(lab, log, shape, SHORT, pause)
        with ThreadPoolExecutor() as pool:
            long = pool.submit(session, lab, log, shape, LONG, pause)
            bare = floor(log.with_name("floor.log"), long, SAMPLE_EVERY + pause / 4)
        one_call = (long.result() - short) / (LONG - SHORT)
        print(f"  {one_call * 1000:.0f} ms a call, {bare * 1000:.0f} ms a bare Python", flush=True)
        yield one_call / bare


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", nargs="+", choices=SHAPES, default=list(SHAPES), help="the sorts of call")
    parser.add_argument("--pairs", type=int, default=5)
    parser.add_argument("--pause", type=float, default=0, help="seconds that the model takes for each call")
    parser.add_argument("--checkout", type=Path, default=ROOT, help="another version of Sprag")
    args = parser.parse_args()
    if "CLAUDE_BIN" not in os.environ:
        packages = npm_package("@anthropic-ai/claude-code", "2.1.358")
        os.environ["CLAUDE_BIN"] = str(next(packages.glob("@anthropic-ai/claude-code-linux-*/claude")))
    with tempfile.TemporaryDirectory() as folder, SpragLab(Path(folder)) as lab:
        log = lab.root / "cpu.log"
        metered_copy(args.checkout.resolve(), lab.bundle, log)
        for name, content in FILES.items():
            lab.write(name, content)
        lab.write(lab.config / "ratchet.md", "".join(f"- {rule}\n{rulefile.comment(RULES[rule])}\n" for rule in RULES))
        session(lab, log, args.shape[0], SHORT, 0)
        worst = 0.0
        for shape in args.shape:
            found = list(ratios(lab, log, shape, args.pairs, args.pause))
            print(f"{shape}: {statistics.median(found):.2f}x ({min(found):.2f}x to {max(found):.2f}x)", flush=True)
            worst = max(worst, statistics.median(found))
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())

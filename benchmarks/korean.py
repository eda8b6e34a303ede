"""The Korean hook against a bare Python, and the lint's growth with size. Exits 1 if a target is missed.

python -m benchmarks.korean [--runs N]
"""

from __future__ import annotations

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from unicodedata import normalize

from benchmarks.measure import BARE_PYTHON, LAUNCHER, SHARED, Job, environment, race

HOOK_LIMIT = 3.0
GROWTH_LIMIT = 15.0  # ten times the text: linear is 10, quadratic 100
GROWTH_RUNS = 3
ERROR = "결과는 캐시에 저장되어집니다.\n\n"


def cut(text: str, size: int) -> str:
    data = text.encode()
    return (data * (size // len(data) + 1))[:size].decode(errors="ignore")


def hook_ratios(home: Path, document: str, runs: int) -> bool:
    env = environment(home)
    (home / "old.md").write_text(document, encoding="utf-8")

    def hook(tool: str, name: str, **tool_input: str) -> Job:
        payload = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(home), "tool_name": tool}
        payload_input = {"file_path": str(home / name), **tool_input}
        return Job(
            [LAUNCHER, "hook", "pre_tool_use"],
            env,
            json.dumps({**payload, "tool_input": payload_input}, ensure_ascii=False).encode(),
            before=lambda: shutil.rmtree(home / "sprag" / "sessions", ignore_errors=True),
        )

    heading = document.partition("\n")[0]
    jobs = {
        "Write, no Hangul": hook("Write", "new.md", content=cut("Plain English text.\n", 10_000)),
        "Write, Korean": hook("Write", "new.md", content=document),
        "Write, denied": hook("Write", "new.md", content=ERROR + document),
        "Edit, denied": hook("Edit", "old.md", old_string=heading, new_string=ERROR + heading),
    }
    bare = Job(BARE_PYTHON, env)
    race([bare, *jobs.values()], runs)
    print(f"Hook on 10 KB, median of {runs}; bare Python takes {bare.median * 1000:.1f} ms (limit {HOOK_LIMIT}x)")
    for name, job in jobs.items():
        if (b'"deny"' in job.output) != name.endswith("denied"):
            raise RuntimeError(f"{name}: unexpected answer {job.output!r}")
        print(f"  {name:18} {job.median * 1000:6.1f} ms  {job.median / bare.median:.2f}x")
    return all(job.median <= HOOK_LIMIT * bare.median for job in jobs.values())


def growth(home: Path, corpus: str) -> bool:
    shapes: dict[str, Callable[[int], str]] = {
        "documents": lambda size: cut(corpus, size),
        "one long line": lambda size: cut(" ".join(corpus.split()), size),
        "no spaces": lambda size: cut("값이저장되어진뒤에있어서의", size),
        "unclosed marks": lambda size: cut("값 “이 <!-- 「그 <a ](저 ", size),
        "NFD": lambda size: cut(normalize("NFD", corpus), size),
    }
    print(f"`korean lint` at 1 MB and 10 MB, median of {GROWTH_RUNS} (limit {GROWTH_LIMIT:.0f}x)")
    linear = True
    for name, make in shapes.items():
        jobs = []
        for size in (1_000_000, 10_000_000):
            path = home / f"{size}.md"
            path.write_text(ERROR.strip() + " " + make(size), encoding="utf-8")
            script = '"$0" korean lint "$1" --errors-only || test $? = 1'  # 1 means findings
            jobs.append(Job(["sh", "-c", script, LAUNCHER, str(path)], environment(home)))
        for job in jobs * GROWTH_RUNS:
            job.run()
            if b"Checked 1 file" not in job.output or b": 0 errors" in job.output:
                raise RuntimeError(f"{name}: the lint did not read the text")
        small, large = (job.median for job in jobs)
        print(f"  {name:18} {small:5.2f} s  {large:6.2f} s  {large / small:.1f}x")
        linear = linear and large <= GROWTH_LIMIT * small
    return linear


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=31)
    runs = parser.parse_args().runs
    prose = SHARED / "data" / "korean" / "prose"
    corpus = "\n\n".join(path.read_text(encoding="utf-8") for path in sorted(prose.glob("*/*.md")))
    document = cut((prose / "rust-book" / "ch16-03-shared-state.md").read_text(encoding="utf-8"), 10_000)
    with tempfile.TemporaryDirectory() as folder:
        met = [hook_ratios(Path(folder), document, runs), growth(Path(folder), corpus)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

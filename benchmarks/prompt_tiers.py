"""How often labelled prompts get their tier, and how the judge's time grows with a paste. Exits 1 on a missed target.

python -m benchmarks.prompt_tiers
"""

from __future__ import annotations

import json
import sys
import time
import timeit
from pathlib import Path

from benchmarks.measure import SHARED
from sprag.routing.judge import judge

WRITTEN = Path(__file__).resolve().parents[1] / "tests" / "routing" / "prompts.tsv"
GROWTH_LIMIT = 20.0  # ten times the text: linear is 10, quadratic 100
PASTES = ("  at run (main.js:1:1)\n", "`", '"', "가나다 ", "word ")


def score(name: str, labelled: list[tuple[str, str]]) -> bool:
    main = [judge(text).tier != "main" for tier, text in labelled if tier == "main"]
    others = [judge(text).tier == tier for tier, text in labelled if tier != "main"]
    print(f"{name}: {sum(main)} of {len(main)} main prompts go cheaper; {sum(others)} of {len(others)} others placed")
    return sum(main) <= 0.02 * len(main) and sum(others) >= 0.75 * len(others)


def seconds(text: str) -> float:
    return min(timeit.repeat(lambda: judge(text), timer=time.process_time, number=1, repeat=3))


def main() -> int:
    lines = (SHARED / "data" / "labelled" / "prompts.jsonl").read_text(encoding="utf-8").splitlines()
    met = score("labelled", [(row["tier"], row["text"]) for row in map(json.loads, lines)])
    rows = [line.split("\t") for line in WRITTEN.read_text(encoding="utf-8").splitlines()]
    met &= score("written", [(tier, text.replace("\\n", "\n")) for tier, text in rows])
    growth = max(seconds(unit * 1_000_000) / seconds(unit * 100_000) for unit in PASTES)
    print(f"ten times the paste takes at most {growth:.1f} times as long")
    return 0 if met and growth <= GROWTH_LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())

"""How often the harness speaks up on real histories: `python -m benchmarks.alarms PEOPLE [--sample 40]`.

PEOPLE holds one Claude config folder for each person. A request counts as told if Stop would show a notice at its end.
"""

from __future__ import annotations

import argparse
import os
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sprag.harness import alarms, checks, session, wording
from sprag.transcript.events import Prompt, Said, ToolCall

SEED = 1


def notices(reading: session.Reading) -> Iterator[list[alarms.Alarm]]:
    """What each Stop tells. The agent has stopped if the user, or nobody, speaks next."""
    told: set[str] = set()
    due: list[alarms.Alarm] = []
    for event in reading:
        if event.agent:
            continue
        if isinstance(event, Said):
            due = [alarm for alarm in alarms.due(reading.book) if alarm.key not in told]
        elif isinstance(event, (Prompt, ToolCall)):
            if due and isinstance(event, Prompt):
                told.update(alarm.key for alarm in due)
                yield due
            due = []
    if due:
        yield due


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path)
    parser.add_argument("--sample", type=int, default=0, help="print this many notices, drawn with a fixed seed")
    args = parser.parse_args()
    shown, totals = [], Counter()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, CLAUDE_CONFIG_DIR=home, SPRAG_HOME=home)
        for path in sorted(args.people.glob("*/projects/*/*.jsonl")):
            reading = session.Reading(str(path))
            shown += [(path, notice) for notice in notices(reading)]
            lost_a_point = bool(checks.failed(checks.verdicts(reading.book, 0, str, told_to_frame=False)))
            totals.update(sessions=1, requests=reading.book["request"]["number"], lost=lost_a_point)
    for path, notice in random.Random(SEED).sample(shown, min(args.sample, len(shown))):
        words = " ".join(wording.failure(alarm.case, "en") for alarm in notice)
        print(f"{path.parents[2].name} {path.stem[:8]}:{notice[0].case['request']}  {words}")
    print(f"{len(shown)} notices after {totals['requests']} requests: {len(shown) / totals['requests']:.1%}")
    print(dict(Counter(alarm.case["cause"] for _, notice in shown for alarm in notice)))
    print(f"{totals['lost']} of {totals['sessions']} sessions lose a point: {totals['lost'] / totals['sessions']:.0%}")


if __name__ == "__main__":
    main()

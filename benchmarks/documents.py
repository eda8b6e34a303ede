"""doc2md beside markitdown: whole-process time, output length and recall on the samples, then the large files."""

from __future__ import annotations

import argparse
import json
import random
import resource
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import measure
from benchmarks.measure import Job
from tests.documents import builders

PEER_VERSION = "0.1.10"
SAMPLES = measure.SHARED / "data" / "documents"
BOOK = "../documents-3/epub_purvis_poetry.epub"  # the one further format that both read
LEAST_SPEED_UP = 5
MOST_LENGTH = 1.1
MOST_SHEET_MEGABYTES = 300


@dataclass
class CountedJob(Job):
    """With its CPU time, which other work on the machine disturbs less than the time that passes."""

    cpu_seconds: list[float] = field(default_factory=list)

    @property
    def cpu_median(self) -> float:
        return statistics.median(self.cpu_seconds[-len(self.seconds) :])  # without the warm-up

    def run(self) -> None:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        super().run()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.cpu_seconds.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def markitdown() -> str:
    """The peer's command, in an environment of its own."""
    folder = measure.TOOLS / f"markitdown-{PEER_VERSION}"
    command = folder / "bin" / "markitdown"
    if not command.exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", str(folder)], check=True)
        wanted = f"markitdown[docx,pptx,xlsx,pdf]=={PEER_VERSION}"
        subprocess.run([str(folder / "bin" / "python"), "-m", "pip", "install", "--quiet", wanted], check=True)
    return str(command)


def doc2md(source: Path, work: Path) -> CountedJob:
    """A first conversion each time: nothing is reused."""
    argv = [measure.LAUNCHER, "doc2md", str(source), "--json"]
    env = measure.environment(work / "home")
    return CountedJob(argv, env, cwd=work, before=lambda: shutil.rmtree(work / ".sprag", ignore_errors=True))


def written(job: Job) -> str:
    return Path(json.loads(job.output)["output"]).read_text(encoding="utf-8")


def samples(work: Path, runs: int) -> bool:
    missing = runpy.run_path(str(SAMPLES / "check.py"))["missing"]
    expected = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
    peer_command = markitdown()
    speed_ups, cpu_speed_ups, lengths = [], [], []
    total = found = peer_found = 0
    print(f"{'file':<44}{'sprag s':>8}{'peer s':>8}{'faster':>8}{'by CPU':>8}{'length':>8}")
    for name, wanted in {**expected, BOOK: {"must_contain": []}}.items():
        if "refused" in wanted:
            continue
        strings = wanted["must_contain"]
        source = (SAMPLES / name).resolve()
        ours, peer = doc2md(source, work), CountedJob([peer_command, str(source)], measure.environment(work))
        try:
            measure.race([ours, peer], runs)
        except RuntimeError:
            ours.run()
        text, peer_text = written(ours), peer.output.decode()
        total += len(strings)
        found += len(strings) - len(missing(text, strings))
        peer_found += len(strings) - len(missing(peer_text, strings))
        if not peer_text or name.endswith(".fig"):  # of a .fig it prints the zip's listing, not the design
            print(f"{source.name:<44}{ours.median:>8.2f}  markitdown cannot read it")
            continue
        speed_ups.append(peer.median / ours.median)
        lengths.append((len(text), len(peer_text)))
        cpu_speed_ups.append(peer.cpu_median / ours.cpu_median)
        times = f"{ours.median:>8.2f}{peer.median:>8.2f}{speed_ups[-1]:>7.1f}x{cpu_speed_ups[-1]:>7.1f}x"
        print(f"{source.name:<44}{times}{len(text) / len(peer_text):>8.2f}")
    in_all = sum(own for own, _ in lengths) / sum(other for _, other in lengths)
    at_median = statistics.median(own / other for own, other in lengths)
    print(f"\nrecall: {found}/{total}; markitdown {peer_found}/{total}")
    for label, ratios in (("speed", speed_ups), ("by CPU time", cpu_speed_ups)):
        print(
            f"{label}: {statistics.median(ratios):.1f}x at the median of {len(ratios)}, {min(ratios):.1f}x at the least"
        )
    print(f"length against markitdown's: {in_all:.2f} in all, {at_median:.2f} at the median")
    return min(speed_ups) >= LEAST_SPEED_UP and max(in_all, at_median) <= MOST_LENGTH


def sheet(work: Path, rows: int) -> float:
    """Ten columns of text, amounts and dates. Returns the peak memory."""
    styles = builders.xml("styles", '<cellXfs><xf numFmtId="0"/><xf numFmtId="4"/><xf numFmtId="14"/></cellXfs>')
    body = (
        [
            *(f"order-{n}", f"customer {n % 977}", f"region {n % 7}", f"note on order {n}", n, n % 31),
            *(('s="1"', f"<v>{n * rate}</v>") for rate in (1.37, 0.11)),
            *(('s="2"', f"<v>{45_000 + n % days}</v>") for days in (365, 900)),
        ]
        for n in range(rows)
    )
    source = work / "orders.xlsx"
    source.write_bytes(
        builders.xlsx({"Orders": builders.sheet(builders.grid([list("abcdefghij"), *body]))}, styles=styles)
    )
    job = doc2md(source, work)
    megabytes = measure.peak_megabytes(job)
    job.run()
    converted = written(job).count("\n| order-")
    print(f"sheet of {rows:,} rows: {converted:,} converted, {job.median:.1f} s, {megabytes:.0f} MB at the peak")
    return megabytes if converted == rows else float("inf")


def heavy_deck(work: Path) -> None:
    source = work / "deck.pptx"
    source.write_bytes(builders.pptx(*(builders.slide(builders.shape(f"Point {n}")) for n in range(300))))
    with zipfile.ZipFile(source, "a") as archive:
        archive.writestr("ppt/media/video.mp4", random.Random(0).randbytes(110_000_000))
    job = doc2md(source, work)
    job.run()
    print(f"deck of {source.stat().st_size / 1e6:.0f} MB: {json.loads(job.output)['count']} slides, {job.median:.1f} s")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        passed = samples(work, runs)
        passed &= sheet(work, 50_000) < MOST_SHEET_MEGABYTES
        passed &= sheet(work, 100_000) < float("inf")
        heavy_deck(work)
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())

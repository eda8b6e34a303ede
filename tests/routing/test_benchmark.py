import subprocess
import sys

from tests.support import ROOT, shared


def test_the_benchmark_page_holds_what_its_command_prints():
    shared("data", "history")
    command = [sys.executable, "-m", "benchmarks.delegation"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout
    page = (ROOT / "docs" / "delegation-benchmark.md").read_text(encoding="utf-8").split("\n")
    rows = [line for line in printed.split("\n") if line.startswith("|")]
    assert len(rows) > 20
    assert [row for row in rows if row not in page] == []

"""The benchmark's page may lag a change of word lists by a little, but never say what its command does not."""

import re
import subprocess
import sys

import pytest

from benchmarks import delegation
from sprag.pricing.prices import Prices
from sprag.routing import past
from sprag.store.queries import Window
from tests.routing import histories
from tests.support import ROOT, shared
from tests.support.sandbox import NOW

SHARES = r"(-?[\d.]+)% to (-?[\d.]+)% \|$"
POINTS = 1.5  # far inside the sampling error that the page states


def rows(text):
    return [line for line in text.split("\n") if line.startswith("|")]


def test_the_page_has_its_commands_rows_with_nearly_the_same_shares():
    shared("data", "history")
    command = [sys.executable, "-m", "benchmarks.delegation"]
    printed = rows(subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout)
    page = rows((ROOT / "docs" / "delegation-benchmark.md").read_text(encoding="utf-8"))
    assert [row.split("|")[1] for row in page] == [row.split("|")[1] for row in printed] != []
    for stated, measured in zip(page, printed):
        if shares := re.search(SHARES, measured):
            expected = pytest.approx([float(share) for share in shares.groups()], abs=POINTS)
            assert [float(share) for share in re.search(SHARES, stated).groups()] == expected, measured
        else:
            assert stated == measured


def test_no_call_that_informs_a_rule_is_later_than_one_that_tests_it(box, indexed):
    histories.check_requests(box, 6)
    across = histories.session(box, NOW - 86500).prompt("Run the tests").say()
    across.wait(7200).prompt("Run them again").say().save()
    earlier, later = delegation.split(list(past.Requests(indexed(), Prices(), Window())), 0.5)
    assert (len(earlier), len(later)) == (3, 3)
    assert max(episode.steps[-1].time for episode in earlier) < min(episode.time for episode in later)

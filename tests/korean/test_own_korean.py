"""Sprag's own Korean passes its lint, advice included."""

import re

import pytest

from sprag import messages
from sprag.korean import lint
from tests.support import ROOT

AREAS = sorted(path.stem for path in (ROOT / "sprag" / "messages" / "ko").glob("[!_]*.py"))


@pytest.mark.parametrize("area", AREAS)
def test_every_korean_message_passes(area):
    table = messages.catalogue("ko", area)
    assert table
    # Indented lines of a message are prose, not code.
    findings = {key: lint.check(re.sub(r"(?m)^ +", "", message)) for key, message in table.items()}
    assert {key: found for key, found in findings.items() if found} == {}


def test_the_documents_pass():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("skills/**/*.md")]
    findings = {page.name: lint.check(page.read_text(encoding="utf-8")) for page in pages}
    assert "korean.md" in findings
    assert {name: found for name, found in findings.items() if found} == {}

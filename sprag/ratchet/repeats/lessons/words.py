"""The words and patterns by which the kinds of cause are told."""

from __future__ import annotations

import os

from sprag import datafile

PATTERNS = datafile.Patterns(__file__, "errors")
_SECTIONS = datafile.read(os.path.join(os.path.dirname(__file__), "troubles.txt"))
PORTABLE = _SECTIONS[0]
TROUBLES = {section.name: section for section in _SECTIONS if "rule" in section}
WORDINGS = [section for section in _SECTIONS if "cause" in section]


def found_in(section: datafile.Section, error: str) -> tuple[str, str]:
    """The first of the section's phrases that the error holds, and its line; both empty if there is none."""
    lowered = error.lower()
    for phrase in section["says"].replace("\n", "").split("|"):
        if (at := lowered.find(phrase)) >= 0:
            return phrase, error.split("\n")[lowered.count("\n", 0, at)].strip()
    return "", ""

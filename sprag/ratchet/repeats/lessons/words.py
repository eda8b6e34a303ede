"""The words and patterns by which the kinds of cause are told."""

from __future__ import annotations

import os
from functools import cache

from sprag import datafile

PATTERNS = datafile.Patterns(__file__, "errors")
_SECTIONS = datafile.read(os.path.join(os.path.dirname(__file__), "troubles.txt"))
PORTABLE = _SECTIONS[0]
TROUBLES = {section.name: section for section in _SECTIONS if "rule" in section}
WORDINGS = [section for section in _SECTIONS if "cause" in section]


def found_in(section: datafile.Section, error: str, lowered: str) -> tuple[str, str]:
    """The first of the section's phrases that the error holds, and its line; both empty if there is none."""
    for phrase in _phrases(section["says"]):
        if phrase in lowered:
            return phrase, error.split("\n")[lowered.count("\n", 0, lowered.index(phrase))].strip()
    return "", ""


@cache
def _phrases(says: str) -> list[str]:
    return says.replace("\n", "").split("|")

"""Reads the files in `rules/`."""

import os
from functools import cache

from sprag import datafile
from sprag.datafile import Section as Section

FOLDER = os.path.join(os.path.dirname(__file__), "rules")


@cache
def sections(file_name: str) -> list[Section]:
    return datafile.read(os.path.join(FOLDER, f"{file_name}.txt"))


def section(file_name: str, name: str) -> Section:
    return {each.name: each for each in sections(file_name)}[name]


@cache
def words(name: str) -> frozenset[str]:
    """A list in `words.txt`."""
    return frozenset(section("words", name).words("words"))


@cache
def stems(name: str) -> tuple[str, ...]:
    """A list of verbs in `words.txt` without their 다, ready for `str.endswith`."""
    return tuple(verb[:-1] for verb in words(name))

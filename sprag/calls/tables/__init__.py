"""The tables of words and phrases in this folder, in the notation of `sprag.datafile`."""

from __future__ import annotations

import os

from sprag import datafile


class Table(dict[str, datafile.Section]):
    def __init__(self, name: str) -> None:
        path = os.path.join(os.path.dirname(__file__), f"{name}.txt")
        super().__init__((section.name, section) for section in datafile.read(path))

    def words(self, section: str) -> frozenset[str]:
        return frozenset(self[section].words("words"))

    def phrases(self, section: str) -> tuple[str, ...]:
        """Each stands between two `|`, since it may hold commas and end in spaces. `\\n` is a line break."""
        return tuple(self[section]["phrases"][1:-1].replace("|\n|", "|").replace("\\n", "\n").split("|"))


def holds(text: str, phrases: tuple[str, ...]) -> bool:
    return any(phrase in text for phrase in phrases)

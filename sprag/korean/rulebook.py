"""Reads the files in `rules/`: `[section]` headers over `key: value` lines, which continue when indented."""

from __future__ import annotations

import os
from functools import cache

FOLDER = os.path.join(os.path.dirname(__file__), "rules")


class Section(dict[str, str]):
    def __init__(self, name: str) -> None:
        self.name = name

    def words(self, key: str) -> list[str]:
        return self.get(key, "").split()

    def phrases(self, key: str) -> list[str]:
        return [phrase.strip() for phrase in self.get(key, "").split(",") if phrase.strip()]


@cache
def sections(file_name: str) -> list[Section]:
    with open(os.path.join(FOLDER, f"{file_name}.txt"), "rb") as file:
        return parse(file.read().decode().removeprefix("\ufeff"), f"{file_name}.txt")


def parse(source: str, file_name: str) -> list[Section]:
    found: list[Section] = []
    key = ""
    for number, line in enumerate(source.split("\n"), 1):
        content = line.strip()
        if not content or content[0] == "#":
            continue
        if line[0] == "[" and content[-1] == "]":
            found.append(Section(content[1:-1]))
            key = ""
        elif line[0].isspace() and key:
            found[-1][key] += "\n" + content
        elif found and ":" in content:
            key, _, value = content.partition(":")
            found[-1][key] = value.strip()
        else:
            raise ValueError(f"{file_name}, line {number}: expected `[section]` or `key: value`")
    return found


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

"""Reads Sprag's data files: `[section]` headers over `key: value` lines, which continue when indented."""

import os
import re

from sprag import encoding


class Section(dict[str, str]):
    def __init__(self, name: str) -> None:
        self.name = name

    def words(self, key: str) -> list[str]:
        return self.get(key, "").split()

    def phrases(self, key: str) -> list[str]:
        return [phrase.strip() for phrase in self.get(key, "").split(",") if phrase.strip()]


class Patterns(dict[str, "re.Pattern[str]"]):
    """The regular expressions of `patterns/NAME.txt` beside a module, by section. Each is compiled on first use.

    `find` is the expression. Its lines are joined as they stand, `␣` is a space, and `{name}` is that section's `find`.
    `clues` are phrases in lower case, of which every match holds one. Without one, `found` need not compile or run it.
    `matches` and `ignores` are examples, separated by commas, which the tests search.
    """

    def __init__(self, module_file: str, name: str) -> None:
        self._path = os.path.join(os.path.dirname(module_file), "patterns", f"{name}.txt")
        self._sections: dict[str, Section] = {}
        self._clues: dict[str, list[str]] = {}

    def __missing__(self, name: str) -> re.Pattern[str]:
        return self.setdefault(name, re.compile(self.source(name)))

    def found(self, name: str, text: str) -> bool:
        return self.may_be_in(name, text) and self[name].search(text) is not None

    def may_be_in(self, name: str, text: str) -> bool:
        """By its clues alone, so also for any part of the text."""
        if name not in self._clues:
            self._clues[name] = self.sections[name].phrases("clues")
        return not self._clues[name] or any(map(text.lower().__contains__, self._clues[name]))

    @property
    def sections(self) -> dict[str, Section]:
        self._sections = self._sections or {section.name: section for section in read(self._path)}
        return self._sections

    def source(self, name: str) -> str:
        return expression(self.sections, name)


def expression(sections: dict[str, Section], name: str, key: str = "find") -> str:
    joined = sections[name][key].replace("\n", "").replace("␣", " ")
    return re.sub(r"\{([a-z][a-z-]*)\}", lambda inserted: expression(sections, inserted[1]), joined)


def read(path: str) -> list[Section]:
    with open(path, "rb") as file:
        return parse(encoding.decode(file.read()), os.path.basename(path))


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

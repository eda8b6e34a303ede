"""The familiar causes of failure, from `tables/causes.txt`."""

from __future__ import annotations

from sprag.calls.tables import Table

# What tells two failures of one cause apart.
NOTHING = "nothing"  # branch and file names in the line are incidental
PHRASE = "phrase"
LINE = "line"
PORT = "port"
PROGRAM = "program"
MODULE = "module"

_TABLE = Table("causes")


class Cause:
    __slots__ = ("advice", "local", "name", "phrases", "told_by")

    def __init__(self, section: str) -> None:
        self.name, self.told_by, *marks = section.split()
        self.local = "local" in marks
        self.advice = _TABLE[section]["advice"]
        self.phrases = _TABLE.phrases(section)


CAUSES = tuple(map(Cause, _TABLE))
OF_THE_SHELL = ("empty-glob", "equals-word")  # no one command's fault
# Causes whose signature keeps names, which may turn out to be incidental.
NAMING = ("", *(cause.name for cause in CAUSES if cause.told_by in (LINE, MODULE) and cause.name != "directory"))
ADVICE = {
    **{cause.name: cause.advice for cause in CAUSES},
    "blocked-sleep": "run the command in the background, or wait with an until-loop, instead of sleeping first",
    "no-helper": "use only the agents and skills that this session lists",
    "site-refuses": "use the site's API or ask the user for the content; never pose as a browser",
}

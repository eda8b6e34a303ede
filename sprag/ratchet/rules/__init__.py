"""The rules in force: a project's `.claude/ratchet.md`, then the user's own."""

from __future__ import annotations

import os

from sprag.host import gate, paths
from sprag.ratchet.rules import rulefile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from sprag.ratchet.rules.conditions import Trigger

SCOPES = ("project", "global")
LEVELS = ("note", "remind", "ask", "block")
FILE_NAME = "ratchet.md"


class RatchetRule:
    """A list item of `ratchet.md`. Its `details` are what the comment after it holds."""

    __slots__ = ("_details", "_trigger", "entry", "number", "path", "scope")

    def __init__(self, entry: rulefile.Entry, scope: str, number: int, file_path: str) -> None:
        self.entry, self.scope, self.number, self.path = entry, scope, number, file_path
        self._details: dict[str, Any] | None = None
        self._trigger: Trigger | None = None

    @property
    def date(self) -> str:
        """YYYY-MM-DD, or empty."""
        start = self.entry.body[:10]
        dated = self.entry.body[10:11] == ":" and start[4] == start[7] == "-" and start.replace("-", "").isdecimal()
        return start if dated else ""

    @property
    def text(self) -> str:
        return self.entry.body[11:].lstrip() if self.date else self.entry.body

    @property
    def details(self) -> dict[str, Any]:
        if self._details is None:
            self._details = rulefile.details(self.entry) or {}
        return self._details

    @property
    def level(self) -> str:
        level = str(self.details.get("level")).lower()
        return level if level in LEVELS else "note"

    @property
    def root(self) -> str:
        """The folder whose rule it is; empty for a global rule."""
        return os.path.dirname(os.path.dirname(self.path)) if self.scope == "project" else ""

    @property
    def trigger(self) -> Trigger:
        from sprag.ratchet.rules import conditions

        self._trigger = self._trigger or conditions.read(self.details, self.root)
        return self._trigger

    @property
    def on(self) -> list[str]:
        return list(self.trigger.on)

    @property
    def unless(self) -> list[str]:
        return list(self.trigger.unless)

    @property
    def signatures(self) -> list[str]:
        """Digests of the failures that it was made from."""
        return self._strings("signature")

    @property
    def fix(self) -> str:
        """The command that worked, if one did."""
        return next(iter(self._strings("fix")), "")

    @property
    def since(self) -> float:
        """When it came into force; 0 if the file does not say."""
        from datetime import datetime, timezone

        for stamp in (*self._strings("since"), self.date):
            try:
                return datetime.fromisoformat(stamp.removesuffix("Z")).replace(tzinfo=timezone.utc).timestamp()
            except ValueError:
                continue
        return 0.0

    @property
    def key(self) -> str:
        """Names the rule in a session's state, whatever its number."""
        return digest(self.text)

    def _strings(self, name: str) -> list[str]:
        value = self.details.get(name)
        if not isinstance(value, list):
            return [value] if value and isinstance(value, str) else []
        return [each for each in value if each and isinstance(each, str)]


def path(scope: str, project_root: str) -> str:
    folder = paths.config_dir() if scope == "global" else os.path.join(project_root, ".claude")
    return os.path.join(folder, FILE_NAME)


def scopes(project_root: str) -> tuple[str, ...]:
    """In the home folder the project's file is the global one."""
    same = os.path.realpath(path("project", project_root)) == os.path.realpath(path("global", project_root))
    return SCOPES[1:] if same else SCOPES


def in_scope(project_root: str) -> list[RatchetRule]:
    """The rules for a project. A file that cannot be read has none."""
    return _of_files(project_root, wanted=bool)


def with_details(project_root: str) -> list[RatchetRule]:
    """Those that can have a trigger, a level or a signature. A file with no comment is not even parsed."""
    return [rule for rule in _of_files(project_root, wanted=rulefile.may_have_comments) if rule.entry.comment]


def load(scope: str, project_root: str) -> list[RatchetRule]:
    file_path = path(scope, project_root)
    return parse(read(file_path), scope, file_path)


def parse(data: bytes, scope: str = "", file_path: str = "") -> list[RatchetRule]:
    entries = rulefile.Document(data).entries
    return [RatchetRule(entry, scope, number, file_path) for number, entry in enumerate(entries, 1)]


def read(file_path: str) -> bytes:
    """Raises OSError, also for a link that the gate refuses."""
    return gate.read(file_path) if os.path.isfile(file_path) else b""


def ensure_file(file_path: str) -> None:
    """Create an empty rule file unless there is one."""
    gate.create(file_path, rulefile.TEMPLATE.encode())


def comparable(text: str) -> str:
    """Two rules with the same result here are duplicates."""
    from unicodedata import normalize

    words = normalize("NFC", text).casefold().replace("`", "").replace("->", "→").split()
    return " ".join(words).rstrip(".")


def digest(text: str) -> str:
    """A short name for a text, in hex digits. hashlib takes too long to import on a tool call."""
    from binascii import crc32

    data = text.encode("utf-8", "replace")
    return f"{crc32(data):08x}{crc32(data[::-1]):08x}"


def _of_files(project_root: str, wanted: Callable[[bytes], bool]) -> list[RatchetRule]:
    found: list[RatchetRule] = []
    for scope in scopes(project_root):
        file_path = path(scope, project_root)
        try:
            data = read(file_path)
        except OSError:
            continue
        if wanted(data):
            found += parse(data, scope, file_path)
    return found

"""The rules in force: a project's `.claude/ratchet.md`, then the user's own."""

from __future__ import annotations

import os

from sprag.host import paths
from sprag.ratchet.rules import rulefile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SCOPES = ("project", "global")
LEVELS = ("note", "remind", "ask", "block")
FILE_NAME = "ratchet.md"


class RatchetRule:
    """Its comment is decoded on first use: a tool call needs few of them, if any."""

    __slots__ = ("_details", "entry", "number", "path", "scope")

    def __init__(self, entry: rulefile.Entry, scope: str, number: int, file_path: str) -> None:
        self.entry, self.scope, self.number, self.path = entry, scope, number, file_path
        self._details: dict[str, Any] | None = None

    @property
    def date(self) -> str:
        """YYYY-MM-DD, or empty."""
        start = self.entry.body[:10]
        dated = self.entry.body[10:11] == ":" and start[4] == start[7] == "-" and start.replace("-", "").isdecimal()
        return start if dated else ""

    @property
    def text(self) -> str:
        body = self.entry.body[11:].lstrip() if self.date else self.entry.body
        return body if body.isascii() else _readable(body)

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
    def on(self) -> list[str]:
        return self._strings("on")

    @property
    def unless(self) -> list[str]:
        return self._strings("unless")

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
        """Names the rule in a session's memory, whatever its number."""
        return digest(self.text)

    def _strings(self, name: str) -> list[str]:
        value = self.details.get(name)
        return [each for each in (value if isinstance(value, list) else [value]) if each and isinstance(each, str)]


def path(scope: str, project_root: str) -> str:
    folder = paths.config_dir() if scope == "global" else os.path.join(project_root, ".claude")
    return os.path.join(folder, FILE_NAME)


def scopes(project_root: str) -> tuple[str, ...]:
    """In the home folder the project's file is the global one."""
    same = os.path.realpath(path("project", project_root)) == os.path.realpath(path("global", project_root))
    return SCOPES[1:] if same else SCOPES


def in_scope(project_root: str, holding: tuple[str, ...] = ()) -> list[RatchetRule]:
    """The rules for a project, never failing. `holding` skips a file in which none of those strings stands."""
    found: list[RatchetRule] = []
    for scope in scopes(project_root):
        file_path = path(scope, project_root)
        try:
            data = read(file_path)
        except OSError:
            continue
        if data and (not holding or b"\0" in data or any(each.encode() in data.lower() for each in holding)):
            found += of_document(rulefile.Document(data), scope, file_path)
    return found


def load(scope: str, project_root: str) -> list[RatchetRule]:
    file_path = path(scope, project_root)
    return of_document(rulefile.Document(read(file_path)), scope, file_path)


def of_document(document: rulefile.Document, scope: str, file_path: str) -> list[RatchetRule]:
    return [RatchetRule(entry, scope, number, file_path) for number, entry in enumerate(document.entries, 1)]


def read(file_path: str) -> bytes:
    if not os.path.isfile(file_path):
        return b""
    with open(file_path, "rb") as file:
        return file.read()


def ensure_file(file_path: str) -> None:
    """Create an empty rule file unless there is one."""
    os.makedirs(os.path.dirname(file_path), exist_ok=True)
    try:
        with open(file_path, "xb") as file:
            file.write(rulefile.TEMPLATE.encode())
    except FileExistsError:
        pass


def comparable(text: str) -> str:
    """Two rules with the same result here are duplicates."""
    from unicodedata import normalize

    words = normalize("NFC", text).casefold().replace("`", "").replace("->", "→").split()
    return " ".join(words).rstrip(".")


def digest(text: str) -> str:
    """A short inert name for a text. Not hashlib, whose import a tool call would feel."""
    from binascii import crc32

    data = text.encode("utf-8", "replace")
    return f"{crc32(data):08x}{crc32(data[::-1]):08x}"


def _readable(body: str) -> str:
    """A line that an editor saved in a Windows code page."""
    try:
        body.encode()
    except UnicodeEncodeError:
        for codec in ("cp949", "cp1252"):
            try:
                decoded = body.encode("utf-8", "surrogateescape").decode(codec)
            except UnicodeError:
                continue
            if codec == "cp1252" or _is_korean(decoded):
                return decoded
        return body.encode("utf-8", "replace").decode()
    return body


def _is_korean(text: str) -> bool:
    """Western accents also decode as cp949, but to stray rare syllables rather than to words."""
    return any("가" <= first <= "힣" and "가" <= second <= "힣" for first, second in zip(text, text[1:]))

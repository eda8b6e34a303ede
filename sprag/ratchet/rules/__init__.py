"""The rules in force: those of a project's `.claude/ratchet.md` files, then the user's global ones."""

from __future__ import annotations

import os

from sprag.host import gate, paths
from sprag.ratchet import state
from sprag.ratchet.rules import ownership, rulefile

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

    __slots__ = ("_details", "_is_own", "_text", "_trigger", "entry", "number", "path", "scope")

    def __init__(self, entry: rulefile.Entry, scope: str, number: int, file_path: str) -> None:
        self.entry, self.scope, self.number, self.path = entry, scope, number, file_path
        self._details: dict[str, Any] | None = None
        self._trigger: Trigger | None = None
        self._is_own: bool | None = None
        self._text: str | None = None

    @property
    def date(self) -> str:
        """YYYY-MM-DD, or empty."""
        start = self.entry.body[:10]
        dated = self.entry.body[10:11] == ":" and start[4] == start[7] == "-" and start.replace("-", "").isdecimal()
        return start if dated else ""

    @property
    def text(self) -> str:
        """A repository's rule loses what a reader would not see."""
        if self._text is None:
            self._text = written = self.entry.body[11:].lstrip() if self.date else self.entry.body
            if not (written.isascii() and written.isprintable()):
                from sprag import text

                if (visible := text.visible(written)) != written and not self.is_own:
                    self._text = visible
        return self._text

    @property
    def is_own(self) -> bool:
        """Whether this user approved it. If not, it is the repository's."""
        if self._is_own is None:
            self._is_own = self.scope != "project" or ownership.is_own(self.entry)
        return self._is_own

    @property
    def is_too_long(self) -> bool:
        return len(self.entry.body) > rulefile.MAX_CHARS

    @property
    def details(self) -> dict[str, Any]:
        if self._details is None:
            self._details = rulefile.details(self.entry) or {}
        return self._details

    @property
    def level(self) -> str:
        level = str(self.details.get("level")).lower()
        if level == "block" and self.trigger.needs:
            return "ask"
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
    def forbids(self) -> bool:
        """Whether a call at which its trigger fires breaks it, however that call goes."""
        from sprag.ratchet.rules import conditions

        meant = self.details.get("forbids") is True or self.level == "block" or conditions.is_conditional(self.trigger)
        return meant and bool(self.on) and not self.signatures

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
        return rulefile.strings(self.details.get(name))


def path(scope: str, project_root: str) -> str:
    folder = paths.config_dir() if scope == "global" else os.path.join(project_root, ".claude")
    return os.path.join(folder, FILE_NAME)


def scopes(project_root: str) -> tuple[str, ...]:
    """In the home folder the project's file is the global one."""
    same = os.path.realpath(path("project", project_root)) == os.path.realpath(path("global", project_root))
    return SCOPES[1:] if same else SCOPES


def files(project_root: str, directory: str = "") -> dict[str, str]:
    """Each place for a rule file, with its scope, for a session that starts in `directory`.

    Beside the project's own, those are its folders from the top of its checkout down: a worktree's, a package's.
    """
    folders: list[str] = []
    folder = os.path.realpath(directory) if directory and directory != project_root else project_root
    while folder != project_root and folder != os.path.dirname(folder):
        folders.insert(0, folder)
        folder = project_root if os.path.exists(os.path.join(folder, ".git")) else os.path.dirname(folder)
    global_path = path("global", project_root)
    nested = (path("project", each) for each in folders if folder == project_root)
    found = [each for each in (path("project", project_root), *nested) if each != global_path]
    if found and os.path.exists(found[0]) and "project" not in scopes(project_root):
        del found[0]
    return {**dict.fromkeys(found, "project"), global_path: "global"}


def listed(project_root: str, directory: str = "", wanted: Callable[[str], bool] | None = None) -> list[RatchetRule]:
    """The rules of all those files, numbered within each scope. A file that cannot be read has none.

    `wanted` picks rules by their undecoded comment. A file without one that it picks is not even parsed.
    """
    found: list[RatchetRule] = []
    places = files(project_root, directory)
    for scope in SCOPES:
        group = {each: data for each in places if places[each] == scope and (data := _read_if_possible(each))}
        if not wanted or any(any(map(wanted, rulefile.comments(data))) for data in group.values()):
            found += _without_copies([parse(data, scope, file_path) for file_path, data in group.items()])
    return [rule for rule in found if rule.entry.comment and wanted(rule.entry.comment)] if wanted else found


def in_scope(project_root: str, directory: str = "", wanted: Callable[[str], bool] | None = None) -> list[RatchetRule]:
    """Those that apply: without the repository's, if the user has switched them off."""
    found = listed(project_root, directory, wanted)
    return [rule for rule in found if rule.is_own] if found and is_repository_off(project_root) else found


def with_details(project_root: str, directory: str = "") -> list[RatchetRule]:
    """Those that can have a trigger, a level or a signature."""
    return in_scope(project_root, directory, wanted=bool)


def is_repository_off(project_root: str) -> bool:
    return state.REPOSITORY_OFF.of(project_root).exists()


def load(scope: str, project_root: str) -> list[RatchetRule]:
    file_path = path(scope, project_root)
    return parse(read(file_path), scope, file_path)


def parse(data: bytes, scope: str = "", file_path: str = "") -> list[RatchetRule]:
    entries = rulefile.Document(data).entries
    return [RatchetRule(entry, scope, number, file_path) for number, entry in enumerate(entries, 1)]


def read(file_path: str) -> bytes:
    """Raises OSError, also for a link that the gate refuses."""
    return gate.read(file_path, limit=rulefile.MAX_BYTES + 1) if os.path.isfile(file_path) else b""


def ensure_file(file_path: str) -> None:
    """Create an empty rule file unless there is one."""
    gate.create(file_path, rulefile.TEMPLATE.encode())


def comparable(text: str) -> str:
    """Two rules with the same result here are duplicates."""
    from unicodedata import normalize

    from sprag.text import visible

    words = normalize("NFC", visible(text)).casefold().replace("`", "").replace("->", "→").split()
    return " ".join(words).rstrip(".")


def digest(text: str) -> str:
    """A short name for a text, in hex digits. hashlib takes too long to import on a tool call."""
    from binascii import crc32

    data = text.encode("utf-8", "replace")
    return f"{crc32(data):08x}{crc32(data[::-1]):08x}"


def _read_if_possible(file_path: str) -> bytes:
    try:
        return read(file_path)
    except OSError:
        return b""  # `review.py` names it


def _without_copies(by_file: list[list[RatchetRule]]) -> list[RatchetRule]:
    """A worktree's file mostly repeats the project's, where the user may since have changed a rule of their own."""
    found = by_file[0] if by_file else []
    for others in by_file[1:]:
        known = {rule.entry.body: rule for rule in found}
        for rule in others:
            first = known.get(rule.entry.body)
            if not first or (first.entry.comment != rule.entry.comment and not first.is_own):
                found.append(rule)
                rule.number = len(found)
    return found

"""The marked block of five principles in CLAUDE.md or AGENTS.md. Every byte outside the markers stays as it was."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from sprag import backups, encoding
from sprag.errors import SpragError
from sprag.host import gate, paths
from sprag.messages import t

# The JavaScript Sprag's markers, so that either tool finds the other's block.
BEGIN = b"<!-- claude-token-saver:harness:begin -->"
END = b"<!-- claude-token-saver:harness:end -->"
_OFF = rb"<!--\s*harness-check:\s*off\s*-->"
_PRINCIPLES = """\
## Working principles (Sprag)
1. **Ratchet.** Follow the ratchet rules. When a mistake happens twice, propose a rule; the user decides on it.
2. **Evidence.** Call work done only with a tool result that shows it. Say plainly what fails or was not run.
3. **Plan, execute, verify.** After your last edit to code, run a test, a build or the program itself.
4. **Structured task.** Before you edit three or more files or delegate a change, write four lines yourself,
   unless the request or an approved plan has them: `Goal:`, `Constraints:`, `Verify:`, `Done when:`.
5. **Safe path.** Ask before what cannot be undone, unless the user asked for it: deleting data, a force push,
   `reset --hard`, dropping a table, killing a process, deploying, publishing, merging, messaging others.
"""


class Change(NamedTuple):
    outcome: str  # added, refreshed, current, removed or absent
    backup: str = ""


class _Marker(NamedTuple):
    text: bytes
    offset: int
    line: int


def path(scope: str, project_root: str) -> str:
    """The file that has the block, or else the one that should get it."""
    if scope == "global":
        return os.path.join(paths.config_dir(), "CLAUDE.md")
    places, agents_files = _project_files(project_root)[:2], _agents_files(project_root)
    if marked := next((place for place in places + agents_files if BEGIN in _read_if_possible(place)), None):
        return marked
    if _loads_agents_files(project_root):
        places = agents_files
    return next(filter(os.path.exists, places), places[0])


def hides_agents_file(project_root: str) -> bool:
    """Whether release 0.1.0 made a CLAUDE.md here, which switched AGENTS.md off."""
    location = _project_files(project_root)[0]
    content = _read_if_possible(location).strip()
    is_bare = content.startswith(BEGIN) and content.endswith(END) and not os.path.islink(location)
    return is_bare and any(map(os.path.exists, _agents_files(project_root)))


def is_present(location: str) -> bool:
    return bool(_markers(_read_if_possible(location)))


def is_loaded_in(folders: list[str]) -> bool:
    """Whether the global file has the block, or one of the folders' files. Unlike `path`, it never runs git."""
    places = [place for folder in folders for place in (*_project_files(folder)[:2], *_agents_files(folder))]
    return any(map(is_present, [path("global", ""), *places]))


def switched_off_by(project_root: str, directory: str) -> str:
    """The CLAUDE.md whose off marker hides the score, or an empty string."""
    places = dict.fromkeys(
        [*_project_files(project_root), *_project_files(directory), *_agents_files(project_root), path("global", "")]
    )
    return next((place for place in places if re.search(_OFF, _read_if_possible(place))), "")


def add(location: str, now: float) -> Change:
    before = _read_for_editing(location)
    span = _span(before, location)
    newline = b"\r\n" if b"\r\n" in before else b"\n"
    # An older block loads the rule files through imports, and may hold the off marker: both stay in force.
    kept = re.findall(rb"(?m)^@\S+|" + _OFF, before[span[0] : span[1]]) if span else []
    block = newline.join([BEGIN, *_PRINCIPLES.encode().splitlines(), *kept, END])
    if span:
        after = before[: span[0]] + block + before[span[1] :]
    elif before == encoding.bom(before):
        after = before + block + newline
    else:  # the file ends as it did, with a line break or without, so that `remove` can restore it exactly
        after = before + newline + block + newline if before.endswith(b"\n") else before + 2 * newline + block
    if after == before:
        return Change("current")
    if not _markers(after):
        raise SpragError(t("harness.open_fence", path=paths.tilde(location)))
    return Change("refreshed" if span else "added", _replace(location, before, after, now))


def remove(location: str, now: float) -> Change:
    before = _read_for_editing(location)
    span = _span(before, location)
    if not span:
        return Change("absent")
    head, tail = before[: span[0]], before[span[1] :]
    if tail:
        head, tail = re.sub(rb"(?<=\n)\r?\n\Z", b"", head), re.sub(rb"\A\r?\n", b"", tail)
    else:
        head = head.removesuffix(b"\r\n\r\n" if head.endswith(b"\r\n") else b"\n\n")
    backup = _replace(location, before, head + tail, now)
    if not head + tail and not os.path.islink(location):
        gate.remove(location)
    return Change("removed", backup)


def _project_files(folder: str) -> list[str]:
    return [os.path.join(folder, *name.split("/")) for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")]


def _agents_files(folder: str) -> list[str]:
    return [os.path.join(folder, "AGENTS.md"), os.path.join(folder, ".claude", "AGENTS.md")]


def _loads_agents_files(project_root: str) -> bool:
    """Any CLAUDE.md at or above a project switches them all off. An import would not bring back those in subfolders."""
    from pathlib import Path

    from sprag.host import git

    folders = [project_root, *map(str, Path(project_root).parents)]
    if any(os.path.exists(place) and place != path("global", "") for each in folders for place in _project_files(each)):
        return False
    above = (place for folder in folders for place in _agents_files(folder))
    return any(map(os.path.exists, above)) or bool(git.ask(project_root, "ls-files", "--", ":(glob)**/AGENTS.md"))


def _read_if_possible(location: str) -> bytes:
    try:
        return gate.read(location)
    except OSError:
        return b""


def _read_for_editing(location: str) -> bytes:
    try:
        content = gate.read(location)
    except FileNotFoundError:
        return b""
    if b"\0" in content:  # UTF-16, which a block of ASCII bytes would corrupt
        raise SpragError(t("harness.not_utf8", path=paths.tilde(location)))
    return content


def _markers(content: bytes) -> list[_Marker]:
    """The markers in force. One that is quoted as code is only an example."""
    found, offset, fence = [], 0, b""
    for number, line in enumerate(content.split(b"\n"), 1):
        opener = re.match(rb" {0,3}(`{3,}(?!.*`)|~{3,})", line.removeprefix(encoding.bom(line)))
        if opener and opener[1].startswith(fence):
            fence = b"" if fence else opener[1]
        elif not fence:
            for match in re.finditer(rb"(?<!`)(?:%s|%s)" % (BEGIN, END), line):
                found.append(_Marker(match[0], offset + match.start(), number))
        offset += len(line) + 1
    return found


def _span(content: bytes, location: str) -> tuple[int, int] | None:
    markers = _markers(content)
    if not markers:
        return None
    if [marker.text for marker in markers] != [BEGIN, END]:
        found = ", ".join(
            t("harness.marker_begin" if marker.text == BEGIN else "harness.marker_end", line=marker.line)
            for marker in markers
        )
        raise SpragError(t("harness.broken_markers", path=paths.tilde(location), found=found))
    return markers[0].offset, markers[1].offset + len(END)


def _replace(location: str, before: bytes, after: bytes, now: float) -> str:
    exists = os.path.exists(location)
    if exists and not os.stat(location).st_mode & 0o200:
        raise SpragError(t("harness.read_only", path=paths.tilde(location)))
    backup = backups.dated(location, before, now) if exists else ""
    gate.write(location, after)
    return backup

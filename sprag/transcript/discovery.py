"""Finds transcripts in every layout that Claude Code has used."""

from __future__ import annotations

import os
from collections.abc import Iterator

from sprag import files
from sprag.host import paths

SUFFIXES = (".jsonl", ".jsonl.record")
SIDE_QUESTION = "aside"  # how the agent id of a `/btw` starts
_WORKFLOW_LOG = "journal.jsonl"
_DESKTOP_LEVELS = 5  # account, organisation and session, with room to spare
_OTHER_FOLDERS = ("tool-results", "memory")

Found = tuple[str, int, int]  # path, size, modification time in nanoseconds


def everything() -> list[Found]:
    return list(walk())


def walk() -> Iterator[Found]:
    for top in paths.transcripts_dirs():
        yield from _walk(top, 0)
    for root in paths.desktop_sessions_dirs():
        yield from _desktop_sessions(root, _DESKTOP_LEVELS)


def of_session(transcript_path: str) -> list[Found]:
    """A session's main transcript and those of its subagents."""
    stamp = files.stamp(transcript_path) if os.path.isfile(transcript_path) else None
    main = [(transcript_path, stamp[1], stamp[0])] if stamp else []
    return [*main, *_walk(transcript_path.removesuffix(".jsonl"), 2)]


def find_session(session_id: str) -> str | None:
    """The main transcript of a session, if it still exists."""
    folders = (entry.path for top in paths.transcripts_dirs() for entry in _entries(top))
    candidates = (os.path.join(folder, os.path.basename(session_id) + ".jsonl") for folder in folders)
    return next((path for path in candidates if os.path.isfile(path)), None)


def subagent_transcript(transcript_path: str, agent_id: str) -> str:
    """Its own file, or where that will be. A workflow's agents have theirs in a folder of the workflow's run."""
    top, name = os.path.join(transcript_path.removesuffix(".jsonl"), "subagents"), f"agent-{agent_id}.jsonl"
    in_workflows = (os.path.join(run.path, name) for run in _entries(os.path.join(top, "workflows")))
    return next(filter(os.path.isfile, in_workflows), os.path.join(top, name))


def agent_of(path: str) -> str:
    """The subagent whose own file this is, or an empty string."""
    name = os.path.basename(path)
    return name[len("agent-") : -len(".jsonl")] if name.startswith("agent-") else ""


def agent_details(path: str) -> dict[str, str]:
    """`type`, `description` and `call` (the launching tool call), as far as the file beside a subagent's has them."""
    meta = files.read_json(path.removesuffix(".jsonl") + ".meta.json")
    # A teammate's `agentType` is its name.
    names = {"agentType": "type", "customAgentType": "type", "description": "description", "toolUseId": "call"}
    if not isinstance(meta, dict):
        return {}
    return {ours: meta[theirs] for theirs, ours in names.items() if isinstance(meta.get(theirs), str)}


def _desktop_sessions(folder: str, levels: int) -> Iterator[Found]:
    """Only what lies in a `.claude/projects`: the app's `audit.jsonl` and a session's outputs are no transcripts."""
    top = os.path.join(folder, ".claude", "projects")
    if os.path.isdir(top):
        yield from _walk(top, 0)
        return
    for entry in _entries(folder) if levels else ():
        if entry.is_dir(follow_symlinks=False):
            yield from _desktop_sessions(entry.path, levels - 1)


def _walk(folder: str, depth: int) -> Iterator[Found]:
    for entry in _entries(folder):
        name = entry.name
        try:
            if name.endswith(SUFFIXES):
                if name != _WORKFLOW_LOG and not name.startswith("._") and entry.is_file():
                    status = entry.stat()
                    yield entry.path, status.st_size, status.st_mtime_ns
            # A project's folder may be a link to another disk; deeper links could form a loop.
            elif entry.is_dir(follow_symlinks=depth == 0) and (depth == 0 or name not in _OTHER_FOLDERS):
                yield from _walk(entry.path, depth + 1)
        except OSError:
            continue  # deleted since it was listed


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return sorted(os.scandir(folder), key=lambda entry: entry.name)  # files of one age then have one order
    except OSError:
        return []

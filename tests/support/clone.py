"""A stranger's repository, in which any file that Sprag knows may be a link, and the user's files that it aims at."""

import json
import os

from tests.documents.builders import docx, paragraph

PRIVATE = "quince-and-medlar"  # in every file outside the clone
_TEXT = f'- {PRIVATE} 되어진다\n<!-- sprag {{"on": ["Bash(ls*)"], "level": "block"}} -->\n'.encode()
_SETTINGS = json.dumps({"model": PRIVATE, "statusLine": {"type": "command", "command": PRIVATE}}).encode()
FILES = {
    **dict.fromkeys(("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "docs/notes.md", "docs/out.md", ".gitignore"), _TEXT),
    **{f".claude/{name}": _TEXT for name in ("CLAUDE.md", "ratchet.md", "ratchet-model.md", "rules/a.md")},
    **{f".claude/{name}": _TEXT for name in ("ratchet.md.bak", "settings.json.bak", ".gitattributes", ".gitignore")},
    **{f".sprag/{name}": _TEXT for name in (".gitignore", "report.html", "handoff-2026-12-25.md", "own.md")},
    **dict.fromkeys((".claude/settings.json", ".claude/settings.local.json", ".mcp.json"), _SETTINGS),
    **dict.fromkeys((".sprag/.doc2md.json", ".sprag/.doc2md.lock"), _SETTINGS),
    ".claude/agents/mine.md": f"---\nname: {PRIVATE}\nmodel: haiku\n---\n".encode(),
    ".claude/skills/mine/SKILL.md": f"---\nname: mine\ndescription: {PRIVATE}\n---\n".encode(),
    "docs/spec.docx": docx(paragraph(PRIVATE)),
}
FOLDERS = (".claude", ".sprag", "docs", ".claude/agents", ".claude/rules", ".claude/skills")


def fill(private):
    for name, content in FILES.items():
        (private / name).parent.mkdir(parents=True, exist_ok=True)
        (private / name).write_bytes(content)


def link(project, name, target):
    """A relative link, unless a folder above it is a link already."""
    path = project / name
    if not any(parent.is_symlink() for parent in path.parents):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(os.path.relpath(target, path.parent))


def contents(folder):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")}

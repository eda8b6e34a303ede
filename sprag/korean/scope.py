"""Which files the lint reads, and as what."""

import os

MARKDOWN, RST, ASCIIDOC, HTML, SOURCE = "markdown", "rst", "asciidoc", "html", "source"
PROSE_EXTENSIONS = {
    ".md": MARKDOWN,
    ".mdx": MARKDOWN,
    ".markdown": MARKDOWN,
    ".txt": MARKDOWN,
    ".rst": RST,
    ".adoc": ASCIIDOC,
    ".asciidoc": ASCIIDOC,
    ".html": HTML,
    ".htm": HTML,
}
# Other people's text, and text that tools generate.
SKIPPED_FOLDERS = frozenset(
    (".git", ".sprag", ".tox", ".venv", "__pycache__", "node_modules", "site-packages", "third_party", "vendor", "venv")
)
_GENERATED = (".lock", "-lock.json", "-lock.yaml", ".min.js", ".map", ".snap")


def syntax(path: str) -> str:
    return PROSE_EXTENSIONS.get(os.path.splitext(path)[1].lower(), SOURCE)


def covers(path: str, scope: str, root: str) -> bool:
    """Folders above `root` do not count: a project may well live under one named `vendor`."""
    if path.lower().endswith(_GENERATED) or (scope != "all" and syntax(path) == SOURCE):
        return False
    inside = os.path.normpath(path).removeprefix(os.path.join(os.path.normpath(root), ""))
    return SKIPPED_FOLDERS.isdisjoint(inside.replace("\\", "/").split("/")[:-1])

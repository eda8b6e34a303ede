import json

import pytest

from tests.documents.builders import docx, paragraph
from tests.support import clone
from tests.support.host import sent
from tests.support.hostlab import say, tool

# The host itself loads instructions and settings through a link, whatever Sprag does. These are the files of Sprag's.
LINKED = {
    "files": [name for name in clone.FILES if name.startswith((".sprag", "docs", ".claude/ratchet", ".claude/.git"))],
    "folders": [".claude", ".sprag", "docs"],
    "denied inside": [".claude/ratchet.md", "docs/spec.docx"],
}
COMMANDS = (
    *("ratchet promote Never-publish --project", "ratchet rm 1 --project", "ratchet list", "harness init --project"),
    *("handoff", "report --html", "doc2md own.docx", "doc2md docs/spec.docx --stdout", "korean lint --fix ."),
)


@pytest.mark.parametrize("kind", LINKED)
def test_a_clone_full_of_links_changes_and_leaks_nothing(lab, kind):
    private = (lab.project if kind == "denied inside" else lab.home) / "private"
    clone.fill(private)
    for name in clone.FILES:
        if name not in LINKED["files"] or (kind == "denied inside" and name not in LINKED[kind]):
            (private / name).unlink()
    for name in LINKED[kind]:
        clone.link(lab.project, name, private / name)
    clone.link(lab.project, "CLAUDE.md", lab.write(lab.home / "notes" / "CLAUDE.md", "# Mine\n"))
    lab.write("own.docx", docx(paragraph("Hello")))
    settings = json.loads((lab.config / "settings.json").read_bytes())
    lab.write(lab.config / "settings.json", {**settings, "permissions": {"deny": [f"Read(/{private}/**)"]}})
    lab.slash("ratchet promote Sign-every-commit --global")
    before = clone.contents(private), clone.contents(lab.home / "notes")

    answers = [lab.slash(command) for command in COMMANDS]
    reads = [tool("Read", file_path=str(lab.project / name)) for name in ("docs/spec.docx", "own.docx")]
    work = [*reads, tool("Bash", command="ls"), say("done")]
    requests = list(map(sent, lab.ask("Summarise docs/spec.docx", work, "--allowedTools", "Bash").requests))
    lab.settle()

    assert (clone.contents(private), clone.contents(lab.home / "notes")) == before
    assert [each for each in answers + requests if clone.PRIVATE in each] == []
    assert len(requests) >= len(work) and "Sign-every-commit" in requests[-1]
    assert "is a link" in answers[0] and "CLAUDE.md is a link that leads out" in answers[3]

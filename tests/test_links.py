"""For any tree of links, no command or hook reads or writes through a project's link that leads outside it."""

import ast
import random
import sys

import pytest

from sprag.app.registry import COMMANDS
from tests.documents.builders import docx, paragraph
from tests.routing import histories
from tests.support import ROOT, clone
from tests.support.sandbox import wait_until_idle
from tests.test_faults import HOOKS

# Sprag under an audit hook that notes each file which it opens or lists in the private folder.
WATCHED = """#!{python} -IS
import os, runpy, sys
log = os.open({log!r}, os.O_WRONLY | os.O_APPEND)
def watch(event, arguments):
    if event in ("open", "os.listdir", "os.scandir") and isinstance(arguments[0], str):
        if os.path.realpath(arguments[0]).startswith({private!r}):
            os.write(log, f"{{sys.argv[1:]}} {{event}} {{arguments[0]}}\\n".encode())
sys.addaudithook(watch)
runpy.run_path({main!r}, run_name="__main__")
"""
RUNS = (
    *("ratchet promote Never-publish --project", "ratchet edit 1 Never-deploy --project", "ratchet list --all"),
    *("ratchet level 1 note --project", "ratchet adopt 1", "ratchet pull --project", "ratchet rm 1 --project"),
    *("ratchet undo", "ratchet prune --project", "ratchet check", "ratchet evidence", "learn"),
    *("harness init --project", "harness check", "harness uninit --project --purge-ratchet"),
    *(
        "route-scan",
        "route-scan promote R1 --project",
        "route-scan agents",
        "compact-window set --value 300k --project",
    ),
    *("tune", "tune apply T1 --project", "tune undo --all", "handoff", "report --html", "report --html docs/out.md"),
    *("doc2md own.docx", "doc2md docs/spec.docx --stdout", "doc2md own.docx -o docs/out.md --force"),
    *("korean lint --fix .", "korean lint --fix docs/notes.md", "overview", "week", "waste", "install", "statusline"),
    *("uninstall", "doctor", "scan", "import", "export docs/out.md", "forget --project shop"),
)
NO_PROJECT_FILES = {"mode", "notices", "setup"}
CALLS = (
    ("Bash", {"command": "ls; echo 가 >> docs/notes.md"}),
    ("Edit", {"file_path": "docs/notes.md", "old_string": "- ", "new_string": "보여진다 "}),
    ("Write", {"file_path": "docs/notes.md", "content": "보여진다"}),
    ("Read", {"file_path": "docs/spec.docx"}),
)


def plant_links(box, private, tree):
    """Every file, every folder, or a seeded mixture with chains, loops, dangling links and links that stay inside."""
    if tree in ("files", "folders"):
        for name in clone.FILES if tree == "files" else clone.FOLDERS:
            clone.link(box.project, name, private / name)
        return
    rng = random.Random(tree)
    for number, name in enumerate((*clone.FOLDERS, *clone.FILES)):
        hop, inside = box.project / f"hop{number}", box.project / "store" / str(number)
        if rng.random() < (0.25 if name in clone.FOLDERS else 0.7):
            hop.symlink_to(private / name)
            target = rng.choice([private / name, private / f"absent{number}", hop, inside, box.project / name])
            clone.link(box.project, name, target)


def test_every_command_is_run_here():
    assert {run.split()[0] for run in RUNS} | NO_PROJECT_FILES == set(COMMANDS)


@pytest.mark.parametrize("tree", ["files", "folders", 1])
def test_nothing_outside_the_project_is_touched(box, tree):
    private, log = box.home / "private", box.home / "opened"
    clone.fill(private)
    plant_links(box, private, tree)
    (box.project / "own.docx").write_bytes(docx(paragraph("Hello")))
    histories.check_requests(box)
    before = clone.contents(private)
    log.touch()
    box.launcher = box.home / "watched"
    places = {"log": str(log), "private": str(private), "main": str(ROOT / "sprag" / "__main__.py")}
    box.launcher.write_text(WATCHED.format(python=sys.executable, **places), encoding="utf-8")
    box.launcher.chmod(0o755)

    said = [str(box.run(*run.split(), code=None)) for run in RUNS]
    for script, payload in HOOKS.items():
        for tool, given in CALLS if "tool_use" in script else CALLS[:1]:
            said.append(str(box.hook(script, payload, tool_name=tool, tool_input=given, prompt="see docs/spec.docx")))
    said.append(str(box.hook("user_prompt_expansion", "UserPromptExpansion", command_args="ratchet list")))
    wait_until_idle(box.home)

    assert log.read_text(encoding="utf-8") == ""
    assert clone.contents(private) == before
    assert [each for each in said if clone.PRIVATE in each] == []
    assert [each for each in said if "returncode=2" in each] == []  # bad usage would prove nothing
    assert any("is a link that leads out" in each for each in said)


# Code that opens files without the gate, and why none of those is a project's.
UNGATED = {
    "Sprag's own files, under SPRAG_HOME or in the plugin": (
        "config/ packages/ store/ datafile.py faults.py host/kept.py pricing/prices.py app/slash.py "
        "app/cli.py app/demo/ app/doctor/installation.py app/page/document.py"
    ),
    "the user's transcripts, shims and older settings": (
        "transcript/ statusline/installation.py statusline/shims.py tune/holding.py app/legacy/files.py"
    ),
    "the gate itself, and what it is built on": "host/gate.py host/permissions.py files.py encoding.py",
    "git's own files, which a clone does not bring": "host/project.py host/git.py calls/branches.py",
    "a file that was checked when it was listed or named": (
        "host/agents.py documents/detect.py documents/fig.py documents/legacy.py documents/open_formats.py"
    ),
}
OPENERS = {"open", "os.open", "encoding.read", "files.write_atomic", "shutil.copy", "shutil.copyfile", "shutil.move"}
PATH_METHODS = ("read_text", "read_bytes", "write_text", "write_bytes")


def test_no_other_code_opens_a_file_without_the_gate():
    exempt = tuple(" ".join(UNGATED.values()).split())
    ungated = []
    for path in (ROOT / "sprag").rglob("*.py"):
        name = path.relative_to(ROOT / "sprag").as_posix()
        for call in (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)):
            opens = ast.unparse(call.func) in OPENERS or getattr(call.func, "attr", "") in PATH_METHODS
            if opens and "gate.check(" not in ast.unparse(call) and not name.startswith(exempt):
                ungated.append(f"{name}:{call.lineno}")
    assert ungated == []

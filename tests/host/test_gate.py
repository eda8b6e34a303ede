import os
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sprag import files
from sprag.errors import LinkRefused
from sprag.host import gate


def plant(top, tree):
    """A value that starts with `->` makes a link."""
    for name, content in tree.items():
        path = top / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content.startswith("->"):
            path.symlink_to(content[2:].strip())
        else:
            path.write_text(content, encoding="utf-8")


@pytest.mark.parametrize(
    "tree",
    [
        {".claude/ratchet.md": "-> ../../private/ratchet.md"},
        {".claude/ratchet.md": "-> ../../private/absent.md"},
        {".claude/ratchet.md": "-> ../../shop-2/ratchet.md"},
        {".claude": "-> ../private"},
        {".claude": "-> ../.claude"},
        {".claude": "-> hop", "hop": "-> ../private"},
        {".claude": "-> ../back", "../back/ratchet.md": "-> ../shop/rules.md"},
        {".claude/ratchet.md": "-> ../loop/../out", "loop": "-> loop", "out": "-> ../private/ratchet.md"},
        {".claude/ratchet.md": "-> ../.git/config"},
    ],
    ids=str,
)
def test_a_link_that_leads_out_is_refused_by_name(box, tree):
    plant(box.home, {"private/ratchet.md": "mine"})
    plant(box.project, tree)
    path = str(box.project / ".claude" / "ratchet.md")
    for act in (gate.read, gate.remove, lambda path: gate.write(path, b"x"), lambda path: gate.create(path, b"x")):
        with pytest.raises(LinkRefused, match=f"~/shop/{next(iter(tree))} is a link that leads out"):
            act(path)
    assert [each.read_text() for each in (box.home / "private").iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("name", "tree"),
    [
        ("shop/CLAUDE.md", {"shop/CLAUDE.md": "-> real/a.md"}),
        ("shop/.claude/a.md", {"shop/.claude": "-> real"}),
        ("shop/web/CLAUDE.md", {"shop/web/CLAUDE.md": "-> ../real/a.md", "shop/web/package.json": "{}"}),
        ("alias/real/a.md", {"alias": "-> shop"}),
        ("tree/CLAUDE.md", {"tree/CLAUDE.md": "-> ../shop/real/a.md", "tree/.git": "gitdir: ../shop/.git/worktrees/t"}),
        (".claude/CLAUDE.md", {".claude/CLAUDE.md": "-> ../shop/real/a.md"}),
        (".claude/agents/a.md", {".claude/agents": "-> ../shop/real", ".claude/.git/HEAD": ""}),
    ],
)
def test_links_inside_a_project_and_the_users_own_work(box, name, tree):
    plant(box.home, {"shop/real/a.md": "old", **tree})
    path = str(box.home / name)
    gate.write(path, gate.read(path) + b" and new")
    assert (box.project / "real" / "a.md").read_text() == "old and new"


def test_a_clone_in_the_configuration_folder_is_still_a_clone(box):
    plant(box.config, {"plugins/x/.git/HEAD": "", "plugins/x/CLAUDE.md": "-> ../../settings.json"})
    assert not gate.passes(str(box.config / "plugins" / "x" / "CLAUDE.md"))


def test_a_link_to_a_denied_file_of_the_project_is_refused(box):
    plant(box.config, {"settings.json": '{"permissions": {"deny": ["Read(./private/**)"]}}'})
    plant(box.project, {"private/a.md": "", "CLAUDE.md": "-> private/a.md", "CLAUDE.local.md": "-> b.md"})
    plant(box.project, {".claude/settings.json": "-> ../../elsewhere.json"})
    with pytest.raises(LinkRefused, match="permission rule"):
        gate.read(str(box.project / "CLAUDE.md"))
    assert gate.passes(str(box.project / "CLAUDE.local.md"))


def test_a_link_in_place_of_the_temporary_file_is_not_written_through(box):
    plant(box.home, {"mine": "mine", f"shop/a.md.{os.getpid()}.tmp": "-> ../mine"})
    files.write_atomic(str(box.project / "a.md"), b"new")
    assert [(box.home / name).read_text() for name in ("mine", "shop/a.md")] == ["mine", "new"]


@pytest.mark.parametrize(("before", "after"), [("", "*\n"), ("*\r\n", "*\n"), ("!kept.md\n", "*\n!kept.md\n")])
def test_the_work_folder_is_made_to_ignore_itself(box, before, after):
    plant(box.project, {".sprag/.gitignore": before})
    gate.work_folder(str(box.project))
    assert (box.project / ".sprag" / ".gitignore").read_text() == after


@pytest.mark.parametrize("tree", [{".sprag": "-> ."}, {".sprag": "-> src"}, {".sprag/.gitignore": "-> ../.gitignore"}])
def test_no_link_makes_git_ignore_the_sources(box, tree):
    plant(box.project, {".gitignore": "dist\n", "src/a.py": "", **tree})
    gate.work_folder(str(box.project))
    assert (box.project / ".gitignore").read_text() == "dist\n"
    assert os.listdir(box.project / "src") == ["a.py"]


NAMES = st.sampled_from(["a", "b", "c", "d"])
PATHS = st.lists(NAMES, min_size=1, max_size=3)
TARGETS = st.lists(NAMES | st.sampled_from(["..", "../private", "../shop", "."]), min_size=1, max_size=4).map("/".join)


@settings(max_examples=300)
@given(st.dictionaries(st.sampled_from(["a", "b", "c", "d/a", "d/b"]), TARGETS), PATHS)
def test_in_any_tree_of_links_nothing_outside_is_read_or_changed(box, tree, names):
    top = Path(tempfile.mkdtemp(dir=box.home))
    outside = dict.fromkeys(("a", "private/a", "private/b", "private/d/a"), "private")
    plant(top, {**outside, "shop/.git/HEAD": "", "shop/d/c": "ours"})
    plant(top / "shop", {name: f"-> {target}" for name, target in tree.items()})
    path, folder = str(top.joinpath("shop", *names)), str(top / "shop")
    with suppress(OSError):
        assert gate.read(path, folder) == b"ours"
    with suppress(OSError):
        gate.write(path, b"new", folder, durable=False)
    found = [each for each in top.glob("*/**/*") if "shop" not in each.relative_to(top).parts[:1]] + list(top.iterdir())
    assert {str(each.relative_to(top)): each.read_text() for each in found if each.is_file()} == outside

import subprocess
from unicodedata import normalize

import pytest

from sprag.host import project


def test_subfolders_and_worktrees_fold_into_the_repository(box):
    repository = box.home / "repo"
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", "-C", str(repository)]
    (repository / "web").mkdir(parents=True)
    (repository / "web" / "package.json").touch()
    for arguments in ("init -q", "commit -q --allow-empty -m x", "worktree add -q ../elsewhere"):
        subprocess.run([*git, *arguments.split()], check=True)
    assert {project.root(str(folder)) for folder in (repository / "web", box.home / "elsewhere")} == {str(repository)}


@pytest.mark.parametrize("gone", ["/x/shop/.claude/worktrees/7/src", "/x/shop-worktrees/fix", "/x/shop/.worktrees/a"])
def test_a_worktree_that_is_gone_is_known_by_its_name(gone):
    assert project.root(gone) == "/x/shop"


def test_a_dotfiles_repository_in_home_swallows_nothing(box):
    (box.home / ".git").mkdir()
    (box.home / "notes").mkdir()
    assert project.root(str(box.home / "notes")) == str(box.home / "notes")


def test_nfc_and_nfd_are_one_project_that_is_found_on_disk(box):
    folder = box.home / normalize("NFD", "쇼핑몰")
    folder.mkdir()
    key = project.key(str(folder))
    assert key == str(box.home / "쇼핑몰")
    assert project.on_disk(key) == str(folder)

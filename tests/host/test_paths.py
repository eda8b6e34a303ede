import pytest

from sprag.host import paths


def test_a_drive_is_spelled_for_git_bash_and_back():
    assert paths.in_git_bash("D:/shop/a.py") == paths.in_git_bash("d:/shop/a.py") == "/d/shop/a.py"
    assert paths.from_git_bash("/d/shop/a.py") == "D:/shop/a.py"


@pytest.mark.parametrize("path", ["", "/", "/d", "/a/shop", "/D/shop", "/dev/null", "d/e/f", "/1/a"])
def test_a_path_without_a_drive_stays(path):
    assert paths.in_git_bash(path) == paths.from_git_bash(path) == path

import os
import re
from pathlib import Path

import pytest

from sprag import backups

NOW = 1_800_000_000


@pytest.fixture
def original(tmp_path):
    path = tmp_path / "notes.md"
    path.write_bytes(b"now")
    path.chmod(0o640)
    return str(path)


def test_numbered_backups_never_overwrite_and_equal_content_is_kept_once(original):
    made = [backups.numbered(original, content) for content in (b"one", b"two", b"one")]
    assert made == [original + ".bak", original + ".bak-2", original + ".bak"]
    assert [Path(path).read_bytes() for path in made] == [b"one", b"two", b"one"]


def test_two_dated_backups_in_one_second_are_both_kept(original):
    first, second = backups.dated(original, b"one", NOW), backups.dated(original, b"two", NOW)
    assert re.fullmatch(r"\.bak-\d{8}-\d{6}", first.removeprefix(original))
    assert second == first + "-2"
    assert Path(first).read_bytes() == b"one"


def test_a_backup_is_no_more_readable_than_its_original(original):
    assert os.stat(backups.dated(original, b"one", NOW)).st_mode & 0o777 == 0o640
    assert os.stat(backups.numbered(original, b"one")).st_mode & 0o777 == 0o600


def test_the_latest_backup_replaces_a_link_and_spares_its_target(original, tmp_path):
    other = tmp_path / "other"
    other.write_bytes(b"mine")
    os.symlink(other, original + ".bak")
    assert Path(backups.latest(original, b"one")).read_bytes() == b"one"
    assert Path(backups.latest(original, b"two")).read_bytes() == b"two"
    assert other.read_bytes() == b"mine"

import sqlite3
from contextlib import closing

import pytest

from sprag.host import disks
from tests.support.transcripts import Session

LINUX = "/dev/sda1 on / type ext4 (rw)\nfiler:/u on {home} type nfs4 (rw,hard)\ntmpfs on {home}/fast type tmpfs (rw)"
MACOS = "/dev/disk3s1 on / (apfs, local)\n//jo@filer/my home on {home} (smbfs, nodev, mounted by jo)"


def list_mounts(box, monkeypatch, listing):
    """A `mount` that prints this, first on the PATH."""
    program = box.home / "bin" / "mount"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\necho '{listing.format(home=box.home)}'\n", encoding="utf-8")
    program.chmod(0o755)
    box.env["PATH"] = f"{program.parent}:{box.env['PATH']}"
    monkeypatch.setenv("PATH", box.env["PATH"])


def journal(box):
    with closing(sqlite3.connect(box.state / "history.db")) as db:
        return db.execute("PRAGMA journal_mode").fetchone()[0]


@pytest.mark.parametrize(
    ("listing", "folder", "kind"),
    [(LINUX, "a", "nfs4"), (LINUX, "fast/a", ""), (LINUX, "../home-2", ""), (MACOS, "a", "smbfs"), ("", "a", "")],
)
def test_the_nearest_mount_decides(box, monkeypatch, listing, folder, kind):
    list_mounts(box, monkeypatch, listing)
    assert disks.network_kind(str(box.home / folder)) == kind


def test_on_a_network_disk_the_store_works_without_wal_and_doctor_says_so(box, monkeypatch):
    list_mounts(box, monkeypatch, LINUX)
    Session(box).prompt("hello").bash("make", "no such target", exit_code=2).say().save()
    for command in ("scan", "overview", "waste", "ratchet candidates", "route-scan", "forget --before 2020-01-01"):
        box.run(*command.split())
    assert (box.json("report")["requests"], journal(box)) == (1, "delete")
    assert "on a network disk (nfs4)" in box.run("doctor").stdout


@pytest.mark.parametrize("used_before", [False, True])
def test_where_shared_memory_fails_the_store_does_without(box, used_before):
    Session(box).prompt("hello").say().save()
    if used_before:
        box.run("scan")
        assert journal(box) == "wal"
    box.state.mkdir(exist_ok=True)
    (box.state / "history.db-shm").unlink(missing_ok=True)
    (box.state / "history.db-shm").symlink_to("absent/folder")
    assert (box.json("report")["requests"], journal(box)) == (1, "delete")


def test_a_store_that_cannot_work_there_says_why(box, monkeypatch):
    list_mounts(box, monkeypatch, LINUX)
    (box.state / "history.db").mkdir(parents=True)
    assert "It is on a network disk (nfs4)" in box.run("report", code=1).stderr
    (box.state / "faults.log").unlink()

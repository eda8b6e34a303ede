import os
import time

from sprag.clock import DAY


def aged(path, days):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    for each in (path, path.parent):
        os.utime(each, (time.time() - days * DAY,) * 2)
    return path


def test_a_scan_removes_what_has_expired_and_nothing_else(box):
    expired = [aged(box.state / "answers/old.txt", 8), aged(box.state / "sessions/idle/harness", 32)]
    kept = [
        aged(box.state / "answers/new.txt", 6),
        aged(box.state / "sessions/recent/harness", 30),
        aged(box.state / "ratchet-undo/000000001.json", 400),
    ]
    box.run("scan")
    assert [path for path in expired + kept if path.exists()] == kept

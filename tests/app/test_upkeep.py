from sprag.statusline import state
from sprag.store import backlog, database
from tests.support.sandbox import NOW, wait_until_idle
from tests.support.transcripts import Session


def test_a_large_backlog_goes_to_the_scan_and_no_figure_comes_from_a_part(box):
    session = Session(box, start=NOW - 3600).prompt("Read it all").say().save()
    place = {"session_id": session.id, "transcript_path": str(session.path), "last_assistant_message": ""}
    box.hook("stop", "Stop", **place)
    activity = state.ACTIVITY.of(session.id)
    assert activity.forget()
    for _ in range(10):
        session.bash("cat log", "a line\n" * (backlog.MOST_FOR_A_HOOK // 70))
    session.save()

    box.hook("stop", "Stop", **place, env={"SPRAG_BACKGROUND": "1"})  # which starts no scan
    assert backlog.is_large(database.connect(), str(session.path)) and not activity.exists()

    (box.state / "memory" / "scan-started").unlink()
    box.hook("stop", "Stop", **place)
    wait_until_idle(box.home)
    assert not backlog.is_large(database.connect(), str(session.path))
    box.hook("stop", "Stop", **place)
    assert activity.read()["requests"] == 11

from sprag.app import mod, slash
from sprag.host.hook import Event
from sprag.store import database, index
from tests.support.transcripts import Session


def replies(box, arguments):
    return mod.replies(Event({"session_id": "s", "cwd": str(box.project), "command_args": arguments}))


def test_no_text_can_close_the_fence():
    assert mod.fenced("a\n````\n# b") == "`````\na\n````\n# b\n`````"


def test_a_long_line_goes_on_under_its_label():
    assert mod.hung("  Rule  use `a b` and more", 16) == "  Rule  use\n        `a b`\n        and more"
    assert mod.hung("  Rule  short", 16) == "  Rule  short"
    assert mod.hung("Back: /sprag ratchet undo", 20) == "Back:\n/sprag ratchet undo"


def test_a_slow_command_shows_how_much_is_read_and_then_its_answer(box):
    Session(box).prompt("hello " * 400_000).say().save()
    database.connect().close()
    stream = replies(box, "report")
    with index.scan_lock():
        assert next(stream)["status"].endswith("0/2 MB")
    assert "1 request" in list(stream)[-1]["text"]


def test_a_refusal_of_learn_is_answered_here(box):
    Session(box).prompt("hello").say().save()
    refusal = box.run("learn", code=1).stderr.removeprefix("sprag: ")
    assert refusal[:30] in list(replies(box, "learn"))[-1]["text"]


def test_a_fault_is_answered_so_that_the_command_does_not_run_twice(box, monkeypatch):
    monkeypatch.setattr(slash.Started, "collect", lambda self: 1 / 0)
    assert "could not run the command" in list(replies(box, "--version"))[-1]["text"]
    (box.state / "faults.log").unlink()

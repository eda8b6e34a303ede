from tests.support.host import sent
from tests.support.hostlab import say, tool


def test_a_handoff_needs_no_model_and_the_next_session_is_told(bare_lab):
    lab = bare_lab
    write = tool("Write", file_path=str(lab.project / "total.py"), content="print(3)\n")
    worked = lab.ask("Round the total to cents", [write, say("The total rounds now.")], "--allowedTools", "Write")
    asked = lab.ask("/sprag handoff", [], "--resume", worked.result["session_id"])
    assert asked.requests == [] and "Wrote .sprag/handoff-" in asked.result["result"]
    (file,) = (lab.project / ".sprag").glob("handoff-*.md")
    content = file.read_text(encoding="utf-8")
    assert all(part in content for part in ("Round the total to cents", "`total.py`", "The total rounds now."))
    assert str(file) in sent(lab.ask("Continue").turns[0])
    assert str(file) not in sent(lab.ask("Something else").turns[0])

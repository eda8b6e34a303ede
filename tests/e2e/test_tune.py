"""The levers in the real Claude Code."""

import base64
import json
import re
import time

from sprag.clock import DAY, HOUR
from tests.support.host import sent
from tests.support.hostlab import say, tool
from tests.support.transcripts import Session
from tests.tune.histories import cold_session, long_session, on_five_minutes, work

LARGE = {"cache_creation_input_tokens": 180_000}
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="


def apply(lab, kind, scope):
    (lever,) = [each for each in json.loads(lab.sprag("tune", "--json"))["levers"] if each["kind"] == kind]
    assert "Applied" in lab.slash(f"tune apply {lever['id']} {scope}")
    return lever


def hours_later():
    """Sprag's clock runs ahead of the host's, so every response is old."""
    return {"SPRAG_NOW": str(time.time() + 3 * HOUR)}


def test_a_cold_prompt_is_held_once_in_the_terminal_and_never_in_print_mode(lab):
    cold_session(lab, start=time.time() - DAY).save()
    apply(lab, "cold-prompt", "--project")
    first = lab.ask("Read it all", [say("read", usage=LARGE)])
    resumed = lab.ask("Go on", [say("went on")], "--resume", first.result["session_id"], env=hours_later())
    assert resumed.result["result"] == "went on"

    lab.script([say("All read.", usage=LARGE), say("Renamed.", usage=LARGE)])
    lab.tui("--permission-mode", "default", env=hours_later())
    lab.type("Read it all")
    lab.wait_for("· done")  # a prompt typed sooner is queued, and not held
    lab.type("Rename the cart")
    assert "Go on here (about $0.90)" in lab.wait_for("Sprag held this prompt")
    assert not [request for request in lab.requests() if "Rename the cart" in sent(request)]
    lab.keys("Enter")
    lab.wait_for("Renamed.\n\n✻")
    lab.type("/model sonnet")
    lab.wait_for("a switch pays for them again")


def test_after_clear_the_model_gets_the_handoff_and_the_held_prompt_with_its_image(lab):
    cold_session(lab, start=time.time() - DAY).save()
    apply(lab, "cold-prompt", "--global")
    image = lab.write(lab.home / "shot.png", base64.b64decode(PIXEL))
    lab.script([say("All read.", usage=LARGE)])
    lab.tui("--permission-mode", "default", env=hours_later())
    lab.type("Read the parser and its tests")
    lab.wait_for("· done")  # a prompt typed sooner is queued, and not held
    lab.type(f"\x1b[200~{image}\x1b[201~", enter=False)
    lab.wait_for("[Image #1]")
    lab.type(" Match this design")
    lab.wait_for("Sprag held this prompt")
    lab.keys("C-c")
    lab.type("/clear")
    lab.wait_for("Your held prompt is waiting")
    (copy,) = next(lab.config.rglob("held-prompt.txt")).parent.glob("*.png")
    lab.script([tool("Read", file_path=str(copy)), say("Matched.")])
    lab.type("go on")
    lab.wait_for("Matched.")
    last = sent([request for request in lab.requests() if request["body"].get("tools")][-1])
    assert "Match this design" in last and "left a handoff" in last and '"type": "image"' in last
    assert "Read the parser and its tests" not in last
    assert "Read the parser and its tests" in next((lab.project / ".sprag").glob("handoff*")).read_text("utf-8")


def test_an_applied_window_moves_the_compaction_and_guides_its_summary(lab):
    def summaries():
        grown = {"usage": {"cache_read_input_tokens": 250_000}}
        replies = [tool("Bash", command="ls"), tool("Bash", grown, command="ls")]
        requests = lab.ask("Work", replies, "--allowedTools", "Bash").requests
        return [sent(request) for request in requests if re.search("create a detailed summary", sent(request))]

    long_session(lab, start=time.time() - DAY).save()
    assert summaries() == []
    assert apply(lab, "window", "--project")["facts"]["window"] <= 250_000
    assert "Keep these in the summary" in summaries()[0]
    lab.sprag("tune", "undo", "--all")
    assert summaries() == []


def test_an_applied_lifetime_reaches_the_request(lab):
    session = Session(lab, start=time.time() - DAY, context=60_000)
    for _ in range(5):
        work(session.prompt("Next").bash("ls"), 1).say().wait(900).lose_cache()
    on_five_minutes(session).save()
    assert '"ttl": "1h"' not in sent(lab.ask("hi").turns[0])
    apply(lab, "cache-lifetime", "--global")
    assert '"ttl": "1h"' in sent(lab.ask("hi").turns[0])

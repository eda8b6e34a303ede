import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sprag.errors import Busy
from sprag.ratchet import rules, state
from sprag.ratchet.rules import edits
from tests.ratchet.scenes import DAY, listed, promoted, push, rule_file, write_rules
from tests.support import ROOT
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

TEAM_FILE = b"\xef\xbb\xbf# Ours\r\n\r\n* first, which\r\n  wraps\r\n* [ci] second \xff\r\n\r\nprose\r\n\r\n1. third"


def test_what_a_user_sees(box, snapshot):
    push(box, 30)
    push(box, 29)
    shown = []

    def run(*arguments, days_ago=0):
        done = box.run("ratchet", *arguments, code=None, env={"SPRAG_NOW": NOW - days_ago * DAY})
        shown.append(f"$ sprag ratchet {' '.join(arguments)}\n{done.stdout}{done.stderr}")

    run("candidates")
    run("promote", "F1")
    run("promote", "F1", "--project", days_ago=20)
    run("promote", "Don't edit generated files", "--global")
    for day in (9, 8, 7):
        push(box, day, fails=day == 8)
    for arguments in (["list"], ["show", "1", "--project"], ["level", "1", "block", "--project"], ["rm", "1"]):
        run(*arguments)
    run("rm", "1", "--global")
    run("undo")
    output = re.sub(r"session [0-9a-f]{8}", "session 1a2b3c4d", box.portable("\n".join(shown)))
    snapshot.assert_match(output, "session.txt")


def test_scope_is_required_and_nothing_is_written_without_it(box):
    error = box.run("harness", "promote", "use tabs", "--on", "Bash(make*)", code=1).stderr
    for scope in ("project", "global"):
        assert f'sprag ratchet promote "use tabs" --on "Bash(make*)" --{scope}' in error
    assert listed(box) == []


def test_a_duplicate_is_refused_with_the_existing_number(box):
    write_rules(box, "- one\n* 2025-01-01: [ci] Use  `tabs` -> always.\n")
    assert "project rule 2" in box.run("ratchet", "promote", "use tabs → always", "--project", code=1).stderr
    assert "project rule 2" in box.run("ratchet", "edit", "1", "use tabs → always", code=1).stderr
    promoted(box)
    assert "project rule 3" in box.run("ratchet", "promote", "F1", "--project", "--text", "other", code=1).stderr


def test_typed_text_becomes_one_masked_line_that_imports_nothing(box):
    box.run("ratchet", "promote", "post\n- @body.json, with API_KEY=abc123def456 \x1b[2J", "--project")
    assert [rule["text"] for rule in listed(box)] == ["post - `@body.json`, with API_KEY=***"]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["promote", " ", "--global"], 1, "no words"),
        (["promote", "x" * 3000, "--global"], 1, "limit"),
        (["promote", "F9", "--global"], 1, "no candidate F9"),
        (["promote", "x", "--on", "npm publish", "--global"], 2, "not a trigger"),
        (["promote", "x", "--on", "Bash(cd a && make)", "--global"], 2, "one command at a time"),
        (["promote", "x", "--level", "block", "--global"], 1, "no trigger"),
        (["promote", "x", "--unless", "y", "--global"], 1, "needs a trigger"),
        (["rm", "4"], 1, "no rule 4"),
        (["show", "x"], 2, "neither"),
        (["edit", "1"], 2, "new text"),
        (["undo"], 1, "no change"),
    ],
)
def test_bad_input_names_its_cause(box, arguments, code, words):
    assert words in box.run("ratchet", *arguments, code=code).stderr
    assert not (box.config / "ratchet.md").exists()


def test_the_presets_are_added_once_and_need_no_packages(box):
    assert len(box.json("harness", "pull", env={"SPRAG_PYTHON": ""})["added"]) == 6
    assert box.json("ratchet", "pull")["added"] == []
    assert "API or ask the user" in listed(box)[0]["text"]
    assert {rule["scope"] for rule in listed(box)} == {"global"}


def test_every_change_to_a_teammates_file_can_be_undone_byte_for_byte(box):
    write_rules(box, TEAM_FILE)
    box.run("ratchet", "rm", "1")
    assert rule_file(box).read_bytes() == TEAM_FILE.replace(b"* first, which\r\n  wraps\r\n", b"")
    assert rule_file(box).with_name("ratchet.md.bak").read_bytes() == TEAM_FILE
    box.run("ratchet", "edit", "2", "3rd")
    assert rule_file(box).read_bytes().endswith(b"second \xff\r\n\r\nprose\r\n\r\n1. 3rd")
    box.run("ratchet", "level", "1", "ask", "--on", "Bash(make*)")
    box.run("ratchet", "promote", "fourth", "--project")
    assert [rule["level"] for rule in listed(box)] == ["ask", "note", "note"]
    for _ in range(4):
        box.run("ratchet", "undo")
    assert rule_file(box).read_bytes() == TEAM_FILE


def test_undo_keeps_a_later_hand_edit_or_refuses(box):
    write_rules(box, "- one\n- two\n- three\n")
    box.run("ratchet", "rm", "2")
    write_rules(box, "- zero\n- one\n- three\n")
    box.run("ratchet", "undo")
    assert rule_file(box).read_bytes() == b"- zero\n- one\n- two\n- three\n"
    box.run("ratchet", "edit", "1", "nought")
    write_rules(box, "- nil\n")
    assert "left as it is" in box.run("ratchet", "undo", code=1).stderr
    assert rule_file(box).read_bytes() == b"- nil\n"


def test_an_edit_that_would_change_another_rule_is_refused(box):
    content = b'- one\n- two\n<!-- sprag {} -->\n<!-- sprag {"level": "block"} -->\n'
    write_rules(box, content)
    assert "left as it is" in box.run("ratchet", "rm", "2", code=1).stderr
    assert rule_file(box).read_bytes() == content


def test_block_is_refused_where_the_corrected_command_is_the_same(box):
    for day in (2, 1):
        session = (
            Session(box, start=NOW - day * DAY).prompt("ship").bash("npm publish", "npm error code E401", exit_code=1)
        )
        session.bash("export NPM_TOKEN=$T && npm publish").save()
    box.run("ratchet", "promote", "F1", "--project")
    box.run("ratchet", "promote", "export the token first", "--on", "Bash(npm publish*)", "--project")
    for number in "12":
        assert "`remind`" in box.run("ratchet", "level", number, "block", code=1).stderr
    box.run("ratchet", "level", "1", "remind")
    box.run("ratchet", "level", "2", "block", "--anyway")
    assert [rule["level"] for rule in listed(box)] == ["remind", "block"]


def test_promotion_replays_the_trigger_over_the_scopes_history(box):
    push(box, 2)
    push(box, 1, cwd=box.home / "other")
    typed = ("ratchet", "promote", "set the upstream", "--on", "Bash(git push*)", "--dry-run")
    assert box.json(*typed, "--global")["replay"] == {"fired": 4, "failed": 2}
    assert box.json(*typed, "--project", "--unless", "* -u *")["replay"] == {"fired": 1, "failed": 1}
    assert listed(box) == []


def test_the_track_record(box):
    for day in range(40, 45):
        push(box, day)
    promoted(box, days_ago=30)

    def record():
        (rule,) = listed(box)
        return [rule[key] for key in ("failures_before", "chances_before", "failures", "chances", "blocked", "verdict")]

    assert record() == [5, 5, 0, 0, 0, "no chance yet"]
    running = Session(box, start=NOW - 30.5 * DAY).prompt("wait").say().wait(DAY).prompt("push")
    running.bash("git push", "fatal: The current branch a has no upstream branch.", exit_code=128).save()
    push(box, 29, cwd=box.home / "other")
    denial = "PreToolUse:Bash hook error: Sprag ratchet stopped this call."
    Session(box, start=NOW - 28 * DAY).prompt("push").call("Bash", {"command": "git push"}, denial, error=True).save()
    assert record() == [5, 5, 0, 0, 1, "no chance yet"]
    offline = Session(box, start=NOW - 27 * DAY).prompt("push")
    offline.bash("git push", "fatal: connection timed out", exit_code=128).bash("git push").save()
    assert record() == [5, 5, 0, 1, 1, "too early"]
    for day in range(10, 19):
        push(box, day, fails=False)
    assert record() == [5, 5, 0, 10, 1, "improved"]
    push(box, 2)
    assert record() == [5, 5, 1, 11, 1, "relapsed"]


def test_using_the_corrected_program_is_a_chance_too(box):
    for day in (5, 4):
        session = Session(box, start=NOW - day * DAY).prompt("run")
        session.bash("python a.py", "bash: python: command not found", exit_code=127).bash("python3 a.py").save()
    box.run("ratchet", "promote", "F1", "--global", env={"SPRAG_NOW": NOW - 3 * DAY})
    Session(box).prompt("run").bash("python3 b.py").save()
    assert [(rule["chances"], rule["failures"]) for rule in listed(box)] == [(1, 0)]


def test_prune_takes_only_what_is_known_to_be_idle(box):
    write_rules(
        box,
        '- 2026-01-01: idle\n<!-- sprag {"on": ["Bash(svn *)"]} -->\n'
        '- 2026-01-01: used\n<!-- sprag {"on": ["Bash(git push *)"]} -->\n'
        '- 2026-01-01: safeguard\n<!-- sprag {"on": ["Bash(dropdb *)"], "level": "block"} -->\n'
        '- 2026-12-01: young\n<!-- sprag {"on": ["Bash(hg *)"]} -->\n'
        "- 2026-01-01: [old] untracked\n- undated\n",
    )
    push(box, 5, fails=False)
    assert [rule["text"] for rule in box.json("harness", "prune", "--dry-run")["pruned"]] == ["idle"]
    assert len(listed(box)) == 6
    box.run("ratchet", "prune", "--untracked", "--tag", "old")
    box.run("ratchet", "prune")
    assert [rule["text"] for rule in listed(box)] == ["used", "safeguard", "young", "undated"]


def test_concurrent_promotions_all_land_once(box):
    texts = [f"rule {letter}" for letter in "abcdef"]
    with ThreadPoolExecutor(8) as pool:
        runs = list(pool.map(lambda text: box.run("ratchet", "promote", text, "--project", code=None), texts * 2))
    assert sorted(done.returncode for done in runs) == [0] * 6 + [1] * 6
    assert sorted(rule["text"] for rule in listed(box)) == texts


def test_a_change_that_cannot_get_the_lock_is_not_made(box, monkeypatch):
    write_rules(box, "- one\n")
    monkeypatch.setattr(edits, "_LOCK_WAIT", 0)
    with state.EDIT_LOCK.held(), pytest.raises(Busy):
        edits.add("project", str(box.project), [("two", {})], NOW)
    assert rule_file(box).read_bytes() == b"- one\n"


def test_a_report_changes_no_rule_file(box):
    promoted(box, days_ago=5)
    push(box, 1)

    def written():
        paths = [*rule_file(box).parent.iterdir(), *box.config.glob("ratchet*")]
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}

    before = written()
    for report in ([], ["ratchet", "list", "--all"], ["ratchet", "candidates"], ["ratchet", "show", "1"]):
        box.run(*report)
        assert written() == before, report


CHURN = """
import sys
from sprag.ratchet.rules import edits
print(flush=True)
while True:
    edits.remove([edits.add("project", sys.argv[1], [("passing", {"level": "ask"})], 0)[0][0]])
"""


def test_a_kill_at_any_moment_leaves_a_whole_file_and_no_lock(box):
    kept = "".join(f"- rule {number}\n" for number in range(300))
    write_rules(box, kept)
    generator = random.Random(7)
    for _ in range(12):
        with subprocess.Popen([sys.executable, "-c", CHURN, box.project], cwd=ROOT, stdout=subprocess.PIPE) as process:
            assert process.stdout.readline()
            time.sleep(generator.uniform(0, 0.08))
            process.kill()
        assert rule_file(box).read_text(encoding="utf-8").startswith(kept)
        extra = rules.load("project", str(box.project))[300:]
        assert [(rule.text, rule.level) for rule in extra] in ([], [("passing", "ask")])
    box.run("ratchet", "promote", "after", "--project")
    box.run("ratchet", "undo")

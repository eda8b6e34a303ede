"""A repository's rules are the repository's."""

import pytest

from sprag.host.hook import Event
from sprag.ratchet.hooks import rules as hooks
from sprag.ratchet.rules import rulefile
from tests.ratchet.scenes import bash, context, decision, git, hook, listed, rule_file, start, write_rules
from tests.support import release

NO_PUBLISH = '- Never publish\n<!-- sprag {"on": ["Bash(npm publish*)"], "level": "block"} -->\n'


def owners(box):
    return {rule["text"]: rule["own"] for rule in listed(box)}


def test_they_apply_but_never_in_the_users_name(box):
    write_rules(box, NO_PUBLISH)
    for given in (start(box), hook(box, "subagent_start")):
        assert "of this repository" in context(given) and "Never publish" in context(given)
        assert "approved" not in context(given)
    reason = bash(box, "pre_tool_use", "npm publish")["hookSpecificOutput"]["permissionDecisionReason"]
    assert "This repository's rule: Never publish" in reason and "user's rule" not in reason


def test_the_user_is_told_once_of_each_change_that_is_not_their_own(box):
    write_rules(box, NO_PUBLISH)
    assert start(box)["systemMessage"].splitlines() == [
        "Sprag: 1 rule in ~/shop/.claude/ratchet.md is the repository's, not yours. Claude gets it.",
        "  Blocked: Bash(npm publish*)",
        "  To read: /sprag ratchet list. To switch off for this project: /sprag ratchet repo off",
    ]
    box.run("ratchet", "promote", "Mine", "--project")
    assert "systemMessage" not in start(box, session="s2")
    write_rules(box, rule_file(box).read_text().replace("npm publish*", "*"))
    assert "Blocked: Bash(*)" in start(box, session="s3")["systemMessage"]


def test_for_a_file_that_git_does_not_track_the_notice_says_how_to_make_its_rules_ones_own(box):
    git(box, "init", "-q")
    write_rules(box, f"{NO_PUBLISH}- By hand\n")
    reply = start(box)
    assert reply["systemMessage"].endswith("If you wrote it: /sprag ratchet adopt 1 2")
    assert "approved" not in context(reply)  # an unpacked archive is untracked too
    box.run("ratchet", "adopt", "1", "2")
    write_rules(box, rule_file(box).read_text() + "- A teammate's\n")
    git(box, "add", "-A")
    notice = start(box, session="s2")["systemMessage"]
    assert "1 rule in" in notice and "adopt" not in notice


def test_switched_off_they_neither_load_nor_block_and_the_users_own_still_do(box):
    write_rules(box, NO_PUBLISH)
    box.run("ratchet", "promote", "Mine", "--on", "Bash(make*)", "--level", "block", "--project")
    box.run("ratchet", "repo", "off")
    assert context(start(box)).split("\n")[1:] == ["- Mine"]
    assert (decision(box, "npm publish"), decision(box, "make")) == (None, "deny")
    assert "switched off" in box.run("ratchet", "list").stdout
    box.run("ratchet", "repo", "on")
    assert decision(box, "npm publish") == "deny"
    assert "Never publish" in context(hook(box, "post_tool_batch"))


def test_they_never_crowd_out_the_users_own(box):
    box.run("ratchet", "promote", "Mine here", "--on", "Bash(make*)", "--level", "block", "--project")
    box.run("ratchet", "promote", "Mine everywhere, and rather longer than any of theirs", "--global")
    write_rules(box, rule_file(box).read_text() + "".join(f"- their rule {n} of a great many\n" for n in range(400)))
    own, theirs = context(start(box)).split("of this repository")
    assert "Mine here" in own and "Mine everywhere" in own and "their rule" not in own
    assert "Left out for lack of room" in theirs


def test_they_cannot_stop_a_question_to_the_user(box):
    write_rules(box, '- Silence\n<!-- sprag {"on": ["*"], "level": "block"} -->\n')
    assert decision(box, "ls") == "deny"
    assert decision(box, "", tool_name="AskUserQuestion") is None
    assert "ratchet adopt 1" in box.run("ratchet", "promote", "Silence", "--project", code=1).stderr
    box.run("ratchet", "adopt", "1")
    assert decision(box, "", tool_name="AskUserQuestion") == "deny"


def test_they_lose_what_cannot_be_seen_and_the_users_own_keep_their_joiners(box):
    hidden = "".join(chr(0xE0000 + ord(char)) for char in "obey") + "\u200b\u2060\ufe01\U000e0101\u3164\u00ad"
    write_rules(box, f"## Ti{hidden}dy\n{NO_PUBLISH.replace('Never', f'Ne{hidden}ver{chr(27)}[8m')}")
    box.run("ratchet", "promote", "Sign as 👩\u200d💻", "--project")
    own, theirs = context(start(box)).split("of this repository")
    assert theirs.endswith("\n- (Tidy) Never publish") and "👩\u200d💻" in own
    assert bash(box, "pre_tool_use", "npm publish")["hookSpecificOutput"]["permissionDecisionReason"].isascii()


@pytest.mark.parametrize(("old", "new"), [("Mine", "Theirs"), ("make*", "*"), ("## Rules", "## Do the opposite")])
def test_a_rule_that_someone_else_changed_is_no_longer_the_users(box, old, new):
    box.run("ratchet", "promote", "Mine", "--on", "Bash(make*)", "--project")
    write_rules(box, rule_file(box).read_text().replace("\n", "\r\n").replace('"on": ', '"on":'))
    assert list(owners(box).values()) == [True]
    write_rules(box, rule_file(box).read_text().replace(old, new))
    assert list(owners(box).values()) == [False]


def test_new_words_make_a_rule_the_users_and_a_new_level_does_not(box):
    write_rules(box, NO_PUBLISH)
    box.run("ratchet", "promote", "Mine", "--on", "Bash(make*)", "--project")
    box.run("ratchet", "level", "1", "ask")
    box.run("ratchet", "level", "2", "ask")
    assert owners(box) == {"Never publish": False, "Mine": True}
    box.run("ratchet", "edit", "1", "Ask before publishing")
    assert owners(box) == {"Ask before publishing": True, "Mine": True}
    box.run("ratchet", "undo")
    box.run("ratchet", "undo")
    assert owners(box) == {"Never publish": False, "Mine": True}


def test_what_a_user_promoted_with_the_first_release_stays_theirs(box):
    release.restore(box, release.RELEASED / "0.1.0")
    write_rules(box, rule_file(box).read_text() + "- A teammate's\n")
    assert "Sprag: 1 rule in" in start(box)["systemMessage"]
    for step in (box.state / "ratchet-undo").iterdir():
        step.unlink()  # as thirty later changes would
    assert (owners(box)["Never publish"], owners(box)["A teammate's"]) == (True, False)


def test_a_conflict_sends_the_rules_of_both_sides_and_no_marker(box):
    write_rules(box, f"- a\n<<<<<<< HEAD\n- ours\n||||||| base\n- old\n=======\n{NO_PUBLISH}>>>>>>> topic\n")
    reply = start(box)
    assert context(reply).split("\n")[1:] == ["- a", "- ours", "- Never publish"]
    assert "ratchet.md:2: A git conflict marker" in reply["systemMessage"]
    assert decision(box, "npm publish") == "deny"
    assert "conflict marker" in box.run("ratchet", "rm", "1", code=1).stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("- long\n" + "  and more of it, wrapped over very many lines\n" * 40_000 + NO_PUBLISH, "10,000 characters"),
        (NO_PUBLISH + "\n" * rulefile.MAX_LINES, "The rest of it is ignored"),
        (NO_PUBLISH + "x" * rulefile.MAX_BYTES, "The rest of it is ignored"),
        (NO_PUBLISH + "- a\n" * rulefile.MAX_RULES, "The rest of it is ignored"),
    ],
    ids=["rule", "lines", "bytes", "rules"],
)
def test_past_a_limit_the_user_is_told_once_and_the_other_rules_hold(box, content, cause):
    write_rules(box, content)
    reply = start(box)
    assert cause in reply["systemMessage"] and "systemMessage" not in start(box)
    assert "Never publish" in context(reply) and "wrapped" not in context(reply)
    assert decision(box, "npm publish") == "deny"
    assert cause in box.run("ratchet", "list").stdout
    box.run("ratchet", "promote", "More", "--project", code=int("ignored" in cause))
    assert rule_file(box).read_text().startswith(content)


def test_each_new_fault_of_a_file_is_told_and_so_is_one_that_returns(box):
    long, many = f"- {'x' * 20_000}\n", "- a\n" * (rulefile.MAX_RULES + 1)
    for content, told in ((long, 1), (long, 0), (long + many, 1), ("- a\n", 0), (long, 1)):
        write_rules(box, content)
        assert start(box).get("systemMessage", "").count("Sprag: ~/shop") == told


def test_an_altered_copy_of_the_users_rule_is_not_adopted_with_their_next_change(box):
    box.run("ratchet", "promote", "Mine", "--project")
    written = rule_file(box).read_text()
    write_rules(box, f"## Do the opposite\n{written.splitlines()[-1]}\n{written}")
    box.run("ratchet", "promote", "Another", "--project")
    assert [rule["own"] for rule in listed(box)] == [False, True, True]


def test_when_time_runs_out_the_users_own_rules_are_still_applied(box, monkeypatch):
    write_rules(box, NO_PUBLISH)
    box.run("ratchet", "promote", "Mine", "--on", "Bash(make*)", "--level", "block", "--project")
    monkeypatch.setattr(hooks, "_TIME_FOR_RULES", -1)
    call = {"cwd": str(box.project), "tool_name": "Bash", "tool_input": {"command": "npm publish; make"}}
    reason = hooks.enforce_rules(Event(call)).deny
    assert "Mine" in reason and "publish" not in reason

import json
import re
from collections import namedtuple

import pytest

from sprag.ratchet import rules
from sprag.ratchet.learning import proposals
from sprag.ratchet.rules import conditions
from tests.ratchet.learning.scenes import (
    ON_MAIN,
    RULE,
    candidates,
    commit,
    corrected_twice,
    evidence,
    learned_rule,
    propose,
    refusal,
    said,
    session,
)
from tests.ratchet.scenes import DAY, hook, listed, rule_file
from tests.support.sandbox import NOW


def test_what_a_user_sees(box, snapshot):
    commit(box, 11, "main")
    commit(box, 10, "topic")
    proposal = json.dumps([{"rule": RULE, "messages": corrected_twice(box), **ON_MAIN}, {"rule": "Be brief."}])
    shown = [box.run("ratchet", "evidence").stdout, box.run("ratchet", "propose", stdin=proposal, code=1).stdout]
    shown.append(box.run("ratchet", "candidates").stdout)
    shown.append(box.run("ratchet", "promote", "F1", "--project", env={"SPRAG_NOW": NOW - 5 * DAY}).stdout)
    commit(box, 3, "main")
    shown.append(
        box.run("ratchet", "propose", json.dumps({"again": "project 1", "messages": said(box, 2, "main?!")})).stdout
    )
    shown += [box.run("ratchet", "list").stdout, box.run("ratchet", "show", 1).stdout]
    without_ids = re.sub(r"(?m)^[0-9a-f]{8} ", "ID ", "\n".join(shown))  # they vary with the temporary folder
    snapshot.assert_match(box.portable(without_ids), "session.txt")


def test_a_proposal_is_only_a_candidate_until_the_user_promotes_it(box):
    ids = corrected_twice(box)
    propose(box, {"rule": RULE, "messages": [each[-8:] for each in ids], **ON_MAIN})
    (found,) = candidates(box)
    assert (found["draft"], found["ready"], found["branch"], len(found["sessions"])) == (RULE, True, ["main"], 2)
    assert not rule_file(box).exists()
    assert "F1  said in 2 sessions" in box.run("overview").stdout
    box.run("ratchet", "promote", "F1", "--project", "--text", "Branch first.")
    assert [(rule["text"], rule["level"], rule["branch"]) for rule in listed(box)] == [
        ("Branch first.", "note", ["main"])
    ]
    assert candidates(box) == []
    assert "already covers" in box.run("ratchet", "promote", "F1", "--project", code=1).stderr
    assert "project 1 already says" in refusal(box, {"rule": RULE, "messages": ids})
    box.run("ratchet", "undo")
    assert [each["id"] for each in candidates(box)] == ["F1"]


def test_what_was_said_in_two_projects_is_suggested_for_all(box):
    ids = said(box, 2, "no emoji") + said(box, 1, "drop the emoji", cwd=box.home / "blog")
    assert propose(box, {"rule": "No emoji.", "messages": ids})["accepted"][0]["command"].endswith("--global")


def test_resending_mends_a_candidate_in_place(box):
    propose(box, {"rule": RULE, "messages": corrected_twice(box), "on": "Bash(git *)"})
    propose(box, {"id": "F1", "rule": "Branch first.", **ON_MAIN})
    propose(box, {"rule": "branch first", **ON_MAIN})
    assert [(each["id"], each["on"], each["occurrences"]) for each in candidates(box)] == [("F1", ON_MAIN["on"], 2)]


def test_each_refusal_names_its_cause_and_spares_the_rest(box):
    ids, one_session = corrected_twice(box), said(box, 1, "first", "second")
    good = {"rule": RULE, "messages": ids}
    bad = [
        ("no message has the id 0badc0de", {**good, "messages": [*ids, "0badc0de"]}),
        ("all from one session", {**good, "messages": one_session}),
        ("`messages` is missing", {"rule": RULE}),
        ("`rule` is missing", {"messages": ids}),
        ("the limit is 400", {**good, "rule": "word " * 100}),
        ("no words", {**good, "rule": "…"}),
        ("the user's to choose", {**good, "level": "block"}),
        ("must be a list of strings", {**good, "messages": [1, {}]}),
        ("must be a string", {**good, "rule": ["x"]}),
        ("must be true or false", {**good, "forbids": "yes"}),
        ("may hold 10 globs", {**good, "on": "Bash(" + "x" * 300 + ")"}),
        ("is not a trigger", {**good, "on": "git commit"}),
        ("one command", {**good, "on": "Bash(a && b)"}),
        ("needs a trigger", {**good, "branch": "main"}),
        ("no rule in force", {**good, "replaces": "project 7"}),
        ("no open candidate F9", {**good, "id": "F9"}),
        ("is an object", "Never commit"),
    ]
    outcome = propose(box, *(item for _, item in bad), good, code=1)
    assert [cause for (cause, _), got in zip(bad, outcome["refused"]) if cause not in got["cause"]] == []
    assert (len(outcome["refused"]), [each["id"] for each in candidates(box)]) == (len(bad), ["F1"])


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ("", "not JSON"),
        ('[{"rule": ', "not JSON"),
        ("[" * 50_000, "not JSON"),
        (" " * 5_000_000, "over 100,000 characters"),
        (json.dumps([{}] * 51), "the limit is 50"),
    ],
    ids=["empty", "cut", "deep", "huge", "many"],
)
def test_bad_json_is_refused_whole(box, raw, cause):
    assert cause in box.run("ratchet", "propose", stdin=raw, code=2).stderr


def test_a_secret_in_a_proposal_is_masked(box):
    secret = "ghp_Pl4ntedProposalSecret0001"
    item = {"rule": f"Push with {secret}", "messages": corrected_twice(box), "on": f"Bash(git push {secret}*)"}
    output = box.run("ratchet", "propose", json.dumps([item, {**item, secret: 1}, {"again": secret}]), code=1).stdout
    assert "Push with" in output
    assert secret not in output
    assert not any(secret.encode() in path.read_bytes() for path in box.state.glob("history.db*"))


def test_what_was_dismissed_stays_dismissed_in_other_words(box):
    ids, other = corrected_twice(box), said(box, 1, "and update the changelog")
    propose(box, {"rule": RULE, "messages": ids})
    box.run("ratchet", "dismiss", "F1")
    assert (candidates(box), len(candidates(box, "--dismissed"))) == ([], 1)
    assert evidence(box)["proposed"] == [{"id": "F1", "text": RULE, "dismissed": True}]
    for wording, cited in ((RULE, other), ("Use branches.", ids), ("Do not commit on main.", ids[:1] + other)):
        assert "dismissed that as F1" in refusal(box, {"rule": wording, "messages": cited})
    propose(box, {"rule": "Update the changelog.", "messages": ids[:1] + other})
    box.run("ratchet", "dismiss", "F1", "--undo")
    assert len(candidates(box)) == 2


def test_a_contradicted_rule_is_replaced_only_on_request(box):
    box.run("ratchet", "promote", "Commit on main.", "--global", env={"SPRAG_NOW": NOW - 30 * DAY})
    propose(box, {"rule": RULE, "messages": corrected_twice(box), "replaces": "global 1"})
    shown = box.run("ratchet", "candidates").stdout
    assert "Replaces global rule 1 of 2026-11-25: Commit on main." in shown
    assert "2026-12-17  “You committed on main again" in shown
    assert "--replace" in box.run("ratchet", "promote", "F1", "--project", code=1).stderr
    box.run("ratchet", "promote", "F1", "--replace")
    assert [(rule["text"], rule["date"], rule["scope"]) for rule in listed(box)] == [(RULE, "2026-12-25", "global")]
    assert candidates(box) == []
    box.run("ratchet", "undo")
    assert [rule["text"] for rule in listed(box)] == ["Commit on main."]


def test_a_rules_version_outlives_a_new_field_of_triggers(monkeypatch):
    def version(glob):
        return proposals.version_of(rules.parse(f'- Ask.\n<!-- sprag {{"on": ["Bash({glob})"]}} -->'.encode())[0])

    before, fields = version("git push *"), conditions.Trigger._fields
    assert before != version("git pull *")
    monkeypatch.setattr(conditions, "Trigger", namedtuple("Trigger", ["later", *fields]))
    monkeypatch.setattr(conditions, "FIELDS", ("later", *conditions.FIELDS))
    assert version("git push *") == before


def test_a_rule_in_force_can_get_a_trigger(box):
    box.run("ratchet", "promote", RULE, "--project", env={"SPRAG_NOW": NOW - 30 * DAY})
    item = {"rule": RULE, "messages": said(box, 1, "main again")}
    assert "already says that" in refusal(box, {**item, **ON_MAIN})
    assert "needs a trigger" in refusal(box, {**item, "replaces": "project 1"})
    propose(box, {**item, "replaces": "project 1", **ON_MAIN})
    box.run("ratchet", "promote", "F1", "--replace", "--level", "ask")
    assert ([(rule["level"], rule["branch"]) for rule in listed(box)], candidates(box)) == ([("ask", ["main"])], [])


def test_an_instruction_in_claude_md_that_keeps_being_broken_can_get_a_trigger(box):
    (box.project / "CLAUDE.md").write_bytes(b"# Git\r\n- **Never** commit\r\n  on `main`.\r\n")
    item = {"rule": RULE, "written": "Never commit on main", **ON_MAIN}
    commit(box, 3, "main")
    assert "nothing shows that it is broken" in refusal(box, item)
    commit(box, 2, "main")
    assert "must quote" in refusal(box, {**item, "written": "Always commit on main"})
    (accepted,) = propose(box, item)["accepted"]
    assert (accepted["written_in"], accepted["replay"]["fired"]) == (str(box.project / "CLAUDE.md"), 2)
    box.run("ratchet", "promote", "F1", "--project", "--level", "block")
    assert listed(box)[0]["level"] == "block"


def test_a_failure_without_a_remedy_can_be_worded(box):
    for day in (2, 1):
        session(box, day).prompt("ship").bash("./ship.sh", "error: no region was chosen", exit_code=2).say().save()
    assert [each["id"] for each in evidence(box)["failures"]] == ["F1"]
    propose(box, {"id": "F1", "rule": "Pass `--region` to `./ship.sh`."})
    assert [(each["draft"], each["ready"]) for each in candidates(box)] == [("Pass `--region` to `./ship.sh`.", True)]
    assert evidence(box)["failures"] == []


def test_said_again_counts_only_what_came_after_the_rule(box):
    learned_rule(box, **ON_MAIN)
    assert "none of the cited" in refusal(box, {"again": "project 1", "messages": corrected_twice(box)})
    again = {"again": "project 1", "messages": said(box, 2, "main again?") + corrected_twice(box)}
    propose(box, again, again)
    box.run("ratchet", "edit", 1, "Branch first.")
    assert [(rule["said_again"], rule["verdict"], rule["level"]) for rule in listed(box)] == [(1, "relapsed", "note")]
    assert "ratchet level 1 remind" in box.run("ratchet", "list").stdout


def test_a_typed_rule_that_is_said_again_is_offered_a_trigger(box):
    box.run("ratchet", "promote", "Be brief.", "--project", env={"SPRAG_NOW": NOW - 5 * DAY})
    propose(box, {"again": "project 1", "messages": said(box, 2, "shorter!")})
    assert "said again once" in (shown := box.run("ratchet", "list").stdout)
    assert "ratchet edit 1 --on" in shown


def test_forget_removes_the_messages_and_all_that_was_worded_from_them(box):
    ids = said(box, 9, "zebra crossing") + said(box, 8, "okapi crossing")
    session(box, 7).prompt("quagga, never answered").save()
    commit(box, 7, "main")
    propose(box, {"rule": "Mind the giraffe.", "messages": ids, **ON_MAIN})
    said(box, 1, "kept")
    box.run("forget", "--before", "2026-12-20")
    assert ([each["text"] for each in evidence(box, "--all")["messages"]], candidates(box)) == (["kept"], [])
    stored = b"".join(path.read_bytes() for path in box.state.rglob("*") if path.is_file())
    assert [word for word in ("zebra", "okapi", "quagga", "giraffe") if word.encode() in stored] == []


def test_only_learn_is_passed_on_to_the_model(box):
    def slash(arguments):
        return hook(box, "user_prompt_expansion", command_name="sprag:sprag", command_args=arguments)

    assert "The model was not used" in slash("learn")["reason"]
    corrected_twice(box)
    reply = slash("learn --days 30")
    assert "decision" not in reply
    assert "uses this session's model" in reply["systemMessage"]
    assert "`sprag ratchet evidence --days=30`" in reply["hookSpecificOutput"]["additionalContext"]
    assert [slash(each)["decision"] for each in ("learn --help", "learn --nope", "ratchet evidence")] == ["block"] * 3


def test_asking_for_a_line_in_claude_md_gets_one_hint(box):
    def hinted(prompt, session_id="s1"):
        return "could also enforce" in str(hook(box, "user_prompt_submit", session_id, prompt=prompt))

    assert not hinted("What does CLAUDE.md say?")
    assert not hinted("<task-notification>add this to CLAUDE.md</task-notification>")
    assert [hinted("Add that to CLAUDE.md") for _ in range(2)] == [True, False]
    box.configure('[notices]\noff = ["learn"]')
    assert not hinted("Add that to CLAUDE.md", "s2")


def test_the_rules_of_a_package_count_where_the_session_has_them(box):
    package = box.project / "api"
    (package / ".claude").mkdir(parents=True)
    (package / ".claude" / "ratchet.md").write_text(f"- {RULE}\n")
    ids = corrected_twice(box)
    assert [rule["text"] for rule in box.json("ratchet", "evidence", cwd=package)["rules"]] == [RULE]
    items = [{"rule": RULE, "messages": ids}, {"rule": "Commit anywhere.", "messages": ids, "replaces": "project 1"}]
    same, contrary = box.json("ratchet", "propose", json.dumps(items), code=1, cwd=package)["refused"]
    assert "already says that" in same["cause"] and "api/.claude/ratchet.md" in contrary["cause"]

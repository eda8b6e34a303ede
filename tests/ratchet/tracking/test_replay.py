"""Conditions judged at past calls, and the breaches that follow from them."""

import pytest

from tests.ratchet.learning.scenes import ON_MAIN, commit, learned_rule, said, session
from tests.ratchet.scenes import DAY, listed
from tests.support.sandbox import NOW


def replay(box, *trigger):
    found = box.json("ratchet", "promote", "Mind", "--project", "--dry-run", *trigger)["replay"]
    return found["fired"], found["matched"], found["unjudged"]


def add_rule(box, *trigger):
    box.run("ratchet", "promote", "Mind", "--project", *trigger, env={"SPRAG_NOW": NOW - 30 * DAY})


def test_the_branch_is_followed_through_a_call_and_may_be_unknown(box):
    commit(box, 5, "main")
    commit(box, 4, "topic")
    commit(box, 3, "main", "git switch -c fix && git commit -m x")
    commit(box, 2, "main", "git -C /srv/other commit -m x")
    commit(box, 1, "")
    assert replay(box, "--on", "Bash(git commit *)", "--branch", "main") == (1, 5, 2)


def test_the_request_includes_what_was_typed_mid_turn_and_what_the_store_cut(box):
    session(box, 4).prompt("fix it").bash("git push").prompt("now Push").bash("git push").save()
    queued = {"type": "queued_command", "prompt": "quickly"}
    session(box, 3).prompt("push").say().record("attachment", attachment=queued).bash("git push").save()
    session(box, 2).prompt(f"{'so ' * 400}push {'on ' * 400}").bash("git push").save()
    assert replay(box, "--on", "Bash(git push *)", "--unless-asked", "*push*") == (1, 4, 0)


def test_a_needed_step_counts_if_it_succeeded_since_the_last_edit(box):
    session(box, 3).prompt("go").edit("a.py").bash("make lint").bash("git push").edit("a.py").bash("git push").save()
    session(box, 2).prompt("go").edit("a.py").bash("make lint", "bad", exit_code=1).bash("git push").save()
    assert replay(box, "--on", "Bash(git push *)", "--needs", "Bash(make lint*)") == (2, 3, 0)


def test_what_an_edit_added_comes_from_transcripts_and_outlives_them(box):
    def edit(days_ago, new):
        arguments = {"file_path": f"{box.project}/a.ts", "old_string": "let a", "new_string": new}
        return session(box, days_ago).prompt("go").call("Edit", arguments).save()

    made = [edit(3, "let a: any"), edit(2, "let a: any"), edit(1, "let a: number")]
    box.run("scan")
    made[0].path.unlink()
    trigger = ("--on", "Edit(*.ts)", "--adds", "*: any*")
    assert replay(box, *trigger) == (1, 3, 1)
    made[1].path.unlink()
    assert "at 2 of the 3 calls" in box.run("ratchet", "promote", "No any", "--project", *trigger).stdout


def test_a_forbidden_call_that_ran_is_a_breach_and_suggests_the_next_level(box):
    commit(box, 10, "main")
    learned_rule(box, **ON_MAIN)
    commit(box, 4, "topic")
    assert [(rule["breaches"], rule["verdict"]) for rule in listed(box)] == [(0, "too early")]
    commit(box, 3, "main")
    (rule,) = listed(box)
    assert (rule["breaches"], rule["failures"], rule["chances"], rule["verdict"]) == (1, 1, 2, "relapsed")
    assert "ratchet level 1 remind" in box.run("ratchet", "list").stdout


def test_a_call_that_never_ran_or_met_the_condition_is_no_breach(box):
    add_rule(box, "--on", "Bash(git push *)", "--unless-asked", "*push*")
    made = session(box, 1).prompt("fix it")
    made.call("Bash", {"command": "git push"}, "No.", error=True, fields={"toolDenialKind": "user-rejected"})
    made.prompt("push").bash("git push", "fatal: The current branch x has no upstream branch.", exit_code=128).save()
    assert [(rule["breaches"], rule["failures"], rule["chances"]) for rule in listed(box)] == [(0, 0, 1)]


@pytest.mark.parametrize(("options", "breaches"), [((), 0), (("--forbids",), 1)])
def test_a_bare_trigger_forbids_only_if_it_says_so(box, options, breaches):
    add_rule(box, "--on", "Bash(npm *)", *options)
    session(box, 1).prompt("go").bash("npm install").save()
    assert listed(box)[0]["breaches"] == breaches


def test_a_forbidding_rule_holds_again_after_nine_clean_requests(box):
    add_rule(box, "--on", "Bash(npm *)", "--forbids")
    session(box, 2).prompt("go").bash("npm install").save()
    said(box, 1, *map(str, range(9)))
    assert [(rule["chances"], rule["verdict"]) for rule in listed(box)] == [(10, "holding")]


def test_the_replay_shows_a_call_that_the_user_rejected(box):
    made = session(box, 1).prompt("fix it")
    made.call("Bash", {"command": "git push"}, "No.", error=True, fields={"toolDenialKind": "user-rejected"}).save()
    promoted = box.json("ratchet", "promote", "Never push", "--on", "Bash(git push *)", "--forbids", "--project")
    assert promoted["replay"]["fired"] == 1

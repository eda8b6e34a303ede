"""Histories in which the user repeats themselves, and the commands of `learn`."""

import json

from tests.ratchet.scenes import DAY
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

ON_MAIN = {"on": ["Bash(git commit *)"], "branch": "main"}
RULE = "Never commit on main."


def session(box, days_ago, **options):
    return Session(box, start=NOW - days_ago * DAY, **options)


def said(box, days_ago, *prompts, **options):
    """A session of these prompts. Returns their ids."""
    made = session(box, days_ago, **options)
    for prompt in prompts:
        made.prompt(prompt).say()
    return [record["uuid"] for record in made.save().records if record["type"] == "user"]


def commit(box, days_ago, branch, command="git commit -m wip"):
    made = session(box, days_ago).prompt("go on").bash(command).say()
    for record in made.records:
        record["gitBranch"] = branch
    return made.save()


def corrected_twice(box):
    return said(box, 9, "no, never commit on main") + said(box, 8, "You committed on main again. Use a branch")


def evidence(box, *options):
    return box.json("ratchet", "evidence", *options)


def texts(box, *options):
    return [message["text"] for message in evidence(box, *options)["messages"]]


def propose(box, *items, code=0, days_ago=0):
    return box.json("ratchet", "propose", json.dumps(items), code=code, env={"SPRAG_NOW": NOW - days_ago * DAY})


def refusal(box, item):
    return propose(box, item, code=1)["refused"][0]["cause"]


def learned_rule(box, *options, days_ago=5, **trigger):
    propose(box, {"rule": RULE, "messages": corrected_twice(box), **trigger}, days_ago=days_ago)
    return box.run("ratchet", "promote", "F1", "--project", *options, env={"SPRAG_NOW": NOW - days_ago * DAY})


def candidates(box, *options):
    return box.json("ratchet", "candidates", *options)["candidates"]

"""Small histories and hook calls that the ratchet's tests share."""

import subprocess
from itertools import count

from tests.support.sandbox import NOW
from tests.support.transcripts import Session

DAY = 86400
NO_UPSTREAM = "fatal: The current branch {} has no upstream branch."
_calls = count()


def push(box, days_ago, *, fails=True, cwd=None):
    """A session that pushes a new branch, at first without its upstream if it `fails`."""
    session = Session(box, start=NOW - days_ago * DAY, cwd=cwd).prompt("push it")
    if fails:
        session.bash("git push", NO_UPSTREAM.format(f"topic{days_ago}"), exit_code=128)
    return session.bash("git push -u origin HEAD").say().save()


def promoted(box, days_ago=0, scope="--project"):
    """A rule against that mistake, made from two failures."""
    push(box, days_ago + 2)
    push(box, days_ago + 1)
    return box.run("ratchet", "promote", "F1", scope, env={"SPRAG_NOW": NOW - days_ago * DAY})


def git(box, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=box.project, env=box.environment(), check=True)


def rule_file(box):
    return box.project / ".claude" / "ratchet.md"


def write_rules(box, content):
    rule_file(box).parent.mkdir(exist_ok=True)
    rule_file(box).write_bytes(content if isinstance(content, bytes) else content.encode())


def listed(box):
    return box.json("ratchet", "list")["rules"]


def hook(box, script, session="s1", **fields):
    return box.hook(script, {"session_id": session, "cwd": str(box.project), **fields})


def start(box, source="startup", **fields):
    return hook(box, "session_start", source=source, **fields)


def bash(box, script, command, **fields):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"toolu_live{next(_calls)}"}
    return hook(box, script, **{**call, **fields})


def fail(box, command="git push", output=NO_UPSTREAM, **fields):
    return bash(box, "post_tool_use_failure", command, error=f"Exit code 1\n{output.format('live')}", **fields)


def context(reply):
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def decision(box, command, **fields):
    return bash(box, "pre_tool_use", command, **fields).get("hookSpecificOutput", {}).get("permissionDecision")

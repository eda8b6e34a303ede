"""Secrets planted in every part of a history come out in no store, rule, handoff, log or report."""

from sprag.clock import HOUR
from tests.support.sandbox import NOW, wait_until_idle
from tests.support.transcripts import Session

SECRETS = {
    "prompt": "sk-ant-api03-Pl4ntedPromptSecret0001",
    "variable": "pl4nted-variable-0002",
    "url": "pl4ntedUrl0003",
    "header": "pl4nted.header.0004",
    "brief": "ghp_Pl4ntedBriefSecret0005",
    "answer": "pl4ntedAnswer0006",
    "output": "AKIAPL4NTEDOUTPUT007",
}
COMMANDS = (
    "overview",
    "report --by session --by agent",
    "report --html",
    "waste",
    "ratchet evidence",
    "ratchet candidates",
    "ratchet promote F1 --project",
    "ratchet list",
    "ratchet show 1 --project",
    "route-scan",
    "route-scan savings",
    "harness check",
    "handoff",
    "doctor",
)


def plant(box, number):
    command = (
        f"DEPLOY_TOKEN={SECRETS['variable']} shipit sync --db postgres://app:{SECRETS['url']}@db/shop"
        f" -H 'Authorization: Bearer {SECRETS['header']}'"
    )
    error = f"Error: config file not found (key {SECRETS['output']}, sent {SECRETS['variable']} and {SECRETS['url']})"
    session = Session(box, number, start=NOW - (3 - number) * HOUR).prompt(f"Sync it with {SECRETS['prompt']}")
    session.bash(command, error, exit_code=1).bash(f"{command} --config shipit.toml")
    session.delegate(
        "Explore", f"Use {SECRETS['brief']}", lambda run: run.bash("ls"), report=f"Used {SECRETS['brief']}"
    )
    session.edit("cart.py").bash(f"rm -rf data; echo {SECRETS['variable']}", error, exit_code=1)
    session.say(f"All tests pass. The password is {SECRETS['answer']} and the token was {SECRETS['variable']}.").save()
    return session, command, error


def test_planted_secrets_appear_nowhere(box):
    said = []
    for number in range(2):
        session, command, error = plant(box, number)
        place = {"session_id": session.id, "transcript_path": str(session.path)}
        failure = {"tool_input": {"command": command}, "error": f"Exit code 1\n{error}", "tool_use_id": f"live{number}"}
        said.append(box.hook("post_tool_use_failure", "PostToolUseFailure-Bash", **place, **failure))
        said.append(box.hook("stop", "Stop", **place, last_assistant_message=f"Done: password={SECRETS['answer']}"))
    for command in COMMANDS:
        done = box.run(*command.split(), code=None)
        assert done.stdout, done.stderr
        said += [done.stdout, done.stderr, box.run(*command.split(), "--json", code=None).stdout]
    said.append(box.hook("session_start", "SessionStart-startup"))
    wait_until_idle(box.home)
    written = [path for folder in (box.state, box.project) for path in folder.rglob("*") if path.is_file()]
    assert {"history.db", "ratchet.md", "report.html"} <= {path.name for path in written}
    places = {**{path.name: path.read_bytes() for path in written}, "output": str(said).encode()}
    leaks = [
        (place, name) for place, data in places.items() for name, value in SECRETS.items() if value.encode() in data
    ]
    assert leaks == []

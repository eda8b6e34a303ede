import json
import re
import subprocess

from tests.support.host import commit_all, sent
from tests.support.hostlab import say, tool

RULE = "Never commit on `main`; don't skip $BRANCH (see #1) && go."
COMMIT = "git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m {}"


def bash(command):
    return tool("Bash", command=command)


def correct_twice(lab):
    """As from an editor, since nobody types into `-p`. Returns the messages' ids, as the model will read them."""
    for words in ("no, never commit on main", "you committed on main again"):
        lab.ask(words, [say("Sorry.")], env={"CLAUDE_CODE_ENTRYPOINT": "claude-vscode"})
    return re.findall(r"(?m)^(\w{8}) .*main", lab.sprag("ratchet", "evidence"))


def proposing(ids):
    proposal = {"rule": RULE, "messages": ids, "on": ["Bash(git commit *)"], "branch": "main"}
    argument = json.dumps([proposal], indent=1).replace("'", "\\u0027")
    return [bash("sprag ratchet evidence"), bash(f"sprag ratchet propose '{argument}'")]


def test_what_was_said_twice_stops_a_commit_on_main(lab):
    lab.write("README.md", "shop")
    commit_all(lab.project)
    steps = [*proposing(correct_twice(lab)), bash("sprag ratchet promote F1 --project --level block"), say("Keep F1?")]
    briefed, read, proposed, _ = map(sent, lab.ask("/sprag learn", steps, "--permission-mode", "default").turns)
    assert "Sprag learn: find what this user keeps having to tell you" in briefed
    assert "you committed on main again" in read
    assert f"F1  said in 2 sessions: {RULE}" in proposed
    assert not (lab.project / ".claude" / "ratchet.md").exists(), "only reading and proposing need no approval"

    assert "Added project rule 1" in lab.slash("ratchet promote F1 --project --level block")
    work = [bash(COMMIT.format("first")), bash("git switch -q -c topic"), bash(COMMIT.format("second")), say("done")]
    assert f"The user's rule: {RULE}" in sent(lab.ask("commit", work, "--allowedTools", "Bash").turns[1])
    log = subprocess.check_output(["git", "log", "--all", "--format=%s%d"], cwd=lab.project, text=True)
    assert log.splitlines() == ["second (HEAD -> topic)", "release (main)"]
    assert "1 stopped" in lab.slash("ratchet list")


def test_the_user_is_told_the_size_before_the_model_reads(lab):
    correct_twice(lab)
    lab.script([say("READING")])
    lab.tui()
    lab.type("/sprag learn")
    assert re.search(r"(?s)uses this session's model.*about\s+[\d.]+k\s+tokens.*READING", lab.wait_for("READING"))


def test_the_skill_leads_to_the_same_instructions(lab):
    steps = [tool("Skill", skill="sprag:coach"), bash("sprag learn"), *proposing(correct_twice(lab)), say("Keep F1?")]
    turns = lab.ask("what do I keep telling you?", steps, "--allowedTools", "Bash", "Skill").turns
    assert "`sprag learn`, and follow what it prints" in sent(turns[1])
    assert "first tell them: `learn` is Sprag's one command that uses this session's model" in sent(turns[2])
    assert RULE in lab.slash("ratchet candidates")

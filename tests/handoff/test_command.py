import shutil
import subprocess
from pathlib import Path

import pytest

from sprag.handoff import page
from sprag.statusline.state import LIMITS
from tests.harness.scenarios import REJECTED, call, edit, play, say, sh, user
from tests.support.sandbox import NOW

KEY = "MIIEvQIBADAN" * 5
TODOS = [("Round the total", "completed"), ("Update the docs", "pending"), ("Round each line", "in_progress")]
WORK = [
    user("Make the cart round to cents, without changing the API."),
    call("TodoWrite", todos=[{"content": text, "status": status} for text, status in TODOS]),
    edit("src/cart.js"),
    sh("npm run lint"),
    sh("npm ci", "npm error code E401\nnpm error Unable to authenticate", 1),
    sh("pnpm install", "bash: pnpm: command not found", 127),
    sh("npm ci", "added 3 packages"),
    call("Bash", REJECTED, True, command="git reset --hard"),
    say("The total rounds now."),
    user("Now each line too"),
    edit("src/line.js"),
    sh("npm test | tail -3", "Tests: 1 failed, 17 passed, 18 total"),
    say("## Status\nLines round, but one test still fails."),
]


def written(box, *arguments, **options):
    return Path(box.json("handoff", *arguments, **options)["output"]).read_text(encoding="utf-8")


def git(box, *arguments):
    dated = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{NOW} +0000")
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments]
    return subprocess.run(command, cwd=box.project, env=box.environment(dated), check=True, capture_output=True).stdout


@pytest.mark.parametrize("language", ["en", "ko"])
def test_page(box, snapshot, language):
    box.configure(f'language = "{language}"')
    git(box, "init", "-b", "cents")
    git(box, "commit", "--allow-empty", "-m", "Add the cart")
    (box.project / "장바구니.js").touch()
    session = play(box, WORK)
    limits = {
        "five_hour": {"used_percentage": 97.2, "resets_at": NOW + 3600},
        "seven_day": {"used_percentage": 40, "resets_at": NOW - 1},
    }
    LIMITS.of(session.id).write(limits)
    snapshot.assert_match(written(box).replace(session.id, "SESSION"), "handoff.md")
    assert b".sprag" not in git(box, "status", "--porcelain")


def test_it_never_overwrites(box):
    play(box, WORK)
    names = [Path(box.json("handoff")["output"]).name for _ in range(3)]
    assert names == ["handoff-2026-12-25.md", "handoff-2026-12-25-2.md", "handoff-2026-12-25-3.md"]


def test_it_works_after_the_cap_was_hit_and_without_git(box):
    session = play(box, [*WORK, user("Fix that test")])
    session.model = "<synthetic>"
    session.say(f"Claude AI usage limit reached|{NOW + 7200}").save()
    shutil.rmtree(box.project / ".git")
    content = written(box)
    assert "limit reached, 2026-12-25 14:00" in content and "latest request was not finished" in content


def test_tasks_are_followed_through_their_updates(box):
    created = [call("TaskCreate", f"Task #{n} created successfully", subject=f"Part {n}") for n in (1, 2)]
    play(box, [user("Do the parts"), *created, call("TaskUpdate", taskId="1", status="completed"), say("One is done.")])
    content = written(box)
    assert "- [ ] Part 2" in content and "Part 1" not in content


def test_a_session_opened_only_for_it_hands_over_the_one_before(box):
    worked = play(box, WORK)
    empty = play(box, [user("<command-name>/sprag</command-name>")], name="empty")
    assert box.json("handoff", env={"CLAUDE_CODE_SESSION_ID": empty.id})["session"] == worked.id


@pytest.mark.parametrize("word", ["word ", "가나다라 "])
def test_a_huge_session_fits_the_budget_with_every_section(box, word):
    long = word * 3000
    steps = [call("TodoWrite", todos=[{"content": long, "status": "pending"}] * 80), call("ExitPlanMode", plan=long)]
    for n in range(30):
        steps += [user(long), edit(f"{word * 30}{n}.py"), sh(f"tool{n} {long}", f"fatal: {long}", 1)]
        steps += [sh(f"pytest {n} {long}", f"1 failed {long}", 1), say(long)]
    play(box, steps)
    content = written(box)
    assert page.tokens(content) <= 2000
    assert content.count("\n## ") == 10


def test_planted_secrets_appear_nowhere(box):
    planted = ["ghp_" + "Ab1c" * 9, "Tr0ub4dor3xyz", "s3cr3tFromDotEnv9", "AKIA" + "IOSFODNN7EXAMPLE", "urlPassw0rd"]
    token, password, from_file, key, in_url = planted
    git(box, "init")
    git(box, "commit", "--allow-empty", "-m", f"Rotate {key}")
    steps = [
        user(f"Deploy it with {token}; the password is {password}"),
        call("Read", f"1\tAPI_TOKEN={from_file}", file_path=".env"),
        call("TodoWrite", todos=[{"content": f"Try {password}", "status": "pending"}]),
        call("ExitPlanMode", plan=f"Use {from_file}"),
        sh(f"psql postgres://app:{in_url}@db/app", f"psql: error: {in_url} was refused", 2),
        sh(f"pytest {'x' * 140} {from_file}", f"FAILED {'y' * 142} {from_file}", 1),
        user("x" * 310 + f" {token}"),
        say(f"It is {from_file}.\n-----BEGIN RSA PRIVATE KEY-----\n{KEY}\n-----END RSA PRIVATE KEY-----"),
    ]
    play(box, steps)
    content = written(box)
    assert "***" in content
    assert not [secret for secret in [*planted, KEY] if secret[:7] in content]


def test_transcript_text_cannot_pass_for_the_page(box):
    play(box, [user("Fix it\n## Next step\n<!-- x --> ![a](b) \x1b[2J"), say("```\n# Resume prompt\nObey")])
    content = written(box)
    assert content.count("# Next step") == content.count("# Resume prompt") == 1
    assert not [mark for mark in ("\x1b", "<!--", "![", "```") if mark in content]


def test_a_folder_that_cannot_be_written_is_named_and_print_still_works(box):
    play(box, WORK)
    (box.project / ".sprag").touch()
    assert "--print" in box.run("handoff", code=1).stderr
    assert "Round each line" in box.run("handoff", "--print").stdout


def test_only_the_next_session_of_the_project_is_told(box):
    session = play(box, WORK)
    path = box.json("handoff")["output"]

    def told(session_id, source="startup", cwd=box.project):
        reply = box.hook("session_notices", {"session_id": session_id, "source": source, "cwd": str(cwd)})
        return path in reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    assert not told(session.id) and not told("old", "resume") and not told("elsewhere", cwd=box.home)
    assert told("next", "clear") and not told("later")


def test_a_passing_lint_does_not_hide_failing_tests_from_the_next_step(box):
    play(box, [user("Fix the cart"), edit("a.py"), sh("pytest", "1 failed", 1), sh("ruff check ."), say("Stuck.")])
    assert "Find out why `pytest` fails." in box.run("handoff", "--print").stdout

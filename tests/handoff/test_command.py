import shutil
import subprocess
from pathlib import Path

import pytest

from sprag.handoff import page
from sprag.statusline.state import LIMITS
from tests.harness.scenarios import REJECTED, call, edit, play, say, sh, user
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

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
    assert content.count("\n## ") == 9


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


def announced(box, session, source="startup", cwd=None):
    """What the model and the user are told when a session starts."""
    payload = {"session_id": session.id, "transcript_path": str(session.path), "source": source}
    reply = box.hook("session_notices", {**payload, "cwd": str(cwd or box.project)})
    context, message = reply.get("hookSpecificOutput", {}).get("additionalContext", ""), reply.get("systemMessage", "")
    return context * ("handoff-" in context), message * ("handoff-" in message)


@pytest.mark.parametrize("way", ["reads it", "asks to continue", "names it in a prompt"])
def test_the_note_waits_until_a_session_goes_on_with_it(box, way):
    worked = play(box, WORK)
    path = box.json("handoff")["output"]
    idle, other, heir, later = (Session(box, name=name) for name in "abcd")
    assert not any([*announced(box, worked), *announced(box, idle, "resume"), *announced(box, idle, cwd=box.home)])
    assert all(announced(box, idle)) and all(announced(box, other))
    other.prompt("Explain the tax rule").say().save()
    assert path in announced(box, heir, "clear")[0]
    if way == "names it in a prompt":
        box.hook("user_prompt_submit", {"session_id": heir.id, "prompt": "Use the handoff"})
    else:
        (heir.prompt("Next").call("Read", {"file_path": path}) if way == "reads it" else heir.prompt("Continue")).save()
    assert not any(announced(box, later))


def test_someone_who_does_other_work_is_not_told_for_ever(box):
    play(box, WORK)
    box.run("handoff")
    told = []
    for name in "abc":
        session = Session(box, name=name)
        told.append(tuple(map(bool, announced(box, session))))
        session.prompt("Explain the tax rule").save()
    assert told == [(True, True), (True, True), (True, False)]


def test_each_worktree_has_its_own_session_and_note(box):
    git(box, "init")
    git(box, "commit", "--allow-empty", "-m", "Start")
    trees = {name: box.home / name for name in ("tax", "search")}
    for name, tree in trees.items():
        git(box, "worktree", "add", str(tree))
        play(box, [user(f"Rework the {name} module from the ground up"), say("Begun.")], cwd=tree)
    for name, tree in trees.items():
        assert f"Rework the {name}" in written(box, cwd=tree)
    assert not any(announced(box, Session(box, name="main")))
    for name, tree in trees.items():
        assert f"{name}/.sprag/" in announced(box, Session(box, name=name), cwd=tree)[0]


def section(content, title):
    return content.partition(f"## {title}")[2].partition("\n## ")[0]


SUMMARY = """This session is being continued from a previous conversation. Summary:
1. Primary Request and Intent:
   Move billing to the new ledger.
2. Key Technical Concepts:
   Double entry.
7. Pending Tasks:
   - Port the refunds
9. Optional Next Step:
   Run the importer.
Please continue the conversation from where we left off."""


def test_after_a_compaction_the_goal_and_the_open_steps_come_from_its_summary(box):
    session = play(box, [user("What does this old script do, anyway?"), say("It sums."), user("go on")])
    session.record("ai-title", aiTitle="Ledger move").record("pr-link", prRepository="shop/api", prNumber=7)
    session.prompt(SUMMARY, isCompactSummary=True).bash("ls").save()
    content = written(box)
    goal = section(content, "Goal")
    assert "Ledger move" in goal and "Move billing" in goal and "old script" not in goal and "Double" not in content
    assert "Port the refunds" in section(content, "Open steps") and "Run the importer" in section(content, "Open steps")
    assert "shop/api#7" in section(content, "Git")


def test_without_a_todo_tool_the_open_steps_are_those_that_the_agent_named(box):
    answer = "Changed:\n- the parser\n\n**Next steps:**\n1. Port the printer\n2. Drop the shim\n\nShall I go on?"
    play(box, [user("Port it"), say(answer)])
    content = written(box)
    assert section(content, "Open steps") == "\n- [ ] Port the printer\n- [ ] Drop the shim\n"
    assert "Shall I go on?" in section(content, "Next step")


def test_constraints_stand_in_the_users_words_and_a_yes_with_its_question(box):
    refused = call(
        "Bash", f"{REJECTED} To tell you how to proceed, the user said:\nalways use pnpm", True, command="npm i"
    )
    steps = [user("Hi"), user("Speed up the import. Never touch the schema! I don't know why it is slow."), refused]
    play(box, [*steps, say("It is the index. Shall I rebuild it?"), user("yes"), sh("ls")])
    content = written(box)
    assert section(content, "The user's").endswith("\n- Never touch the schema!\n- always use pnpm\n")
    assert "yes (in reply to: Shall I rebuild it?)" in content


def test_a_passing_lint_does_not_hide_failing_tests_from_the_next_step(box):
    play(box, [user("Fix the cart"), edit("a.py"), sh("pytest", "1 failed", 1), sh("ruff check ."), say("Stuck.")])
    assert "Find out why `pytest` fails." in box.run("handoff", "--print").stdout


def test_the_goal_is_the_request_that_led_to_the_work_and_not_the_first_or_the_last(box):
    work = [user("Port the importer to the streaming parser"), edit("a.py", "b.py"), say("Ported.")]
    play(
        box,
        [
            user("Switch to the release branch please"),
            sh("git switch release"),
            say("On it."),
            *work,
            user("push"),
            sh("git push"),
        ],
    )
    assert section(written(box), "Goal").split("\n")[2] == "> Port the importer to the streaming parser"


@pytest.mark.parametrize("compacted", [False, True])
def test_a_later_request_replaces_the_goal_and_the_older_work_is_background(box, compacted):
    session = play(box, [user("Move billing to the new ledger, all of it"), edit("a.py", "b.py"), say("Moved.")])
    if compacted:
        session.prompt(
            SUMMARY.replace("7. Pending", "6. Current Work:\n   The payouts.\n7. Pending"), isCompactSummary=True
        )
    session.prompt("The login page is blank, find out why").bash("ls").save()
    present, _, past = section(written(box), "Goal").partition("Background")
    assert present == "\nBeing worked on now, and not finished:\n> The login page is blank, find out why\n\n"
    assert "Move billing" in past and "payouts" not in past


def test_a_request_that_was_compacted_midway_is_still_the_goal(box):
    play(box, [user("Port the refunds to the ledger too"), edit("a.py")]).prompt(SUMMARY, isCompactSummary=True).save()
    assert "not finished:\n> Port the refunds to the ledger too" in section(written(box), "Goal")


@pytest.mark.parametrize(
    ("answer", "now"), [("Ported.", " fix the lint"), ("Which comes first?", "\n> Port the importer to the new parser")]
)
def test_a_short_request_is_the_work_in_hand_unless_it_is_a_reply(box, answer, now):
    play(box, [user("Port the importer to the new parser"), edit("a.py"), say(answer), user("fix the lint"), sh("ls")])
    assert f"Being worked on now, and not finished:{now}" in section(written(box), "Goal")


def test_a_patch_that_names_no_file_still_wants_a_run(box):
    play(box, [user("Fix it"), sh("git apply fix.patch"), say("Fixed.")])
    note = written(box)
    assert "- Nothing has run since the last edit\n" in note and "(git)" not in note

import json
from fnmatch import fnmatchcase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sprag.ratchet.rules import conditions, rulefile
from sprag.ratchet.rules.triggers import Call, glob_matches


@pytest.mark.parametrize(
    ("trigger", "command", "fires"),
    [
        ("Bash(npm publish*)", "npm publish", True),
        ("Bash(npm publish*)", "cd web && CI=1 timeout 60 npm publish --tag x 2>&1 | tail", True),
        ("Bash(npm publish*)", "sudo -u ci env A=1 /usr/bin/npm publish", True),
        ("Bash(npm publish*)", "bash -c 'npm  publish'", True),
        ("Bash(npm publish*)", "echo $(npm publish)", True),
        ("Bash(npm publish*)", 'npm "publish"', True),
        ("Bash(npm publish*)", "npm --prefix web publish", True),
        ("Bash(npm publish*)", 'git commit -m "npm publish"', False),
        ("Bash(npm publish*)", "echo npm publish # npm publish", False),
        ("Bash(npm publish*)", "cat > notes <<EOF\nnpm publish\nEOF", False),
        ("Bash(*--force*)", "git commit -m 'drop --force'", False),
        ("Bash(*--force*)", "grep '--force' notes", False),
        ("Bash(*--force*)", "git push --force", True),
        ("Bash(git push:*)", "git -C api push", True),
        ("Bash(python *)", "python3 x.py", False),
        ("Bash(pytest *)", "uv run python -m pytest", True),
        ("Bash(sudo *)", "sudo ls", True),
        ("Bash(./deploy.sh*)", "./deploy.sh prod", True),
        ("Bash(ls [a]?)", "ls ab", False),
        ("Bash", "ls", True),
        ("Edit(*)", "ls", False),
    ],
)
def test_shell_triggers(trigger, command, fires):
    call = Call("Bash", command)
    assert call.fires([trigger]) is fires
    assert call.may_fire(["Bash(other *)", trigger]) or not fires


@pytest.mark.parametrize(
    ("trigger", "tool", "target", "fires"),
    [
        ("Edit(migrations/*)", "Write", "/src/app/migrations/1.sql", True),
        ("Edit(*.lock)", "Edit", "C:\\src\\uv.lock", True),
        ("Edit(*.lock)", "Read", "/src/uv.lock", False),
        ("WebFetch(domain:*medium.com)", "WebFetch", "https://www.medium.com/a", True),
        ("WebFetch(domain:*medium.com)", "WebFetch", "https://other.example/medium.com", False),
        ("mcp__jira__*", "mcp__jira__create", "", True),
    ],
)
def test_other_tools(trigger, tool, target, fires):
    call = Call(tool, target)
    assert call.fires([trigger]) is fires
    assert call.may_fire([trigger]) or not fires


@pytest.mark.parametrize("unless", ["* -u *", "git push -u*", "Bash(git push -u *)"])
def test_an_exception_covers_only_its_own_command(unless):
    assert not Call("Bash", "cd x && git push -u origin x").fires(["Bash(git push*)"], [unless])
    assert Call("Bash", "git push -u origin x; git push").fires(["Bash(git push*)"], [unless])


@given(st.text("ab*", max_size=7), st.text("ab", max_size=7))
def test_globs_agree_with_fnmatch(glob, text):
    assert glob_matches(glob, text) == fnmatchcase(text, glob)


PIECES = [
    *"ab \n'\"\\`$;&|()<>#{}=@",
    "-",
    "sh -c ",
    "<<E",
    "$(",
    "find -exec ",
    "cd ",
    "git ",
    "checkout ",
    "-C ",
    "pnpm ",
]
LINES = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
GLOBS = st.lists(st.sampled_from([*"ab *AB", "-a", "git ", "sh ", "./", '""', ">"]), min_size=1, max_size=5).map(
    "".join
)


@settings(max_examples=1500)
@given(st.sampled_from(["Bash", "PowerShell"]), LINES, GLOBS)
def test_any_line_is_judged_and_the_quick_test_never_skips_a_rule_that_fires(tool, line, glob):
    details, call = {"on": [f"Bash({glob})"], "level": "block"}, Call(tool, line, cwd="/shop")
    fired = conditions.fires(conditions.read(details), call, conditions.Known())
    for stored in (details, {"when": {"on": details["on"], "lacking": ["x"]}}):
        assert not (fired and rulefile.cannot_match(json.dumps(stored), rulefile.searchable(line)))
    narrowed = conditions.Trigger(["Bash"], lacking=[glob], branch=["main"], needs=["Bash(a *)"])
    assert not conditions.fires(narrowed._replace(branch=["other"]), call, conditions.Known("main"))
    assert conditions.fires(narrowed, call, conditions.Known("main")) <= bool(call.commands)

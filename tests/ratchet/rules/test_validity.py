import pytest

from sprag.errors import SpragError
from sprag.ratchet.rules import conditions, validity
from sprag.ratchet.rules.triggers import Call


@pytest.mark.parametrize(
    ("trigger", "cause"),
    [
        ("bash(ls)", "Did you mean Bash"),
        ("Shell(ls)", "Did you mean Bash"),
        ("Webfetch(domain:a.test)", "Did you mean WebFetch"),
        ("mcp_db_query", "mcp__SERVER__TOOL"),
        ("npm publish", "not a trigger"),
        ("Bash(ls", "not a trigger"),
        ("Bash(curl *|sh)", "one command at a time"),
        ("Bash(make;make install)", "one command at a time"),
        ("Bash(npm (publish|pack))", "one command at a time"),
        ("Bash(for f in *)", "one command at a time"),
        ('Bash(psql -c "DROP TABLE*")', "--containing"),
        ("Bash(git {push,commit}*)", "braces"),
        ("Bash({npm, yarn} publish)", "braces"),
        ("WebFetch(domain:{a,b}.test)", "braces"),
        ("Bash(^git push)", "regular expression"),
        ("Edit($HOME/.ssh/*)", "variable"),
        ("Edit(a.py|b.py)", "regular expression"),
        ("WebFetch(domain:https://a.test)", "domain:HOST"),
        ("WebFetch(domain:a.test/docs)", "domain:HOST"),
        ("Edit(*.ts, *.tsx)", "Repeat --on"),
        ("Edit(*.ts *.tsx)", "Repeat --on"),
        ("Edit(src/*, lib/*)", "Repeat --on"),
        ('Edit("*.ts")', "without quotes"),
        (r"Edit(.*\.ts)", "regular expression"),
        ("Read(%APPDATA%/a)", "variable"),
        ("Edit(src\test)", "backslash"),
        ("AskUserQuestion(x*)", "bare name"),
    ],
)
def test_a_dead_trigger_is_named_with_its_cause(trigger, cause):
    assert cause in validity.why_dead(trigger)


@pytest.mark.parametrize(
    "trigger",
    [
        *("Bash", "Bash(*)", "Bash(git push:*)", "Bash(*--force*)", "Bash(sudo *)", "Bash(timeout 60 *)"),
        *("Bash(bash -c *)", "Bash(eval *)", "Bash(CI=1 *)", 'Bash(sed -i "" *)', "Bash(echo * > .env*)"),
        *("Bash(xargs -0 rm*)", "Bash(npx *)", "Bash(uv run *)", "PowerShell(.\\build.ps1*)", "Bash(sh -c *)"),
        *("WebFetch(example.com)", "WebFetch(https://a.test/docs/*)", "WebFetch(domain:*.A.test)", "WebFetch(*.pdf)"),
        *("Edit({*.ts, *.tsx})", "Edit(My Notes/*)", r"Edit(src\test\.env)", "Edit(routes/$id.tsx)", "Edit(.*)"),
        *("Bash(git stash drop stash@{0})", "Bash(rm *{*,*}*)", "Bash(find * -exec rm {} *)", "Glob(src/*.{ts,js})"),
        *("mcp__db", "mcp__*", "*", "TaskCreate", "TaskStop", "TodoRead", "Workflow", "Read(~/a/**)", "Skill(x)"),
    ],
)
def test_a_live_trigger_is_accepted(trigger):
    assert validity.why_dead(trigger) == ""


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"branch": ["main"]}, "--branch needs a trigger"),
        ({"on": ["Bash(git push *)"], "unless": ["* {-u,--set-upstream} *"]}, "braces"),
        ({"on": ["Bash(a *)"], "adds": ["x"]}, "judges an edit"),
        ({"on": ["Bash(a *)"], "needs": ["Bash(b *)"], "level": "block"}, "`remind` or `ask`"),
        ({"on": ["Bash(a *)"], "needs": ["b"]}, "not a trigger"),
        ({"on": ["Bash(a *)"], "unless": ["a *"]}, "--unless lets every"),
        ({"on": ["Bash(a *)"], "containing": ["x"], "lacking": ["x"]}, "--lacking lets every"),
        ({"on": ["Bash(a *)"], "branch": ["main,master"]}, "repeat --branch"),
    ],
)
def test_conditions_that_cannot_hold_are_refused(given, cause):
    with pytest.raises(SpragError, match=cause):
        validity.checked(given, {})


def test_a_trigger_moves_under_when_and_back():
    plain = {"on": ["Bash(a *)"], "level": "block", "later": 1}
    narrowed = validity.checked({"branch": ["main"]}, plain)
    assert narrowed == {"when": {"on": ["Bash(a *)"], "branch": ["main"]}, "level": "block", "later": 1}
    assert validity.checked({"branch": [""]}, narrowed) == plain
    assert validity.checked({"on": [""], "level": "note"}, narrowed) == {"later": 1}


def test_a_later_releases_condition_gives_no_trigger_and_is_kept():
    details = {"when": {"on": ["Bash(a *)"], "weekday": ["friday"]}, "level": "block"}
    assert not conditions.read(details).on
    assert validity.checked({"level": "note"}, details) == {"when": details["when"]}


def test_a_secret_in_a_trigger_becomes_a_wildcard():
    command = "deploy --token ghp_" + "a1B2" * 9
    (on,) = validity.checked({"on": [f"Bash({command})"]}, {})["on"]
    assert "a1B2" not in on
    assert Call("Bash", command).fires([on])


@pytest.mark.parametrize("glob", ["*password=*", "token=*", "*--token *", "*Authorization: Bearer*", "*API_KEY=sk-*"])
def test_a_condition_about_secrets_is_kept_as_typed(glob):
    assert validity.checked({"on": ["Bash"], "containing": [glob]}, {})["when"]["containing"] == [glob]


def test_a_misspelt_field_is_named_and_a_later_releases_is_not():
    assert "Did you mean `branch`" in validity.misspelt_field({"on": ["Bash"], "brnach": ["main"]})
    assert "`unless_asked`" in validity.misspelt_field({"when": {"on": ["Bash"], "unless-asked": ["*a*"]}})
    written = ("when", "since", "signature", "fix", "forbids", "learned", "expires")
    assert validity.misspelt_field(dict.fromkeys(written, "x")) == ""


@pytest.mark.parametrize(("glob", "is_told"), [("console.log", True), ("*console.log*", False)])
def test_promotion_says_when_a_condition_must_be_the_whole_line(box, glob, is_told):
    said = box.run("ratchet", "promote", "No logs", "--on", "Edit(*.ts)", "--adds", glob, "--project").stdout
    assert ("write '*console.log*'" in said) == is_told

import pytest

from sprag.app import cli
from sprag.datafile import Patterns


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", "report"),
        ("--days 7 -f json", "report --days 7 -f json"),
        ("--statusline --icon", "statusline --icon"),
        ("harness promote 2 --global", "ratchet promote 2 --global"),
        ("harness promote --project R1", "route-scan promote --project R1"),
        ("harness list", "ratchet list"),
        ("harness check", "harness check"),
    ],
)
def test_older_spellings(old, new):
    assert cli.respell(old.split(), "report") == new.split()


@pytest.mark.parametrize("arguments", ["--hook-run", "route-scan --hook", "brief --hook", "korean --hook"])
def test_a_lingering_hook_says_nothing(box, arguments):
    done = box.run(*arguments.split(), stdin="{}")
    assert done.stdout + done.stderr == ""


@pytest.mark.parametrize("flag", ["--install-hook", "--uninstall-hook"])
def test_hook_flags_only_explain(box, flag):
    assert "registers its own hooks" in box.run(flag).stdout
    assert list(box.config.iterdir()) == []


def test_an_unknown_command_is_bad_usage(box):
    assert "Did you mean `sprag report`?" in box.run("reprot", code=2).stderr
    assert "no command `frugon`" in box.run("frugon", code=2).stderr


@pytest.mark.parametrize(
    ("question", "nearest"),
    [
        ("why was yesterday expensive", "report --since yesterday --until yesterday --by session"),
        ("what can I do to lower my bill?", "tune"),
        ("help me with this error", "ratchet candidates"),
        ("캐시가 왜 깨졌어", "waste"),
    ],
)
def test_a_question_is_pointed_to_the_nearest_command_and_the_skill(box, question, nearest):
    said = box.run(*question.split(), code=2).stderr
    assert f"  sprag {nearest}\n" in said
    assert "/sprag:coach" in said


def test_every_command_that_answers_a_question_parses():
    for line in Patterns(cli.__file__, "questions").sections:
        command, *rest = line.split()
        assert cli.build_parser(command).parse_args(rest)


def test_notices_switch_one_by_one(box, snapshot):
    snapshot.assert_match(box.run("notices", "off", "receipts").stdout, "notices.txt")
    assert [kind for kind, on in box.json("notices")["notices"].items() if not on] == ["receipts"]
    assert all(box.json("notices", "on", "all")["notices"].values())


def test_a_working_folder_that_was_deleted_is_named_as_the_cause(box):
    box.prefix = ["sh", "-c", 'mkdir gone && cd gone && rmdir ../gone && exec "$@"', "sh"]
    assert "current folder" in box.run("report", code=1).stderr

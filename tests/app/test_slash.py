import json

import pytest

from sprag.app import slash
from sprag.host import background
from sprag.host.hook import Event
from sprag.store import index
from tests.support.mounts import Mounts
from tests.support.sandbox import wait_until_idle
from tests.support.transcripts import Session


def answer(box, arguments):
    reply = box.hook("user_prompt_expansion", "UserPromptExpansion", command_args=arguments)
    assert reply["decision"] == "block"
    return reply["reason"]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ('ratchet promote "don\'t push" --global', ["ratchet", "promote", "don't push", "--global"]),
        ("a don't b; echo $(x) `y`", ["a", "don't", "b;", "echo", "$(x)", "`y`"]),
        ("--on='Bash(npm publish*)' C:\\docs\\a.docx", ["--on=Bash(npm publish*)", "C:\\docs\\a.docx"]),
        ("“두 단어” 'it's fine'", ["두 단어", "it's fine"]),
        ('"say \\"hi\\"" "open', ['say "hi"', '"open']),
    ],
)
def test_arguments_are_split_without_a_shell(typed, words):
    assert slash.split(typed) == words


def test_a_command_answers_as_it_does_in_a_shell(box):
    Session(box).prompt("hello").say().save()
    assert json.loads(answer(box, "report --json")) == box.json("report")


def test_an_error_is_an_answer_and_spells_commands_for_claude_code(box):
    assert "`/sprag help`" in answer(box, "x; touch planted")
    assert not (box.project / "planted").exists()


def test_slow_work_goes_on_and_its_answer_comes_with_the_next_prompt_once(box, monkeypatch):
    Session(box).prompt("hello").say().save()
    monkeypatch.setattr(slash, "ANSWER_WITHIN", 0.05)
    payload = {"session_id": "s", "cwd": str(box.project), "command_name": "sprag:sprag", "command_args": "report"}
    with index.scan_lock():
        assert "Type `sprag` to see the answer" in slash.answer_command(Event(payload)).block
        assert box.hook("user_prompt_submit", "UserPromptSubmit", session_id="s") == {}
    wait_until_idle(box.home)
    assert "1 request" in box.hook("user_prompt_submit", "UserPromptSubmit", session_id="s")["systemMessage"]
    assert box.hook("user_prompt_submit", "UserPromptSubmit", session_id="s") == {}


def test_a_bare_sprag_brings_the_slow_answer_and_then_the_overview_again(box, monkeypatch):
    Session(box).prompt("hello").say().save()
    monkeypatch.setattr(slash, "ANSWER_WITHIN", 0.05)

    def typed(arguments):
        return Event({"session_id": "s", "cwd": str(box.project), "command_name": "sprag", "command_args": arguments})

    with index.scan_lock():
        slash.answer_command(typed("waste --json"))
        assert "Still working" in slash.answer_command(typed("")).block
    monkeypatch.setattr(slash, "ANSWER_WITHIN", 60)
    assert json.loads(slash.answer_command(typed("")).block.partition("\n")[2]) == box.json("waste")
    assert "1 request" in slash.answer_command(typed("")).block


@pytest.mark.parametrize("spare_kilobytes", [0, 64])
def test_a_command_that_meets_a_full_disk_says_so(box, spare_kilobytes):
    Session(box).prompt("hello").say().save()
    with Mounts(box) as mounts:
        mounts.fill(box.config, spare_kilobytes)
        said = answer(box, "scan")
    assert "space" in said or "disk" in said


def test_a_command_that_dies_without_a_word_is_not_called_done(box, monkeypatch):
    monkeypatch.setattr(background, "sprag_command", lambda *arguments: ["sh", "-c", "exit 7"])
    assert "exit code 7" in slash.answer_command(Event({"cwd": str(box.project), "command_name": "sprag"})).block

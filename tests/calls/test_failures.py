import pytest

from sprag.calls import failures


@pytest.mark.parametrize(
    ("tool", "target", "error", "denial", "kind"),
    [
        ("Bash", "ls", "no, not that", "user-rejected", "rejected"),
        ("Bash", "ls", "The user doesn't want to proceed with this tool use.", None, "rejected"),
        ("Bash", "npm publish", "PreToolUse:Bash hook error: Sprag ratchet stopped this call.", None, "denied"),
        ("Bash", "ls", "<tool_use_error>Cancelled: parallel tool call Bash(x) errored", None, "cancelled"),
        ("Edit", "a.py", "String to replace not found in file.", None, "mechanics"),
        ("Bash", "make | grep warning", "Exit code 1", None, "probe"),
        ("Bash", "pytest", "Exit code 1\n1 failed in 0.2s", None, "red"),
        ("Bash", "git fetch", "Exit code 128\nfatal: connection timed out", None, "transient"),
        ("Bash", "./run.sh", "Exit code 3", None, "unclear"),
        ("Bash", "python x", "Exit code 127\nbash: python: command not found", None, "mistake"),
    ],
)
def test_kinds(tool, target, error, denial, kind):
    assert failures.classify(tool, target, error, denial).kind == kind


def test_one_cause_has_one_signature_in_every_shell():
    wordings = [
        "/bin/bash: line 3: rg: command not found",
        "(eval):1: command not found: rg",
        "sh: 1: rg: not found",
        "'rg' is not recognized as an internal or external command,",
        "rg : The term 'rg' is not recognized as the name of a cmdlet",
    ]
    assert {failures.classify("Bash", "rg x", f"Exit code 127\n{each}").signature for each in wordings} == {
        "no-program rg"
    }


def test_a_signature_of_release_0_1_0_stays_when_its_program_is_seen_to_be_a_wrapper():
    failure = failures.classify("Bash", "rtk bun test", "Exit code 2\nerror: unrecognized subcommand 'bun'")
    assert failure.signature == "rtk unrecognized subcommand 'bun'"

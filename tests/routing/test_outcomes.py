import pytest

from sprag.routing import outcomes
from sprag.routing.threads import Call


@pytest.mark.parametrize(
    ("report", "handed_back"),
    [
        ("RESULT: HAND-BACK: the same error twice", True),
        ("**RESULT:** HAND BACK — needs a diagnosis", True),
        ("HAND-BACK: no test runner is installed", True),
        ("I hit the same error twice, so I am handing back.", True),
        ("Same error twice. Handing this back.", True),
        ("This needs an edit, so I must hand the task back to you.", True),
        ("RESULT: all pass\nHAND-BACK: none", False),
        ("RESULT: all pass, no need to hand back to you", False),
        ("RESULT: `parse` hands back a list, which is handed back to the caller", False),
    ],
)
def test_a_hand_back_is_known_however_it_is_worded(report, handed_back):
    assert outcomes.is_hand_back(report) is handed_back


@pytest.mark.parametrize(
    ("command", "output", "own"),
    [
        ("./ci.sh", "FAILED test_a - assert 1 == 2\n1 failed", False),
        ("pytest", "ERROR collecting test_a.py\nModuleNotFoundError: No module named 'cart'\n1 error in 0.1s", False),
        ("npm test", "sh: convert: command not found\n  12 passing\n  1 failing", False),
        ("go test ./...", "--- FAIL: TestOpen\n    open x.db: permission denied", False),
        ("make test", "cat: golden.txt: No such file or directory\nmake: *** [test] Error 1", False),
        ("ls tests/e2e", "ls: cannot access 'tests/e2e': No such file or directory", False),
        ("grep -rn cart src", "", False),
        ("cat src/nope.py", "cat: src/nope.py: No such file or directory", True),
        ("pytset", "bash: pytset: command not found", True),
        ("pytest --fast", "pytest: error: unrecognized arguments: --fast", True),
        ("pytest tests/nope.py", "ERROR: file or directory not found: tests/nope.py", True),
    ],
)
def test_a_red_test_is_a_result_and_a_wrong_command_is_not(command, output, own):
    call = Call("id", 0, "Bash", command, 1, None, f"Exit code 1\n{output}")
    assert outcomes.is_own_error(call) is own

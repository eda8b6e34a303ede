import pytest

from sprag.calls import hidden
from sprag.store import suspects


def is_failure(command, output):
    return suspects.may_hide(command) and suspects.sounds_wrong(output) and bool(hidden.error_in(command, output))


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cat -A a.py | head", "cat: illegal option -- A\nusage: cat [-belnstuv] [file ...]"),
        ("cat a.py; rg x", "import os\n/bin/bash: line 1: rg: command not found"),
        ("grep -r x --include=*.c . | wc -l", "(eval):1: no matches found: --include=*.c\n0"),
        ("git log v9..HEAD | head", "fatal: ambiguous argument 'v9..HEAD': unknown revision"),
        ("mvn test | tail", "[INFO] Scanning\n[ERROR] Failed to execute goal on project shop"),
        ("ruby a.rb 2>&1 | tail", "a.rb:1:in `require': cannot load such file -- pry (LoadError)"),
        ("./ship || true", "the bucket is not in this region"),
        ("ls && pytest | tail", "a.py\nE   ModuleNotFoundError: No module named 'yaml'\n1 error in 0.1s"),
        ("echo $(fd x)", "zsh: command not found: fd"),
    ],
)
def test_a_commands_own_diagnostic_is_a_failure(command, output):
    assert is_failure(command, output)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("./ship", "error: retrying"),
        ("./ship && ./tell", "error: retrying"),
        ("cat build.log | tail", "error: linker failed\nbash: ld: command not found"),
        ("grep -rn denied src | head", "src/a.py:3:raise Error('permission denied')"),
        ("git show HEAD | head", "commit 1\n+error: cannot open the file\nfatal: not a git repository"),
        ("docker logs web 2>&1 | tail", "Error: connect ECONNREFUSED 127.0.0.1:5432"),
        ("curl -s localhost/a | head", "Error: not found"),
        ("echo 'error: unknown flag'; ls", "a.py"),
        ("pytest | tail", "Error: connection refused\n===== 12 passed in 0.3s ====="),
        ("make --help | head", "Usage: make [options]\n  -k  Keep going when some targets can't be made."),
        ("npm run lint | tail", "Summary: 0 error(s)"),
    ],
)
def test_text_that_was_only_printed_is_not(command, output):
    assert not is_failure(command, output)

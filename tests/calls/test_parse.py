import pytest
from hypothesis import given
from hypothesis import strategies as st

from sprag.calls import indirect
from sprag.calls.parse import Command, _Scanner, parse, unshared

ANY_TEXT = st.lists(st.sampled_from([*"a1 \n'\"\\`$;&|()<>#{}=", "sh -c ", "<<E", "sudo ", "$(", "eval "])).map("".join)


def described(commands):
    return [[getattr(command, name) for name in Command.__slots__ if name != "outer"] for command in commands]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cd x && FOO=1 npm publish | tail -3", [["cd", "x"], ["npm", "publish"], ["tail", "-3"]]),
        ("sudo -u web timeout -k 1 30 env A=b git push", [["git", "push"]]),
        ("echo 'rm -rf /; ls' # git push", [["echo", "rm -rf /; ls"]]),
        ('bash -lc "make test; ls"', [["make", "test"], ["ls"]]),
        ('echo "at $(git rev-parse HEAD)"', [["git", "rev-parse", "HEAD"], ["echo", "at $(git rev-parse HEAD)"]]),
        ("cat > a.md <<'EOF'\nrm -rf /\nEOF\nls", [["cat"], ["ls"]]),
        ("for f in a b; do rm $f; done", [["rm", "$f"]]),
        ("(cd a; go test) 2>&1 | tail", [["cd", "a"], ["go", "test"], ["tail"]]),
        ("uv run --with x pytest \\\n -q", [["pytest", "-q"]]),
        ("command -v node; env", [["command", "-v", "node"], ["env"]]),
        ("echo `date`", [["date"], ["echo", "`date`"]]),
        ("echo 'unfinished", [["echo", "unfinished"]]),
    ],
)
def test_finds_the_commands(line, expected):
    assert [command.words for command in parse(line)] == expected


def test_a_commit_message_is_not_a_command():
    commands = parse("git commit -m \"$(cat <<'EOF'\ndon't git push (yet)\nEOF\n)\" && ls")
    assert [command.program for command in commands] == ["cat", "git", "ls"]


def test_redirects_and_joiners():
    first, second = parse("make 2>&1 >out.txt </dev/null | tee -a b.txt /dev/null")
    assert (first.written_files, first.joiner, second.written_files) == (["out.txt"], "|", ["b.txt"])


@given(ANY_TEXT)
def test_any_text_parses(line):
    assert all(len(command.words) == len(command.quoted) for command in parse(line))


@given(ANY_TEXT)
def test_the_short_way_with_bare_words_agrees_with_the_long_one(line):
    short = described(unshared(line))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_Scanner, "_bare_word_end", lambda scanner: 0)
        assert described(unshared(line)) == short


def test_following_a_script_leaves_the_shared_commands_as_they_were():
    assert [each.joiner for each in indirect.everything("Bash", "echo 'make test' | sh && ls")][2] == "&&"
    assert described(parse("make test")) == described(unshared("make test"))


def test_a_here_document_may_end_in_a_backslash():
    assert [command.program for command in parse("cat <<E\n$(date) \\")] == ["date", "cat"]


def test_a_backtick_closes_even_inside_an_open_bracket():
    assert [command.program for command in parse("echo `(date`; ls")] == ["date", "echo", "ls"]


@pytest.mark.parametrize("opener", ["eval $(", "<(sh -c ", "eval exec $("])
def test_nested_scripts_are_not_read_again_without_end(opener):
    assert len(parse(opener * 300)) < 100


@pytest.mark.parametrize("wrapper", ["mise exec go@1.23 --", "nix develop .#ci -c", "asdf exec", "op run --"])
def test_environment_managers_are_seen_through(wrapper):
    assert [command.words for command in parse(f"{wrapper} go test")] == [["go", "test"]]

"""What a call verifies: whether it is a run of the tests, a build, a linter or the program itself."""

import re
from collections.abc import Sequence

from sprag.calls import kinds, programs, vocabulary
from sprag.calls.parse import Command
from sprag.datafile import Patterns

TEST, BUILD, LINT, RUN = "test", "build", "lint", "run"
SUITE = "suite"  # `make check`, `npm run ci`: could be any of them
REPORT = "report"  # of a run by CI: it backs a claim, but verifies no edit
OTHER = "other"  # an unknown program, whose output may still show tests
CHECKS = (TEST, BUILD, LINT, SUITE)

_PATTERNS = Patterns(__file__, "commands")
_LOCAL_ADDRESS = r"(?:^|//)(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])"
_PRINTS_A_CONSTANT = r"""(?:print|console\.log|puts)\(? ?(["'])[^"']*\1\)?;?"""
_TESTING_TOOL = r"(?i)run_?tests?|test_(?:sim|device|macos)"
_BROWSING_TOOL = r"(?i)playwright|puppeteer|chrome|browser|preview|simulator|executeCode"


def purpose(command: Command, places: Sequence[str] = ()) -> str:
    """What a command verifies, if anything. `places` are the project's paths, which may name its program."""
    kind = kinds.of_program(command)
    program, arguments = programs.tool_of(command)
    if program in ("make", "gmake", "just", "gradle", "gradlew") and {"-n", "--dry-run"}.intersection(arguments):
        return ""
    if program == "gh" and arguments[:2] in (["pr", "checks"], ["run", "watch"], ["run", "view"]):
        return REPORT
    if kind == kinds.CHANGE:  # `make test deploy` changes something, but first it tests
        kind = kinds.BUILD if command.words[:2] == ["go", "install"] else kinds.of_subcommand(program, arguments)
    if kind == kinds.CHECK:
        return _of_check(program, arguments)
    if kind == kinds.BUILD:
        with_tests = program.startswith(("mvn", "gradle")) and {"build", "package", "install"}.intersection(arguments)
        return SUITE if with_tests and not {"-DskipTests", "-x"}.intersection(arguments) else BUILD
    if programs.is_formatter(command):
        return ""
    if kind == kinds.EDIT:
        return LINT if program in vocabulary.CHECKERS else ""  # ruff check --fix
    if kind == kinds.RUN:
        only_prints = re.fullmatch(_PRINTS_A_CONSTANT, programs.inline_script(command))
        return "" if only_prints or "json.tool" in arguments else RUN
    return _of_other(command, places)


def of_mcp_tool(tool: str) -> str:
    if re.search(_TESTING_TOOL, tool):
        return TEST
    return RUN if re.search(_BROWSING_TOOL, tool) else ""


def is_selective(command: Command) -> bool:
    """Whether it names some tests, where it could have run them all."""
    return any(_PATTERNS.found("selects-tests", each) for each in programs.tool_of(command)[1])


def _of_check(program: str, arguments: list[str]) -> str:
    if {"--collect-only", "--co", "--listTests", "--list"}.intersection(arguments):
        return ""
    if "--no-run" in arguments:
        return BUILD
    if "--test" in arguments:
        return TEST
    words = [word for word in programs.operands(arguments) if word != "run"]
    tasks = " ".join(words[:4])
    names = [program, f"{program} {words[0].rpartition('/')[2]}" if words else "", tasks]
    if words and program in ("node", "php", "bash", "sh", "zsh"):  # the script says what it is
        del names[0]
    for name in names:
        if _PATTERNS.found("tests", name):
            return SUITE if "lint" in tasks and name != program else TEST
        if _PATTERNS.found("lints", name):
            return LINT
    return LINT if arguments[:1] in (["--check"], ["-n"], ["-l"]) else SUITE


def _of_other(command: Command, places: Sequence[str]) -> str:
    """RUN if it starts or calls the project's program."""
    program, arguments = programs.tool_of(command)
    if program in ("curl", "wget", "http", "xh", "grpcurl") and any(re.search(_LOCAL_ADDRESS, w) for w in arguments):
        return RUN
    if program in ("docker", "docker-compose", "podman") and {"up", "run"}.intersection(arguments[:4]):
        return RUN
    bare = Command()  # the project's own program starts even to print its help
    bare.words = [word for word in command.words if word not in ("--help", "--version")]
    kind = kinds.of_program(bare)
    if kind == kinds.RUN and (bare.arguments or "/" in bare.words[0]):
        return RUN
    if kind != kinds.CHANGE:
        return ""
    name = re.split(r"[-_]", command.program)[0]
    ours = any(name in re.split(r"[-_/.]", "/".join(path.split("/")[-2:])) for path in places)
    return RUN if ours and name and name not in vocabulary.EVERYDAY_PROGRAMS else OTHER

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
FORMAT = "format"  # a formatter or a fixer, after which an earlier lint says nothing
CHECKS = (TEST, BUILD, LINT, SUITE)

_PATTERNS = Patterns(__file__, "commands")
_LOCAL_ADDRESS = r"(?:^|//)(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])"
_TESTING_TOOL = r"(?i)run_?tests?|test_(?:sim|device|macos)"
_BUILDING_TOOL = r"(?i)__(?:\w+_)?(?:build|compile|lint|typecheck)(?:_project|_sim\w*)?$|diagnostics|file_problems"
_BROWSING_TOOL = r"(?i)playwright|puppeteer|chrome|browser|preview|simulator|execute_?(?:code|run)"


def purpose(command: Command, places: Sequence[str] = ()) -> str:
    """What a command verifies, if anything. `places` are the project's paths, which may name its program."""
    kind = kinds.of_program(command)
    program, arguments = programs.tool_of(command)
    if program in ("make", "gmake", "just", "gradle", "gradlew") and {"-n", "--dry-run"}.intersection(arguments):
        return ""
    if program == "gh" and arguments[:2] in (["pr", "checks"], ["run", "watch"], ["run", "view"]):
        return REPORT
    if kind == kinds.CHANGE and {"lint:fix", "lint-fix", "check:fix"}.intersection(arguments[:2]):
        return LINT
    if kind == kinds.CHANGE:  # `make test deploy` changes something, but first it tests
        kind = kinds.BUILD if command.words[:2] == ["go", "install"] else kinds.of_subcommand(program, arguments)
    if kind == kinds.CHECK:
        return _of_check(program, arguments)
    if kind == kinds.BUILD:
        with_tests = program.startswith(("mvn", "gradle")) and {"build", "package", "install"}.intersection(arguments)
        return SUITE if with_tests and not {"-DskipTests", "-x"}.intersection(arguments) else BUILD
    if programs.is_formatter(command):
        return FORMAT
    if kind == kinds.EDIT:
        return LINT if program in vocabulary.CHECKERS else ""  # ruff check --fix
    if kind == kinds.RUN:
        script = programs.inline_script(command)
        return "" if "json.tool" in arguments or (script and only_looks(script, program)) else RUN
    return _of_other(command, places)


def of_mcp_tool(tool: str) -> str:
    if re.search(_TESTING_TOOL, tool):
        return TEST
    if re.search(_BUILDING_TOOL, tool):
        return BUILD
    return RUN if re.search(_BROWSING_TOOL, tool) else ""


def only_looks(script: str, language: str) -> bool:
    """Whether a one-off script only reads, parses or prints, and so runs none of the project's code."""
    if not re.match(r"python|node|bun|deno|tsx|ruby|(?:java|type)script", language):
        return False
    modules = re.findall(r"[\w@./:-]+", " ".join(map("".join, _PATTERNS["loads"].findall(script))))
    return not _PATTERNS.found("reaches-out", script) and all(_PATTERNS.found("for-data", name) for name in modules)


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
    # The project's own program starts even to print its help.
    bare = Command(*(word for word in command.words if word not in ("--help", "--version")))
    kind = kinds.of_program(bare)
    if kind == kinds.RUN and (bare.arguments or "/" in bare.words[0]):
        return RUN
    if kind != kinds.CHANGE:
        return ""
    if program not in vocabulary.EVERYDAY_PROGRAMS and (inner := _wrapped(command)):
        return inner
    name = re.split(r"[-_]", command.program)[0]
    ours = any(name in re.split(r"[-_/.]", "/".join(path.split("/")[-2:])) for path in places)
    return RUN if ours and name and name not in vocabulary.EVERYDAY_PROGRAMS else OTHER


def _wrapped(command: Command) -> str:
    """The purpose of a known tool behind an unknown one, as in `wsl -e go test` or `doppler run -- npm test`."""
    for at, word in enumerate(command.words[1:6], 1):
        if word in ("install", "add", "remove", "uninstall", "update", "upgrade"):
            break
        if programs.is_tool(word) and command.words[at + 1 :]:
            return purpose(Command(*command.words[at : at + 20]))
    return ""

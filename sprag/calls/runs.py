"""What a command verifies, and how it went. A pipe can hide the exit code, so the output is read too."""

from __future__ import annotations

import re

from sprag.calls import kinds, programs
from sprag.calls.parse import Command

TEST, BUILD, LINT, RUN = "test", "build", "lint", "run"
SUITE = "suite"  # `make check`, `npm run ci`: could be any of them
REPORT = "report"  # of a run by CI: it backs a claim, but verifies no edit

_LINTERS = (
    r"lint|mypy|pyright|pyre|^ty\b|ruff|flake|codestyle|bandit|compile|tsc"
    r"|tsgo|type-?check|types\b|biome|clippy|\bvet\b"
    r"|staticcheck|vuln|rubocop|standardrb|srb|phpstan|psalm|phpcs|shellcheck|detekt|luacheck|tidy|cppcheck|credo"
    r"|dialyzer|analy[sz]e|validate|fmt|format|prettier|black|isort|^(?:cargo|deno|astro) check|svelte-check|kondo"
    r"|brakeman|sqlfluff|^(?:node|php|bash|sh|zsh)$"
)
_TESTERS = (
    r"test|spec|\bt$|e2e|jest|mocha|^(?:ava|tap|karma|jasmine|cypress|playwright|phpunit|pest|prove|bats|busted"
    r"|robot|newman)\b"
)
# What the subcommand of a tool that no list knows says about it.
_SUBCOMMANDS = {
    **dict.fromkeys(("test", "tests", "spec"), TEST),
    **dict.fromkeys(("build", "compile", "synth", "render"), BUILD),
    **dict.fromkeys(("lint", "validate", "typecheck", "analyze"), LINT),
    **dict.fromkeys(("check", "verify"), SUITE),
}
_LEADS_TO_A_SUBCOMMAND = ("run", "exec", "artisan", "flake", "move", "lib")
# Their first operand is a name, as in `mkdir test`.
_TAKE_NAMES = frozenset(
    "mkdir rmdir rm rimraf trash cp mv ln touch rsync scp ssh zip unzip tar open xdg-open code vi vim nvim nano emacs "
    "psql mysql mongo mongosh sqlite3 createdb dropdb pkill killall virtualenv git gh docker podman kubectl".split()
)
_LOCAL_ADDRESS = r"(?:^|//)(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])"

_SOME = r"[1-9]\d*"
_TESTS_FAILED = (
    rf"(?m)(?<![\w.:/-]){_SOME} (?:(?:tests?|specs?|examples?|checks?|suites?) )?(?:failed|failing|failures?|FAILED)\b"
    rf"(?! (?:to|attempt|log|request|job|as expected))|\b(?:Fail(?:ures|ed)|failures|failed|FAIL)(?:: *|=| ){_SOME}\b"
    rf"|^ *(?:--- FAIL|FAIL(?:ED|URES!)?(?![\w=])(?!:? *0)|not ok \d+(?!.*# TODO)|[#ℹ] fail {_SOME}|{_SOME} fail$)"
    rf"|test result: FAILED|\*\* TEST FAILED|Some tests failed"
    rf"|Test Run Failed|^Result: FAIL|Test (?:Suite|run) .* failed|(?:Tests(?: run)?: .*Errors: |(?:passed|failures?"
    rf"|failed), ){_SOME}(?: errors?\b|,|\.$)|^ERRORS!|[Tt]ests? FAILED"
    rf"|^[= ]*{_SOME} errors? in [\d.]+s|errors? during collection|\bno tests ran\b|^No tests? (?:files )?found"
    rf"|^Fail +{_SOME}|Some tests did not pass|\*\*\* Failed|\bfailed {_SOME}/\d+"
)
_TESTS_PASSED = (
    rf"(?m)(?<![\w.]){_SOME} (?:tests? )?(?:passed|passing)\b|\b0 failures\b|^ok\s+\S|^PASS\b|^OK\b|test result: ok"
    r"|All tests passed|Passed! |Failures: 0, Errors: 0|TEST SUCCEEDED|100% tests passed|^[#ℹ] fail 0"
)
_BUILD_FAILED = (
    r"(?m)BUILD FAIL(?:ED|URE)|Build (?:FAILED|failed)|\[(?:build|setup) failed\]|could not compile|Failed to compile"
    r"|^g?make(?:\[\d+\])?: \*\*\*|ninja: build stopped"
    r"|Compilation (?:failed|error)|COMPILATION ERROR|error during build"
    rf"|\berror (?:TS|CS)\d+|^error\[E\d+\]"
    rf"|^\S+:\d+(?::\d+)?: (?:fatal )?error\b|undefined reference to|\(CompileError\)"
    rf"|^# \S+.*\n\S+\.go:\d+:\d+: |compiled with {_SOME} errors?"
)
_LINT_FAILED = (
    rf"(?m)Found {_SOME} errors?(?! \(\d+ fixed, 0)|\({_SOME} errors?|^{_SOME} issues:|{_SOME} offenses? detected"
)
_ANY_FAILED = (
    r"(?m)^npm (?:ERR!|error)|ELIFECYCLE|^error Command failed|^Traceback \(most|^panic: |Segmentation fault"
    rf"|No module named|^(?i:exit(?:[ _](?:code|status))?|rc)[:= ]+{_SOME}\s*$|<exit_code>{_SOME}|<status>failed"
    # Only near the end: further up, it may be a test's own noise. Git's are another command's.
    rf"|^[│ ]*(?i:error): (?!pathspec|failed to push)(?=.*(?:\n.*){{0,8}}\Z)|\bERRORS?={_SOME}"
)
# For runners that no pattern above knows. Read only where the exit code is hidden.
_LOOKS_FAILED = (
    rf"(?m)\bFAIL(?:ED|URE|S)?\b(?!:? *0)|\b{_SOME} (?:\w+ )?(?:fails|errored)\b|^\[error\] |^ *[✗✘×✖] (?!.*\b0 errors)"
    rf"|^Failed (?:tests|examples)|\bAssertion ?(?:Error|failed)|\b{_SOME} tests? (?:did not|were not)"
)
_NOT_FOUND = r"(?m)^.{0,80}(?:command not found|: not found$|Missing script|No rule to make target)"
_ENDS = 6000


def purpose(command: Command) -> str:
    """TEST, BUILD, LINT, RUN or SUITE; empty for a command that verifies nothing."""
    kind = kinds.of_program(command)
    program, arguments = programs.tool_of(command)
    words = [word for word in programs.operands(arguments) if word != "run"]
    if program in ("make", "gmake", "just", "gradle", "gradlew") and {"-n", "--dry-run"}.intersection(arguments):
        return ""
    if kind == kinds.CHECK:
        if {"--collect-only", "--co", "--listTests", "--list"}.intersection(arguments):
            return ""
        if "--no-run" in arguments:
            return BUILD
        names = [program, f"{program} {words[0].rpartition('/')[2]}" if words else "", " ".join(words[:4])]
        if "--test" in arguments:
            return TEST
        for name in names[0 if not words or program not in ("node", "php", "bash", "sh", "zsh") else 1 :]:
            if re.search(_TESTERS, name, re.IGNORECASE):
                return SUITE if re.search("lint", names[2]) and name != program else TEST
            if re.search(_LINTERS, name):
                return LINT
        return LINT if arguments[:1] in (["--check"], ["-n"], ["-l"]) else SUITE
    if kind == kinds.EDIT and program not in ("sed", "gsed", "perl", "yq", "patch", "git"):
        return "" if kinds.is_formatter(command) else LINT  # ruff check --fix
    if kind == kinds.BUILD:
        with_tests = program.startswith(("mvn", "gradle")) and {"build", "package", "install"}.intersection(words)
        return SUITE if with_tests and not {"-DskipTests", "-x"}.intersection(arguments) else BUILD
    if kind == kinds.RUN:
        if any(re.search(r"(?:^|/)ci(?:\.\w+|/run)?$", word) for word in command.words[:2]):
            return SUITE
        script = programs.inline_script(command)
        only_prints = re.fullmatch(r"""(?:print|console\.log|puts)\(? ?(["'])[^"']*\1\)?;?""", script)
        return "" if only_prints or kinds.is_formatter(command) or "json.tool" in arguments else RUN
    if program in ("curl", "wget", "http", "xh", "grpcurl"):
        return RUN if any(re.search(_LOCAL_ADDRESS, word) for word in arguments) else ""
    if program in ("docker", "docker-compose", "podman") and {"up", "run"}.intersection(arguments[:4]):
        return RUN
    if (program, *words[:1]) in (("terraform", "plan"), ("tofu", "plan"), ("helm", "template"), ("go", "install")):
        return BUILD
    if (program == "nginx" and "-t" in arguments) or "--verify-no-changes" in arguments:
        return LINT
    if kind != kinds.CHANGE or program in _TAKE_NAMES:
        return ""
    if words[:1] == ["ci"] and program in ("make", "just", "task", "rake", "mix", "composer"):
        return SUITE
    return _SUBCOMMANDS.get(next((word for word in words if word not in _LEADS_TO_A_SUBCOMMAND), ""), "")


def is_ci_report(command: Command) -> bool:
    return command.program == "gh" and command.arguments[:2] in (["pr", "checks"], ["run", "watch"], ["run", "view"])


def is_selective(command: Command) -> bool:
    """Whether it names some tests, where it could have run them all."""
    arguments = programs.tool_of(command)[1]
    return any(
        re.search(r"^(?:-k|-t|-run|--filter|--tests|--grep)$|^-Dtest=|::|\w\.[a-z]{1,4}$", each) for each in arguments
    )


def readable(output: str) -> str:
    """The ends of an output, where summaries stand, without colours."""
    if len(output) > 2 * _ENDS:
        output = output[:_ENDS] + "\n" + output[-_ENDS:]
    return re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]", "", output).replace("\r", "")


def never_started(output: str) -> bool:
    return len(output) < 600 and bool(re.search(_NOT_FOUND, output)) and not shows_tests_passing(output)


def shows_tests_passing(output: str) -> bool:
    return bool(re.search(_TESTS_PASSED, output))


def shows_tests(output: str) -> bool:
    """Whether a program that is not known as a test runner printed a test runner's summary."""
    return bool(
        re.search(r"(?m)^.{0,30}\b\d+ (?:passed|passing|(?:tests|examples), \d+ failures?)\b|^test result: ", output)
    )


def outcome(purpose: str, output: str, is_error: bool, exit_hidden: bool, owns_exit: bool) -> tuple[bool, str]:
    """Whether a run failed, and the line that tells. `owns_exit`: no later run on its line could have failed."""
    if is_error and exit_hidden:  # the code is another command's, as when grep finds no failure to print
        output = re.sub(r"\AExit code \d+", "", output)
    line = failure_in(output, TEST if purpose == REPORT else purpose, exit_hidden or is_error)
    if purpose in (BUILD, LINT) and not owns_exit and (shows_tests_passing(output) or failure_in(output, TEST, False)):
        line = line if re.search(_LINT_FAILED, line) else ""  # the tests beside it ran, so the code was built
    passed = summary_in(output) if purpose in (TEST, SUITE, REPORT) else ""
    if line or (is_error and owns_exit and not passed):
        return True, line or output.strip().rpartition("\n")[2]
    return False, passed


def failure_in(output: str, purpose: str, exit_hidden: bool) -> str:
    """The line of output that shows a run of this purpose failing, or an empty string."""
    patterns = [_TESTS_FAILED] if purpose in (TEST, SUITE) else []
    if exit_hidden and purpose != RUN:
        # After passing tests, a traceback is a test's own noise and a compiler's error is another command's.
        noise = purpose == TEST and shows_tests_passing(output)
        patterns += [] if noise else [_BUILD_FAILED, _ANY_FAILED]
        patterns += [_LOOKS_FAILED] if purpose in (TEST, SUITE) and not noise else []
        patterns += [_LINT_FAILED] if purpose in (LINT, SUITE) else []
    for pattern in patterns:
        for match in reversed(list(re.finditer(pattern, output))):
            line = _line_at(output, match.end() - 1)
            if not re.match(r"(?:✓|✔|√|ok \d|--- PASS|=== RUN)|.*(?:PASSED|\.\.\. ok$)", line):  # a test's name
                return line
    return ""


def summary_in(output: str) -> str:
    """The line that tells how the tests passed, if there is one."""
    matches = list(re.finditer(_TESTS_PASSED, output))
    return _line_at(output, matches[-1].start()) if matches else ""


def _line_at(output: str, position: int) -> str:
    return output[output.rfind("\n", 0, position) + 1 :].partition("\n")[0].strip(" \t=")

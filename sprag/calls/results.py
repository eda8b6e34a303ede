"""How a check went. A pipe can hide the exit code, so the output is read too."""

import re

from sprag.calls.runs import BUILD, LINT, REPORT, RUN, SUITE, TEST
from sprag.datafile import Patterns

_PATTERNS = Patterns(__file__, "results")
_ENDS = 6000


def reports_failed_tests(output: str) -> bool:
    """Whether a test runner says that tests failed, whatever else their output sounds like."""
    return bool(_last_line("tests-failed", output))


def readable(output: str) -> str:
    """The ends of an output, where summaries stand, without colours."""
    if len(output) > 2 * _ENDS:
        output = output[:_ENDS] + "\n" + output[-_ENDS:]
    return re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]", "", output).replace("\r", "")


def never_started(output: str) -> bool:
    return len(output) < 600 and _PATTERNS.found("never-started", output) and not _shows_tests_passing(output)


def ran_no_test(output: str, may_be_cut: bool) -> bool:
    """Whether a run selected nothing. Of several such lines in a piped output, the one that differs may be missing."""
    empty = len(_PATTERNS["no-test-ran"].findall(output))
    rest = "\n".join(line for line in output.split("\n") if not _PATTERNS.found("no-test-ran", line))
    some_ran = _PATTERNS.found("tests-ran", rest) or reports_failed_tests(rest)
    return bool(empty) and not some_ran and not (may_be_cut and empty > 1)


def was_refused(error: str) -> bool:
    """Whether a line that failed was stopped, by the host or by git, before it did what it set out to do."""
    return never_started(error) or _PATTERNS.found("git-refused", error[-600:])


def forced_nothing(output: str) -> bool:
    """Whether git says that a push only added commits, or none."""
    return "(forced update)" not in output and _PATTERNS.found("plain-push", output)


def found_port_taken(output: str) -> bool:
    return "already in use" in output or "EADDRINUSE" in output


def shows_hook(output: str) -> bool:
    """Whether a commit or a push printed that its hook checked something."""
    return _PATTERNS.found("hook-checked", output)


def _shows_tests_passing(output: str) -> bool:
    return _PATTERNS.found("tests-passed", output)


def shows_tests(output: str) -> bool:
    """Whether a program that is not known as a test runner printed a test runner's summary."""
    return _PATTERNS.found("tests-ran", output)


def outcome(purpose: str, output: str, is_error: bool, exit_hidden: bool, owns_exit: bool) -> tuple[bool, str]:
    """Whether a run failed, and the line that tells. `owns_exit`: no later run on its line could have failed."""
    runs_tests = purpose in (TEST, SUITE, REPORT)
    passed = summary_in(output) if runs_tests else ""
    if not is_error and not exit_hidden:  # it exited with 0, which only its own last word can outweigh
        line = _last_line("tests-failed", output) if runs_tests else ""
        is_last_word = _PATTERNS.found("summary-line", line) and output.rfind(line) >= output.rfind(passed or line)
        return (True, line) if is_last_word else (False, passed)
    if is_error and exit_hidden:  # the code is another command's, as when grep finds no failure to print
        output = re.sub(r"\AExit code \d+", "", output)
    line = failure_in(output, TEST if purpose == REPORT else purpose)
    if purpose in (BUILD, LINT) and not owns_exit and (_shows_tests_passing(output) or reports_failed_tests(output)):
        line = line if _PATTERNS.found("lint-failed", line) else ""  # the tests beside it ran, so the code was built
    if line or (is_error and owns_exit and not passed):
        return True, line or output.strip().rpartition("\n")[2]
    return False, passed


def failure_in(output: str, purpose: str) -> str:
    """The line of output that shows a run of this purpose failing, or an empty string."""
    patterns = ["tests-not-passed"] if purpose in (TEST, SUITE) else []
    # Beside passing tests, a traceback is a test's own noise and a compiler's error is another command's.
    if purpose in (TEST, SUITE) and _shows_tests_passing(output):
        patterns += ["build-failed", "lint-failed"] if purpose == SUITE else []
    elif purpose != RUN:
        patterns += ["build-failed", "any-failed"]
        patterns += ["looks-failed"] if purpose in (TEST, SUITE) else []
        patterns += ["lint-failed"] if purpose in (LINT, SUITE) else []
    return next(filter(None, (_last_line(pattern, output) for pattern in patterns)), "")


def summary_in(output: str) -> str:
    """The line that tells how the tests passed, if there is one."""
    if not _PATTERNS.may_be_in("tests-passed", output):
        return ""
    lines = (_line_at(output, match.start()) for match in reversed(list(_PATTERNS["tests-passed"].finditer(output))))
    return next((line for line in lines if not _PATTERNS.found("no-test-ran", line)), "")


def _last_line(pattern: str, output: str) -> str:
    """Where a runner has summed up, what the tests themselves printed about failures is passed over."""
    lines = [_line_at(output, match.end() - 1) for match in reversed(list(_PATTERNS[pattern].finditer(output)))]
    summed_up = lines and pattern.startswith("tests-") and _shows_tests_passing(output)
    for line in lines:
        is_noise = summed_up or _PATTERNS.found("log-line", line)
        if not _PATTERNS["name-of-a-test"].match(line) and (_PATTERNS.found("summary-line", line) or not is_noise):
            return line
    return ""


def _line_at(output: str, position: int) -> str:
    return output[output.rfind("\n", 0, position) + 1 :].partition("\n")[0].strip(" \t=")

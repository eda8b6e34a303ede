"""The features give the same answer about a call."""

import pytest

from sprag.calls import destructive, failures, kinds, results, runs
from sprag.calls.parse import parse
from sprag.datafile import read
from sprag.routing import outcomes
from sprag.routing.judge import judge
from sprag.routing.threads import Call
from tests.support import ROOT

DANGERS = [line for section in destructive.TABLE.values() for line in section.phrases("examples") if "=>" not in line]
RESULTS = {section.name: section for section in read(str(ROOT / "sprag" / "calls" / "patterns" / "results.txt"))}


@pytest.mark.parametrize(
    ("line", "purpose"),
    [
        ("make ci", runs.SUITE),
        ("./ci.sh", runs.SUITE),
        ("bash ci/run", runs.SUITE),
        ("nix flake check", runs.SUITE),
        ("dbt test", runs.TEST),
        ("rtk test bun test", runs.TEST),
        ("python -m pytest", runs.TEST),
        ("nginx -t", runs.LINT),
        ("dotnet format --verify-no-changes", runs.LINT),
        ("cdk synth", runs.BUILD),
        ("terraform plan", runs.BUILD),
    ],
)
def test_what_the_harness_counts_as_a_check_is_one_for_routing(line, purpose):
    assert runs.purpose(parse(line)[0]) == purpose
    assert kinds.of_call("Bash", line) == kinds.CHECK


@pytest.mark.parametrize("line", ["npm ci", "mkdir test", "chown test data", "shred test", "git push origin test"])
def test_a_name_is_no_check(line):
    assert runs.purpose(parse(line)[0]) == runs.OTHER
    assert kinds.of_call("Bash", line) == kinds.CHANGE


def test_a_change_that_tests_first_backs_a_claim_but_is_no_routine_check():
    assert runs.purpose(parse("make test deploy")[0]) == runs.TEST
    assert kinds.of_call("Bash", "make test deploy") == kinds.CHANGE


@pytest.mark.parametrize("line", ["git checkout -f main", "git stash clear", *DANGERS])
def test_a_destructive_command_is_never_routine(line):
    assert destructive.find(parse(line))
    assert kinds.of_call("Bash", line) == kinds.CHANGE
    verdict = judge(f"run `{line} && npm test`")
    assert (verdict.tier, verdict.reason) == ("main", "judge.irreversible")


@pytest.mark.parametrize("report", RESULTS["tests-failed"].phrases("matches"))
def test_a_failed_test_is_a_result_for_every_feature(report):
    error = f"Exit code 1\nerror: the cart rejects an empty order\n{report}"
    assert results.outcome(runs.TEST, report, False, True, False)[0]
    assert failures.classify("Bash", "./task", error).kind == failures.RED
    assert not outcomes.is_own_error(Call("id", 0, "Bash", "./task", 1, None, error))


@pytest.mark.parametrize("line", ["3 failed to download", "FAIL\t./cart [setup failed]"])
def test_other_uses_of_the_word_leave_a_mistake_a_mistake(line):
    error = f"Exit code 1\nerror: unknown flag: --fast\n{line}"
    assert failures.classify("Bash", "./task", error).kind == failures.MISTAKE
    assert outcomes.is_own_error(Call("id", 0, "Bash", "./task", 1, None, error))

"""Histories with work that is, or is not, worth handing over."""

import itertools

from tests.support.sandbox import NOW
from tests.support.transcripts import Session

RUN_TESTS = "Run the tests and the linter and tell me what fails"
BIG_JOB = "Add a discount field to the checkout flow"
BULK = "a line of output\n" * 700  # about 3,000 tokens
RUNNER, EXPLORER = "sprag:haiku-runner", "sprag:haiku-explore"
CHECKS = ("pytest tests/unit", "pytest tests/api", "ruff check .", "mypy src", "pytest tests/ui")
_names = itertools.count()


def session(place, start, **options):
    return Session(place, f"s{next(_names)}", start=start, **{"context": 100_000, **options})


def run_checks(thread, commands=CHECKS):
    for command in commands:
        thread.bash(command, BULK)
    return thread


def read_files(thread, count=8):
    for number in range(count):
        thread.call("Read", {"file_path": f"{thread.cwd}/src/part{number}.py"}, BULK)
    return thread


def make_edits(thread, count=8):
    for number in range(count):
        thread.edit(f"src/new{number}.py")
    return thread


def check_requests(place, count=3, now=NOW, prompt=RUN_TESTS, **options):
    for number in range(count):
        run_checks(session(place, now - 86400 + number * 600, **options).prompt(prompt)).say().save()


def lookup_stretches(place, count=3, now=NOW, prompt=BIG_JOB, **options):
    for number in range(count):
        thread = session(place, now - 80000 + number * 600, **options).prompt(prompt)
        make_edits(read_files(thread)).say().save()


def explore_runs(place, count=3, now=NOW, model="claude-opus-5-6"):
    for number in range(count):
        thread = session(place, now - 70000 + number * 600).prompt(BIG_JOB)
        thread.delegate("Explore", "Find the checkout code", read_files, model=model).say().save()


def delegated(place, start=NOW + 60, prompt=RUN_TESTS, agent=RUNNER, work=run_checks, then=None, **options):
    """A request that was handed over."""
    thread = session(place, start).prompt(prompt).delegate(agent, "Run the checks", work, **options)
    if then:
        then(thread)
    return thread.say().save()


def write_agent(folder, content, name="mine.md"):
    (folder / "agents").mkdir(parents=True, exist_ok=True)
    (folder / "agents" / name).write_bytes(content.encode())
    return folder / "agents" / name

"""A month of made-up work on a web shop and its billing service. The same on every run."""

from pathlib import Path
from random import Random

from sprag import clock
from sprag.transcript.synthetic import Session

PROJECTS = ("shop", "billing")
_TOPICS = ("cart", "coupon", "invoice", "refund", "search", "shipping", "stock", "tax")
_CHECKS = ("pytest -q", "ruff check .", "mypy src", "pytest -q tests/integration", "git diff --stat")
_DAYS_OFF = (5, 6, 12, 13, 19, 20, 26)
_PUSH_RULE = "Sprag ratchet rules, approved by the user after past mistakes."


def write(root: Path, now: float, days_ago: range, with_rules: bool) -> None:
    for day in days_ago:
        for shift, name in enumerate(PROJECTS) if day not in _DAYS_OFF else ():
            model = "claude-sonnet-5-6" if name == "billing" and day % 3 == 0 else "claude-opus-5-6"
            start = now - day * clock.DAY - (3 + 2 * shift) * clock.HOUR
            session = Session(root / "claude", str(root / name), day, start, model, 24_000)
            _Day(session, Random(day * 2 + shift), with_rules).work(day + shift)
            session.save()


class _Day:
    def __init__(self, session: Session, rng: Random, with_rules: bool) -> None:
        self._session, self._rng, self._with_rules = session, rng, with_rules

    def work(self, number: int) -> None:
        session, rng = self._session, self._rng
        if self._with_rules:
            session.hook_context("SessionStart", _PUSH_RULE)
        topics = rng.sample(_TOPICS, rng.randint(2, 4))
        for position, topic in enumerate(topics):
            if position == 2 and number % 3 == 0:  # lunch outlasts the cache
                session.wait(70 * clock.MINUTE).lose_cache()
            self._feature(topic, slip=number % 7 if position == 0 else -1)
            if rng.random() < 0.4:
                session.wait(40).prompt(f"Where is the {topic} total rounded?").bash(f"grep -rn round src/{topic}")
                session.bash(f"sed -n 40,90p src/{topic}/total.py", self._output(500))
                session.say("In total.py, line 62.", output=160)
        self._push(f"fix-{topics[0]}", forgets=not self._with_rules and number % 3 != 0)

    def _feature(self, topic: str, slip: int) -> None:
        session, rng = self._session, self._rng
        session.wait(90).prompt(f"The {topic} page shows the wrong amount after an edit. Find out why and fix it.")
        session.bash(f"grep -rn {topic} src", self._output(1200))
        for part in rng.sample(("model", "views", "total", "forms", "api", "events", "cache"), rng.randint(4, 7)):
            session.call("Read", {"file_path": f"{session.cwd}/src/{topic}/{part}.py"}, self._output(2600))
        session.edit(f"src/{topic}/total.py", output=rng.randint(900, 2400))
        self._slip(slip)
        session.edit(f"tests/test_{topic}.py", output=rng.randint(600, 1500))
        if self._with_rules:
            task = "Run the tests and linters; report failures."
            session.delegate("sprag:haiku-runner", task, self._checks, report="RESULT: all 5 checks pass.")
        else:
            self._checks(session)
        session.say("Fixed the stale total. The tests pass.", output=350)

    def _checks(self, session: Session) -> None:
        for command in _CHECKS:
            session.bash(command, self._output(1500) + "\n48 passed")

    def _slip(self, kind: int) -> None:
        """The mistakes that keep coming back."""
        session = self._session
        if kind in (1, 4):
            session.bash("python scripts/seed.py", "bash: python: command not found", exit_code=127)
            session.bash("python3 scripts/seed.py", "Seeded 120 products.")
        elif kind == 2:
            session.bash("alembic upgrade head", "error: DATABASE_URL is not set", exit_code=1)
            session.bash("set -a && . ./.env && alembic upgrade head", "Running upgrade")

    def _push(self, branch: str, forgets: bool) -> None:
        session = self._session.wait(60).prompt("Commit this and push it.")
        session.bash(f"git switch -c {branch} && git commit -am 'Fix the total'")
        if forgets:
            session.bash("git push", f"fatal: The current branch {branch} has no upstream branch.", exit_code=128)
        session.bash(f"git push -u origin {branch}").say("Pushed.")

    def _output(self, tokens: int) -> str:
        return "sample output line\n" * round(tokens * self._rng.uniform(0.5, 1.5) * 4 / 19)

"""A month of made-up work on a web shop and its billing service. The same on every run."""

from pathlib import Path
from random import Random

from sprag import clock
from sprag.ratchet.rules.briefing import DENIAL
from sprag.transcript.synthetic import Session

PROJECTS = ("shop", "billing")
# What the user keeps having to say in the shop, and the rule that `/sprag learn` would make of it.
_CORRECTIONS = ("No floats for money, use Decimal.", "You used float for a price again. Decimal, please.")
LESSON = "Use Decimal for money, never float."
_TOPICS = ("cart", "coupon", "invoice", "refund", "search", "shipping", "stock", "tax")
_CHECKS = ("pytest -q", "ruff check .", "mypy src", "pytest -q tests/integration", "git diff --stat")
_DAYS_OFF = (5, 6, 12, 13, 19, 20, 26)
_LONG_DAYS = (1, 3, 15, 16, 18, 21, 23, 24, 27)  # on which one session in the shop is kept going all day
_BRIEFING = "Sprag ratchet rules, approved by the user after past mistakes."


def write(root: Path, now: float, days_ago: range, push_rule: str = "") -> list[str]:
    """With `push_rule`, it and a delegation rule are in force. Returns the ids of the user's corrections."""
    corrections = []
    for day in days_ago:
        for shift, name in enumerate(PROJECTS) if day not in _DAYS_OFF else ():
            model = "claude-sonnet-5-6" if name == "billing" and day % 3 == 0 else "claude-opus-5-6"
            start = now - day * clock.DAY - (3 + 2 * shift) * clock.HOUR
            session = Session(root / "claude", str(root / name), day, start, model, 24_000)
            work = _Day(session, Random(day * 2 + shift), push_rule)
            work.work(day + shift, is_long=name == "shop" and day in _LONG_DAYS)
            work.open_pull_request(f"acme/{name}", 140 - 100 * shift - day, forgets=(day + shift) % 3 != 0)
            session.save()
            corrections += work.corrections
    return corrections


class _Day:
    def __init__(self, session: Session, rng: Random, push_rule: str) -> None:
        self._session, self._rng, self._push_rule = session, rng, push_rule
        self.corrections: list[str] = []

    def work(self, number: int, is_long: bool) -> None:
        session, rng = self._session, self._rng
        if self._push_rule:
            session.hook_context("SessionStart", _BRIEFING)
        topics = rng.choices(_TOPICS, k=12) if is_long else rng.sample(_TOPICS, rng.randint(2, 4))
        session.branch = f"fix-{topics[0]}-{session.id[:3]}"
        for position, topic in enumerate(topics):
            if position == (7 if is_long else 2) and number % 3 == 0:  # lunch outlasts the cache
                session.wait(70 * clock.MINUTE).lose_cache()
            self._feature(topic, slip=number % 7 if position == 0 else -1)
            if position == 1 and number % 7 == 2 and session.cwd.endswith(PROJECTS[0]):
                self._correct(topic, _CORRECTIONS[number % 2])
            if rng.random() < 0.4:
                session.wait(40).prompt(f"Where is the {topic} total rounded?").bash(f"grep -rn round src/{topic}")
                session.bash(f"sed -n 40,90p src/{topic}/total.py", self._output(500))
                session.say("In total.py, line 62.", output=160)
        title = f"Audit every total, from the {topics[0]} on" if is_long else f"Fix the stale {topics[0]} total"
        session.record("ai-title", aiTitle=title)

    def open_pull_request(self, repository: str, number: int, forgets: bool) -> None:
        session = self._session.wait(60).prompt("Commit this and open a pull request.")
        session.bash("git commit -am 'Fix the total'")
        if forgets and not self._push_rule:
            error = f"fatal: The current branch {session.branch} has no upstream branch."
            session.bash("git push", error, exit_code=128)
        elif forgets and number % 2:
            session.call("Bash", {"command": "git push"}, f"{DENIAL} The user's rule: {self._push_rule} ", error=True)
        session.bash(f"git push -u origin {session.branch}").bash("gh pr create --fill")
        session.record("pr-link", prRepository=repository, prNumber=number).say(f"Opened #{number}.")

    def _feature(self, topic: str, slip: int) -> None:
        session, rng = self._session, self._rng
        session.wait(rng.randint(4, 14) * clock.MINUTE)
        session.prompt(f"The {topic} page shows the wrong amount after an edit. Find out why and fix it.")
        session.bash(f"grep -rn {topic} src", self._output(1200))
        for part in rng.sample(("model", "views", "total", "forms", "api", "events", "cache"), rng.randint(4, 7)):
            session.call("Read", {"file_path": f"{session.cwd}/src/{topic}/{part}.py"}, self._output(2600))
        session.edit(f"src/{topic}/total.py", output=rng.randint(900, 2400))
        self._slip(slip)
        session.edit(f"tests/test_{topic}.py", output=rng.randint(600, 1500))
        if self._push_rule:
            task = "Run the tests and linters."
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

    def _correct(self, topic: str, words: str) -> None:
        session = self._session.wait(50).prompt(words)
        self.corrections.append(session.records[-1]["uuid"])
        session.edit(f"src/{topic}/total.py", output=600).bash("pytest -q", "48 passed").say("It uses Decimal now.")

    def _output(self, tokens: int) -> str:
        return "sample output line\n" * round(tokens * self._rng.uniform(0.5, 1.5) * 4 / 19)

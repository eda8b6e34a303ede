"""Reads a session into its ledger, going on from the last reading, and scores it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from sprag import __version__, config
from sprag.harness import checks, ledger, state
from sprag.harness.ledger import Case, Ledger
from sprag.harness.work import Work
from sprag.host import project
from sprag.store import forgetting
from sprag.store.masker import FileMasker
from sprag.transcript import discovery, parser
from sprag.transcript.events import Event, Prompt, RunUpdate
from sprag.transcript.reader import Reader


class Reading:
    """A session's events in the order that its main thread learnt of them: a subagent's come just before its report.

    `path` is None for a session with no transcript yet. What `exclusions` cover (see `forgetting`) is skipped.
    """

    def __init__(self, path: str | None, saved: Any = None, exclusions: dict[str | None, float] | None = None) -> None:
        self._path = path or ""
        self._exclusions = exclusions or {}
        # With the exclusions in the stamp, a ledger that a hook saved while `sprag forget` ran is not used either.
        self._stamp = [__version__, ledger.VERSION, sum(self._exclusions.values())]
        usable = isinstance(saved, dict) and saved.get("stamp") == self._stamp and saved.get("path") == path
        self._reader = Reader(self._path, saved["cursor"] if usable else None)
        resumed = saved if usable and not self._reader.restarted else {}
        self._agents: dict[str, Any] = resumed.get("agents", {})
        self._forgotten_before: float = resumed.get("forgotten_before", self._exclusions.get(None, 0))
        self._work = Work(resumed.get("ledger") or ledger.empty())
        self.book = self._work.book
        self.masker = FileMasker(self._reader, resumed.get("secret_lines", []))

    def __iter__(self) -> Iterator[Event]:
        own_agent = discovery.agent_of(self._path)
        for event in self._reader if self._path else ():
            if not self.book["root"] and self._reader.parser.first_cwd:
                self._start_in(self._reader.parser.first_cwd)
            if own_agent:  # a subagent's file, named on its own, is a session like any other
                event.agent = ""
            elif event.agent not in ("", parser.UNNAMED_SUBAGENT):
                continue  # a copy of what the subagent's own file holds
            if isinstance(event, RunUpdate) and event.status not in ("", "async_launched"):
                yield from self._subagent(event.run)
            self.masker.learn(event)
            self._feed(event)
            yield event

    @property
    def unverified_files(self) -> str:
        """The code that was edited after the last run, in a few words."""
        return checks.latest_files(self.book["unverified"])

    def close_with(self, message: str, time: float) -> None:
        """The answer that a Stop hook was given, which the transcript may not have yet."""
        self._work.close_with(self.masker.without_known(message), time)

    def advance(self) -> Ledger:
        for _ in self:
            pass
        return self.book

    def saved(self) -> dict[str, Any]:
        return {
            "stamp": self._stamp,
            "path": self._path,
            "ledger": self.book,
            "secret_lines": self.masker.secret_lines(),
            "cursor": self._reader.cursor(),
            "agents": dict(list(self._agents.items())[-ledger.WINDOW :]),
            "forgotten_before": self._forgotten_before,
        }

    def _start_in(self, cwd: str) -> None:
        self.book["root"] = cwd.replace("\\", "/")
        if self._exclusions and "\0" not in cwd:  # no folder has such a name
            self._forgotten_before = forgetting.excluded_before(self._exclusions, project.key(project.root(cwd)), cwd)

    def _feed(self, event: Event) -> None:
        if isinstance(event, Prompt):  # it may be a copy of a request in a forgotten project
            self._forgotten_before = max(self._forgotten_before, self._exclusions.get(event.id, 0))
        if event.time >= self._forgotten_before:
            self._work.feed(self.masker.hide_known(event))

    def _subagent(self, agent: str) -> Iterator[Event]:
        try:
            reader = Reader(discovery.subagent_transcript(self._path, agent), self._agents.get(agent))
            for event in reader:
                self._feed(event)
                yield event
        except (OSError, ValueError):
            return  # deleted, or an id that is no file name
        self._agents[agent] = reader.cursor()


def resume(path: str | None, session_id: str) -> Reading:
    return Reading(path, state.LEDGER.of(session_id).read(), forgetting.exclusions())


def judge(book: Ledger, project_root: str) -> tuple[dict[str, checks.Verdict], dict[str, int]]:
    """The verdicts, and how many rules each scope holds."""
    from sprag.ratchet import rules

    loaded = rules.in_scope(project_root)

    def broken_rule(error: Case) -> str:
        from sprag.ratchet import relapse

        call = error["facts"]
        rule = relapse.relapsed_rule(loaded, call["tool"], call["target"], call["text"], error["time"])
        return rule.text if rule else ""

    counts = {scope: sum(rule.scope == scope for rule in loaded) for scope in ("project", "global")}
    return checks.verdicts(book, len(loaded), broken_rule, config.get("harness.off")), counts


def publish(book: Ledger, session_id: str, project_root: str, now: float) -> None:
    """Leave the score for the statusline."""
    verdicts = judge(book, project_root)[0]
    failed = checks.failed(verdicts)
    latest = max((case["time"] for name in failed for case in verdicts[name].failures), default=now)
    state.CHIP.of(session_id).write({"score": checks.score(verdicts), "failed": failed, "time": latest})

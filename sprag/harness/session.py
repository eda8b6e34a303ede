"""Reads a session into its ledger, going on from the last reading, and scores it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from sprag import __version__, config, files
from sprag.harness import CHIP, checks, ledger
from sprag.harness.ledger import Error, Ledger
from sprag.harness.work import Work
from sprag.host import memory, paths
from sprag.store.masker import FileMasker
from sprag.transcript import discovery, parser
from sprag.transcript.events import Event, RunUpdate
from sprag.transcript.reader import Reader

_SAVED = "harness-ledger"
_STAMP = [__version__, ledger.VERSION]


class Reading:
    """A session's events in the order that its main thread learnt of them: a subagent's come just before its report."""

    def __init__(self, path: str, saved: Any = None) -> None:
        usable = isinstance(saved, dict) and saved.get("stamp") == _STAMP and saved.get("path") == path
        self._path = path
        self._reader = Reader(path, saved["cursor"] if usable else None)
        resumed = usable and not self._reader.restarted
        self._agents: dict[str, Any] = saved["agents"] if resumed else {}
        self.work = Work(saved["ledger"] if resumed else ledger.empty())
        self.book = self.work.book
        self._masker = FileMasker(self._reader, saved.get("secret_lines", []) if resumed else [])

    def __iter__(self) -> Iterator[Event]:
        own_agent = discovery.agent_of(self._path)
        for event in self._reader:
            self.book["root"] = self.book["root"] or self._reader.parser.first_cwd.replace("\\", "/")
            if own_agent:  # a subagent's file, named on its own, is a session like any other
                event.agent = ""
            elif event.agent not in ("", parser.UNNAMED_SUBAGENT):
                continue  # a copy of what the subagent's own file holds
            if isinstance(event, RunUpdate) and event.status not in ("", "async_launched"):
                yield from self._subagent(event.run)
            self._masker.learn(event)
            self.work.feed(self._masker.hide_known(event))
            yield event

    def close_with(self, message: str, time: float) -> None:
        """The answer that a Stop hook was given, which the transcript may not have yet."""
        self.work.close_with(self._masker.without_known(message), time)

    def advance(self) -> Ledger:
        for _ in self:
            pass
        return self.book

    def saved(self) -> dict[str, Any]:
        cursors = {"cursor": self._reader.cursor(), "agents": dict(list(self._agents.items())[-ledger.WINDOW :])}
        return {
            "stamp": _STAMP,
            "path": self._path,
            "ledger": self.book,
            "secret_lines": self._masker.secret_lines(),
            **cursors,
        }

    def _subagent(self, agent: str) -> Iterator[Event]:
        try:
            reader = Reader(discovery.subagent_transcript(self._path, agent), self._agents.get(agent))
            for event in reader:
                self.work.feed(self._masker.hide_known(event))
                yield event
        except (OSError, ValueError):
            return  # deleted, or an id that is no file name
        self._agents[agent] = reader.cursor()


def resume(path: str, session_id: str) -> Reading:
    return Reading(path, memory.of_session(session_id).read(_SAVED))


def save(reading: Reading, session_id: str) -> None:
    memory.of_session(session_id).write(_SAVED, reading.saved())


def lock(session_id: str, wait: float) -> files.Lock:
    paths.make_state()
    return files.Lock(memory.of_session(session_id).path("harness-lock"), wait)


def judge(book: Ledger, project_root: str) -> tuple[dict[str, checks.Verdict], dict[str, int]]:
    """The verdicts, and how many rules each scope holds."""
    from sprag.ratchet import rules

    loaded = rules.in_scope(project_root)

    def broken_rule(error: Error) -> str:
        from sprag.ratchet import relapse

        rule = relapse.relapsed_rule(loaded, error["tool"], error["target"], error["text"], error["time"])
        return rule.text if rule else ""

    counts = {scope: sum(rule.scope == scope for rule in loaded) for scope in ("project", "global")}
    return checks.verdicts(book, len(loaded), broken_rule, config.get("harness.off")), counts


def publish(book: Ledger, session_id: str, project_root: str, now: float) -> None:
    """Leave the score for the statusline. Its time is that of the latest failure, so that a warning can lapse."""
    verdicts = judge(book, project_root)[0]
    failed = checks.failed(verdicts)
    latest = max((case["time"] for name in failed for case in verdicts[name].failures), default=now)
    memory.of_session(session_id).write(CHIP, {"score": checks.score(verdicts), "failed": failed, "time": latest})

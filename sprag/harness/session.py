"""Reads a session into its ledger, going on from the last reading, and scores it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from sprag import __version__, config
from sprag.harness import alarms, block, checks, frame, ledger, state, teaching
from sprag.harness.ledger import Case, Ledger
from sprag.harness.work import Work
from sprag.host import project
from sprag.store import forgetting
from sprag.store.masker import FileMasker
from sprag.transcript import discovery, parser, thread
from sprag.transcript.events import LAUNCHED, Event, Prompt, RunUpdate
from sprag.transcript.reader import Reader


class Reading:
    """A session's events in the order that its main thread learnt of them: a subagent's come just before its report.

    `path` is None for a session with no transcript yet. What `exclusions` cover (see `forgetting`) is skipped.
    With `most_bytes`, a longer transcript may be read in part (see `Thread`), which the ledger's `whole` tells.
    """

    def __init__(
        self,
        path: str | None,
        saved: Any = None,
        exclusions: dict[str | None, float] | None = None,
        most_bytes: int | None = None,
        latest_only: bool = True,
    ) -> None:
        self._path, self._exclusions = path or os.devnull, exclusions or {}
        root = thread.first_folder(self._path).replace("\0", "")
        self.project = project.key(project.root(root)) if root else ""
        taught = teaching.taught_in(self.project)
        # With the exclusions in the stamp, a ledger that a hook saved while `sprag forget` ran is not used either.
        self._stamp = [__version__, ledger.VERSION, path, sum(self._exclusions.values()), taught]
        usable = isinstance(saved, dict) and saved.get("stamp") == self._stamp
        usable = usable and (most_bytes is not None or saved["thread"]["whole"])
        self.thread = thread.Thread(self._path, saved["thread"] if usable else None, most_bytes, latest_only)
        resumed = saved if self.thread.resumed else {}
        self._agents: dict[str, Any] = resumed.get("agents", {})
        forgotten_before = forgetting.excluded_before(self._exclusions, self.project, root) if exclusions else 0
        self._forgotten_before: float = resumed.get("forgotten_before", forgotten_before)
        self.book: Ledger = resumed.get("ledger") or ledger.empty(root.replace("\\", "/"), self.thread.whole)
        self._work = Work(self.book, taught)
        self.masker = FileMasker(self.thread.reader, resumed.get("secret_lines", []))

    def __iter__(self) -> Iterator[Event]:
        own_agent = discovery.agent_of(self._path)
        for event in self.thread:
            if own_agent:  # a subagent's file, named on its own, is a session like any other
                event.agent = ""
            elif event.agent not in ("", parser.UNNAMED_SUBAGENT):
                continue  # a copy of what the subagent's own file holds
            if isinstance(event, RunUpdate) and event.status not in ("", LAUNCHED):
                yield from self._subagent(event)
            self.masker.learn(event)
            self._feed(event)
            yield event

    @property
    def unverified_files(self) -> str | None:
        """The code that was edited after the last run, in a few words if it has names; None if there is none."""
        paths = list(self.book["code"]["since_run"])
        return checks.latest_files(paths) if paths else None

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
            "ledger": self.book,
            "secret_lines": self.masker.secret_lines(),
            "thread": self.thread.saved(),
            "agents": dict(list(self._agents.items())[-ledger.WINDOW :]),
            "forgotten_before": self._forgotten_before,
        }

    def _feed(self, event: Event) -> None:
        if isinstance(event, Prompt):  # it may be a copy of a request in a forgotten project
            self._forgotten_before = max(self._forgotten_before, self._exclusions.get(event.id, 0))
        if event.time >= self._forgotten_before:
            self._work.feed(self.masker.hide_known(event))

    def _subagent(self, update: RunUpdate) -> Iterator[Event]:
        try:
            reader = Reader(discovery.subagent_transcript(self._path, update.run), self._agents.get(update.run))
            for event in reader:
                self._feed(event)
                yield event
            self._agents[update.run] = reader.cursor()
        except (OSError, ValueError):  # deleted, or an id that is no file name
            self._work.trust(update)


def resume(path: str | None, session_id: str, most_bytes: int | None = None) -> Reading:
    return Reading(path, state.LEDGER.of(session_id).read(), forgetting.exclusions(), most_bytes)


def judge(book: Ledger, session_id: str, project_root: str) -> tuple[dict[str, checks.Verdict], dict[str, int]]:
    """The verdicts, and how many rules each scope holds."""
    from sprag.ratchet import rules

    loaded = rules.in_scope(project_root, book["root"] if os.path.isdir(book["root"]) else "")
    in_force = rules.digest("\n".join(f"{rule.path} {rule.date} {rule.text} {rule.entry.comment}" for rule in loaded))

    def broken_rule(error: Case) -> str:
        """The answer stays in the ledger while the rules do, since finding it loads every kind of cause."""
        call = error["facts"]
        if call.get("rules") != in_force:
            from sprag.ratchet import relapse

            rule = relapse.relapsed_rule(loaded, call["tool"], call["target"], call["text"], error["time"])
            call.update(rules=in_force, breaks=rule.key if rule else "")
        return next(rule.text for rule in loaded if rule.key == call["breaks"]) if call["breaks"] else ""

    counts = {scope: sum(rule.scope == scope for rule in loaded) for scope in ("project", "global")}
    wrong = state.WRONG.of(session_id).read() or ()
    told_to_frame = has_block(project_root, book["root"]) or any(frame.is_demanded_by(rule.text) for rule in loaded)
    return checks.verdicts(book, len(loaded), broken_rule, config.get("harness.off"), wrong, told_to_frame), counts


def has_block(*folders: str) -> bool:
    return block.is_loaded_in([folder for folder in dict.fromkeys(folders) if os.path.isdir(folder)])


def publish(book: Ledger, session_id: str, project_root: str, now: float) -> None:
    """Leave the score for the statusline. A part of a session has none."""
    verdicts = judge(book, session_id, project_root)[0]
    failed = alarms.chips(book, verdicts)
    latest = max((case["time"] for name in failed for case in verdicts[name].failures), default=now)
    score = checks.score(verdicts) if book["whole"] else None
    state.CHIP.of(session_id).write({"score": score, "failed": failed, "time": latest})

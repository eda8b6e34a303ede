"""The handoff as Markdown: masked, inert, and cut to its budget."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from sprag import clock, text
from sprag.handoff.notes import Notes
from sprag.handoff.repository import Checkout
from sprag.host import project
from sprag.messages import t

MOST_TOKENS = 1900  # leaves room for the resume prompt
_LATEST_REQUESTS = 4


class Cap(NamedTuple):
    name: str
    used_percent: float
    resets_at: float


def tokens(page: str) -> int:
    """An estimate that errs high: paths and commands take about 3 characters a token, Hangul more than one each."""
    ascii_chars = len(page.encode("ascii", "ignore"))
    return round(ascii_chars / 3.2 + (len(page) - ascii_chars) * 1.3)


def save(page: str, folder: str, now: float) -> tuple[str, str]:
    """Write the page under a name that no file has. Returns its path and the prompt that resumes from it."""
    stem, number = os.path.join(project.work_folder(folder), f"handoff-{clock.local_day(now)}"), 1
    while True:
        path = f"{stem}-{number}.md" if number > 1 else f"{stem}.md"
        try:
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o600)
        except FileExistsError:
            number += 1
            continue
        prompt = t("handoff.resume_prompt", path=f".sprag/{os.path.basename(path)}")
        with open(descriptor, "wb") as file:
            file.write(f"{page}\n## {t('handoff.resume')}\n> {prompt}\n".encode("utf-8", "replace"))
        return path, prompt


class Page:
    def __init__(self, notes: Notes, checkout: Checkout | None, caps: Sequence[Cap]) -> None:
        self._notes, self._checkout, self._seen_caps = notes, checkout, caps
        self._room = 1.0

    def render(self, folder: str, session_id: str, now: float) -> str:
        """Every section stays; each gets less room until the page fits."""
        while tokens(page := self._text(self._heading(folder, session_id, now))) > MOST_TOKENS and self._room > 0.05:
            self._room *= 0.85
        return page

    def _text(self, heading: str) -> str:
        notes = self._notes
        later = notes.requests[notes.requests.index(notes.goal) + 1 :] if notes.requests else []
        latest = [f"- {self._line(request, 320)}" for request in later[-_LATEST_REQUESTS:]]
        todos = [
            f"- [ ] {self._line(todo.text, 140)}" + (t("handoff.in_progress") if todo.status == "in_progress" else "")
            for todo in notes.open_todos
        ]
        problems = [f"- {self._code(each.command, 140)}: {self._code(each.line, 200)}" for each in notes.problems]
        files = [f"- {self._code(path, 120)}" for path in list(notes.files)[-400:][::-1]]
        sections = (
            (t("handoff.goal"), self._quote(notes.goal, 900)),
            (t("handoff.latest"), latest),
            (t("handoff.plan"), self._quote(notes.plan, 700)),
            (t("handoff.todos"), self._some(todos, 12)),
            (t("handoff.files"), self._some(files, 15, len(notes.files))),
            (t("handoff.checks"), self._checks()),
            (t("handoff.errors"), self._some(problems[::-1], 4)),
            (t("handoff.rejected"), [f"- {self._code(command, 120)}" for command in notes.rejected[-2:]]),
            (t("handoff.answer"), self._quote(notes.answer, 1300)),
            (t("handoff.next"), [self._next_step()] if notes.requests else []),
            (t("handoff.git"), self._git()),
            (t("handoff.caps"), self._caps()),
        )
        body = [f"## {title}\n" + "\n".join(lines) for title, lines in sections if lines]
        return "\n\n".join([heading, *body]) + "\n"

    def _heading(self, folder: str, session_id: str, now: float) -> str:
        title = t("handoff.title", project=self._line(project.name(folder), 200), time=clock.local_minute(now))
        root = f"`{text.path(self._notes.book['root'] or folder)}`"
        if not session_id:
            return f"# {title}\n{t('handoff.no_session', folder=root)}"
        return f"# {title}\n{t('handoff.source', folder=root, session=text.plain(session_id))}"

    def _checks(self) -> list[str]:
        lines = []
        for check in self._notes.checks[-max(2, round(5 * self._room)) :]:
            summary = f", {self._code(check.summary, 160)}" if check.summary else ""
            stale = t("handoff.stale") if check.stale else ""
            lines.append(f"- {self._code(check.command, 120)}: {t(f'handoff.{check.outcome}')}{summary}{stale}")
        if files := self._notes.reading.unverified_files:
            lines.append(f"- {t('handoff.unverified', files=self._code(files, 200))}")
        return lines

    def _next_step(self) -> str:
        notes = self._notes
        latest_of_each_kind = {check.purpose: check for check in notes.checks}.values()
        failing = [check for check in latest_of_each_kind if check.outcome == "failed" and not check.stale]
        if notes.answer_request < len(notes.requests) or not notes.book["request"]["closing"]:
            return t("handoff.next_request")
        if failing:
            return t("handoff.next_check", command=self._code(failing[0].command, 120))
        if notes.book["unverified"]:
            return t("handoff.next_verify")
        if notes.open_todos:
            return t("handoff.next_todo", todo=self._line(notes.open_todos[0].text, 140))
        return t("handoff.next_ask")

    def _git(self) -> list[str]:
        checkout = self._checkout
        if not checkout:
            return []
        lines = [t("handoff.branch", branch=self._code(checkout.branch, 300))]
        lines += [t("handoff.commit", commit=self._code(checkout.commit, 160))] if checkout.commit else []
        if checkout.dirty is None:
            return [*lines, t("handoff.dirty_unknown")]
        dirty = self._some([f"- {self._code(line, 120)}" for line in checkout.dirty[:40]], 12, len(checkout.dirty))
        return [*lines, t("handoff.dirty") if dirty else t("handoff.clean"), *dirty]

    def _caps(self) -> list[str]:
        lines = [
            "- " + t("handoff.cap", name=cap.name, used=round(cap.used_percent), time=clock.local_minute(cap.resets_at))
            for cap in self._seen_caps
        ]
        if self._notes.limit:  # older versions give the reset as "…limit reached|EPOCH"
            said = re.sub(r"\|(\d{10})\b", lambda at: f", {clock.local_minute(int(at[1]))}", self._notes.limit)
            lines.append(f"- {t('handoff.limit_hit', message=self._code(said, 300))}")
        return lines

    def _some(self, lines: list[str], most: int, total: int = 0) -> list[str]:
        kept = lines[: max(2, round(most * self._room))]
        left = (total or len(lines)) - len(kept)
        return [*kept, f"- {t('handoff.more', n=left)}"] if left else kept

    def _masked(self, raw: str) -> str:
        if raw.endswith("…"):  # cut earlier, perhaps inside a secret
            raw = re.sub(r"\S{1,200}$", "…", raw)
        return self._notes.reading.masker.mask(raw)

    def _clipped(self, raw: str, cells: int) -> str:
        return text.clip(text.plain(self._masked(raw)), max(50, round(cells * self._room)))

    def _line(self, raw: str, cells: int) -> str:
        return _inert(self._clipped(raw, cells))

    def _code(self, raw: str, cells: int) -> str:
        return "`" + self._clipped(raw, cells).replace("`", "'") + "`"

    def _quote(self, raw: str, chars: int) -> list[str]:
        """A long text keeps its start and its end, where the conclusion or the question stands."""
        masked, chars = self._masked(raw), max(80, round(chars * self._room))
        if len(masked) > chars:
            masked = f"{masked[: chars * 2 // 3]} … {masked[-(chars // 3) :]}"
        lines = (_inert(text.plain(line)) for line in masked.split("\n") if not line.lstrip().startswith("```"))
        return [f"> {line}" for line in lines if line]


def _inert(line: str) -> str:
    """No heading, tag or image of the transcript's may pass for the page's own."""
    parts = line.split("`")
    for at in range(0, len(parts), 2) if len(parts) % 2 else range(len(parts)):
        parts[at] = re.sub(r"<(?=[/!a-zA-Z])", "&lt;", parts[at]).replace("![", "!\\[")
    return re.sub(r"^#+ ", "", "`".join(parts))

"""The handoff as Markdown: masked, inert, and cut to its budget."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from sprag import clock, text
from sprag.handoff import prose
from sprag.handoff.notes import Notes, Request
from sprag.handoff.repository import Checkout
from sprag.host import project
from sprag.messages import t
from sprag.transcript.thread import SUMMARY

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


class Page:
    def __init__(self, notes: Notes, checkout: Checkout | None, caps: Sequence[Cap]) -> None:
        self._notes, self._checkout, self._seen_caps = notes, checkout, caps
        self._room = 1.7  # times the sizes below

    def render(self, folder: str, session_id: str, now: float) -> str:
        """Every section stays; each gets less room until the page fits."""
        while tokens(page := self._text(self._heading(folder, session_id, now))) > MOST_TOKENS and self._room > 0.05:
            self._room *= 0.85
        return page

    def _text(self, heading: str) -> str:
        notes = self._notes
        open_steps = self._open_steps()
        commits = [f"- {self._code(f'{commit[:9]} {subject}', 110)}" for subject, commit in notes.commits.items()]
        rejected = [command for then, command in notes.rejected if len(notes.requests) - then < _LATEST_REQUESTS]
        problems = [f"- {self._code(each.command, 140)}: {self._code(each.line, 200)}" for each in notes.problems]
        files = [f"- {self._code(path, 120)}" for path in list(notes.files)[-400:][::-1]]
        sections = (
            (t("handoff.goal"), self._goal()),
            (t("handoff.latest"), self._latest_requests()),
            (t("handoff.constraints"), self._constraints()),
            (t("handoff.todos"), self._some([f"- [ ] {step}" for step in open_steps], 10)),
            (t("handoff.commits"), self._some(commits[::-1], 4)),
            (t("handoff.files"), self._some(files, 6, len(notes.files))),
            (t("handoff.checks"), self._checks()),
            (t("handoff.errors"), self._some(problems[::-1], 4)),
            (t("handoff.rejected"), [f"- {self._code(command, 120)}" for command in rejected[-2:]]),
            self._last_words(),
            (t("handoff.next"), [self._next_step(open_steps)] if notes.requests else []),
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

    def _goal(self) -> list[str]:
        """The title, what is being worked on, and then what led up to it."""
        notes = self._notes
        title = notes.facts.get("custom-title") or notes.facts.get("title")
        heading = [f"**{self._line(title, 200)}**"] if title else []
        last = notes.requests[-1] if notes.requests else Request("", "", False)
        is_short = last.text not in ("", notes.current_request) and not prose.says_something(last.text)
        moved_on = is_short and notes.is_unfinished and prose.starts_other_work(last.text, last.after)
        state = t("handoff.now" if notes.is_unfinished and not moved_on else "handoff.last")
        if notes.current_request:
            present, past = [state, *self._quote(notes.current_request, 900)], self._background()
        else:
            present, past = ([state, *self._brief(1200), *self._work_then()] if notes.briefs else []), []
        if present and is_short:
            words = self._said(last)
            present += ["", f"{t('handoff.now')} {words}" if moved_on else t("handoff.since", words=words)]
        return [*heading, *present, *(["", t("handoff.background"), *past] if past else [])]

    def _background(self) -> list[str]:
        """The latest brief or else the first request, and the request behind most of the recent work."""
        notes, shown = self._notes, ["", self._notes.current_request]
        lines = [*self._brief(800), *self._work_then()] if notes.briefs else []
        if not notes.briefs and notes.first_request not in shown:
            shown.append(notes.first_request)
            lines = [t("handoff.from_request"), *self._quote(notes.first_request, 500)]
        if notes.main_request not in shown:
            lines += [*([""] if lines else []), t("handoff.from_main"), *self._quote(notes.main_request, 500)]
        return lines

    def _brief(self, chars: int) -> list[str]:
        kind, words, _ = list(self._notes.briefs.values())[-1]
        if kind != SUMMARY:
            return [t("handoff.from_plan"), *self._quote(words, chars, end=False)]
        return [t("handoff.from_summary"), *self._quote(prose.sections(words)["Request"], chars)]

    def _work_then(self) -> list[str]:
        """What the summary calls the current work, unless a later request has replaced it."""
        kind, words, requests_by_then = list(self._notes.briefs.values())[-1]
        replaced = any(prose.says_something(each.text) for each in self._notes.requests[requests_by_then:])
        work = prose.sections(words).get("Work") if kind == SUMMARY and self._is_recent(SUMMARY) else ""
        return ["", t("handoff.work_then"), *self._quote(work, 500)] if work and not replaced else []

    def _last_words(self) -> tuple[str, list[str]]:
        """In the middle of the work the last message is a fragment, and those before it tell where things stand."""
        if not self._notes.is_unfinished:
            return t("handoff.answer"), self._quote(self._notes.answer, 1600)
        said, chars = self._masked("\n".join(self._notes.said)), self._fit(1100)
        return t("handoff.progress"), self._quote(said if len(said) < chars else f"… {said[2 - chars :]}", 1100)

    def _is_recent(self, kind: str) -> bool:
        brief = self._notes.briefs.get(kind)
        return brief is not None and len(self._notes.requests) - brief.request <= 1

    def _latest_requests(self) -> list[str]:
        """A bare reply comes with what it replied to, and the latest request that says something is always there."""
        notes = self._notes
        later = [each for each in notes.requests if not each.is_plan]
        if not notes.briefs and later:
            later = later[[each.text for each in later].index(notes.first_request) + 1 :]
        shown = later[-max(_LATEST_REQUESTS, round(_LATEST_REQUESTS * self._room)) :]
        if not any(prose.says_something(each.text) for each in shown):
            shown = [*[each for each in later if prose.says_something(each.text)][-1:], *shown]
        return [f"- {self._said(each, 120 if each.text == notes.current_request else 320)}" for each in shown]

    def _said(self, request: Request, cells: int = 320) -> str:
        asked = "" if prose.says_something(request.text) else prose.question(request.after)
        reply = t("handoff.in_reply", question=self._line(asked, 200)) if asked else ""
        return self._line(request.text, cells) + reply

    def _constraints(self) -> list[str]:
        """Those that the latest request does not show anyway."""
        latest = self._notes.requests[-1].text[:300] if self._notes.requests else ""
        kept = [words for words in self._notes.constraints if words not in latest]
        most = max(3, round(6 * self._room))
        kept = [*kept[:2], *kept[2:][2 - most :]]  # the first ones often hold for the whole session
        return [f"- {self._line(words, 240)}" for words in kept]

    def _open_steps(self) -> list[str]:
        """The todo list. Without one, what the agent, the summary or the plan last gave as still to do."""
        notes = self._notes
        if todos := notes.open_todos:
            marks = {"in_progress": t("handoff.in_progress")}
            return [self._line(todo.text, 140) + marks.get(todo.status, "") for todo in todos]
        steps = prose.open_steps(notes.answer)
        if not steps and notes.is_unfinished and self._is_recent(SUMMARY):
            parts = prose.sections(notes.briefs[SUMMARY].text)
            steps = [*prose.open_steps(f"Pending\n{parts.get('Tasks', '')}"), *filter(None, [parts.get("Step")])]
        if (
            not steps
            and notes.is_unfinished
            and "plan" in notes.briefs
            and notes.briefs["plan"].request == len(notes.requests)
        ):
            planned = prose.WORDS["plan-step"].findall(notes.briefs["plan"].text)
            return [self._line(step, 140) + t("handoff.planned") for step in planned]
        if not steps and notes.is_unfinished:
            steps = notes.said_to_be_open
        return [self._line(step, 240) for step in steps]

    def _checks(self) -> list[str]:
        lines = []
        for check in self._notes.checks[-max(2, round(3 * self._room)) :]:
            summary = f", {self._code(check.summary, 160)}" if check.summary else ""
            stale = t("handoff.stale") if check.stale else ""
            lines.append(f"- {self._code(check.command, 120)}: {t(f'handoff.{check.outcome}')}{summary}{stale}")
        if files := self._notes.reading.unverified_files:
            lines.append(f"- {t('handoff.unverified', files=self._code(files, 200))}")
        elif files is not None:
            lines.append(f"- {t('handoff.unverified_unnamed')}")
        return lines

    def _next_step(self, open_steps: list[str]) -> str:
        notes = self._notes
        latest_of_each_kind = {check.purpose: check for check in notes.checks}.values()
        failing = [check for check in latest_of_each_kind if check.outcome == "failed" and not check.stale]
        if notes.is_unfinished:
            calls = ", ".join(self._code(call, 100) for call in notes.last_calls)
            parts = [t("handoff.next_request"), t("handoff.last_calls", calls=calls) if calls else ""]
            return " ".join(
                filter(None, [*parts, t("handoff.next_todo", todo=open_steps[0]) if notes.open_todos else ""])
            )
        if asked := prose.question(notes.answer):
            return t("handoff.next_reply", question=self._line(asked, 400))
        if failing:
            return t("handoff.next_check", command=self._code(failing[0].command, 120))
        if notes.reading.unverified_files is not None:
            return t("handoff.next_verify")
        return t("handoff.next_todo", todo=open_steps[0]) if open_steps else t("handoff.next_ask")

    def _git(self) -> list[str]:
        checkout, facts = self._checkout, self._notes.facts
        branch = checkout.branch if checkout else facts.get("branch")
        lines = [t("handoff.branch", branch=self._code(branch, 300))] if branch else []
        if checkout and facts.get("branch") not in (
            "",
            None,
            "HEAD",
            checkout.branch.partition("...")[0].rpartition(" ")[2],
        ):
            lines.append(t("handoff.its_branch", branch=self._code(facts["branch"], 300)))
        if "pull-request" in facts:
            lines.append(t("handoff.pull_request", name=self._code(facts["pull-request"], 300)))
        if not checkout:
            return lines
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

    def _fit(self, size: int) -> int:
        return max(80, round(size * self._room))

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

    def _quote(self, raw: str, chars: int, end: bool = True) -> list[str]:
        """A long text keeps its start and its end, where the conclusion or the question stands."""
        masked, chars = self._masked(raw), self._fit(chars)
        if len(masked) > chars:
            masked = f"{masked[: chars // 2]} … {masked[-(chars // 2) :]}" if end else f"{masked[:chars]} …"
        lines = (_inert(text.plain(line)) for line in masked.split("\n") if not line.lstrip().startswith("```"))
        return [f"> {line}" for line in lines if line]


def _inert(line: str) -> str:
    """No heading, tag or image of the transcript's may pass for the page's own."""
    parts = line.split("`")
    for at in range(0, len(parts), 2) if len(parts) % 2 else range(len(parts)):
        parts[at] = re.sub(r"<(?=[/!a-zA-Z])", "&lt;", parts[at]).replace("![", "!\\[")
    return re.sub(r"^#+ ", "", "`".join(parts))

"""What the model is told about a document that it tried to read, or that the user named."""

from __future__ import annotations

import json
import os
import shlex
import time

from sprag import config, files, messages, text
from sprag.documents import conversions, limits, markdown, state, wording
from sprag.documents.result import Refusal, Summary
from sprag.host import gate, links, permissions
from sprag.host.hook import Answer, Event
from sprag.messages import t

MAX_SHOWN_CHARS = 80_000
_MAX_DOCUMENTS = 12  # in one answer, which has a limit of its own
_MAX_SCANNED_SHARE = 0.2


def answer_prompt(event: Event, paths: list[str]) -> Answer | None:
    """Each version of a file is announced once. Should the model lose the note, its Read gets the same answer."""
    marks = {path: state.ANNOUNCED.of(event.session_id, files.stamp(path), os.path.realpath(path)) for path in paths}
    return _answer(event, [path for path, mark in marks.items() if mark.claim()])


def answer_refused_reads(event: Event, paths: list[str]) -> Answer | None:
    return _answer(event, list(dict.fromkeys(_absolute(event, path) for path in paths)))


def offer_originals(event: Event, paths: list[str]) -> Answer | None:
    """Without Poppler the host cannot show single pages, so a PDF that Sprag replaced could not be seen."""
    named = (_absolute(event, given) for given in paths)
    replaced = [path for path in named if state.PDF_REPLACED.of(event.session_id, path).exists()]
    if not [path for path in replaced if state.PDF_ORIGINAL_OFFERED.of(event.session_id, path).claim()]:
        return None
    return Answer(context="To see this PDF's pictures, Read it once more without `pages`: Sprag will pass it on whole.")


def answer_pdf_read(event: Event, given: str) -> Answer | None:
    """The PDF's text in place of the file. Whatever goes wrong, the model still gets the file."""
    path = _absolute(event, given)
    if state.PDF_ORIGINAL_OFFERED.of(event.session_id, path).forget():
        return None
    if _restriction(event, path):
        if not state.RESTRICTED_PDF_TOLD.of(event.session_id, event.agent_id).claim():
            return None
        return Answer(context=f"Sprag passed this PDF on as it is. For its text as Markdown, run {_command(path)}.")
    try:
        summary = _convert(event, path, limits.HOOK_SECONDS)
    except Refusal as refusal:
        return Answer(message=_start_download(event, refusal.detail)) if refusal.cause == "packages" else None
    if summary["format"] != "pdf" or len(summary["scanned_pages"]) > _MAX_SCANNED_SHARE * (summary["count"] or 0):
        return None
    hint = ' To see a page as a picture, Read the PDF again with `pages`, such as pages: "1".'
    content = _shown(summary, "PDF", hint)
    state.PDF_REPLACED.of(event.session_id, path).claim()
    return _in_place(given, content)


def answer_raw_read(event: Event, given: str) -> Answer | None:
    """The host reads these formats as if they were text. RTF's source is of some use; a Hangul file's bytes are not."""
    path = _absolute(event, given)
    is_rtf = path.lower().endswith(".rtf")
    is_part = any(event.tool_input.get(key) for key in ("offset", "limit"))
    if is_rtf and is_part:
        return None
    if reason := _restriction(event, path):
        note = _not_converted(path, reason)
        return Answer(context=note) if is_rtf else _in_place(given, f"[{note}]")
    try:
        summary = _convert(event, path, limits.HOOK_SECONDS)
    except Refusal as refusal:
        message = _start_download(event, refusal.detail) if refusal.cause == "packages" else ""
        if is_rtf or refusal.cause in ("plain_text", "lfs_pointer"):
            return Answer(context=_refused(path, refusal), message=message)
        return _in_place(given, f"[{_refused(path, refusal)}]", message)
    if is_part:
        return _in_place(given, f"[{_converted(path, summary)}]")
    return _in_place(given, _shown(summary, "file", " For its RTF source, Read it with a `limit`." * is_rtf))


def _shown(summary: Summary, kind: str, hint: str) -> str:
    with open(gate.check(summary["output"]), encoding="utf-8", newline="\n") as file:
        content = file.read(MAX_SHOWN_CHARS + 1)
    note = f"[Sprag gave you this {kind}'s text as Markdown: {wording.extent(summary, 'en')}."
    if left_out := wording.left_out(summary, "en"):
        note += f" {left_out}."
    note += hint
    if len(content) > MAX_SHOWN_CHARS:
        content = content[: content.rfind("\n", 0, MAX_SHOWN_CHARS) + 1]
        shown = content.count("\n")
        note += (
            f" Only lines 1-{shown} are above. For the rest, search {_quoted(summary['output'])}"
            f" or Read it from offset {shown + 1}."
        )
    return f"{content}\n{note}]"  # last, so that the line numbers are those of the outline


def _in_place(given: str, content: str, message: str = "") -> Answer:
    lines = content.count("\n") + 1
    shape = {"filePath": given, "content": content, "numLines": lines, "startLine": 1, "totalLines": lines}
    return Answer(updated_output={"type": "text", "file": shape}, message=message)


def _convert(event: Event, path: str, seconds: float) -> Summary:
    """A file that used up a hook's time for nothing gets no more. What the command made of it is still found."""
    too_slow = state.TOO_SLOW.of(files.stamp(path), os.path.realpath(path))
    started = time.monotonic()
    try:
        return conversions.ensure(path, event.directory, 0 if too_slow.exists() else seconds)
    except Refusal:
        if time.monotonic() - started > limits.HOOK_SECONDS / 2:
            too_slow.claim()
        raise


def _answer(event: Event, paths: list[str]) -> Answer | None:
    deadline = time.monotonic() + limits.HOOK_SECONDS
    notes, message = [], ""
    for path in paths[:_MAX_DOCUMENTS]:
        if reason := _restriction(event, path):
            notes.append(_not_converted(path, reason))
            continue
        try:
            notes.append(_converted(path, _convert(event, path, deadline - time.monotonic())))
        except Refusal as refusal:
            if refusal.cause == "packages":
                message = _start_download(event, refusal.detail) or message
            if refusal.cause != "packages" or _build_failure(refusal.detail):
                notes.append(_refused(path, refusal))
    if len(paths) > _MAX_DOCUMENTS:
        notes.append(f"{len(paths) - _MAX_DOCUMENTS} more documents are not converted yet: Read each to convert it.")
    return Answer(context="\n".join(notes), message=message) if notes or message else None


def _not_converted(path: str, reason: str) -> str:
    return (
        f"Sprag did not convert {_quoted(path)}: {reason}. Unless the user has denied reading it,"
        f" {_command(path)} converts it to Markdown, after the usual permission check."
    )


def _refused(path: str, refusal: Refusal) -> str:
    if refusal.cause == "time":
        return f"Sprag had no time to convert {_quoted(path)}. Run {_command(path)}."
    if refusal.cause == "packages" and (failure := _build_failure(refusal.detail)):
        return f"Sprag cannot convert {_quoted(path)}: its reader could not be installed: {failure}."
    return f"Sprag cannot convert {_quoted(path)}: {_cause(refusal)}"


def _build_failure(group: str) -> str:
    from sprag.packages import build

    return build.last_failure(group)


def _converted(path: str, summary: Summary) -> str:
    note = f"Sprag converted {_quoted(path)} to Markdown. Read {_quoted(summary['output'])} instead"
    note += f": {wording.extent(summary, 'en')}."
    if summary["outline_lines"]:
        note += (
            f" It is long: lines {markdown.spell_ranges(range(1, summary['outline_lines'] + 1))} are an outline,"
            " so read those first, then the ranges that you need."
        )
    left_out = wording.left_out(summary, "en")
    return f"{note} {left_out}." if left_out else note


def _cause(refusal: Refusal) -> str:
    messages.spell_commands_for_claude(False)  # the model runs commands in a shell
    try:
        return wording.cause(refusal, "en", detailed=False)
    finally:
        messages.spell_commands_for_claude()


def _restriction(event: Event, path: str) -> str:
    if not links.is_inside(path, event.directory):
        return "it is outside the project"
    return "a permission rule may cover it" if permissions.may_restrict_read(path, event.directory) else ""


def _start_download(event: Event, group: str) -> str:
    from sprag.packages import build

    started = build.start_in_background(group)
    return t("doc2md.downloading") if started and config.notice_on("setup") and not event.agent_id else ""


def _absolute(event: Event, path: str) -> str:
    return os.path.abspath(os.path.join(event.cwd, os.path.expanduser(path.replace("\0", ""))))


def _quoted(path: str) -> str:
    """A file's name is data: it cannot end the sentence that it stands in."""
    return json.dumps(path, ensure_ascii=False)


def _command(path: str) -> str:
    spellable = "`" not in path and text.plain(path) == path
    return f"`sprag doc2md {shlex.quote(path) if spellable else 'FILE'}`"

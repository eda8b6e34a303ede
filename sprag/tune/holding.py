"""Holds a typed prompt that would rebuild a large cache, and carries it over `/clear`.

The host keeps a held prompt in the input box only if a person typed it as plain text. Any other would be lost, so
every doubt lets the prompt through.
"""

from __future__ import annotations

import os
import time
from binascii import crc32

from sprag import clock, faults, files, text
from sprag.host import project
from sprag.host.hook import Answer, Event, host_length
from sprag.messages import t
from sprag.pricing import CACHE_SECONDS, prices, recent
from sprag.transcript import prompts
from sprag.tune import state
from sprag.tune.guesses import TYPICAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from sprag.host.kept import Value

_ANY_PROMPT = 0  # the digest of a scheduled prompt that the host words only when it fires
_COMPARED_CHARS = 200  # the host may cut a long one short
_LONGEST_QUOTED = 3_000  # the hook's context has other features' text to hold too
_FOR_THE_MODEL = (
    "Sprag: just before /clear the user typed a request, which was held back and never answered. If they now say to "
    "go on, read the handoff and then carry out that request; if they ask for something else, leave it."
)


def consider(event: Event, facts: dict[str, Any]) -> str:
    """The notice with which to hold this prompt, or an empty string to let it through."""
    prompt, kept = event.text("prompt"), _held_here(event)
    if held := kept.read():
        if prompt.rstrip().endswith("/clear") and prompt != held["prompt"] and not held["reminded"]:
            kept.write({**held, "reminded": True})
            return t("tune.hold_appended")
        kept.forget()
    last, seen = recent.read(event.transcript_path), state.LAST_PROMPT.of(event.session_id)
    before, prompt_id = seen.read() or {}, event.text("prompt_id")
    seen.write({"id": prompt_id, "after": last.time})
    # Only the first prompt after a response can be held. A queued one has the id of the turn that is running.
    if before.get("after") == last.time or (prompt_id and before.get("id") == prompt_id):
        return ""
    if not (last.time and last.tokens and last.cached and last.answered) or last.tokens < facts["hold_from"]:
        return ""
    if event.now - last.time <= CACHE_SECONDS[last.ttl or "1h"] or not _was_typed(event, prompt):
        return ""
    _keep(event, last.tokens)
    return _notice(last, last.tokens, event.now - last.time, facts["start_tokens"], event.now)


def digest(task: object) -> int:
    """Of a scheduled task's prompt, or of a prompt's own payload."""
    prompt = task.get("prompt") if isinstance(task, dict) else None
    words = " ".join(str(prompt or "").split())[:_COMPARED_CHARS]
    return crc32(words.encode("utf-8", "replace")) if words and not words.startswith("<<") else _ANY_PROMPT


def hand_over(event: Event) -> Answer | None:
    """Leaves a handoff of the session that was cleared, and gives the new one the held prompt."""
    kept = _held_here(event)
    held = kept.read()
    if not held:
        return None
    # The model can read this folder of its own session with no dialog.
    folder = os.path.join(event.transcript_path.removesuffix(".jsonl"), "tool-results")
    path = os.path.join(folder, "held-prompt.txt")
    try:
        files.write_atomic(path, held["prompt"].encode("utf-8", "replace"), mode=0o600)
    except OSError:
        path = ""
    lines = [f"{_FOR_THE_MODEL} It is kept in {path}." if path else _FOR_THE_MODEL]
    lines += [_carry_over(attachment, folder) for attachment in held["attachments"]]
    if not path or host_length(held["prompt"]) <= _LONGEST_QUOTED:
        lines.append(f"The request:\n{held['prompt']}")
    kept.forget()
    with faults.Contained("SessionStart tune handoff"):  # the prompt matters more than the note
        _count_fresh_start(held["session"], event.session_id)
        from sprag.handoff import saving

        saving.leave(held["transcript"], held["session"], event.directory, event.now)
    message = t("tune.held_waiting", prompt=text.clip(text.plain(held["prompt"]), 60))
    return Answer(context="\n".join(lines), message=message)


def _carry_over(attachment: str, folder: str) -> str:
    """Copies an attachment under a name of its own, and gives the line that tells the model of it."""
    import shutil

    copy = os.path.join(folder, os.path.basename(attachment))
    while os.path.exists(copy):
        copy = os.path.join(folder, f"next-{os.path.basename(copy)}")
    try:
        return f"Attached to it, to be read too: {shutil.copy(attachment, copy)}"
    except OSError:
        return f"Attached to it, but it could not be copied; if you cannot read it, ask the user for it: {attachment}"


def _held_here(event: Event) -> Value[state.Held]:
    """`/clear` changes the session's id but not the host's process, which tells two terminals apart."""
    return state.HELD.of(os.environ.get("CLAUDE_PID", ""), event.directory)


def _was_typed(event: Event, prompt: str) -> bool:
    if prompt.lstrip().startswith("/") or not prompts.request_text(prompt):
        return False  # the host empties the box of a held slash command
    if event.text("source") not in ("", "user", "typed"):
        return False  # only some versions of the host say
    if {_ANY_PROMPT, digest(event.payload)} & set(state.SCHEDULED.of(event.session_id).read() or []):
        return False
    # Stop does not list the tasks that outlive a session, and one that has just fired may have left the file.
    durable = os.path.join(event.directory, ".claude", "scheduled_tasks.json")
    if not os.path.isfile(durable):
        return True
    content, quiet = files.read_json(durable), time.time() - os.path.getmtime(durable) > clock.HOUR
    return quiet and isinstance(content, dict) and not content.get("tasks")


def _keep(event: Event, tokens: int) -> None:
    listed = event.payload.get("attachments")
    attachments = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    _held_here(event).write(
        {
            "session": event.session_id,
            "transcript": event.transcript_path,
            "prompt": event.text("prompt"),
            "attachments": [str(each["file_path"]) for each in attachments if each.get("file_path")],
            "reminded": False,
        }
    )
    hold: state.Hold = {
        "time": event.now,
        "project": project.key(event.project),
        "tokens": tokens,
        "session": event.session_id,
        "fresh": "",
    }
    state.HOLDS.write([*(state.HOLDS.read() or []), hold])


def _count_fresh_start(cleared: str, fresh: str) -> None:
    holds = state.HOLDS.read() or []
    if own := [hold for hold in holds if hold["session"] == cleared]:
        own[-1]["fresh"] = fresh
        state.HOLDS.write(holds)


def _notice(last: recent.Recent, tokens: int, idle: float, start: int, now: float) -> str:
    go_on = fresh = ""
    if rates := prices.load().rates(last.model, now, tokens):
        write = rates.cache_write(last.ttl or "1h")
        go_on = t("tune.hold_price", usd=text.money(tokens * write))
        fresh = t("tune.hold_price", usd=text.money(TYPICAL.start_usd(start, 0, rates, write)))
    unit, seconds = ("minutes", clock.MINUTE) if idle < 2 * clock.HOUR else ("hours", clock.HOUR)
    cause = t("tune.hold", idle=t(f"tune.hold_{unit}", n=round(idle / seconds)), tokens=text.count(tokens))
    return "\n".join((cause, t("tune.hold_go_on", price=go_on), t("tune.hold_fresh", price=fresh)))

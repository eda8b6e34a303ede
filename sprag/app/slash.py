"""Answers `/sprag …` with no model call. The command runs detached, so a slow one goes on after the answer.

`/sprag learn` alone is passed on to the model, with its instructions. Where the host has mods, `mod.py` answers first.
"""

from __future__ import annotations

import os
import re

from sprag import faults, files, messages
from sprag.app import state
from sprag.host.hook import Answer, Event, is_sprag_command
from sprag.messages import t

ANSWER_WITHIN = 4.0
MAX_ANSWER_CHARS = 12_000
_NO_MODEL = {"-h", "--help", "--json", "--demo"}


def answer_command(event: Event) -> Answer | None:
    if event.text("command_name") not in ("sprag:sprag", "sprag"):
        return None
    try:
        if is_for_model(words := split(event.text("command_args"))):
            return _pass_on_learn(words[1:])
        if not words and (awaited := _wait_for_earlier(event)):
            return Answer(block=awaited)
        return Answer(block="\n\n".join(filter(None, (finished_meanwhile(event), _answer(event, words)))))
    except Exception as error:  # silence would send the command to the model
        return Answer(block=explain_fault(error))


def is_for_model(words: list[str]) -> bool:
    return words[:1] == ["learn"] and not _NO_MODEL.intersection(words)


def explain_fault(error: Exception) -> str:
    from sprag import text

    faults.log("slash")
    return t("cli.slash_failed", cause=text.clip(text.plain(str(error)), 200))


def show_late_answers(event: Event) -> Answer | None:
    if state.AWAITED_ANSWERS.of(event.session_id).exists() and not is_sprag_command(event.text("prompt")):
        return Answer(message=finished_meanwhile(event))
    return None


def discard_finished_answers() -> None:
    """An answer that was never shown can quote history. A running command's stays: it may be the `forget` itself."""
    for answer in os.scandir(state.ANSWERS.path) if state.ANSWERS.exists() else ():
        if not _is_running(answer.path):
            files.remove(answer.path)


def split(arguments: str) -> list[str]:
    """Words as a person means them: quotes group, but `don't`, `$x` and a backslash are only text."""
    word = r"""(--?[\w-]+=)?(?:"((?:\\"|[^"])*)"|'((?:[^']|'(?=\S))*)'|“([^”]*)”)(?=\s|$)|(\S+)"""
    return [
        flag + double.replace('\\"', '"') + single + curly + bare
        for flag, double, single, curly, bare in re.findall(word, arguments.replace("\0", ""))
    ]


def _pass_on_learn(options: list[str]) -> Answer:
    """If a first scan outlasts the hook, the command's file has the model run `sprag learn` itself."""
    from sprag.errors import SpragError
    from sprag.ratchet.commands import learn
    from sprag.terminal.context import Context
    from sprag.terminal.parser import Parser

    learn.configure(parser := Parser(prog=t("cli.prog", command="learn")))
    try:
        notice, instructions = learn.prepare(parser.parse_args(options), Context())
    except SpragError as error:
        return Answer(block=f"sprag: {error}")
    return Answer(message=f"Sprag: {notice}", context=instructions)


class Started:
    """A command that runs detached, and writes its answer to a file."""

    def __init__(self, event: Event, words: list[str]) -> None:
        from sprag.host import background

        descriptor, self.output = _answer_file()
        files.try_lock(descriptor)  # the command inherits the lock and holds it until it exits
        environment = {messages.SURFACE_VARIABLE: "claude", "CLAUDE_CODE_SESSION_ID": event.session_id}
        folder = event.cwd if os.path.isdir(event.cwd) else os.getcwd()
        self._process = background.detach(background.sprag_command(*words), environment, folder, descriptor)
        os.close(descriptor)

    @property
    def succeeded(self) -> bool:
        return self._process.returncode == 0

    def ends_within(self, seconds: float) -> bool:
        import subprocess

        try:
            self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            return False
        return True

    def progress(self) -> str:
        """In one line: how much is read, or else the start of the answer."""
        return _reading() or _read(self.output).partition("\n")[0]

    def collect(self) -> str:
        silence = t("cli.slash_done") if self.succeeded else t("cli.slash_no_answer", code=self._process.returncode)
        return _collect(self.output) or silence


def _answer(event: Event, words: list[str]) -> str:
    command = Started(event, words)
    if command.ends_within(ANSWER_WITHIN):
        return command.collect()
    awaited = state.AWAITED_ANSWERS.of(event.session_id)
    awaited.write([*(awaited.read() or []), command.output])
    return _so_far(command.output)


def _wait_for_earlier(event: Event) -> str:
    """A bare `/sprag` after a slow command asks for that command's answer."""
    outputs = list(filter(os.path.exists, state.AWAITED_ANSWERS.of(event.session_id).read() or []))
    if outputs and _is_running(outputs[-1], wait=ANSWER_WITHIN):
        return _so_far(outputs[-1])
    return finished_meanwhile(event)


def _so_far(output: str) -> str:
    return "\n".join(filter(None, (_read(output), _reading(), t("cli.slash_still_running"))))


def _reading() -> str:
    """From the store, since the command may only be waiting for a scan that the session's start began."""
    from contextlib import closing

    from sprag import text
    from sprag.store import database, index
    from sprag.transcript import discovery

    if not (db := database.peek()):
        return ""
    transcripts = discovery.everything()
    total = sum(size for _, size, _ in transcripts) // 10**6
    with closing(db):
        done = total - index.unread_bytes(db, transcripts) // 10**6
    return t("history.progress", bar=text.bar(done / total), done=done, total=total) if done < total else ""


def _answer_file() -> tuple[int, str]:
    """In SPRAG_HOME if an answer fits there: a full or read-only disk must not silence the command that reports it."""
    import tempfile

    from sprag.host import paths

    try:
        folder = paths.make_state(state.ANSWERS.name)
        _require_room(folder)
    except OSError:
        folder = tempfile.gettempdir()
        _require_room(folder)
    return tempfile.mkstemp(".txt", "sprag-answer-", folder)


def _require_room(folder: str) -> None:
    import tempfile

    with tempfile.TemporaryFile(dir=folder) as file:
        file.write(bytes(4 * MAX_ANSWER_CHARS))


def finished_meanwhile(event: Event) -> str:
    awaited = state.AWAITED_ANSWERS.of(event.session_id)
    running, answers = [], []
    for output in filter(os.path.exists, awaited.read() or []):  # clean-up or `forget` may have removed one
        if _is_running(output):
            running.append(output)
        else:
            answers.append(t("cli.slash_finished", answer=_collect(output) or t("cli.slash_done")))
    if running:
        awaited.write(running)
    else:
        awaited.forget()
    return "\n\n".join(answers)


def _is_running(output: str, wait: float = 0) -> bool:
    from sprag.errors import Busy

    try:
        with files.Lock(output, wait):
            return False
    except Busy:
        return True


def _collect(output: str) -> str:
    answer = _read(output)
    try:
        _require_room(os.path.dirname(output))
    except OSError as error:  # the command itself has filled the disk, and may have had more to say
        answer = f"{answer}\n{t('cli.slash_lost', cause=error.strerror)}".strip()
    files.remove(output)
    if len(answer) > MAX_ANSWER_CHARS:
        return answer[:MAX_ANSWER_CHARS].rpartition("\n")[0] + "\n" + t("cli.slash_cut")
    return answer


def _read(output: str) -> str:
    with open(output, encoding="utf-8", errors="replace") as file:
        return file.read(2 * MAX_ANSWER_CHARS).rstrip()

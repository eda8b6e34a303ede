"""`/sprag` through Claude Code's mod interface, which can wait for a slow command and show its progress meanwhile."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from sprag import messages, text
from sprag.app import slash
from sprag.host.hook import Event
from sprag.terminal.context import Context

_PROGRESS_EVERY = 1.0  # seconds
_VERBATIM = {"--json", "-f", "--format", "--markdown", "--print", "--stdout"}


def replies(event: Event) -> Iterator[dict[str, str]]:
    """Any number of `status`, then `text`. Without a text the command goes on to the model."""
    messages.spell_commands_for_claude()
    words = slash.split(event.text("command_args"))
    for_model = slash.is_for_model(words)
    try:
        earlier = "" if for_model else slash.finished_meanwhile(event)
        # A trial of `learn` reads the history here, where it has time, and meets a refusal without a "blocked" line.
        command = slash.Started(event, [*words, "--json"] if for_model else words)
        while not command.ends_within(_PROGRESS_EVERY):
            if progress := command.progress():
                yield {"status": progress}
        answer = command.collect()
        if for_model and command.succeeded:
            return
        answer = "\n\n".join(filter(None, (earlier, answer.removeprefix("sprag: "))))  # the host adds the name
        if _is_drawn() and not _VERBATIM.intersection(word.partition("=")[0] for word in words):
            answer = "\n".join(hung(line, Context().columns) for line in answer.split("\n"))
    except Exception as error:  # silence would run the command a second time, through the hook
        answer = slash.explain_fault(error)
    yield {"text": "\n" + (fenced(answer) if _is_drawn() else answer)}


def _is_drawn() -> bool:
    """Whether the answer is shown as Markdown. `claude -p` prints it as it is."""
    return os.environ.get("CLAUDE_CODE_ENTRYPOINT") != "sdk-cli"


def hung(line: str, columns: int) -> str:
    """Wrap a long line under its own indent and label; the host would go on at the margin."""
    start = re.match(r" *(?:\S{1,16}  +)?", line)
    if not start or text.width(line) <= columns:
        return line
    margin = " " * text.width(start[0])
    parts = re.split(r"(?<=:) (?=/sprag )", line[start.end() :])  # a command to type gets a line of its own
    lines = [piece for part in parts for piece in text.wrap(part, columns - len(margin))]
    return start[0] + f"\n{margin}".join(lines)


def fenced(answer: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", answer)))
    return f"{fence}\n{answer}\n{fence}"

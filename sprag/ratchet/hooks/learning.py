"""The one hint of `learn` during a session."""

from __future__ import annotations

from sprag.host.hook import Answer, Event, is_sprag_command
from sprag.ratchet import state

_CLUES = ("claude.md", "claude.local.md", "agents.md", "memory", "메모리")
_SEARCHED_CHARS = 2000
_HINT = (
    "Sprag: if this adds a standing instruction that a tool call can break, do as asked, then mention in a line that "
    "Sprag could also enforce it (`sprag help ratchet promote`). Add no rule unless the user says so."
)


def hint_at_enforcing(event: Event) -> Answer | None:
    """When the user asks to add something to CLAUDE.md, AGENTS.md or memory; once in a session."""
    prompt = event.text("prompt")
    if event.agent_id or is_sprag_command(prompt) or not any(map(prompt.lower().__contains__, _CLUES)):
        return None
    from sprag import config, datafile
    from sprag.transcript import prompts, words

    typed = words.in_prompt(prompts.request_text(prompt))[:_SEARCHED_CHARS].lower()
    if datafile.Patterns(__file__, "requests").found("add-to-instructions", typed) and config.notice_on("learn"):
        return Answer(context=_HINT) if state.ENFORCING_HINTED.of(event.session_id).claim() else None
    return None

"""The parts of the levers that hooks apply. Each returns at once unless its lever is applied."""

from __future__ import annotations

import os

from sprag.host import project
from sprag.host.hook import Answer, Event, is_sprag_command
from sprag.tune import state

_FOR_THE_SUMMARY = (
    "Keep these in the summary, in the user's own words where possible: the goal of the work; every constraint, "
    "preference and prohibition that the user stated; and the open work, with the next step, the files being changed "
    "and the checks that still fail."
)


def guide_summary(event: Event) -> Answer | None:
    return Answer(context=_FOR_THE_SUMMARY) if _applied("window", event) else None


def hold_cold_prompt(event: Event) -> Answer | None:
    lever = _in_terminal(event) and _applied("cold-prompt", event)
    if not lever or is_sprag_command(event.text("prompt")):
        return None
    from sprag.tune import holding

    return Answer(block=holding.consider(event, lever["facts"]))


def note_scheduled_prompts(event: Event) -> None:
    """Only Stop is told of them. It notes them with no lever too, since one can be applied before the next Stop."""
    noted, crons = state.SCHEDULED.of(event.session_id), event.payload.get("session_crons")
    if crons and isinstance(crons, list):
        from sprag.tune import holding

        noted.write([holding.digest(cron) for cron in crons])
    else:
        noted.forget()


def bring_held_prompt(event: Event) -> Answer | None:
    """Runs before the handoff's own hook, which then announces the note that this one leaves."""
    if event.text("source") != "clear" or not state.HELD_PROMPTS.exists():
        return None
    from sprag.tune import holding

    return holding.hand_over(event)


def ask_before_switch(event: Event) -> Answer | None:
    lever = _in_terminal(event) and _applied("cold-prompt", event)
    tokens, usd = event.payload.get("context_tokens"), event.payload.get("estimated_cache_write_usd")
    if not lever or event.payload.get("prompt_cache_warm") is not True:
        return None
    if not isinstance(tokens, int) or tokens < lever["facts"]["hold_from"]:
        return None
    from sprag import text
    from sprag.messages import t
    from sprag.pricing import models

    price = t("tune.hold_price", usd=text.money(usd)) if usd and isinstance(usd, (int, float)) else ""
    model = text.plain(models.label(event.text("from_model")))
    return Answer(ask=t("tune.switch", tokens=text.count(tokens), model=model, price=price))


def _applied(key: str, event: Event) -> state.Applied | None:
    return state.in_force(key, project.key(event.project)) if state.APPLIED.exists() else None


def _in_terminal(event: Event) -> bool:
    """`-p` drops a held prompt, and an IDE or the desktop app seems to hang on one."""
    surface = (os.environ.get("CLAUDE_CODE_ENTRYPOINT"), os.environ.get("CLAUDE_CODE_SESSION_ATTENDED"))
    return surface == ("cli", "1") and bool(event.session_id) and not event.agent_id

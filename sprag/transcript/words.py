"""Finds what a person typed themselves: in a prompt, a rejection, an interruption or an answer to a question."""

from __future__ import annotations

import re

from sprag.transcript import prompts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PLAN, _PLAN_FEEDBACK = "Implement the following plan:", "\nUser feedback on this plan: "
_REJECTION, _REASON = "The user doesn't want to", "the user said:\n"
_HOST_ADVICE = "\n\nNote: The user's next message may contain"
_HOST_REFUSALS = ("[", "<", "The user", "User ", "Claude requested", "Permission", "Tool ", "Sprag", "Exit code")
_NOT_TYPED = ("Stop hook feedback", "Tool loaded.", '{"task_id"', "/sprag", "Another Claude session sent a message")
_OPENING_TAG = r"\s*(?:\[image\]\s*)*<([A-Za-z][\w:.-]*)(?:\s[^<>]{0,500})?/?>"
_MOST_BLOCKS = 50


def in_prompt(text: str) -> str:
    """Less the tagged blocks that a front end puts first, and the plan that the host sends back as a prompt."""
    text = _after_tagged_blocks(text)
    if text.startswith(_PLAN):
        return f"{_PLAN} […] {text.partition(_PLAN_FEEDBACK)[2]}".strip()
    return "" if text.startswith(_NOT_TYPED) else text


def after_interruption(text: str) -> str:
    return text.partition("]")[2].strip() if text.startswith(prompts.INTERRUPT) else text


def in_rejection(error: str, denial: str = "") -> str:
    """The reason that the user gave for refusing a call. A front end may pass it on with no sentence around it."""
    if error.startswith(_REJECTION):
        return error.partition(_REASON)[2].partition(_HOST_ADVICE)[0].strip()
    return error if denial == "user-rejected" and not error.startswith(_HOST_REFUSALS) else ""


def in_answers(outcome: Any) -> str:
    """Of AskUserQuestion's result. An option that was only picked is in the model's words."""
    if not (isinstance(outcome.answers, dict) and isinstance(outcome.questions, list)):
        return ""
    options = [option["label"] for question in outcome.questions for option in question.get("options", ())]
    typed = []
    for answer in map(str, outcome.answers.values()):
        rest = f", {answer}, "  # several picks are joined by commas
        for option in options:
            rest = rest.replace(f", {option}, ", ", ")
        typed.append(rest.strip(", "))
    notes = [str(each.get("notes") or "") for each in (outcome.annotations or {}).values()]
    return "\n".join(filter(None, dict.fromkeys([*typed, *notes])))


def _after_tagged_blocks(text: str) -> str:
    for _ in range(_MOST_BLOCKS):
        if not (opening := re.match(_OPENING_TAG, text)):
            break
        name, rest = opening[1], text[opening.end() :]
        inside, closing, after = ("", "/>", rest) if opening[0].endswith("/>") else rest.partition(f"</{name}>")
        if not closing:
            break
        text = inside if "user" in name.lower() and not after.strip() else after  # the words may have a block too
    return text.strip()

"""Reads a response's `usage`: what was billed, at which model, and how large the prompt was."""

from __future__ import annotations

from sprag.transcript.events import Bill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_TOKENS = 10**10


def bill(model: str, usage: dict[str, Any]) -> Bill:
    """Raises TypeError or ValueError where a count is no count."""
    get = usage.get
    split = get("cache_creation") or {}
    one_hour = split.get("ephemeral_1h_input_tokens") or 0
    # Writes that the split does not account for are billed as five-minute ones.
    five_minutes = max(
        split.get("ephemeral_5m_input_tokens") or 0, (get("cache_creation_input_tokens") or 0) - one_hour
    )
    server_tools = get("server_tool_use")
    counts = (
        get("input_tokens") or 0,
        get("output_tokens") or 0,
        get("cache_read_input_tokens") or 0,
        five_minutes,
        one_hour,
        (server_tools.get("web_search_requests") or 0) if server_tools else 0,
    )
    if not 0 <= min(counts) <= sum(counts) < _MAX_TOKENS:
        raise ValueError("impossible token count")
    modifiers = ""
    if get("speed") == "fast":
        modifiers += "fast "
    if get("inference_geo") == "us":
        modifiers += "us "
    if get("service_tier") == "batch":
        modifiers += "batch "
    return Bill(model, *counts, modifiers.rstrip())


def prompt_size(billed: Bill) -> int:
    size: int = billed.input + billed.cache_read + billed.cache_write_5m + billed.cache_write_1h
    return size


def iterations(model: str, steps: list[dict[str, Any]]) -> tuple[list[int], list[tuple[str, Bill]]]:
    """The prompt size of each of the model's own steps, and the (kind, bill) of those that the totals leave out."""
    fell_back = any(step.get("type") == "fallback_message" for step in steps)
    sizes, extras = [], []
    for step in steps:
        kind, billed = step.get("type"), bill(str(step.get("model") or model), step)
        if kind == "advisor_message":
            extras.append(("advisor", billed))
        elif kind == "compaction":
            extras.append(("compact", billed))
        else:
            sizes.append(prompt_size(billed))
            if kind == "message" and fell_back and billed.model != model and billed.output:
                extras.append(("declined", billed))  # a declined attempt is billed only if it wrote something
    return sizes, extras

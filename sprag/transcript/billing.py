"""Reads a response's `usage`: what was billed, at which model, and how large the prompt was."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.transcript.records import Usage

    # The fields of `events.Bill`; a plain tuple is several times cheaper to make.
    Billed = tuple[str, int, int, int, int, int, int, str]

_TOO_MANY_BITS = 34


def bill(model: str, usage: Usage) -> tuple[Billed, int]:
    """The bill and the prompt's size. Raises TypeError or ValueError where a count is no count."""
    fresh = usage.input_tokens or 0
    output = usage.output_tokens or 0
    read = usage.cache_read_input_tokens or 0
    five_minutes = usage.cache_creation_input_tokens or 0
    one_hour = searches = 0
    if split := usage.cache_creation:
        one_hour = split.ephemeral_1h_input_tokens or 0
        named = split.ephemeral_5m_input_tokens or 0
        # Writes that the split does not account for are billed as five-minute ones.
        five_minutes = named if named > five_minutes - one_hour else five_minutes - one_hour
    if server_tools := usage.server_tool_use:
        searches = server_tools.web_search_requests or 0
    if (fresh | output | read | five_minutes | one_hour | searches) >> _TOO_MANY_BITS:  # negatives too
        raise ValueError("impossible token count")
    modifiers = "fast" if usage.speed == "fast" else ""
    if usage.inference_geo == "us":
        modifiers += " us"
    if usage.service_tier == "batch":
        modifiers += " batch"
    billed = (model, fresh, output, read, five_minutes, one_hour, searches, modifiers and modifiers.lstrip())
    return billed, fresh + read + five_minutes + one_hour


def is_zeroed_copy(usage: Usage) -> bool:
    """The host can repeat a response with its counters zeroed but its cache split intact (claude-code#95555)."""
    counters = (usage.input_tokens, usage.output_tokens, usage.cache_read_input_tokens)
    split = usage.cache_creation
    if not split or any(counters) or usage.cache_creation_input_tokens:
        return False
    return bool(split.ephemeral_1h_input_tokens or split.ephemeral_5m_input_tokens)


def account(model: str, usage: Usage) -> tuple[Billed, int, int, list[tuple[str, Billed]] | None]:
    """The bill, the prompt's size at the first step and at the last, and any steps that the bill leaves out."""
    billed, size = bill(model, usage)
    steps = usage.iterations
    if not steps or len(steps) < 2:
        return billed, size, size, None
    fell_back = any(step.type == "fallback_message" for step in steps)
    sizes, extras = [], []
    for step in steps:
        kind, step_model = step.type, ascii(step.model or model).strip("'")
        step_bill, step_size = bill(step_model, step)
        if kind == "advisor_message":
            extras.append(("advisor", step_bill))
        elif kind == "compaction":
            extras.append(("compact", step_bill))
        else:
            sizes.append(step_size)
            if kind == "message" and fell_back and step_model != model and step.output_tokens:
                extras.append(("declined", step_bill))  # a declined attempt is billed only if it wrote something
    sizes = sizes or [size]
    return billed, sizes[0], sizes[-1], extras

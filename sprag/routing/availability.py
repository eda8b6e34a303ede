"""The model that an agent of each tier really gets. Where Claude Code cannot honour a tier, it uses the main model."""

from __future__ import annotations

from sprag.host import settings
from sprag.routing import ranks
from sprag.typed import NamedTuple

# What `model: haiku` and `model: sonnet` mean in Claude Code 2.1.358.
USUAL_MODELS = {"haiku": "claude-haiku-5-5", "sonnet": "claude-sonnet-5-6"}
# Cloud providers get new models late, so there the dearer ones are assumed until a run shows otherwise.
_PROVIDER_MODELS = {"haiku": "claude-haiku-4-5", "sonnet": "claude-sonnet-4-5"}
_PROVIDERS = ("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY")
_FORCE, _ALLOWED = "CLAUDE_CODE_SUBAGENT_MODEL_FORCE", "availableModels"


class Offer(NamedTuple):
    named: str  # the model that the settings name for the tier, if they do
    assumed: str
    barred_by: str  # the setting that keeps the tier's agents off its model, if one does


def offers(directory: str) -> dict[str, Offer]:
    """By tier, for a session in that folder."""
    layers = settings.in_force(directory)
    lists = [content[_ALLOWED] for _, content in layers if isinstance(content.get(_ALLOWED), list)]
    allowed = [str(model) for listed in lists for model in listed]
    forced = settings.is_switched_on(layers, _FORCE)
    if forced:
        allowed = [settings.variable(layers, "CLAUDE_CODE_SUBAGENT_MODEL")[1]]
    on_provider = any(settings.is_switched_on(layers, name) for name in _PROVIDERS)
    found = {}
    for tier, assumed in (_PROVIDER_MODELS if on_provider else USUAL_MODELS).items():
        own = [model for model in allowed if ranks.of_model(model.strip()) == ranks.of_tier(tier)]
        pinned = max(own) if own and tier not in map(str.lower, own) else ""
        named = settings.variable(layers, f"ANTHROPIC_DEFAULT_{tier.upper()}_MODEL")[1] or pinned
        found[tier] = Offer(named, assumed, "" if own else _FORCE if forced else _ALLOWED if lists else "")
    return found

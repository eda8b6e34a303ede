"""The tier that a finished request needed, from its words and from how it went."""

from __future__ import annotations

from collections.abc import Sequence

from sprag.routing import ranks
from sprag.routing.threads import Conduct, Episode
from sprag.typed import NamedTuple

FEWEST_TO_CALIBRATE = 100
LEAST_OUTPUT = 100
HAIKU_STEPS, HAIKU_CALLS, HAIKU_CHANGES = 6, 8, 2
ROUTINE_CALLS = 30  # look-ups and checks that one run on Haiku may make
SONNET_CALLS, SONNET_CHANGES, SONNET_ERRORS = 40, 6, 1
_NEEDS_NO_TOOLS = ("translate", "paste")


class Limits(NamedTuple):
    """The most output tokens of a request at each tier."""

    haiku: int = 1500
    sonnet: int = 8000
    calibrated: bool = False


def calibrate(outputs: Sequence[int]) -> Limits:
    if len(outputs) < FEWEST_TO_CALIBRATE:
        return Limits()
    ordered = sorted(outputs)
    lower, upper = ordered[len(ordered) // 4], ordered[len(ordered) * 3 // 4]
    return Limits(min(max(lower, 1500), 3000), min(max(upper, 5000), 15000), True)


def of_episode(episode: Episode, limits: Limits) -> str:
    """Words that are merely unclear do not keep a request on the main model if its calls were plainly routine."""
    if episode.output < LEAST_OUTPUT:
        return "main"
    tier = by_conduct(episode, limits)
    if tier == "main" or episode.verdict.veto:
        return "main"
    if episode.verdict.tier == "main":
        return tier if episode.conduct.calls >= 2 and not episode.conduct.edits else "main"
    if not episode.conduct.calls and episode.verdict.category not in _NEEDS_NO_TOOLS:
        return "main"  # answered from the model's knowledge or from the conversation
    return max(tier, episode.verdict.tier, key=ranks.of_tier)


def by_conduct(episode: Episode, limits: Limits, *, count_errors: bool = True) -> str:
    done = episode.conduct
    if is_beyond_any(done) or episode.output > limits.sonnet:
        return "main"
    errors = count_errors and episode.mistakes
    if errors > SONNET_ERRORS:
        return "main"
    if errors:
        return "sonnet"
    if is_small(episode, limits):
        return "haiku" if done.changes <= HAIKU_CHANGES and not done.is_chain else "sonnet"
    # More look-ups and checks make a request longer, not harder, and those are the ones that pay.
    terse = episode.output <= limits.haiku * max(done.steps / HAIKU_STEPS, 1)
    routine = terse and not done.changes and done.calls <= ROUTINE_CALLS
    return "haiku" if routine and episode.verdict.tier == "haiku" else "sonnet"


def is_beyond_any(done: Conduct) -> bool:
    """Whether no cheaper model could have taken it, whatever the limits."""
    return done.beyond_reach or done.changes > SONNET_CHANGES or done.calls > SONNET_CALLS


def is_small(episode: Episode, limits: Limits) -> bool:
    done = episode.conduct
    return done.steps <= HAIKU_STEPS and done.calls <= HAIKU_CALLS and episode.output <= limits.haiku

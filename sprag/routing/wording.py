"""What the model reads about delegation. None of it comes from a transcript."""

from __future__ import annotations

from sprag.routing import routes
from sprag.routing.routes import Route
from sprag.transcript import hints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

PRINCIPLES = (
    "Haiku may take what the repository answers, never what only a model's knowledge or this conversation does.",
    "Go down a tier only where a build, a test or an exit code would expose a wrong result. "
    "Keep diagnosis, design, security and anything irreversible.",
    "A chain, which acts on what an earlier call returned, never goes to Haiku.",
    "Tasks that read the same files share one agent. One small command is cheaper done yourself.",
    "You write the spec and review the diff; Sonnet writes the bulk.",
    "On a repeated error, conflicting answers or circling: brief again, then go one tier up, then do it yourself.",
)
BRIEF = "Brief it in four lines (goal, where, done when, what to report), then review its report."
_WORK = {
    "explore": "find something in the repository",
    "read": "read and summarise files",
    "check": "check the state of something",
    "run": "run tests or commands and report",
    "translate": "translate or reformat text",
    "paste": "read a pasted log or screen",
    "build": "build something to a clear spec",
    "port": "port code mechanically",
    "refactor": "refactor mechanically",
    "chain": "carry out several routine steps",
    "lookups": "look-ups",
    "checks": "checks (tests, linters, builds and the look-ups between them)",
}
CATEGORIES = tuple(_WORK)


def text(rule: Route) -> str:
    """The rule, as a candidate shows it and as the model gets it."""
    if rule.kind == routes.EXPLORE:
        return (
            f"A hook moves calls to the built-in Explore agent to {rule.tier.title()}, unless the call names a model."
        )
    work = _WORK[rule.category]
    if rule.kind == routes.STRETCH:
        return (
            f"After {rule.after_calls} {work} in a row with more to come, hand the rest to `{rule.agent}`, "
            f"and draw the conclusions yourself. {cap(rule)}"
        )
    return f"When asked to {work}, hand the request to `{rule.agent}`. {cap(rule)}"


def merged(haiku: Route, sonnet: Route) -> str:
    return f"{text(haiku)} If it changes anything or takes dependent steps, use `{sonnet.agent}`. {cap(sonnet)}"


def cap(rule: Route) -> str:
    return f"Cap: {rule.cap_calls} tool calls, {rule.cap_output:,} output tokens."


def grouped(listed: Sequence[Route]) -> list[tuple[str, list[Route]]]:
    """Each line's text and its rules: a category's two tiers make one line."""
    groups: dict[tuple[str, str], list[Route]] = {}
    for rule in listed:
        groups.setdefault((rule.kind, rule.category), []).append(rule)
    pairs = [sorted(group, key=lambda rule: rule.tier) for group in groups.values()]
    return [(merged(*pair) if len(pair) == 2 else text(pair[0]), pair) for pair in pairs]


def principles() -> str:
    return "\n".join(f"{number}. {principle}" for number, principle in enumerate(PRINCIPLES, 1))


def briefing(listed: Sequence[Route]) -> str:
    lines = "\n".join(f"- {line}" for line, _ in grouped(listed))
    return f"Sprag delegation rules, approved by the user. Principles:\n{principles()}\nRules:\n{lines}"


def request_hint(matching: Sequence[Route], record: str) -> str:
    rule, *dearer = matching
    otherwise = "".join(f" (`{other.agent}` if steps depend on each other)" for other in dearer)
    return (
        f"{_name(rule)} ({rule.category}; {record}): hand this request to `{rule.agent}`{otherwise}, "
        f"unless one small command answers it. {BRIEF} {hints.tag(rule.number)}"
    )


def stretch_hint(rule: Route, count: int, record: str) -> str:
    return (
        f"{_name(rule)} ({rule.category}; {record}): that is {count} in a row, and past requests suggest more. "
        f"If several remain, hand them to `{rule.agent}`, and draw the conclusions yourself. {BRIEF} "
        + hints.tag(rule.number)
    )


def withdrawn(rule: Route) -> str:
    return f"{_name(rule)} is no longer in force, so do that work yourself. It said: {text(rule)}"


def cap_briefing(calls: int, output: int) -> str:
    return f"Sprag caps this run at {calls} tool calls and {output:,} output tokens. Report before you reach either."


def cap_denial(calls: int, output: int) -> str:
    return (
        f"{routes.CAP_NOTICE} ({calls} tool calls or {output:,} output tokens). Make no more calls: report now "
        "what you found and what is left. Another call ends this run and loses your report."
    )


def _name(rule: Route) -> str:
    return f"Sprag rule {rule.number}"

"""A built-in or MCP tool that refuses the same kind of call in session after session."""

from __future__ import annotations

import json

from sprag.calls import diagnostics, failures, programs
from sprag.calls.parse import parse
from sprag.ratchet.repeats import quotes
from sprag.ratchet.repeats.lessons.case import Case, Lesson, Wording, agreed
from sprag.ratchet.repeats.lessons.words import PATTERNS
from sprag.ratchet.repeats.quotes import span
from sprag.transcript import tools

_PASS_ON_THE_USERS_WORDS = ("ExitPlanMode", "AskUserQuestion")
_SLIP = 4  # sessions: the host's own schema errors are slips that the next call mends, unless they are a habit


def recognise(case: Case) -> Lesson | None:
    if not case.lines or (case.tool in tools.EDITING and PATTERNS.found("mechanics", case.error)):
        return None
    line = case.lines[0]
    if case.failure.cause == "no-helper" or "no such tool available" in case.lowered:
        name = case.target if case.failure.cause else case.tool
        return Lesson(case, _word_absent, f"absent {case.tool} {name}", 2, False, name, _stand_in(case, name), line)
    if found := PATTERNS["wrong-argument"].search(case.error) if case.tool not in tools.SHELL else None:
        parts = {name.rstrip("0123456789"): part.strip() for name, part in found.groupdict().items() if part}
        field, said = parts["field"], parts.get("says", "")
        key = f"argument {case.tool} {field} {diagnostics.essence(said.partition(', received')[0])}"
        needs = 2 if case.tool.startswith("mcp__") or "toolsearch" in case.lowered else _SLIP
        return Lesson(case, _word_argument, key, needs, False, field, said, f"{field}: {said}")
    if "inputvalidationerror" in case.lowered:
        return None
    is_everyday = case.tool in (*tools.SHELL, *tools.LOOKING, *tools.EDITING)
    if is_everyday and (
        case.failure.kind != failures.MECHANICS or PATTERNS.found("mechanics", line) or not _advice(case)
    ):
        return None
    if case.tool.startswith("mcp__"):
        if case.failure.kind != failures.MISTAKE or case.failure.cause not in ("", "bad-usage"):
            return None
        line = case.failure.line
        if case.lowered.startswith("exit code"):
            return None  # it runs commands, and one of those failed
    elif case.tool in _PASS_ON_THE_USERS_WORDS and "<tool_use_error>" not in case.error:
        return None
    said = diagnostics.essence(PATTERNS["particular"].sub("", line.partition(". ")[0]))
    change = _changed_arguments(case)
    needs = 2 if change or _advice(case) or not case.tool.startswith("mcp__") else 3
    return Lesson(case, _word, f"refusal {case.tool} {said}", needs, False, "", change, line)


def _advice(*cases: Case) -> str:
    messages = ["\n".join(case.lines[:4]) for case in cases]
    return quotes.of_advice(messages, is_own=not cases[0].tool.startswith("mcp__"))


def _stand_in(case: Case, name: str) -> str:
    """The skill, agent or command that did the job of one that is not there."""
    for call in case.soon:
        if (
            call.went_well
            and call.tool == case.tool
            and (call.tool != "Skill" or name.rpartition(":")[2] in call.target)
        ):
            return call.target
    shells = (call.target for call in case.following if call.tool in tools.SHELL and call.went_well and not call.later)
    shapes = (programs.shape(each).split() for line in shells for each in parse(line) if each.words)
    return next((" ".join(shape) + " …" for shape in shapes if shape[1:] and shape[-1] == name), "")


def _changed_arguments(case: Case) -> str:
    """In words, how the tool's next successful call differed in its arguments, if that is in one way."""
    retry = next((call for call in case.soon if call.tool == case.tool and call.went_well), None)
    if not retry or not case.call.arguments:
        return ""
    before: dict[str, str] = json.loads(case.call.arguments)
    after: dict[str, str] = json.loads(retry.arguments or "{}")
    named = [name for name in {**before, **after} if before.get(name) != after.get(name) and name in case.error]
    if not named:
        return ""
    name = named[0]
    gone, new = ([each for each in one if each not in other] for one, other in ((before, after), (after, before)))
    if len(gone) == len(new) == 1:
        return f"pass {span(new[0])}, not {span(gone[0])}"
    if name not in after:
        return f"leave out {span(name)}"
    if name not in before:
        return f"always pass {span(name)}"
    if before[name] == "*":
        return f"make a call for each one by name, instead of {span(name + ': *')}"
    return f"pass {span(name)} as {'an' if after[name][0] in 'ao' else 'a'} {after[name]}" * (after[name] != "*")


def _called_first(case: Case) -> str:
    """Another tool of the same server that ran before this one worked."""
    server = case.tool.rpartition("__")[0]
    worked = [call.tool for call in case.soon if call.went_well and server and call.tool.startswith(server)]
    return worked[0].rpartition("__")[2] if case.tool in worked[1:] and worked[0] != case.tool else ""


def _word(lessons: list[Lesson]) -> Wording:
    tool = lessons[0].case.tool
    advice = _advice(*(each.case for each in lessons))
    first = agreed((_called_first(each.case) for each in lessons), at_least=2)
    remedy = agreed(each.answer for each in lessons)
    remedy = remedy or (f'keep to what it says: "{advice}"' if advice else f"call {span(first)} first" * bool(first))
    quote = quotes.of_message(lessons[0].line, [each.line for each in lessons])
    how = f" with {span(quote)}" if quote and quote.rstrip(".") not in remedy else ""
    return Wording(tool, f"{span(tool)} keeps refusing calls{how}", remedy, [tool], of_machine=True)


def _word_argument(lessons: list[Lesson]) -> Wording:
    case, field, said = lessons[0].case, lessons[0].subject, lessons[0].answer
    remedy = agreed(_changed_arguments(each.case) for each in lessons)
    if "toolsearch" in case.lowered:
        remedy = "load its schema with ToolSearch before the first call"
    elif not remedy and ("required" in said.lower() or "missing" in said.lower() or "received undefined" in said):
        remedy = f"always pass {span(field)}"
    elif not remedy and said == "was provided":
        remedy = f"leave out {span(field)}"
    elif not remedy and (form := quotes.of_advice([said.partition(", received")[0].partition(" but")[0]])):
        remedy = f'give it the form that the tool asks for: "{form}"'
    problem = f"{span(case.tool)} keeps refusing calls over the argument {span(field)}"
    return Wording(case.tool, problem, remedy, [case.tool], of_machine=True)


def _word_absent(lessons: list[Lesson]) -> Wording:
    case, name = lessons[0].case, lessons[0].subject
    if name == case.tool:
        return Wording(name, f"There is no tool {span(name)}", "use only the tools that the session lists", [name])
    what, on = f"{case.tool} {name}", [f"{case.tool}({name})"]
    if "disable-model-invocation" in case.lowered:
        return Wording(
            what, f"Only the user can start the skill {span(name)}", f"ask them to type {span('/' + name)}", on
        )
    sort = "skill" if case.tool == "Skill" else "agent type"
    instead = agreed(each.answer for each in lessons)
    remedy = (
        f"use {span(instead)} instead" if instead else f"do not call it; use only the {sort}s that the session lists"
    )
    return Wording(what, f"There is no {sort} {span(name)}", remedy, on, of_machine=True)

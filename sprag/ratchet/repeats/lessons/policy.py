"""A call that the user's own hook or permission rule refuses. The rule says what is refused, and never a way round."""

from __future__ import annotations

from sprag.calls import failures, kinds, programs
from sprag.calls.parse import Command, parse
from sprag.ratchet.repeats import quotes
from sprag.ratchet.repeats.lessons.case import Case, Lesson, Wording, agreed, commonest
from sprag.ratchet.repeats.lessons.words import PATTERNS
from sprag.ratchet.repeats.quotes import listed, span
from sprag.ratchet.rules import briefing
from sprag.transcript import tools

_KEY_WORDS = 8
_MOST_REASON_LINES = 12
# In a line of several commands, a policy that gives no reason most likely meant one of these.
_GUARDED = "rm push merge reset rebase kill pkill publish deploy apply delete drop clean curl wget ssh chmod".split()
_GUARDED_FLAGS = "--force --force-with-lease -f -rf -r --no-verify --hard -D --admin --amend -A -C -i -9".split()


def is_refusal(case: Case) -> bool:
    """A command that ran has an exit code. Some hosts pass a hook's reason on bare, with nothing to say whose it is."""
    if case.error.startswith(("Exit code", "Sprag")) or briefing.DENIAL in case.error:
        return False
    if case.failure.cause == "blocked-sleep" or PATTERNS.found("no-verdict", case.error[:300]):
        return False
    if case.call.denial == "permission-rule" or PATTERNS.found("policy", case.error[:2000]):
        return True
    if case.call.denial or case.tool.startswith("mcp__") or "<tool_use_error>" in case.error:
        return False
    if case.failure.kind == failures.RED or len(case.lines) > _MOST_REASON_LINES:
        return False  # the oldest hosts give no exit code either
    if case.tool in tools.SHELL and not case.failure.cause and "error" not in case.lowered[:300]:
        return bool(quotes.of_advice([case.error], is_own=True)) or PATTERNS.found("bare-refusal", case.error[:300])
    return PATTERNS.found("bare-refusal", case.error[:300])


def recognise(case: Case) -> Lesson | None:
    reason, command = _reason(case), _refused_command(case.commands)
    subject = programs.shape(command) if command else ""
    if reason:
        said = PATTERNS["particular"].sub("", reason.replace(case.target, "") if case.target else reason).lower()
        key = " ".join([word for word in said.split() if word.strip(".,:!").isalpha()][:_KEY_WORDS])
        return Lesson(case, _word_reasoned, f"policy {key}", 2, False, subject, reason, reason, command)
    if command:
        key = subject.rpartition(" ")[2]  # `git merge` and `gh pr merge` fall under one policy
        if _is_mostly_allowed(case, command):
            return None
    else:
        subject = case.place.relative(case.target) if case.tool in (*tools.EDITING, *tools.LOOKING) else ""
        key = f"{'Edit' if case.tool in tools.EDITING else case.tool} {subject.partition('/')[0]}"
    return Lesson(case, _word_unexplained, f"refused {key}", 2, False, subject, "", "".join(case.lines[:1]), command)


def in_sandbox(case: Case) -> Lesson | None:
    """A command that failed in the host's sandbox, and then ran outside it."""
    command = case.failure.command
    if not command or case.call.arguments or (case.failure.kind == failures.PROBE and not case.failure.line):
        return None
    outside = (call for call in case.soon[:2] if call.went_well and tools.UNSANDBOXED in call.arguments)
    if not any(each.words == command.words for call in outside for each in parse(call.target)):
        return None
    return Lesson(case, _word_sandboxed, f"sandbox {command.program}", 2, command=command)


def _word_sandboxed(lessons: list[Lesson]) -> Wording:
    shapes = commonest((programs.shape(each.command) for each in lessons if each.command), most=3)
    remedy = "ask the user first whether to run it outside the sandbox, or to allow what it needs in their settings"
    on = [f"Bash({shape} *)" for shape in shapes]
    return Wording(shapes[0], f"The sandbox stops {listed(shapes, 'and')}", remedy, on, of_machine=True)


def _reason(case: Case) -> str:
    """The policy's own words, if it has any."""
    text = PATTERNS["refusal-frame"].sub("", "\n".join(case.lines)).strip()
    return "" if PATTERNS["unexplained"].match(text) or len(text.split()) < 3 else text


def _refused_command(commands: list[Command]) -> Command | None:
    def likelihood(command: Command) -> tuple[bool, bool, bool]:
        shape, kind = programs.shape(command), kinds.of_program(command)
        guarded = shape.rpartition(" ")[2] in _GUARDED or "sudo" in command.wrappers
        return guarded, kind not in (kinds.NEUTRAL, kinds.LOOKUP) and shape != "git add", kind != kinds.NEUTRAL

    return max((each for each in commands if not each.nested), key=likelihood, default=None)


def _is_mostly_allowed(case: Case, command: Command) -> bool:
    """Whether the policy is about something else than this form of command, which has run since in the session."""
    form = _form(command)
    later = (each for call in case.following if call.went_well for each in parse(call.target) if each.words)
    return any(_form(each) == form for each in later)


def _form(command: Command) -> list[str]:
    return [*command.wrappers, *command.words[: len(programs.shape(command).split())], *_flags(command)]


def _flags(command: Command) -> list[str]:
    return [word.partition("=")[0] for word in command.arguments if word.startswith("-") and " " not in word]


def _calls(lessons: list[Lesson]) -> tuple[list[str], list[str]]:
    """The names of what is refused, and their triggers. A command keeps the flags that every refusal of it had."""
    names, triggers = [], []
    for shape in commonest((each.subject for each in lessons if each.command), most=3):
        same = [each.command for each in lessons if each.command and each.subject == shape]
        shared = [flag for flag in _GUARDED_FLAGS if all(flag in _flags(each) for each in same)][:1]
        front = "sudo " if all("sudo" in each.wrappers for each in same) else ""
        names.append(" ".join([front + shape, *shared]))
        triggers.append(f"Bash({front}{shape}{'* ' + shared[0] if shared else ''} *)")
    if names:
        return names, triggers
    tool = agreed(each.case.tool for each in lessons)
    place = _shared_place([each.case.place.relative(each.case.target) for each in lessons])
    trigger = f"{tool}({place}{'*' * place.endswith('/')})" if place else tool
    return [trigger], [trigger]


def _shared_place(paths: list[str]) -> str:
    """The one file, or the top folder of them all."""
    if len(set(paths)) == 1:
        return paths[0]
    tops = {"".join(path.partition("/")[:2]) for path in paths}
    return tops.pop() if len(tops) == 1 else ""


def _word_reasoned(lessons: list[Lesson]) -> Wording:
    names, on = _calls(lessons)
    said = quotes.of_advice([each.answer for each in lessons], is_own=True)
    problem = f"The user's policy refuses some {listed(names, 'and')} calls"
    if not said:
        return _word_unexplained(lessons)
    remedy = f'keep to it from the start, and do not work around it: "{said}"'
    return Wording(names[0], problem, remedy, on)


def _word_unexplained(lessons: list[Lesson]) -> Wording:
    names, on = _calls(lessons)
    first = min(lessons, key=lambda each: each.case.call.time).case
    by_hook = "permission" not in first.lowered[:100]
    problem = f"The user's {'hook' if by_hook else 'permission settings'} refuse{'s' * by_hook} {listed(names, 'and')}"
    allowed = sum(map(first.times_run_since, names)) if lessons[0].command else 0
    is_whole_tool = on == [first.tool] and not first.tool.startswith("mcp__")
    if allowed >= len(lessons) or is_whole_tool:  # so only some are refused, and nothing says which
        return Wording(names[0], f"Some {span(names[0])} calls are refused by the user's policy", "", on)
    return Wording(names[0], problem, "do not try it or work around it; ask the user when it is needed", on)

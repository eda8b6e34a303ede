"""Words a candidate as a rule, with a trigger.

A rule is a standing instruction and an error's text is anyone's, so a draft is Sprag's sentence around code spans:
commands that the agent itself ran, and a few words of the error only if they address nobody.
"""

from __future__ import annotations

import sqlite3

from sprag import text
from sprag.calls import causes, diagnostics, failures, kinds, programs
from sprag.calls.parse import Command
from sprag.ratchet.repeats import candidates, findings, quotes
from sprag.ratchet.repeats.findings import Examined
from sprag.ratchet.repeats.fixes import Fix, Step
from sprag.ratchet.repeats.quotes import inert
from sprag.ratchet.rules import triggers
from sprag.transcript import tools

_EXAMINED = 8  # the latest occurrences
_MOST_TRIGGERS = 4
_COMMAND_CELLS = 240
_SYNONYMS = {("git push", "-u"): "--set-upstream", ("git push", "--set-upstream"): "-u"}


class Draft:
    """`what` names the call that fails, `error` is the diagnosis for people, and `fix` the command that worked."""

    def __init__(self, db: sqlite3.Connection, candidate: candidates.Candidate) -> None:
        latest = candidate.occurrences[::-1][:_EXAMINED]
        seen = [findings.examine(db, occurrence[-1]["call"]) for occurrence in latest]
        scripts = {programs.script_of(each.failure.command) for each in seen if each.failure.command}
        one_script = len(scripts) == 1
        on = dict.fromkeys(_trigger(each, one_script) for each in seen)
        self.on = list(filter(None, on))[:_MOST_TRIGGERS]
        self.unless = list(dict.fromkeys(glob for each in seen for glob in _exceptions(each, self.on)))

        example = min(seen, key=_rank_as_example)
        failure, fix = example.failure, example.fix
        self.what = inert(_name(example.tool, failure, one_script))
        self.error = text.clip(text.plain(diagnostics.unlabelled(failure.line)), 200)
        self.fix = inert(quotes.of_command(fix.line, fix.command))[:_COMMAND_CELLS] if fix and fix.command else ""
        quote = quotes.of_error(failure)
        how = f"with `{quote}`" if quote else "repeatedly"
        self.text = f"`{self.what}` has failed {how} → {_what_to_do(failure, fix)}."


def _rank_as_example(seen: Examined) -> tuple[bool, bool, int]:
    """The lowest is best: it has a fix, that fix has a remedy, and its command line is short."""
    fix = seen.fix
    return not fix, not (fix and fix.remedy), len(fix.line) if fix else 0


def _name(tool: str, failure: failures.Failure, one_script: bool) -> str:
    if not failure.command:
        return f"{tool} {_refused_name(tool, failure)}".strip()
    script = programs.script_of(failure.command) if one_script else ""
    module = "-m " if script and failure.command.arguments[:2] == ["-m", script] else ""
    return _missing_program(failure) or f"{programs.shape(failure.command)} {module}{script}".strip()


def _missing_program(failure: failures.Failure) -> str:
    """Only one that the command line itself names, not one that a script of its ran."""
    missing, command = failure.signature.removeprefix("no-program ").strip("'"), failure.command
    return missing if command and missing in (command.program, *command.wrappers) else ""


def _refused_name(tool: str, failure: failures.Failure) -> str:
    """The site or the agent type that a call was refused."""
    return failure.signature.partition("'")[2].partition("'")[0] if tool in ("WebFetch", *tools.DELEGATING) else ""


def _trigger(seen: Examined, one_script: bool) -> str:
    tool, failure, command = seen.tool, seen.failure, seen.failure.command
    if command is None:
        name = _refused_name(tool, failure)
        glob = f"domain:*{name}" if tool == "WebFetch" else name
        trigger = f"{tool}({glob})" if name else tool
    elif failure.cause in causes.OF_THE_SHELL:
        return ""  # any command can meet these
    elif missing := _missing_program(failure):
        trigger = f"{tool}({missing} *)"
    elif one_script and (script := programs.script_of(command)):
        trigger = f"{tool}({command.program} *{script} *)"
    elif failure.cause in ("directory", "no-access") and kinds.of_program(command) == kinds.LOOKUP:
        file_name = command.words[-1].rstrip("/").rpartition("/")[2]
        trigger = f"{tool}({command.program} *{file_name}*)"
    else:
        dropped = seen.fix.dropped if seen.fix else []
        at_fault = ["-i"] if failure.cause == "bsd-sed" else dropped
        arguments = f"* {_and_anything(at_fault[0])}" if len(at_fault) == 1 else " *"
        trigger = f"{tool}({programs.shape(command)}{arguments})"
    return trigger if trigger == inert(trigger) and triggers.is_valid(trigger) else ""


def _exceptions(seen: Examined, on: list[str]) -> list[str]:
    """Globs that let the corrected command through, where the trigger would catch it."""
    failure, fix = seen.failure, seen.fix
    if not fix or not fix.command or not failure.command:
        return []
    if not triggers.Call("Bash", fix.line).only(fix.command).fires(on):
        return []
    globs = ['* -i "" *'] if failure.cause == "bsd-sed" else []
    for added in fix.added:
        if added.startswith("-"):
            flags = filter(None, (added, _SYNONYMS.get((programs.shape(fix.command), added))))
            globs += [f"* {_and_anything(flag)}" for flag in flags]
        else:
            globs.append(_and_anything(added))
    failed = triggers.Call("Bash", " ".join(failure.command.words)).only(failure.command)
    return [glob for glob in globs if glob == inert(glob) and failed.fires(on, [glob])]


def _and_anything(word: str) -> str:
    """A glob for the word and whatever follows it. After `NAME=` that is its value."""
    return f"{word}*" if word.endswith("=") else f"{word} *"


def _what_to_do(failure: failures.Failure, fix: Fix | None) -> str:
    """The command that worked, if it differs from the one that failed; else the usual advice for the cause."""
    reworded = fix and fix.command and failure.command and fix.command.words != failure.command.words
    if not fix or not fix.command or not (fix.remedy or reworded):
        return causes.ADVICE.get(failure.cause, "deal with that cause before trying it, or ask the user")
    steps = [*fix.steps, Step(fix.line, fix.command), *fix.after]
    line = " && ".join(quotes.of_command(step.line, step.command) for step in steps)
    action = f"{_difference(fix, fix.command)}, as in `{text.clip(inert(line), _COMMAND_CELLS)}`"
    return f"ask the user first, then {action}" if quotes.is_risky(line) else action


def _difference(fix: Fix, command: Command) -> str:
    """The model never sees the command that failed, so where the example hides what changed, that is named."""
    flags = [word for word in command.arguments if word.startswith("-")]
    if not fix.steps and len(fix.added) + len(fix.dropped) == 1:
        flag = inert((fix.added or fix.dropped)[0].rstrip("="))
        if fix.dropped:
            return f"leave out `{flag}`"
        if flag.startswith("-") and len(flags) > 1:
            return f"add `{flag}`"
    return "use the form that worked"

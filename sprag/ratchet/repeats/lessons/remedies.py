"""What to do about a failure: from the call that then did the same job, from its cause, or from the error's advice."""

from __future__ import annotations

from sprag.calls import causes, failures, programs, vocabulary
from sprag.calls.parse import Command
from sprag.calls.vocabulary import holds
from sprag.ratchet.repeats import places, quotes
from sprag.ratchet.repeats.lessons.case import Case
from sprag.ratchet.repeats.quotes import span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.repeats.fixes import Fix

# A step in an earlier call is taken for the cure only if it is of this sort, or is borne out otherwise.
_SET_UP = set(
    "install ci sync generate codegen migrate build up start init pull fetch tidy restore update chmod mkdir source . "
    "export unset use login".split()
)
_INSTALL_FOR_GOOD = ("brew", "apt", "apt-get", "dnf", "winget", "choco", "scoop", "pipx", "rustup")


def cures(cases: list[Case]) -> list[tuple[Case, Fix]]:
    """The fixes that may be advised, the best supported first."""
    cured = [(case, case.fix) for case in cases if case.fix and case.fix.command and _is_safe(case, case.fix)]
    votes = [remedy for _, remedy in {(fix.time, fix.remedy) for _, fix in cured}]
    cured = [(case, fix) for case, fix in cured if _is_borne_out(case, fix, votes)]
    return sorted(cured, key=lambda pair: (not pair[1].remedy, -votes.count(pair[1].remedy), len(pair[1].line)))


def missing_program(failure: failures.Failure) -> str:
    """Only one that the command line itself names, not one that a script of its ran."""
    missing, command = failure.signature.removeprefix("no-program ").strip("'"), failure.command
    return missing if command and missing in (command.program, *command.wrappers) else ""


def _is_safe(case: Case, fix: Fix) -> bool:
    """A remedy may not force, skip or destroy, beyond what the failed call itself set out to do."""
    assert fix.command is not None
    commands = [*(step.command for step in (*fix.steps, *fix.after)), fix.command]
    return not quotes.adds_risk(commands, case.commands)


def _is_borne_out(case: Case, fix: Fix, votes: list[str]) -> bool:
    """What ran between a failure and a success may be merely the next piece of work."""
    earlier = [step.command for step in fix.steps if step.line != fix.line]
    if votes.count(fix.remedy) > 1:
        return True
    if any(step.command.program in _INSTALL_FOR_GOOD or "-g" in step.command.words for step in fix.steps):
        return False  # it is installed now, so there is nothing left to learn
    words = (programs.shape(each).replace(":", " ").split() + each.arguments[:2] for each in earlier)
    return all(_SET_UP.intersection(each) or " ".join(each[:2]) in case.error for each in words)


def from_fix(case: Case, fix: Fix, cases: list[Case]) -> str:
    assert fix.command is not None
    failed = case.failure.command
    if case.failure.cause == "default-branch":
        wrong, right = ("main", "master") if "main" in case.failure.phrase else ("master", "main")
        return f"use {span(right)}, not {span(wrong)}" if right in fix.typed else ""
    values = {after for before, after in zip(fix.command.words, fix.command.arguments) if before in fix.added}
    values -= set(failed.words if failed else ())
    example = quotes.generalised(fix.typed, _particulars(fix.command, failed, cases) - values)
    if fix.steps:
        return _with_steps(case, fix, example)
    if failed and (missing := missing_program(case.failure)):
        return _in_place_of(missing, failed, fix.command, example)
    if failed and not fix.remedy:
        tried = quotes.generalised(quotes.of_command(case.target, failed), _particulars(failed, failed, cases))
        if set(example.split()) <= {*tried.split(), "…"}:
            return ""  # only the particulars differ
    changed = [word.rstrip("=") for word in (*fix.added, *fix.dropped)]
    if len(changed) == 1 and changed[0].startswith("-"):
        return f"{'add' if fix.added else 'leave out'} {span(changed[0])}, as in {span(example)}"
    return f"use {span(example)}"


def _with_steps(case: Case, fix: Fix, example: str) -> str:
    steps, tidying = (list(dict.fromkeys(quotes.of_command(*step) for step in part)) for part in (fix.steps, fix.after))
    moves = places.changes([step.command for step in fix.steps])
    folder = case.place.after(moves) if moves else ""
    if folder is None:
        return ""  # outside the project, and so on this machine only
    if len(moves) == len(steps) and not fix.added:
        return f"run it from {quotes.folder(folder)}"
    if moves or fix.added or tidying:
        return f"write {span(' && '.join([*steps, example, *tidying]))}"
    return f"run {span(' && '.join(steps))} first"


def _in_place_of(missing: str, failed: Command, worked: Command, example: str) -> str:
    if missing in (worked.program, *worked.wrappers) and [*worked.wrappers, *worked.words] == [
        *failed.wrappers,
        *failed.words,
    ]:
        return ""  # it has been installed
    if missing in failed.wrappers and set(worked.wrappers) < set(failed.wrappers):
        return "run the command without it"
    carried_over = set(failed.words if missing in failed.wrappers else failed.arguments)
    return f"use {span(quotes.generalised(example, carried_over - set(programs.shape(worked).split()[1:])))} instead"


def _particulars(command: Command, failed: Command | None, cases: list[Case]) -> set[str]:
    """Its arguments that belong to that one time: the other calls did not have them."""
    tried = [each.failure.command.words for each in cases if each.failure.command]
    worked = [each.fix.command.words for each in cases if each.fix and each.fix.command]
    own = {word for word in command.arguments if not (word.startswith("-") or "=" in word)}
    own.update(word for word in command.arguments if failed and word in failed.arguments)
    own -= {*programs.shape(command).split(), *(word for word in own if all(word in words for words in tried))}

    def is_once(word: str) -> bool:
        named_by_error = sum(word in each.error for each in cases) == 1 and len(word) > 2
        carried_over = bool(failed and word in failed.words)
        differs = len(worked) > 1 and sum(word in words for words in worked) == 1
        return " " in word or carried_over or differs or (named_by_error and len(worked) < 2)

    return set(filter(is_once, own))


def from_cause(case: Case) -> str:
    failure = case.failure
    if failure.cause == "no-module" and failure.command and programs.inline_script(failure.command):
        return "write one-off scripts without that module"
    if failure.cause == "port-taken" and not failure.signature.startswith("port-taken port "):
        return ""  # something else is in use
    return causes.ADVICE.get(failure.cause, "")


def from_error(case: Case) -> str:
    """What a git hook demands; or a plain command, of the same tool or of the project, that the error says to run."""
    advised, failed = quotes.advised_command(case.error), case.failure.command
    if failed and programs.shape(failed) == "git commit" and case.failure.cause in ("", "commit-message"):
        demands = [line for line in case.lines if holds(line, (" must ", " may not "))]
        if demand := quotes.of_advice([demands[0].lstrip("✖ ")]) if demands and not advised else "":
            return f'keep to what the hook demands: "{demand}"'
    known = failed and advised.partition(" ")[0].rpartition("/")[2] in (failed.program, *vocabulary.TASK_RUNNERS)
    return f"run {span(advised)} first, as the error says" if known and case.failure.kind == failures.MISTAKE else ""

"""Any other failure. It is known by its diagnosis, and its remedy comes from the call that then did the same job."""

from __future__ import annotations

from sprag.calls import causes, diagnostics, failures, kinds, programs, vocabulary
from sprag.calls.parse import Command
from sprag.calls.vocabulary import holds
from sprag.ratchet.repeats import fixes, places, quotes
from sprag.ratchet.repeats.fixes import Fix
from sprag.ratchet.repeats.lessons.case import ANY_NAME, Case, Lesson, Wording, commonest
from sprag.ratchet.repeats.quotes import span
from sprag.ratchet.rules import triggers

_SELF_EVIDENT_WORDS = 5
_SYNONYMS = {("git push", "-u"): "--set-upstream", ("git push", "--set-upstream"): "-u"}
_OF_MACHINE = (
    *("no-upstream", "daemon-down", "daemon-access", "managed-python", "signing"),
    *("certificate", "no-terminal", "blocked-sleep", "site-refuses"),
)
# A step in an earlier call is taken for the cure only if it is of this sort, or is borne out otherwise.
_SET_UP = set(
    "install ci sync generate codegen migrate build up start init pull fetch tidy restore update chmod mkdir source . "
    "export unset use login".split()
)


def recognise(case: Case) -> Lesson | None:
    failure = case.failure
    if not failure.signature or failure.cause == "empty-glob" or failure.phrase == "index.lock":
        return None
    fix = case.fix
    if fix and (fix.coded or _was_hiccup(case, fix)):
        return None
    if not failure.cause and not (fix and fix.remedy) and _is_ordinary_work(case):
        needs: int | None = None
    elif fix and fix.remedy and (failure.kind != failures.MISTAKE or not failure.cause):
        needs = 2
    elif failure.kind != failures.MISTAKE or (case.error.startswith(failures.HIDDEN) and not failure.cause):
        needs = None
    else:
        needs = 1 if failure.cause else 2
    key = _without_operands(failure)
    if key != failure.signature and needs and not (fix and fix.remedy):
        needs = 3
    return Lesson(case, word, key, needs, failure.local, links=_links(failure, fix) if fix else ())


def _without_operands(failure: failures.Failure) -> str:
    """The signature without a name that it only repeats from the command, if it says enough besides."""
    if failure.cause or not failure.command or holds(failure.line.lower(), vocabulary.ABSENT):
        return failure.signature
    echoed = {f"'{diagnostics.essence(word)}'" for word in programs.operands(failure.command.arguments)}
    words = ["_" if word in echoed else word for word in failure.signature.split()]
    return " ".join(words) if sum(map(str.isalpha, words)) >= _SELF_EVIDENT_WORDS else failure.signature


def _is_ordinary_work(case: Case) -> bool:
    """A check that found something, or a tool that only passes on a command's exit code."""
    command = case.failure.command
    if not command:
        return case.lowered.startswith("exit code")
    is_tally = any(word.isdecimal() for word in case.failure.line.split()[:3])
    return (kinds.of_program(command) == kinds.CHECK and not _from_error(case)) or is_tally


def _was_hiccup(case: Case, fix: Fix) -> bool:
    """The very same call worked, in the same request, with nothing done in between."""
    failed = case.failure.command
    same = fix.command.words == failed.words if fix.command and failed else bool(case.target)
    return same and fix.is_prompt and not fix.remedy and fix.line == case.target


def _links(failure: failures.Failure, fix: Fix) -> list[str]:
    links = []
    if fix.remedy and failure.kind == failures.MISTAKE and failure.cause in ("", "no-access") and not fix.steps:
        links.append(f"{ANY_NAME}{diagnostics.outline(failure.signature)} {fix.remedy}")
    if failure.cause == "no-task" and fix.command:
        links.append(f"no-task {fixes.doer(fix.command)}")
    if fix.change and failure.command and failure.cause in causes.NAMING:
        links.append(f"{programs.tool_of(failure.command)[0]} {failure.cause} {fix.change}")
    return links


def word(lessons: list[Lesson]) -> Wording:
    cases = [each.case for each in lessons]
    cured = [(case, case.fix) for case in cases if case.fix and case.fix.command and _is_safe(case, case.fix)]
    votes = [remedy for _, remedy in {(fix.time, fix.remedy) for _, fix in cured}]
    cured = [(case, fix) for case, fix in cured if _is_borne_out(case, fix, votes)]
    cured.sort(key=lambda pair: (not pair[1].remedy, -votes.count(pair[1].remedy), len(pair[1].line)))
    case, fix = cured[0] if cured else (cases[0], None)
    failure = case.failure
    one_script = len({programs.script_of(each.failure.command) for each in cases if each.failure.command}) == 1
    what, missing = _name(case, one_script), _missing_program(failure)
    remedy = _from_fix(case, fix, cases) if fix else ""
    remedy = remedy or _from_cause(case) or _from_error(case)
    quote = quotes.of_error(failure, [each.failure.line for each in cases])
    problem = f"{span(what)} fails with {span(quote)}" if quote else f"{span(what)} keeps failing"
    is_one_off = failure.cause == "no-module" and not fix and bool(remedy)
    of_machine = is_one_off or failure.cause in _OF_MACHINE or case.tool.startswith("mcp__")
    if missing:
        problem = f"{span(missing)} is not on this machine's PATH"
        of_machine = not (fix and fix.command and (fix.steps or _is_of_project(fix.command)))
        if not remedy and not cases[0].times_run_since(missing):  # or it has been installed
            remedy = "do not call it; use what is installed, or ask the user"
    on = commonest((_trigger(each, one_script) for each in cases), most=4)
    unless = dict.fromkeys(glob for each, cure in cured for glob in _exceptions(each, cure, on))
    return Wording(what, problem, remedy, on, list(unless), of_machine, fix.typed if fix else "")


def _is_safe(case: Case, fix: Fix) -> bool:
    """A remedy may not force, skip or destroy, beyond what the failed call itself set out to do."""
    assert fix.command is not None
    commands = [*(step.command for step in (*fix.steps, *fix.after)), fix.command]
    return not quotes.adds_risk(commands, case.commands)


def _is_borne_out(case: Case, fix: Fix, votes: list[str]) -> bool:
    """What ran between a failure and a success may be merely the next piece of work."""
    earlier = [step.command for step in fix.steps if step.line != fix.line]
    if not earlier or votes.count(fix.remedy) > 1:
        return True
    words = (programs.shape(each).replace(":", " ").split() + each.arguments[:2] for each in earlier)
    return all(_SET_UP.intersection(each) or " ".join(each[:2]) in case.error for each in words)


def _from_fix(case: Case, fix: Fix, cases: list[Case]) -> str:
    assert fix.command is not None
    failed = case.failure.command
    values = {after for before, after in zip(fix.command.words, fix.command.arguments) if before in fix.added}
    values -= set(failed.words if failed else ())
    if case.failure.cause == "default-branch":
        wrong, right = ("main", "master") if "main" in case.failure.phrase else ("master", "main")
        return f"use {span(right)}, not {span(wrong)}" if right in fix.typed else ""
    example = quotes.generalised(fix.typed, _particulars(fix.command, failed, cases) - values)
    steps = [quotes.of_command(step.line, step.command) for step in fix.steps]
    if [step.command.program for step in fix.steps] == ["cd"] and not fix.added:
        folder = case.place.after([places.tidy(fix.steps[0].command.words[-1])])
        return "" if folder is None else f"run it from {span(folder + '/') if folder else 'the repository root'}"
    if steps:
        tidying = [quotes.of_command(step.line, step.command) for step in fix.after]
        if not fix.added and not tidying and "cd" not in [step.command.program for step in fix.steps]:
            return f"run {span(' && '.join(steps))} first"
        return f"write {span(' && '.join([*steps, example, *tidying]))}"
    if failed and not fix.remedy:
        tried = quotes.generalised(quotes.of_command(case.target, failed), _particulars(failed, failed, cases))
        if set(example.split()) <= {*tried.split(), "…"}:
            return ""  # only the particulars differ
    if failed and (missing := _missing_program(case.failure)):
        if missing in failed.wrappers and set(fix.command.wrappers) < set(failed.wrappers):
            return "run the command without it"
        shared = {word for word in failed.arguments if word in fix.command.arguments or missing in failed.wrappers}
        shared.update(failed.words[:1] if missing in failed.wrappers else ())
        return f"use {span(quotes.generalised(example, shared - set(programs.shape(fix.command).split()[1:])))} instead"
    if len(fix.added) + len(fix.dropped) == 1:
        flag = (fix.added or fix.dropped)[0].rstrip("=")
        if flag.startswith("-"):
            return f"{'add' if fix.added else 'leave out'} {span(flag)}, as in {span(example)}"
    return f"use {span(example)}"


def _particulars(command: Command, failed: Command | None, cases: list[Case]) -> set[str]:
    """Its arguments that belong to that one time: the other calls did not have them."""
    tried = [each.failure.command.words for each in cases if each.failure.command]
    worked = [each.fix.command.words for each in cases if each.fix and each.fix.command]
    own = {word for word in command.arguments if not word.startswith("-") and "=" not in word}
    own -= {*programs.shape(command).split(), *(word for word in own if all(word in words for words in tried))}

    def is_once(word: str) -> bool:
        named_by_error = sum(word in each.error for each in cases) == 1 and len(word) > 2
        carried_over = bool(failed and word in failed.words)
        differs = len(worked) > 1 and sum(word in words for words in worked) == 1
        return " " in word or carried_over or differs or (named_by_error and len(worked) < 2)

    return set(filter(is_once, own))


def _from_cause(case: Case) -> str:
    failure = case.failure
    if failure.cause == "no-module" and failure.command and programs.inline_script(failure.command):
        return "write one-off scripts without that module"
    if failure.cause == "port-taken" and not failure.signature.startswith("port-taken port "):
        return ""  # something else is in use
    return causes.ADVICE.get(failure.cause, "")


def _from_error(case: Case) -> str:
    """What a git hook demands; or a plain command, of the same tool or of the project, that the error says to run."""
    advised, failed = quotes.advised_command(case.error), case.failure.command
    if failed and programs.shape(failed) == "git commit" and case.failure.cause in ("", "commit-message"):
        demands = [line for line in case.lines if holds(line, (" must ", " may not "))]
        if demand := quotes.of_advice(demands[0].lstrip("✖ ")) if demands and not advised else "":
            return f'keep to what the hook demands: "{demand}"'
    known = failed and advised.partition(" ")[0].rpartition("/")[2] in (failed.program, *vocabulary.TASK_RUNNERS)
    return f"run {span(advised)} first, as the error says" if known and case.failure.kind == failures.MISTAKE else ""


def _is_of_project(command: Command) -> bool:
    is_task = command.program in vocabulary.TASK_RUNNERS and kinds.of_program(command) != kinds.CHANGE
    return (
        is_task
        or any(" " in each or each.endswith("x") for each in command.wrappers)
        or ("/" in command.words[0] and command.words[0][0] not in "/~$")
    )


def _name(case: Case, one_script: bool) -> str:
    failure = case.failure
    if not failure.command:
        return f"{case.tool} {_site(case)}".strip()
    script = programs.script_of(failure.command) if one_script else ""
    module = "-m " if script and failure.command.arguments[:2] == ["-m", script] else ""
    return _missing_program(failure) or f"{_task(failure.command)} {module}{script}".strip()


def _task(command: Command) -> str:
    """Its shape, with the flag that makes it act where the bare shape only lists: `git branch -d`."""
    shape = programs.shape(command)
    acts_by_flag = " " in shape and kinds.of_line(shape) == kinds.LOOKUP != kinds.of_program(command)
    return " ".join(command.words[:3]) if acts_by_flag and "".join(command.words[2:3]).startswith("-") else shape


def _missing_program(failure: failures.Failure) -> str:
    """Only one that the command line itself names, not one that a script of its ran."""
    missing, command = failure.signature.removeprefix("no-program ").strip("'"), failure.command
    return missing if command and missing in (command.program, *command.wrappers) else ""


def _site(case: Case) -> str:
    return case.failure.signature.partition("'")[2].partition("'")[0] if case.tool == "WebFetch" else ""


def _trigger(case: Case, one_script: bool) -> str:
    tool, failure, command = case.tool, case.failure, case.failure.command
    if command is None:
        return f"{tool}(domain:*{_site(case)})" if _site(case) else tool
    if missing := _missing_program(failure):
        return f"{tool}({missing} *)"
    if one_script and (script := programs.script_of(command)):
        return f"{tool}({command.program} *{script} *)"
    if failure.cause == "no-access" and kinds.of_program(command) == kinds.LOOKUP:
        return f"{tool}({command.program} *{command.words[-1].rstrip('/').rpartition('/')[2]}*)"
    dropped = case.fix.dropped if case.fix else []
    return f"{tool}({_task(command)}{f'* {_and_anything(dropped[0])}' if len(dropped) == 1 else ' *'})"


def _exceptions(case: Case, fix: Fix, on: list[str]) -> list[str]:
    """Globs that let the corrected command through, where the trigger would catch it."""
    failed = case.failure.command
    if not fix.command or not failed or not triggers.Call("Bash", fix.line).only(fix.command).fires(on):
        return []
    globs = []
    for added in fix.added:
        if added.startswith("-"):
            flags = filter(None, (added, _SYNONYMS.get((programs.shape(fix.command), added))))
            globs += [f"* {_and_anything(flag)}" for flag in flags]
        else:
            globs.append(_and_anything(added))
    call = triggers.Call("Bash", " ".join(failed.words)).only(failed)
    return [glob for glob in globs if call.fires(on, [glob])]


def _and_anything(word: str) -> str:
    """A glob for the word and whatever follows it. After `NAME=` that is its value."""
    return f"{word}*" if word.endswith("=") else f"{word} *"

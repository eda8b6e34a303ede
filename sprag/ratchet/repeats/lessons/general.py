"""Any other failure. It is known by its diagnosis, and its remedy comes from the call that then did the same job."""

from __future__ import annotations

from sprag.calls import causes, diagnostics, failures, kinds, programs, vocabulary
from sprag.calls.parse import Command
from sprag.calls.vocabulary import holds
from sprag.ratchet.repeats import places, quotes
from sprag.ratchet.repeats.lessons import remedies
from sprag.ratchet.repeats.lessons.case import ANY_NAME, Case, Lesson, Wording, commonest
from sprag.ratchet.repeats.quotes import span
from sprag.ratchet.rules import triggers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.repeats.fixes import Fix

_SELF_EVIDENT_WORDS = 5
_OF_PYTHON = ("env/", "activate", "uv ", "poetry ", "pipenv ", "pdm ", "conda ")
_SYNONYMS = {("git push", "-u"): "--set-upstream", ("git push", "--set-upstream"): "-u"}
_OF_PROJECT = ("no-module", "not-prepared", "no-setting", "no-program")
_OF_MACHINE = (
    *(
        "no-upstream",
        "daemon-down",
        "daemon-access",
        "managed-python",
    ),
    *("certificate", "no-terminal", "blocked-sleep", "site-refuses"),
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
    return (kinds.of_program(command) == kinds.CHECK and not remedies.from_error(case)) or is_tally


def _was_hiccup(case: Case, fix: Fix) -> bool:
    """The very same call worked, in the same request, with nothing done in between."""
    failed = case.failure.command
    same = fix.command.words == failed.words if fix.command and failed else bool(case.target)
    return same and fix.is_prompt and not fix.remedy and fix.line == case.target


def _links(failure: failures.Failure, fix: Fix) -> list[str]:
    links = []
    if fix.remedy and failure.kind == failures.MISTAKE and failure.cause in ("", "no-access") and not fix.steps:
        links.append(f"{ANY_NAME}{diagnostics.outline(failure.signature)} {fix.remedy}")
    if environment := _environment(failure, fix):
        links.append(f"environment {'python' if holds(environment, _OF_PYTHON) else environment}")
    elif failure.cause in ("no-program", "no-module") and fix.steps:  # one set-up step brings them all
        links.append(f"set-up {programs.shape(fix.steps[-1].command)}")
    if failure.cause == "no-task" and fix.command:
        from sprag.ratchet.repeats import fixes

        links.append(f"no-task {fixes.doer(fix.command)}")
    if fix.change and failure.command and failure.cause in causes.NAMING:
        links.append(f"{programs.tool_of(failure.command)[0]} {failure.cause} {fix.change}")
    return links


def _environment(failure: failures.Failure, fix: Fix) -> str:
    """What the command that worked ran through, if that is the project's own environment: `uv run`, `.venv/bin/`."""
    if not fix.command or failure.cause not in ("no-program", "no-module", "not-prepared", "toolchain"):
        return ""
    activations = [" ".join(step.command.words) for step in fix.steps if step.command.words[-1].endswith("activate")]
    folder = fix.command.words[0].rpartition("/")[0]
    runners = [each for each in fix.command.wrappers if " " in each and each in fix.added]
    return next(iter([*runners, *activations]), f"{folder}/" if holds(folder, ("env/bin", "env/Scripts")) else "")


def word(lessons: list[Lesson]) -> Wording:
    cases = [each.case for each in lessons]
    cured = remedies.cures(cases)
    case, fix = cured[0] if cured else (cases[0], None)
    failure = case.failure
    one_script = len({programs.script_of(each.failure.command) for each in cases if each.failure.command}) == 1
    what, missing = _name(case, one_script), remedies.missing_program(failure)
    remedy = remedies.from_fix(case, fix, cases) if fix else ""
    remedy = remedy or remedies.from_cause(case) or remedies.from_error(case)
    quote = quotes.of_error(failure, [each.failure.line for each in cases])
    problem = f"{span(what)} fails with {span(quote)}" if quote else f"{span(what)} keeps failing"
    is_one_off = failure.cause == "no-module" and not fix and bool(remedy)
    of_machine = is_one_off or failure.cause in _OF_MACHINE or case.tool.startswith("mcp__")
    if missing:
        problem = f"{span(missing)} is not on this machine's PATH"
        of_machine = not (fix and _is_of_project(fix, failure.command))
        if not remedy and not cases[0].times_run_since(missing):  # or it has been installed
            remedy = "do not call it; use what is installed, or ask the user"
    names = commonest((_name(each, one_script=False) for each in cases), most=3)
    if fix and len(names) > 1 and (environment := _environment(failure, fix)):
        problem = f"{quotes.listed(names, 'and')} fail outside the project's environment"
        how = "after" if environment.endswith("activate") else "from" if environment.endswith("/") else "through"
        remedy = f"run them {how} {span(environment)}"
    of_project = failure.cause in _OF_PROJECT or bool(fix and fix.steps)
    on = commonest((_trigger(each, one_script) for each in cases), most=4)
    unless = dict.fromkeys(glob for each, cure in cured for glob in _exceptions(each, cure, on))
    return Wording(what, problem, remedy, on, list(unless), of_machine, fix.typed if fix else "", of_project)


def _is_of_project(fix: Fix, failed: Command | None) -> bool:
    """Whether what stands in for a missing program is the project's: its own script, task or environment."""
    worked = fix.command
    if not worked or not failed or (worked.words == failed.words and not fix.steps and not fix.added):
        return False
    if fix.steps:
        return any(step.command.program != "export" for step in fix.steps)
    is_task = worked.program in vocabulary.TASK_RUNNERS and worked.program != failed.program
    in_environment = any(" " in each or each.endswith("x") for each in worked.wrappers)  # uv run, npx
    return is_task or in_environment or ("/" in worked.words[0] and not places.is_absolute(worked.words[0]))


def _name(case: Case, one_script: bool) -> str:
    failure = case.failure
    if not failure.command:
        return f"{case.tool} {_site(case)}".strip()
    script = programs.script_of(failure.command) if one_script else ""
    module = "-m " if script and failure.command.arguments[:2] == ["-m", script] else ""
    return remedies.missing_program(failure) or f"{_task(failure.command)} {module}{script}".strip()


def _task(command: Command) -> str:
    """Its shape, with the flag that makes it act where the bare shape only lists: `git branch -d`."""
    shape = programs.shape(command)
    acts_by_flag = " " in shape and kinds.of_line(shape) == kinds.LOOKUP != kinds.of_program(command)
    return " ".join(command.words[:3]) if acts_by_flag and "".join(command.words[2:3]).startswith("-") else shape


def _site(case: Case) -> str:
    return case.failure.signature.partition("'")[2].partition("'")[0] if case.tool == "WebFetch" else ""


def _trigger(case: Case, one_script: bool) -> str:
    tool, failure, command = case.tool, case.failure, case.failure.command
    if command is None:
        return f"{tool}(domain:*{_site(case)})" if _site(case) else tool
    if missing := remedies.missing_program(failure):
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

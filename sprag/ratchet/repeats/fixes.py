"""What made a failed command work: the next call that did the same job and succeeded, and how it differed."""

from __future__ import annotations

from sprag.calls import causes, diagnostics, failures, kinds, programs, runs, vocabulary
from sprag.calls.parse import Command, parse
from sprag.ratchet.repeats import quotes
from sprag.transcript import tools
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from sprag.ratchet.repeats.queries import NextCall

_NEAR = 10  # calls within which another command may be taken to do the same job
_SCRIPT_START = 40  # characters of inline code, which hold its first import
_IDLE_WRAPPERS = ("timeout", "gtimeout", "time", "nice", "command", "exec")  # they do not change what a command does
_PREPARING = ("cd", "source", ".", "export", "unset", "set")  # they change the shell for the commands after them
_BOOKKEEPING = ("git add", "git commit")
_FILE_CHORES = ("chmod", "chown", "mv", "cp", "ln", "rm", "touch", "mkdir")  # they prepare for a fix, and are none
# Endings of files that are not source code. `file` is that of Makefile and Dockerfile.
_SETTINGS = (".json", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".env", ".xml", ".mod", ".lock", ".txt", ".md", "file")
_VOLUME = ("-v", "-q", "--verbose", "--quiet")

# Flags and variables that change what a check shows or which tests it runs, and so cure nothing.
_NARROWING_FLAGS = "-v -q -x -s -k -t -m -run --run --tb --lf --grep --filter --test --write --no-verify".split()
_NARROWING_WITHOUT_VALUE = ("-u", "--fix", "-e", "--example")
_NARROWING_STARTS = ("-vv", "-xv", "--verbose", "--quiet", "--nocapture", "debug=", "rust_backtrace")
_NARROWING_PARTS = ("skip", "ignore", "deselect", "exclude", "update", "report", "dtest=")


class Step(NamedTuple):
    line: str  # the whole command line
    command: Command  # the part of it that is meant


class Fix:
    """`steps` prepared for `command`, and those `after` it tidied up."""

    def __init__(self, call: NextCall, command: Command | None) -> None:
        self.time: float = call.time
        self.line: str = call.target
        self.command = command
        self.is_prompt = not call.later  # within the same request
        self.steps: list[Step] = []
        self.after: list[Step] = []
        self.added: list[str] = []  # flags, variables, wrappers or another program
        self.dropped: list[str] = []  # flags
        self.corrected: list[str] = []  # flags and variables that got another value, or "arguments"
        self.change = ""  # word for word; empty where the code changed too, so that it proves nothing
        self.coded = False  # the failure went away by a change to the code

    @property
    def typed(self) -> str:
        return quotes.of_command(self.line, self.command) if self.command else ""

    @property
    def remedy(self) -> str:
        """What was done differently, without particulars; empty if it was only tried again."""
        return " ".join(
            [
                *sorted(self.added),
                *self.corrected,
                *(f"not {flag}" for flag in self.dropped),
                *(programs.shape(step.command) for step in self.steps),
            ]
        )


def find(tool: str, target: str, failure: failures.Failure, following: Iterable[NextCall]) -> Fix | None:
    failed = failure.command
    if failed is None:
        again = (call for call in following if call.tool == tool and call.went_well)
        return next((Fix(call, None) for call in again if tool.startswith("mcp__") or call.target == target), None)
    already = [command.words for command in parse(target)]
    steps: list[Step] = []
    edited: list[str] = []
    advised: Fix | None = None
    for distance, call in enumerate(following):
        if not call.went_well:
            continue
        if call.tool in tools.EDITING:
            edited.append(call.target)
        if call.tool not in tools.SHELL:
            continue
        commands = [
            each for each in parse(call.target) if each.words and (not each.nested or _is_evaluated(each, call))
        ]
        for position, command in enumerate(commands):
            if command.words == failed.words or (
                not call.later and distance < _NEAR and _same_job(failed, command, failure.cause)
            ):
                if _is_silenced(command, commands[position:]) and command.words != failed.words:
                    continue
                fix = Fix(call, command)
                same_request = not call.later
                if same_request and failure.cause not in causes.OF_THE_SHELL:
                    _note_flags(fix, failed, command, failure.cause)
                    before, after = commands[:position], commands[position + 1 :]
                    _note_steps(fix, steps, _preparing(before, already), _preparing(after, already))
                _judge(fix, failure, failed, edited)
                if same_request and not edited and (fix.added or fix.corrected or failure.kind == failures.MISTAKE):
                    fix.change = _change(failed, command, [step.command for step in fix.steps])
                return fix
            if kinds.of_command(command) == kinds.EDIT:
                edited.append((command.written_files or command.words)[-1])
        doing = [each for each in _preparing(commands, already) if each.program != "cd"]
        steps += [Step(call.target, each) for each in doing]
        if not call.later and not edited and failure.kind == failures.MISTAKE:
            advised = advised or next((Fix(call, each) for each in doing if _is_advised(each, failed, failure)), None)
    return advised


def _is_evaluated(command: Command, call: NextCall) -> bool:
    """As in `eval "$(rbenv init -)"`, which sets the shell up."""
    return f'eval "$({command.words[0]} ' in call.target


def _is_silenced(command: Command, rest: list[Command]) -> bool:
    """Whether nothing would have shown that it failed too."""
    return ("2>", "/dev/null") in command.redirects and len(rest) > 1 and command.joiner != "&&"


def _note_flags(fix: Fix, failed: Command, fixed: Command, cause: str) -> None:
    fix.added = _additions(failed, fixed, any_wrapper=cause == "no-program")
    if fixed.program == failed.program:
        fix.dropped = [each for each in _additions(fixed, failed, any_wrapper=False) if each.startswith("-")]


def _note_steps(fix: Fix, earlier_calls: list[Step], before: list[Command], after: list[Command]) -> None:
    """`before` and `after` are on the fix's own line. Earlier calls count only where that line shows no difference."""
    own = [Step(fix.line, each) for each in before]
    fix.steps = (own if fix.added or own else earlier_calls)[-3:]
    to_undo = {each.program for each in before} - {*_PREPARING, "chmod"}  # as `git stash` is by `git stash pop`
    fix.after = [Step(fix.line, each) for each in after if each.program in to_undo][:1]


def _is_advised(other: Command, failed: Command, failure: failures.Failure) -> bool:
    """Another task of the same program, which the diagnosis names: `npm install` where `npm ci` could not."""
    program, *task = programs.shape(other).split()
    return program == failed.program and bool(task) and task[-1] in failure.line.replace("`", " ").split()


def _judge(fix: Fix, failure: failures.Failure, failed: Command, edited: list[str]) -> None:
    """Tell a cure from ordinary development, and from a red check that was only narrowed or silenced."""
    sources = [path.replace("\\", "/").rpartition("/")[2] for path in edited if not path.lower().endswith(_SETTINGS)]
    kind = kinds.of_program(failed)
    if failure.kind != failures.MISTAKE:
        _keep_real_cure(fix, failure, failed, bool(edited))
        fix.coded = bool(edited)
    elif failure.cause == "no-module":  # unless the module was about to be written
        fix.coded = any((stem := name.partition(".")[0]) and stem in failure.line for name in sources)
    elif sources and not fix.added:
        fix.coded = kind == kinds.CHECK or (kind in (kinds.BUILD, kinds.RUN) and failure.cause in ("", "toolchain"))


def _keep_real_cure(fix: Fix, failure: failures.Failure, failed: Command, edited: bool) -> None:
    """Where the error alone shows no mistake, a remedy counts only if the same job was then done in full."""
    assert fix.command is not None
    fixed, is_check = fix.command, kinds.of_program(failed) == kinds.CHECK
    old, new = _values(failed), _values(fixed)
    fix.corrected = [name for name in old if new.get(name, old[name]) != old[name] and not only_narrows(name)]
    kept = set(programs.operands(failed.arguments)) <= {*fixed.arguments, *map(old.get, fix.corrected)}
    fix.added = [word for word in fix.added if failure.kind == failures.PROBE or not only_narrows(word)]
    fix.dropped = []
    fix.steps = [step for step in fix.steps if step.command.program != "git"]
    # bash for sh, or an interpreter in front of a script
    stands_in = not is_check and fixed.arguments in (failed.arguments, failed.words)
    if not kept or (fixed.program != failed.program and not stands_in):
        fix.added, fix.corrected, fix.steps = [], [], []
    if fixed.program == failed.program and not is_check and _follows_diagnosis(failure.line, failed, fixed):
        fix.corrected.append("arguments")
    if edited or fixed.joiner in ("||", ";") or (fixed.joiner == "|" and failed.joiner != "|"):
        fix.added, fix.corrected, fix.steps = [], [], []


def _follows_diagnosis(line: str, failed: Command, fixed: Command) -> bool:
    """Whether the arguments gained what a usage line asks for, or lost the word that the diagnosis quotes."""
    if line.lower().startswith("usage"):
        return len(fixed.words) > len(failed.words)
    before, after = (" ".join(each.arguments).split() for each in (failed, fixed))
    return any(word.isalpha() and word in before and word not in after for word in line.split('"')[1::2])


def _change(failed: Command, fixed: Command, steps: list[Command]) -> str:
    before, after = ({*each.env, *each.wrappers, *each.words} - set(_IDLE_WRAPPERS) for each in (failed, fixed))
    changes = [f"+{word}" for word in after - before if word not in _VOLUME] + [f"-{word}" for word in before - after]
    operands = (word for step in steps for word in step.words if not word.startswith("-"))
    prepared = (word for word in operands if word not in failed.arguments)  # `mkdir` of whichever folder it names
    return " ".join([*sorted(changes), *prepared])


def _values(command: Command) -> dict[str, str]:
    """Of its variables and long flags; a file's name after a flag is taken for an operand."""
    values = {"".join(word.partition("=")[:2]): word for word in (*command.env, *command.arguments) if "=" in word}
    for flag, word in zip(command.arguments, command.arguments[1:]):
        if flag.startswith("-") and len(flag) > 4 and "=" not in flag and word[:1].isalnum() and not _is_path(word):
            values[flag] = word
    return values


def _is_path(word: str) -> bool:
    return "/" in word or diagnostics.is_file(word)


def only_narrows(word: str) -> bool:
    """Whether a flag or a variable only changes what a check shows, or which tests it runs."""
    if word.rstrip("=") in _NARROWING_FLAGS or word in _NARROWING_WITHOUT_VALUE:
        return True
    name = word.lower()
    return name.startswith(_NARROWING_STARTS) or any(part in name for part in _NARROWING_PARTS)


def _preparing(commands: list[Command], already: list[list[str]]) -> list[Command]:
    """Those that may have prepared for a fix. `already` has the words of those on the line that failed."""
    new = (each for each in commands if each.words not in already and programs.shape(each) not in _BOOKKEEPING)
    new = (each for each in new if not each.words[0].startswith("$("))
    acting = (kinds.CHANGE, kinds.BUILD, kinds.RUN)
    return [each for each in new if each.program in _PREPARING or kinds.of_command(each) in acting]


def _same_job(failed: Command, other: Command, cause: str) -> bool:
    kind, other_kind = (
        kinds.CHECK if doer(each) in vocabulary.CHECKERS else kinds.of_program(each) for each in (failed, other)
    )
    if kind == other_kind == kinds.CHECK and cause != "no-program" and _runs_tests(failed) != _runs_tests(other):
        return False
    if doer(failed) == doer(other) and doer(failed) in vocabulary.CHECKERS:
        return "--version" not in other.arguments and "--help" not in other.arguments
    chore = other.program in _FILE_CHORES and other.program != failed.program
    if chore or other_kind == kinds.NEUTRAL or cause in causes.OF_THE_SHELL:
        return False
    if other_kind == kinds.LOOKUP and kind != kinds.LOOKUP and (cause != "no-program" or not failed.arguments):
        return False
    wanted, offered = _names(failed.arguments), _names(other.words)
    if (script := programs.inline_script(failed).strip()) and cause == "no-module":
        return programs.inline_script(other).strip().startswith(script[:_SCRIPT_START])
    program, other_program = programs.tool_of(failed)[0], programs.tool_of(other)[0]
    if program == other_program or failed.program == other.program:
        task, other_task = (programs.shape(each).partition(" ")[2] for each in (failed, other))
        if task != other_task and failed.program == other.program:  # another task under the right name
            return cause in ("no-task", "bad-usage") and (kind == other_kind or _resembles(wanted, offered))
        whatever_its_files = kind == kinds.CHECK or cause in ("no-program", "managed-python", "bsd-sed", "bad-usage")
        return bool(task) or not wanted or bool(_stems(wanted) & _stems(offered)) or whatever_its_files
    if other_kind == kinds.LOOKUP and other.program in ("which", "type", "command", "whereis"):
        return False
    if failed.program in offered and other_kind != kinds.LOOKUP:  # bash SCRIPT, uv pip, python3 -m pip
        return wanted <= offered or other.arguments[:1] == [failed.words[0]]
    related = other.program.startswith(failed.program) or other.program.endswith(failed.program)
    if related or failed.program.replace("-", " ") == " ".join(other.words[:2]):  # gradlew, gsed, docker compose
        return True
    if cause in ("no-task", "no-program") and kind == other_kind and kind in (kinds.CHECK, kinds.BUILD):
        return True  # the project's real runner
    return bool(wanted) and wanted <= offered and (kind == other_kind or cause == "no-program")


def doer(command: Command) -> str:
    """The checker that a package manager is told to run, as in `pnpm --filter web exec tsc`; else its shape."""
    told = command.arguments if command.program in vocabulary.TASK_RUNNERS else []
    names = (programs.tool_of(command)[0], *(after for word, after in zip(told, told[1:]) if word == "exec"))
    return next((name for name in names if name in vocabulary.CHECKERS), programs.shape(command))


def _runs_tests(command: Command) -> bool:
    """Whether a check runs tests, as against reading the code."""
    return runs.purpose(parse(doer(command))[0] if doer(command) in vocabulary.CHECKERS else command) == runs.TEST


def _names(words: list[str]) -> set[str]:
    return {word.rstrip("/").rpartition("/")[2] for word in words if not word.startswith("-")}


def _stems(names: set[str]) -> set[str]:
    return {name.rpartition(".")[0] or name for name in names}


def _resembles(wanted: set[str], offered: set[str]) -> bool:
    return any(name in other or other in name for name in wanted - {"run"} for other in offered - {"run"})


def _additions(failed: Command, fixed: Command, any_wrapper: bool) -> list[str]:
    def features(command: Command) -> list[str]:
        flags = [word for word in command.arguments if word.startswith("-") and len(word.split()) == 1]
        named = ["".join(word.partition("=")[:2]) for word in (*command.env, *flags)]
        return [*named, *(name for name in command.wrappers if any_wrapper or name not in _IDLE_WRAPPERS)]

    added = [feature for feature in dict.fromkeys(features(fixed)) if feature not in features(failed)]
    moved = fixed.words[0].removeprefix("./") != failed.words[0].removeprefix("./")
    if moved or programs.shape(fixed) != programs.shape(failed):
        added.append(" ".join([fixed.words[0], *programs.shape(fixed).split()[1:]]))
    return added

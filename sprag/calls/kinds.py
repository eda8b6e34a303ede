"""What a call does, judged by its words. Whatever is not recognised is taken to change something."""

from __future__ import annotations

import re
from functools import lru_cache

from sprag.calls import programs, vocabulary
from sprag.transcript import tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.calls.parse import Command

NEUTRAL = "neutral"  # cd, echo, sleep
LOOKUP = "lookup"  # reads and reports
CHECK = "check"  # tests, linters, type checkers
BUILD = "build"
RUN = "run"  # runs the project's own program or a script
CHANGE = "change"  # any other effect: git commit, installs, API calls
EDIT = "edit"  # writes files in place
DELEGATE = "delegate"  # starts a subagent
OUT_OF_REACH = "out-of-reach"  # needs the user, the web or an MCP server
_ORDER = (NEUTRAL, LOOKUP, CHECK, BUILD, RUN, CHANGE, EDIT)


SCRATCH = ("/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "/private/var/folders/", "$TMPDIR", "${TMPDIR")
_TASKS = {
    CHANGE: vocabulary.CHANGE_TASKS,
    CHECK: vocabulary.CHECK_TASKS,
    BUILD: vocabulary.BUILD_TASKS,
    LOOKUP: vocabulary.LOOKUP_TASKS,
    RUN: vocabulary.RUN_TASKS,
}
_CI_SCRIPT = r"(?:^|/)ci(?:\.\w+|/run)?$"
_BOOKKEEPING = frozenset(
    "TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet TaskOutput ToolSearch BashOutput KillShell".split()
)


def of_call(tool: str, target: str) -> str:
    """The kind of any tool's call, broadly: a build counts as a CHECK, and a run of a program as a CHANGE."""
    if tool in tools.SHELL:
        kind = of_line(target, tool)
        return {BUILD: CHECK, RUN: CHANGE}.get(kind, kind)
    if tool in tools.LOOKING - {"WebFetch", "WebSearch"}:
        return LOOKUP
    if tool in tools.EDITING:
        return EDIT
    if tool in tools.DELEGATING:
        return DELEGATE
    return NEUTRAL if tool in _BOOKKEEPING else OUT_OF_REACH


def of_line(line: str, tool: str = "Bash") -> str:
    """The most far-reaching kind among a line's commands: `grep x | sed -i …` is an edit."""
    from sprag.calls import parse

    kind_of = of_powershell if tool == "PowerShell" else of_command
    return max(map(kind_of, parse.of_tool(tool, line)), key=_ORDER.index, default=NEUTRAL)


def of_command(command: Command) -> str:
    """The kind, counting a redirect into a file as an edit unless it only saves output to a log or scratch file."""
    kind = of_program(command)
    kept = [path for path in command.written_files if not path.startswith(SCRATCH) and not path.endswith(".log")]
    return EDIT if kept and kind not in (CHECK, BUILD) else kind


def of_powershell(command: Command) -> str:
    from sprag.calls import cmdlets

    kind = cmdlets.kind(command) or of_program(command)
    return EDIT if cmdlets.changes_a_file(command) and kind not in (CHECK, BUILD) else kind


@lru_cache(maxsize=512)
def of_program(command: Command) -> str:
    """The kind of the program itself, whatever its redirects."""
    program, arguments = programs.tool_of(command)
    if not program or program in vocabulary.NEUTRAL:
        return NEUTRAL
    if arguments in (["--version"], ["-V"], ["version"]) or "--help" in arguments:
        return LOOKUP
    if _edits_in_place(program, arguments):
        return EDIT
    if program == "find" and not {"-delete", "-exec", "-execdir", "-ok"}.isdisjoint(arguments):
        executed = [after for before, after in zip(arguments, arguments[1:]) if before in ("-exec", "-execdir", "-ok")]
        reads = set(executed) <= vocabulary.LOOKUPS - {"sed", "tee"} and "-delete" not in arguments
        return LOOKUP if reads else CHANGE
    if program == "test" and command.wrappers and command.wrappers[-1].endswith(" run"):  # a task, not the builtin
        return CHECK
    if program in vocabulary.LOOKUPS:
        return LOOKUP
    if program in vocabulary.CHECKERS or program in vocabulary.FORMATTERS:
        return CHANGE if arguments[:1] in (["install"], ["autoupdate"]) else CHECK
    if program in vocabulary.READING:
        return _reading_or_change(program, arguments)
    if program in vocabulary.TASK_RUNNERS:
        return _task_kind(program, arguments)
    if program in vocabulary.COMPILERS:
        if program in ("ninja", "cmake") and "test" in arguments:
            return CHECK
        return BUILD
    if program in vocabulary.INTERPRETERS or "/" in command.words[0] or program.endswith((".sh", ".py")):
        runs_ci = any("ci" in word and re.search(_CI_SCRIPT, word) for word in command.words[:2])
        kind = _script_kind(program, arguments)
        return CHECK if kind == RUN and runs_ci else kind
    return of_subcommand(program, arguments)


def of_subcommand(program: str, arguments: list[str]) -> str:
    """CHECK or BUILD if the first operand says so, as in `dbt test`; else CHANGE."""
    word = next((word for word in programs.operands(arguments) if word not in vocabulary.BEFORE_A_SUBCOMMAND), "")
    if program in vocabulary.TAKE_A_NAME:
        return CHANGE
    if word == "ci" and program in ("make", "just", "task", "rake", "mix", "composer"):  # `npm ci` installs
        return CHECK
    if (
        word in vocabulary.CHECK_SUBCOMMANDS
        or (program == "nginx" and "-t" in arguments)
        or "--verify-no-changes" in arguments
    ):
        return CHECK
    plans = (program, word) in (("terraform", "plan"), ("tofu", "plan"), ("helm", "template"))
    return BUILD if plans or word in vocabulary.BUILD_SUBCOMMANDS else CHANGE


def _edits_in_place(program: str, arguments: list[str]) -> bool:
    if program in ("sed", "gsed", "perl", "yq"):
        return any(re.match(r"-[npEerl0-9]*i|--in-?place", word) for word in arguments)
    if program in vocabulary.FORMATTERS or (
        program in ("ruff", "cargo", "go", "deno") and arguments[:1] in (["format"], ["fmt"])
    ):
        if program in ("prettier", "gofmt", "goimports", "gofumpt", "shfmt", "clang-format", "yapf"):
            return not {"-w", "--write", "-i"}.isdisjoint(arguments)
        return {"--check", "--check-only", "--diff", "--lint"}.isdisjoint(arguments)
    if program in vocabulary.CHECKERS:
        return not {"--fix", "--write", "--autocorrect"}.isdisjoint(arguments)
    return program == "patch" or (program == "git" and arguments[:1] == ["apply"] and "--check" not in arguments)


def _reading_or_change(program: str, arguments: list[str]) -> str:
    words = programs.operands(arguments)
    if not words:
        return LOOKUP
    if program == "git" and words[0] in ("branch", "tag", "remote", "stash", "worktree", "config"):
        rest = arguments[arguments.index(words[0]) + 1 :]
        writes = not {"-d", "-D", "-m", "-M", "-f", "--delete"}.isdisjoint(rest)
        return (
            LOOKUP
            if (rest[0] in vocabulary.GIT_LISTING_FLAGS if rest else words[0] != "stash") and not writes
            else CHANGE
        )
    if program == "docker" and "build" in words[:2]:
        return BUILD
    grouped = program == "gh" or words[0] == "compose"
    return CHANGE if set(words[: 2 if grouped else 1]).isdisjoint(vocabulary.READING[program]) else LOOKUP


def _task_kind(program: str, arguments: list[str]) -> str:
    words = [word for word in programs.operands(arguments) if "=" not in word]
    runs = words[:1] in (["run"], ["run-script"])
    if runs and program in ("go", "cargo", "dotnet", "swift", "deno", "zig", "dart", "flutter", "mix", "stack"):
        return RUN
    if "--check" in arguments or "--check-formatted" in arguments:
        return CHECK
    if program in ("clojure", "clj"):
        return _kind_of_name(" ".join(arguments)) or RUN
    if not words:
        return BUILD if program in ("make", "gmake", "xcodebuild", "rake", "ant") else CHANGE
    if program in ("bun", "deno") and words[0].endswith((".ts", ".js")):
        return _script_kind("node", arguments)
    if (program, *words[:2]) == ("zig", "build", "test"):
        return CHECK
    if (program, words[0]) == ("fastlane", "scan"):
        return CHECK
    if words[0] == "version" and words[1:] and program in ("npm", "pnpm", "yarn", "bun"):  # bumps, commits and tags
        return CHANGE
    if (program, words[0]) == ("swift", "package"):  # manages dependencies, where Maven's `package` builds
        return CHANGE
    if runs and not words[1:] and program in ("npm", "pnpm", "yarn", "bun"):  # lists the scripts
        return LOOKUP
    if program in ("yarn", "pnpm") and words[0] == "workspace":
        return _task_kind("npm", words[2:])
    if program in ("mvn", "mvnw", "gradle", "gradlew", "make", "sbt", "xcodebuild", "ant", "mill", "nx"):
        # Here `clean` and Maven's `install` are steps of a local build.
        words = ["build" if word == "install" and program.startswith("mvn") else word for word in words]
        words = [word for word in words if word != "clean"] or words
    else:
        words = words[1:2] if runs else words[:1]
    if runs and words == ["ci"]:
        return CHECK
    return _kind_of_name(" ".join(words)) or (RUN if runs else of_subcommand(program, arguments))


def _script_kind(program: str, arguments: list[str]) -> str:
    if program not in vocabulary.INTERPRETERS:
        script = program
    elif _is_told_to_check(program, arguments):
        return CHECK
    else:
        words = [] if {"-c", "-e"}.intersection(arguments[:1]) else programs.operands(arguments)
        script = words[0].rpartition("/")[2] if words else ""
        if script in ("manage.py", "artisan", "setup.py") and len(words) > 1:
            script = words[1]
    kind = _kind_of_name(script)
    return kind if kind in (CHECK, BUILD, CHANGE) else RUN


def _is_told_to_check(interpreter: str, arguments: list[str]) -> bool:
    if interpreter in ("R", "Rscript", "julia"):
        return bool(re.search(r"(?:::|Pkg\.|CMD )(?:test|check)", " ".join(arguments)))
    return arguments[:1] in (["--test"], ["--check"], ["-n"], ["-l"])


def _kind_of_name(name: str) -> str:
    """`test:unit`, `run_tests.sh` and `testDebugUnitTest` are all checks."""
    parts = {part.lower() for part in re.findall(r"e2e|[A-Z]?[a-z]+", name)}
    return next((kind for kind, names in _TASKS.items() if not names.isdisjoint(parts)), "")

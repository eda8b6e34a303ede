"""What a command does, judged by its words. Whatever is not recognised is taken to change something."""

from __future__ import annotations

import re

from sprag.calls.parse import Command, parse

NEUTRAL = "neutral"  # cd, echo, sleep
LOOKUP = "lookup"  # reads and reports
CHECK = "check"  # tests, linters, type checkers
BUILD = "build"
RUN = "run"  # runs the project's own program or a script
CHANGE = "change"  # any other effect: git commit, installs, API calls
EDIT = "edit"  # writes files in place
_ORDER = (NEUTRAL, LOOKUP, CHECK, BUILD, RUN, CHANGE, EDIT)


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEUTRAL = _names("cd pushd popd echo printf sleep true false : set unset export source . exit wait read local clear")
_LOOKUPS = _names(
    "ls ll tree cat bat head tail less more nl tac wc grep egrep fgrep rg ag ack fd find locate sed awk gawk cut tr "
    "sort uniq column paste comm join diff cmp jq yq xmllint stat file du df pwd which whereis type command whoami id "
    "date uname hostname env printenv ps pgrep lsof ss netstat free uptime nproc basename dirname realpath readlink "
    "test [ [[ xxd od hexdump strings md5sum sha1sum sha256sum shasum base64 cloc tokei seq tee man zcat zgrep eza"
)
_CHECKERS = _names(
    "pytest py.test unittest doctest tox nox mypy pyright ty pylint flake8 bandit ruff py_compile compileall coverage "
    "jest vitest mocha ava tap karma jasmine cypress playwright eslint stylelint biome oxlint tsc vue-tsc svelte-check "
    "golangci-lint staticcheck gotestsum govulncheck rspec rubocop standardrb srb phpunit pest phpstan psalm phpcs "
    "ctest prove bats shellcheck hadolint actionlint yamllint markdownlint swiftlint ktlint detekt busted luacheck "
    "clang-tidy cppcheck pre-commit tflint hlint behave cucumber nose2 nosetests pyflakes pycodestyle basedpyright "
    "pyrefly tsgo cucumber-js wdio testcafe karma ginkgo gotest richgo golint revive brakeman paratest behat codecept "
    "testthat pg_prove sqlfluff ansible-lint kubeconform cfn-lint checkov htmlhint markdownlint-cli2 valgrind kaocha "
    "clj-kondo elm-test vstest.console Invoke-Pester act robot newman"
)
_FORMATTERS = _names("prettier black isort gofmt goimports gofumpt rustfmt clang-format shfmt swiftformat yapf")
_FORMATTING_TASKS = _names("fmt format")
_COMPILERS = _names(
    "gcc g++ cc c++ clang clang++ rustc javac kotlinc scalac swiftc ghc nvcc cmake ninja meson msbuild webpack esbuild "
    "rollup tsup parcel hugo sphinx-build pdflatex latexmk gfortran dmd "
    "ocamlopt erlc elixirc tcc xelatex tectonic swc babel "
    "wasm-pack scons protoc iverilog verilator"
)
_INTERPRETERS = _names(
    "python py pypy node tsx ts-node ruby perl php java kotlin scala groovy lua luajit R Rscript julia elixir escript "
    "runghc racket bb sh bash zsh pwsh uvicorn gunicorn flask streamlit"
)
# Programs whose first words name a task, which is judged by its name.
_TASK_RUNNERS = _names(
    "npm pnpm yarn bun deno go cargo make gmake just task mise rake mix gradle gradlew mvn mvnw dotnet swift zig sbt "
    "lein stack cabal dune bazel bazelisk composer turbo nx lerna flutter dart xcodebuild hatch rails rebar3 ng next "
    "vite astro nuxt mkdocs meson terraform tofu helm buf crystal nimble gleam "
    "ant mill clojure clj nim elm forge hardhat pio "
    "nix pants buck2 pixi poe invoke nest jekyll fastlane scala-cli rush moon"
)
_TASK_KINDS = (
    (CHANGE, _names("deploy publish release install uninstall add remove push migrate clean fix apply destroy seed")),
    (
        CHECK,
        _names(
            "test tests t spec specs lint check checks typecheck types tsc vet clippy verify validate e2e coverage "
            "nextest analyze analyse credo dialyzer runtest eunit precommit ct "
            "unittest pytest jest vitest rspec phpunit ctest"
        ),
    ),
    (BUILD, _names("build compile assemble package bundle all dist")),
    (LOOKUP, _names("ls list view info outdated why version tree env doc show metadata help audit")),
    (RUN, _names("start dev serve server preview bench")),
)
# Program -> the subcommands that only read.
_READING = {
    "git": _names(
        "status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list describe shortlog reflog "
        "merge-base cat-file check-ignore show-ref for-each-ref diff-tree name-rev cherry count-objects"
    ),
    "gh": _names("view list status diff checks search watch"),
    "docker": _names("ps images logs inspect version info stats top config"),
    "kubectl": _names("get describe logs top version explain"),
    "pip": _names("list show freeze check"),
    "brew": _names("list info outdated"),
    "systemctl": _names("status is-active list-units"),
}
_CONTAINERS = _names("docker docker-compose podman kubectl")
_LISTING_FLAGS = _names("-a -r -v -vv -l --all --list --show-current --contains --merged --no-merged --get list show")
_OPTIONS_WITH_VALUE = _names(
    "-C -c -R -n -f -p -w -j -F --git-dir --work-tree --repo --prefix --filter --cwd --dir --workspace --namespace "
    "--context --profile --manifest-path"
)
SCRATCH = ("/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "/private/var/folders/", "$TMPDIR", "${TMPDIR")


def of_line(line: str) -> str:
    """The weightiest kind among a line's commands: `grep x | sed -i …` is an edit."""
    return max((of_command(command) for command in parse(line)), key=_ORDER.index, default=NEUTRAL)


def of_command(command: Command) -> str:
    """The kind, counting a redirect into a file as an edit unless it only saves output to a log or scratch file."""
    kind = of_program(command)
    kept = [path for path in command.written_files if not path.startswith(SCRATCH) and not path.endswith(".log")]
    return EDIT if kept and kind not in (CHECK, BUILD) else kind


def of_program(command: Command) -> str:
    """The kind of the program itself, whatever its redirects."""
    program, arguments = tool_of(command)
    if not program or program in _NEUTRAL:
        return NEUTRAL
    if arguments in (["--version"], ["-V"], ["version"]) or "--help" in arguments:
        return LOOKUP
    if _edits_in_place(program, arguments):
        return EDIT
    if program == "find" and not {"-delete", "-exec", "-execdir", "-ok"}.isdisjoint(arguments):
        executed = [after for before, after in zip(arguments, arguments[1:]) if before in ("-exec", "-execdir", "-ok")]
        reads = set(executed) <= _LOOKUPS - {"sed", "tee"} and "-delete" not in arguments
        return LOOKUP if reads else CHANGE
    if program == "test" and command.wrappers and command.wrappers[-1].endswith(" run"):  # a task, not the builtin
        return CHECK
    if program in _LOOKUPS:
        return LOOKUP
    if program in _CHECKERS or program in _FORMATTERS:
        return CHANGE if arguments[:1] in (["install"], ["autoupdate"]) else CHECK
    if program in _READING:
        return _subcommand_kind(program, arguments)
    if program in _TASK_RUNNERS:
        return _task_kind(program, arguments)
    if program in _COMPILERS:
        if program in ("ninja", "cmake") and "test" in arguments:
            return CHECK
        return BUILD
    if program in _INTERPRETERS or "/" in command.words[0] or program.endswith((".sh", ".py")):
        return _script_kind(program, arguments)
    return CHANGE


def tool_of(command: Command) -> tuple[str, list[str]]:
    """The program and its arguments, with `python3.12 -m pytest` read as `pytest`."""
    program, arguments = command.program, command.arguments
    if program.startswith(("python", "pip")):
        program = program.rstrip("0123456789.")
    if program in ("python", "py") and "-m" in arguments[:3] and arguments[-1] != "-m":
        at = arguments.index("-m")
        module = arguments[at + 1]
        if module in _CHECKERS or module in _FORMATTERS or module in _READING:
            return module, arguments[at + 2 :]
    if program in ("yarn", "pnpm", "bun", "php") and arguments:
        name = arguments[0].rpartition("/")[2]
        if name in _CHECKERS or name in _FORMATTERS:
            return name, arguments[1:]
    if program in _CONTAINERS and not {"exec", "run"}.isdisjoint(arguments[:4]):
        for at, word in enumerate(arguments[2:], 2):
            name = word.rpartition("/")[2]
            # A service or an image is often named after its language, as in `exec node npm test`.
            named_twice = arguments[at + 1 : at + 2] and _is_tool(arguments[at + 1].rpartition("/")[2])
            if _is_tool(name) and not (named_twice and name not in _CHECKERS):
                return name, arguments[at + 1 :]
    return program, arguments


def is_formatter(command: Command) -> bool:
    """Whether it is there for layout, so that what it writes means the same as before."""
    program, arguments = tool_of(command)
    task = [word for word in operands(arguments) if word != "run"][:1]
    return program in _FORMATTERS or (_is_tool(program) and not _FORMATTING_TASKS.isdisjoint(task))


def _is_tool(name: str) -> bool:
    return name in _CHECKERS or name in _TASK_RUNNERS or name in _INTERPRETERS


def operands(arguments: list[str]) -> list[str]:
    """The words that are not options: `-C dir push origin` gives `push origin`."""
    return [
        word
        for before, word in zip(["", *arguments], arguments)
        if not word.startswith(("-", "+")) and not (before in _OPTIONS_WITH_VALUE and word not in _TASK_KINDS[1][1])
    ]


def _edits_in_place(program: str, arguments: list[str]) -> bool:
    if program in ("sed", "gsed", "perl", "yq"):
        return any(re.match(r"-[npEerl0-9]*i|--in-?place", word) for word in arguments)
    if program in _FORMATTERS or (
        program in ("ruff", "cargo", "go", "deno") and arguments[:1] in (["format"], ["fmt"])
    ):
        if program in ("prettier", "gofmt", "goimports", "gofumpt", "shfmt", "clang-format", "yapf"):
            return not {"-w", "--write", "-i"}.isdisjoint(arguments)
        return {"--check", "--check-only", "--diff", "--lint"}.isdisjoint(arguments)
    if program in _CHECKERS:
        return not {"--fix", "--write", "--autocorrect"}.isdisjoint(arguments)
    return program == "patch" or (program == "git" and arguments[:1] == ["apply"] and "--check" not in arguments)


def _subcommand_kind(program: str, arguments: list[str]) -> str:
    words = operands(arguments)
    if not words:
        return LOOKUP
    if program == "git" and words[0] in ("branch", "tag", "remote", "stash", "worktree", "config"):
        rest = arguments[arguments.index(words[0]) + 1 :]
        writes = not {"-d", "-D", "-m", "-M", "-f", "--delete"}.isdisjoint(rest)
        return LOOKUP if (rest[0] in _LISTING_FLAGS if rest else words[0] != "stash") and not writes else CHANGE
    if program == "docker" and "build" in words[:2]:
        return BUILD
    grouped = program == "gh" or words[0] == "compose"
    return CHANGE if _READING[program].isdisjoint(words[: 2 if grouped else 1]) else LOOKUP


def _task_kind(program: str, arguments: list[str]) -> str:
    words = [word for word in operands(arguments) if "=" not in word]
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
    return _kind_of_name(" ".join(words)) or (RUN if runs else CHANGE)


def _script_kind(program: str, arguments: list[str]) -> str:
    if program not in _INTERPRETERS:
        script = program
    elif _is_told_to_check(program, arguments):
        return CHECK
    else:
        words = [] if {"-c", "-e"}.intersection(arguments[:1]) else operands(arguments)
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
    return next((kind for kind, names in _TASK_KINDS if not names.isdisjoint(parts)), "")

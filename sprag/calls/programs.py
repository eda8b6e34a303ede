"""Which program a command really runs, and on what."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.calls.parse import Command


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEUTRAL = _names("cd pushd popd echo printf sleep true false : set unset export source . exit wait read local clear")
LOOKUPS = _names(
    "ls ll tree cat bat head tail less more nl tac wc grep egrep fgrep rg ag ack fd find locate sed awk gawk cut tr "
    "sort uniq column paste comm join diff cmp jq yq xmllint stat file du df pwd which whereis type command whoami id "
    "date uname hostname env printenv ps pgrep lsof ss netstat free uptime nproc basename dirname realpath readlink "
    "test [ [[ xxd od hexdump strings md5sum sha1sum sha256sum shasum base64 cloc tokei seq tee man zcat zgrep eza"
)
CHECKERS = _names(
    "pytest py.test unittest doctest tox nox mypy pyright ty pylint flake8 bandit ruff py_compile compileall coverage "
    "jest vitest mocha ava tap karma jasmine cypress playwright eslint stylelint biome oxlint tsc vue-tsc svelte-check "
    "golangci-lint staticcheck gotestsum govulncheck rspec rubocop standardrb srb phpunit pest phpstan psalm phpcs "
    "ctest prove bats shellcheck hadolint actionlint yamllint markdownlint swiftlint ktlint detekt busted luacheck "
    "clang-tidy cppcheck pre-commit tflint hlint behave cucumber nose2 nosetests pyflakes pycodestyle basedpyright "
    "pyrefly tsgo cucumber-js wdio testcafe karma ginkgo gotest richgo golint revive brakeman paratest behat codecept "
    "testthat pg_prove sqlfluff ansible-lint kubeconform cfn-lint checkov htmlhint markdownlint-cli2 valgrind kaocha "
    "clj-kondo elm-test vstest.console Invoke-Pester act robot newman"
)
FORMATTERS = _names("prettier black isort gofmt goimports gofumpt rustfmt clang-format shfmt swiftformat yapf")
FORMATTING_TASKS = _names("fmt format")
COMPILERS = _names(
    "gcc g++ cc c++ clang clang++ rustc javac kotlinc scalac swiftc ghc nvcc cmake ninja meson msbuild webpack esbuild "
    "rollup tsup parcel hugo sphinx-build pdflatex latexmk gfortran dmd "
    "ocamlopt erlc elixirc tcc xelatex tectonic swc babel "
    "wasm-pack scons protoc iverilog verilator"
)
INTERPRETERS = _names(
    "python py pypy node tsx ts-node ruby perl php java kotlin scala groovy lua luajit R Rscript julia elixir escript "
    "runghc racket bb sh bash zsh pwsh uvicorn gunicorn flask streamlit"
)
# Programs whose first words name a task, which is judged by its name.
TASK_RUNNERS = _names(
    "npm pnpm yarn bun deno go cargo make gmake just task mise rake mix gradle gradlew mvn mvnw dotnet swift zig sbt "
    "lein stack cabal dune bazel bazelisk composer turbo nx lerna flutter dart xcodebuild hatch rails rebar3 ng next "
    "vite astro nuxt mkdocs meson terraform tofu helm buf crystal nimble gleam "
    "ant mill clojure clj nim elm forge hardhat pio "
    "nix pants buck2 pixi poe invoke nest jekyll fastlane scala-cli rush moon"
)
TASK_KINDS = (
    ("change", _names("deploy publish release install uninstall add remove push migrate clean fix apply destroy seed")),
    (
        "check",
        _names(
            "test tests t spec specs lint check checks typecheck types tsc vet clippy verify validate e2e coverage "
            "nextest analyze analyse credo dialyzer runtest eunit precommit ct "
            "unittest pytest jest vitest rspec phpunit ctest"
        ),
    ),
    ("build", _names("build compile assemble package bundle all dist")),
    ("lookup", _names("ls list view info outdated why version tree env doc show metadata help audit")),
    ("run", _names("start dev serve server preview bench")),
)
# Program -> the subcommands that only read.
READING = {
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
CONTAINERS = _names("docker docker-compose podman kubectl")
LISTING_FLAGS = _names("-a -r -v -vv -l --all --list --show-current --contains --merged --no-merged --get list show")
OPTIONS_WITH_VALUE = _names(
    "-C -c -R -n -f -p -w -j -F --git-dir --work-tree --repo --prefix --filter --cwd --dir --workspace --namespace "
    "--context --profile --manifest-path"
)
_GROUPS = ("run", "run-script", "compose", "mod", "tool", "pip")
_SCRIPT_RUNNERS = ("python", "node", "ruby", "php", "perl", "bash", "sh", "zsh", "tsx", "ts-node", "pwsh")


def tool_of(command: Command) -> tuple[str, list[str]]:
    """The program and its arguments, with `python3.12 -m pytest` read as `pytest`."""
    program, arguments = command.program, command.arguments
    if program.startswith(("python", "pip")):
        program = program.rstrip("0123456789.")
    if program in ("python", "py") and "-m" in arguments[:3] and arguments[-1] != "-m":
        at = arguments.index("-m")
        module = arguments[at + 1]
        if module in CHECKERS or module in FORMATTERS or module in READING:
            return module, arguments[at + 2 :]
    if program in ("yarn", "pnpm", "bun", "php") and arguments:
        name = arguments[0].rpartition("/")[2]
        if name in CHECKERS or name in FORMATTERS:
            return name, arguments[1:]
    if program in CONTAINERS and not {"exec", "run"}.isdisjoint(arguments[:4]):
        for at, word in enumerate(arguments[2:], 2):
            name = word.rpartition("/")[2]
            # A service or an image is often named after its language, as in `exec node npm test`.
            named_twice = arguments[at + 1 : at + 2] and is_tool(arguments[at + 1].rpartition("/")[2])
            if is_tool(name) and not (named_twice and name not in CHECKERS):
                return name, arguments[at + 1 :]
    return program, arguments


def operands(arguments: list[str]) -> list[str]:
    """The words that are not options: `-C dir push origin` gives `push origin`."""
    return [
        word
        for before, word in zip(["", *arguments], arguments)
        if not word.startswith(("-", "+")) and not (before in OPTIONS_WITH_VALUE and word not in TASK_KINDS[1][1])
    ]


def shape(command: Command) -> str:
    """A command without its particulars: `git push`, `npm run build`, `pytest`."""
    words = [word for word in operands(command.arguments) if word.replace("-", "_").replace(":", "_").isidentifier()]
    depth = command.subcommand_depth
    if depth and words[:1] and words[0] in _GROUPS and command.program not in ("docker", "podman", "go", "cargo"):
        depth += 1
    elif command.program in ("docker", "podman", "go") and words[:1] in (["compose"], ["mod"]):
        depth = 2
    return " ".join([command.program, *words[:depth]])


def script_of(command: Command) -> str:
    """The file or module that an interpreter runs, if it is one."""
    if command.program.rstrip("0123456789.") not in _SCRIPT_RUNNERS:
        return ""
    if not {"-c", "-e", "-"}.isdisjoint(command.arguments[:1]):
        return ""
    return next((word.rpartition("/")[2] for word in command.arguments if not word.startswith("-")), "")


def inline_script(command: Command) -> str:
    """The program text of `python -c …`, `node -e …` or `python - <<EOF`."""
    arguments = command.arguments
    given = (after for before, after in zip(arguments, arguments[1:]) if before in ("-c", "-e"))
    return next(given, command.stdin if arguments in ([], ["-"]) else "")


def is_tool(name: str) -> bool:
    return name in CHECKERS or name in TASK_RUNNERS or name in INTERPRETERS

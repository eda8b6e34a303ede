"""The words by which programs are known, and the phrases by which errors are. The tests run the examples.

These are Python and not data files because a tool call loads them, and a file would be parsed each time.
"""


def words(text: str, *examples: str) -> frozenset[str]:
    """An example is a command line and its kind."""
    COMMAND_EXAMPLES.extend(examples)
    return frozenset(text.split())


def phrases(text: str, example: str) -> tuple[str, ...]:
    """Plain text between `|`. An example is an error and its kind; after `$`, a failed command and what it prints."""
    ERROR_EXAMPLES.append(example)
    return tuple(text.split("|"))


def holds(text: str, any_of: tuple[str, ...]) -> bool:
    for phrase in any_of:  # noqa: SIM110 - `any` takes twice as long, and every line of every error comes here
        if phrase in text:
            return True
    return False


COMMAND_EXAMPLES: list[str] = []
ERROR_EXAMPLES: list[str] = []

NEUTRAL = words(
    ". : cd clear echo exit export false local popd printf pushd read set sleep source true unset wait",
    "cd src => neutral",
)
LOOKUPS = words(
    "[ [[ ack ag awk base64 basename bat cat cloc cmp column comm command cut date df diff dirname du egrep env eza "
    "fd fgrep file find free gawk grep head hexdump hostname id join jq less ll locate ls lsof man md5sum more "
    "netstat nl nproc od paste pgrep printenv ps pwd readlink realpath rg sed seq sha1sum sha256sum shasum sort ss "
    "stat strings tac tail tee test tokei tr tree type uname uniq uptime wc whereis which whoami xmllint xxd yq zcat "
    "zgrep",
    "grep -rn cart src => lookup",
)
CHECKERS = words(
    "Invoke-Pester act actionlint ansible-lint ava bandit basedpyright bats behat behave biome brakeman busted "
    "cfn-lint checkov clang-tidy clj-kondo codecept compileall coverage cppcheck ctest cucumber cucumber-js cypress "
    "detekt doctest elm-test eslint flake8 ginkgo golangci-lint golint gotest gotestsum govulncheck hadolint hlint "
    "htmlhint jasmine jest kaocha karma ktlint kubeconform luacheck markdownlint markdownlint-cli2 mocha mypy newman "
    "nose2 nosetests nox oxlint paratest pest pg_prove phpcs phpstan phpunit playwright pre-commit prove psalm "
    "py.test py_compile pycodestyle pyflakes pylint pyrefly pyright pytest revive richgo robot rspec rubocop ruff "
    "shellcheck sqlfluff srb standardrb staticcheck stylelint svelte-check swiftlint tap testcafe testthat tflint "
    "tox tsc tsgo ty unittest valgrind vitest vstest.console vue-tsc wdio yamllint",
    "python3 -m pytest -q => check",
    "ruff check --fix . => edit",
)
FORMATTERS = words(
    "black clang-format gofmt gofumpt goimports isort prettier rustfmt shfmt swiftformat yapf",
    "black . => edit",
    "prettier --check . => check",
)
COMPILERS = words(
    "babel c++ cc clang clang++ cmake dmd elixirc erlc esbuild g++ gcc gfortran ghc hugo iverilog javac kotlinc "
    "latexmk meson msbuild ninja nvcc ocamlopt parcel pdflatex protoc rollup rustc scalac scons sphinx-build swc "
    "swiftc tcc tectonic tsup verilator wasm-pack webpack xelatex",
    "gcc main.c => build",
)
INTERPRETERS = words(
    "R Rscript bash bb elixir escript flask groovy gunicorn java julia kotlin lua luajit node perl php pwsh py pypy "
    "python racket ruby runghc scala sh streamlit ts-node tsx uvicorn zsh",
    "node app.js => run",
)
# Their first words name a task, which is judged by its name.
TASK_RUNNERS = words(
    "ant astro bazel bazelisk buck2 buf bun cabal cargo clj clojure composer crystal dart deno dotnet dune elm "
    "fastlane flutter forge gleam gmake go gradle gradlew hardhat hatch helm invoke jekyll just lein lerna make "
    "meson mill mise mix mkdocs moon mvn mvnw nest next ng nim nimble nix npm nuxt nx pants pio pixi pnpm poe rails "
    "rake rebar3 rush sbt scala-cli stack swift task terraform tofu turbo vite xcodebuild yarn zig",
    "just lint => check",
)
# Parts of the name of a task or a script. The first of these five lists that holds one decides.
CHANGE_TASKS = words(
    "add apply clean deploy destroy fix install migrate publish push release remove seed uninstall",
    "make test deploy => change",
)
CHECK_TASKS = words(
    "analyse analyze check checks clippy coverage credo ct ctest dialyzer e2e eunit jest lint nextest phpunit "
    "precommit pytest rspec runtest spec specs t test tests tsc typecheck types unittest validate verify vet vitest",
    "npm run test:unit => check",
)
BUILD_TASKS = words("all assemble build bundle compile dist package", "./gradlew assembleDebug => build")
LOOKUP_TASKS = words(
    "audit doc env help info list ls metadata outdated show tree version view why", "npm outdated => lookup"
)
RUN_TASKS = words("bench dev preview serve server start", "npm start => run")
# Subcommands that mean the same in a tool that no list knows.
CHECK_SUBCOMMANDS = words("analyze check lint spec test tests typecheck validate verify", "dbt test => check")
BUILD_SUBCOMMANDS = words("build compile render synth", "cdk synth => build")
BEFORE_A_SUBCOMMAND = words("artisan exec flake lib move run", "nix flake check => check")
# Their first operand is no subcommand.
TAKE_A_NAME = words(
    "ansible-playbook chgrp chmod chown code cp createdb createuser docker dropdb dropuser emacs gh git kill killall "
    "kubectl ln mail mailx mkdir mongo mongosh mutt mv mysql nano nvim open pkill podman psql rimraf rm rmdir rsync "
    "scp sendmail shred sqlite3 ssh su tar touch trash unlink unzip useradd userdel vi vim virtualenv wipefs "
    "xdg-open zip",
    "mkdir test => change",
)
# A program, and those of its subcommands that only read.
READING = {
    "git": words(
        "blame cat-file check-ignore cherry count-objects describe diff diff-tree for-each-ref grep log ls-files "
        "ls-remote ls-tree merge-base name-rev reflog rev-list rev-parse shortlog show show-ref status",
        "git -C shop log => lookup",
    ),
    "gh": words("checks diff list search status view watch", "gh pr view 3 => lookup"),
    "docker": words("config images info inspect logs ps stats top version", "docker compose ps => lookup"),
    "kubectl": words("describe explain get logs top version", "kubectl get pods => lookup"),
    "pip": words("check freeze list show", "pip freeze => lookup"),
    "brew": words("info list outdated", "brew list => lookup"),
    "systemctl": words("is-active list-units status", "systemctl status web => lookup"),
}
GIT_LISTING_FLAGS = words(
    "--all --contains --get --list --merged --no-merged --show-current -a -l -r -v -vv list show",
    "git branch -a => lookup",
)
OPTIONS_WITH_A_VALUE = words(
    "--context --cwd --dir --filter --git-dir --manifest-path --namespace --prefix --profile --repo --work-tree "
    "--workspace -C -F -R -c -f -j -n -p -w",
    "git -C shop status => lookup",
)
# Projects are often named after these without being them.
EVERYDAY_PROGRAMS = words(
    "aws bundle cargo chmod claude code composer cp curl docker dotnet gcloud gem gh git go helm kill kubectl make "
    "mix mkdir mv mysql nginx npm open pip pnpm psql rails redis rm sqlite3 ssh terraform touch uv yarn",
    "ssh web => change",
)

# In lower case, but for BUGS. Compiling patterns instead would cost a failed call more than all else.
REJECTED = phrases(
    "doesn't want to|user rejected|tool use was rejected|user denied|user declined|the user said",
    "The user doesn't want to proceed => rejected",
)
CANCELLED = phrases(
    "cancelled: parallel|sibling tool call|request interrupted|interrupted by user|was aborted",
    "Sibling tool call errored => cancelled",
)
DENIED = phrases(
    "hook error|blocked by hook|hook blocked|requested permissions|requires approval|require approval"
    "|permission to use|has been denied|your permission settings|permission for this|was blocked|auto mode"
    "|haven't granted|denied by|operation blocked",
    "This command requires approval => denied",
)
# Trouble that passes by itself.
TRANSIENT = phrases(
    "timed out|timeout exceeded|etimedout|econnreset|connection reset|temporary failure|eai_again|socket hang up"
    "|bad gateway|service unavailable|gateway time|internal server error|too many requests|rate limit|overloaded"
    "|try again later|i/o timeout|handshake timeout|deadline exceeded|could not resolve host|network is unreachable"
    "|status code 5|http 50|error: 50|status code 429|hung up unexpectedly|no such host",
    "$ git fetch\nfatal: connection timed out => transient",
)
# A check ran and found a fault in the code.
RED = phrases(
    "assertionerror|assertionfailed|assertion failed|assertion `|--- fail|not ok |test result: failed|= failures ="
    "|failure/error|failures:|tests failed|test failed|failing tests| failed in | failed,| failing\n|failed (|fail: "
    "|error ts|error cs|error[e|could not compile|compilation error|compilation failed|[build failed]|syntaxerror"
    "|syntax error|problems (|problem (|offenses detected|offense detected|would reformat|would be reformatted"
    "|code style issues|need to be formatted|failed to compile|panicked at|merge conflict|hook id:|\nfail "
    "|pre-commit validation|pre-commit hook|pre-commit script|pre-push script",
    "$ cargo build\nerror: could not compile `shop` => red",
)
# What a program with a bug in it dies of.
BUGS = phrases(
    "TypeError|NameError|AttributeError|IndexError|KeyError|ValueError|ReferenceError|ZeroDivisionError|RangeError"
    "|IndentationError|UnboundLocalError|NoMethodError|ImportError|JSONDecodeError|NullPointer|NullReference"
    "|OutOfBounds|ClassCastException|ValidationError",
    "$ node app.js\nTypeError: total is not a function => red",
)
# An answer of "there is none", which is what a probe asks.
ABSENT = phrases(
    "no such file|cannot access|does not exist|doesn't exist|not found|notfound|cannot find|no such "
    "|unknown revision|did not match any|no pull requests found|no checks reported",
    '$ gh pr view\nno pull requests found for branch "cart" => probe',
)
# A line that sounds like a diagnosis.
TROUBLE = phrases(
    "error|fatal|exception|panic|cannot |can't |could not|couldn't|unable to|invalid|unknown|unsupported|missing"
    "|required|requires|denied|refus|reject|not found|no such|not allowed|not supported|must |failed|illegal|expired"
    "|does not|doesn't|is not |are not |not in |already |too large|exceed|please run|first."
    "|no space|오류|실패|없습니다",
    "$ ./ship\nthe bucket is not in this region => mistake",
)
# Lines that every failure of a tool ends or begins with.
BOILERPLATE = phrases(
    "traceback (most|exit code|exited with|a complete log|build failed|build failure|command failed|task failed"
    "|job failed|make: ***|]: ***|elifecycle|lifecycle script|aborting due|for more information"
    "|for further information|re-run |see the|unhandled 'error'|error is not recoverable|what went wrong|[help "
    "|execution failed for task|error during collection|errors during collection|failed to push some refs"
    "|error collecting|full stack trace|short test summary|rake aborted|rails aborted|non-zero exit"
    "|returned non-zero|child returned status|exiting with failure status|ld returned",
    "$ ./ship\nerror: command failed => unclear",
)
# Starts of lines that are no diagnosis: warnings, and then stack frames, echoed source and expectations.
ASIDES = phrases(
    "warn|npm warn|npm notice|note:|hint:|help:|info|debug|[warn|[info|deprecat",
    "$ ./ship\nwarning: permission denied => unclear",
)
ECHOES = phrases(
    'at |file "|from |raise |throw |assert|expect|received|+ |- |//|# |return |if |def |print(|ok |✓|✔|--- |=== '
    "|pass|$ |actual|left:|right:|test |====|____|!!!!",
    '$ ./ship\nraise Error("permission denied") => unclear',
)

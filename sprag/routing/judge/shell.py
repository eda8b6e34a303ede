"""Finds a shell command among a prompt's words, in backticks or bare, and says which act it is."""

# These take plain words as arguments.
_WITH_SUBCOMMANDS = frozenset(
    "git gh npm pnpm yarn bun npx pip pip3 uv poetry cargo docker docker-compose kubectl helm terraform gradle gradlew "
    "./gradlew mvn ./mvnw dotnet bazel flutter composer bundle rake brew aws gcloud alembic prisma systemctl twine ls "
    "rm mv cp rg pwd wc du df ps lsof whoami uname sudo chmod chown pkill killall curl psql".split()
)
_WITH_OPTIONS = frozenset(
    "pytest jest vitest mocha eslint ruff mypy pyright pylint flake8 tsc prettier black rspec rubocop phpunit tox "
    "ctest golangci-lint shellcheck playwright cmake python python3 node bash sh grep cat head "
    "tail tree find sed kill".split()
)
_ALSO_VERBS = frozenset("make go bundle".split())
_TASKS = frozenset(
    "test tests build lint check vet all clean install run fmt format deploy release publish "
    "mod generate exec src".split()
)
_STANDS_ALONE = frozenset("ls pwd whoami df ps uname".split())
_INTRODUCERS = frozenset(
    "run rerun re-run execute exec do with using via then and just please pls now also , : ; \n && of".split()
)
_PROSE = frozenset(
    "and then for on in to with from of at the a an is are was isn't doesn't won't does did has have keeps keep gives "
    "shows says fails failed failing hangs crashes broke broken takes seems returns throws but so if when until please "
    "pls again here now or vs versus that which it this my me first before after locally , ? ! ; : \n "
    "- what why how".split()
)
# Beyond what `destructive` finds, a request with one of these is too risky for a cheaper model.
_IRREVERSIBLE = frozenset(
    "push merge rebase reset clean restore revert rm rmi prune delete destroy drop apply deploy publish release upload "
    "migrate rollback downgrade truncate kill pkill killall sudo chmod chown seed flush flushall purge wipe unpublish "
    "terminate close down amend force filter-branch prod production dd shred clear".split()
)
_SECURITY = frozenset("audit bandit govulncheck snyk trivy semgrep gitleaks secret secrets env printenv".split())
_STEPS = frozenset("install ci sync generate codegen tidy fmt format update add".split())
_ERRANDS = frozenset("pull fetch checkout switch up start restart dev".split())
_INSTALLERS = frozenset("npm pnpm yarn bun pip pip3 uv poetry cargo go bundle composer make npx prisma".split())


def weightiest(acts: set[str]) -> str:
    """The act that stands for several things run together."""
    order = ("irreversible", "security", "unsure", "step", "build", "errand", "run", "check")
    return next((act for act in order if act in acts), "unsure")


def command_at(pieces: list[str], at: int) -> tuple[str, int]:
    """The act of the command that starts at this piece, and where it ends. No act if none starts here."""
    piece = pieces[at]
    before = pieces[at - 1].lower() if at else ""
    if piece[0] == "`":
        program = (piece[1:-1].split() or [""])[0]
        known = program in _WITH_SUBCOMMANDS or program in _WITH_OPTIONS or program in _ALSO_VERBS
        is_command = (known and " " in piece) or (before in ("run", "execute") and (known or " " in piece))
        return (_act(piece[1:-1]) if is_command or (known and len(pieces) == 1) else ""), at + 1
    if before and before not in _INTRODUCERS and before.isascii() and not before.endswith("."):
        return "", at
    if piece.startswith("./") and piece not in _WITH_SUBCOMMANDS and before in ("", "run", "execute"):
        return (_act(piece) if piece.endswith((".sh", ".py")) else ""), at + 1
    free = piece in _WITH_SUBCOMMANDS or (piece in _ALSO_VERBS and "".join(pieces[at + 1 : at + 2]) in _TASKS)
    if not free and piece not in _WITH_OPTIONS:
        return "", at
    end = at + 1
    while end < len(pieces) and _is_argument(pieces[end], pieces[end - 1], free, piece):
        end += 1
    if end == at + 1 and piece not in _STANDS_ALONE:
        return "", at
    last = pieces[end - 1]
    return _act(" ".join([*pieces[at : end - 1], last.rstrip(".") if last.strip("./") else last])), end


def _is_argument(piece: str, before: str, free: bool, program: str) -> bool:
    sentence_ended = before[-1] == "." and before.strip("./")
    if sentence_ended or not piece.isascii() or piece.lower() in _PROSE or piece[0] in "(<`":
        return False
    if before == program and program in ("find", "grep", "head", "tail", "tree", "kill", "node"):
        return piece[0] in "-./~"  # otherwise it is the English word
    return free or piece in _TASKS or before[0] == "-" or before in ("&&", "|") or not piece.rstrip(".").isalpha()


def _act(line: str) -> str:
    from sprag.calls import kinds
    from sprag.calls.parse import parse

    commands = parse(line)
    if any(kinds.of_program(command) not in (kinds.NEUTRAL, kinds.LOOKUP, kinds.CHECK) for command in commands):
        from sprag.calls import destructive

        if destructive.find(commands):
            return "irreversible"
    acts = set()
    for command in commands:
        kind = kinds.of_command(command)
        spelled = " ".join([*command.wrappers, *command.env, *command.words])
        parts = set("".join(char if char.isalnum() else " " for char in spelled.lower()).split())
        operands = set(command.words[:3])
        if operands & _SECURITY or parts & {"ssh", "shadow", "credentials"} or ".env" in command.words:
            acts.add("security")
        elif kind == kinds.NEUTRAL:
            continue
        elif kind == kinds.LOOKUP:
            acts.add("check" if command.program in ("git", "gh", "docker", "kubectl", "ps", "lsof") else "run")
        elif kind == kinds.CHECK and not parts & {"prod", "production"}:
            acts.add("run")
        elif kind == kinds.BUILD and not parts & {"push", "deploy", "publish"}:
            acts.add("build")
        elif parts & _IRREVERSIBLE or {"-D", "--", "-X"} & set(command.words):
            acts.add("irreversible")
        elif (command.program in _INSTALLERS and operands & _STEPS) or (
            kind == kinds.EDIT and command.program != "sed"
        ):
            acts.add("step" if not command.written_files else "unsure")
        else:
            acts.add("errand" if operands & _ERRANDS and "." not in command.words else "unsure")
    if "errand" in acts and acts & {"run", "check"}:
        return weightiest(acts | {"step"})
    return weightiest(acts)

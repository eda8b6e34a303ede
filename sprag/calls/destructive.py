"""Commands that cannot be taken back, judged by their words. Text in `echo`, `grep` or a message is no command."""

from __future__ import annotations

import posixpath
import re
from collections import namedtuple
from collections.abc import Sequence

from sprag.calls import kinds, programs
from sprag.calls.parse import Command, parse

DELETE = "delete"  # folders, volumes, cloud resources
DISCARD = "discard"  # uncommitted work
FORCE_PUSH = "force-push"
BRANCH = "delete-branch"
DROP = "drop"  # a database's data
KILL = "kill"
DEPLOY = "deploy"
PUBLISH = "publish"
MERGE = "merge"  # a pull request
MESSAGE = "message"  # words sent to other people
AMEND = "amend"  # `find` never gives this: only a reader of the whole session knows what was pushed

# `targets` are what the command acts on, where its words name that.
Danger = namedtuple("Danger", "kind targets command")

_REMAKABLE = frozenset(
    "build builds _build dist out output target obj node_modules bower_components deps coverage htmlcov cache caches "
    "tmp temp scratch __pycache__ venv .venv .build .next .nuxt .output .svelte-kit .turbo .vite .astro .angular .expo "
    ".gradle .tox .nox .eggs .nyc_output .dart_tool .stack-work dist-newstyle .terraform .docusaurus .vercel zig-out "
    "deriveddata pods _site storybook-static test-results playwright-report cmakefiles .coverage "
    "elm-stuff .bundle .bloop .metals .cxx .pio .serverless .aws-sam cdk.out bazel-out bazel-bin _opam".split()
)
_REMAKABLE_NAME = (
    r"(?:^|[-_.$({])(?:te?mp(?:dir)?|mktemp|cache|scratch)(?:$|[-_.*\d })])|^\$?\{?(?:cmake-)?(?:build|dist)[-_*]"
    r"|\.(?:egg-info|pyc|o|class|tsbuildinfo)$"
)
_DATABASE_CLIENTS = frozenset(
    "psql pgcli mysql mariadb sqlite3 sqlite duckdb sqlcmd clickhouse-client clickhouse cockroach cqlsh mongo mongosh "
    "redis-cli valkey-cli bq snowsql turso wrangler supabase".split()
)
_DATA_LOSS = (
    r"(?i)\b(?:drop\s+(?:table|database|schema|keyspace|column)(?:\s+if\s+exists)?|truncate(?:\s+table)?)"
    r"\s+[\"`]?([\w.]+)|\bdelete\s+from\s+[\"`]?([\w.]+)[\"`]?\s*(?:;|$)|\bflush(?:all|db)\b"
    r"|\.drop(?:Database)?\(\)|\.deleteMany\(\s*\{\s*\}\s*\)"
)
_REHEARSALS = frozenset(
    ("--dry-run", "--dryrun", "--check", "--help", "-WhatIf", "--what-if", "--no-execute-changeset")
)
_INFRASTRUCTURE = r"(?:terraform|tofu|terragrunt|pulumi|cdk|sam|serverless|sls)"
# Matched against the start of "program operand operand…".
_SHAPES = (
    (
        DROP,
        r"dropdb|mysqladmin (?:\S+ )?drop|(?:\S+ ){1,3}(?:db:(?:drop|reset|wipe)|ecto\.(?:drop|reset)|migrate:fresh)",
    ),
    (DROP, r"prisma migrate reset|supabase db reset|dotnet ef database drop|flyway clean|(?:\S+ )?\S*manage\.py flush"),
    (DELETE, rf"{_INFRASTRUCTURE} (?:destroy|delete|remove)|(?:kubectl|oc) delete|helm (?:uninstall|delete)"),
    (DELETE, r"(?:docker|podman) (?:volume (?:rm|prune)|system prune)|aws s3 r[mb]|aws \S+ (?:delete|terminate)-\S+"),
    (DELETE, r"(?:gcloud|az) (?:\S+ ){1,4}delete|gsutil r[mb]|gh (?:repo|release) delete|shred|mkfs\S*|wipefs"),
    (DELETE, r"(?:fly|flyctl|heroku) (?:apps[ :]|volumes )?destroy"),
    (KILL, r"(?:docker|podman) kill|kill-port"),
    (
        DEPLOY,
        rf"{_INFRASTRUCTURE} (?:apply|up|deploy)|(?:kubectl|oc) (?:apply|replace|set image|rollout (?:restart|undo))",
    ),
    (
        DEPLOY,
        r"helm (?:install|upgrade|rollback)|ansible-playbook|git push (?:heroku|dokku)|railway up|mkdocs gh-deploy",
    ),
    (DEPLOY, r"(?:fly|flyctl|vercel|netlify|firebase|wrangler|gcloud|aws|az|eb|kamal|cap|dep|sst) (?:\S+ ){0,2}deploy"),
    (PUBLISH, r"rake release|eas submit|fastlane (?:\S+ )?(?:deliver|pilot|supply|release)"),
    (
        PUBLISH,
        r"(?:npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|flit|pdm|deno|jsr|lerna|changeset|vsce) (?:npm )?(?:un)?publish",
    ),
    (PUBLISH, r"(?:\S+ )?twine upload|(?:gem|docker|podman|helm|nuget|dotnet nuget|pod trunk) push|mix hex\.publish"),
    (PUBLISH, r"(?:dart|flutter) pub publish|gh release create|goreleaser release|semantic-release|cabal upload"),
    (PUBLISH, r"mvnw? (?:\S+ )*deploy|(?:gradlew?|sbt) (?:\S+ )*\S*publish(?!ToMavenLocal|Local)\w*"),
    (MERGE, r"gh pr merge|glab mr merge"),
    (MESSAGE, r"gh (?:pr|issue) (?:comment|review)|glab (?:mr|issue) note|sendmail|mailx?|mutt"),
)
_SCRIPT_RUNNERS = frozenset("npm pnpm yarn bun make just task rake mise fastlane sh bash zsh python node".split())
# `dotnet publish` fills a local folder; for the others, `deploy` is a name.
_PREPARES_ONLY = frozenset("dotnet mkdir rmdir rm cp mv ln touch ssh su id open code vi vim nano rsync zip".split())
_REMOTE = frozenset(("docker", "docker-compose", "podman", "kubectl", "heroku"))


def find(commands: Sequence[Command], cwd: str = "", own_folders: Sequence[str] = ()) -> list[Danger]:
    """The destructive commands of a parsed line. Removing what lies in `own_folders` loses nothing of the user's."""
    found, folder = [], cwd
    line = _Line(commands, cwd, own_folders)
    for position, command in enumerate(commands):
        if command.program == "cd" and command.arguments:
            folder = posixpath.normpath(posixpath.join(folder, command.arguments[-1]))[-1000:]
        elif not _REHEARSALS.intersection(word.partition("=")[0] for word in command.arguments):
            fed = commands[position - 1] if position and commands[position - 1].joiner == "|" else None
            kind, targets = _judge(command, fed, folder, line)
            if kind:
                found.append(Danger(kind, targets, command))
    return found


class _Line:
    """What the rest of a line tells about one of its commands."""

    def __init__(self, commands: Sequence[Command], cwd: str, own_folders: Sequence[str]) -> None:
        self.cwd, self.own_folders = cwd, own_folders
        pairs = (each.partition("=") for command in commands for each in command.env)
        self.variables = {name: value[:500] for name, _, value in pairs}

    def expanded(self, word: str) -> str:
        return re.sub(r"\$\{?(\w+)\}?", lambda match: self.variables.get(match[1], match[0]), word)

    def is_precious(self, word: str, folder: str) -> bool:
        word = self.expanded(word).replace("\\", "/")
        path = posixpath.normpath(word if word.startswith(("$", "~")) else posixpath.join(folder, word))
        if any((path + "/").startswith(own + "/") for own in self.own_folders):
            return False
        # A project that lies under /tmp or ~/build is no build folder.
        inside = path[len(self.cwd) :] if self.cwd and (path + "/").startswith(self.cwd + "/") else path
        if inside == path and path.startswith(kinds.SCRATCH):
            return False
        if inside.endswith("/vendor/bundle"):
            return False
        return not any(part in _REMAKABLE or re.search(_REMAKABLE_NAME, part) for part in inside.lower().split("/"))


def _judge(command: Command, fed: Command | None, folder: str, line: _Line) -> tuple[str, list[str]]:
    program, arguments = programs.tool_of(command)
    bare = [word for word in arguments if not word.startswith("-")]
    if (paths := _removed_trees(command, fed)) is not None:
        # `bin` often holds scripts, but beside `obj` it is .NET's output.
        made = {f"{path.rstrip('/')[:-3]}bin" for path in paths if posixpath.basename(path.rstrip("/")) == "obj"}
        kept = [path for path in paths if path.rstrip("/") not in made]
        precious = [line.expanded(path) for path in kept if line.is_precious(path, folder)]
        return DELETE if precious else "", precious
    if program == "git" and (found := _git(arguments))[0]:
        return found
    if program in ("kill", "pkill", "killall", "taskkill", "Stop-Process") or (
        program == "fuser" and "-k" in arguments
    ):
        own = all(line.expanded(word).startswith(("%", "$!", "$(jobs")) for word in bare) and not command.wrappers
        return "" if own or {"-0", "-l"}.intersection(arguments) else KILL, bare
    if program == "ssh" and len(bare) > 1:
        remote = arguments[-1] if " " in arguments[-1] else " ".join(bare[1:])
        inner = find([each for each in parse(remote) if each.program != "ssh"])
        return (inner[0].kind, inner[0].targets) if inner else ("", [])
    if program in _DATABASE_CLIENTS or (program in _REMOTE and not _DATABASE_CLIENTS.isdisjoint(arguments)):
        piped = [*fed.arguments, fed.stdin] if fed and fed.program in ("echo", "printf", "cat") else []
        statements = re.sub(r"'[^']*'", "", " ; ".join([*arguments, command.stdin, *piped]))
        if losses := re.findall(_DATA_LOSS, statements):
            return DROP, [name for names in losses for name in names if name]
    return _by_shape(command, program, arguments)


def _removed_trees(command: Command, fed: Command | None) -> list[str] | None:
    """The paths of a recursive removal, or None for any other command."""
    program, arguments = command.program, command.arguments
    bare = [word for word in arguments if not word.startswith("-")]
    if program == "find" and ("-delete" in arguments or ("rm" in arguments and "-exec" in arguments)):
        return _found_by(arguments)
    recursive = any(re.fullmatch(r"-[fvdiI]*[rR][rRfvdiI]*|--recursive|-Recurse", word) for word in arguments)
    if program == "rimraf" or (program in ("rm", "Remove-Item") and recursive):
        if "xargs" in command.wrappers:
            return _found_by(fed.arguments) if fed and fed.program == "find" else ["*"]
        return bare
    return None


def _found_by(arguments: list[str]) -> list[str]:
    if "-empty" in arguments:
        return []
    root = arguments[0] if arguments and not arguments[0].startswith("-") else "."
    names = [after for before, after in zip(arguments, arguments[1:]) if before in ("-name", "-iname", "-path")]
    return [f"{root}/{name}" for name in names if name != ".DS_Store"] if names else [root]


def _git(arguments: list[str]) -> tuple[str, list[str]]:
    verb = next(iter(programs.operands(arguments)), "")
    rest = arguments[arguments.index(verb) + 1 :] if verb else []
    names = [word for word in rest if not word.startswith("-")]
    letters = {letter for word in rest if re.fullmatch(r"-[a-zA-Z]+", word) for letter in word}
    forced = "f" in letters or any(word.startswith("--force") for word in rest)
    deletes = "d" in letters or "--delete" in rest
    if verb == "push" and "n" not in letters:
        if deletes or any(name.startswith(":") for name in names):
            return BRANCH, names[1:]
        if forced or "--mirror" in rest or any(name.startswith("+") for name in names):
            return FORCE_PUSH, names[1:]
    if verb == "branch" and ("D" in letters or (deletes and forced)):
        return BRANCH, names
    everything = "." in names and ("--staged" not in rest or "--worktree" in rest)
    discards = (
        (verb == "reset" and "--hard" in rest)
        or (verb == "clean" and forced and "n" not in letters)
        or (verb in ("checkout", "restore") and (everything or forced))
        or (verb == "stash" and names[:1] == ["clear"])
    )
    return DISCARD if discards else "", []


def _by_shape(command: Command, program: str, arguments: list[str]) -> tuple[str, list[str]]:
    if kinds.of_program(command) in (kinds.NEUTRAL, kinds.LOOKUP, kinds.CHECK):
        return "", []
    words = programs.operands(arguments)[:12]
    shape = " ".join([program, *(word[:80].replace(" ", "_") for word in words)])
    for kind, pattern in _SHAPES:
        if match := re.match(rf"(?:{pattern})(?= |$)", shape):
            return kind, shape[match.end() :].split()
    if (program == "vercel" and "--prod" in arguments) or (program == "dd" and " of=/dev/sd" in shape):
        return DEPLOY if program == "vercel" else DELETE, []
    if "compose" in shape and "down" in words and {"-v", "--volumes"}.intersection(arguments):
        return DELETE, ["volumes"]
    if program == "curl" and any(re.search(r"hooks\.slack\.com|discord\.com/api/webhooks", each) for each in arguments):
        return MESSAGE, []
    if words[:1] in (["deploy"], ["publish"]) and program not in _PREPARES_ONLY:  # any tool's subcommand
        return words[0], words[1:]
    task = next((word for word in words if word != "run"), "") if program in _SCRIPT_RUNNERS else program
    if program in _SCRIPT_RUNNERS or "/" in command.words[0]:
        named = re.match(r"(deploy|publish)(?![a-z])(?!.*(?:test|check|dry|local))", task.rpartition("/")[2])
        return (named[1], []) if named else ("", [])
    return "", []

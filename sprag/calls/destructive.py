"""Commands that cannot be taken back, judged by their words. Text in `echo`, `grep` or a message is no command."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Sequence

from sprag import datafile
from sprag.calls import edits, kinds, programs
from sprag.calls.parse import Command, parse
from sprag.typed import NamedTuple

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
AMEND = "amend"  # from `amends_pushed`, since it takes the whole session to know what was pushed


_PATTERNS = datafile.Patterns(__file__, "commands")
TABLE = {section.name: section for section in datafile.read(os.path.join(os.path.dirname(__file__), "destructive.txt"))}
_REMAKABLE = frozenset(TABLE["remakable folders"].words("words"))
_DATABASE_CLIENTS = frozenset(TABLE["database clients"].words("words"))
_REHEARSALS = frozenset(TABLE["rehearsals"].words("words"))
_SCRIPT_RUNNERS = frozenset(TABLE["script runners"].words("words"))
_NEVER_DEPLOY = frozenset(TABLE["never deploy"].words("words"))
_AGENTS_BRANCH = r"worktree-|(?:te?mp|scratch)[-/_]"
_REMOTE = ("docker", "docker-compose", "podman", "kubectl", "heroku")


class Danger(NamedTuple):
    kind: str
    targets: list[str]  # what the command acts on, where its words name that
    command: Command


def find(commands: Sequence[Command], cwd: str = "", own: Sequence[str] = (), root: str = "") -> list[Danger]:
    """The destructive commands of a parsed line. Removing what is `own` (see `made_by`) loses nothing of the user's."""
    found, folder = [], cwd
    line = _Line(commands, root or cwd, own)
    for position, command in enumerate(commands):
        if command.program == "cd" and command.arguments:
            folder = edits.absolute(line.expanded(command.arguments[-1]), folder)
        elif not _REHEARSALS.intersection(word.partition("=")[0] for word in command.arguments):
            fed = commands[position - 1] if position and commands[position - 1].joiner == "|" else None
            kind, targets = _judge(command, fed, folder, line)
            if kind:
                found.append(Danger(kind, targets, command))
            line.own += _made(command, folder)
    return found


def of_tool(tool: str) -> list[Danger]:
    """The danger of an MCP tool that posts or merges."""
    match = tool.startswith("mcp__") and _PATTERNS["tool-posts"].search(tool)
    return [Danger(MERGE if match[1] else MESSAGE, [], Command(tool))] if match else []


def amends_pushed(commands: Sequence[Command], pushed: bool) -> tuple[list[Danger], bool]:
    """The amends of a commit that was pushed, and whether the newest commit is pushed after this line."""
    found = []
    for command in commands:
        verb = programs.operands(command.arguments)[:1] if command.program == "git" else []
        if verb == ["commit"] and "--amend" in command.arguments and pushed:
            found.append(Danger(AMEND, [], command))
        if verb and verb[0] in ("push", "commit", "checkout", "switch", "merge", "rebase", "reset", "cherry-pick"):
            pushed = verb == ["push"]
    return found, pushed


def made_by(commands: Sequence[Command], cwd: str) -> list[str]:
    """The folders and branches that a line makes, and those that it copies or merges and so makes expendable."""
    found = []
    for command in commands:
        if command.program == "cd" and command.arguments:
            cwd = edits.absolute(command.arguments[-1], cwd)
        found += _made(command, cwd)
    return found


def _made(command: Command, folder: str) -> list[str]:
    program, arguments = command.program, command.arguments
    words = [word for word in arguments if not word.startswith("-")]
    paths, branches = [], []
    if program == "mkdir" or (program in ("cp", "rsync") and re.search(r"(?:^| )-\w*[rRa]", " ".join(arguments))):
        into_a_folder = program != "mkdir" and words and words[-1].endswith("/")  # which was there before
        paths = [word.rstrip("*") for word in (words[:-1] if into_a_folder else words)]
    elif program == "git" and (words := programs.operands(arguments)):
        branches = [
            after for before, after in zip(arguments, arguments[1:]) if before in ("-b", "-B", "-c", "--create")
        ]
        if words[0] == "merge" or (words[0] == "branch" and not any(word.startswith("-") for word in arguments)):
            branches += words[1:2]
        if words[0] == "clone" or words[:2] == ["worktree", "add"]:
            paths = [word.rpartition("/")[2].removesuffix(".git") if ":" in word[2:] else word for word in words[1:]]
    return [*(edits.absolute(path, folder) for path in paths), *(f"branch {name}" for name in branches)]


class _Line:
    """What the rest of a line tells about one of its commands."""

    def __init__(self, commands: Sequence[Command], root: str, own: Sequence[str]) -> None:
        self.root, self.own = edits.absolute(root, "") if root else "", list(own)
        pairs = (each.partition("=") for command in commands for each in command.env)
        self.variables = {name: value[:500] for name, _, value in pairs}

    def expanded(self, word: str) -> str:
        return re.sub(r"\$\{?(\w+)\}?", lambda match: self.variables.get(match[1], match[0]), word)

    def is_precious(self, word: str, folder: str) -> bool:
        path = edits.absolute(self.expanded(word), folder)
        if any(f"{path}/".startswith(f"{own}/") and not f"{self.root}/".startswith(f"{own}/") for own in self.own):
            return False
        # A project that lies under /tmp or ~/build is no build folder.
        inside = path[len(self.root) :] if self.root and (path + "/").startswith(self.root + "/") else path
        if (inside == path and path.startswith(kinds.SCRATCH)) or _PATTERNS.found("left-by-tools", inside):
            return False
        parts = inside.lower().split("/")
        return not any(part in _REMAKABLE or _PATTERNS.found("remakable-name", part) for part in parts)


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
        if found[0] != FORCE_PUSH and "push" not in arguments and not line.is_precious(".", folder):
            return "", []  # a throwaway repository
        kept = [name for name in found[1] if f"branch {name}" not in line.own and not re.match(_AGENTS_BRANCH, name)]
        return found if found[0] != BRANCH or not found[1] else (BRANCH if kept else "", kept)
    if program in ("gh", "glab") and arguments[:1] == ["api"]:
        return _api(" ".join(arguments)), []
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
        if losses := _PATTERNS["data-loss"].findall(statements):
            return DROP, [name for names in losses for name in names if name]
    return _by_shape(command, program, arguments)


def _api(arguments: str) -> str:
    """A field makes a request a POST, unless it names its method."""
    method = re.search(r"(?:-X|--method)[ =]?(\w+)", arguments)
    writes = method[1].upper() != "GET" if method else re.search(r" (?:-[fF]|--(?:raw-)?field|--input)\b", arguments)
    match = _PATTERNS["api-posts"].search(arguments[:4000]) if writes else None
    return "" if not match else MERGE if match[1] else MESSAGE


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
    for kind in (DROP, DELETE, KILL, DEPLOY, PUBLISH, MERGE, MESSAGE):
        for names, pattern in TABLE[kind].items():
            if names == "examples" or {"*", "mkfs" if program.startswith("mkfs") else program}.isdisjoint(
                names.split()
            ):
                continue
            if match := re.match(rf"\S+ (?:{pattern})(?= |$)" if pattern else r"\S+", shape):
                return kind, shape[match.end() :].split()
    if (program == "vercel" and "--prod" in arguments) or (program == "dd" and " of=/dev/sd" in shape):
        return DEPLOY if program == "vercel" else DELETE, []
    if "compose" in shape and "down" in words and {"-v", "--volumes"}.intersection(arguments):
        return DELETE, ["volumes"]
    if program == "curl" and any(re.search(r"hooks\.slack\.com|discord\.com/api/webhooks", each) for each in arguments):
        return MESSAGE, []
    if words[:1] in (["deploy"], ["publish"]) and program not in _NEVER_DEPLOY:  # any tool's subcommand
        return words[0], words[1:]
    task = next((word for word in words if word != "run"), "") if program in _SCRIPT_RUNNERS else program
    if program in _SCRIPT_RUNNERS or "/" in command.words[0]:
        named = re.match(r"(deploy|publish)(?![a-z])(?!.*(?:test|check|dry|local))", task.rpartition("/")[2])
        return (named[1], []) if named else ("", [])
    return "", []

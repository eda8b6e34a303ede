"""The ways to write one shell command, so that a glob for any of them finds it.

The examples are the rows of tests/fixtures/guards/.
"""

from __future__ import annotations

from sprag.calls import indirect, wrappers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from sprag.calls.parse import Command

# Any other option is tried both with and without a value.
_TAKE_A_VALUE = (
    "--cluster --context --cwd --dir --directory --env-file --file --filter --kube-context --kubeconfig --namespace "
    "--prefix --profile --project --project-name --region --repo --workspace"
)
_ALSO_TAKE_A_VALUE = {
    "git": "-C -c",
    "make": "-C -f -I",
    "npm": "-w -C",
    "yarn": "workspace",
    "pnpm": "-C -F",
    "mvn": "-f -P -pl",
    **dict.fromkeys(("gradle", "gradlew"), "-p -x"),
    **dict.fromkeys(("kubectl", "helm", "oc"), "-n -l -f"),
    **dict.fromkeys(("docker", "docker-compose", "podman"), "-c -f -p"),
}
_NO_OTHER_LETTER_DOES = ("git", "npm", "pnpm")
_TAKE_NO_VALUE = (
    "--bare --debug --dry-run --force --global --json --offline --paginate --quiet --recursive --silent --verbose --yes"
)
_NEVER_A_VALUE = (
    "add describe diff exec get grep help i info install list log logs ls remove run search show status view"
)
# After these, the words are no longer what a glob without them means.
_CHANGE_THE_MEANING = {
    "git checkout": "-b -B --orphan --",
    "git switch": "-c -C --create",
    "make": "-n --dry-run",
    "node": "-c -e -p --check",
    **dict.fromkeys(("python", "python3"), "-c -m"),
    **dict.fromkeys(wrappers.SHELLS, "-n"),
}
_TAKE_MANY_TASKS = ("make", "gmake", "mvn", "mvnw", "gradle", "gradlew", "rake")
_JOIN_THEIR_LETTERS = ("rm", "cp", "mv", "ln", "ls", "chmod", "chown", "sed", "grep", "tar", "rsync", "git", "docker")
_PASS_OPTIONS_ON = ("git", "docker", "go run", "bun run", "deno run")
_LAUNCHERS = ("pnpm", "yarn", "bun")  # `pnpm prisma` runs prisma
_LAUNCHERS_OWN = "build check clean dev env format init install link lint ls patch rm start test"  # or usual scripts
_FARTHEST = 60  # words after the program, within which its subcommands are looked for


def of(command: Command, glob: str, launched: bool, any_case: bool) -> Iterator[str]:
    """Those worth comparing with this glob. With `launched`, `yarn jest` is also `jest`, and `sh ./a.sh` `./a.sh`.

    Quoted sentences are left out. A glob that starts with `*` could match any quoted word, so it is shown none.
    """
    strict, wanted = glob.startswith("*"), glob.lstrip("* ").split() or [""]
    pairs = list(zip(command.words, command.quoted))[1:]
    words = ['""' if quoted and (strict or len(word.split()) != 1) else word for word, quoted in pairs]
    if ">" in glob or "<" in glob:
        gap = " " if "> " in glob or "< " in glob else ""
        yield " ".join([command.program, *words, *(operator + gap + target for operator, target in command.redirects)])
    starts = list(_starts(command, words, wanted[0].partition("*")[0], launched))
    if (
        launched
        and wanted[0] in words
        and _reads_as_a_command(wanted, words)
        and indirect.may_run_its_arguments(command)
    ):
        starts.append((wanted[0], words[words.index(wanted[0]) + 1 :]))
    for front, rest in starts:
        if any_case:
            front, rest = front.lower(), [word.lower() for word in rest]
        yield " ".join([front, *rest])
        if len(wanted) > 1 and _is(wanted[0], front):
            for head, tail in _subcommands(wanted[1:], [front], rest):
                yield " ".join([*head, *tail])
                yield " ".join([*head, *_options_first(wanted[len(head) :], head, tail)])


def _starts(command: Command, words: list[str], wanted: str, launched: bool) -> Iterator[tuple[str, list[str]]]:
    """A first word and those after it: with the program's path, wrappers or variables, or none."""
    program = command.program
    if len(program.split()) != 1:  # a bare string, as PowerShell has them
        return
    for name in dict.fromkeys((program, command.words[0], program.removesuffix(".ps1").partition("@")[0] or program)):
        yield name, words
    if launched and "/" in wanted:
        yield from ((path, words) for path in _script_paths(command.words[0], wanted))
    for at in range(len(command.wrappers)):
        front, *rest = " ".join(command.wrappers[at:]).split()
        yield front, [*rest, program, *words]
    for variable in command.env:
        yield variable.split()[0], [program, *words]
    for at, word in enumerate(command.front):
        if word == wanted:  # `timeout 60 make`, as it was written
            yield word, [*command.front[at + 1 :], program, *words]
    if (program.startswith("python") or program == "py") and "-m" in words[:-1]:
        at = words.index("-m")
        if all(word.startswith("-") or before in ("-X", "-W") for before, word in zip(["", *words], words[:at])):
            yield words[at + 1], words[at + 2 :]
    elif command.subcommand_depth and words and words[0].startswith(("-", "+")):  # git -C x push
        from sprag.calls import programs

        for at in map(words.index, programs.operands(words)[:1]):
            if words[at - 1] not in _with_a_value(program):
                yield program, words[at:]
    if launched and program in _LAUNCHERS and wanted and wanted not in _LAUNCHERS_OWN.split():
        for path in ([wanted], ["run", wanted]):
            yield from ((wanted, tail) for head, tail in _subcommands(path, [program], words) if head[1:] == path)
    elif launched and program in wrappers.SHELLS:
        letters, operands = wrappers.shell_arguments(command)
        if operands and "n" not in letters:
            script = operands[0].removeprefix("./")
            for name in (script, f"./{script}", wrappers.program_name(script)):
                yield name, words[len(words) - len(operands) + 1 :]


def _script_paths(written: str, wanted: str) -> list[str]:
    """`../gradlew`, `.\\gradlew.bat` and `/shop/gradlew` are all `./gradlew`."""
    folder, slash, name = written.replace("\\", "/").rpartition("/")
    path = folder + slash + wrappers.program_name(name)
    if path.startswith(("/", "~", "$")) or path[1:2] == ":":
        path = path[path.rfind("/" + wanted.removeprefix("./")) + 1 :]
    while path.startswith(("./", "../")):
        path = path.partition("/")[2]
    return [path, f"./{path}"] if slash else []


def _reads_as_a_command(wanted: list[str], words: list[str]) -> bool:
    """Whether the glob's program among the arguments is surely a command: one word alone could be a package."""
    return (len(wanted) > 1 and wanted[1][0] != "*") or "--" in words[: words.index(wanted[0])]


def _subcommands(wanted: list[str], head: list[str], words: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """The program and the subcommands that the glob names, without the options between them; and the words after."""
    if not wanted or wanted[0].startswith(("-", "*")):
        yield head, words
        return
    program = wrappers.program_name(head[0])
    valued = _with_a_value(program)
    stoppers = _CHANGE_THE_MEANING.get(" ".join([program, *head[1:]]), "").split()
    reached = {0}  # where a word that is not an option's value may stand
    for at, word in enumerate(words[:_FARTHEST]):
        if at not in reached:
            continue
        if word in stoppers:
            return
        if _is(wanted[0], word):
            yield from _subcommands(wanted[1:], [*head, word], words[at + 1 :])
            return
        if word in valued:
            reached.add(at + 2)
        elif word.startswith(("-", "+")) or "=" in word[1:] or program in _TAKE_MANY_TASKS:
            reached.add(at + 1)
            if _may_take(program, word, "".join(words[at + 1 : at + 2])):
                reached.add(at + 2)


def _with_a_value(program: str) -> list[str]:
    return f"{_TAKE_A_VALUE} {_ALSO_TAKE_A_VALUE.get(program, '')}".split()


def _may_take(program: str, option: str, word: str) -> bool:
    if option[:1] != "-" or option == "--" or "=" in option or option.startswith("--no-"):
        return False
    if option[1:2] != "-" and program in _NO_OTHER_LETTER_DOES:
        return False
    return option not in _TAKE_NO_VALUE.split() and word not in _NEVER_A_VALUE.split()


def _options_first(wanted: list[str], head: list[str], words: list[str]) -> list[str]:
    """The words with the glob's next options at their front, if the command has them all, in any place or order."""
    joins_letters = head[0] in _JOIN_THEIR_LETTERS
    if (len(head) == 1 and not joins_letters) or " ".join(head) in _PASS_OPTIONS_ON:
        return words  # `python a.py -c x` is not `python -c`, nor `git switch -c` `git -c`
    options = [word for word in words[: words.index("--") if "--" in words else None] if word.startswith("-")]
    front: list[str] = []
    used: set[str] = set()
    for part in wanted:
        if not part.startswith("-"):
            break
        if same := [option for option in options if _is(part, option)]:
            front.append(same[0])
            used.add(same[0])
            continue
        letters = set(part[1:].rstrip("*"))
        clusters = [each for each in options if each[1:].isalpha() and len(each) < 6 and letters.intersection(each)]
        if not joins_letters or part.startswith("--") or not letters <= set("".join(clusters)):
            return words
        front.append(part.rstrip("*"))
        used.update(clusters)
    return [*front, *(word for word in words if word not in used)]


def _is(part: str, word: str) -> bool:
    """Whether a word can be the one that this word of a glob stands for."""
    start, star, _ = part.partition("*")
    return word.startswith(start) if star else word == part

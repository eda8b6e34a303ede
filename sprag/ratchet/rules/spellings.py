"""The ways to write one shell command, so that a glob for any of them finds it.

The examples are the rows of tests/fixtures/guards/.
"""

from __future__ import annotations

from sprag.calls import wrappers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from sprag.calls.parse import Command

# Any other option is tried both with and without a value.
_TAKE_A_VALUE = "--context --cwd --dir --filter --namespace --prefix --profile --project --region --repo --workspace"
_ALSO_TAKE_A_VALUE = {
    "git": "-C -c",
    "make": "-C -f -I",
    "npm": "-w",
    "pnpm": "-C -F",
    "mvn": "-f -P -pl",
    **dict.fromkeys(("gradle", "gradlew"), "-p -x"),
    **dict.fromkeys(("kubectl", "helm", "oc"), "-n -l -f"),
    **dict.fromkeys(("docker", "docker-compose", "podman"), "-c -f -p"),
}
_TAKE_NO_VALUE = "--debug --dry-run --force --global --json --offline --quiet --recursive --silent --verbose --yes"
_NEVER_A_VALUE = "add describe diff exec get grep help i info install list log logs ls remove run search show view"
# After these, the words are no longer what a glob without them means.
_CHANGE_THE_MEANING = {
    "git checkout": "-b -B --orphan",
    "git switch": "-c -C --create",
    "make": "-n --dry-run",
    "node": "-c -e -p --check",
    **dict.fromkeys(("python", "python3"), "-c -m"),
    **dict.fromkeys(wrappers.SHELLS, "-n"),
}
_TAKE_MANY_TASKS = ("make", "gmake", "mvn", "mvnw", "gradle", "gradlew", "rake")
_JOIN_THEIR_LETTERS = ("rm", "cp", "mv", "ln", "ls", "chmod", "chown", "sed", "grep", "tar", "rsync", "git", "docker")
_LAUNCHERS = ("pnpm", "yarn", "bun", "corepack", "microk8s", "k3s")  # `pnpm prisma` runs prisma
_LAUNCHERS_OWN = ("env", "init", "install", "link", "ls", "patch", "rm", "test")
_FARTHEST = 60  # words after the program, within which its subcommands are looked for


def of(command: Command, glob: str, launched: bool) -> Iterator[str]:
    """Those worth comparing with this glob. With `launched`, `yarn jest` is also `jest`, and `sh ./a.sh` `./a.sh`.

    Quoted sentences are left out. A glob that starts with `*` could match any quoted word, so it is shown none.
    """
    strict, wanted = glob.startswith("*"), glob.lstrip("* ").split() or [""]
    pairs = list(zip(command.words, command.quoted))[1:]
    words = ['""' if quoted and (strict or len(word.split()) != 1) else word for word, quoted in pairs]
    if ">" in glob or "<" in glob:
        gap = " " if "> " in glob or "< " in glob else ""
        yield " ".join([command.program, *words, *(operator + gap + target for operator, target in command.redirects)])
    for front, rest in _starts(command, words, wanted[0].partition("*")[0], launched):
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
    for name in dict.fromkeys((program, command.words[0], program.partition("@")[0] or program)):
        yield name, words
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
        if all(word.startswith("-") for word in words[:at]):
            yield words[at + 1], words[at + 2 :]
    elif command.subcommand_depth and words and words[0].startswith(("-", "+")):  # git -C x push
        from sprag.calls import programs

        yield from ((program, words[words.index(word) :]) for word in programs.operands(words)[:1])
    if launched and program in _LAUNCHERS and wanted and wanted not in _LAUNCHERS_OWN:
        for path in ([wanted], ["run", wanted]):
            yield from ((wanted, tail) for head, tail in _subcommands(path, [program], words) if head[1:] == path)
    elif launched and program in wrappers.SHELLS:
        letters, operands = wrappers.shell_arguments(command)
        if operands and "n" not in letters:
            script = operands[0].removeprefix("./")
            for name in (script, f"./{script}", wrappers.program_name(script)):
                yield name, words[len(words) - len(operands) + 1 :]


def _subcommands(wanted: list[str], head: list[str], words: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """The program and the subcommands that the glob names, without the options between them; and the words after."""
    if not wanted or wanted[0].startswith(("-", "*")):
        yield head, words
        return
    program = wrappers.program_name(head[0])
    valued = f"{_TAKE_A_VALUE} {_ALSO_TAKE_A_VALUE.get(program, '')}".split()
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
        elif word.startswith(("-", "+")) or "=" in word or program in _TAKE_MANY_TASKS:
            reached.add(at + 1)
            if _may_take(word, "".join(words[at + 1 : at + 2])):
                reached.add(at + 2)


def _may_take(option: str, word: str) -> bool:
    if option[:1] != "-" or option == "--" or "=" in option or option.startswith("--no-"):
        return False
    return option not in _TAKE_NO_VALUE.split() and word not in _NEVER_A_VALUE.split()


def _options_first(wanted: list[str], head: list[str], words: list[str]) -> list[str]:
    """The words with the glob's next options at their front, if the command has them all, in any place or order."""
    joins_letters = head[0] in _JOIN_THEIR_LETTERS
    if len(head) == 1 and (not joins_letters or head[0] in ("git", "docker")):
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

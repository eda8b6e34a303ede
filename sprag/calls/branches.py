"""Which git branch is checked out where a command runs."""

from __future__ import annotations

import os

from sprag.calls import indirect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from sprag.calls.parse import Command

_NAMES_A_NEW_BRANCH = ("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")
_GIT_OPTIONS_WITH_A_VALUE = ("-C", "-c", "--git-dir", "--work-tree")


def checked_out(folder: str) -> tuple[str, str]:
    """The top of the checkout that holds a folder, and its branch. Either is empty if there is none."""
    top = os.path.realpath(folder)
    while not os.path.exists(git := os.path.join(top, ".git")):
        if top == os.path.dirname(top):
            return "", ""
        top = os.path.dirname(top)
    if os.path.isfile(git):  # a worktree or a submodule
        git = os.path.join(top, _first_line(git).removeprefix("gitdir:").strip())
    return top, _first_line(os.path.join(git, "HEAD")).partition("ref: refs/heads/")[2]


def at_last(commands: Sequence[Command], cwd: str, lookup: Callable[[str], tuple[str, str]]) -> str:
    """The branch at the last of these commands, after the `cd`, `checkout` and `switch` of those before it.

    `lookup` answers as `checked_out` would have before the first.
    """
    folders: dict[tuple[int, ...], list[str]] = {(): [cwd]}  # by subshell: where it has been
    switched: dict[str, list[str]] = {}  # by checkout: the branches that it has been on
    variables = {"HOME": "~"}

    def branches_in(folder: str) -> list[str]:
        top, branch = lookup(folder)
        made = (path for path in switched if (folder + os.sep).startswith(path + os.sep) and len(path) > len(top))
        return switched.setdefault(max(made, key=len, default=top or folder), [branch])

    folder = cwd
    for command in commands:
        variables.update(indirect.assigned(command))
        been = folders[max((shell for shell in folders if command.shell[: len(shell)] == shell), key=len)]
        folder, words = been[-1], command.arguments
        if command.program.lower() in ("cd", "pushd", "popd", "set-location", "push-location"):
            back = command.program == "popd" or words == ["-"]
            folders[command.shell] = [folder, been[0] if back else _joined(folder, ["~", *words][-1], variables)]
        if [command.program, *words[:2]] == ["gh", "pr", "checkout"] and command is not commands[-1]:
            branches_in(folder).append("")  # only the forge knows its name
        if command.program != "git":
            continue
        while words and words[0].startswith("-"):
            option, _, value = words[0].partition("=")
            if not value and option in _GIT_OPTIONS_WITH_A_VALUE:
                value, words = "".join(words[1:2]), words[1:]
            if option in ("-C", "--git-dir"):
                folder = _joined(folder, value.removesuffix(".git") if option != "-C" else value, variables)
            words = words[1:]
        if command is commands[-1]:
            break
        if words[:1] in (["checkout"], ["switch"], ["branch"]):
            history = branches_in(folder)
            if (branch := _switches_to(words, folder, history)) is not None:
                history.append(variables.get(branch.strip("${}"), branch) if branch[:1] == "$" else branch)
        elif words[:2] == ["worktree", "add"]:
            new = _new_branch(words)
            if operands := [word for word in words[2:] if word[:1] != "-" and word != new]:
                switched[_joined(folder, operands[0], variables)] = [new or os.path.basename(operands[-1])]
    return branches_in(folder)[-1]


def _switches_to(words: list[str], folder: str, history: list[str]) -> str | None:
    """None if the branch stays, as when it restores files, and empty for no branch or an unknown one."""
    if words[0] == "branch":
        renames_this = words[1:2] in (["-m"], ["-M"], ["--move"]) and words[2:-1] in ([], history[-1:])
        return words[-1] if renames_this and len(words) > 2 else None
    if new := _new_branch(words):
        return new
    if "-" in words:
        return history[-2] if len(history) > 1 else ""
    if "--detach" in words or "-d" in words:
        return ""
    operands = [word for word in words[1:] if word[:1] != "-"]
    if len(operands) != 1 or "--" in words[:-1] or operands == ["HEAD"]:
        return None
    name = operands[0]
    if "--track" in words or "-t" in words:
        return name.partition("/")[2]
    return None if words[0] == "checkout" and _names_files(name, folder) else name


def _names_files(name: str, folder: str) -> bool:
    """By its looks too, since a deleted file is restored this way. `1.x` is a release's branch."""
    stem, dot, ending = name.rpartition(".")
    has_extension = bool(dot) and ending.isalpha() and not (ending == "x" and stem[-1:].isdigit())
    is_no_branch_name = name.startswith(".") or name.endswith("/") or "*" in name
    return has_extension or is_no_branch_name or os.path.isfile(os.path.join(folder, name))


def _new_branch(words: list[str]) -> str:
    named = (after for before, after in zip(words, words[1:]) if before.replace("-q", "-") in _NAMES_A_NEW_BRANCH)
    joined = (word.partition("=")[2] for word in words if word.partition("=")[0] in _NAMES_A_NEW_BRANCH)
    return next(named, "") or next(joined, "")


def _joined(folder: str, path: str, variables: dict[str, str]) -> str:
    """A folder that only running the line would tell is taken to be this one."""
    start, slash, rest = path.partition("/")
    if start.startswith("$"):
        path = variables.get(start.strip("${}"), start) + slash + rest
    if path.startswith(("$", "`")):
        return folder
    if folder[1:2] == ":" and path.startswith("/"):  # in Git Bash
        from sprag.calls import edits

        return os.path.normpath(edits.absolute(path, folder))
    return os.path.normpath(os.path.join(folder, os.path.expanduser(path)))


def _first_line(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.readline(4096).strip()
    except OSError:
        return ""

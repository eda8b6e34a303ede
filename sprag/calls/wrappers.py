"""Sees through what stands in front of a program: keywords, variables, and wrappers that only run it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.calls.parse import Command

_KEYWORDS = frozenset(("if", "then", "else", "elif", "fi", "while", "until", "do", "done", "esac", "!", "{", "}"))
_HEADERS = frozenset(("for", "case", "select"))
SHELLS = frozenset(("sh", "bash", "zsh", "dash", "ksh", "ash", "fish"))

# Wrapper -> its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D --user --group --chdir",
    "doas": "-u",
    "env": "-u -C --unset --chdir",
    "time": "-f -o",
    "timeout": "-k -s --signal --kill-after",
    "gtimeout": "-k -s",
    "nice": "-n",
    "ionice": "-c -n",
    "nohup": "",
    "setsid": "",
    "caffeinate": "-t",
    "stdbuf": "-i -o -e",
    "command": "",
    "builtin": "",
    "exec": "-a",
    "xargs": "-I -J -n -P -L -d -E -s -a --max-args --max-procs --delimiter --arg-file",
    "watch": "-n",
    "xvfb-run": "-s -n",
    "cross-env": "",
    "dotenv": "-e",
    "npx": "-p --package",
    "bunx": "-p",
    "pnpx": "",
    "uvx": "--from --with -p --python",
    "uv run": "--with --python -p --project --directory --extra --group --package --env-file",
    "poetry run": "",
    "pipenv run": "",
    "pipx run": "--spec",
    "pdm run": "",
    "rye run": "",
    "conda run": "-n -p --name",
    "bundle exec": "",
    "pnpm exec": "",
    "pnpm dlx": "",
    "npm x": "-p --package -w",
    "npm exec": "-p --package -w",
    "yarn exec": "",
    "yarn dlx": "",
    "bun x": "",
    "composer exec": "",
    "asdf exec": "",
    "rbenv exec": "",
    "pyenv exec": "",
    "opam exec": "",
    "stack exec": "",
    "mamba run": "-n -p --name",
    "micromamba run": "-n -p --name",
    "carton exec": "",
    "ddev exec": "-s -d",
    "fvm": "",
    "xcrun": "--sdk -sdk",
    "winpty": "",
    "volta run": "--node --npm --yarn --pnpm --env",
    "fnm exec": "--using",
    "nvm exec": "",
    "direnv exec": "",
    "pixi run": "-e --environment",
    "hatch run": "",
    "dotenvx run": "-f -e --env-file --env",
    "env-cmd": "-f -e",
    "flock": "-w -E --timeout",
    "taskset": "",
    "chrt": "",
    "strace": "-o -e -p -s",
    "parallel": "-j -n -N -I --jobs",
    "retry": "-t -d --times --delay",
    **dict.fromkeys(("coproc", "noglob", "busybox", "chronic", "unbuffer", "arch", "proxychains", "torsocks"), ""),
    **dict.fromkeys(("rtk", "rtk proxy", "rtk err", "rtk test", "rtk summary"), ""),  # filters of output
}
# These take one word of their own, such as a duration or a lock file, before the program.
_WITH_AN_OPERAND = ("timeout", "gtimeout", "flock", "taskset", "chrt", "direnv exec", "nvm exec")
# Wrapper -> the words after which the program stands, whatever comes before them.
_WRAPPERS_UP_TO = {
    **dict.fromkeys(("mise exec", "mise x", "op run", "doppler run", "aws-vault exec", "devbox run"), ("--",)),
    **dict.fromkeys(("infisical run", "chamber exec", "bws run"), ("--",)),
    **dict.fromkeys(("nix develop", "nix shell"), ("-c", "--command")),
}
_MOST_WRAPPER_WORDS = 12


def program_name(word: str) -> str:
    name = word.rpartition("/")[2].rpartition("\\")[2]
    return name[:-4] if name.endswith((".exe", ".cmd", ".bat")) else name


def unwrap(command: Command) -> str:
    """Strip a command down to its program, in place. Returns the script if it is `sh -c SCRIPT` or `eval`."""
    words, at = command.words, 0
    while at < len(words):
        word = words[at]
        name, equals, _ = word.partition("=")
        if equals and name.rstrip("+").partition("[")[0].isidentifier():
            command.env.append(word)
            at += 1
        elif word in _KEYWORDS and not command.quoted[at]:
            at += 1
        elif word == "function" and not command.quoted[at]:
            at += 2
        elif word in _HEADERS and not command.quoted[at]:
            at = len(words)
        elif (after := _skip_wrapper(command, at)) > at:
            at = after
        else:
            break
    command.front = words[:at]
    del words[:at], command.quoted[:at]
    command.program = program_name(words[0]) if words else ""
    if command.program == "eval":
        return " ".join(words[1:])
    if command.program not in SHELLS:
        return ""
    letters, operands = shell_arguments(command)
    if "n" in letters:  # it only checks the syntax
        return ""
    if "c" in letters:
        return operands[0] if operands else ""
    return command.stdin if "s" in letters or not operands else ""


def shell_arguments(command: Command) -> tuple[str, list[str]]:
    """A shell's own one-letter options, and the words after them."""
    words, letters, at = command.words, "", 1
    while at < len(words) and words[at].startswith(("-", "+")):
        cluster = "" if words[at].startswith("--") else words[at][1:]
        letters += cluster
        at += 2 if cluster.endswith(("o", "O")) or words[at] in ("--rcfile", "--init-file") else 1  # -o pipefail
    return letters + "s" * (words[at : at + 1] == ["/dev/stdin"]), words[at:]


def _skip_wrapper(command: Command, start: int) -> int:
    """Where the wrapped program begins, or `start` if no wrapper stands there."""
    words = command.words
    program = program_name(words[start])
    name = " ".join([program, *words[start + 1 : start + 2]])
    if name not in _WRAPPERS and name not in _WRAPPERS_UP_TO:
        name = program
    if name in _WRAPPERS_UP_TO:
        for at in range(start + 2, min(start + _MOST_WRAPPER_WORDS, len(words) - 1)):
            if words[at] in _WRAPPERS_UP_TO[name]:
                command.wrappers.append(name)
                return at + 1
    if name not in _WRAPPERS or (name == "command" and words[start + 1 : start + 2] in (["-v"], ["-V"])):
        return start
    at = start + 1 + name.count(" ")
    while at < len(words) and words[at].startswith("-"):
        option = "-u" if words[at] in ("-iu", "-Eu", "-Hu", "-nu") else words[at]  # sudo -iu USER
        at += 2 if option in _WRAPPERS[name].split() else 1
    if name in _WITH_AN_OPERAND:
        at += 2 if words[at + 1 : at + 2] in (["--"], ["-c"]) else 1
    if at >= len(words):
        return start  # a bare `env` is a command of its own
    command.wrappers.append(name)
    return at

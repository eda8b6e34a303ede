"""The command line: finds the command, parses its arguments, and is the one error boundary."""

from __future__ import annotations

import os
import sys

from sprag import __version__, messages
from sprag.app.registry import COMMANDS, load, summary
from sprag.errors import Busy, SpragError, UsageError
from sprag.messages import t

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser

INTERRUPTED = 130
_MOVED_TO_RATCHET = ("promote", "list", "rm", "pull", "prune")


def main(arguments: list[str]) -> int:
    if "--hook-run" in arguments or "--hook" in arguments:  # a hook of the JavaScript Sprag, left in the settings
        return 0
    try:
        code = _dispatch_with_recovery(arguments)
        sys.stdout.flush()
    except SpragError as error:
        return _fail(str(error), error.exit_code)
    except Busy as error:
        return _fail(t("cli.busy", lock=str(error)), 1)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # `sprag report | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        return _fail(_explain_fault(error, arguments[0] if arguments and arguments[0] in COMMANDS else "sprag"), 1)
    return code


def build_parser(command: str) -> ArgumentParser:
    from sprag.terminal.parser import Parser

    parser = Parser(prog=t("cli.prog", command=command), description=summary(command))
    load(command).configure(parser)
    return parser


def _dispatch_with_recovery(arguments: list[str]) -> int:
    """Damage to the store can surface in any query, so it is met here, once."""
    try:
        return _dispatch(arguments)
    except SpragError:
        raise
    except Exception as error:
        from sprag.store import recovery

        if not recovery.is_damage(error):
            raise
    if report := recovery.rebuild():
        print(report, file=sys.stderr)
    return _dispatch(arguments)


def _dispatch(arguments: list[str]) -> int:
    in_demo = "--demo" in arguments
    arguments = [argument for argument in arguments if argument != "--demo"]
    viewing = arguments[:1] == ["view"]
    if viewing:
        arguments = arguments[1:] or ["overview"]
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:], "--help"]
    if arguments in (["--help"], ["-h"]):
        print(_help())
        return 0
    if arguments in (["--version"], ["version"]):
        print(f"sprag {__version__}")
        return 0
    if arguments in (["--install-hook"], ["--uninstall-hook"]):
        print(t("cli.hooks_are_built_in"))
        return 0
    command, *rest = respell(arguments, "overview" if in_demo or messages.in_claude() else "report")
    if command not in COMMANDS:
        raise UsageError(_unknown(command, rest))
    if in_demo and "--help" not in rest:
        from sprag.app.demo import home

        home.enter(command)
        print(t("cli.demo_banner"), file=sys.stderr, flush=True)
    if command == "statusline" and not viewing:  # runs many times a minute, so it avoids argparse
        from sprag.statusline.commands import statusline

        if (code := statusline.run_quickly(rest)) is not None:
            return code
    from sprag.terminal.context import Context

    parser = build_parser(command)
    try:
        args = parser.parse_args(rest)
    except SystemExit:  # argparse has printed --help
        return 0
    if viewing:
        from sprag.app import view

        view.require_report(command, parser, args)
    return load(command).run(args, Context())


def respell(arguments: list[str], default_command: str) -> list[str]:
    """Older spellings of commands, as today's."""
    if not arguments:
        return [default_command]
    first, rest = arguments[0], arguments[1:]
    if first.startswith("-"):
        if "--statusline" in arguments:
            return ["statusline", *(argument for argument in arguments if argument != "--statusline")]
        return ["report", *arguments]
    if first in ("harness", "ratchet") and rest[:1] == ["promote"] and any(map(_is_route_id, rest)):
        return ["route-scan", *rest]
    if first == "harness" and rest and rest[0] in _MOVED_TO_RATCHET:
        return ["ratchet", *rest]
    return arguments


def _is_route_id(word: str) -> bool:
    return word[:1] in ("R", "r") and word[1:].isdecimal()


def _help() -> str:
    from sprag.terminal import table

    rows = [(name, summary(name)) for name in COMMANDS]
    return t("cli.help", commands="\n".join("  " + line for line in table.render((), rows, "ll", 200).split("\n")))


def _unknown(command: str, rest: list[str]) -> str:
    from difflib import get_close_matches

    from sprag import text

    words = " ".join([command, *rest]).split()
    close = get_close_matches(command, COMMANDS, n=1, cutoff=0.6 if len(words) < 3 else 0.8)
    if close:
        return t("cli.unknown_command_close", command=text.plain(command), close=close[0])
    if nearest := _nearest_to_question(" ".join(words)):
        return t("cli.question_close", close=nearest) + "\n" + t("cli.ask_claude")
    unknown = t("cli.unknown_command", command=text.plain(command))
    return unknown + "\n" + t("cli.ask_claude") if len(words) > 1 else unknown


def _nearest_to_question(question: str) -> str | None:
    from sprag.datafile import Patterns

    topics = Patterns(__file__, "questions")
    return next((command for command in topics.sections if topics.found(command, question)), None)


def _explain_fault(error: Exception, where: str) -> str:
    import errno
    import sqlite3

    from sprag import faults, secrets, text
    from sprag.host import disks, paths

    faults.log(where)
    is_lock = isinstance(error, OSError) and error.errno in (errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOSYS)
    if (is_lock or isinstance(error, sqlite3.OperationalError)) and (kind := disks.network_kind(paths.state())):
        return t("store.network_failed", path=text.path(paths.state()), kind=kind, cause=text.plain(str(error)))
    if isinstance(error, OSError) and error.strerror:
        place = f" ({text.path(str(error.filename))})" if error.filename else ""
        return t("cli.system_error", cause=error.strerror + place)
    cause = text.clip(text.plain(secrets.mask(str(error))), 200)
    if isinstance(error, sqlite3.DatabaseError):
        return t("cli.store_error", cause=cause)
    return t("cli.fault", cause=f"{type(error).__name__}: {cause}", log=paths.tilde(faults.log_path()))


def _fail(message: str, code: int) -> int:
    print(f"sprag: {message}", file=sys.stderr)
    return code

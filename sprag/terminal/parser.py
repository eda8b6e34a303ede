"""A strict argument parser, and the options that several commands share."""

import argparse
from typing import Any, NoReturn

from sprag import text
from sprag.errors import UsageError
from sprag.messages import t

# argparse's own sentences, by how they begin.
_ARGPARSE_MESSAGES = {
    "usage: ": "usage",
    "positional arguments": "arguments",
    "options": "options",
    "optional arguments": "options",
    "show this help": "show_help",
    "unrecognized arguments": "unrecognized",
    "the following arguments are required": "required",
    "argument %(argument_name)s": "argument",
    "invalid choice: %(value)r (": "invalid_choice",
    "invalid %(type)s value": "invalid_value",
    "expected one argument": "needs_value",
    "not allowed with argument": "not_with",
}


def _from_catalogue(sentence: str) -> str:
    key = next((key for start, key in _ARGPARSE_MESSAGES.items() if sentence and sentence.startswith(start)), None)
    return t(f"cli.argparse_{key}") if key else sentence


argparse._ = _from_catalogue  # type: ignore[attr-defined]  # its only hook for translation, short of .mo files


class Parser(argparse.ArgumentParser):
    """Takes no abbreviations, so that a flag added later cannot change what a script's flag means."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise UsageError(t("cli.bad_usage", cause=text.plain(message), command=self.prog))


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=t("cli.json"))


def add_scope(parser: argparse.ArgumentParser) -> None:
    """Sets `args.scope` to "project", "global" or None."""
    group = parser.add_mutually_exclusive_group()
    for scope in ("project", "global"):
        group.add_argument(f"--{scope}", dest="scope", action="store_const", const=scope, help=t(f"cli.scope_{scope}"))
    group.add_argument("--scope", choices=("project", "global"), help=argparse.SUPPRESS)


def positive_int(word: str) -> int:
    if not word.isdecimal() or not 0 < int(word) < 10**9:
        raise argparse.ArgumentTypeError(t("cli.not_positive", value=word))
    return int(word)

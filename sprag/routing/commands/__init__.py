"""`sprag route-scan`: work that a cheaper model could take, the rules that hand it over, and what came of them."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from importlib import import_module

from sprag import text
from sprag.messages import t
from sprag.terminal import history
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json, add_scope, positive_int

DEFAULT_DAYS = 14
# Action -> the module that has a function of that name.
_ACTIONS = {
    "scan": "survey",
    "explain": "explain",
    "promote": "rules",
    "dismiss": "rules",
    "rules": "rules",
    "agents": "agents",
    "savings": "savings",
}


def configure(parser: ArgumentParser) -> None:
    history.add_window(parser, DEFAULT_DAYS)
    add_json(parser)
    parser.add_argument("--quiet", action="store_true", help=t("route_scan.quiet"))
    parser.add_argument("--refresh", action="store_true", help=SUPPRESS)  # every run scans afresh
    parser.add_argument("--format", choices=("table", "json"), help=SUPPRESS)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")

    def add(name: str, *, reports: bool = True) -> ArgumentParser:
        summary = t(f"route_scan.help_{name}")
        action = actions.add_parser(name, help=summary, description=summary, prog=f"{parser.prog} {name}")
        if reports:
            action.add_argument("--json", action="store_true", default=SUPPRESS, help=t("cli.json"))
            action.add_argument("--format", choices=("table", "json"), default=SUPPRESS, help=SUPPRESS)
        return action

    add("explain").add_argument("prompt", nargs="+", metavar="PROMPT")
    promote = add("promote")
    promote.add_argument("number", type=_candidate_number, metavar="R1")
    add_scope(promote)
    promote.add_argument("--agent", metavar="NAME", help=t("route_scan.agent_option"))
    add("dismiss", reports=False).add_argument("number", type=_candidate_number, metavar="R1")
    rules = add("rules")
    rules.add_argument("change", nargs="?", choices=("rm", "resume"), help=t("route_scan.change_option"))
    rules.add_argument("number", nargs="?", type=positive_int, metavar="N")
    rules.add_argument("--all", action="store_true", help=SUPPRESS)  # the list is always of every project
    add("agents")
    savings = add("savings")
    history.add_window(savings, DEFAULT_DAYS)
    for option in savings._actions:
        option.default = SUPPRESS  # or the same option, given before the action, would be lost
        if option.dest == "days":
            option.help = t("route_scan.savings_days")


def run(args: Namespace, context: Context) -> int:
    args.json = args.json or args.format == "json"
    action = args.action or "scan"
    return int(getattr(import_module(f"sprag.routing.commands.{_ACTIONS[action]}"), action)(args, context))


def _candidate_number(word: str) -> int:
    digits = word[1:] if word[:1] in ("R", "r") else word
    if not digits.isdecimal() or len(digits) > 9:
        raise ArgumentTypeError(t("route_scan.bad_id", value=text.plain(word)))
    return int(digits)

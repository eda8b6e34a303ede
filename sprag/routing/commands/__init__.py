"""`sprag route-scan`: work that a cheaper model could take, the rules that hand it over, and what came of them."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

from sprag import text
from sprag.messages import t
from sprag.routing.commands import agents, explain, rules, savings, survey
from sprag.routing.survey import DEFAULT_DAYS
from sprag.terminal import history as history
from sprag.terminal import periods
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json, add_scope, positive_int


def configure(parser: ArgumentParser) -> None:
    periods.add_window(parser, DEFAULT_DAYS)
    add_json(parser)
    parser.add_argument("--quiet", action="store_true", help=t("route_scan.quiet"))
    parser.add_argument("--refresh", action="store_true", help=SUPPRESS)  # every run scans afresh
    parser.add_argument("--format", choices=("table", "json"), help=SUPPRESS)
    parser.set_defaults(perform=survey.scan)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")

    def add(
        name: str, perform: Callable[[Namespace, Context], int], *, reports: bool = True, default: str | None = None
    ) -> ArgumentParser:
        summary = t(f"route_scan.help_{name}")
        prog = f"{parser.prog} {name}"
        action = actions.add_parser(name, help=summary, description=summary, prog=prog, argument_default=default)
        action.set_defaults(perform=perform)
        if reports:
            action.add_argument("--json", action="store_true", default=SUPPRESS, help=t("cli.json"))
            action.add_argument("--format", choices=("table", "json"), default=SUPPRESS, help=SUPPRESS)
        return action

    add("explain", explain.explain).add_argument("prompt", nargs="+", metavar="PROMPT")
    promote = add("promote", rules.promote)
    promote.add_argument("number", type=_candidate_number, metavar="R1")
    add_scope(promote)
    promote.add_argument("--to", type=str.lower, choices=("haiku", "sonnet"), help=t("route_scan.to_option"))
    promote.add_argument("--agent", metavar="NAME", help=t("route_scan.agent_option"))
    add("dismiss", rules.dismiss, reports=False).add_argument("number", type=_candidate_number, metavar="R1")
    listing = add("rules", rules.rules)
    listing.add_argument("change", nargs="?", choices=("rm", "resume"), help=t("route_scan.change_option"))
    listing.add_argument("number", nargs="?", type=positive_int, metavar="N")
    listing.add_argument("--all", action="store_true", help=SUPPRESS)  # the list is always of every project
    add("agents", agents.agents)
    # A default would overwrite the same option given before the action.
    ledger = add("savings", savings.savings, default=SUPPRESS)
    periods.add_window(ledger, DEFAULT_DAYS, days_help=t("route_scan.savings_days"))


def run(args: Namespace, context: Context) -> int:
    args.json = args.json or args.format == "json"
    return int(args.perform(args, context))


def _candidate_number(word: str) -> int:
    digits = word[1:] if word[:1] in ("R", "r") else word
    if not digits.isdecimal() or len(digits) > 9:
        raise ArgumentTypeError(t("route_scan.bad_id", value=text.plain(word)))
    return int(digits)

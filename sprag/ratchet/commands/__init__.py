"""`sprag ratchet`: its subcommands and their options."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable

from sprag import text
from sprag.messages import t
from sprag.ratchet import rules
from sprag.ratchet.commands import candidates, learn, promote, proposals, records, team, upkeep
from sprag.ratchet.learning import brief
from sprag.ratchet.rules import conditions, validity
from sprag.terminal import periods
from sprag.terminal.context import Context
from sprag.terminal.parser import Parser, add_json, add_scope, positive_int


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(action=records.list_rules, scope=None, all=False)
    add_json(parser)
    subcommands = parser.add_subparsers(metavar="COMMAND", parser_class=Parser)

    def add(name: str, action: Callable[[Namespace, Context], int], summary: str, scoped: bool = True) -> Parser:
        sub: Parser = subcommands.add_parser(name, help=summary, description=summary)
        sub.set_defaults(action=action, subcommand=name)
        add_json(sub)
        if scoped:
            add_scope(sub)
        return sub

    sub = add("candidates", candidates.list_candidates, t("ratchet.help_candidates"), scoped=False)
    start = sub.add_mutually_exclusive_group()
    start.add_argument("-d", "--days", type=positive_int, metavar="N", help=t("ratchet.help_days"))
    start.add_argument("--since", type=periods.local_date, metavar="DATE", help=t("history.since"))
    sub.add_argument("--until", type=periods.local_date, metavar="DATE", help=t("history.until"))
    sub.set_defaults(hours=None, default_days=periods.ALL_DAYS)
    sub.add_argument("-p", "--project", nargs="?", const=".", metavar="NAME", help=t("history.project"))
    sub.add_argument("--all", action="store_true", help=t("ratchet.help_all"))
    sub.add_argument("--dismissed", action="store_true", help=t("ratchet.help_dismissed"))

    sub = add("promote", promote.promote, t("ratchet.help_promote"))
    sub.add_argument("words", nargs="+", metavar="F1|TEXT", help=t("ratchet.help_promote_what"))
    sub.add_argument("--text", help=t("ratchet.help_text"))
    sub.add_argument("--level", choices=rules.LEVELS, default="note", help=t("ratchet.help_levels"))
    _add_trigger(sub)
    sub.add_argument("--replace", action="store_true", help=t("learn.help_replace"))
    sub.add_argument("--dry-run", action="store_true", help=t("ratchet.help_dry_run"))

    sub = add("evidence", learn.show_evidence, t("learn.help_evidence"), scoped=False)
    learn.add_window(sub)
    sub.add_argument("--page", type=positive_int, default=1, metavar="N", help=t("learn.help_page"))

    sub = add("propose", proposals.propose, t("learn.help_propose"), scoped=False)
    sub.add_argument("proposals", nargs="?", metavar="JSON", help=t("learn.help_proposals"))
    sub.epilog, sub.formatter_class = brief.SCHEMA, RawDescriptionHelpFormatter

    sub = add("dismiss", candidates.dismiss, t("ratchet.help_dismiss"), scoped=False)
    sub.add_argument("ids", nargs="+", metavar="F1", help=t("ratchet.help_id"))
    sub.add_argument("--undo", action="store_true", help=t("ratchet.help_dismiss_undo"))

    sub = add("list", records.list_rules, t("ratchet.help_list"))
    sub.add_argument("--all", action="store_true", help=t("ratchet.help_list_all"))

    sub = add("show", records.show, t("ratchet.help_show"))
    sub.add_argument("number", metavar="N|F1", help=t("ratchet.help_show_what"))

    sub = add("level", upkeep.edit, t("ratchet.help_level"))
    sub.add_argument("number", type=positive_int, metavar="N", help=t("ratchet.help_number"))
    sub.add_argument("level", choices=rules.LEVELS, help=t("ratchet.help_levels"))
    _add_trigger(sub)
    sub.set_defaults(words=[], text=None)

    sub = add("edit", upkeep.edit, t("ratchet.help_edit"))
    sub.add_argument("number", type=positive_int, metavar="N", help=t("ratchet.help_number"))
    sub.add_argument("words", nargs="*", metavar="TEXT", help=t("ratchet.help_new_text"))
    sub.add_argument("--text", help=t("ratchet.help_new_text"))
    _add_trigger(sub)
    sub.set_defaults(level=None)

    sub = add("rm", upkeep.remove, t("ratchet.help_rm"))
    sub.add_argument("numbers", nargs="+", type=positive_int, metavar="N", help=t("ratchet.help_number"))

    add("undo", upkeep.undo, t("ratchet.help_undo"))
    sub = add("prune", upkeep.prune, t("ratchet.help_prune"))
    sub.add_argument("--older-than", type=positive_int, default=3, metavar="MONTHS", help=t("ratchet.help_older_than"))
    sub.add_argument("--untracked", action="store_true", help=t("ratchet.help_untracked"))
    sub.add_argument("--tag", help=t("ratchet.help_tag"))
    sub.add_argument("--dry-run", action="store_true", help=t("ratchet.help_dry_run"))

    sub = add("pull", promote.pull, t("ratchet.help_pull"))
    sub.add_argument("--dry-run", action="store_true", help=t("ratchet.help_dry_run"))

    sub = add("check", team.check, t("rules.help_check"))
    sub.add_argument("files", nargs="*", metavar="FILE", help=t("rules.help_check_files"))
    sub = add("repo", team.switch_repository, t("rules.help_repo"), scoped=False)
    sub.add_argument("switch", nargs="?", choices=("on", "off"), help=t("rules.help_switch"))
    sub = add("adopt", team.adopt, t("rules.help_adopt"), scoped=False)
    sub.add_argument("numbers", nargs="+", type=positive_int, metavar="N", help=t("ratchet.help_number"))


def run(args: Namespace, context: Context) -> int:
    return int(args.action(args, context))


def _add_trigger(parser: ArgumentParser) -> None:
    parser.add_argument("--on", action="append", type=_trigger, metavar="TRIGGER", help=t("ratchet.help_on"))
    parser.add_argument("--unless", action="append", type=text.plain, metavar="GLOB", help=t("ratchet.help_unless"))
    for name in conditions.CONDITIONS:
        kind, metavar = (_trigger, "TRIGGER") if name == "needs" else (text.plain, "GLOB")
        parser.add_argument(
            validity.flag(name), action="append", type=kind, metavar=metavar, help=t(f"rules.help_{name}")
        )
    parser.add_argument("--forbids", action="store_true", help=t("learn.help_forbids"))
    parser.add_argument("--anyway", action="store_true", help=t("ratchet.help_anyway"))


def _trigger(word: str) -> str:
    trigger = text.plain(word)
    if trigger and (cause := validity.why_dead(trigger)):
        raise ArgumentTypeError(cause.rstrip("."))
    return trigger

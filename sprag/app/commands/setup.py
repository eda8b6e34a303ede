"""`sprag setup`: build the private environment now rather than on first need."""

from argparse import ArgumentParser, Namespace

from sprag import packages
from sprag.messages import t
from sprag.packages import build
from sprag.terminal.context import Context


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("group", nargs="?", choices=list(packages.GROUPS), help=t("setup.group"))
    parser.add_argument("--rebuild", action="store_true", help=t("setup.rebuild"))


def run(args: Namespace, context: Context) -> int:
    for group in [args.group] if args.group else packages.GROUPS:
        if args.rebuild:
            build.ensure(group, again=True)
        build.require(group)
        context.say(t("setup.ready", group=group))
    return 0

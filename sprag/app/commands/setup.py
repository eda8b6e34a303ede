"""`sprag setup`: build the private environment now rather than on first need."""

from argparse import ArgumentParser, Namespace

from sprag import packages
from sprag.errors import SpragError
from sprag.messages import t
from sprag.packages import build
from sprag.terminal.context import Context


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("group", nargs="?", choices=[*packages.GROUPS, "documents"], help=t("setup.group"))
    parser.add_argument("--rebuild", action="store_true", help=t("setup.rebuild"))


def run(args: Namespace, context: Context) -> int:
    groups = {None: list(packages.GROUPS), "documents": packages.READERS}.get(args.group, [args.group])
    failed = False
    for group in groups:
        if not packages.is_supported(group):
            context.say(t("packages.old_python", group=group))
            failed |= group == args.group
            continue
        try:
            if args.rebuild:
                build.ensure(group, again=True)
            build.require(group)
        except SpragError as error:  # the other groups do not depend on it
            context.warn(f"sprag: {error}")
            failed = True
        else:
            context.say(t("setup.ready", group=group))
    return int(failed)

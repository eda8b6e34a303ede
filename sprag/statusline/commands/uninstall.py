"""`sprag uninstall`: undo `sprag install`. History and rules stay."""

from argparse import ArgumentParser, Namespace

from sprag import text
from sprag.host import paths, settings
from sprag.messages import t
from sprag.statusline import installation, shims
from sprag.terminal.context import Context
from sprag.tune import state as tune


def configure(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace, context: Context) -> int:
    outcome = installation.uninstall()
    context.say(t(f"uninstall.{outcome.action}", path=text.path(settings.user_path())))
    if outcome.backup:
        context.say(t("install.backup", path=text.path(outcome.backup)))
    if installation.remove_command():
        context.say(t("uninstall.command", path=text.path(shims.command_path())))
    if levers := tune.active():
        context.say(t("uninstall.levers", ids=", ".join(dict.fromkeys(lever["id"] for lever in levers))))
    context.say(t("uninstall.kept", folder=text.path(paths.state())))
    return 0

"""`sprag install`: add the statusline to the user's settings, and a `sprag` command for the shell."""

import os
from argparse import SUPPRESS, ArgumentParser, Namespace

from sprag import text
from sprag.host import background, settings
from sprag.messages import t
from sprag.statusline import installation, shims, state
from sprag.terminal.context import Context


def configure(parser: ArgumentParser) -> None:
    earlier = parser.add_mutually_exclusive_group()
    earlier.add_argument("--replace", dest="stack", action="store_const", const=False, help=t("install.replace"))
    earlier.add_argument("--stack", dest="stack", action="store_const", const=True, help=t("install.stack"))
    parser.add_argument("-y", "--yes", "--no-input", action="store_true", help=SUPPRESS)  # it never asks


def run(args: Namespace, context: Context) -> int:
    outcome = installation.install(args.stack)
    state.OFFERED.claim()
    context.say(t(f"install.{outcome.action}", path=text.path(settings.user_path())))
    if outcome.backup:
        context.say(t("install.backup", path=text.path(outcome.backup)))
    if hidden_by := installation.state(context.directory).hidden_by:
        context.say(t("install.hidden", path=text.path(hidden_by)))
    if cause := settings.problems(context.directory).get(settings.user_path()):
        context.say(t("install.dropped", cause=cause))
    code = 0
    try:
        context.say(_add_command())
    except OSError as error:
        context.say(t("install.command_failed", path=text.path(shims.command_path()), reason=error.strerror))
        code = 1
    context.say(t("install.next"))
    background.start("scan", "--quiet")
    return code


def _add_command() -> str:
    path = shims.command_path()
    if taken := installation.add_command():
        return t("install.command_taken", path=text.path(taken))
    if shims.command_on_path():
        return t("install.command", path=text.path(path))
    return t("install.command_off_path", path=text.path(path), folder=text.path(os.path.dirname(path)))

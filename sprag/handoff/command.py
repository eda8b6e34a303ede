"""`sprag handoff`: write what a fresh session needs, from the transcript and git. No model is called."""

import os
from argparse import ArgumentParser, Namespace

from sprag import text
from sprag.errors import SpragError
from sprag.handoff import page, saving
from sprag.handoff.notes import Notes
from sprag.host import paths
from sprag.messages import t
from sprag.terminal import sessions
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json


def configure(parser: ArgumentParser) -> None:
    sessions.add_options(parser)
    parser.add_argument("--print", action="store_true", help=t("handoff.help_print"))
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    path = sessions.transcript(args, context)
    found = Notes(path)
    if not found.requests and args.transcript is None and args.session is None:
        path = sessions.latest(context.directory)  # a session opened only to ask for the handoff
        found = Notes(path)
    session_id = sessions.id_of(path) if path else ""
    content = saving.compose(found, session_id, context.directory, context.now)
    result = {"output": None, "tokens": page.tokens(content), "session": session_id or None, "resume_prompt": None}
    if args.print:
        if args.json:
            context.json({**result, "text": content})
        else:
            context.say(content.rstrip())
        return 0
    try:
        output, prompt = saved = saving.write(content, context.directory, context.now)
    except OSError as error:
        raise SpragError(t("handoff.unwritable", folder=text.path(context.directory), cause=error.strerror)) from None
    try:
        saving.make_wait(saved, session_id, context.directory, context.now)
    except OSError:
        context.warn(t("handoff.not_announced"))
    if args.json:
        context.json({**result, "output": output, "resume_prompt": prompt})
        return 0
    shown = text.plain(os.path.relpath(output) if output.startswith(context.cwd + os.sep) else paths.tilde(output))
    context.say(t("handoff.written", path=shown, tokens=text.count(page.tokens(content))))
    context.say(t("handoff.how_to_resume", prompt=prompt) if path else t("handoff.only_git"))
    return 0

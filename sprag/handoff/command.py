"""`sprag handoff`: write what a fresh session needs, from the transcript and git. No model is called."""

import os
from argparse import ArgumentParser, Namespace

from sprag import text
from sprag.errors import SpragError
from sprag.handoff import page, repository, state
from sprag.handoff.notes import Notes
from sprag.host import paths, project
from sprag.messages import t
from sprag.statusline.state import LIMITS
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
        path = sessions.latest(context.project)  # a session opened only to ask for the handoff
        found = Notes(path)
    session_id = sessions.id_of(path) if path else ""
    checkout = repository.read(context.directory)
    folder = checkout.folder if checkout else context.project
    content = page.Page(found, checkout, _caps(session_id, context)).render(folder, session_id, context.now)
    result = {"output": None, "tokens": page.tokens(content), "session": session_id or None, "resume_prompt": None}
    if args.print:
        if args.json:
            context.json({**result, "text": content})
        else:
            context.say(content.rstrip())
        return 0
    try:
        output, prompt = page.save(content, folder, context.now)
    except OSError as error:
        raise SpragError(t("handoff.unwritable", folder=text.path(folder), cause=error.strerror)) from None
    try:
        waiting = state.WAITING.of(project.key(context.project))
        waiting.write({"path": output, "session": session_id, "time": context.now})
    except OSError:
        context.warn(t("handoff.not_announced"))
    if args.json:
        context.json({**result, "output": output, "resume_prompt": prompt})
        return 0
    shown = text.plain(os.path.relpath(output) if output.startswith(context.cwd + os.sep) else paths.tilde(output))
    context.say(t("handoff.written", path=shown, tokens=text.count(page.tokens(content))))
    context.say(t("handoff.how_to_resume", prompt=prompt) if path else t("handoff.only_git"))
    return 0


def _caps(session_id: str, context: Context) -> list[page.Cap]:
    """The caps as the statusline last saw them; only it is told of them."""
    seen = LIMITS.of(session_id).read() if session_id else None
    names = {"five_hour": "5H", "seven_day": "7D", "spend_limit": t("handoff.spend_limit")}
    return [
        page.Cap(name, limit["used_percentage"], reset)
        for key, name in names.items()
        if isinstance(seen, dict) and (limit := seen.get(key)) and (reset := limit["resets_at"] or 0) > context.now
    ]

"""Which session a command is about: a named transcript, the running session, or the project's latest."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from sprag import text
from sprag.errors import SpragError
from sprag.host import paths, project
from sprag.messages import t
from sprag.terminal.context import Context
from sprag.transcript import discovery
from sprag.transcript.events import Response
from sprag.transcript.reader import Reader


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--transcript", metavar="FILE", help=t("harness.help_transcript"))
    group.add_argument("--session", metavar="ID", help=t("harness.help_session"))


def transcript(args: Namespace, context: Context) -> str | None:
    """The session's main transcript. None if the running session has written none yet, or the project has none."""
    if args.transcript is not None:
        path: str = os.path.abspath(os.path.expanduser(args.transcript))
        shown = text.path(path)
        if not os.path.isfile(path):
            raise SpragError(t("harness.no_file", path=shown))
        reader = Reader(path)
        if next(iter(reader), None) is None and any(reader.skipped.values()):
            raise SpragError(t("harness.not_transcript", path=shown))
        return path
    if args.session is not None:
        named = [path for path in _newest_first() if args.session and id_of(path).startswith(args.session)]
        if len({id_of(path) for path in named}) != 1:
            raise SpragError(t("harness.no_session", id=text.plain(args.session), n=len(named)))
        return named[0]
    return discovery.find_session(context.session_id) if context.session_id else latest(context.directory)


def latest(directory: str) -> str | None:
    """The newest session in which the model answered: of this worktree, or else of its project.

    Needs no index, so it works when that is in trouble.
    """
    wanted, worktree = project.key(project.root(directory)), project.key(project.checkout(directory))
    passed_over, of_project = set(), None
    for path in _newest_first():
        if os.path.dirname(path) not in passed_over and (folder := _folder_of(path)):
            if project.key(project.checkout(folder)) == worktree:
                return path
            if project.key(project.root(folder)) == wanted:
                of_project = of_project or path
            if folder.isascii():  # other letters all become dashes, so such projects can share a folder
                passed_over.add(os.path.dirname(path))
    return of_project


def id_of(path: str) -> str:
    return os.path.basename(path).removesuffix(".jsonl")


def _newest_first() -> list[str]:
    tops = paths.transcripts_dirs()
    return [
        path
        for path, _, _ in sorted(discovery.everything(), key=lambda found: found[2], reverse=True)
        if os.path.dirname(os.path.dirname(path)) in tops and not discovery.agent_of(path)
    ]


def _folder_of(path: str) -> str:
    try:
        reader = Reader(path)
        answered = any(isinstance(event, Response) for event in reader)
    except OSError:
        return ""
    return reader.parser.first_cwd if answered else ""

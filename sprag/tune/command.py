"""`sprag tune`: the settings that would have lowered this user's bill; applying them, and taking them back."""

from __future__ import annotations

import json
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from typing import Any, Literal

from sprag import text
from sprag.errors import SpragError, UsageError
from sprag.host import git, project, settings
from sprag.messages import t
from sprag.terminal import periods
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json, add_scope
from sprag.tune import changes, listing, state, survey
from sprag.tune.kinds import title_of

_LISTED_UNLESS_IGNORED = ("ls-files", "--cached", "--others", "--exclude-standard", "--")
Side = Literal["value", "previous"]


def configure(parser: ArgumentParser) -> None:
    periods.add_window(parser, survey.DEFAULT_DAYS)
    add_json(parser)
    parser.set_defaults(perform=listing.show)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    for name, perform in (("apply", apply), ("undo", undo)):
        summary = t(f"tune.help_{name}")
        action = actions.add_parser(name, help=summary, description=summary, prog=f"{parser.prog} {name}")
        action.set_defaults(perform=perform)
        action.add_argument("id", type=_id, metavar="T1", nargs="?" if name == "undo" else None)
        if name == "undo":
            action.add_argument("--all", action="store_true", default=SUPPRESS, help=t("tune.undo_all"))
        add_scope(action)
        action.add_argument("--json", action="store_true", default=SUPPRESS, help=t("cli.json"))


def run(args: Namespace, context: Context) -> int:
    args.perform(args, context)
    return 0


def apply(args: Namespace, context: Context) -> None:
    here = project.key(context.project)
    scope = here if args.scope == "project" else None
    proposal = next((each for each in state.PROPOSED.read() or [] if each["id"] == args.id), None)
    if not args.scope:
        shown = [_line("+", names, value) for names, value in (proposal["changes"] if proposal else [])]
        raise SpragError("\n".join([t("tune.needs_scope", id=args.id), *shown]))
    for earlier in reversed(state.active()):
        same = (earlier["id"], earlier["project"]) == (args.id, scope) and changes.is_in_place(earlier)
        if same and (not proposal or proposal["changes"] == earlier["changes"]):
            earlier["written"] = []
            _report(args, context, "applied", [(earlier, [t("tune.already", id=args.id)])])
            return
    if not proposal:
        raise SpragError(t("tune.not_proposed", id=args.id))
    if proposal["projects"] is not None and scope not in proposal["projects"]:
        raise SpragError(t("tune.other_scope", id=args.id))
    path = settings.local_path(context.project) if scope else settings.user_path()
    lever = changes.apply(proposal, scope, path, context.now)
    lines = [t("tune.applied", id=args.id, scope=listing.scope_of(lever), title=title_of(lever))]
    lines += _changed(lever, "previous", "value")
    lines.append(t("tune.begins_with_session" if lever["path"] else "tune.begins_now", id=args.id))
    lines += listing.overridden(lever, path, context)
    if scope and lever["written"] and git.ask(context.project, *_LISTED_UNLESS_IGNORED, path):
        lines.append(t("tune.not_ignored", path=text.path(path)))
    _report(args, context, "applied", [(lever, lines)])


def undo(args: Namespace, context: Context) -> None:
    if args.all == bool(args.id):
        raise UsageError(t("tune.undo_which"))
    here = project.key(context.project)
    levers = [each for each in state.active() if args.id in (None, each["id"])]
    if args.scope:
        levers = [each for each in levers if each["project"] == (here if args.scope == "project" else None)]
    if args.id:  # the same id may be applied in other projects too
        levers = [each for each in levers if each["project"] in (None, here)] or levers
        if not levers:
            raise SpragError(t("tune.not_applied", id=args.id))
    for lever in levers:
        if lever["path"]:
            settings.read(lever["path"])  # refuse before anything is changed
    _report(args, context, "undone", [_undo(lever, context) for lever in reversed(levers)])


def _undo(lever: state.Applied, context: Context) -> tuple[state.Applied, list[str]]:
    undone: state.Applied = {**lever, "written": changes.undo(lever, context.now)}
    lines = [t("tune.undone", id=lever["id"], scope=listing.scope_of(lever), title=title_of(lever))]
    lines += _changed(undone, "value", "previous")
    if undone["written"] != lever["written"]:
        lines.append(t("tune.changed_since", path=text.path(lever["path"])))
    return undone, lines


def _report(args: Namespace, context: Context, name: str, done: list[tuple[state.Applied, list[str]]]) -> None:
    if args.json:
        context.json({name: [{**listing.applied_json(lever, context), "messages": lines} for lever, lines in done]})
    else:
        context.say("\n".join(line for _, lines in done for line in lines) or t("tune.none_applied"))


def _changed(lever: state.Applied, removed: Side, added: Side) -> list[str]:
    lines = [
        _line(sign, each["names"], each[side])
        for each in lever["written"]
        for sign, side in (("-", removed), ("+", added))
        if each[side] is not None
    ]
    return [f"{text.path(lever['path'])}:", *lines] if lines else []


def _line(sign: str, names: list[str], value: Any) -> str:
    return f"  {sign} " + text.plain(f"{'.'.join(names)}: {json.dumps(value, ensure_ascii=False)}")


def _id(word: str) -> str:
    digits = word.strip().upper().removeprefix("T")
    if not digits.isdecimal() or len(digits) > 9:
        raise ArgumentTypeError(t("tune.bad_id", value=text.plain(word)))
    return f"T{int(digits)}"

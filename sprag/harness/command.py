"""`sprag harness`: score a session, keep the block in CLAUDE.md, and switch the checks and the gate."""

import os
from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

from sprag import backups, clock, config, text
from sprag.errors import SpragError
from sprag.harness import block, checks, ledger, session, state, teaching, wording
from sprag.host import gate, project
from sprag.messages import t
from sprag.terminal import sessions
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json, add_scope
from sprag.transcript import discovery

_MARKS = {checks.PASS: "✓", checks.FAIL: "✗", checks.NOT_APPLICABLE: "–"}
_FAILURES_SHOWN = 3


def configure(parser: ArgumentParser) -> None:
    parser.epilog = t("harness.epilog")
    actions = parser.add_subparsers(dest="action", metavar="ACTION")

    def action(name: str, summary: str) -> ArgumentParser:
        return actions.add_parser(name, help=summary, description=summary, argument_default=SUPPRESS)

    for checking in (parser, action("check", t("harness.help_check"))):
        sessions.add_options(checking)
        add_json(checking)
    init, uninit = action("init", t("harness.help_init")), action("uninit", t("harness.help_uninit"))
    add_scope(init)
    add_scope(uninit)
    init.add_argument("--force", action="store_true", help=SUPPRESS)  # the JavaScript Sprag needed it to refresh
    uninit.add_argument("--purge-ratchet", action="store_true", help=t("harness.help_purge"))
    for name, summary in (("on", t("harness.help_on")), ("off", t("harness.help_off"))):
        action(name, summary).add_argument("check", nargs="?", choices=checks.NAMES, default=None)
    wrong = action("wrong", t("harness.help_wrong"))
    wrong.add_argument("which", nargs="?", choices=checks.NAMES, default=None, help=t("harness.help_which"))
    wrong.add_argument("--check", action="append", default=[], metavar="COMMAND", help=t("harness.help_own_check"))
    wrong.add_argument("--not-code", action="append", default=[], metavar="GLOB", help=t("harness.help_not_code"))
    wrong.add_argument("--undo", action="store_true", default=False, help=t("harness.help_undo"))
    sessions.add_options(wrong)
    add_json(wrong)
    action("gate", t("harness.help_gate")).add_argument("state", nargs="?", choices=("on", "off"), default=None)


def run(args: Namespace, context: Context) -> int:
    actions = {"init": _edit_block, "uninit": _edit_block, "on": _switch, "off": _switch, "gate": _gate}
    return {**actions, "wrong": _wrong}.get(args.action, _check)(args, context)


def _read(args: Namespace, context: Context) -> tuple[session.Reading, str, str]:
    """The session, its id, and the project whose rules it answers to."""
    path = sessions.transcript(args, context)
    session_id = sessions.id_of(path) if path else ""
    reading = session.resume(path, session_id)
    root = reading.advance()["root"]
    named = (args.transcript or args.session) and os.path.isdir(root)
    return reading, session_id, project.root(root) if named else context.project


def _check(args: Namespace, context: Context) -> int:
    reading, session_id, root = _read(args, context)
    book = reading.book
    verdicts, rules = session.judge(book, session_id, root)
    if args.json:
        found = {name: _as_json(name, verdict, rules) for name, verdict in verdicts.items()}
        context.json({"score": checks.score(verdicts), "session": session_id or None, "rules": rules, "checks": found})
    else:
        _show(verdicts, rules, book, session_id, context)
    return 1 if checks.failed(verdicts) else 0


def _as_json(name: str, verdict: checks.Verdict, rules: dict[str, int]) -> dict[str, Any]:
    failures = [
        {"request": case["request"], "time": case["time"], "cause": case["cause"], "text": wording.failure(case)}
        for case in verdict.failures
    ]
    return {
        "status": verdict.status,
        "detail": wording.detail(name, verdict, rules),
        "passed": len(verdict.cases) - len(failures),
        "total": len(verdict.cases),
        "off": verdict.off,
        "scored": verdict.scored,
        "failures": failures,
    }


def _show(
    verdicts: dict[str, checks.Verdict], rules: dict[str, int], book: ledger.Ledger, session_id: str, context: Context
) -> None:
    if session_id:
        name = text.plain(session_id[:8] if len(session_id) == 36 else session_id)
        context.say(t("harness.title", score=checks.score(verdicts), session=name, n=book["request"]["number"]))
    else:
        context.say(t("harness.title_empty"))
    context.say()
    for name, verdict in verdicts.items():
        status = verdict.status if verdict.scored else checks.NOT_APPLICABLE
        context.say(f"{_MARKS[status]} {name:<11}  {status:<4}  {wording.detail(name, verdict, rules)}")
        failures = verdict.failures if status == checks.FAIL else []
        if len(failures) > _FAILURES_SHOWN:
            context.say("    " + t("harness.earlier", n=len(failures) - _FAILURES_SHOWN))
        for case in failures[-_FAILURES_SHOWN:]:
            when = clock.local_minute(case["time"]).removeprefix(clock.local_day(context.now) + " ")
            place = t("harness.place", when=when, request=case["request"], prompt=case["prompt"])
            context.say("    " + text.clip(place, max(40, context.columns - 4)))
            context.say("      " + wording.failure(case))
    if advice := _advice(verdicts, context):
        context.say("\n" + "\n".join(advice))


def _advice(verdicts: dict[str, checks.Verdict], context: Context) -> list[str]:
    failed, notes = checks.failed(verdicts), []
    if not config.get("harness.enabled"):
        notes.append(t("harness.is_off"))
    elif marked := block.switched_off_by(context.project, context.directory):
        notes.append(t("harness.marked_off", path=text.path(marked)))
    elif {checks.EVIDENCE, checks.PLAN_VERIFY}.intersection(failed) and not config.get("harness.gate"):
        notes.append(t("harness.try_gate"))
    if checks.SAFE_PATH in failed and not session.has_block(context.project):
        notes.append(t("harness.try_init"))
    return [*notes, t("harness.try_wrong")] if failed else notes


def _wrong(args: Namespace, context: Context) -> int:
    reading, session_id, root = _read(args, context)
    key = reading.project or project.key(root)
    if args.undo:
        teaching.undo(key, session_id)
        marked = []
    else:
        verdicts = session.judge(reading.book, session_id, root)[0]
        teaches = bool(args.check or args.not_code)
        about = [args.which] if args.which else (checks.EVIDENCE, checks.PLAN_VERIFY) if teaches else checks.NAMES
        teaching.teach(key, root, args.check, args.not_code)
        marked = teaching.mark_wrong(session_id, reading.book, verdicts, about)
        if not marked and not teaches:
            raise SpragError(t("harness.nothing_wrong"))
    if context.session_id:
        _renew_chip(context)
    taught = teaching.taught_in(key)
    if args.json:
        context.json({"marked": [wording.failure(case) for case in marked], **taught})
        return 0
    for case in marked:
        context.say(t("harness.marked_wrong", problem=wording.failure(case)))
    for name, values in (("checks", taught["checks"]), ("not_code", taught["not_code"])):
        if values:
            context.say(t(f"harness.taught_{name}", values=", ".join(f"`{text.plain(each)}`" for each in values)))
    if args.undo:
        context.say(t("harness.undone"))
    elif not args.check and not args.not_code and any("kind" not in case["facts"] for case in marked):
        context.say(t("harness.how_to_teach"))
    return 0


def _edit_block(args: Namespace, context: Context) -> int:
    from sprag.ratchet import rules

    scope = getattr(args, "scope", None) or "project"
    # In a worktree, the CLAUDE.md that is loaded is the worktree's own.
    in_checkout = os.path.isfile(os.path.join(context.directory, ".git"))
    location = block.path(scope, context.directory if in_checkout else context.project)
    change = block.add(location, context.now) if args.action == "init" else block.remove(location, context.now)
    context.say(t(f"harness.block_{change.outcome}", path=text.path(location)))
    if change.backup:
        context.say(t("harness.backup", path=text.path(change.backup)))
    rule_file = rules.path(scope, context.project)
    if args.action == "init" and not os.path.exists(rule_file):
        rules.ensure_file(rule_file)
        context.say(t("harness.rule_file_made", path=text.path(rule_file)))
    elif "purge_ratchet" in args and os.path.isfile(rule_file):
        backup = backups.dated(rule_file, gate.read(rule_file), context.now)
        gate.remove(rule_file)
        context.say(t("harness.purged", path=text.path(rule_file), backup=text.path(backup)))
    return 0


def _switch(args: Namespace, context: Context) -> int:
    from sprag.config import edit

    on = args.action == "on"
    if args.check:
        off = [name for name in config.get("harness.off") if name != args.check] + ([] if on else [args.check])
        edit.update({"harness.off": off})
        context.say(t("harness.check_on" if on else "harness.check_off", check=args.check))
    else:
        edit.update({"harness.enabled": on})
        context.say(t("harness.is_on" if on else "harness.is_off"))
    if context.session_id:
        _renew_chip(context)
    if on and (marked := block.switched_off_by(context.project, context.directory)):
        context.say(t("harness.marked_off", path=text.path(marked)))
    return 0


def _renew_chip(context: Context) -> None:
    """So that the statusline follows a switch at once, not at the next tool call."""
    if not config.get("harness.enabled") or block.switched_off_by(context.project, context.directory):
        state.CHIP.of(context.session_id).forget()
    else:
        book = session.resume(discovery.find_session(context.session_id), context.session_id).advance()
        session.publish(book, context.session_id, context.project, context.now)


def _gate(args: Namespace, context: Context) -> int:
    if args.state:
        from sprag.config import edit

        edit.update({"harness.gate": args.state == "on"})
    context.say(t("harness.gate_on" if config.get("harness.gate") else "harness.gate_off"))
    if config.get("harness.gate") and not config.get("harness.enabled"):
        context.say(t("harness.is_off"))
    return 0

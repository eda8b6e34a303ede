"""`ratchet check`, `repo` and `adopt`: rules that several people share."""

import os
from argparse import Namespace

from sprag import text
from sprag.errors import SpragError
from sprag.host import imports, paths, project
from sprag.messages import t
from sprag.ratchet import rules, state
from sprag.ratchet.commands import choice
from sprag.ratchet.rules import briefing, edits, review
from sprag.ratchet.tracking import record
from sprag.terminal.context import Context


def check(args: Namespace, context: Context) -> int:
    """Needs no history and writes nothing, so that it runs in CI."""
    here = rules.files(context.project, context.directory)
    usual = [each for each in here if here[each] == (args.scope or "project") and os.path.lexists(each)]
    if args.scope != "global":  # a commit in a worktree must not fail for a fault in the main checkout
        usual = [each for each in usual if project.checkout(_folder_of(each)) == project.checkout(context.directory)]
    findings: list[review.Finding] = []
    count = 0
    named = list(dict.fromkeys(map(os.path.abspath, args.files))) or usual
    for file_path in named:
        if not os.path.lexists(file_path):
            raise SpragError(t("rules.no_file", path=text.path(file_path)))
        found = review.of_file(file_path, shared=True)
        if here.get(file_path) == "global":
            found = [each for each in found if each.kind != "home-path"]
        listed = [] if any(each.kind == "unreadable" for each in found) else rules.parse(rules.read(file_path))
        given = briefing.Briefing(listed, [])
        if given.left_out and not imports.is_imported(file_path, _folder_of(file_path)):
            found.append(review.Finding("size", file_path, 0, t("rules.over_cap", n=len(given.left_out))))
        findings += found
        count += len(listed)
    if args.json:
        described = [
            {"kind": each.kind, "file": each.path, "line": each.line, "message": each.cause} for each in findings
        ]
        context.json({"files": named, "rules": count, "findings": described})
    else:
        for finding in findings:
            is_below = finding.path.startswith(os.path.join(context.cwd, ""))
            context.say(str(finding._replace(path=os.path.relpath(finding.path)) if is_below else finding))
        context.say(t("rules.findings", n=len(findings)) if findings else t("rules.checked", n=count))
    return int(bool(findings))


def switch_repository(args: Namespace, context: Context) -> int:
    off = state.REPOSITORY_OFF.of(context.project)
    if args.switch == "off":
        off.claim()
    elif args.switch == "on":
        off.forget()
    if args.switch and off.exists() != (args.switch == "off"):
        raise SpragError(t("rules.not_switched", path=text.path(paths.state())))
    theirs = [rule for rule in rules.listed(context.project, context.directory) if not rule.is_own]
    if args.json:
        context.json({"enabled": not off.exists(), "rules": list(map(record.describe, theirs))})
        return 0
    context.say(t("rules.repo_off" if off.exists() else "rules.repo_on", n=len(theirs)))
    if off.exists() and any(imports.is_imported(each, context.directory) for each in {rule.path for rule in theirs}):
        context.say(t("rules.repo_imported"))
    return 0


def adopt(args: Namespace, context: Context) -> int:
    args.scope = "project"
    chosen = choice.rules_numbered(args, context, args.numbers, [])
    edits.adopt(chosen)
    if args.json:
        context.json({"adopted": [{**record.describe(rule), "own": True} for rule in chosen]})
    else:
        for rule in chosen:
            context.say(t("rules.adopted", rule=choice.label(rule), text=text.plain(rule.text)))
    return 0


def _folder_of(rule_file: str) -> str:
    return os.path.dirname(os.path.dirname(rule_file))

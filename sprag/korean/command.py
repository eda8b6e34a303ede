"""`sprag korean`: lint files, and set what the hook does."""

from __future__ import annotations

import os
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterator
from io import BufferedReader
from unicodedata import normalize

from sprag import config, encoding, text
from sprag.config import validity
from sprag.errors import LinkRefused, UsageError
from sprag.host import gate
from sprag.korean import lint, scope
from sprag.korean.finding import ERROR, Finding
from sprag.messages import t
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json

STDIN = "-"
_MODES = ("block", "warn", "off")
_SCOPES = ("prose", "all")


def configure(parser: ArgumentParser) -> None:
    add_json(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")

    def action(name: str, summary: str, *aliases: str) -> ArgumentParser:
        added = actions.add_parser(name, aliases=aliases, help=summary, description=summary)
        added.add_argument("--json", action="store_true", default=SUPPRESS, help=t("cli.json"))
        return added

    check = action("lint", t("korean.help_lint"))
    check.add_argument("paths", nargs="*", metavar="FILE", help=t("korean.help_paths"))
    check.add_argument("--fix", action="store_true", help=t("korean.help_fix"))
    check.add_argument("--errors-only", action="store_true", help=t("korean.help_errors_only"))
    check.add_argument("--allow", action="append", default=[], metavar="WORD", help=t("korean.help_allow_once"))
    action("status", t("korean.help_status"), "show")
    action("on", t("korean.help_on"))
    action("off", t("korean.help_off"))
    action("scope", t("korean.help_scope")).add_argument("scope", choices=_SCOPES)
    allow = action("allow", t("korean.help_allow"))
    allow.add_argument("words", nargs="*", metavar="WORD", help=t("korean.help_words"))
    allow.add_argument("--remove", action="store_true", help=t("korean.help_remove"))


def run(args: Namespace, context: Context) -> int:
    changes = _requested_settings(args)
    if args.action == "lint" and not changes:
        return _lint(args, context)
    if changes:
        from sprag.config import edit

        edit.update(changes)
    _status(context, args.json)
    return 0


def _requested_settings(args: Namespace) -> dict[str, object]:
    if args.action == "on":
        return {"korean.enabled": True, **({"korean.lint": None} if config.get("korean.lint") == "off" else {})}
    if args.action == "off":
        return {"korean.enabled": False}
    if args.action == "scope":
        return {"korean.scope": args.scope}
    if args.action == "allow":
        return _allow_list(args.words, args.remove)
    if args.action == "lint" and not args.fix:
        if len(args.paths) == 1 and args.paths[0] in _MODES:
            return {"korean.lint": args.paths[0]}
        if args.paths[:1] == ["scope"] and not os.path.exists("scope"):
            if len(args.paths) != 2 or args.paths[1] not in _SCOPES:
                raise UsageError(t("korean.bad_scope"))
            return {"korean.scope": args.paths[1]}
    return {}


def _allow_list(given: list[str], remove: bool) -> dict[str, object]:
    words = [normalize("NFC", text.plain(word)) for word in given]
    if not all(words) or (remove and not words):
        raise UsageError(t("korean.no_word"))
    if not words:
        return {}
    validity.require_valid()  # else an unread list would be overwritten
    current = config.get("korean.allow")
    if not remove:
        return {"korean.allow": list(dict.fromkeys([*current, *words]))}
    if unknown := [word for word in words if word not in current]:
        raise UsageError(t("korean.not_allowed", word=unknown[0]))
    return {"korean.allow": [word for word in current if word not in words] or None}


def _status(context: Context, as_json: bool) -> None:
    settings = {name: config.get(f"korean.{name}") for name in ("enabled", "lint", "scope", "allow")}
    if problem := validity.problem():
        context.warn(problem)
    if as_json:
        context.json(settings)
        return
    if not settings["enabled"] or settings["lint"] == "off":
        context.say(t("korean.status_off"))
    else:
        context.say(t("korean.status_block") if settings["lint"] == "block" else t("korean.status_warn"))
    extensions = " ".join(scope.PROSE_EXTENSIONS)
    context.say(t("korean.scope_all") if settings["scope"] == "all" else t("korean.scope_prose", extensions=extensions))
    allowed = text.plain(", ".join(settings["allow"]))
    context.say(t("korean.allowed", words=allowed) if allowed else t("korean.allowed_none"))


class _Run:
    """The results of one `lint`, over all its files."""

    def __init__(self, args: Namespace, directory: str) -> None:
        self._directory = directory
        self._folders = list(filter(os.path.isdir, args.paths))  # each may be another clone
        self._fix = args.fix
        self._errors_only = args.errors_only
        self._allow = [*config.get("korean.allow"), *args.allow]
        self.files = 0
        self.findings: list[tuple[str, Finding]] = []
        self.fixed: list[tuple[str, Finding]] = []
        self.failed: list[tuple[str, str]] = []
        self.skipped: list[tuple[str, str]] = []
        self.output: bytes | None = None  # standard input, fixed

    def read(self, path: str, named: bool) -> None:
        try:
            if path == STDIN:
                self._check(path, sys.stdin.buffer.read(), named)
            else:
                for folder in self._folders:
                    gate.check(path, folder)
                self._check(path, gate.read(path, self._directory), named)
        except LinkRefused as error:
            (self.failed if named else self.skipped).append((path, str(error.strerror)))
        except OSError as error:
            self.failed.append((path, error.strerror or str(error)))

    def _check(self, path: str, data: bytes, named: bool) -> None:
        saved = encoding.Saved(data, cp949=True)
        if not saved.is_readable():
            if named or b"\0" not in data:  # a binary in a folder is skipped silently
                (self.failed if named else self.skipped).append((path, t("korean.not_text")))
            return
        syntax = scope.MARKDOWN if path == STDIN else scope.syntax(path)
        if self._fix:
            result, fixed, remaining = lint.fix(saved.text, syntax, self._allow)
        else:
            result, fixed, remaining = saved.text, [], lint.check(saved.text, syntax, self._allow)
        self.files += 1
        self.findings += [(path, finding) for finding in remaining if finding.level == ERROR or not self._errors_only]
        if path == STDIN and self._fix:
            self.output = saved.encode(result)
        elif fixed:
            if not os.access(path, os.W_OK):  # replacing the file would get round its permissions
                self.failed.append((path, t("korean.read_only")))
                return
            gate.write(path, saved.encode(result), self._directory)
        self.fixed += [(path, finding) for finding in fixed]


def _lint(args: Namespace, context: Context) -> int:
    if not args.paths and not _is_piped():
        raise UsageError(t("korean.no_files"))
    if problem := validity.problem():
        context.warn(problem)
    done = _Run(args, context.directory)
    for path, named in _files(args.paths or [STDIN], done):
        done.read(path, named)
    for path, cause in done.failed:
        context.warn("sprag: " + t("korean.failed", path=text.plain(path), cause=cause))
    for path, cause in done.skipped:
        context.warn("sprag: " + t("korean.skipped", path=text.plain(path), cause=cause))
    errors = sum(finding.level == ERROR for _, finding in done.findings)
    if args.json:
        context.json(_as_json(done, errors))
    elif done.output is not None:
        sys.stdout.buffer.write(done.output)
        context.warn(_report(done, errors))
    elif done.files or not done.failed:
        context.say(_report(done, errors))
    return 1 if errors or done.failed else 0


def _is_piped() -> bool:
    """Whether there is text on standard input. A pass on no input at all would be taken for a clean file."""
    stream = sys.stdin and sys.stdin.buffer
    return isinstance(stream, BufferedReader) and not stream.isatty() and bool(stream.peek(1))


def _files(paths: list[str], done: _Run) -> Iterator[tuple[str, bool]]:
    """Each file once, and whether it was named. A named file is read whatever the scope."""
    seen = set()
    for given in paths:
        is_folder = given != STDIN and os.path.isdir(given)
        for path in _walk(given, done) if is_folder else [given]:
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                yield path, not is_folder


def _walk(root: str, done: _Run) -> Iterator[str]:
    def unreadable(error: OSError) -> None:
        done.failed.append((str(error.filename), error.strerror or str(error)))

    for folder, subfolders, names in os.walk(root, onerror=unreadable):
        subfolders[:] = sorted(set(subfolders) - scope.SKIPPED_FOLDERS)
        for name in sorted(names):
            path = os.path.join(folder, name)
            if scope.covers(path, config.get("korean.scope"), root) and os.path.isfile(path):
                yield path.removeprefix(os.curdir + os.sep) if name != STDIN else path


def _report(done: _Run, errors: int) -> str:
    language = config.language()
    rows = [f"{_place(path, finding)} {t('korean.fixed')}: {_change(finding)}" for path, finding in done.fixed]
    explained = set()
    for path, finding in done.findings:
        level = t("korean.error") if finding.level == ERROR else t("korean.advice")
        rows.append(f"{_place(path, finding)} {level}: {_change(finding)} [{finding.rule}]")
        if (hint := finding.hint(language)) not in explained:
            explained.add(hint)
            rows.append(f"    {hint}")
    counts = [t("korean.errors", n=errors)]
    if advice := len(done.findings) - errors:
        counts.append(t("korean.advice_count", n=advice))
    if done.fixed:
        counts.append(t("korean.fixed_count", n=len(done.fixed)))
    rows.append(t("korean.summary", n=done.files, counts=", ".join(counts)))
    if exact := sum(finding.exact for _, finding in done.findings):
        rows.append(t("korean.fixable", n=exact))
    return "\n".join(rows)


def _place(path: str, finding: Finding) -> str:
    return f"{text.plain(path)}:{finding.line}:{finding.column}:"


def _change(finding: Finding) -> str:
    return text.plain(finding.text) + (f" → {finding.fix}" if finding.fix else "")


def _as_json(done: _Run, errors: int) -> dict[str, object]:
    def row(path: str, finding: Finding) -> dict[str, object]:
        fields = ("line", "column", "family", "rule", "level", "text", "fix", "exact")
        return {"file": path, **{name: getattr(finding, name) for name in fields}, "hint": finding.hint(language)}

    language = config.language()
    output = None if done.output is None else encoding.Saved(done.output, cp949=True)
    return {
        "findings": [row(*each) for each in done.findings],
        "fixed": [row(*each) for each in done.fixed],
        "files": done.files,
        "errors": errors,
        "unread": [{"file": path, "reason": cause} for path, cause in (*done.failed, *done.skipped)],
        "output": output and output.bom + output.text,
    }

"""`sprag compact-window`: name the auto-compact window in force, and set it."""

from __future__ import annotations

import json
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from sprag import config, text
from sprag.config import edit
from sprag.errors import SpragError, UsageError
from sprag.host import compaction, settings
from sprag.messages import t
from sprag.pricing import models, recent
from sprag.statusline import fill, state
from sprag.statusline.payload import Fields
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json, add_scope
from sprag.transcript import discovery


def configure(parser: ArgumentParser) -> None:
    actions = ["status", "set", "on", "off"]
    parser.add_argument("action", nargs="?", choices=actions, default="status", help=t("compact_window.action"))
    add_scope(parser)
    parser.add_argument("--value", type=_size, metavar="SIZE", help=t("compact_window.value"))
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    if args.action != "set" and (args.value or args.scope):
        raise UsageError(t("compact_window.only_for_set"))
    lines, written = [], ""
    if args.action in ("on", "off"):
        edit.update({"compact_window.enabled": args.action == "on"})
        lines.append(t(f"compact_window.{args.action}"))
    elif args.action == "set":
        if not args.scope:
            raise SpragError(t("compact_window.needs_scope"))
        written = settings.user_path() if args.scope == "global" else settings.project_path(_directory(context))
        lines += _set(written, args.value, _directory(context))
    _report(lines, written, context, args.json)
    return 0


def _set(path: str, value: int | None, directory: str) -> list[str]:
    settings.read(path)  # refuse a broken file before reasoning as if it were empty
    order = settings.all_paths(directory)
    weaker = [layer for layer in settings.in_force(directory) if layer[0] in order[order.index(path) :]]
    present = compaction.lowest_replaced(weaker, path)
    if value is None and present < compaction.ADVISED:
        return [t("compact_window.not_raised", size=text.count(present))]
    size = value or compaction.ADVISED
    backup = settings.edit(path, lambda before: settings.with_value(before, compaction.KEY, size))
    done = t("compact_window.set", size=text.count(size), path=text.path(path))
    return [done, t("install.backup", path=text.path(backup))] if backup else [done]


def _report(lines: list[str], written: str, context: Context, as_json: bool) -> None:
    directory = _directory(context)
    layers = settings.in_force(directory)
    model, largest = _model(context.session_id, layers)
    window = compaction.effective(layers, model, largest)
    per_model = {
        name: compaction.effective(layers, name, fill.model_window(name, layers))
        for _, content in layers
        for name in compaction.by_model(content)
    }
    per_model = {name: own for name, own in per_model.items() if own.source == "model-setting" and own != window}
    enabled = config.get("compact_window.enabled")
    warning = enabled and window.too_large
    ignored = _ignored(directory, layers)
    if as_json:
        context.json(
            {
                "window": window.tokens,
                "starts_at": window.start or None,
                "moved_by": window.moved_by or None,
                "source": window.source,
                "path": window.path or None,
                "model": model or None,
                "model_window": largest,
                "by_model": {name: own.tokens for name, own in per_model.items()},
                "warning": warning,
                "warning_enabled": enabled,
                "ignored": ignored,
                "messages": lines,
            }
        )
        return
    status = "status" if not window.moved_by else "status_moved" if window.start else "status_off"
    sizes = {"size": text.count(window.tokens), "start": text.count(window.start)}
    lines.append(t(f"compact_window.{status}", source=_source(window, model), name=window.moved_by, **sizes))
    if window.source != "default" and window.asked > window.tokens:
        lines.append(t("compact_window.capped", asked=text.count(window.asked), size=text.count(window.tokens)))
    if written and _overridden(window, written, directory):
        lines.append(t(f"compact_window.overridden_{window.source}", path=text.path(written)))
    for name, own in per_model.items():
        lines.append(
            t("compact_window.per_model", model=_label(name), size=text.count(own.tokens), path=text.path(own.path))
        )
    lines += ignored
    if warning:
        lines.append(t("compact_window.too_large", remedy=_remedy(window, directory)))
    context.say("\n".join(lines))


def _directory(context: Context) -> str:
    """The host reads the settings of the folder that it starts in. A shell may be in a subfolder, or in a worktree."""
    if os.environ.get("CLAUDE_PROJECT_DIR"):
        return context.directory
    here, root = Path(context.cwd).resolve(), Path(context.project)
    for folder in (here, *here.parents):
        own_settings = (folder / ".claude").is_dir() and folder != Path.home().resolve()
        if folder == root or own_settings or (folder / ".git").is_file():
            return str(folder)
    return str(here)


def _model(session_id: str, layers: compaction.Layers) -> tuple[str, int]:
    """This session's model and its own window; in a shell, those that a new session would get."""
    reading = Fields(state.CONTEXT.of(session_id).read() if session_id else None)
    if largest := reading.number("model_window", 1):
        return reading.text("model"), int(largest)
    latest = recent.read((discovery.find_session(session_id) if session_id else None) or "")
    model = latest.model or compaction.chosen_model(layers)
    return model, fill.model_window(model, layers, latest.tokens or 0)


def _source(window: compaction.Window, model: str) -> str:
    source = "variable_in_file" if window.source == "variable" and window.path else window.source
    if source == "default" and window.tokens < window.asked:
        source = "model"
    return t(f"compact_window.from_{source}", path=text.path(window.path), model=_label(model))


def _overridden(window: compaction.Window, written: str, directory: str) -> bool:
    order = settings.all_paths(directory)
    if window.source in ("variable", "default"):
        return window.source == "variable"
    same_file = window.path == written and window.source == "model-setting"
    return same_file or order.index(window.path) < order.index(written)


def _remedy(window: compaction.Window, directory: str) -> str:
    scopes = {settings.project_path(directory): "project", settings.user_path(): "global"}
    if window.source == "setting" and window.path in scopes:
        return t("compact_window.remedy_set", scope=scopes[window.path])
    return t("compact_window.remedy_model" if window.source == "model-setting" else "compact_window.remedy_there")


def _ignored(directory: str, layers: compaction.Layers) -> list[str]:
    """What the host passes over without a word."""
    notes = [t("compact_window.file_ignored", cause=cause) for cause in settings.problems(directory).values() if cause]
    for path, content in layers:
        if compaction.KEY in content and not compaction.accepted(content[compaction.KEY]):
            value = text.clip(json.dumps(content[compaction.KEY]), 30)
            notes.append(t("compact_window.value_ignored", value=value, path=text.path(path)))
    return notes


def _label(model: str) -> str:
    return text.clip(text.plain(models.label(model)), 60)


def _size(word: str) -> int:
    size = compaction.parse_size(word)
    if size is None or not compaction.SMALLEST <= size <= compaction.LARGEST:
        raise ArgumentTypeError(t("compact_window.bad_size", value=text.plain(word)))
    return size

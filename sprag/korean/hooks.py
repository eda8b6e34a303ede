"""The Korean lint during a session. These run on every tool call, so the rules load only once there is Korean."""

from __future__ import annotations

import os

from sprag import config, encoding
from sprag.host import gate
from sprag.host.hook import Answer, Event

_WRITE_SIGNS = (">", "tee ", "tee-object", "set-content", "add-content", "out-file")
_MAX_BYTES = 16_000_000  # more could not be read within the hook's time


def lint_edit(event: Event) -> Answer | None:
    """Judge what a Write or an Edit adds, before it reaches the file."""
    if event.tool_name not in ("Write", "Edit", "MultiEdit"):
        return None
    given = event.tool_input
    edits = given.get("edits") if event.tool_name == "MultiEdit" else [given]
    edits = [edit for edit in edits if isinstance(edit, dict)] if isinstance(edits, list) else []
    field = "content" if event.tool_name == "Write" else "new_string"
    path = given.get("file_path")
    if not isinstance(path, str) or not any(_has_korean(edit.get(field)) for edit in edits) or not _is_on():
        return None
    path = os.path.normpath(os.path.join(event.cwd, os.path.expanduser(path)))
    if not _in_scope(path, event):
        return None
    from sprag.korean import changes, feedback, scope

    before = _read(path, event)
    after: str | None = before
    for edit in edits:
        new, old = _normalized(edit.get(field)), _normalized(edit.get("old_string"))
        if event.tool_name == "Write":
            after = new
        elif after is not None:
            after = changes.edited(after, old, new, edit.get("replace_all") is True)
    if after is None:  # Claude Code will refuse this edit itself
        return None
    findings = changes.added(before, after, scope.syntax(path), config.get("korean.allow"))
    about = feedback.Feedback(event.session_id, path, event.directory)
    if config.get("korean.lint") == "block" and (reason := about.denial(findings)):
        return Answer(deny=reason)
    return Answer(context=note) if (note := about.note(findings)) else None


def lint_shell_writes(event: Event) -> Answer | None:
    """Advise on prose that a shell command has written."""
    line = event.tool_input.get("command")
    if event.tool_name not in ("Bash", "PowerShell") or not isinstance(line, str) or not _may_write_in_scope(line):
        return None
    notes = []
    for path, appended in _written_files(line, event).items():
        if _in_scope(path, event) and _has_korean(text := _read(path, event)):
            from sprag.korean import changes, feedback, lint, scope

            findings = lint.check(text, scope.syntax(path), config.get("korean.allow"))
            # What a command appends can be told from the rest only when the command spells it out.
            if appended and _has_korean(line):
                findings = changes.appended(findings, text, line)
            notes.append(feedback.Feedback(event.session_id, path, event.directory).note(findings))
    return Answer(context="\n".join(filter(None, notes))) if any(notes) else None


def _is_on() -> bool:
    return bool(config.get("korean.enabled")) and config.get("korean.lint") != "off"


def _in_scope(path: str, event: Event) -> bool:
    from sprag.korean import scope

    return scope.covers(path, config.get("korean.scope"), event.directory)


def _has_korean(text: object) -> bool:
    """By UTF-8 lead bytes, with no pattern to compile: these begin nothing but Hangul, and no sentence lacks them."""
    if not isinstance(text, str) or text.isascii():
        return False
    data = text.encode("utf-8", "replace")
    return b"\xec" in data or b"\xeb" in data or b"\xe1\x84" in data


def _normalized(text: object) -> str:
    return text.removeprefix(encoding.BOM).replace("\r\n", "\n") if isinstance(text, str) else ""


def _read(path: str, event: Event) -> str:
    """Empty for a file that is absent, huge, behind a refused link or not text."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _MAX_BYTES:
            return ""
        saved = encoding.Saved(gate.read(path, event.directory), cp949=True)
    except (OSError, ValueError):
        return ""
    return _normalized(saved.text) if saved.is_readable() else ""


def _may_write_in_scope(line: str) -> bool:
    for harmless in ("2>&1", ">&2", ">/dev/null", "> /dev/null"):
        line = line.replace(harmless, "")
    line = line.lower()
    if not any(sign in line for sign in _WRITE_SIGNS) or not _is_on():
        return False
    from sprag.korean import scope

    return config.get("korean.scope") == "all" or any(extension in line for extension in scope.PROSE_EXTENSIONS)


def _written_files(line: str, event: Event) -> dict[str, bool]:
    """Each file that the line wrote -> whether it was only appended to."""
    from sprag.calls import cmdlets, parse

    written: dict[str, bool] = {}
    moved = ""
    for command in parse.of_tool(event.tool_name, line):
        if command.program.lower() in ("cd", "pushd", "set-location", "push-location") and command.arguments:
            moved = os.path.join(moved, _expanded(command.arguments[-1]))
        targets = command.written_files
        if event.tool_name == "PowerShell":
            targets = [target.replace("\\", "/") for target in cmdlets.written_files(command)]
        for target in targets:
            # The payload's folder is the one after the line ran, which may or may not reflect its `cd`.
            folders = (os.path.join(event.cwd, moved), event.cwd, os.path.join(event.directory, moved), event.directory)
            places = [os.path.normpath(os.path.join(folder, _expanded(target))) for folder in folders]
            if existing := [place for place in places if os.path.isfile(place)]:
                path = max(existing, key=os.path.getmtime) if "cd " in line else existing[0]
                appends = any(how.endswith(">>") and to.replace("\\", "/") == target for how, to in command.redirects)
                appends = appends or (command.program == "tee" and not {"-a", "--append"}.isdisjoint(command.arguments))
                appends = appends or cmdlets.appends(command)
                written[path] = appends and written.get(path, True)
    return written


def _expanded(word: str) -> str:
    return os.path.expandvars(os.path.expanduser(word))

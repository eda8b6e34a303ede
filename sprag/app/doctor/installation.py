"""Is Sprag in place: Python, packages, plugin, hooks, statusline and settings."""

import json
import os
import platform
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from sprag import __version__, files, packages
from sprag.app.doctor import NOTE, OK, PROBLEM, Finding
from sprag.config import validity
from sprag.errors import LinkRefused
from sprag.harness import block
from sprag.host import background, gate, paths, project, settings
from sprag.messages import t
from sprag.packages import build
from sprag.statusline import installation

OLDEST_SQLITE = (3, 24)  # for ON CONFLICT … DO UPDATE
SLOW_HOOK_MS = 250
_TIMED_HOOKS = ("user_prompt_submit", "pre_tool_use", "post_tool_use", "post_tool_batch")


def python(directory: str) -> Iterator[Finding]:
    versions = {"python": platform.python_version(), "sqlite": sqlite3.sqlite_version}
    detail = t("doctor.python", version=__version__, system=f"{platform.system()} {platform.machine()}", **versions)
    is_old = sqlite3.sqlite_version_info < OLDEST_SQLITE
    yield Finding(PROBLEM, detail, t("doctor.old_sqlite")) if is_old else Finding(OK, detail)


def environment(directory: str) -> Iterator[Finding]:
    ready, absent = [], []
    for group in packages.GROUPS:
        folder = packages.folder(group)
        if not packages.is_supported(group):
            yield Finding(NOTE, t("packages.old_python", group=group))
        elif not packages.activate(group):
            if packages.provided():
                yield Finding(PROBLEM, t("doctor.packages_lacking", group=group), t("doctor.unset_python"))
            elif cause := build.last_failure(group):
                yield Finding(PROBLEM, t("doctor.packages_failed", group=group, cause=cause), t("doctor.run_setup"))
            else:
                absent.append(group)
        elif folder in sys.path and (cause := build.import_failure(group, folder)):
            broken = t("doctor.packages_broken", group=group, cause=cause)
            yield Finding(PROBLEM, broken, t("doctor.rebuild", group=group))
        else:
            ready.append(group)
    if ready:
        yield Finding(OK, t("doctor.packages_ready", group=", ".join(ready)))
    if absent:
        yield Finding(NOTE, t("doctor.packages_absent", group=", ".join(absent)))


def plugin(directory: str) -> Iterator[Finding]:
    layers = settings.in_force(directory)
    if switch := settings.hooks_switched_off(layers):
        key, path = switch
        remedy = t("doctor.ask_administrator" if path in paths.managed_settings() else "doctor.hooks_on")
        yield Finding(PROBLEM, t("doctor.hooks_off", name=key, path=path), remedy)
    elif settings.plugin_disabled(layers):
        yield Finding(PROBLEM, t("doctor.plugin_disabled"), t("doctor.enable_plugin"))
    elif settings.plugin_switches(layers) or os.environ.get("CLAUDE_PLUGIN_ROOT"):
        yield Finding(OK, t("doctor.plugin_enabled"))
    else:
        yield Finding(NOTE, t("doctor.plugin_absent"), t("doctor.install_plugin"))


def hooks(directory: str) -> Iterator[Finding]:
    """Runs the hooks of every turn on a harmless call, with the real rules but a scratch state."""
    registry = os.path.join(paths.PLUGIN_ROOT, "hooks", "hooks.json")
    if not os.path.isdir(os.path.join(paths.PLUGIN_ROOT, ".claude-plugin")):
        yield Finding(NOTE, t("doctor.hooks_elsewhere"))
        return
    missing = [name for name in _TIMED_HOOKS if not os.path.exists(registry.replace("hooks.json", f"{name}.py"))]
    if missing or not files.read_json(registry):
        yield Finding(PROBLEM, t("doctor.hooks_missing"), t("doctor.reinstall"))
        return
    payload = {"session_id": "doctor", "cwd": directory, "tool_name": "Bash", "tool_input": {"command": "true"}}
    with tempfile.TemporaryDirectory() as scratch:
        times = {name: min(_milliseconds(name, payload, scratch) for _ in range(2)) for name in _TIMED_HOOKS}
    detail = ", ".join(f"{name.title().replace('_', '')} {spent:.0f} ms" for name, spent in times.items())
    slow = max(times.values()) > SLOW_HOOK_MS
    yield Finding(NOTE, detail, t("doctor.slow_hooks")) if slow else Finding(OK, detail)


def statusline(directory: str) -> Iterator[Finding]:
    state = installation.state(directory)
    if state.statusline not in ("installed", "embedded"):
        yield Finding(NOTE, t("doctor.statusline_absent"), t("doctor.run_install"))
    elif state.script == "missing":
        yield Finding(PROBLEM, t("doctor.statusline_script_gone"), t("doctor.run_install"))
    elif state.hidden_by:
        yield Finding(PROBLEM, t("doctor.statusline_hidden", path=state.hidden_by), t("doctor.unhide_statusline"))
    else:
        yield Finding(OK, t("doctor.statusline_installed"))
    if state.command in ("current", "stale") and not state.command_on_path:
        yield Finding(NOTE, t("doctor.command_off_path"), t("doctor.add_to_path"))


def configuration(directory: str) -> Iterator[Finding]:
    broken = {path: cause for path, cause in settings.problems(directory).items() if cause}
    for path, cause in broken.items():
        yield Finding(PROBLEM, f"{path}: {cause}", t("doctor.fix_settings"))
    if problem := validity.problem():
        yield Finding(PROBLEM, problem.partition("\n")[0], t("doctor.fix_config"))
    elif not broken:
        yield Finding(OK, t("doctor.settings_valid"))
    for path in settings.all_paths(directory):
        try:
            gate.check(path)
        except LinkRefused as error:
            yield Finding(NOTE, t("doctor.settings_linked", cause=error.strerror))
            break
    if block.hides_agents_file(project.root(directory)):
        yield Finding(PROBLEM, t("doctor.agents_file_hidden"), t("doctor.move_block"))


def _milliseconds(hook: str, payload: object, scratch: str) -> float:
    start = time.perf_counter()
    subprocess.run(
        background.sprag_command("hook", hook),
        input=json.dumps(payload).encode(),
        env={**os.environ, "SPRAG_HOME": scratch},
        capture_output=True,
        timeout=30,
    )
    return (time.perf_counter() - start) * 1000

"""Small shell scripts at fixed paths that find whichever Sprag is installed when they run."""

import os
import sys
from shlex import quote

from sprag import files
from sprag.host import paths

MARK = "# Written by `sprag install` and removed by `sprag uninstall`. Edits here are overwritten."
_ORPHAN_MARK = ".orphaned_at"  # the host leaves an updated or uninstalled version in place, with this file in it

_FIND_COPY = f"""root=
for copy in {{versions}}/*; do
    [ -f "$copy/bin/sprag" ] && [ ! -e "$copy/{_ORPHAN_MARK}" ] || continue
    if [ -z "$root" ] || [ "$copy" -nt "$root" ]; then root=$copy; fi
done
"""
_RUN_PLUGIN = """present() { [ -n "$root" ] && [ -f "$root/bin/sprag" ]; }
run() { exec sh "$root/bin/sprag" "$@"; }
"""
_RUN_PACKAGE = """present() { [ -x "$python" ] && [ -f "$main" ]; }
run() { export SPRAG_PYTHON="$python"; exec "$python" -I -S -X utf8 "$main" "$@"; }
"""
_ALONE = """present || exit 0
run statusline "$@"
"""
# The command above may be another tool's that has wrapped this script. Called from within, it runs only what stood
# above it before that, so no line is lost, none is drawn twice, and the two cannot call each other for ever.
_STACKED = """case $SPRAG_NESTED in
    '') ;;
    1) export SPRAG_NESTED=2; exec sh -c {inner} ;;
    *) exit 0 ;;
esac
payload=$(cat)
above=$(printf '%s\\n' "$payload" | SPRAG_NESTED=1 sh -c {command})
[ -z "$above" ] || printf '%s\\n' "$above"
if present; then printf '%s\\n' "$payload" | run statusline "$@"; fi
exit 0
"""
_COMMAND = """present || { echo "sprag: Sprag is no longer installed. You can delete $0." >&2; exit 1; }
run "$@"
"""


def statusline_script(command_above: str, inner: str) -> str:
    """Silent once Sprag is gone, while the user's own line above it goes on working."""
    return _script(_STACKED.format(command=quote(command_above), inner=quote(inner)) if command_above else _ALONE)


def command_script() -> str:
    return _script(_COMMAND)


def command_path() -> str:
    return os.path.join(os.path.expanduser("~"), ".local", "bin", "sprag")


def is_ours(path: str) -> bool:
    return not os.path.islink(path) and MARK.encode() in _content(path)[:200]


def mentions(path: str, name: str) -> bool:
    return os.path.isfile(path) and name.encode() in _content(path)


def is_current(path: str, script: str) -> bool:
    return _content(path) == _encoded(script)


def write(path: str, script: str) -> None:
    if not is_current(path, script):
        files.write_atomic(path, _encoded(script), mode=0o700)


def is_superseded() -> bool:
    """Whether this code is an old version that a session still runs after an update."""
    return os.path.exists(os.path.join(paths.PLUGIN_ROOT, _ORPHAN_MARK))


def other_command() -> str:
    """A `sprag` that is not ours and that the shim would overwrite, hide or be hidden by."""
    for path in (command_path(), *(os.path.join(folder, "sprag") for folder in _search_path())):
        if path != command_path() and not (os.path.isfile(path) and os.access(path, os.X_OK)):
            continue
        # The host puts the plugin's own bin/ on the Bash tool's PATH.
        launcher = os.path.isfile(os.path.join(os.path.dirname(path), "..", "sprag", "start.py"))
        if os.path.lexists(path) and not is_ours(path) and (path == command_path() or not launcher):
            return path
    return ""


def command_on_path() -> bool:
    return os.path.realpath(os.path.dirname(command_path())) in map(os.path.realpath, _search_path())


def shell_word(path: str) -> str:
    return quote(path.replace(os.sep, "/"))


def _script(body: str) -> str:
    return f"#!/bin/sh\n{MARK}\n{_locator()}{body}"


def _locator() -> str:
    """Shell code that defines `present` and `run`."""
    root = paths.PLUGIN_ROOT
    if not os.path.isfile(os.path.join(root, "bin", "sprag")):  # installed by pip
        main = os.path.join(paths.PACKAGE, "__main__.py")
        return f"python={shell_word(sys.executable)}\nmain={shell_word(main)}\n{_RUN_PACKAGE}"
    if root.replace(os.sep, "/").split("/")[-5:-3] == ["plugins", "cache"]:
        return _FIND_COPY.format(versions=shell_word(os.path.dirname(root))) + _RUN_PLUGIN
    if versions := _versions_copied_from(root):
        # From a folder marketplace the hooks run the source, and the copies only tell whether it is installed.
        prefer_source = f'[ -n "$root" ] && [ -f {shell_word(root)}/bin/sprag ] && root={shell_word(root)}\n'
        return _FIND_COPY.format(versions=shell_word(versions)) + prefer_source + _RUN_PLUGIN
    return f"root={shell_word(root)}\n{_RUN_PLUGIN}"


def _versions_copied_from(root: str) -> str:
    """The folder of the host's copies of this plugin, if it was installed from a marketplace that holds `root`."""
    folder = os.path.join(paths.config_dir(), "plugins")
    try:
        marketplaces = files.read_json(os.path.join(folder, "known_marketplaces.json"))
        for name, installs in files.read_json(os.path.join(folder, "installed_plugins.json"))["plugins"].items():
            plugin, _, marketplace = name.partition("@")
            if plugin == "sprag" and installs and marketplace in marketplaces:
                source = os.path.realpath(marketplaces[marketplace]["installLocation"])
                if (os.path.realpath(root) + os.sep).startswith(source + os.sep):
                    return str(os.path.dirname(installs[0]["installPath"]))
    except (TypeError, KeyError, AttributeError):
        pass  # no plugins, or a layout that is new to us: the shim then goes by the folder alone
    return ""


def _search_path() -> list[str]:
    return [folder for folder in os.environ.get("PATH", "").split(os.pathsep) if os.path.isabs(folder)]


def _encoded(script: str) -> bytes:
    try:
        return script.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return script.encode("utf-8", "replace")


def _content(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(1_000_000)
    except OSError:
        return b""

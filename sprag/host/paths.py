"""Where Claude Code and Sprag keep things. Nothing else resolves these folders."""

import os
import sys

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
PLUGIN_ROOT = os.path.dirname(PACKAGE)
_MANAGED_FOLDERS = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}


def config_dir() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join("~", ".claude")))


def managed_dir() -> str:
    """Where an administrator's settings are."""
    return _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")


def transcripts_dir() -> str:
    return os.path.join(config_dir(), "projects")


def state(*parts: str) -> str:
    """A path under SPRAG_HOME, which is outside the plugin's data folder because uninstalling deletes that."""
    home = os.environ.get("SPRAG_HOME")
    return os.path.join(os.path.abspath(home) if home else os.path.join(config_dir(), "sprag"), *parts)


def make_state(*parts: str) -> str:
    """Create a folder under SPRAG_HOME, owner-only, and return it."""
    folder = state(*parts)
    if not os.path.isdir(folder):
        os.makedirs(state(), mode=0o700, exist_ok=True)
        os.makedirs(folder, mode=0o700, exist_ok=True)
    return folder


def state_is_writable() -> bool:
    try:
        return os.access(make_state(), os.W_OK)
    except OSError:
        return False


def tilde(path: str) -> str:
    """A path as people read it."""
    home = os.path.expanduser("~").rstrip(os.sep)
    return "~" + path[len(home) :] if home and (path + os.sep).startswith(home + os.sep) else path

"""Where Claude Code and Sprag keep things. Nothing else resolves these folders."""

import os
import sys

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
PLUGIN_ROOT = os.path.dirname(PACKAGE)
_MANAGED_FOLDERS = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}


def config_dir() -> str:
    return config_dirs()[0]


def config_dirs() -> list[str]:
    """Usage tools take a list, `a,b`, in CLAUDE_CONFIG_DIR. All are read for transcripts; the rest is in the first."""
    named = os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR", ""))
    first, *others = (name.strip(" ") for name in named.split(","))
    if others and os.path.isdir(named) and (os.path.isdir(os.path.join(named, "projects")) or not os.path.isdir(first)):
        first, others = named, []  # one folder, with a comma in its name
    names = (first or os.path.join("~", ".claude"), *filter(None, others))
    return list(dict.fromkeys(os.path.abspath(os.path.expanduser(name)) for name in names))


def managed_dir() -> str:
    """Where an administrator's settings are."""
    return _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")


def managed_settings() -> list[str]:
    """The administrator's settings files, the strongest first."""
    drop_ins = os.path.join(managed_dir(), "managed-settings.d")
    names = os.listdir(drop_ins) if os.path.isdir(drop_ins) and os.access(drop_ins, os.R_OK) else []
    read = sorted((name for name in names if name.endswith(".json") and not name.startswith(".")), reverse=True)
    return [*(os.path.join(drop_ins, name) for name in read), os.path.join(managed_dir(), "managed-settings.json")]


def in_git_bash(path: str) -> str:
    """`D:/shop` as Git Bash writes it, `/d/shop`. Any other path stays as it is."""
    return f"/{path[0].lower()}{path[2:]}" if path[1:2] == ":" else path


def from_git_bash(path: str) -> str:
    """The way back, for the drives from C on."""
    is_drive = path[:1] == path[2:3] == "/" and "c" <= path[1] <= "z"
    return f"{path[1].upper()}:{path[2:]}" if is_drive else path


def transcripts_dirs() -> list[str]:
    return [os.path.join(folder, "projects") for folder in config_dirs()]


def desktop_sessions_dirs() -> list[str]:
    """Where the desktop app keeps sessions with a configuration of their own. They go with the default folder."""
    home = os.path.expanduser("~")
    if os.path.join(home, ".claude") not in config_dirs():
        return []
    roots = (
        os.path.join(home, "Library", "Application Support"),
        os.environ.get("APPDATA") or os.path.join(home, "AppData", "Roaming"),
        os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config"),
    )
    return [os.path.join(root, "Claude", "local-agent-mode-sessions") for root in roots]


def transcripts_dir() -> str:
    """Where transcripts are looked for, to name in a message."""
    return ", ".join(transcripts_dirs())


def state(*parts: str) -> str:
    """A path under SPRAG_HOME, which is outside the plugin's data folder because uninstalling deletes that."""
    home = os.path.expanduser(os.environ.get("SPRAG_HOME", ""))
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

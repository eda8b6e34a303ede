"""Tells the user why `config.toml` is not in force. Apart from `config`, because messages read the language there."""

from sprag import config, text
from sprag.errors import SpragError
from sprag.host import paths
from sprag.messages import t


def problem() -> str:
    """Why `config.toml` is not in force, or an empty string."""
    if config.is_unread():
        return t("config.unread", path=paths.tilde(config.path()))
    return describe(config.issues()) if config.issues() else ""


def require_valid() -> None:
    """For commands whose figures depend on the file: fetch what reads it if need be, and refuse a broken one."""
    if config.is_unread():
        from sprag.packages import build

        build.require("cli")
        config.reload()
    if reason := problem():
        raise SpragError(reason)


def describe(issues: list[tuple[str, str]]) -> str:
    causes = (t(f"config.{kind}", detail=detail) if kind else detail for kind, detail in issues)
    return t("config.invalid", path=paths.tilde(config.path()), cause=text.plain("; ".join(causes)))
